/* The instances of SystemVerilog interfaces that a module's ports need, since none may be open. */
#include "crosscheck/modules/probe.h"

#include "crosscheck/modules/literals.h"
#include "ir/pin_path.h"
#include "ir/verilog_names.h"

enum {
    WIDEST_VECTOR = 1 << 24,
    MOST_INTERFACES = 4096 /* in a first guess at the length of an array */
};

/* The streams that the graph puts on one port of the module. */
struct use_of_port {
    const struct port *first;
    const char *member; /* the first one's data, if the graph names it */
    int64_t lowest, highest;
};

static void add_use(struct arena *arena, struct map *uses, const struct port *port,
                    const char *text)
{
    struct pin_path path;
    if (!text || !pin_path_read(arena, text, &path))
        return;
    struct map_entry *entry = map_entry(uses, path.steps[0].name, strlen(path.steps[0].name));
    bool has_index = path.count > 1 && !path.steps[1].name;
    int64_t index = has_index ? path.steps[1].left : 0;
    struct use_of_port *use = entry->value;
    if (!use) {
        use = entry->value = NEW(arena, struct use_of_port);
        *use = (struct use_of_port){port, path.steps[1 + has_index].name, index, index};
    }
    use->lowest = smaller_of(use->lowest, index);
    use->highest = larger_of(use->highest, index);
}

static struct map uses_of_ports(struct arena *arena, const struct node *node)
{
    struct map uses = {.arena = arena};
    EACH_PORT (port, node) {
        const struct interface *stated = port->interface;
        if (stated && stated->pins[PIN_DATA].text) {
            add_use(arena, &uses, port, stated->pins[PIN_DATA].text);
            continue;
        }
        add_use(arena, &uses, port, port->name);
        if (stated && stated->protocol == PROTOCOL_AXIS)
            add_use(arena, &uses, port, axis_prefix(port->is_output));
    }
    return uses;
}

/* The parameter of the interface that its data member is declared with, or NULL. */
static const char *data_sizer(struct arena *arena, const struct header *interface,
                              const struct use_of_port *use)
{
    const char *sizer = use->member ? map_get(&interface->sizers, use->member) : NULL;
    for (const char *const *name = data_member_names; *name && !sizer && !use->member; name++) {
        sizer = map_get(&interface->sizers, *name);
        sizer = sizer ? sizer : map_get(&interface->sizers, str_upper(arena, *name));
    }
    return sizer && map_get(&interface->parameters, sizer) ? sizer : NULL;
}

static void add_parameter(struct text *text, const char *name, const char *literal)
{
    text_addf(text, "%s.%s(%s)", text->size ? ", " : "", verilog_spelling(text->arena, name),
              literal);
}

static const char *parameters_for(struct arena *arena, const struct header *interface,
                                  const struct use_of_port *use, bool sets_width)
{
    const struct port *port = use->first;
    const struct interface *stated = port->interface ? port->interface : &usual_interface;
    struct text text = {.arena = arena};
    EACH (setting, stated->parameters)
        if (can_be_escaped(setting->name))
            add_parameter(
                &text, setting->name,
                literal_of(arena, setting, map_get(&interface->parameters, setting->name)));

    const char *sizer = sets_width ? data_sizer(arena, interface, use) : NULL;
    int64_t bits = port->format.kind == FORMAT_UNKNOWN ? UNKNOWN
                   : port->stream.axes                 ? port_width(port)
                                                       : port->format.width;
    if (sizer && bits > 0 && bits <= WIDEST_VECTOR && !settings_find(&stated->parameters, sizer)) {
        const struct declared_parameter *declared = map_get(&interface->parameters, sizer);
        bits = stated->protocol == PROTOCOL_AXIS ? whole_bytes(bits) : bits;
        add_parameter(&text, sizer,
                      declared->is_type ? str_format(arena, "logic [%" PRId64 ":0]", bits - 1)
                                        : str_format(arena, "%" PRId64, bits));
    }
    return text.size ? str_format(arena, " #(%s)", text.data) : "";
}

static void give_parameters(struct arena *arena, struct probe_parameter *port,
                            const struct header *interface, const struct use_of_port *use)
{
    const char *sizer = data_sizer(arena, interface, use);
    const struct declared_parameter *declared =
        sizer ? map_get(&interface->parameters, sizer) : NULL;
    const char *unsized =
        str_format(arena, "%s%s", port->literal, parameters_for(arena, interface, use, false));
    port->literal =
        str_format(arena, "%s%s", port->literal, parameters_for(arena, interface, use, true));
    port->has_made_up_type = declared && declared->is_type && !str_equal(port->literal, unsized);
    if (port->has_made_up_type && declared->has_named_default)
        port->with_default_type = unsized;
}

void gather_interfaces(struct arena *arena, struct probe *probe, struct probe_instance *instance)
{
    const struct header *module = instance->header;
    if (module->interface_ports.count == 0)
        return;
    struct map uses = uses_of_ports(arena, instance->node), seen = {.arena = arena};
    EACH (port, module->interface_ports) {
        if (!port->interface || !can_be_escaped(port->interface) || !can_be_escaped(port->name) ||
            map_add(&seen, port->name, port))
            continue;
        const struct use_of_port *use = map_get(&uses, port->name);
        const struct header *interface =
            interface_header(probe->arena, &probe->headers, port->interface);
        int64_t elements = use ? smaller_of(use->highest - use->lowest + 1, MOST_INTERFACES) : 1;
        struct probe_parameter made = {port->name, verilog_spelling(arena, port->interface),
                                       .elements = port->is_array ? elements : 0};
        if (use)
            give_parameters(arena, &made, interface, use);
        PUSH(arena, instance->interfaces, made);
    }
}
