/* Each edge of the graph is wired in the top level: data and valid one way, and ready back. */
#include "crosscheck/top/design.h"

#include "crosscheck/top/ports.h"
#include "crosscheck/top/route.h"
#include "ir/verilog_names.h"

struct wiring {
    struct top_design *top;
    struct crossings inputs, outputs;
};

static struct pin *data_pin(struct stream_end end)
{
    return placed_pin(end.placed, end.names.data);
}

/* What the metadata states, as far as the modules' ports go: a shortfall there is reported. */
static int64_t beat_bits(struct top_design *top, const struct port *port)
{
    struct stream_end end = end_of_port(top, port);
    const struct pin *pin = data_pin(end);
    const struct probe_instance *probed = top->c->instances[port->node->id];
    int64_t stated = count_mul(stream_lanes(&port->stream), port->format.width);
    if (!pin || pin->bits == UNKNOWN || end.placed->finding ||
        !parameters_are_trusted(top->c->doubts, port->node))
        return 1;
    if (!format_is_trusted(top->c->doubts, port) || lanes_are_doubted(top->c->doubts, port) ||
        stated == UNKNOWN)
        return pin->bits;
    return end.placed->module || probed ? smaller_of(stated, pin->bits) : stated;
}

static void check_inner_edge(struct edge *edge)
{
    struct top_design *top = edge->top;
    struct stream_end from = end_of_port(top, edge->input->origin),
                      to = end_of_port(top, edge->input);
    edge->bits = smaller_of(beat_bits(top, edge->input), beat_bits(top, edge->input->origin));
    struct route route = route_back_from(edge, data_pin(to), 0, data_pin(from));
    check_route(edge, &route, from, to);
}

static void check_incoming_edge(struct wiring *wiring, struct edge *edge)
{
    struct top_design *top = edge->top;
    struct stream_end from = {.placed = &top->outside}, to = end_of_port(top, edge->input);
    edge->bits = beat_bits(top, edge->input);
    struct route route = route_back_from(edge, data_pin(to), 0, NULL);
    if (route.source && route.source->owner == &top->outside) {
        from = end_at_pin(top, route.source, route.source_bit);
        edge->outer = route.source;
        edge->outer_bit = route.source_bit;
    }
    if (check_route(edge, &route, from, to))
        PUSH(top->arena, wiring->inputs, (struct crossing){*edge, edge->producer, route.source});
}

/* The lowest bit of the top level's port at which the data arrives, or 0 if it does not. */
static int64_t arrival_in(const struct edge *edge, const struct pin *port, const struct pin *data)
{
    const struct pin *last = NULL;
    for (int64_t bit = 0; bit <= smaller_of(port->bits - edge->bits, WIRE_BIT_LIMIT); bit++) {
        struct driver driver = top_driver_of(edge->top, port, bit);
        if (driver.kind == DRIVER_PIN && driver.pin != last &&
            route_back_from(edge, port, bit, data).source == data)
            return bit;
        last = driver.pin;
    }
    return 0;
}

static void check_outgoing_edge(struct wiring *wiring, struct edge *edge)
{
    struct top_design *top = edge->top;
    struct stream_end from = end_of_port(top, edge->input->origin), to = {.placed = &top->outside};
    const struct pin *data = data_pin(from);
    struct route route = {0};
    edge->bits = beat_bits(top, edge->input->origin);

    /* The data may also go to a port for debugging, which has no handshake. */
    EACH (port, top->outside.pins) {
        if (!data || port->direction != PIN_READS || to.names.valid)
            continue;
        int64_t bit = arrival_in(edge, port, data);
        struct route tried = route_back_from(edge, port, bit, data);
        struct stream_end end = tried.source == data ? end_at_pin(top, port, bit) : to;
        if (tried.source == data && (!to.names.data || end.names.valid)) {
            route = tried;
            to = end;
            edge->outer = port;
            edge->outer_bit = bit;
        }
    }
    if (check_route(edge, &route, from, to))
        PUSH(top->arena, wiring->outputs,
             (struct crossing){*edge, edge->input->node, data_pin(to)});
}

/* Whether an instance is named after another of the tensors that the node reads, or after another
 * node's, as MASE names its memories. */
static bool is_anothers_memory(const struct edge *edge, const struct placed *memory)
{
    struct arena *arena = edge->top->arena;
    const char *suffix = emitter_of(edge->top->c->graph)->memory_instance;
    return suffix && str_ends_with(memory->name, suffix) &&
           !str_equal(memory->name, str_format(arena, "%s_%s%s",
                                               mangled_name(arena, edge->input->node->name.text),
                                               edge->input->name, suffix));
}

static bool check_supplied_data(const struct edge *edge, struct stream_end to)
{
    for (int64_t bit = 0; bit < smaller_of(edge->bits, WIRE_BIT_LIMIT); bit++) {
        struct driver driver = top_driver_of(edge->top, data_pin(to), bit);
        bool is_a_nodes = driver.kind == DRIVER_PIN && driver.pin->owner->node;
        const struct placed *memory = driving_stranger(driver);
        bool is_anothers = memory ? is_anothers_memory(edge, memory) : is_a_nodes;
        if (driver.kind == DRIVER_NONE || driver.kind == DRIVER_SEVERAL ||
            driver.kind == DRIVER_MISFIT || is_anothers) {
            report_driver(edge, to.placed, to.names.data, bit,
                          "its own memory, or a port of the top level");
            return false;
        }
    }
    return true;
}

