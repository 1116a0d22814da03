/* A network's edges and unknown nodes, in the public API's terms. */
#ifndef HWGATE_FLOW_MODEL_LISTING_H
#define HWGATE_FLOW_MODEL_LISTING_H

#include "flow/model/network.h"
#include "hwgate/flow.h"

struct listed_edge {
    const struct hwgate_edge *edge;
    /* One for each route that passes it. None for an operand from outside, which is always there.
     */
    LIST(const struct channel *) channels;
};

struct listing {
    LIST(struct listed_edge) edges; /* in file order */
    LIST(const struct hwgate_unknown_schedule *) unknowns;
};

struct listing network_list(struct arena *arena, const struct graph *graph,
                            const struct network *network);

static inline size_t public_id(const struct node *node)
{
    return node && node->position != NO_POSITION ? node->position : HWGATE_NO_NODE;
}

#endif
