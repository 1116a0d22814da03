/* The cases that a network is sized for. */
#ifndef HWGATE_FLOW_SOLVE_SCENARIO_H
#define HWGATE_FLOW_SOLVE_SCENARIO_H

#include "flow/model/network.h"

/* The buffers that are taken as given. */
enum baseline {
    AS_STATED,
    WITHOUT_EDGE_BUFFERS,
    WITHOUT_ANY_FIFO /* FIFO nodes are taken out as well */
};

struct scenario {
    enum storage storage; /* of a library's blocks */
    enum storage unknown; /* of those whose figures nothing states */
    enum baseline baseline;
};

static inline enum storage storage_of(const struct store *store, struct scenario scenario)
{
    return store && store->is_guess ? scenario.unknown : scenario.storage;
}

struct size {
    int64_t depth; /* the least that is safe, once earlier joins have theirs */
    int64_t spare; /* where that is 0, the beats that the arm could lose */
    uint32_t fork; /* where the arm that needs it parts from the one that it waits for */

    /* The arithmetic was cut short. With the least storage the depth is then enough but may not be
     * the least; with the most, it is needed but may not be enough. */
    bool is_bound;
};

static inline int64_t given_depth(const struct channel *channel, struct scenario scenario)
{
    return scenario.baseline == AS_STATED ? smaller_of(channel->depth, MAX_BEATS)
                                          : channel->initial;
}

static inline const struct store *given_store(const struct channel *channel, enum place place,
                                              struct scenario scenario)
{
    const struct store *store = channel->stores[place];
    return store && store->is_fifo && scenario.baseline == WITHOUT_ANY_FIFO ? NULL : store;
}

/* The block's channels from `first` on that have the same target. */
static inline struct block channels_to_one_actor(const struct block *block, size_t first)
{
    assert(block->items && first < block->count);
    struct block group = {block->items + first, 1};
    while (first + group.count < block->count &&
           group.items[group.count]->target == group.items[0]->target)
        group.count++;
    return group;
}

#endif
