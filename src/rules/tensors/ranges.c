/* A node's types hold the values that it can reach, and its channels can change. */
#include "ir/arithmetic.h"
#include "ir/edits.h"
#include "read/values.h"
#include "rules/checker.h"

enum {
    NODES_NOTED = 8
};

static const char *type_text(const struct checker *c, const struct number_type *type)
{
    if (emitter_of(c->graph)->type_text)
        return emitter_of(c->graph)->type_text(c->arena, type);
    return str_format(c->arena, "%s<%d,%d>", type->is_signed ? "fixed" : "ufixed", type->width,
                      type->fraction);
}

/* Gives the finding the edit to the least type that holds the range, and returns it in words. */
static const char *advise(const struct checker *c, struct finding *finding, const struct node *node,
                          const struct number_type *type, struct range needed)
{
    struct number_type least = number_type_holding(type, needed);
    if (emitter_of(c->graph)->advise_type && node->hardware.layer)
        return emitter_of(c->graph)->advise_type(finding, node, &least);
    struct value pair =
        value_of_integers(c->arena, (struct integers){(int64_t[]){least.width, least.fraction}, 2});
    struct format format = node_output(node)->format;
    format.name = least.is_signed == format.is_signed && !format.element ? format.name
                  : least.is_signed                                      ? "fixed"
                                                                         : "ufixed";
    format.element = ELEMENT_NONE;
    format.is_signed = least.is_signed;
    format.precision = &pair;
    edit_format(finding, node_output(node), &format);
    return str_format(c->arena, "use %s, which is the precision %s", type_text(c, &least),
                      value_text(c->arena, &pair));
}

static bool wraps(const struct fit *fit, const struct number_type *type)
{
    return fit->overflows && type->overflow == OVERFLOW_WRAPS;
}

static struct finding *report_overflow(struct checker *c, const struct node *node, bool is_sure)
{
    const struct node_ranges *ranges = node->ranges;
    const struct arithmetic *a = ranges->arithmetic;
    bool in_accumulator = wraps(&ranges->accumulator, &a->accumulator);
    const struct number_type *type = in_accumulator ? &a->accumulator : &a->result;
    struct range needed = in_accumulator ? ranges->accumulator.needed : ranges->result.needed;
    bool is_input = node_is(node, OP_PLACEHOLDER);
    bool adds = ranges->transfer == TRANSFER_PRODUCTS || ranges->transfer == TRANSFER_AVERAGE;
    struct finding *finding = REPORT(c, RULE_ACCUMULATOR_OVERFLOW, node, type->loc,
                                     "the %s of '%s' %s from %s, which its %s %s cannot hold",
                                     is_input                 ? "stated values"
                                     : in_accumulator && adds ? "sums"
                                                              : "results",
                                     node->label, is_sure || is_input ? "run" : "may run",
                                     range_real_text(c->arena, needed, type->fraction),
                                     type->key ? type->key : "type", type_text(c, type));
    finding_help(finding, "%s", advise(c, finding, node, type, needed));
    if (in_accumulator && wraps(&ranges->result, &a->result))
        finding_help(finding, "%s, and %s", finding->help,
                     advise(c, finding, node, &a->result, ranges->result.needed));
    if (!node->hardware.arithmetic && !is_input)
        finding_help(finding, "%s; or add the arg 'overflow: saturate' if it clips on purpose",
                     finding->help);
    if (!is_sure && !is_input && !ranges->input.is_informed)
        finding_help(finding,
                     "%s; or state the inputs' real ranges, under 'input_ranges' in hwgate.yaml",
                     finding->help);
    if (!is_sure)
        finding->severity = SEVERITY_WARNING;
    return finding;
}

/* `cause` is an overflow before this node, which would widen its bounds. Returns the one for the
 * nodes after it. Either may be NULL. */
static const struct finding *check_node(struct checker *c, const struct node *node,
                                        const struct finding *cause)
{
    const struct node_ranges *ranges = node->ranges;
    const struct arithmetic *a = ranges->arithmetic;
    bool is_described = node->hardware.arithmetic != NULL;
    if (a->has_own_rule)
        return cause;
    if (ranges->unknown && (is_described || ranges->has_informed_operand))
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc, "%s", ranges->unknown);
    bool in_accumulator = wraps(&ranges->accumulator, &a->accumulator);
    if (!in_accumulator && !wraps(&ranges->result, &a->result))
        return cause;
    if (!is_described && !ranges->output.is_informed) {
        if (ranges->has_informed_operand)
            UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                      "only its type bounds one of its operands, and by that it may overflow");
        return cause;
    }
    /* A library's module may well clip, and does not say so. */
    bool is_sure =
        (in_accumulator ? ranges->accumulator : ranges->result).is_sure && !node->hardware.library;
    if (!is_sure && holds_off(c->doubts, cause, CHECK_RANGES, node))
        return cause;
    const struct finding *finding = report_overflow(c, node, is_sure);
    return finding_stands(c->findings, finding) ? finding : cause;
}

