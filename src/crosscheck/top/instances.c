/* Each hardware node has its instance, of the right module, and each instance a purpose. */
#include "crosscheck/top/design.h"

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
    pin.owner = placed;
    pin.layout = layout_of(top->netlist, typed);
    pin.bits = layout_bits(pin.layout);
    PUSH(top->arena, placed->pins, pin);
}

/* The port that a connection is to, where it goes by position. */
static const char *port_name(const struct element *module, const char *connection)
{
    const char *number = str_after(connection, POSITIONAL_PIN);
    int position;
    if (module && number && str_read_index(number, &position))
        EACH_CHILD (port, module)
            if (variable_is_port(port) && --position == 0)
                return element_name(port);
    return connection;
}

static void read_instance(struct top_design *top, struct placed *placed)
{
    placed->module = netlist_follow(top->netlist, placed->element, FIELD_TARGET);
    placed->module_name = placed->module ? placed->module->fields[FIELD_ORIGINAL] : NULL;
    if (!placed->module_name)
        placed->module_name = "?";
    EACH_CHILD (connection, placed->element) {
        if (!element_is(connection, "port") || !placed->module)
            continue;
        const char *name = port_name(placed->module, element_name(connection));
        const struct element *port = module_variable(placed->module, name);
        add_pin(top, placed,
                (struct pin){.name = name,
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
        struct stream_names names = stream_names_of(top->arena, port, placed_has_pin, placed);
        const char *const wires[] = {names.ready, names.data, names.valid, names.exponent};
        for (size_t i = 0; i < COUNT_OF(wires); i++) {
            struct pin *pin = placed_pin(placed, wires[i]);
            if (pin)
                pin->direction = port->is_output == (i > 0) ? PIN_DRIVES : PIN_READS;
        }
    }
}

static void read_stand_in(struct top_design *top, struct placed *placed)
{
    const struct element *block = placed->element;
    const struct probe_instance *probed = placed->node ? top->c->instances[placed->node->id] : NULL;
    const char *quoted = parameter_text(top->arena, module_variable(block, STAND_IN_MODULE), true);
    placed->module_name = str_copy(top->arena, quoted + 1, strlen(quoted) - 2);
    for (const struct element *at = block; at; at = element_after(at, block, true)) {
        const char *name =
            element_is(at, "begin") ? str_after(element_name(at), STAND_IN_PIN) : NULL;
        const struct element *wires = name && at->first ? at->first->first : NULL;
        if (wires)
            add_pin(top, placed,
                    (struct pin){.name = port_name(probed ? probed->module : NULL, name),
                                 .place = block,
                                 .wires = wires},
                    wires);
    }
    if (placed->node)
        direct_stand_in(top, placed);
}

/* With the generate blocks around it: stage[1].block. */
static const char *path_of(struct arena *arena, const struct element *instance)
{
    const char *path = element_name(instance);
    for (const struct element *at = instance->parent; element_is(at, "begin"); at = at->parent)
        if (*element_name(at))
            path = str_format(arena, "%s.%s", element_name(at), path);
    return path;
}

void top_find_instances(struct top_design *top, const struct map *nodes)
{
    const struct element *module = top->netlist->top;
    top->outside.element = module;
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
        if (!is_stand_in && (!element_is(at, "instance") ||
                             element_is(netlist_follow(top->netlist, at, FIELD_TARGET), "iface")))
            continue;

        struct placed *placed = NEW(top->arena, struct placed);
        *placed = (struct placed){.name = path_of(top->arena, at), .element = at};
        const struct node *node = map_get(nodes, placed->name);
        if (!node)
            node = map_get(nodes, element_name(at));
        if (node && !top->by_node[node->id]) {
            placed->node = node;
            placed->is_accounted_for = true;
            top->by_node[node->id] = placed;
        }
        if (is_stand_in)
            read_stand_in(top, placed);
        else
            read_instance(top, placed);
        PUSH(top->arena, top->instances, placed);
    }
}

static void report_missing(struct top_design *top, const struct node *node)
{
    const char *name = instance_name(top->arena, node);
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
                 str_format(top->arena, "'%s' is of the right module", renamed->name));
    }
}

