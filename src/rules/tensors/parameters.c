/* A parameter that describes a tensor agrees with it. */
#include "ir/built_shape.h"
#include "ir/edits.h"
#include "rules/checker.h"

struct finding *report_missing_parameter(struct checker *c, const struct node *node, struct loc loc,
                                         const char *name, const char *why_needed)
{
    struct nearest nearest = {.word = name};
    const struct setting *stray = NULL;
    EACH_PARAMETER (parameter, node)
        if (!parameter->port && setting_is_trusted(c->doubts, parameter) &&
            parameter->value.kind != VALUE_NULL && nearest_offer(&nearest, parameter->name))
            stray = parameter;
    /* IND_A is no misspelling of IND_B. */
    if (!nearest_typo(&nearest) || (stray && stray->value.kind == VALUE_LIST))
        stray = NULL;

    struct finding *finding =
        REPORT_PARAMETER(c, RULE_MISSING_PARAMETER, node, stray ? stray->key : loc,
                         "'%s' does not set %s", node->label, name);
    if (stray) {
        finding_help(finding, "is %s a misspelling of it?", stray->name);
        if (!strchr(name, ' '))
            edit_text(finding, stray->key, name);
        doubt_add(c->doubts, finding, DOUBT_SETTING, node, stray);
    } else {
        finding_help(finding, "%s", why_needed);
    }
    return finding;
}

static struct finding *report_mismatch(struct checker *c, const struct setting *parameter,
                                       int64_t expected, const char *tensor, struct loc tensor_loc)
{
    const struct port *port = parameter->port;
    const struct node *node = port->node;
    struct finding *finding = REPORT_PARAMETER(
        c, RULE_PARAMETER_MISMATCH, node, parameter->loc, "'%s' sets %s to %s, but its '%s' is %s",
        node->label, parameter->name, value_text(c->arena, &parameter->value), port->name, tensor);
    finding_note(finding, tensor_loc, "'%s' is described here", port->name);
    finding_help(finding,
                 "the hardware is built from the parameter; use %" PRId64
                 " here, or correct the tensor",
                 expected);
    return edit_count(finding, node, parameter->name, expected);
}

/* The port's format as its parameters describe it. */
static const struct format *format_as_built(struct arena *arena, const struct port *port)
{
    struct format *format = arena_copy(arena, &port->format, 1, sizeof *format);
    EACH_PARAMETER (parameter, port->node) {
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
    const struct port *port = parameter->port;
    int64_t expected = format_precision(&port->format, parameter->index);
    if (expected == UNKNOWN || format_rival(c->doubts, port) ||
        !value_is_number(&parameter->value) || parameter->value.integer == expected)
        return;
    doubt_format(c->doubts,
                 report_mismatch(c, parameter, expected, format_text(c->arena, &port->format),
                                 port->format.loc),
                 port, format_as_built(c->arena, port));
}

static void check_size(struct checker *c, const struct setting *parameter)
{
    const struct port *port = parameter->port;
    if (!parameter_contradicts_shape(parameter) || shape_rival(c->doubts, port))
        return;
    doubt_shape(c->doubts,
                report_mismatch(c, parameter, shape_axis(&port->shape, parameter->index),
                                shape_text(c->arena, &port->shape), port->shape.loc),
                port, built_shape(c->arena, port));
}

void check_parameters_against_tensors(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        EACH_PARAMETER (parameter, node) {
            if (parameter->meaning == MEANS_PRECISION && !parameter->rejected)
                check_precision(c, parameter);
            else if (parameter->meaning == MEANS_SIZE)
                check_size(c, parameter);
        }
    }
}
