/* Each hardware node has its instance, of the right module and with the metadata's parameters. */
#include "verilator/top_design.h"

#include "ir/verilog_names.h"

struct pin *placed_pin(const struct placed *placed, const char *name)
{
    EACH (pin, placed->pins)
        if (str_equal(pin->name, name))
            return pin;
    return NULL;
}

bool placed_has_pin(const void *placed, const char *name)
{
    return placed_pin(placed, name) != NULL;
}

static enum pin_direction direction_of(const struct element *port, bool from_inside)
{
    if (!port || str_equal(port->fields[FIELD_ROLE], "inout"))
        return PIN_UNDECLARED;
    return str_equal(port->fields[FIELD_ROLE], "output") == from_inside ? PIN_READS : PIN_DRIVES;
}

static void add_pin(struct top_design *top, struct placed *placed, struct pin pin,
                    const struct element *typed)
{
    pin.owner = placed == &top->outside ? NULL : placed;
    pin.bits = typed ? layout_bits(layout_of(top->netlist, typed)) : UNKNOWN;
    PUSH(top->c->arena, placed->pins, pin);
}

static void read_instance(struct top_design *top, struct placed *placed)
{
    placed->module = netlist_follow(top->netlist, placed->element, FIELD_TARGET);
    placed->module_name = placed->module ? placed->module->fields[FIELD_ORIGINAL] : NULL;
    EACH_CHILD (connection, placed->element) {
        if (!element_is(connection, "port") || !placed->module)
            continue;
        const struct element *port = module_variable(placed->module, element_name(connection));
        add_pin(top, placed,
                (struct pin){.name = element_name(connection),
                             .direction = direction_of(port, false),
                             .place = connection,
                             .wires = connection->first},
                port);
    }
}

/* A stand-in's connections point the way that the graph says. */
static void direct_stand_in(struct top_design *top, struct placed *placed)
{
    EACH_PORT (port, placed->node) {
        struct stream_names names = stream_names_of(top->c->arena, port, placed_has_pin, placed);
        const char *const wires[] = {names.ready, names.data, names.valid, names.exponent};
        for (size_t i = 0; i < COUNT_OF(wires); i++) {
            struct pin *pin = placed_pin(placed, wires[i]);
            if (pin)
                pin->direction = port->is_output == (i > 0) ? PIN_DRIVES : PIN_READS;
        }
    }
}

/* The name of the probed module's port at a position, for a connection that goes by position. */
static const char *pin_name(const struct top_design *top, const struct placed *placed,
                            const char *name)
{
    const struct probe_instance *probed = placed->node ? top->c->instances[placed->node->id] : NULL;
    int position;
    if (probed && probed->module && str_read_index(name, &position))
        EACH_CHILD (port, probed->module)
            if (variable_is_port(port) && position-- == 0)
                return element_name(port);
    return name;
}

static void read_stand_in(struct top_design *top, struct placed *placed)
{
    const struct element *block = placed->element;
    const char *quoted =
        parameter_text(top->c->arena, module_variable(block, STAND_IN_MODULE), true);
    placed->module_name = str_copy(top->c->arena, quoted + 1, strlen(quoted) - 2);
    for (const struct element *at = block; at; at = element_after(at, block, true)) {
        const char *name =
            element_is(at, "begin") ? str_after(element_name(at), STAND_IN_PIN) : NULL;
        const struct element *wires = name && at->first ? at->first->first : NULL;
        if (wires)
            add_pin(
                top, placed,
                (struct pin){.name = pin_name(top, placed, name), .place = block, .wires = wires},
                wires);
    }
    if (placed->node)
        direct_stand_in(top, placed);
}

void top_find_instances(struct top_design *top, const struct map *nodes)
{
    const struct element *module = top->netlist->top;
    for (const struct element *at = module->first; at;
         at = element_after(at, module, element_is(at, "begin"))) {
        if (at->parent == module && variable_is_port(at))
            add_pin(top, &top->outside,
                    (struct pin){.name = element_name(at),
                                 .direction = direction_of(at, true),
                                 .place = at,
                                 .wires = at},
                    at);
        bool is_stand_in = element_is(at, "begin") && module_variable(at, STAND_IN_MODULE);
        if (!is_stand_in && !element_is(at, "instance"))
            continue;

        struct placed *placed = NEW(top->c->arena, struct placed);
        *placed = (struct placed){.name = element_name(at), .element = at};
        const struct node *node = map_get(nodes, placed->name);
        if (node && !top->by_node[node->id]) {
            placed->node = node;
            placed->is_accounted_for = true;
            top->by_node[node->id] = placed;
        }
        if (is_stand_in)
            read_stand_in(top, placed);
        else
            read_instance(top, placed);
        PUSH(top->c->arena, top->instances, placed);
    }
}

