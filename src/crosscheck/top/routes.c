#include "crosscheck/top/routes.h"

#include "crosscheck/top/ends.h"
#include "rtl/netlist/links.h"

/* The other end of an instance that is no node and has one stream in and one out; or NULL. */
static struct stream_end *other_side(struct top_context *top, const struct stream_end *end)
{
    const struct block *block = block_of(top, end->owner);
    struct stream_end *other = NULL;
    size_t count = 0;
    if (block->node || block->finding || is_outer(end))
        return NULL;
    EACH (each, block->ends) {
        /* A status with no ready is no second stream. */
        if ((*each)->writes != end->writes &&
            ((*each)->wires[WIRE_READY].net || !end->wires[WIRE_READY].net)) {
            other = *each;
            count++;
        }
    }
    return count == 1 && end->wires[WIRE_DATA].net && other->wires[WIRE_DATA].net ? other : NULL;
}

/* Goes from one end to the next node or port of the top level, either way. Returns the end there,
 * or NULL if the wires lead to none. */
static struct stream_end *walk(struct top_context *top, struct top_link *link,
                               struct stream_end *start)
{
    struct map passed = {.arena = top->arena};
    for (struct stream_end *at = start;;) {
        struct stream_end *next = at->peer, *beyond = next ? other_side(top, next) : NULL;
        if (!beyond || entry_for(&passed, next, 0)->mark++)
            return next;
        PUSH(top->arena, link->buffers,
             (struct top_buffer){start->writes ? next : beyond, start->writes ? beyond : next,
                                 UNKNOWN});
        at = beyond;
    }
}

static void reverse_buffers(struct top_link *link)
{
    for (size_t i = 0, j = link->buffers.count; i + 1 < j; i++, j--) {
        struct top_buffer buffer = link->buffers.items[i];
        link->buffers.items[i] = link->buffers.items[j - 1];
        link->buffers.items[j - 1] = buffer;
    }
}

static void take_end(struct top_context *top, const struct stream_end *end)
{
    if (end) {
        entry_for(&top->checked_ends, end, 0)->mark = true;
        block_of(top, end->owner)->is_on_a_stream |= !is_outer(end);
    }
}

static void add_link(struct top_context *top, struct top_link link)
{
    take_end(top, link.reader);
    take_end(top, link.writer);
    EACH (buffer, link.buffers) {
        take_end(top, buffer->in);
        take_end(top, buffer->out);
    }
    PUSH(top->arena, top->level->links, arena_copy(top->arena, &link, 1, sizeof link));
}

/* Why the graph's port has no end has been reported, or does not concern the top level. */
static struct stream_end *end_or_listed(struct top_context *top, const struct port *port,
                                        const struct port *input)
{
    struct stream_end *end = end_of_port(top, port);
    const struct port *origin = input->origin;
    const struct instance *instance = top->level->instances[port->node->id];
    if (!end && origin) {
        struct finding *entry =
            UNCHECKED(top->c, CHECK_WIRING, input->node, input->from.loc,
                      "the pins of '%s' for '%s' are not known", port->node->label, port->name);
        finding_add_node(entry, origin->node);
        if (instance)
            unchecked_misleads(entry);
    }
    return end;
}

static void route_edge(struct top_context *top, const struct port *input)
{
    const struct node *node = input->node, *producer = input->origin ? input->origin->node : NULL;
    bool from_instance = producer && node_is_hardware(producer);
    bool to_instance = node_is_hardware(node) && port_is_tensor(input);
    if (!(to_instance || (node_is(node, OP_OUTPUT) && from_instance)))
        return;
    struct top_link link = {input, from_instance ? end_or_listed(top, input->origin, input) : NULL,
                            to_instance ? end_or_listed(top, input, input) : NULL};
    if ((from_instance && !link.writer) || (to_instance && !link.reader) ||
        (input->from.text && !producer)) {
        take_end(top, link.writer);
        take_end(top, link.reader);
        return;
    }

    if (!to_instance) {
        struct stream_end *found = walk(top, &link, link.writer);
        link.reader = found && is_outer(found) ? found : NULL;
        reverse_buffers(&link);
    } else if (from_instance) {
        /* Where the wires lead to another node, the buffers on the way are another edge's. */
        struct stream_end *found = walk(top, &link, link.reader);
        if (found && found != link.writer && link.buffers.count) {
            const struct stream_end *nearest = link.buffers.items[link.buffers.count - 1].in;
            link.buffers.count =
                found->peer == nearest && link.writer->peer ? 0 : link.buffers.count;
        }
    } else if (producer && node_is(producer, OP_PLACEHOLDER)) {
        struct stream_end *found = walk(top, &link, link.reader);
        link.writer = found && is_outer(found) ? found : NULL;
    } else {
        link.writer = link.reader->peer; /* a memory, or a stream from software */
    }
    add_link(top, link);
}

