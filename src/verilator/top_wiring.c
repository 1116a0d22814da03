/* Each edge of the graph is wired in the top level: data and valid one way, and ready back. */
#include "verilator/top_design.h"

#include "ir/verilog_names.h"

/* One end of an edge. The pins are NULL where the top level does not have them. */
struct stream_end {
    const struct node *node;
    const struct placed *placed;
    struct stream_names names;
    const struct pin *data, *valid, *ready, *exponent;
};

struct edge {
    struct top_design *top;
    const struct port *input;
    struct stream_end from, to;
    bool is_buffered;
};

static struct stream_end end_with(const struct node *node, const struct placed *placed,
                                  struct stream_names names)
{
    return (struct stream_end){node,
                               placed,
                               names,
                               placed_pin(placed, names.data),
                               placed_pin(placed, names.valid),
                               placed_pin(placed, names.ready),
                               placed_pin(placed, names.exponent)};
}

static struct stream_end end_of(struct top_design *top, const struct port *port)
{
    const struct placed *placed = top->by_node[port->node->id];
    return end_with(port->node, placed,
                    stream_names_of(top->c->arena, port, placed_has_pin, placed));
}

static const char *pin_text(struct arena *arena, const struct pin *pin)
{
    return pin->owner ? str_format(arena, "%s.%s", pin->owner->name, pin->name)
                      : str_format(arena, "the top level's '%s'", pin->name);
}

static const char *driver_text(struct arena *arena, struct driver driver)
{
    switch (driver.kind) {
    case DRIVER_PIN:
        return str_format(arena, "is wired to %s", pin_text(arena, driver.pin));
    case DRIVER_CONSTANT:
        return "is tied to a constant";
    case DRIVER_SEVERAL:
        return "has several drivers";
    case DRIVER_LOGIC:
        return "comes through logic that hwgate does not follow";
    default:
        return "is not driven";
    }
}

static enum rule rule_for(struct driver driver)
{
    switch (driver.kind) {
    case DRIVER_NONE:
        return RULE_TOP_UNDRIVEN_INPUT;
    case DRIVER_CONSTANT:
        return RULE_TOP_TIED_OFF;
    case DRIVER_LOGIC:
        return RULE_TOP_UNFOLLOWED_WIRE;
    default:
        return RULE_TOP_MISWIRED;
    }
}

static struct placed *unknown_owner(struct driver driver)
{
    return driver.kind == DRIVER_PIN && driver.pin->owner && !driver.pin->owner->node
               ? driver.pin->owner
               : NULL;
}

/* Whether the wanted pin feeds a chain of instances that are no node's and that ends at `last`.
 * The graph allows those as the buffer of an edge. */
static bool feeds_through(struct top_design *top, const struct pin *wanted, struct placed *last)
{
    LIST(struct placed *) chain = {0};
    PUSH(top->c->arena, chain, last);
    for (size_t i = 0; i < chain.count; i++) {
        EACH (pin, chain.items[i]->pins) {
            struct driver driver = top_driver_of(top, pin, 0);
            struct placed *before = unknown_owner(driver);
            if (driver.kind == DRIVER_PIN && driver.pin == wanted) {
                EACH (placed, chain)
                    (*placed)->is_accounted_for = true;
                return true;
            }
            EACH (placed, chain)
                before = before == *placed ? NULL : before;
            if (before)
                PUSH(top->c->arena, chain, before);
        }
    }
    return false;
}

/* wanted completes "..., but should come from". Returns false, so that one finding serves an edge.
 */
static bool report_wire(const struct edge *edge, const struct stream_end *reader, const char *name,
                        struct driver driver, const char *part, const char *wanted)
{
    struct top_design *top = edge->top;
    struct arena *arena = top->c->arena;
    const struct pin *pin = placed_pin(reader->placed, name);
    struct placed *stranger = unknown_owner(driver);
    if (driver.kind == DRIVER_EXCUSED || (stranger && stranger->finding))
        return false;

    const struct element *place = driver.place ? driver.place
                                  : pin        ? pin->place
                                               : reader->placed->element;
    const char *subject = reader->placed->name
                              ? str_format(arena, "%s.%s", reader->placed->name, name)
                              : str_format(arena, "the top level's '%s'", name);
    bool is_extra = stranger && !stranger->is_accounted_for;
    struct finding *finding = top_report(
        top, is_extra ? RULE_TOP_EXTRA_INSTANCE : rule_for(driver), edge->to.node,
        is_extra ? stranger->element
        : place  ? place
                 : top->netlist->top,
        "%s%s %s, but should come from %s", part, subject, driver_text(arena, driver), wanted);
    if (edge->from.node) {
        finding_add_node(finding, edge->from.node);
        top->reported[edge->from.node->id] = true;
    }
    if (driver.kind == DRIVER_PIN && driver.pin->owner && driver.pin->owner->node)
        finding_add_node(finding, driver.pin->owner->node);
    if (edge->input->from.text)
        finding_note(finding, edge->input->from.loc, "the graph has this edge here");