static void report_missing(struct top_design *top, const struct node *node)
{
    const char *name = instance_name(top->c->arena, node);
    struct finding *finding =
        top_report(top, RULE_TOP_MISSING_INSTANCE, node, top->netlist->top,
                   "the top level has no instance '%s' for '%s'", name, node->label);
    finding_note(finding, node->name.loc, "the node is here");
    finding_help(finding,
                 "emit the top level again, or name the instance in the node's 'instance'");

    struct nearest nearest = {.word = name};
    struct placed *renamed = NULL;
    EACH (placed, top->instances)
        if (!(*placed)->is_accounted_for &&
            str_equal((*placed)->module_name, node->hardware.module.text) &&
            nearest_offer(&nearest, (*placed)->name))
            renamed = *placed;
    if (renamed) {
        renamed->is_accounted_for = true;
        renamed->finding = finding;
        note_rtl(top->c, finding, netlist_place(top->netlist, renamed->element),
                 str_format(top->c->arena, "'%s' is of the right module", renamed->name));
    }
}

/* Two elaborations of one module agree if their constants do. Used for lists of any nesting. */
static bool same_constants(const struct element *a, const struct element *b)
{
    const struct element *a_at = a, *b_at = b;
    for (;;) {
        do
            a_at = element_after(a_at, a, true);
        while (a_at && !element_is(a_at, "const"));
        do
            b_at = element_after(b_at, b, true);
        while (b_at && !element_is(b_at, "const"));
        int64_t a_value, b_value;
        if (!a_at || !b_at)
            return a_at == b_at;
        if (constant_integer(a_at, &a_value) && constant_integer(b_at, &b_value)
                ? a_value != b_value
                : !str_equal(element_name(a_at), element_name(b_at)))
            return false;
    }
}

static bool is_stale(const struct top_design *top, const struct placed *placed,
                     const struct element *built, const struct setting *stated)
{
    const struct probe_instance *probed = top->c->instances[placed->node->id];
    const struct element *expected =
        probed && probed->module ? module_variable(probed->module, stated->name) : NULL;
    bool is_nested =
        stated->value.kind == VALUE_LIST && (!element_is(built->last, "initarray") ||
                                             (stated->value.count && stated->value.items[0].opens));
    if (expected && same_constants(built, expected))
        return false;
    return is_nested ? expected != NULL : !parameter_holds(top->netlist, built, &stated->value);
}

static void check_parameter(struct top_design *top, struct placed *placed,
                            const struct setting *stated, bool is_derived)
{
    struct arena *arena = top->c->arena;
    const struct node *node = placed->node;
    const struct element *built =
        placed->module ? module_variable(placed->module, stated->name)
                       : module_variable(placed->element,
                                         str_format(arena, STAND_IN_PARAMETER "%s", stated->name));
    if (built ? !is_stale(top, placed, built, stated)
              : placed->module || is_derived || stated->value.kind == VALUE_LIST)
        return;

    const char *wanted = value_text(arena, &stated->value);
    const char *given =
        built ? parameter_text(arena, built, stated->value.kind == VALUE_STRING) : "its default";
    if (placed->finding) {
        finding_note(placed->finding, stated->loc, "also, %s is %s there, not %s", stated->name,
                     given, wanted);
    } else {
        placed->finding = top_report(top, RULE_TOP_STALE_PARAMETER, node, placed->element,
                                     "%s of '%s' is %s in the top level, but %s in the graph",
                                     stated->name, placed->name, given, wanted);
        placed->finding->severity =
            SEVERITY_WARNING; /* without the module, its default is unknown */
        finding_note(placed->finding, stated->loc, "'%s' sets it here", node->label);
        finding_help(placed->finding, "emit the top level again from this graph");
    }
    if (built) {
        placed->finding->severity = SEVERITY_ERROR;
        top->has_stale_parameter = true;
    }
}