static void check_instance(struct top_design *top, struct placed *placed)
{
    const struct node *node = placed->node;
    struct word module = node->hardware.module;
    if (!str_equal(placed->module_name, module.text)) {
        placed->finding = top_report(top, RULE_TOP_WRONG_MODULE, node, placed->element,
                                     "'%s' is an instance of '%s', but '%s' uses '%s'",
                                     placed->name, placed->module_name, node->label, module.text);
        finding_note(placed->finding, module.loc, "the module is named here");
        finding_help(placed->finding, "emit the top level again from this graph");
        top->by_node[node->id] = NULL;
        return;
    }
    top_check_parameters(top, placed);
    if (placed->pins.count && str_after(placed->pins.items->name, POSITIONAL_PIN)) {
        finding_help(
            top_report(top, RULE_TOP_UNFOLLOWED_WIRE, node, placed->element,
                       "'%s' is connected by position or by a macro, and its module is not at hand",
                       placed->name),
            "its edges are unchecked; add the module with --rtl");
        top->by_node[node->id] = NULL;
    }
}

/* A port that is not as the graph says will not fit wires that are. */
static void doubt_faulty_ports(struct top_design *top)
{
    /* A finding knows its nodes by position, which an implied node sets apart from the id. */
    const struct graph *graph = top->c->graph;
    struct placed **by_position = NEW_ARRAY(top->arena, struct placed *, graph->model->node_count);
    EACH_NODE (node, graph)
        if (node->position != NO_POSITION)
            by_position[node->position] = top->by_node[node->id];

    EACH (entry, top->c->findings->list) {
        struct finding *finding = *entry;
        if (finding->severity != SEVERITY_ERROR || !finding->subjects.count ||
            (finding->rule != RULE_RTL_PORT_WIDTH && finding->rule != RULE_RTL_PORT_LANES &&
             finding->rule != RULE_RTL_MISSING_PORT))
            continue;
        struct placed *placed = by_position[finding->subjects.items->id];
        if (placed && !placed->finding)
            placed->finding = finding;
    }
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
    doubt_faulty_ports(top);
}

/* Adds the pins that have a say in what the reader gets. */
static void add_sources(struct top_design *top, const struct pin *reader, struct pins *sources)
{
    struct driver last = {0};
    if (reader->direction != PIN_DRIVES && reader->bits > WIRE_BIT_LIMIT) {
        top_logic_inputs(top, reader, (struct driver){.kind = DRIVER_LOGIC}, sources);
        return;
    }
    for (int64_t bit = 0; reader->direction != PIN_DRIVES && bit < reader->bits; bit++) {
        struct driver driver = top_driver_of(top, reader, bit);
        if (driver.kind == last.kind && driver.pin == last.pin && driver.place == last.place)
            continue;
        if (driver.kind == DRIVER_LOGIC)
            top_logic_inputs(top, reader, driver, sources);
        else if (driver.pin)
            PUSH(top->arena, *sources, driver.pin);
        last = driver;
    }
}

/* A memory or a reset generator earns its place by feeding a node, directly or not. One that
 * feeds an edge has been judged there. */
static void account_for_helpers(struct top_design *top)
{
    LIST(const struct placed *) fed = {0};
    EACH (placed, top->instances)
        if ((*placed)->is_accounted_for)
            PUSH(top->arena, fed, *placed);
    for (size_t i = 0; i < fed.count; i++) {
        struct pins sources = {0};
        EACH (pin, fed.items[i]->pins)
            add_sources(top, pin, &sources);
        EACH (source, sources) {
            struct placed *helper = (*source)->owner;
            if (placed_is_stranger(helper) && !helper->is_accounted_for) {
                helper->is_accounted_for = true;
                PUSH(top->arena, fed, helper);
            }
        }
    }
}

void top_check_extra_instances(struct top_design *top)
{
    account_for_helpers(top);
    EACH (entry, top->instances) {
        struct placed *placed = *entry;
        if (placed->is_accounted_for)
            continue;
        placed->finding = top_report(top, RULE_TOP_EXTRA_INSTANCE, NULL, placed->element,
                                     "the instance '%s' of '%s' belongs to no node", placed->name,
                                     placed->module_name);
        finding_help(placed->finding,
                     "emit the top level again, or add the block to the graph with 'op: custom'");
        struct pins sources = {0};
        EACH (pin, placed->pins)
            add_sources(top, pin, &sources);
        EACH (source, sources)
            if ((*source)->owner->node)
                finding_add_node(placed->finding, (*source)->owner->node);
    }
}
