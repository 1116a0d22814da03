/* Equal lane counts can still carry elements in different orders: 2x2 tiles against 1x4.
 *
 * An element-wise node does not care, and passes on whatever order it was given. So each stream
 * remembers the port whose tiling it really has, and is judged where order starts to matter.
 */
#include "rules/checker.h"

/* A place where the declared tiling changed while the real order did not. */
struct change {
    const struct port *from, *to;
    const struct finding *reported;
    const struct port *undone_at;
};

struct carried {
    const struct port *true_tiling; /* NULL if the order is unknown */
    struct change *change;          /* the first since then, if any */
};

struct tracker {
    struct checker *c;
    struct arena *scratch;
    struct carried **by_node; /* then by output */
    LIST(struct change *) changes;
};

static struct carried *carried_by(const struct tracker *t, const struct port *output)
{
    return &t->by_node[output->node->id][output - output->node->outputs.items];
}

static bool are_tiled_alike(const struct port *a, const struct port *b)
{
    if (a->shape.dims != b->shape.dims || a->shape.rank != b->shape.rank ||
        a->stream.flat != b->stream.flat || a->stream.axis_count != b->stream.axis_count)
        return false;
    for (size_t axis = 0; axis < a->stream.axis_count; axis++)
        if (stream_lanes_on(&a->stream, axis) != stream_lanes_on(&b->stream, axis))
            return false;
    return true;
}

static bool orders_differ(const struct port *a, const struct port *b)
{
    struct order a_order, b_order;
    return !are_tiled_alike(a, b) &&
           shape_count_from(&a->shape, 0) == shape_count_from(&b->shape, 0) &&
           stream_order(&a->stream, &a->shape, &a_order) &&
           stream_order(&b->stream, &b->shape, &b_order) && !orders_equal(&a_order, &b_order);
}

/* What a stream carries once it has gone from one port's declared tiling to another's. */
static struct carried carry(struct tracker *t, struct carried carried, const struct port *from,
                            const struct port *to)
{
    if (!lanes_are_trusted(t->c->doubts, to) || !shape_is_trusted(t->c->doubts, to))
        return (struct carried){0};
    if (!carried.true_tiling)
        return (struct carried){to, NULL};
    if (!carried.change && orders_differ(from, to)) {
        carried.change = NEW(t->scratch, struct change);
        *carried.change = (struct change){.from = from, .to = to};
        PUSH(t->scratch, t->changes, carried.change);
    }
    return carried;
}

static struct carried arriving_at(struct tracker *t, const struct port *input)
{
    const struct port *origin = input->origin;
    bool is_known = origin && node_is_hardware(origin->node) && origin->node->id < input->node->id;
    return carry(t, is_known ? *carried_by(t, origin) : (struct carried){0}, origin, input);
}

static const char *tiling_text(struct arena *arena, const struct port *port,
                               const struct port *other)
{
    const char *tile = stream_tile_text(arena, &port->stream);
    if (!shapes_differ(&port->shape, &other->shape))
        return str_format(arena, "%s tiles", tile);
    return str_format(arena, "%s tiles of %s", tile, shape_text(arena, &port->shape));
}

static struct loc tiling_loc(const struct port *port, const struct port *other)
{
    return stream_differing_source(&port->stream, &other->stream)->loc;
}

/* reader depends on order, and expects that of the port `expected`. */
static const struct finding *check_order(struct tracker *t, struct carried carried,
                                         const struct port *expected, const struct node *reader)
{
    struct checker *c = t->c;
    struct change *change = carried.change;
    const struct port *real = carried.true_tiling;
    if (!real || !orders_differ(real, expected)) {
        if (real && change && !change->undone_at)
            change->undone_at = expected;
        return NULL;
    }
    if (change && holds_off(c->doubts, change->reported, CHECK_LANES, reader))
        return change->reported;

    struct finding *finding = REPORT(c, RULE_TILE_ORDER, reader, tiling_loc(expected, real),
                                     "'%s' expects %s but gets the %s of '%s'", reader->label,
                                     tiling_text(c->arena, expected, real),
                                     tiling_text(c->arena, real, expected), real->node->label);
    finding_add_node(finding, real->node);
    finding_add_node(finding, expected->node);
    finding_note(finding, tiling_loc(real, expected), "'%s' sets the order here",
                 real->node->label);
    if (change) {
        change->reported = finding;
        finding_add_node(finding, change->from->node);
        finding_add_node(finding, change->to->node);
    }
    if (real->stream.order_is_assumed || expected->stream.order_is_assumed) {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "'lanes' is taken to mean elements in plain order; if the block "
                              "works on tiles, give its lanes per axis as parameters");
        return finding;
    }
    finding_help(finding,
                 "the beats fit, but each element would be taken for another; use the same "
                 "lanes on each axis");
    return finding;
}

