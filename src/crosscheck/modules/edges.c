/* The data pins at the two ends of an edge against each other, for what the graph cannot say: the
 * fields of a structure, the order of lanes, and the width where it states no lanes. */
#include "crosscheck/modules/comparison.h"

#include "crosscheck/modules/pins.h"

struct end {
    const struct port *port;
    const struct netlist *netlist;
    struct stream_pin data;
    bool pads_to_bytes;
};

/* Returns false if the port has no data pin, or no RTL, or is in doubt. The checks of its node have
 * then said so. */
static bool find_end(struct comparison *c, struct arena *scratch, const struct port *port,
                     struct end *end)
{
    const struct probe_instance *instance = c->instances[port->node->id];
    if (!instance || !instance->module || !c->is_sized[port->node->id] ||
        !parameters_are_trusted(c->doubts, port->node) || doubt_on(c->doubts, DOUBT_PINS, port) ||
        lanes_are_doubted(c->doubts, port) || shape_rival(c->doubts, port) ||
        format_rival(c->doubts, port) || !port_is_tensor(port))
        return false;
    struct module_view view = probe_view(instance);
    struct stream_pins pins = stream_data_of(scratch, &view, port);
    *end = (struct end){port, view.netlist, pins.of[PIN_DATA], pins.pads_to_bytes};
    return pin_bits(&end->data) != UNKNOWN;
}

static void show_ends(struct comparison *c, struct finding *finding, const struct end *from,
                      const struct end *to)
{
    finding_add_node(finding, from->port->node);
    finding_mark_edge(finding, to->port);
    note_rtl(c, finding, netlist_place(to->netlist, to->data.declaration),
             "the consumer's port is declared here");
    note_rtl(c, finding, netlist_place(from->netlist, from->data.declaration),
             "the producer's port is declared here");
}

static void compare_widths(struct comparison *c, const struct end *from, const struct end *to)
{
    /* With no lanes stated, an interface has only the width that the probe gave it. */
    if ((from->data.member && !from->port->stream.axes) ||
        (to->data.member && !to->port->stream.axes))
        return;
    int64_t gives = pin_bits(&from->data), takes = pin_bits(&to->data);
    settle_edge(c->doubts, CHECK_LANES, to->port);
    if (gives == takes || (to->pads_to_bytes && takes == whole_bytes(gives)) ||
        (from->pads_to_bytes && gives == whole_bytes(takes)))
        return;
    struct finding *finding =
        REPORT(c, RULE_RTL_PORT_WIDTH, to->port->node, to->port->from.loc,
               "the port of '%s' takes %s but that of '%s' gives %s", to->port->node->label,
               layout_text(c->arena, to->data.part.layout), from->port->node->label,
               layout_text(c->arena, from->data.part.layout));
    show_ends(c, finding, from, to);
    finding_help(finding, "set the parameters that size the two ports alike");
}

/* The first place at which the widths differ, or that has a field which the other has elsewhere.
 * Fields that are only named otherwise agree. */
static size_t first_difference(struct arena *scratch, struct struct_fields a,
                               struct struct_fields b)
{
    struct map in_a = {.arena = scratch}, in_b = {.arena = scratch};
    EACH (field, a)
        map_add(&in_a, field->name, field);
    EACH (field, b)
        map_add(&in_b, field->name, field);
    for (size_t i = 0; i < a.count && i < b.count; i++)
        if (a.items[i].bits != b.items[i].bits ||
            (!str_equal(a.items[i].name, b.items[i].name) &&
             (map_get(&in_b, a.items[i].name) || map_get(&in_a, b.items[i].name))))
            return i;
    return SIZE_MAX;
}

static void compare_fields(struct comparison *c, struct arena *scratch, const struct end *from,
                           const struct end *to)
{
    struct struct_fields given =
        type_fields(scratch, from->netlist, from->data.part.layout.lane_type);
    struct struct_fields taken = type_fields(scratch, to->netlist, to->data.part.layout.lane_type);
    size_t at = first_difference(scratch, given, taken);
    if (at == SIZE_MAX)
        return;
    struct finding *finding =
        REPORT(c, RULE_RTL_STRUCT_MISMATCH, to->port->node, to->port->from.loc,
               "'%s' reads the field '%s' of %" PRId64 " bit%s where '%s' writes '%s' of %" PRId64,
               to->port->node->label, taken.items[at].name, taken.items[at].bits,
               plural(taken.items[at].bits), from->port->node->label, given.items[at].name,
               given.items[at].bits);
    show_ends(c, finding, from, to);
    finding_help(finding, "declare both ports with one type, from a package");
}

