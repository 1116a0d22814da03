/* The lanes that a node's parameters give its ports, under either naming. */
#include "dialects/mase/dialect.h"
#include "dialects/mase/library.h"
#include "dialects/mase/naming.h"

#include "ir/edits.h"
#include "ir/verilog_names.h"

static bool is_switch(const struct value *value)
{
    return value_is_number(value) && (value->integer == 0 || value->integer == 1);
}

/* What the parameter has to be, if it is not that. */
static const char *unmet_expectation(const struct node *node, const struct setting *parameter)
{
    const struct value *value = &parameter->value;
    enum meaning meaning = parameter->meaning;
    bool is_linear = node_is(node, OP_LINEAR);

    if (!parameter->port || !port_is_tensor(parameter->port))
        meaning = MEANS_NOTHING;
    if (meaning == MEANS_PRECISION && parameter->index > 0)
        return parameter->port->format.kind != FORMAT_FIXED || value->kind == VALUE_INTEGER
                   ? NULL
                   : "an integer";
    /* With no bias, BIAS_SIZE sizes only a port that is never read. */
    if (meaning == MEANS_NOTHING && str_equal(parameter->name, "BIAS_SIZE") &&
        (value->kind == VALUE_NULL || is_switch(value)))
        return NULL;
    if (meaning != MEANS_NOTHING || (is_linear && node->hardware.naming == &naming_2023 &&
                                     str_in_words(parameter->name, "PARALLELISM BIAS_SIZE")))
        return value_is_count(value) ? NULL : "an integer from 1 to 2147483647";
    if (str_equal(parameter->name, "HAS_BIAS") ||
        (is_linear && str_equal(parameter->name, "WEIGHTS_PRE_TRANSPOSED")))
        return is_switch(value) || value->kind == VALUE_NULL ? NULL : "0 or 1";
    return NULL;
}

/* UNKNOWN if the node's tensors do not tell. */
static int64_t value_by_tensors(const struct node *node, const struct setting *parameter)
{
    const struct port *port = parameter->port;
    if (str_equal(parameter->name, "HAS_BIAS"))
        return node_operand(node, "bias", 2) != NULL;
    if (port && parameter->meaning == MEANS_PRECISION)
        return format_precision(&port->format, parameter->index);
    if (port && parameter->meaning == MEANS_SIZE)
        return shape_axis(&port->shape, parameter->index);
    /* Any count will do for these, until the relations say which. */
    return parameter->meaning == MEANS_DEPTH || parameter->meaning == MEANS_ALL_LANES ? 1 : UNKNOWN;
}

static void validate(const struct run *r, const struct node *node, struct setting *parameter)
{
    const char *expected = unmet_expectation(node, parameter);
    if (!expected)
        return;
    struct finding *finding = node_report(
        r->findings, RULE_INVALID_PARAMETER, node, parameter->loc, "%s of '%s' must be %s, not %s",
        parameter->name, node->label, expected, value_text(r->arena, &parameter->value));
    if (value_by_tensors(node, parameter) != UNKNOWN)
        edit_count(finding, node, parameter->name, value_by_tensors(node, parameter));
    parameter->rejected = true;
}

/* With WEIGHTS_PRE_TRANSPOSED the parameters describe an [in, out] matrix. The tensor is given
 * either that way too, or as PyTorch holds it, and then the two axes change places. */
static void orient_weight(struct node *node)
{
    struct port *weight =
        node_is(node, OP_LINEAR) ? node_own_port(node, node_operand(node, "weight", 1)) : NULL;
    const struct port *input = node_input(node);
    if (!weight || !input ||
        !setting_integer(settings_find(&node->hardware.parameters, "WEIGHTS_PRE_TRANSPOSED"), 0))
        return;
    weight->transposed = shape_axis(&weight->shape, 1) == shape_axis(&input->shape, 0);
    if (weight->transposed)
        return;
    EACH_PARAMETER (parameter, node)
        if (parameter->port == weight && parameter->index < 2 &&
            (parameter->meaning == MEANS_SIZE || parameter->meaning == MEANS_LANES))
            parameter->index = !parameter->index;
}

static bool sets_lanes(const struct setting *parameter)
{
    return (parameter->meaning == MEANS_LANES || parameter->meaning == MEANS_ALL_LANES) &&
           port_is_tensor(parameter->port);
}