static bool is_taken(struct top_context *top, const struct stream_end *end)
{
    return entry_for(&top->checked_ends, end, 0)->mark || block_of(top, end->owner)->finding;
}

/* A second reader that cannot hold the stream up, or is not meant to, only listens. */
static bool only_listens(struct top_context *top, const struct stream_end *reader)
{
    struct slice ready = reader->wires[WIRE_READY], valid = reader->wires[WIRE_VALID];
    if (reader->peer->peer == reader && !is_taken(top, reader->peer))
        return false;
    return !ready.net || (!top->is_draft && !ready.net->is_used) ||
           trace(top->hierarchy, net_bit(ready.net, ready.low)).kind == SOURCE_CONSTANT ||
           trace(top->hierarchy, net_bit(valid.net, valid.low)).kind == SOURCE_CONSTANT;
}

/* An end with no peer is unused if its valid is a constant, or goes nowhere. */
static void list_if_used(struct top_context *top, struct stream_end *end)
{
    struct slice valid = end->wires[WIRE_VALID];
    struct source_bit source = trace(top->hierarchy, net_bit(valid.net, valid.low));
    if (end->writes
            ? valid.net->is_used && source.kind != SOURCE_CONSTANT
            : source.kind != SOURCE_CONSTANT && source.kind != SOURCE_NONE && valid.net->is_live)
        link_unfollowed(
            top, &(struct top_link){NULL, end->writes ? end : NULL, end->writes ? NULL : end},
            valid.net->connection, "%s is not wired to another stream's valid",
            pin_text(top->arena, valid));
}

/* A written graph is about its nodes, and a bus with no data pin of its own is no stream of theirs.
 */
static bool concerns_graph(struct top_context *top, const struct stream_end *end)
{
    const struct stream_end *peer = end->peer ? end->peer : end;
    return top->is_draft ||
           ((block_of(top, end->owner)->node || block_of(top, peer->owner)->node ||
             is_taken(top, peer)) &&
            end->wires[WIRE_DATA].net && peer->wires[WIRE_DATA].net && end->wires[WIRE_READY].net);
}

static void route_other_stream(struct top_context *top, struct stream_end *end)
{
    const struct stream_end *peer = end->peer;
    if (is_taken(top, end) || !concerns_graph(top, end) ||
        (peer && (end->writes || block_of(top, peer->owner)->finding)))
        return;
    if (!peer || end->votes < VOTES_OF_ONE_WIRE)
        list_if_used(top, end);
    else if (!only_listens(top, end))
        add_link(top, (struct top_link){NULL, end->peer, end});
}

void find_routes(struct top_context *top)
{
    EACH_NODE (node, top->c->graph)
        EACH_INPUT (input, node)
            route_edge(top, input);

    /* Where an edge is astray, what else its wires reach is the same mistake. */
    EACH (link, top->level->links) {
        const struct stream_end *const ends[] = {(*link)->reader, (*link)->writer};
        for (size_t i = 0; i < COUNT_OF(ends); i++)
            if (ends[i] && ends[i]->peer)
                entry_for(&top->checked_ends, ends[i]->peer, 0)->mark = true;
    }
    EACH (instance, top->hierarchy->instances)
        EACH (end, block_of(top, *instance)->ends)
            route_other_stream(top, *end);
}