    if (is_extra) {
        stranger->is_accounted_for = true;
        stranger->finding = finding;
        finding_help(finding,
                     "'%s' belongs to no node; add it to the graph, or as the edge's fifo_depth",
                     stranger->name);
    } else if (driver.kind == DRIVER_CONSTANT && str_equal(name, reader->names.ready)) {
        finding_help(finding, "beats would be lost, or never sent, whenever the consumer stalls");
    } else if (driver.kind == DRIVER_LOGIC) {
        finding_help(finding,
                     "the edge is unchecked; make that logic a module with a node of its own");
    } else {
        finding_help(finding, "correct the emitter, and emit the top level again");
    }
    return false;
}

/* Each of the first `bits` bits must come from its own bit of the wanted pin. */
static bool expect_wire(const struct edge *edge, const struct stream_end *reader, const char *name,
                        const struct stream_end *writer, const char *wanted_name, int64_t bits)
{
    struct top_design *top = edge->top;
    struct arena *arena = top->c->arena;
    const struct pin *pin = placed_pin(reader->placed, name),
                     *wanted = placed_pin(writer->placed, wanted_name);
    const char *wanted_text = wanted
                                  ? pin_text(arena, wanted)
                                  : str_format(arena, "%s.%s", writer->placed->name, wanted_name);
    bool *taken = NEW_ARRAY(arena, bool, (size_t)(wanted ? larger_of(wanted->bits, 0) : 0));
    bool in_order = true;

    for (int64_t bit = 0; bit < bits; bit++) {
        struct driver driver = top_driver_of(top, pin, bit);
        if (bit == 0 && edge->is_buffered && unknown_owner(driver) &&
            feeds_through(top, wanted, unknown_owner(driver)))
            return true;
        if (driver.kind != DRIVER_PIN || driver.pin != wanted)
            return report_wire(edge, reader, name, driver,
                               bit ? str_format(arena, "bit %" PRId64 " of ", bit) : "",
                               wanted_text);
        if (taken[driver.bit])
            return report_wire(edge, reader, name, driver,
                               str_format(arena, "bit %" PRId64 " of ", bit),
                               "a bit of it that no other takes");
        taken[driver.bit] = true;
        in_order &= driver.bit == bit;
    }
    if (!in_order) {
        struct finding *finding = top_report(top, RULE_TOP_UNFOLLOWED_WIRE, edge->to.node,
                                             pin->place, "%s takes the bits of %s in another order",
                                             pin_text(arena, pin), wanted_text);
        finding_add_node(finding, edge->from.node);
        finding_help(finding, "that is right only if the two modules pack their lanes differently");
    }
    return true;
}

/* The bits that must get across: what the metadata states, as far as the real ports go. */
static int64_t data_bits(const struct edge *edge)
{
    const struct port *port =
        node_is_hardware(edge->input->node) ? edge->input : edge->input->origin;
    int64_t stated = format_is_trusted(&port->format)
                         ? count_mul(stream_lanes(&port->stream), port->format.width)
                         : UNKNOWN;
    int64_t bits = stated == UNKNOWN ? INT32_MAX : stated;
    const struct stream_end *ends[] = {&edge->from, &edge->to};
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (ends[i]->data &&
            (stated == UNKNOWN || ends[i]->placed->module || ends[i]->placed->finding))
            bits = smaller_of(bits, ends[i]->data->bits);
    return bits == INT32_MAX || edge->top->has_stale_parameter ? 1 : larger_of(bits, 1);
}

static void check_edge(const struct edge *edge)
{
    const struct stream_end *from = &edge->from, *to = &edge->to;
    if (expect_wire(edge, to, to->names.data, from, from->names.data, data_bits(edge)) &&
        (!to->names.exponent || !from->names.exponent ||
         expect_wire(edge, to, to->names.exponent, from, from->names.exponent,
                     to->exponent ? to->exponent->bits : 1)) &&
        expect_wire(edge, to, to->names.valid, from, from->names.valid, 1))
        expect_wire(edge, from, from->names.ready, to, to->names.ready, 1);
}

/* The port of the top level that feeds a pin, directly or through the edge's buffer. */
static const struct pin *outer_input_for(const struct edge *edge, const struct pin *pin)
{
    struct driver driver = top_driver_of(edge->top, pin, 0);
    if (driver.kind == DRIVER_PIN && !driver.pin->owner)
        return driver.pin;
    if (edge->is_buffered && unknown_owner(driver))
        EACH (outer, edge->top->outside.pins)
            if (outer->direction == PIN_DRIVES && (outer->bits == 1) == (pin->bits == 1) &&
                !is_clock_or_reset(edge->top->c->arena, outer->name) &&
                feeds_through(edge->top, outer, unknown_owner(driver)))
                return outer;
    return NULL;
}