static void check_constant(struct checker *c, const struct node *node, const char *name,
                           const struct stored_tensor *stored)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    const wide_integer *steps = stored_steps(&scratch, stored, NULL);
    struct range range = steps ? range_of(steps[0], steps[0]) : (struct range){0};
    for (int64_t i = 1; steps && i < stored->count; i++)
        range = range_union(range, range_of(steps[i], steps[i]));
    guard_release(c->arena->guard);
    if (!range.is_known || range_within(range, stored->type.held))
        return;
    struct finding *finding = REPORT(
        c, RULE_CONSTANT_OUT_OF_RANGE, node, stored->type.loc,
        "the %s of '%s' runs from %s, which its type %s cannot hold", name, node->label,
        range_real_text(c->arena, range, stored->type.fraction), type_text(c, &stored->type));
    struct number_type least = number_type_holding(&stored->type, range);
    finding_help(finding, "use %s, or clip the values", type_text(c, &least));
    /* A library's flow clips them as it quantises. */
    if (node->hardware.library)
        finding->severity = SEVERITY_WARNING;
}

/* A dialect checks the constants of the layers that it describes. */
void check_constants(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        if (!node->ranges || !node_is_hardware(node) || node->hardware.layer)
            continue;
        check_constant(c, node, "weight", &node->ranges->arithmetic->weights);
        check_constant(c, node, "bias", &node->ranges->arithmetic->bias);
    }
}

void check_overflows(struct checker *c)
{
    const struct finding **causes = NULL;
    EACH_NODE (node, c->graph) {
        if (!node->ranges)
            continue;
        causes =
            causes ? causes : NEW_ARRAY(c->arena, const struct finding *, c->graph->nodes.count);
        const struct finding *cause = NULL;
        EACH_INPUT (input, node)
            if (!cause && input->producer)
                cause = causes[input->producer->node->id];
        causes[node->id] = check_node(c, node, cause);
    }
}

static int64_t constant_channels(const struct node *node)
{
    const struct bounds *bounds = &node->ranges->output;
    int64_t count = 0;
    for (size_t i = 0; i < bounds->count; i++)
        count += bounds->channels[i].low == bounds->channels[i].high;
    return count;
}

static bool is_activation(const struct node *node)
{
    return node->ranges && (node->ranges->thresholds || node->ranges->transfer == TRANSFER_RECTIFY);
}

/* Each channel is counted once: at its activation, or else at its sum. */
static bool *find_counted(struct checker *c)
{
    bool *is_counted = NEW_ARRAY(c->arena, bool, c->graph->nodes.count);
    const struct node **makers = NEW_ARRAY(c->arena, const struct node *, c->graph->nodes.count);
    EACH_NODE (node, c->graph) {
        const struct port *input = node_input(node);
        const struct node *maker =
            input && input->producer ? makers[input->producer->node->id] : NULL;
        enum transfer transfer = node->ranges ? node->ranges->transfer : TRANSFER_UNKNOWN;
        is_counted[node->id] =
            is_activation(node) || (transfer == TRANSFER_PRODUCTS && constant_channels(node));
        if (maker && is_activation(node) && transfer != TRANSFER_PRODUCTS && !is_activation(maker))
            is_counted[maker->id] = false;
        makers[node->id] = transfer == TRANSFER_COPY || transfer == TRANSFER_SCALE ? maker : node;
    }
    /* The values of a node with an error are not those that it will have. */
    const struct finding **errors =
        NEW_ARRAY(c->arena, const struct finding *, c->graph->model->node_count);
    EACH (finding, c->findings->list)
        if (finding_stands(c->findings, *finding))
            EACH (subject, (*finding)->subjects)
                errors[subject->id] = *finding;
    EACH_NODE (node, c->graph)
        if (is_counted[node->id] && node->position != NO_POSITION && constant_channels(node))
            is_counted[node->id] =
                !holds_off(c->doubts, errors[node->position], CHECK_RANGES, node);
    return is_counted;
}

void check_constant_channels(struct checker *c)
{
    bool has_any = false;
    EACH_NODE (node, c->graph)
        has_any |= node->ranges && constant_channels(node);
    if (!has_any)
        return;
    const bool *is_counted = find_counted(c);
    const struct node *first = NULL;
    int64_t constant = 0, channels = 0, thresholds = 0, uncrossed = 0;
    EACH_NODE (node, c->graph) {
        if (!is_counted[node->id])
            continue;
        constant += constant_channels(node);
        channels += (int64_t)node->ranges->output.count;
        thresholds += node->ranges->thresholds;
        uncrossed += node->ranges->thresholds_uncrossed;
        first = first || !constant ? first : node;
    }
    if (!first)
        return;
    struct finding *finding =
        REPORT(c, RULE_CONSTANT_CHANNELS, first, first->name.loc,
               "%" PRId64 " of %" PRId64 " channels can never change, whatever the input", constant,
               channels);
    if (thresholds)
        finding->message =
            str_format(c->arena, "%s; %" PRId64 " of %" PRId64 " thresholds are never crossed",
                       finding->message, uncrossed, thresholds);
    finding_help(finding, "prune them, or look for weights or thresholds that were scaled wrongly");
    EACH_NODE (node, c->graph) {
        if (!is_counted[node->id] || !constant_channels(node))
            continue;
        finding_add_node(finding, node);
        if (finding->notes.count < NODES_NOTED)
            finding_note(finding, node->name.loc, "'%s' has %" PRId64 " of %zu", node->label,
                         constant_channels(node), node->ranges->output.count);
    }
}
