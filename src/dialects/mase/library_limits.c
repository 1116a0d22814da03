/* Limits of single modules in MASE's library, which their RTL does not assert. */
#include "dialects/mase/dialect.h"
#include "dialects/mase/library.h"
#include "dialects/mase/naming.h"
#include "ir/edits.h"

static const struct setting *stated_parameter(const struct node *node, const char *name)
{
    const struct setting *parameter = settings_find(&node->hardware.parameters, name);
    return parameter && parameter->value.kind != VALUE_NULL ? parameter : NULL;
}

/* The library reads and writes signed values, which will do for those that are never negative. */
static bool is_never_negative(const struct port *port)
{
    const struct port *source = port->is_output ? port : port->origin;
    const char *op_name = source ? source->node->op_name.text : NULL;
    if (op_name && str_in_words(op_name, "sigmoid softmax softplus"))
        return true;
    return source && node_has(source->node, OP_NOT_NEGATIVE);
}

static struct finding *report_format(struct checker *c, const struct port *port,
                                     enum format_kind needed)
{
    const struct node *node = port->node;
    struct finding *finding =
        REPORT(c, RULE_UNSUPPORTED_FORMAT, node, port_place(port, port->format.name_loc),
               "'%s' of '%s' is %s, but the module '%s' computes in %s", port->name, node->label,
               format_text(c->arena, &port->format), node->hardware.module.text,
               needed == FORMAT_FIXED ? "signed fixed point" : "mxint");
    finding_help(finding, "quantise the node's args and results, or use another module");
    return finding;
}

static void check_formats(struct checker *c, const struct node *node)
{
    enum module_format needed = mase_module_of(node)->format;
    if (needed != MODULE_FIXED_POINT && needed != MODULE_BLOCK_FORMAT)
        return;
    enum format_kind kind = needed == MODULE_FIXED_POINT ? FORMAT_FIXED : FORMAT_BLOCK;
    struct finding *finding = NULL;
    EACH_PORT (port, node) {
        const struct format *format = &port->format;
        bool fits = format->kind == kind && (format->is_signed || is_never_negative(port));
        if (format->kind == FORMAT_UNKNOWN || fits)
            continue;
        const struct doubt *doubt = doubt_on(c->doubts, DOUBT_FORMAT, port);
        const struct format *rival = doubt ? doubt->rival.format : NULL;
        const struct finding *cause = holds_off(c->doubts, finding, CHECK_SHAPES, node) ? finding
                                      : rival && rival->kind == kind && rival->is_signed
                                          ? doubt->cause
                                          : NULL;
        if (!cause)
            cause = finding = report_format(c, port, kind);
        doubt_add(c->doubts, cause, DOUBT_PINS, node, port);
        doubt_add(c->doubts, cause, DOUBT_PARAMETERS, node, node);
    }
}

static bool needs_broadcast(const struct shape *a, const struct shape *b)
{
    int64_t a_count = shape_count_from(a, 0), b_count = shape_count_from(b, 0);
    if (a_count != UNKNOWN && b_count != UNKNOWN)
        return a_count != b_count;
    for (size_t axis = 0; axis < a->rank || axis < b->rank; axis++)
        if (counts_differ(shape_axis(a, axis), shape_axis(b, axis)))
            return true;
    return false;
}

static void check_adder(struct checker *c, const struct node *node)
{
    const struct port *a = ports_at(&node->inputs, 0), *b = ports_at(&node->inputs, 1);
    if (!a || !b)
        return;
    if (shape_is_trusted(c->doubts, a) && shape_is_trusted(c->doubts, b) &&
        !doubt_on(c->doubts, DOUBT_SIZES, node) && needs_broadcast(&a->shape, &b->shape)) {
        struct finding *finding = REPORT_PARAMETER(
            c, RULE_PARAMETER_RELATION, node, b->shape.loc, "'%s' adds %s to %s", node->label,
            shape_text(c->arena, &b->shape), shape_text(c->arena, &a->shape));
        finding_help(finding, "fixed_adder takes a beat from each input, and does not broadcast");
    }
    if (!format_is_trusted(c->doubts, a) || !format_is_trusted(c->doubts, b) ||
        doubt_on(c->doubts, DOUBT_PINS, a) || doubt_on(c->doubts, DOUBT_PINS, b) ||
        format_compare(&a->format, &b->format) != FORMATS_DIFFER_IN_PRECISION)
        return;
    struct finding *finding = REPORT_PARAMETER(
        c, RULE_UNSUPPORTED_FORMAT, node, b->format.loc, "'%s' adds %s to %s", node->label,
        format_text(c->arena, &b->format), format_text(c->arena, &a->format));
    finding_note(finding, a->format.loc, "the first input is described here");
    if (a->format.fraction != b->format.fraction) {
        finding_help(finding, "fixed_adder reads both with the first one's fraction; cast one");
    } else {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "fixed_adder does not extend the narrower one's sign; cast it");
    }
}

