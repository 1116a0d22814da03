/* A graph as its streams see it: actors, at which a node's ports move together, and the channels
 * between them. The analysis and the simulation both start from this, and share nothing else. */
#ifndef HWGATE_FLOW_MODEL_NETWORK_H
#define HWGATE_FLOW_MODEL_NETWORK_H

#include <assert.h>

#include "flow/model/routes.h"
#include "flow/model/schedule.h"

#define NO_ACTOR UINT32_MAX

struct actor {
    const struct schedule *schedule; /* NULL for an input or an output of the hardware */
    int64_t beats;                   /* per frame; 0 if unknown */
    uint32_t input_count, output_count;
    struct channel **inputs, **outputs; /* which share one array */
};

/* The places of a channel's stores, in the order that a beat passes them. The edge's own buffer
 * comes just before the last. */
enum place {
    AT_PRODUCER,
    AT_CONVERTER,
    AT_CONSUMER,
    PLACE_COUNT
};

struct channel {
    uint32_t id;
    uint32_t source, target;                 /* actors */
    const struct port *from, *to;            /* either may be NULL at the boundary */
    const struct store *stores[PLACE_COUNT]; /* any may be NULL */
    int64_t beats;                           /* per frame through its buffer, or UNKNOWN */
    int64_t depth;                           /* of that buffer: as it is built, or else as stated */
    int64_t latency;                         /* of that buffer, or UNKNOWN */
    int64_t hidden;                          /* more depth that a library's block may have */
    int64_t unstated;                        /* more that a user's block or buffer may have */
    const struct built_buffer *unread;       /* a buffer whose depth is not known, or NULL */
    int64_t initial;                         /* beats in that buffer after reset */
    bool has_initial;
    /* A feedback edge ends at an actor of its own, which this channel of wires ties to the real
     * consumer's. So no channel runs backwards, and a loop is sized like a fork and a join. */
    bool is_tie;
    bool is_nominal; /* its beats stand for a length that is not known */
    bool is_known;   /* the beats of both of its ends are */
};

struct network {
    LIST(struct actor) actors;     /* each after those that feed it */
    LIST(struct channel) channels; /* in the order of their targets */
    LIST(struct schedule *) schedules;
    struct routes routes; /* each has its own copy of the actors that it passes */
    struct memo *memo;    /* may be NULL */
};

/* Whether any stream could meet itself, or another from the same source. This is quick. */
bool graph_has_fork(const struct graph *graph);

/* NULL if the graph has a cycle. `is_faulty` marks, by position, the nodes whose figures are not to
 * be trusted; it and `measured` may be NULL. */
struct network *network_build(struct arena *arena, const struct graph *graph,
                              const struct measurements *measured, const bool *is_faulty);

/* Puts the actors and the channels in order. Returns false if there is a cycle. */
bool network_sort(struct arena *arena, struct network *network);

/* By actor, its group among those with only wires between them, which move in the same cycle. The
 * groups are numbered in the order of their first actors, and counted. */
const uint32_t *network_wired_groups(struct arena *arena, const struct network *network,
                                     bool (*is_wires)(const void *context, const struct channel *),
                                     const void *context, uint32_t *count);

/* A FIFO or a fork is only ever as slow as its neighbours. */
static inline bool only_passes_on(const struct node *node)
{
    return node_is(node, OP_FIFO) || node_is(node, OP_FORK);
}

/* NULL if no node has known cycles. */
const struct schedule *network_slowest(const struct network *network);

static inline bool channel_has_no_store(const struct channel *channel)
{
    return !channel->stores[AT_PRODUCER] && !channel->stores[AT_CONVERTER] &&
           !channel->stores[AT_CONSUMER];
}

/* Whether the address is new to the set. A node or an edge is in a network once for each route. */
static inline bool is_first_mention(struct map *set, const void *address)
{
    struct map_entry *entry = map_entry(set, (const char *)&address, sizeof address);
    return entry->mark++ == 0;
}

/* The beats of buffer on the edge into the port. */
int64_t stated_depth(const struct graph *graph, const struct port *input);

/* Where the depth of a channel into a node is stated, or else where the edge is. */
static inline struct loc channel_loc(const struct channel *channel)
{
    const struct interface *interface = channel->to->interface;
    if (interface && interface->has_initial_beats && (channel->is_tie || !interface->fifo_depth))
        return interface->initial_loc;
    return interface && interface->fifo_depth ? interface->depth_loc : channel->to->from.loc;
}

static inline uint32_t far_end(const struct channel *channel, uint32_t actor)
{
    assert(channel);
    return channel->source == actor ? channel->target : channel->source;
}

static inline const struct node *actor_node(const struct network *network, uint32_t actor)
{
    const struct schedule *schedule =
        actor == NO_ACTOR ? NULL : network->actors.items[actor].schedule;
    return schedule ? schedule->node : NULL;
}

/* Channels that can hold each other up: any two in a block lie on one cycle, if direction is
 * ignored. They keep the network's order. */
struct block {
    struct channel **items;
    size_t count;
};

struct blocks {
    struct block *items;
    size_t count;
    struct block loose; /* the channels on no cycle */
};

struct blocks network_blocks(struct arena *arena, const struct network *network, bool known_only);

#endif
