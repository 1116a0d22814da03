/* A node's args and results against the pins of its elaborated module: that each is there, and
 * points the right way. */
#include "crosscheck/modules/port_check.h"

void note_pin(const struct port_check *check, struct finding *finding, const struct stream_pin *pin)
{
    const struct element *declaration = pin ? pin->declaration : NULL;
    note_rtl(check->c, finding,
             netlist_place(check->view.netlist, declaration ? declaration : check->view.module),
             declaration ? "the port is declared here" : "the module is here");
}

struct loc pin_loc(const struct port *port, enum pin_role role)
{
    const struct word *pins = port->interface ? port->interface->pins : NULL;
    if (pins && pins[role].text)
        return pins[role].loc;
    return pins && pins[PIN_DATA].text ? pins[PIN_DATA].loc : port->loc;
}

static void help_with_missing_port(const struct port_check *check, struct finding *finding,
                                   const struct port *port, enum pin_role role, const char *name)
{
    struct nearest nearest = {.word = name};
    EACH_CHILD (variable, check->view.module)
        if ((variable_is_port(variable) || variable_is_interface_port(variable)) &&
            !map_get(&check->claimed, element_name(variable)))
            nearest_offer(&nearest, element_name(variable));
    if (nearest_typo(&nearest))
        finding_help(finding, "did you mean '%s'?", nearest.best);
    else if (check->instance->file->is_stub)
        finding_help(finding, "remove '%s' from the node, or use another module", port->name);
    else if (role == PIN_DATA)
        finding_help(finding, "name the data pin with 'port' in the interface, or give a "
                              "'protocol' and its prefix");
    else
        finding_help(finding, "name the pin with '%s' in the interface%s", pin_role_names[role],
                     role == PIN_READY ? ", or say 'ready: none'" : "");
}

static struct finding *report_missing(const struct port_check *check, const struct port *port,
                                      enum pin_role role, const struct stream_pin *pin)
{
    const struct node *node = check->node;
    const char *what = pin->state == PIN_NO_PORT     ? "port"
                       : pin->state == PIN_NO_MEMBER ? "member"
                                                     : "slice";
    struct finding *finding =
        REPORT(check->c, RULE_RTL_MISSING_PORT, node, pin_loc(port, role),
               "the module '%s' has no %s '%s' for '%s' of '%s'", node->hardware.module.text, what,
               pin->text, port->name, node->label);
    note_pin(check, finding, pin);
    const struct element *type =
        pin->variable ? pin->part.type : type_of(check->view.netlist, pin->declaration);
    int64_t left, right;
    if (pin->state == PIN_NO_PORT)
        help_with_missing_port(check, finding, port, role, pin->port);
    else if (pin->state == PIN_NO_MEMBER)
        finding_help(finding,
                     "name a member that the port has, and that its modport lists, with "
                     "'%s' in the interface",
                     role == PIN_DATA ? "port" : pin_role_names[role]);
    else if (type_bounds(type, &left, &right))
        finding_help(finding, "select from [%" PRId64 ":%" PRId64 "]", left, right);
    else
        finding_help(finding, "drop the select, or name another port");
    return finding;
}

/* Returns whether the pin is there and points the right way. */
static bool expect_pin(const struct port_check *check, const struct port *port, enum pin_role role)
{
    const struct node *node = check->node;
    const struct stream_pin *pin = &pins_of(check, port)->of[role];
    if (pin->state == PIN_ABSENT)
        return false;
    if (pin->state == PIN_NO_INTERFACE) {
        unchecked_misleads(UNCHECKED(check->c, CHECK_RTL, node, pin_loc(port, role),
                                     "the interface at the port '%s' of '%s' is not in the netlist",
                                     pin->port, node->hardware.module.text));
        return false;
    }
    if (pin->state != PIN_FOUND) {
        report_missing(check, port, role, pin);
        UNCHECKED(check->c, CHECK_RTL, node, pin_loc(port, role), "a pin of a stream is missing");
        return false;
    }
    bool is_output = role != PIN_CLOCK && port->is_output != (role == PIN_READY);
    const char *needed = is_output ? "output" : "input";
    if (!pin->direction || str_equal(pin->direction, needed))
        return true;
    struct finding *finding = REPORT(check->c, RULE_RTL_PORT_DIRECTION, node, pin_loc(port, role),
                                     "the port '%s' of '%s' is an %s, but '%s' needs an %s",
                                     pin->text, node->label, pin->direction, port->name, needed);
    note_pin(check, finding, pin);
    finding_help(finding, role == PIN_CLOCK
                              ? "name the input that clocks this stream"
                              : "ready goes against the stream, and all else with it");
    return !holds_off(check->c->doubts, finding, CHECK_RTL, node);
}