static const struct pin *outer_output_for(const struct edge *edge, const struct pin *pin)
{
    const struct pin *buffered = NULL;
    EACH (outer, edge->top->outside.pins) {
        struct driver driver = top_driver_of(edge->top, outer, 0);
        if (!pin || outer->direction != PIN_READS)
            continue;
        if (driver.kind == DRIVER_PIN && driver.pin == pin)
            return outer;
        if (!buffered && edge->is_buffered && unknown_owner(driver) &&
            (outer->bits == 1) == (pin->bits == 1) &&
            feeds_through(edge->top, pin, unknown_owner(driver)))
            buffered = outer;
    }
    return buffered;
}

/* The top level's ports have names of their own. Those beside its data port are the handshake, or
 * failing that, whichever are wired. */
static const char *outer_handshake(const struct edge *edge, const struct pin *data,
                                   const char *role, const struct pin *wired)
{
    const struct placed *outside = &edge->top->outside;
    const char *name =
        handshake_beside(edge->top->c->arena, data->name, role, placed_has_pin, outside);
    return placed_pin(outside, name) ? name : wired ? wired->name : NULL;
}

static void report_loose_end(const struct edge *edge, const struct stream_end *inner,
                             const char *name)
{
    const struct pin *pin = placed_pin(inner->placed, name);
    struct finding *finding = top_report(
        edge->top, RULE_TOP_MISWIRED, inner->node, pin ? pin->place : inner->placed->element,
        "%s.%s does not reach a port of the top level", inner->placed->name, name);
    finding_note(finding, edge->input->from.loc, "the graph has this edge here");
    finding_help(finding, "correct the emitter, and emit the top level again");
    EACH (outer, edge->top->outside.pins) {
        struct driver driver = top_driver_of(edge->top, outer, 0);
        if (outer->direction == PIN_READS &&
            (driver.kind == DRIVER_LOGIC || driver.kind == DRIVER_EXCUSED) && pin && pin->wires &&
            (outer->bits == 1) == (pin->bits == 1)) {
            finding->rule = RULE_TOP_UNFOLLOWED_WIRE;
            finding->severity = SEVERITY_WARNING;
            finding_help(
                finding,
                "unless by way of the logic that drives '%s', which hwgate does not follow",
                outer->name);
        }
    }
}

/* Finds the top level's port for one wire of the inner end, or reports that there is none. */
static const char *outer_name(const struct edge *edge, const struct stream_end *inner,
                              const char *name, bool comes_in, const struct pin *data,
                              const char *role)
{
    const struct pin *pin = placed_pin(inner->placed, name);
    const struct pin *wired = comes_in ? outer_input_for(edge, pin) : outer_output_for(edge, pin);
    const char *outer = data    ? outer_handshake(edge, data, role, wired)
                        : wired ? wired->name
                                : NULL;
    if (!outer && comes_in)
        report_wire(edge, inner, name, top_driver_of(edge->top, pin, 0), "",
                    "a port of the top level");
    else if (!outer)
        report_loose_end(edge, inner, name);
    return outer;
}

/* A port that is named after another of the graph's inputs carries that one. */
static void check_input_name(const struct edge *edge)
{
    struct arena *arena = edge->top->c->arena;
    const struct node *best = NULL;
    EACH_NODE (node, edge->top->c->graph) {
        const char *rest =
            node_is(node, OP_PLACEHOLDER)
                ? str_after(edge->from.names.data, mangled_name(arena, node->name.text))
                : NULL;
        if (rest && (!*rest || *rest == '_') &&
            (!best || strlen(node->name.text) > strlen(best->name.text)))
            best = node;
    }
    if (best && best != edge->from.node)
        report_wire(edge, &edge->to, edge->to.names.data,
                    top_driver_of(edge->top, edge->to.data, 0), "",
                    str_format(arena, "the port for '%s'", edge->from.node->label));
}

static void check_outer_edge(struct edge *edge, bool comes_in)
{
    const struct placed *outside = &edge->top->outside;
    const struct stream_end *inner = comes_in ? &edge->to : &edge->from;
    struct stream_end *outer = comes_in ? &edge->from : &edge->to;
    struct stream_names names = {
        .data = outer_name(edge, inner, inner->names.data, comes_in, NULL, NULL)};
    const struct pin *data = placed_pin(outside, names.data);
    if (data)
        names.valid = outer_name(edge, inner, inner->names.valid, comes_in, data, "valid");
    if (names.valid)
        names.ready = outer_name(edge, inner, inner->names.ready, !comes_in, data, "ready");
    if (!names.ready)
        return;
    *outer = end_with(outer->node, outside, names);
    check_edge(edge);
    if (comes_in)
        check_input_name(edge);
}

