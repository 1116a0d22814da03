/* A parameter that describes a tensor agrees with it, and lanes divide sizes. */
#include "rules/checker.h"

void report_missing_parameter(struct checker *c, struct node *node, struct loc loc,
                              const char *name, const char *why_needed)
{
    struct nearest nearest = {.word = name};
    struct setting *stray = NULL;
    EACH (parameter, node->hardware.parameters)
        if (!parameter->port && !parameter->rejected && parameter->value.kind != VALUE_NULL &&
            nearest_offer(&nearest, parameter->name))
            stray = parameter;
    /* IND_A is no misspelling of IND_B. */
    if (!nearest_typo(&nearest) || (stray && stray->value.kind == VALUE_LIST))
        stray = NULL;

    struct finding *finding =
        REPORT_PARAMETER(c, RULE_MISSING_PARAMETER, node, stray ? stray->key : loc,
                         "'%s' does not set %s", node->label, name);
    if (stray) {
        finding_help(finding, "is %s a misspelling of it?", stray->name);
        stray->rejected = true;
    } else {
        finding_help(finding, "%s", why_needed);
    }
}

static void report_mismatch(struct checker *c, const struct setting *parameter, int64_t expected,
                            const char *tensor, struct loc tensor_loc)
{
    const struct port *port = parameter->port;
    struct node *node = port->node;
    struct finding *finding = REPORT_PARAMETER(
        c, RULE_PARAMETER_MISMATCH, node, parameter->loc, "'%s' sets %s to %s, but its '%s' is %s",
        node->label, parameter->name, value_text(c->arena, &parameter->value), port->name, tensor);
    finding_note(finding, tensor_loc, "'%s' is described here", port->name);
    finding_help(finding,
                 "the hardware is built from the parameter; use %" PRId64
                 " here, or correct the tensor",
                 expected);
}

/* The port's format as its parameters describe it. */
static const struct format *format_as_built(struct arena *arena, const struct port *port)
{
    struct format *format = arena_copy(arena, &port->format, 1, sizeof *format);
    EACH (parameter, port->node->hardware.parameters) {
        if (parameter->port != port || parameter->meaning != MEANS_PRECISION ||
            parameter->rejected || parameter->value.kind != VALUE_INTEGER)
            continue;
        if (parameter->index == 0) {
            format->width = (int32_t)parameter->value.integer;
        } else if (parameter->index == 1 && format->kind != FORMAT_CODED) {
            format->fraction = (int32_t)parameter->value.integer;
            if (format->kind == FORMAT_FLOAT) /* which has no fraction to set */
                format->kind = FORMAT_FIXED;
        }
    }
    return format;
}

static void check_precision(struct checker *c, const struct setting *parameter)
{
    struct format *format = &parameter->port->format;
    int64_t expected = format_precision(format, parameter->index);
    if (expected == UNKNOWN || format->rival || !value_is_number(&parameter->value) ||
        parameter->value.integer == expected)
        return;
    report_mismatch(c, parameter, expected, format_text(c->arena, format), format->loc);
    format->rival = format_as_built(c->arena, parameter->port);
}

/* The size that the hardware sees on an axis. Its outermost parameter may fold the axes beyond. */
static int64_t built_size(const struct port *port, size_t axis)
{
    int64_t size = shape_axis(&port->shape, axis), stated = UNKNOWN;
    EACH (parameter, port->node->hardware.parameters) {
        if (parameter->port != port || parameter->meaning != MEANS_SIZE)
            continue;
        if (parameter->index > axis)
            return size;
        if (parameter->index == axis)
            stated = setting_integer(parameter, UNKNOWN);
    }
    return axis > 0 && stated == shape_count_from(&port->shape, axis) ? stated : size;
}

/* A copy of the shape, with an axis for each that a parameter sizes. */
static struct shape *shape_to_build(struct arena *arena, const struct port *port)
{
    struct shape *shape = arena_copy(arena, &port->shape, 1, sizeof *shape);
    EACH (parameter, port->node->hardware.parameters)
        if (parameter->port == port && parameter->meaning == MEANS_SIZE)
            shape->rank = (uint32_t)larger_of(shape->rank, parameter->index + 1);
    int64_t *dims = NEW_ARRAY(arena, int64_t, shape->rank);
    for (size_t axis = 0; axis < shape->rank; axis++)
        dims[shape->rank - 1 - axis] = shape_axis(&port->shape, axis);
    shape->dims = dims;
    return shape;
}

static void check_size(struct checker *c, const struct setting *parameter)
{
    struct shape *shape = &parameter->port->shape;
    int64_t stated = parameter->value.integer, size = shape_axis(shape, parameter->index);
    if (!port_is_tensor(parameter->port) || !counts_differ(stated, size) ||
        stated == built_size(parameter->port, parameter->index))
        return;

    if (!shape->rival) {
        report_mismatch(c, parameter, size, shape_text(c->arena, shape), shape->loc);
        shape->rival = shape_to_build(c->arena, parameter->port);
    }
    const struct shape *as_built = shape->rival;
    if (parameter->index < as_built->rank)
        ((int64_t *)as_built->dims)[as_built->rank - 1 - parameter->index] = stated;
}

/* MASE copies an attribute to the parameter of its name in upper case. Either may be the stale
 * one, and only the parameter is built, so this is a warning. */