static void check_derived_widths(struct top_design *top, struct placed *placed)
{
    const struct node *node = placed->node;
    EACH_PORT (port, node) {
        for (int entry = 0; entry < 2 && port_is_tensor(port) && format_is_trusted(&port->format);
             entry++) {
            int64_t bits = format_precision(&port->format, (unsigned)entry);
            struct setting derived = {.name = precision_parameter_2023(top->c->arena, port, entry),
                                      .value = {.kind = VALUE_INTEGER,
                                                .text = str_format(top->c->arena, "%" PRId64, bits),
                                                .integer = bits},
                                      .loc = port->format.loc};
            if (bits != UNKNOWN && !settings_find(&node->hardware.parameters, derived.name))
                check_parameter(top, placed, &derived, true);
        }
    }
}

/* A parameter that only the top level sets is its own affair, unless it changes a stream. */
static void check_port_sizes(struct top_design *top, struct placed *placed)
{
    const struct node *node = placed->node;
    const struct probe_instance *probed = top->c->instances[node->id];
    if (placed->finding || !placed->module || !probed || !probed->module || node->hardware.faulted)
        return;
    EACH_PORT (port, node) {
        const char *name =
            stream_names_of(top->c->arena, port, module_has_port, probed->module).data;
        const struct element *built = module_variable(placed->module, name);
        const struct element *expected = module_variable(probed->module, name);
        if (!built || !expected || !port->stream.axes)
            continue;
        struct layout has = layout_of(top->netlist, built),
                      needs = layout_of(probed->netlist, expected);
        if (has.lanes == needs.lanes && has.width == needs.width)
            continue;
        placed->finding = top_report(
            top, RULE_TOP_STALE_PARAMETER, node, placed->element,
            "the port '%s' of '%s' is %s in the top level, but %s by the graph", name, placed->name,
            layout_text(top->c->arena, has), layout_text(top->c->arena, needs));
        finding_help(placed->finding, "the top level sets a parameter that the graph does not");
        top->has_stale_parameter = true;
        return;
    }
}

static void check_instance(struct top_design *top, struct placed *placed)
{
    const struct node *node = placed->node;
    struct word module = node->hardware.module;
    if (!str_equal(placed->module_name, module.text)) {
        placed->finding =
            top_report(top, RULE_TOP_WRONG_MODULE, node, placed->element,
                       "'%s' is an instance of '%s', but '%s' uses '%s'", placed->name,
                       placed->module_name ? placed->module_name : "?", node->label, module.text);
        finding_note(placed->finding, module.loc, "the module is named here");
        finding_help(placed->finding, "emit the top level again from this graph");
        top->by_node[node->id] = NULL;
        return;
    }
    EACH (parameter, node->hardware.parameters)
        if (!parameter->rejected && parameter->value.kind != VALUE_NULL)
            check_parameter(top, placed, parameter, false);
    if (node->hardware.naming == NAMING_2023)
        check_derived_widths(top, placed);
    check_port_sizes(top, placed);
}

void top_check_instances(struct top_design *top)
{
    EACH_NODE (node, top->c->graph) {
        if (!node_is_hardware(node) || !node->hardware.module.text)
            top->by_node[node->id] = NULL;
        else if (top->by_node[node->id])
            check_instance(top, top->by_node[node->id]);
        else
            report_missing(top, node);
    }
}

void top_check_extra_instances(struct top_design *top)
{
    EACH (entry, top->instances) {
        struct placed *placed = *entry;
        if (placed->is_accounted_for)
            continue;
        struct finding *finding =
            top_report(top, RULE_TOP_EXTRA_INSTANCE, NULL, placed->element,
                       "the instance '%s' of '%s' belongs to no node", placed->name,
                       placed->module_name ? placed->module_name : "?");
        finding_help(finding,
                     "emit the top level again, or add the block to the graph with 'op: custom'");
        EACH (pin, placed->pins) {
            struct driver driver = top_driver_of(top, pin, 0);
            if (driver.kind == DRIVER_PIN && driver.pin->owner && driver.pin->owner->node)
                finding_add_node(finding, driver.pin->owner->node);
        }
    }
}
