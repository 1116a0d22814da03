/* A node's args and results against the ports of its elaborated module. */
#include "crosscheck/modules/comparison.h"

#include "crosscheck/modules/port_names.h"

struct port_check {
    struct comparison *c;
    const struct node *node;
    const struct probe_instance *instance;
    struct map claimed; /* the RTL's ports that the graph accounts for */
};

static struct loc loc_or(struct word word, struct loc fallback)
{
    return word.text ? word.loc : fallback;
}

static void note_declaration(struct port_check *check, struct finding *finding,
                             const struct element *variable)
{
    note_rtl(check->c, finding, netlist_place(check->instance->netlist, variable),
             element_is(variable, "var") ? "the port is declared here" : "the module is here");
}

static void report_missing(struct port_check *check, const struct port *port, const char *name,
                           struct loc loc)
{
    const struct node *node = check->node;
    struct finding *finding = REPORT(check->c, RULE_RTL_MISSING_PORT, node, loc,
                                     "the module '%s' has no port '%s' for '%s' of '%s'",
                                     node->hardware.module.text, name, port->name, node->label);
    note_declaration(check, finding, check->instance->module);
    struct nearest nearest = {.word = name};
    EACH_CHILD (variable, check->instance->module)
        if (variable_is_port(variable) && !map_get(&check->claimed, element_name(variable)))
            nearest_offer(&nearest, element_name(variable));
    if (nearest_typo(&nearest))
        finding_help(finding, "did you mean '%s'?", nearest.best);
    else if (check->instance->file->is_stub)
        finding_help(finding, "remove '%s' from the node, or use another module", port->name);
    else
        finding_help(finding,
                     "name the RTL's ports with 'port', 'valid' and 'ready' in the interface");
}

/* Returns the port if it is there and points the right way. */
static const struct element *expect_port(struct port_check *check, const struct port *port,
                                         const char *name, bool is_output, struct loc loc)
{
    const struct element *variable = module_variable(check->instance->module, name);
    if (!variable_is_port(variable)) {
        report_missing(check, port, name, loc);
        return NULL;
    }
    const char *direction = variable->fields[FIELD_ROLE], *needed = is_output ? "output" : "input";
    if (str_equal(direction, needed))
        return variable;
    struct finding *finding = REPORT(check->c, RULE_RTL_PORT_DIRECTION, check->node, loc,
                                     "the port '%s' of '%s' is an %s, but '%s' needs an %s", name,
                                     check->node->label, direction, port->name, needed);
    note_declaration(check, finding, variable);
    finding_help(finding, "data and valid go with the stream, and ready against it");
    return NULL;
}

static void expect_width(struct port_check *check, const struct port *port,
                         const struct element *variable, int64_t width, const char *what)
{
    int64_t bits = variable ? layout_bits(layout_of(check->instance->netlist, variable)) : UNKNOWN;
    if (!counts_differ(bits, width))
        return;
    struct finding *finding =
        REPORT(check->c, RULE_RTL_PORT_WIDTH, check->node, port->loc,
               "the port '%s' of '%s' has %" PRId64 " bits, but %s has %" PRId64,
               element_name(variable), check->node->label, bits, what, width);
    note_declaration(check, finding, variable);
    finding_help(finding, "correct the port's declaration, or name another in the interface");
}

/* A reported disagreement on one port may well size another. */
static bool is_disputed_width(const struct doubts *doubts, const struct node *node, int64_t width,
                              bool any_width)
{
    EACH_PORT (port, node)
        if (format_rival(doubts, port) && (any_width || width == port->format.width ||
                                           width == format_rival(doubts, port)->width))
            return true;
    return false;
}

static bool has_disputed_lanes(const struct doubts *doubts, const struct node *node)
{
    EACH_PORT (port, node)
        if (lanes_are_doubted(doubts, port))
            return true;
    return false;
}

/* A float with no lanes and no width parameter is only how the model was traced. */
static int64_t stated_width(const struct port *port)
{
    if (port->format.kind == FORMAT_UNKNOWN || module_has(port->node, MODULE_TAKES_BITS))
        return UNKNOWN;
    bool is_stated = port->format.kind != FORMAT_FLOAT || port->stream.axes;
    EACH_PARAMETER (parameter, port->node)
        is_stated |= parameter->port == port && parameter->meaning == MEANS_PRECISION;
    return is_stated ? port->format.width : UNKNOWN;
}