static void build_streams(const struct run *r, struct node *node)
{
    const struct settings *parameters = &node->hardware.parameters;
    EACH (parameter, *parameters) {
        if (!sets_lanes(parameter))
            continue;
        struct stream *stream = &node_own_port(node, parameter->port)->stream;
        stream->flat = parameter->meaning == MEANS_ALL_LANES;
        stream->axis_count = (uint32_t)larger_of(stream->axis_count, parameter->index + 1);
    }
    EACH (parameter, *parameters) {
        if (!sets_lanes(parameter))
            continue;
        struct stream *stream = &node_own_port(node, parameter->port)->stream;
        if (!stream->axes) {
            /* Room for rows as well as columns, since a module may default either. */
            stream->axis_count += !stream->flat && stream->axis_count == 1;
            stream->axes = NEW_ARRAY(r->arena, struct lanes, stream->axis_count);
            for (uint32_t axis = 0; axis < stream->axis_count; axis++)
                stream->axes[axis].count = 1;
        }
        stream->axes[parameter->index] =
            (struct lanes){.count = setting_integer(parameter, UNKNOWN), .source = parameter};
    }
}

/* Gives an axis that no parameter sets the lanes that the module's own default takes. */
static void default_lanes(const struct run *r, struct port *port, size_t axis,
                          const struct lanes *model, bool flat)
{
    if (!port || !model)
        return;
    struct stream *stream = &port->stream;
    if (!stream->axes) {
        const struct lanes ones[2] = {{.count = 1}, {.count = 1}};
        *stream = (struct stream){.axis_count = flat ? 1 : 2, .flat = flat};
        stream->axes = arena_copy(r->arena, ones, stream->axis_count, sizeof ones[0]);
    }
    if (!stream->axes[axis].source)
        stream->axes[axis] = *model;
}

static const struct lanes *stated_lanes(const struct port *port, size_t axis)
{
    return port && port->stream.axes && axis < port->stream.axis_count &&
                   port->stream.axes[axis].source
               ? &port->stream.axes[axis]
               : NULL;
}

static void apply_module_defaults(const struct run *r, struct node *node)
{
    const struct port *input = node_input(node);
    struct port *output = node_own_port(node, node_output(node));
    bool flat = node->hardware.naming == &naming_2023;

    if (node_is(node, OP_LINEAR) && flat) {
        const struct setting *parallelism =
            settings_find(&node->hardware.parameters, "PARALLELISM");
        struct lanes lanes = {.count = setting_integer(parallelism, UNKNOWN),
                              .source = parallelism};
        default_lanes(r, output, 0, parallelism ? &lanes : NULL, flat);
    } else if (node_module_is(node, MODULE_LINEAR)) {
        const struct port *weight = node_operand(node, "weight", 1);
        default_lanes(r, output, 0, stated_lanes(weight, weight && !weight->transposed), flat);
        default_lanes(r, output, 1, stated_lanes(input, 1), flat);
        default_lanes(r, node_own_port(node, node_operand(node, "bias", 2)), 0,
                      stated_lanes(output, 0), flat);
    } else if (flat && node_is(node, OP_RELU)) {
        default_lanes(r, output, 0, stated_lanes(input, 0), flat);
    } else if (node_module_is(node, MODULE_ADDER) || node_module_is(node, MODULE_BUFFER) ||
               node_module_is(node, MODULE_NORM) ||
               (node->hardware.library && node_is(node, OP_FORK))) {
        EACH_OUTPUT (result, node)
            for (size_t axis = 0; axis < 2; axis++)
                default_lanes(r, result, axis, stated_lanes(input, axis), flat);
    }
}

static void drop_unusable_stream(const struct run *r, struct port *port)
{
    struct stream *stream = &port->stream;
    if (!stream->axes || stream_lanes(stream) != UNKNOWN)
        return;
    bool rejected = false;
    for (uint32_t axis = 0; axis < stream->axis_count; axis++)
        rejected |= stream->axes[axis].count == UNKNOWN;
    if (!rejected)
        node_report(r->findings, RULE_SIZE_OVERFLOW, port->node, stream_source(stream)->loc,
                    "the lanes of '%s' of '%s' multiply to more than 63 bits hold", port->name,
                    port->node->label);
    stream->axes = NULL;
}

void mase_derive_lanes(const struct run *r, struct node *node)
{
    EACH_PARAMETER (parameter, node) {
        bind_parameter(node, parameter);
        validate(r, node, parameter);
    }
    orient_weight(node);
    build_streams(r, node);
    apply_module_defaults(r, node);
    EACH_PORT (port, node)
        drop_unusable_stream(r, port);
}