/* A weight, or a stream from software: whatever supplies it is the top level's own affair. */
static void check_supplied_input(struct edge *edge)
{
    struct top_design *top = edge->top;
    const struct stream_end *to = &edge->to;
    struct driver data = top_driver_of(top, to->data, 0), valid = top_driver_of(top, to->valid, 0);
    struct placed *supplier = unknown_owner(data);
    if (!to->data && (to->placed->module || top->c->graph->flow != FLOW_MASE))
        return; /* the module has no such port */
    if (supplier)
        supplier->is_accounted_for = true;

    const char *own =
        str_format(top->c->arena, "%s_%s_source_0",
                   mangled_name(top->c->arena, to->node->name.text), edge->input->name);
    bool is_anothers =
        supplier && str_ends_with(supplier->name, "_source_0") && !str_equal(supplier->name, own);
    if (data.kind == DRIVER_NONE || data.kind == DRIVER_SEVERAL || is_anothers ||
        (data.kind == DRIVER_PIN && data.pin->owner && data.pin->owner->node))
        report_wire(edge, to, to->names.data, data, "",
                    "its own memory, or a port of the top level");
    else if (to->valid && (valid.kind == DRIVER_NONE ||
                           (supplier && valid.kind == DRIVER_PIN && valid.pin->owner != supplier)))
        report_wire(edge, to, to->names.valid, valid, "", "where its data does");
}

static void check_input(struct top_design *top, const struct port *input)
{
    const struct node *node = input->node, *producer = input->origin ? input->origin->node : NULL;
    struct edge edge = {top,
                        input,
                        {.node = producer},
                        {.node = node},
                        input->interface && input->interface->fifo_depth > 0};
    bool from_instance = producer && node_is_hardware(producer);
    if ((input->from.text && !producer) || (from_instance && !top->by_node[producer->id]) ||
        input->unmatchable)
        return;
    if (from_instance)
        edge.from = end_of(top, input->origin);
    if (node_is(node, OP_OUTPUT) && from_instance)
        check_outer_edge(&edge, false);
    if (!top->by_node[node->id] || !port_is_tensor(input))
        return;

    edge.to = end_of(top, input);
    if (from_instance)
        check_edge(&edge);
    else if (producer && node_is(producer, OP_PLACEHOLDER))
        check_outer_edge(&edge, true);
    else
        check_supplied_input(&edge);
}

static bool is_stream_pin(struct top_design *top, const struct node *node, const struct pin *pin)
{
    EACH_PORT (port, node) {
        struct stream_end end = end_of(top, port);
        if (pin == end.data || pin == end.valid || pin == end.ready || pin == end.exponent)
            return true;
    }
    return false;
}

/* The clock, the reset and whatever else the module reads. */
static void check_other_pins(struct top_design *top, const struct placed *placed)
{
    EACH (pin, placed->pins) {
        struct driver driver = top_driver_of(top, pin, 0);
        bool is_undriven = driver.kind == DRIVER_NONE && pin->bits != UNKNOWN;
        if (pin->direction == PIN_DRIVES || (!is_undriven && !unknown_owner(driver)) ||
            is_stream_pin(top, placed->node, pin))
            continue;
        if (unknown_owner(driver))
            unknown_owner(driver)->is_accounted_for = true; /* a reset generator, say */
        if (!is_undriven || is_switched_off(placed->node, pin->name))
            continue;
        struct finding *finding = top_report(top, RULE_TOP_UNDRIVEN_INPUT, placed->node, pin->place,
                                             "%s is not driven", pin_text(top->c->arena, pin));
        finding_help(finding, "connect it in the top level");
        if (!pin->wires && !is_clock_or_reset(top->c->arena, pin->name))
            finding->severity = SEVERITY_WARNING; /* left open on purpose, perhaps */
    }
}

void top_check_wiring(struct top_design *top)
{
    EACH_NODE (node, top->c->graph) {
        EACH_INPUT (input, node)
            check_input(top, input);
        if (top->by_node[node->id])
            check_other_pins(top, top->by_node[node->id]);
    }
    /* The memories of a node whose instance is reported are no second mistake. */
    EACH (placed, top->instances) {
        EACH (pin, (*placed)->pins) {
            struct placed *supplier =
                (*placed)->finding ? unknown_owner(top_driver_of(top, pin, 0)) : NULL;
            if (supplier)
                supplier->is_accounted_for = true;
        }
    }
}