/* A weight, or a stream from software. The top level may supply it as it likes, but where the
 * supplier has a handshake, that must go with the data. */
static void check_supplied_input(struct edge *edge)
{
    struct top_design *top = edge->top;
    struct stream_end to = end_of_port(top, edge->input), from = {0};
    if (!data_pin(to) && (to.placed->module || !emitter_of(top->c->graph)->memory_instance))
        return; /* the module has no such port */
    edge->bits = beat_bits(top, edge->input);
    if (!check_supplied_data(edge, to))
        return;

    struct driver data = top_driver_of(top, data_pin(to), 0);
    const struct pin *valid = placed_pin(to.placed, to.names.valid);
    if (data.kind == DRIVER_PIN)
        from = end_at_pin(top, data.pin, data.bit);
    if (!valid)
        return;
    if (!from.names.valid && top_driver_of(top, valid, 0).kind == DRIVER_NONE)
        report_driver(edge, to.placed, valid->name, 0, "where its data does");
    else if (from.names.valid &&
             check_handshake(edge, to.placed, valid->name, from.placed, from.names.valid,
                             "valid") &&
             from.names.ready)
        check_handshake(edge, from.placed, from.names.ready, to.placed, to.names.ready, "ready");
}

static void check_input(struct wiring *wiring, const struct port *input)
{
    struct top_design *top = wiring->top;
    const struct node *node = input->node, *producer = input->origin ? input->origin->node : NULL;
    struct edge edge = {.top = top, .input = input, .producer = producer, .bits = 1};
    bool from_instance = producer && node_is_hardware(producer);
    if ((input->from.text && !producer) || doubt_on(top->c->doubts, DOUBT_PINS, input) ||
        (from_instance &&
         (!top->by_node[producer->id] || doubt_on(top->c->doubts, DOUBT_PINS, input->origin))))
        return;
    if (node_is(node, OP_OUTPUT) && from_instance)
        check_outgoing_edge(wiring, &edge);
    if (!top->by_node[node->id] || !port_is_tensor(input))
        return;

    if (from_instance)
        check_inner_edge(&edge);
    else if (producer && node_is(producer, OP_PLACEHOLDER))
        check_incoming_edge(wiring, &edge);
    else
        check_supplied_input(&edge);
}

/* Marks the pins that belong to the node's edges. */
static void visit_stream_pins(struct top_design *top, const struct placed *placed)
{
    EACH_PORT (port, placed->node) {
        struct stream_names names = end_of_port(top, port).names;
        const char *const all[] = {names.data, names.valid, names.ready, names.exponent};
        for (size_t i = 0; i < COUNT_OF(all); i++) {
            struct pin *pin = placed_pin(placed, all[i]);
            if (pin && (!port->is_output || port->readers))
                pin->visit = top->visit;
        }
    }
}

/* An input's default value is dumped as its first assignment. */
static bool takes_default(const struct pin *pin)
{
    if (pin->wires || !pin->owner->module)
        return false;
    EACH_CHILD (block, pin->owner->module)
        if (element_is(block, "initialstatic") && element_is(block->first, "assign") &&
            element_is(block->first->last, "varref") &&
            str_equal(element_name(block->first->last), pin->name))
            return true;
    return false;
}

/* The clock, the reset and whatever else the module reads. */
static void check_other_pins(struct top_design *top, const struct placed *placed)
{
    const struct node *node = placed->node;
    top->visit++;
    if (node)
        visit_stream_pins(top, placed);
    EACH (pin, placed->pins) {
        bool is_vital = is_clock_or_reset(pin->name);
        if (pin->direction == PIN_DRIVES || pin->visit == top->visit || pin->bits == UNKNOWN ||
            takes_default(pin) || (node ? is_switched_off(node, pin->name) : !is_vital) ||
            top_driver_of(top, pin, 0).kind != DRIVER_NONE)
            continue;
        struct finding *finding =
            top_report(top, RULE_TOP_UNDRIVEN_INPUT, node, pin->place, "%s is not driven",
                       pin_text(top->arena, placed, pin->name));
        finding_help(finding, "connect it in the top level, or tie it to a constant");
        if (!pin->wires && !is_vital)
            finding->severity = SEVERITY_WARNING; /* left open on purpose, perhaps */
    }
}

void top_check_wiring(struct top_design *top)
{
    struct wiring wiring = {.top = top};
    EACH_NODE (node, top->c->graph)
        EACH_INPUT (input, node)
            check_input(&wiring, input);
    check_port_choice(&wiring.inputs);
    check_port_choice(&wiring.outputs);

    top_check_extra_instances(top);
    EACH (placed, top->instances)
        if ((*placed)->node ? top->by_node[(*placed)->node->id] != NULL : !(*placed)->finding)
            check_other_pins(top, *placed);
}
