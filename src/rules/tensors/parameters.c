/* A parameter that describes a tensor agrees with it. */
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

int64_t built_size(const struct port *port, size_t axis)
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