static bool has_lane_order(const struct end *end)
{
    return end->data.part.layout.is_array && end->data.part.layout.lanes > 1;
}

static void compare_lane_order(struct comparison *c, const struct end *from, const struct end *to)
{
    bool ascends = to->data.part.layout.lanes_ascend;
    if (!has_lane_order(from) || !has_lane_order(to) ||
        from->data.part.layout.lanes_ascend == ascends)
        return;
    struct finding *finding =
        REPORT(c, RULE_RTL_LANE_ORDER, to->port->node, to->port->from.loc,
               "the lanes of '%s' in '%s' count %s, but those of '%s' in '%s' count %s",
               to->data.text, to->port->node->label, ascends ? "up" : "down", from->data.text,
               from->port->node->label, ascends ? "down" : "up");
    show_ends(c, finding, from, to);
    finding_help(finding, "declare both ranges the same way round, or connect them lane by lane; "
                          "[N] means [0:N-1]");
}

/* Whether each lane leaves by the place that it came in by, whatever its index is. */
static bool keeps_lanes_apart(const struct node *node)
{
    size_t inputs = 0;
    EACH_INPUT (input, node)
        inputs += port_is_tensor(input);
    return inputs == 1 && (node_has(node, OP_ELEMENTWISE) || node_has(node, OP_COPIES));
}

/* The output whose declaration says what the bits of this one mean: itself, or one further up if
 * only forks lie between, or for the order of lanes, element-wise nodes too. */
static const struct port *declarer(const struct port *const *upstream, const struct port *output)
{
    return upstream[output->node->id] ? upstream[output->node->id] : output;
}

/* A fork or an element-wise node gives out its lanes in the order in which it got them, unless its
 * own two ports differ. */
static bool passes_order_on(struct comparison *c, struct arena *scratch, const struct end *input)
{
    const struct node *node = input->port->node;
    struct end output;
    if (!keeps_lanes_apart(node))
        return false;
    EACH_OUTPUT (port, node)
        if (find_end(c, scratch, port, &output) &&
            (has_lane_order(&output) != has_lane_order(input) ||
             output.data.part.layout.lanes_ascend != input->data.part.layout.lanes_ascend))
            return false;
    return true;
}

struct edge_walk {
    const struct port **order_from, **fields_from; /* by node; see declarer */
};

static void compare_edge(struct comparison *c, struct arena *scratch, const struct edge_walk *walk,
                         const struct port *input)
{
    const struct node *node = input->node;
    const struct port *order_from = declarer(walk->order_from, input->origin);
    const struct port *fields_from = declarer(walk->fields_from, input->origin);
    struct end from, to;
    bool has_data = find_end(c, scratch, input, &to);
    if (node_has(node, OP_COPIES) &&
        (!has_data || !element_is(to.data.part.layout.lane_type, "structdtype")))
        walk->fields_from[node->id] = fields_from;
    if (has_data ? passes_order_on(c, scratch, &to) : node_has(node, OP_COPIES))
        walk->order_from[node->id] = order_from;
    if (!has_data)
        return;

    if (!(input->stream.axes && input->origin->stream.axes) &&
        find_end(c, scratch, input->origin, &from))
        compare_widths(c, &from, &to);
    if (element_is(to.data.part.layout.lane_type, "structdtype") &&
        find_end(c, scratch, fields_from, &from) &&
        from.data.part.layout.width == to.data.part.layout.width)
        compare_fields(c, scratch, &from, &to);
    if (!walk->order_from[node->id] && has_lane_order(&to) &&
        find_end(c, scratch, order_from, &from))
        compare_lane_order(c, &from, &to);
}

void compare_edges(struct comparison *c)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    struct edge_walk walk = {NEW_ARRAY(c->arena, const struct port *, c->graph->nodes.count),
                             NEW_ARRAY(c->arena, const struct port *, c->graph->nodes.count)};
    EACH_NODE (node, c->graph) {
        EACH_INPUT (input, node)
            if (input->origin)
                compare_edge(c, &scratch, &walk, input);
        arena_reset(&scratch);
    }
    guard_release(c->arena->guard);
}
