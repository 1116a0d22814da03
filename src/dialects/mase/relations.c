/* Relations among a node's own lanes and switches, which its RTL relies on. */
#include "rules/checker.h"

static struct setting *parameter_named(const struct node *node, const char *name)
{
    return settings_find(&node->hardware.parameters, name);
}

/* Holds the lanes of one axis equal to those of another. */
static void tie(struct checker *c, struct port *port, size_t axis, struct port *model,
                size_t model_axis)
{
    if (!port || !model || !port->stream.axes || !model->stream.axes ||
        axis >= port->stream.axis_count || model_axis >= model->stream.axis_count)
        return;
    struct lanes *a = &port->stream.axes[axis], *b = &model->stream.axes[model_axis];
    if (a->count == b->count || a->rival == b->count || b->rival == a->count || !a->source ||
        !b->source)
        return;
    a->rival = b->count;
    b->rival = a->count;

    struct node *node = port->node;
    struct finding *finding =
        REPORT_PARAMETER(c, RULE_PARAMETER_RELATION, node, a->source->loc,
                         "'%s' sets %s to %" PRId64 " but %s to %" PRId64, node->label,
                         a->source->name, a->count, b->source->name, b->count);
    finding_note(finding, b->source->loc, "%s is set here", b->source->name);
    finding_help(finding, "the module wires one to the other, so they must be equal");
}

static void check_linear_tiles(struct checker *c, const struct node *node)
{
    struct port *input = node_input(node), *output = node_output(node);
    struct port *weight = node_operand(node, "weight", 1);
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
        EACH (parameter, port->node->hardware.parameters)
            if (parameter->port == port && parameter->meaning == meaning)
                return parameter;
    return NULL;
}

static void require(struct checker *c, struct node *node, const void *stated, const char *name)
{
    if (!stated && node->hardware.library && !node->hardware.incomplete && !node->incomplete)
        report_missing_parameter(c, node, node->hardware.loc, name,
                                 "set it: the module's default has nothing to do with this node");
}

/* Whether a lane count is usable and has not been reported as wrong. */
static bool is_trusted(const struct port *port)
{
    return port && port->stream.axes && !port->stream.rival && !port->stream.axes[0].rival;
}

static void check_depth(struct checker *c, struct node *node, const struct port *input)
{
    const struct setting *depth = parameter_for(input, MEANS_DEPTH);
    require(c, node, depth, "IN_DEPTH");
    if (!is_trusted(input) || !shape_is_trusted(&input->shape) || node->misshapen)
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
    input->stream.axes[0].rival = UNKNOWN;
}

/* Returns false if it reported the parameter. */
static bool expect_value(struct checker *c, struct node *node, const struct setting *parameter,
                         int64_t expected, const char *formula)
{
    int64_t stated = setting_integer(parameter, UNKNOWN);
    if (!parameter || !counts_differ(stated, expected))
        return true;
    finding_help(REPORT_PARAMETER(c, RULE_PARAMETER_RELATION, node, parameter->loc,
                                  "'%s' sets %s to %" PRId64 ", but %s is %" PRId64, node->label,
                                  parameter->name, stated, formula, expected),
                 "the module relies on the two being equal");
    if (parameter->port && parameter->port->stream.axes)
        parameter->port->stream.axes[0].rival = expected;
    return false;
}

static void check_linear_2023(struct checker *c, struct node *node)
{
    const struct port *input = node_input(node), *output = node_output(node);
    const struct setting *parallelism = parameter_named(node, "PARALLELISM");
    require(c, node, parameter_for(input, MEANS_ALL_LANES), "IN_SIZE");
    require(c, node, parallelism, "PARALLELISM");
    check_depth(c, node, input);

    int64_t outputs = setting_integer(parallelism, UNKNOWN);
    const struct setting *out_size = parameter_for(output, MEANS_ALL_LANES);
    if (is_trusted(output) && !expect_value(c, node, out_size, outputs, "PARALLELISM"))
        return;
    if (!expect_value(c, node, parameter_named(node, "BIAS_SIZE"), outputs, "PARALLELISM"))
        return;
    if (is_trusted(input))
        expect_value(c, node, parameter_named(node, "WEIGHT_SIZE"),
                     count_mul(stream_lanes(&input->stream), outputs), "IN_SIZE x PARALLELISM");
}

