/* An operator that keeps its operand's number format has a result of that format. */
#include "ir/edits.h"
#include "rules/checker.h"

static void check_result_format(struct checker *c, const struct node *node,
                                const struct port *input, const struct port *result)
{
    /* A reshape that is only wires may carry a stale precision: the real ends are compared. */
    bool keeps_precision =
        node_has(node, OP_KEEPS_PRECISION) && (node_is_hardware(node) || node_is(node, OP_RELU));
    enum format_difference difference = format_compare(&input->format, &result->format);
    if ((difference != FORMATS_DIFFER_IN_KIND && !keeps_precision) ||
        (difference == FORMATS_DIFFER_IN_SIGN && node_has(node, OP_NOT_NEGATIVE) &&
         input->format.is_signed) ||
        formats_dispute(c->doubts, result, input) == FORMATS_AGREE)
        return;

    const char *kept = format_text(c->arena, &input->format);
    struct finding *finding = REPORT_PARAMETER(
        c, RULE_RESULT_TYPE, node,
        difference == FORMATS_DIFFER_IN_PRECISION ? result->format.loc : result->format.name_loc,
        "'%s' of '%s' is %s, but %s keeps its input's %s", result->name, node->label,
        format_text(c->arena, &result->format), node->op_name.text, kept);
    finding_note(finding, input->format.loc, "'%s' is described here", input->name);
    finding_help(finding, "use %s here, and a cast after it if the format must change", kept);
    edit_format(finding, result, &input->format);
    doubt_format(c->doubts, finding, result, &input->format);
    doubt_format(c->doubts, finding, input, &result->format);
}

/* Named types are left to the constraints. */
static void check_node(struct checker *c, const struct node *node)
{
    const struct port *input = node_input(node);
    if (!input || !node_has(node, OP_KEEPS_TYPE))
        return;
    EACH_OUTPUT (result, node)
        if ((result->index == 0 || node_is(node, OP_FORK)) &&
            !(input->format.element && result->format.element))
            check_result_format(c, node, input, result);
}

void check_result_formats(struct checker *c)
{
    EACH_NODE (node, c->graph)
        if (!node->hardware.layer && !node->incomplete)
            check_node(c, node);
}
