/* Relations among a node's own lanes and switches, which its RTL relies on. */
#include "dialects/mase/dialect.h"
#include "dialects/mase/library.h"
#include "dialects/mase/naming.h"
#include "ir/edits.h"

static const struct setting *parameter_named(const struct node *node, const char *name)
{
    return settings_find(&node->hardware.parameters, name);
}

static bool has_trusted_lanes(const struct checker *c, const struct port *port)
{
    return port && lanes_are_trusted(c->doubts, port);
}

static void doubt_axis(struct checker *c, const struct finding *cause, const struct port *port,
                       size_t axis, int64_t rival)
{
    doubt_add(c->doubts, cause, DOUBT_AXIS, port->node, &port->stream.axes[axis])->rival.lanes =
        rival;
}

static bool is_settled(const struct checker *c, const struct lanes *lanes,
                       const struct lanes *other)
{
    const struct doubt *doubt = doubt_on(c->doubts, DOUBT_AXIS, lanes);
    return doubt && (doubt->rival.lanes == UNKNOWN || doubt->rival.lanes == other->count);
}

/* Holds the lanes of one axis equal to those of another. */
static void tie(struct checker *c, const struct port *port, size_t axis, const struct port *model,
                size_t model_axis)
{
    if (!port || !model || !port->stream.axes || !model->stream.axes ||
        axis >= port->stream.axis_count || model_axis >= model->stream.axis_count)
        return;
    const struct lanes *a = &port->stream.axes[axis], *b = &model->stream.axes[model_axis];
    tie_settings(c->findings, a->source, b->source);
    if (a->count == b->count || is_settled(c, a, b) || is_settled(c, b, a) || !a->source ||
        !b->source)
        return;

    const struct node *node = port->node;
    struct finding *finding =
        REPORT_PARAMETER(c, RULE_PARAMETER_RELATION, node, a->source->loc,
                         "'%s' sets %s to %" PRId64 " but %s to %" PRId64, node->label,
                         a->source->name, a->count, b->source->name, b->count);
    finding_note(finding, b->source->loc, "%s is set here", b->source->name);
    finding_help(finding, "the module wires one to the other, so they must be equal");
    edit_lanes(finding, port, a->source, b->count);
    doubt_axis(c, finding, port, axis, b->count);
    doubt_axis(c, finding, model, model_axis, a->count);
}

static void check_linear_tiles(struct checker *c, const struct node *node)
{
    const struct port *input = node_input(node), *output = node_output(node);
    const struct port *weight = node_operand(node, "weight", 1);
    if (weight) {
        tie(c, weight, weight->transposed, input, 0);
        tie(c, output, 0, weight, !weight->transposed);
    }
    tie(c, output, 1, input, 1);
    tie(c, node_operand(node, "bias", 2), 0, output, 0);
}

static const struct setting *parameter_for(const struct port *port, enum meaning meaning)
{
    if (port)
        EACH_PARAMETER (parameter, port->node)
            if (parameter->port == port && parameter->meaning == meaning)
                return parameter;
    return NULL;
}

static void require(struct checker *c, const struct node *node, const void *stated,
                    const char *name)
{
    if (!stated && node->hardware.library && module_is_trusted(c->doubts, node) &&
        !node->incomplete)
        report_missing_parameter(c, node, node->hardware.loc, name,
                                 "set it: the module's default has nothing to do with this node");
}

static void check_depth(struct checker *c, const struct node *node, const struct port *input)
{
    const struct setting *depth = parameter_for(input, MEANS_DEPTH);
    require(c, node, depth, "IN_DEPTH");
    if (!has_trusted_lanes(c, input) || !shape_is_trusted(c->doubts, input) ||
        doubt_on(c->doubts, DOUBT_SIZES, node))
        return;
    int64_t lanes = stream_lanes(&input->stream), features = shape_axis(&input->shape, 0);
    int64_t taken = count_mul(lanes, setting_integer(depth, UNKNOWN));
    if (!depth || !counts_differ(taken, features))
        return;

    const struct setting *size = stream_source(&input->stream);
    struct finding *finding =
        REPORT_PARAMETER(c, RULE_PARAMETER_RELATION, node, depth->loc,
                         "'%s' takes %s x %s = %" PRId64 " features, but its input has %" PRId64,
                         node->label, size->name, depth->name, taken, features);
    finding_note(finding, size->loc, "%s is %" PRId64, size->name, lanes);
    finding_help(finding, "use %" PRId64 " here, or change %s", features / lanes, size->name);
    edit_count(finding, node, depth->name, features / lanes);
    offer_value(c->findings, size, features / depth->value.integer);
    doubt_axis(c, finding, input, 0, UNKNOWN);
}

