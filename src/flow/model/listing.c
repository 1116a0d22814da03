#include "flow/model/listing.h"

static const struct hwgate_edge *new_edge(struct arena *arena, const struct graph *graph,
                                          const struct port *to, const struct channel *channel)
{
    const struct port *from = to->origin;
    struct hwgate_edge edge = {from->node->name.text,
                               from->name,
                               to->node->name.text,
                               to->name,
                               public_id(from->node),
                               public_id(to->node),
                               channel ? channel->depth : stated_depth(graph, to)};
    return arena_copy(arena, &edge, 1, sizeof edge);
}

struct listing network_list(struct arena *arena, const struct graph *graph,
                            const struct network *network)
{
    size_t *first_slot = NEW_ARRAY(arena, size_t, graph->nodes.count + 1);
    EACH_NODE (node, graph)
        first_slot[node->id + 1] = first_slot[node->id] + node->inputs.count;
    struct listed_edge *slots =
        NEW_ARRAY(arena, struct listed_edge, first_slot[graph->nodes.count]);
    EACH (channel, network->channels) {
        const struct port *to = channel->to;
        if (!to || channel->is_tie)
            continue;
        struct listed_edge *slot =
            &slots[first_slot[to->node->id] + (size_t)(to - to->node->inputs.items)];
        PUSH(arena, slot->channels, channel);
    }

    struct listing listing = {0};
    EACH_NODE (node, graph) {
        EACH_INPUT (to, node) {
            struct listed_edge listed = *slots++;
            const struct channel *channel = listed.channels.count ? listed.channels.items[0] : NULL;
            if (!to->origin || !(channel || (node_is_hardware(node) && to->role == PORT_DATA)))
                continue;
            listed.edge = new_edge(arena, graph, to, channel);
            PUSH(arena, listing.edges, listed);
        }
    }
    struct map seen = {.arena = arena};
    EACH (schedule, network->schedules) {
        const struct node *node = (*schedule)->node;
        struct hwgate_unknown_schedule unknown = {node->name.text, public_id(node),
                                                  (*schedule)->unknown};
        if (unknown.reason && is_first_mention(&seen, node))
            PUSH(arena, listing.unknowns, arena_copy(arena, &unknown, 1, sizeof unknown));
    }
    return listing;
}