static struct finding *report_size(struct port_check *check, enum rule rule,
                                   const struct port *port, const struct element *variable,
                                   struct layout built)
{
    struct comparison *c = check->c;
    struct layout stated = {
        .lanes = stream_lanes(&port->stream), .width = stated_width(port), .is_array = true};
    const char *expected = stated.width == UNKNOWN ? stream_text(c->arena, &port->stream)
                           : stated.lanes == UNKNOWN
                               ? str_format(c->arena, "elements of %" PRId64 " bits", stated.width)
                               : layout_text(c->arena, stated);
    struct finding *finding =
        REPORT(c, rule, check->node,
               rule == RULE_RTL_PORT_LANES ? stream_source(&port->stream)->loc : port->format.loc,
               "the port '%s' of '%s' is %s, but the graph gives it %s", element_name(variable),
               check->node->label, layout_text(c->arena, built), expected);
    note_declaration(check, finding, variable);
    finding_help(finding, "see which parameters size the port in '%s', and set them to match",
                 check->node->hardware.module.text);
    return finding;
}

static void compare_bus(struct port_check *check, const struct port *port,
                        const struct element *variable, struct layout built)
{
    int64_t width = stated_width(port), lanes = stream_lanes(&port->stream);
    int64_t bits = count_mul(width, lanes);
    if (width == UNKNOWN || is_disputed_width(check->c->doubts, check->node, 0, true) ||
        has_disputed_lanes(check->c->doubts, check->node) ||
        (lanes == UNKNOWN ? built.width % width == 0 : built.width == bits))
        return;
    struct finding *finding = report_size(check, RULE_RTL_PORT_WIDTH, port, variable, built);
    bool is_padded = lanes == UNKNOWN ? built.width % width < 8 && built.width > width
                                      : built.width - bits > 0 && built.width - bits < 8;
    if (is_padded && built.width % 8 == 0 && port->interface &&
        port->interface->pins[PIN_DATA].text) {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "that is right only if the module pads each beat to whole bytes");
    }
}

static void compare_size(struct port_check *check, const struct port *port,
                         const struct element *variable)
{
    struct layout built = layout_of(check->instance->netlist, variable);
    if (built.width == UNKNOWN)
        return;
    if (!built.is_array)
        compare_bus(check, port, variable, built);
    else if (counts_differ(built.width, stated_width(port)) &&
             !is_disputed_width(check->c->doubts, check->node, built.width, false))
        report_size(check, RULE_RTL_PORT_WIDTH, port, variable, built);
    else if (counts_differ(built.lanes, stream_lanes(&port->stream)) &&
             !has_disputed_lanes(check->c->doubts, check->node))
        report_size(check, RULE_RTL_PORT_LANES, port, variable, built);
}

/* A module of the user's own may hold its weights inside, if the graph says nothing of a port. */
static bool may_be_internal(const struct port_check *check, const struct port *port)
{
    if (port->role != PORT_PARAMETER || port->from.text || check->node->hardware.library ||
        emitter_of(check->c->graph)->memory_instance)
        return false;
    return !port->stream.axes && !(port->interface && port->interface->pins[PIN_DATA].text);
}

/* Returns whether the interface gives the port's data the same wires as another stream's. */
static bool report_shared(struct port_check *check, const struct port *port, const char *name)
{
    const struct port *first = map_get(&check->claimed, name);
    if (!first || first == port || first->is_output != port->is_output || !port->stream.axes ||
        !port_is_tensor(first) || (port->origin && port->origin == first->origin))
        return false;
    struct finding *finding =
        REPORT(check->c, RULE_RTL_MISSING_PORT, check->node, port->interface->pins[PIN_DATA].loc,
               "'%s' of '%s' has no port of its own: '%s' carries '%s'", port->name,
               check->node->label, name, first->name);
    note_declaration(check, finding, module_variable(check->instance->module, name));
    finding_help(finding, "name another port in the interface");
    return true;
}

static void compare_port(struct port_check *check, const struct port *port,
                         struct stream_names names, bool compare_sizes)
{
    static const struct interface usual;
    const struct interface *stated = port->interface ? port->interface : &usual;
    const struct element *module = check->instance->module;
    if (!module_has_port(module, names.data) && may_be_internal(check, port))
        return;
    const struct element *data = expect_port(check, port, names.data, port->is_output,
                                             loc_or(stated->pins[PIN_DATA], port->loc));
    if (!data || (stated->pins[PIN_DATA].text && report_shared(check, port, names.data)))
        return;
    if (compare_sizes)
        compare_size(check, port, data);
    if (names.exponent) {
        const struct element *exponent =
            expect_port(check, port, names.exponent, port->is_output, port->loc);
        if (compare_sizes && !format_rival(check->c->doubts, port))
            expect_width(check, port, exponent, port->format.fraction, "its exponent");
    }