/* A stored tensor that no emitter is known to stream, so that its module may take it in any way. */
static bool is_free_weight(const struct port_check *check, const struct port *port)
{
    return port->role == PORT_PARAMETER && !port->from.text &&
           !emitter_of(check->c->graph)->memory_instance;
}

static bool is_unstated_and_missing(const struct stream_pin *pin)
{
    return pin->state == PIN_NO_PORT && !pin->is_stated;
}

/* A module of the user's own may hold its weights inside, if the graph says nothing of a port. */
static bool is_held_inside(const struct port_check *check, const struct port *port)
{
    bool is_described = port->stream.axes || (port->interface && port->interface->protocol);
    return is_free_weight(check, port) && !check->node->hardware.library && !is_described &&
           is_unstated_and_missing(&pins_of(check, port)->of[PIN_DATA]);
}

static void compare_port(const struct port_check *check, const struct port *port,
                         bool compare_sizes)
{
    const struct stream_pin *pins = pins_of(check, port)->of;
    if (is_held_inside(check, port))
        return;
    /* The other pins are sought beside the data, so they would only repeat its fault. */
    if (!expect_pin(check, port, PIN_DATA) && pins[PIN_DATA].state != PIN_ABSENT)
        return;
    if (compare_sizes && pins[PIN_DATA].state == PIN_FOUND) {
        const struct finding *misfit = compare_data_type(check, port);
        if (pins[PIN_DATA].is_slice && holds_off(check->c->doubts, misfit, CHECK_RTL, check->node))
            return;
    }
    if (expect_pin(check, port, PIN_EXPONENT) && compare_sizes &&
        !format_rival(check->c->doubts, port))
        compare_pin_width(check, port, PIN_EXPONENT, port->format.fraction);

    bool is_plain_wires = is_free_weight(check, port) &&
                          is_unstated_and_missing(&pins[PIN_VALID]) &&
                          is_unstated_and_missing(&pins[PIN_READY]);
    for (enum pin_role role = PIN_VALID; role < PIN_ROLE_COUNT && !is_plain_wires; role++) {
        bool is_one_bit = role <= PIN_LAST || (role == PIN_CLOCK && pins[role].is_stated);
        if (expect_pin(check, port, role) && is_one_bit)
            compare_pin_width(check, port, role, 1);
    }
}

/* Returns whether the port is one to compare. */
static bool can_be_matched(const struct port_check *check, const struct port *port)
{
    if (port->role == PORT_LISTED)
        UNCHECKED(check->c, CHECK_RTL, check->node, port->loc,
                  "an arg with a list of producers has no port of its own for each");
    return port_is_tensor(port) && !doubt_on(check->c->doubts, DOUBT_PINS, port);
}

void compare_ports(struct comparison *c, const struct node *node, bool compare_sizes)
{
    if (node->incomplete) {
        UNCHECKED(c, CHECK_RTL, node, node->name.loc, "its args or results could not be read");
        return;
    }
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    struct port_check check = {
        .c = c,
        .scratch = &scratch,
        .node = node,
        .instance = c->instances[node->id],
        .view = probe_view(c->instances[node->id]),
        .pins = NEW_ARRAY(&scratch, struct stream_pins, node->inputs.count + node->outputs.count),
        .claimed = {.arena = &scratch}};
    bool all_matched = true;
    EACH_PORT (port, node) {
        check.pins[port - node->inputs.items] = stream_pins_of(&scratch, &check.view, port);
        all_matched &= port->role != PORT_LISTED && !doubt_on(c->doubts, DOUBT_PINS, port);
    }
    size_t reported = c->findings->list.count;
    claim_stream_pins(&check);
    EACH_PORT (port, node)
        if (can_be_matched(&check, port))
            compare_port(&check, port, compare_sizes);
    compare_tied_inputs(&check);

    /* A stream that missed its pins leaves them over. A top level shows what drives each input. */
    for (size_t i = reported; i < c->findings->list.count; i++)
        all_matched &= !finding_stands(c->findings, c->findings->list.items[i]);
    if (all_matched && !c->has_top)
        report_unmentioned_inputs(&check);
    guard_release(c->arena->guard);
}