static void check_bias(struct checker *c, struct node *node)
{
    struct setting *stated = parameter_named(node, "HAS_BIAS");
    if (stated && stated->value.kind == VALUE_NULL)
        stated = NULL;
    bool is_linear = node_module_is(node, MODULE_LINEAR) && node->hardware.naming != NAMING_OWN;
    /* A block of the user's own may keep its bias inside. */
    if (node->incomplete || node->hardware.incomplete || (stated ? stated->rejected : !is_linear) ||
        !(node_is(node, OP_LINEAR) || node_is(node, OP_CONVOLUTION)))
        return;

    struct port *bias = node_operand(node, "bias", 2);
    bool built_with = setting_integer(stated, node->hardware.naming == NAMING_2024);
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
    /* They were left over from the bias, or meant for it. */
    EACH (parameter, node->hardware.parameters)
        parameter->rejected |= !bias && str_after(parameter->name, "BIAS_");
}

static void check_same_lanes(struct checker *c, struct port *port, struct port *model)
{
    if (port == model || !stream_dispute(&port->stream, &model->stream))
        return;
    struct node *node = port->node;
    const struct setting *source = stream_differing_source(&port->stream, &model->stream);
    const struct setting *model_source = stream_differing_source(&model->stream, &port->stream);
    struct finding *finding = REPORT_PARAMETER(c, RULE_PARAMETER_RELATION, node, source->loc,
                                               "'%s' has %s on '%s' but %s on '%s'", node->label,
                                               stream_text(c->arena, &port->stream), port->name,
                                               stream_text(c->arena, &model->stream), model->name);
    finding_note(finding, model_source->loc, "%s is set here", model_source->name);
    finding_help(finding, "the module works lane by lane, so the two must be equal");
}

/* A module of the user's own may convert widths as it goes, unless its operator rules that out. */
static bool works_lane_by_lane(const struct node *node)
{
    return node_is(node, OP_RELU) || node_is(node, OP_FORK) ||
           node_module_is(node, MODULE_LANEWISE) || node_module_is(node, MODULE_ADDER) ||
           node_module_is(node, MODULE_BUFFER);
}

static void check_node(struct checker *c, struct node *node)
{
    struct port *input = node_input(node), *output = node_output(node);
    enum naming naming = node->hardware.naming;
    check_bias(c, node);
    if (!input || !output)
        return;

    if (naming == NAMING_OWN && (node_is(node, OP_LINEAR) || node_is(node, OP_RELU)))
        require(c, node, input->stream.axes, "IN_SIZE or DATA_IN_0_PARALLELISM_DIM_0");
    else if (naming == NAMING_2023 && node_is(node, OP_RELU))
        require(c, node, parameter_for(input, MEANS_ALL_LANES), "IN_SIZE");
    else if (naming == NAMING_2023 && node_is(node, OP_LINEAR))
        check_linear_2023(c, node);
    else if (node_module_is(node, MODULE_LINEAR))
        check_linear_tiles(c, node);

    if (node_module_is(node, MODULE_NORM) || node_module_is(node, MODULE_ATTENTION)) {
        tie(c, output, 0, input, 0);
        tie(c, output, 1, input, 1);
    }
    if (works_lane_by_lane(node))
        EACH_PORT (port, node)
            if (port->role == PORT_DATA)
                check_same_lanes(c, port, input);
}

void check_relations(struct checker *c)
{
    EACH_NODE (node, c->graph)
        if (node_is_hardware(node))
            check_node(c, node);
}