static void check_attribute(struct checker *c, const struct node *node,
                            const struct setting *attribute)
{
    static const char judged_elsewhere_or_unused[] = "SELECT NORM_TYPE HAS_BIAS INPLACE";
    const struct setting *parameter =
        settings_find(&node->hardware.parameters, str_upper(c->arena, attribute->name));
    if (!parameter || parameter->rejected || parameter->value.kind != attribute->value.kind ||
        parameter->value.kind == VALUE_REAL || value_equal(&parameter->value, &attribute->value) ||
        str_in_words(parameter->name, judged_elsewhere_or_unused))
        return;
    struct finding *finding = REPORT(c, RULE_PARAMETER_MISMATCH, node, parameter->loc,
                                     "'%s' sets %s to %s, but its '%s' is %s", node->label,
                                     parameter->name, value_text(c->arena, &parameter->value),
                                     attribute->name, value_text(c->arena, &attribute->value));
    finding->severity = SEVERITY_WARNING;
    finding_note(finding, attribute->loc, "'%s' is set here", attribute->name);
    finding_help(finding, "the hardware is built from the parameter; make the two agree");
}

void check_parameters_against_tensors(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        EACH (parameter, node->hardware.parameters) {
            if (parameter->rejected || !parameter->port)
                continue;
            if (parameter->meaning == MEANS_PRECISION)
                check_precision(c, parameter);
            else if (parameter->meaning == MEANS_SIZE)
                check_size(c, parameter);
        }
        if (node->hardware.naming == NAMING_2024)
            EACH (attribute, node->attributes)
                check_attribute(c, node, attribute);
    }
}

/* The count that the lanes on this axis must divide. */
static int64_t size_to_divide(const struct port *port, const struct shape *shape, size_t axis)
{
    if (!port->stream.flat)
        return shape_axis(shape, axis);
    /* A beat of a linear layer's data or bias stays within one row. */
    bool by_row = node_is(port->node, OP_LINEAR) && port != node_operand(port->node, "weight", 1);
    return by_row ? shape_axis(shape, 0) : shape_count_from(shape, 0);
}

static bool divides(const struct port *port, size_t axis)
{
    int64_t lanes = port->stream.axes[axis].count;
    const struct shape *rival = port->shape.rival;
    return size_to_divide(port, &port->shape, axis) % lanes == 0 ||
           (rival && size_to_divide(port, rival, axis) % lanes == 0) ||
           (!port->stream.flat && built_size(port, axis) % lanes == 0);
}

static struct finding *report_indivisible(struct checker *c, const struct port *port,
                                          const struct lanes *lanes, int64_t size)
{
    /* A converter's attribute counts bits, not lanes. */
    int64_t unit = port->derivation && port->derivation->lanes_from_width ? port->format.width : 1;
    struct finding *finding = REPORT_PARAMETER(
        c, RULE_INDIVISIBLE_LANES, port->node, lanes->source->loc,
        "'%s' sets %s to %" PRId64 "%s, which does not divide the size %" PRId64 " of '%s'",
        port->node->label, lanes->source->name, lanes->count * unit,
        unit > 1 ? str_format(c->arena, ", or %" PRId64 " lanes", lanes->count) : "", size,
        port->name);
    finding_note(finding, port->shape.loc, "'%s' is %s", port->name,
                 shape_text(c->arena, &port->shape));
    struct divisors nearest = nearest_divisors(size, lanes->count);
    int64_t above = count_mul(nearest.above, unit);
    finding_help(finding, "the last beat would be incomplete; use %" PRId64 "%s",
                 nearest.below * unit,
                 above > 0 ? str_format(c->arena, " or %" PRId64, above) : "");
    return finding;
}

/* A size that recurs on several ports of a node is one mistake. */
struct indivisible {
    int64_t size, lanes;
    struct finding *finding;
};

static void check_node_divisibility(struct checker *c, struct node *node)
{
    LIST(struct indivisible) reported = {0};
    graph_fetch_ahead(c->graph, node);
    EACH_PORT (port, node) {
        bool usable = true;
        /* A weight's flat lanes follow from the others, and the relations hold them to that. */
        if (!port->stream.axes || !port->shape.dims ||
            (port->stream.flat && node_is(node, OP_LINEAR) && port != node_input(node) &&
             !port->is_output))
            continue;
        for (size_t axis = 0; axis < port->stream.axis_count; axis++) {
            if (divides(port, axis))
                continue;
            usable = false;
            const struct lanes *lanes = &port->stream.axes[axis];
            struct indivisible fault = {size_to_divide(port, &port->shape, axis), lanes->count,
                                        NULL};
            EACH (earlier, reported)
                if (earlier->size == fault.size && earlier->lanes == fault.lanes)
                    fault.finding = earlier->finding;
            if (fault.finding) {
                if (lanes->source->port == port)
                    finding_note(fault.finding, lanes->source->loc, "%s has the same fault",
                                 lanes->source->name);
            } else {
                fault.finding = report_indivisible(c, port, lanes, fault.size);
                PUSH(c->arena, reported, fault);
            }
        }
        if (!usable) {
            port->stream.axes = NULL;
            port->lanes_rejected = true;
        }
    }
}

void check_divisibility(struct checker *c)
{
    EACH_NODE (node, c->graph)
        if (node_is_hardware(node) && !node->misshapen)
            check_node_divisibility(c, node);
}