    /* Stored weights may be plain wires. */
    if (port->role == PORT_PARAMETER && !port->from.text &&
        !emitter_of(check->c->graph)->memory_instance && !stated->pins[PIN_VALID].text &&
        !stated->pins[PIN_READY].text && !module_has_port(module, names.valid) &&
        !module_has_port(module, names.ready))
        return;
    expect_width(check, port,
                 expect_port(check, port, names.valid, port->is_output,
                             loc_or(stated->pins[PIN_VALID], port->loc)),
                 1, "a valid");
    expect_width(check, port,
                 expect_port(check, port, names.ready, !port->is_output,
                             loc_or(stated->pins[PIN_READY], port->loc)),
                 1, "a ready");
}

static void report_unmentioned(struct port_check *check)
{
    struct finding *finding = NULL;
    EACH_CHILD (variable, check->instance->module) {
        const char *name = element_name(variable);
        if (!variable_is_port(variable) || !str_equal(variable->fields[FIELD_ROLE], "input") ||
            map_get(&check->claimed, name) || is_clock_or_reset(name) ||
            is_switched_off(check->node, name))
            continue;
        if (!finding)
            finding = REPORT(check->c, RULE_RTL_UNMENTIONED_PORT, check->node,
                             check->node->hardware.module.loc,
                             "the module '%s' has an input '%s' that '%s' does not mention",
                             check->node->hardware.module.text, name, check->node->label);
        note_declaration(check, finding, variable);
        finding_help(finding, "an emitter that goes by the graph leaves it undriven");
    }
}

void compare_ports(struct comparison *c, const struct node *node, bool compare_sizes)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    struct port_check check = {c, node, c->instances[node->id], {.arena = &scratch}};
    struct stream_names *names =
        NEW_ARRAY(&scratch, struct stream_names, node->inputs.count + node->outputs.count);
    bool all_matchable = !node->incomplete;

    EACH_PORT (port, node) {
        struct stream_names *own = &names[port - node->inputs.items];
        *own = stream_names_of(&scratch, port, module_has_port, check.instance->module);
        const char *const claimed[] = {own->data, own->valid, own->ready, own->exponent};
        for (size_t i = 0; i < COUNT_OF(claimed) && claimed[i]; i++)
            map_add(&check.claimed, claimed[i], port);
        all_matchable &= port->role != PORT_LISTED && !doubt_on(c->doubts, DOUBT_PINS, port);
    }
    size_t reported = c->findings->list.count;
    EACH_PORT (port, node)
        if (port_is_tensor(port) && !doubt_on(c->doubts, DOUBT_PINS, port) && !node->incomplete)
            compare_port(&check, port, names[port - node->inputs.items], compare_sizes);
    if (all_matchable && c->findings->list.count == reported)
        report_unmentioned(&check);
    guard_release(c->arena->guard);
}

static const struct element *data_port_of(struct comparison *c, const struct port *port)
{
    const struct probe_instance *instance = c->instances[port->node->id];
    if (!instance || !instance->module || !parameters_are_trusted(c->doubts, port->node) ||
        doubt_on(c->doubts, DOUBT_PINS, port) || lanes_are_doubted(c->doubts, port) ||
        shape_rival(c->doubts, port) || format_rival(c->doubts, port))
        return NULL;
    return module_variable(instance->module,
                           stream_names_of(c->arena, port, module_has_port, instance->module).data);
}

void compare_edge_ports(struct comparison *c, const struct node *node)
{
    EACH_INPUT (to, node) {
        const struct port *from = to->origin;
        if (!from || (to->stream.axes && from->stream.axes))
            continue;
        const struct element *read = data_port_of(c, to), *written = data_port_of(c, from);
        if (!read || !written)
            continue;
        const struct netlist *reader = c->instances[node->id]->netlist;
        const struct netlist *writer = c->instances[from->node->id]->netlist;
        struct layout takes = layout_of(reader, read), gives = layout_of(writer, written);
        if (layout_bits(takes) != UNKNOWN && layout_bits(gives) != UNKNOWN)
            settle_edge(c->doubts, CHECK_LANES, to);
        if (!counts_differ(layout_bits(takes), layout_bits(gives)))
            continue;
        struct finding *finding =
            REPORT(c, RULE_RTL_PORT_WIDTH, node, to->from.loc,
                   "the port of '%s' takes %s but that of '%s' gives %s", node->label,
                   layout_text(c->arena, takes), from->node->label, layout_text(c->arena, gives));
        finding_add_node(finding, from->node);
        finding_mark_edge(finding, to);
        note_rtl(c, finding, netlist_place(reader, read), "the consumer's port is declared here");
        note_rtl(c, finding, netlist_place(writer, written),
                 "the producer's port is declared here");
        finding_help(finding, "set the parameters that size the two ports alike");
    }
}