/* fixed_cast slices the integer bits below the sign, and there must be one. */
static void check_bias_cast(struct checker *c, const struct node *node)
{
    const struct port *bias = node_operand(node, "bias", 2);
    if (!bias || node->hardware.naming != &naming_2024 || !format_is_trusted(c->doubts, bias) ||
        bias->format.kind != FORMAT_FIXED || bias->format.width - bias->format.fraction > 1)
        return;
    finding_help(REPORT_PARAMETER(c, RULE_UNSUPPORTED_FORMAT, node, bias->format.loc,
                                  "the bias of '%s' is %s, with no integer bit besides the sign",
                                  node->label, format_text(c->arena, &bias->format)),
                 "fixed_linear casts such a bias wrongly; use [%d, %d]", bias->format.fraction + 2,
                 bias->format.fraction);
}

/* The buffer holds one DIM_0 x DIM_1 matrix. A depth of 0 is left to the module's own checks. */
static void check_buffer_depth(struct checker *c, const struct node *node)
{
    static const int64_t default_sizes[] = {4, 1};
    const struct port *input = node_input(node);
    if (!input || doubt_on(c->doubts, DOUBT_PINS, input) || node->hardware.naming != &naming_2024)
        return;
    for (size_t axis = 0; axis < COUNT_OF(default_sizes); axis++) {
        const char *name =
            str_format(c->arena, "DATA_IN_%d_TENSOR_SIZE_DIM_%zu", input->index > 0, axis);
        int64_t size = shape_axis(&input->shape, axis);
        if (stated_parameter(node, name) || size <= default_sizes[axis] ||
            stream_lanes_on(&input->stream, axis) > default_sizes[axis])
            continue;
        struct finding *finding = REPORT(c, RULE_MISSING_PARAMETER, node, input->loc,
                                         "'%s' does not set %s", node->label, name);
        finding->severity = SEVERITY_WARNING;
        finding_help(finding,
                     "the buffer would be too small for a frame, so a join after it may "
                     "hang; set it to %" PRId64,
                     size);
        return;
    }
}

static void check_buffer(struct checker *c, const struct node *node)
{
    const struct port *input = node_input(node);
    const struct setting *select = stated_parameter(node, "SELECT");
    if (select && (select->rejected || !value_is_number(&select->value)))
        return;
    int64_t chosen = setting_integer(select, 0);
    if (!input || input->index < 0 || (chosen == 0) == (input->index == 0)) {
        check_buffer_depth(c, node);
        return;
    }
    struct finding *finding = REPORT_PARAMETER(
        c, RULE_PARAMETER_MISMATCH, node, select ? select->loc : node->hardware.module.loc,
        "'%s' has SELECT %" PRId64 ", but its input is '%s'", node->label, chosen, input->name);
    finding_note(finding, input->loc, "the input is here");
    finding_help(finding, "the buffer would be sized from the other input; set SELECT to %d",
                 input->index);
    edit_count(finding, node, "SELECT", input->index);
    doubt_port(c->doubts, finding, DOUBT_PINS, input);
}

