#include "ir/edits.h"

static struct finding *add(struct finding *finding, const struct node *node, struct edit edit)
{
    edit.node = (struct subject){node->position, node->name.text};
    edit.node_loc = node->name.loc;
    if (node->position != NO_POSITION)
        PUSH(finding->arena, finding->edits, edit);
    return finding;
}

static const char *number(const struct finding *finding, int64_t value)
{
    return str_format(finding->arena, "%" PRId64, value);
}

struct finding *edit_parameter(struct finding *finding, const struct node *node, const char *name,
                               const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct edit edit = {EDIT_PARAMETER, .key = name,
                        .value = str_vformat(finding->arena, format, args)};
    va_end(args);
    const struct setting *stated = settings_find(&node->hardware.parameters, name);
    if (stated) {
        edit.loc = stated->loc;
        edit.key = stated->declaration ? stated->declaration : name;
    }
    return add(finding, node, edit);
}

static struct finding *edit_port(struct finding *finding, const struct port *port,
                                 enum edit_kind kind, const char *key, struct loc loc,
                                 const char *value)
{
    return add(finding, port->node,
               (struct edit){kind, .port = port->name, .key = key, .value = value, .loc = loc});
}

struct finding *edit_lanes(struct finding *finding, const struct port *port,
                           const struct setting *source, int64_t lanes)
{
    if (port->interface && source == port->interface->lanes)
        return edit_port(finding, port, EDIT_INTERFACE, "lanes", source->loc,
                         number(finding, lanes));
    const struct setting *stated = settings_find(&port->node->hardware.parameters, source->name);
    if (port->derivation && port->derivation->lanes_from_width)
        lanes = count_mul(lanes, port->format.width);
    else if (stated != source)
        return finding;
    return stated && lanes > 0 ? edit_count(finding, port->node, source->name, lanes) : finding;
}

struct finding *edit_format(struct finding *finding, const struct port *port,
                            const struct format *format)
{
    const struct format *own = &port->format;
    if (port->derivation) {
        const char *key = port->derivation->format_key;
        return key && settings_find(&port->node->hardware.parameters, key)
                   ? edit_parameter(finding, port->node, key, "%s", format->name)
                   : finding;
    }
    if (port_is_copy(port) || !own->name_loc.line || !format->name)
        return finding;
    enum edit_kind kind = port->is_output ? EDIT_RESULT : EDIT_ARG;
    bool differs_in_sign = own->is_signed != format->is_signed;
    bool renames = !str_equal(own->name, format->name) &&
                   (format_compare(own, format) == FORMATS_DIFFER_IN_KIND || differs_in_sign ||
                    own->element || format->element);
    if (renames)
        edit_port(finding, port, kind, "type", own->name_loc, format->name);
    else if (differs_in_sign)
        edit_port(finding, port, kind, "signed", (struct loc){0},
                  format->is_signed ? "true" : "false");
    if (own->precision && format->precision ? !value_equal(own->precision, format->precision)
                                            : own->precision != format->precision)
        edit_port(finding, port, kind, "precision", own->precision ? own->loc : (struct loc){0},
                  format->precision ? value_text(finding->arena, format->precision) : "null");
    return finding;
}

/* Returns false if the node is no FIFO whose depth is a count of beats. */
static bool deepen_fifo(struct finding *finding, const struct node *node, int64_t more)
{
    const struct depth_parameter *described = &node->hardware.facts.depth;
    bool is_parameter = described->name.text || node->hardware.layer;
    const char *key = described->name.text ? described->name.text : "depth";
    const struct setting *depth =
        settings_find(is_parameter ? &node->hardware.parameters : &node->attributes, key);
    if (!depth || !value_is_count(&depth->value) ||
        !(described->name.text || node_is(node, OP_FIFO)) || !node_input(node))
        return false;

    int64_t value = count_add(depth->value.integer, more), bits = port_width(node_input(node));
    if (described->name.text && described->unit != DEPTH_BEATS) {
        int64_t beats =
            count_add(depth_in_beats(described->unit, depth->value.integer, bits), more);
        value = described->unit == DEPTH_BYTES ? count_mul(beats, count_ceil_div(bits, 8))
                : beats > 0                    ? ceil_log2(beats)
                                               : UNKNOWN;
    }
    if (value == UNKNOWN)
        return false;
    if (is_parameter)
        edit_count(finding, node, key, value);
    else
        add(finding, node,
            (struct edit){EDIT_ATTRIBUTE, .key = key, .value = number(finding, value),
                          .loc = depth->loc});
    return true;
}

struct finding *edit_depth(struct finding *finding, const struct port *input, int64_t more)
{
    int64_t stated = input->interface ? input->interface->fifo_depth : 0;
    if (more <= 0 ||
        (!stated && input->origin && !port_closes_loop(input) &&
         deepen_fifo(finding, input->origin->node, more)) ||
        (input->node->hardware.is_generated && !stated) || count_add(stated, more) == UNKNOWN)
        return finding;
    return edit_port(finding, input, EDIT_INTERFACE, "fifo_depth",
                     input->interface ? input->interface->depth_loc : (struct loc){0},
                     number(finding, stated + more));
}

void tie_settings(struct findings *findings, const struct setting *a, const struct setting *b)
{
    if (a && b && a != b)
        PUSH(findings->arena, findings->ties, (struct tie){a, b});
}

void offer_value(struct findings *findings, const struct setting *setting, int64_t value)
{
    PUSH(findings->arena, findings->ties, (struct tie){setting, NULL, value});
}