/* Returns false if it reported the parameter, and that holds off the relations that remain. */
static bool expect_value(struct checker *c, const struct node *node,
                         const struct setting *parameter, int64_t expected, const char *formula)
{
    int64_t stated = setting_integer(parameter, UNKNOWN);
    if (!parameter || !counts_differ(stated, expected))
        return true;
    struct finding *finding =
        REPORT_PARAMETER(c, RULE_PARAMETER_RELATION, node, parameter->loc,
                         "'%s' sets %s to %" PRId64 ", but %s is %" PRId64, node->label,
                         parameter->name, stated, formula, expected);
    edit_count(finding, node, parameter->name, expected);
    finding_help(finding, "the module relies on the two being equal");
    if (parameter->port && parameter->port->stream.axes)
        doubt_axis(c, finding, parameter->port, 0, expected);
    return !holds_off(c->doubts, finding, CHECK_LANES, node);
}

static void check_linear_2023(struct checker *c, const struct node *node)
{
    const struct port *input = node_input(node), *output = node_output(node);
    const struct setting *parallelism = parameter_named(node, "PARALLELISM");
    require(c, node, parameter_for(input, MEANS_ALL_LANES), "IN_SIZE");
    require(c, node, parallelism, "PARALLELISM");
    check_depth(c, node, input);

    int64_t outputs = setting_integer(parallelism, UNKNOWN);
    const struct setting *out_size = parameter_for(output, MEANS_ALL_LANES);
    tie_settings(c->findings, parallelism, out_size);
    tie_settings(c->findings, parallelism, parameter_named(node, "BIAS_SIZE"));
    if (has_trusted_lanes(c, output) && !expect_value(c, node, out_size, outputs, "PARALLELISM"))
        return;
    if (!expect_value(c, node, parameter_named(node, "BIAS_SIZE"), outputs, "PARALLELISM"))
        return;
    if (has_trusted_lanes(c, input))
        expect_value(c, node, parameter_named(node, "WEIGHT_SIZE"),
                     count_mul(stream_lanes(&input->stream), outputs), "IN_SIZE x PARALLELISM");
}

static void check_bias(struct checker *c, const struct node *node)
{
    const struct setting *stated = parameter_named(node, "HAS_BIAS");
    if (stated && stated->value.kind == VALUE_NULL)
        stated = NULL;
    bool is_linear = node_module_is(node, MODULE_LINEAR) && node->hardware.naming != NULL;
    /* A block of the user's own may keep its bias inside. */
    if (node->incomplete || !module_is_trusted(c->doubts, node) ||
        (stated ? stated->rejected : !is_linear) ||
        !(node_is(node, OP_LINEAR) || node_is(node, OP_CONVOLUTION)))
        return;

    const struct port *bias = node_operand(node, "bias", 2);
    bool built_with = setting_integer(stated, node->hardware.naming == &naming_2024);
    if (built_with == (bias != NULL))
        return;
    const char *switched = stated ? "sets HAS_BIAS to" : "leaves HAS_BIAS at its default of";
    struct finding *finding = REPORT_PARAMETER(
        c, RULE_BIAS_MISMATCH, node, stated ? stated->loc : node->hardware.module.loc,
        "'%s' has %s bias but %s %d", node->label, bias ? "a" : "no", switched, built_with);
    if (bias)
        finding_note(finding, bias->loc, "the bias is here");
    finding_help(finding, bias ? "the bias would never be added; set HAS_BIAS to 1"
                               : "it would wait for a bias for ever; set HAS_BIAS to 0");
    edit_count(finding, node, "HAS_BIAS", bias != NULL);
    /* They were left over from the bias, or meant for it. */
    EACH_PARAMETER (parameter, node)
        if (!bias && str_after(parameter->name, "BIAS_"))
            doubt_add(c->doubts, finding, DOUBT_SETTING, node, parameter);
}

static void check_node(struct checker *c, const struct node *node)
{
    const struct port *input = node_input(node), *output = node_output(node);
    const struct naming *naming = node->hardware.naming;
    check_bias(c, node);
    if (!input || !output)
        return;

    if (naming == NULL && (node_is(node, OP_LINEAR) || node_is(node, OP_RELU)))
        require(c, node, input->stream.axes, "IN_SIZE or DATA_IN_0_PARALLELISM_DIM_0");
    else if (naming == &naming_2023 && node_is(node, OP_RELU))
        require(c, node, parameter_for(input, MEANS_ALL_LANES), "IN_SIZE");
    else if (naming == &naming_2023 && node_is(node, OP_LINEAR))
        check_linear_2023(c, node);
    else if (node_module_is(node, MODULE_LINEAR))
        check_linear_tiles(c, node);

    if (node_module_is(node, MODULE_NORM) || node_module_is(node, MODULE_ATTENTION)) {
        tie(c, output, 0, input, 0);
        tie(c, output, 1, input, 1);
    }
}

void check_mase_relations(struct checker *c)
{
    EACH_NODE (node, c->graph)
        if (node_is_hardware(node) && !node->hardware.layer)
            check_node(c, node);
}