static const char *norm_type_of(const char *op_name)
{
    static const char *const types[][2] = {{"batch_norm", "BATCH_NORM"},
                                           {"layer_norm", "LAYER_NORM"},
                                           {"instance_norm", "INSTANCE_NORM"},
                                           {"group_norm", "GROUP_NORM"},
                                           {"rms_norm", "RMS_NORM"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (str_after(op_name, types[i][0]))
            return types[i][1];
    return NULL;
}

static void check_norm(struct checker *c, const struct node *node)
{
    static const char built_alike[] = "LAYER_NORM GROUP_NORM";
    const char *needed = norm_type_of(node->op_name.text);
    const struct setting *stated = stated_parameter(node, "NORM_TYPE");
    if (!needed || (stated && stated->rejected))
        return;
    const char *built = !stated                              ? "LAYER_NORM"
                        : stated->value.kind == VALUE_STRING ? stated->value.text
                                                             : value_text(c->arena, &stated->value);
    if (str_equal(built, needed) ||
        (str_in_words(built, built_alike) && str_in_words(needed, built_alike)))
        return;
    finding_help(REPORT_PARAMETER(c, RULE_PARAMETER_MISMATCH, node,
                                  stated ? stated->loc : node->hardware.module.loc,
                                  "the operator of '%s' is %s, but its NORM_TYPE %s %s",
                                  node->label, node->op_name.text, stated ? "is" : "defaults to",
                                  built),
                 "set NORM_TYPE to %s", needed);
}

static int64_t trusted_size(const struct checker *c, const struct port *port, size_t axis)
{
    return port && shape_is_trusted(c->doubts, port) &&
                   !doubt_on(c->doubts, DOUBT_SIZES, port->node)
               ? shape_axis(&port->shape, axis)
               : UNKNOWN;
}

/* A table with an entry for each gate, each below a limit. */
static void check_gate_table(struct checker *c, const struct node *node, const char *name,
                             int64_t limit)
{
    const struct setting *table = stated_parameter(node, name);
    int64_t gates = trusted_size(c, node_output(node), 0);
    if (!table) {
        report_missing_parameter(c, node, node->hardware.loc, name,
                                 "set it: the module's default describes another network");
        return;
    }
    const struct value *list = &table->value;
    const char *fault = NULL;
    if (list->kind != VALUE_LIST)
        fault = "must be a list, with an entry for each output";
    else if (counts_differ(list->count, gates))
        fault = str_format(c->arena, "must have %" PRId64 " entries, one for each output, not %u",
                           gates, list->count);
    for (uint32_t i = 0; !fault && limit != UNKNOWN && i < list->count; i++)
        if (list->items[i].kind != VALUE_INTEGER || list->items[i].integer < 0 ||
            list->items[i].integer >= limit)
            fault = str_format(c->arena, "must hold integers below %" PRId64 ", but entry %u is %s",
                               limit, i, value_text(c->arena, &list->items[i]));
    if (fault && !table->rejected)
        doubt_add(c->doubts,
                  REPORT_PARAMETER(c, RULE_INVALID_PARAMETER, node, table->loc, "%s of '%s' %s",
                                   name, node->label, fault),
                  DOUBT_SETTING, node, table);
}

static void check_bit_module(struct checker *c, const struct node *node)
{
    enum {
        GATE_KINDS = 16
    };
    const struct port *input = node_input(node);
    int64_t columns = trusted_size(c, input, 0), rows = trusted_size(c, input, 1);
    int64_t outputs = trusted_size(c, node_output(node), 0);

    if (node_module_is(node, MODULE_BIT_GATES)) {
        check_gate_table(c, node, "LAYER_OP_CODES", GATE_KINDS);
        check_gate_table(c, node, "IND_A", columns);
        check_gate_table(c, node, "IND_B", columns);
    } else if (node_module_is(node, MODULE_BIT_SUM) && columns > 0 && outputs > 0 &&
               columns % outputs != 0) {
        finding_help(REPORT_PARAMETER(c, RULE_PARAMETER_RELATION, node, input->shape.loc,
                                      "'%s' sums %" PRId64 " bits into %" PRId64 " groups",
                                      node->label, columns, outputs),
                     "the last bits would be left out; the groups must divide the bits");
    } else if (node_module_is(node, MODULE_BIT_FLATTEN) && counts_differ(columns, rows) &&
               rows > 1) {
        finding_help(REPORT_PARAMETER(c, RULE_PARAMETER_RELATION, node, input->shape.loc,
                                      "'%s' flattens %s, which is not square", node->label,
                                      shape_text(c->arena, &input->shape)),
                     "the module steps from row to row by the number of rows, not of columns");
    }
}

void check_mase_library_limits(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        if (!node_is_hardware(node) || !mase_module_of(node) || !module_is_trusted(c->doubts, node))
            continue;
        check_formats(c, node);
        if (node_module_is(node, MODULE_ADDER))
            check_adder(c, node);
        else if (node_module_is(node, MODULE_LINEAR))
            check_bias_cast(c, node);
        else if (node_module_is(node, MODULE_BUFFER))
            check_buffer(c, node);
        else if (node_module_is(node, MODULE_NORM))
            check_norm(c, node);
        else if (module_has(node, MODULE_TAKES_BITS))
            check_bit_module(c, node);
    }
}