static bool ignores_order(const struct node *node)
{
    if (!node_has(node, OP_ELEMENTWISE))
        return false;
    /* A stored operand comes in the order that the node declares. */
    EACH_INPUT (input, node)
        if (port_is_tensor(input) && !input->from.text && shape_count_from(&input->shape, 0) != 1)
            return false;
    return true;
}

/* The inputs of an element-wise node need only agree with each other. */
static void pass_order_through(struct tracker *t, const struct node *node)
{
    const struct port *first = NULL;
    struct carried passed = {0};
    bool known = true;
    EACH_INPUT (input, node) {
        if (!input->from.text)
            continue;
        struct carried carried = arriving_at(t, input);
        known &= carried.true_tiling != NULL;
        if (!first) {
            first = input;
            passed = carried;
        } else if (known && orders_differ(carried.true_tiling, passed.true_tiling)) {
            /* Blame the arm that has strayed from what the node declares. */
            bool first_strayed = orders_differ(passed.true_tiling, first);
            const struct port *strayed = first_strayed ? first : input;
            const struct port *other = first_strayed ? carried.true_tiling : passed.true_tiling;
            known = !holds_off(t->c->doubts,
                               check_order(t, first_strayed ? passed : carried,
                                           orders_differ(strayed, other) ? other : strayed, node),
                               CHECK_LANES, node);
        }
    }
    EACH_OUTPUT (output, node)
        *carried_by(t, output) = carry(t, known ? passed : (struct carried){0}, first, output);
}

static void track_node(struct tracker *t, const struct node *node)
{
    if (node_is(node, OP_OUTPUT)) {
        EACH_INPUT (input, node)
            if (input->origin && node_is_hardware(input->origin->node))
                check_order(t, *carried_by(t, input->origin), input->origin, input->origin->node);
    } else if (node_is_hardware(node) && ignores_order(node)) {
        pass_order_through(t, node);
    } else if (node_is_hardware(node)) {
        EACH_INPUT (input, node)
            check_order(t, arriving_at(t, input), input, node);
        EACH_OUTPUT (output, node)
            *carried_by(t, output) = carry(t, (struct carried){0}, NULL, output);
    }
}

static void report_harmless_change(struct checker *c, const struct change *change)
{
    const struct port *from = change->from, *to = change->to;
    struct finding *finding =
        REPORT(c, RULE_TILE_ORDER_UNDONE, to->node, tiling_loc(to, from),
               "'%s' declares %s but is given the %s of '%s'", to->node->label,
               tiling_text(c->arena, to, from), tiling_text(c->arena, from, to), from->node->label);
    finding_add_node(finding, from->node);
    finding_mark_edge(finding, to);
    finding_note(finding, tiling_loc(from, to), "'%s' sets the order here", from->node->label);
    if (change->undone_at)
        finding_add_node(finding, change->undone_at->node);
    finding_help(finding,
                 "this works only because '%s' ignores order; use the same lanes on each "
                 "axis",
                 to->node->label);
}

void check_tile_order(struct checker *c)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    struct tracker t = {.c = c,
                        .scratch = &scratch,
                        .by_node = NEW_ARRAY(&scratch, struct carried *, c->graph->nodes.count)};
    EACH_NODE (node, c->graph)
        t.by_node[node->id] = NEW_ARRAY(&scratch, struct carried, node->outputs.count);
    EACH_NODE (node, c->graph)
        track_node(&t, node);
    EACH (change, t.changes)
        if (!(*change)->reported)
            report_harmless_change(c, *change);
    guard_release(c->arena->guard);
}
