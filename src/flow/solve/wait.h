/* What one actor waits for at another, along the worst of some paths between them.
 *
 * A step against a channel is starved: a beat waits for those it is made from. A step along one is
 * blocked: a beat waits for room. A path that comes back to wait for itself is a deadlock.
 */
#ifndef HWGATE_FLOW_SOLVE_WAIT_H
#define HWGATE_FLOW_SOLVE_WAIT_H

#include "flow/model/network.h"
#include "flow/solve/curve.h"

struct wait {
    struct curve curve; /* with no pattern if there is no path */
    bool is_instant;    /* no register on it: the two beats may move in the same cycle */
    bool starts_blocked, ends_starved;
    uint32_t fork; /* the last actor at which the path turns from starved to blocked, or NO_ACTOR */
};

struct wait wait_on_wires(bool is_blocked);

/* The wait of a store's output for its input, and of its input for its output. NULL is wires. */
struct wait wait_for_input(struct budget *budget, const struct store *store, enum storage storage);
struct wait wait_for_output(struct budget *budget, const struct store *store, enum storage storage);

/* The same two for the buffer on an edge. */
struct wait wait_for_buffered_beat(bool falls_through);
struct wait wait_for_buffer(int64_t depth);

/* The wait for a beat on an edge that starts with so many. */
struct wait wait_for_later_beat(int64_t initial);

/* One path and then another. They meet at that fork, or at NO_ACTOR. */
struct wait wait_then(struct budget *budget, struct wait first, struct wait second, uint32_t fork);

/* Makes *worst the worse of the two at each beat. Returns whether it changed. */
bool wait_merge(struct budget *budget, struct wait *worst, struct wait other);

/* The buffer that keeps a path from a stream back to itself from being a deadlock. Below 0,
 * it is what the path has to spare. */
int64_t wait_depth_needed(struct budget *budget, struct wait loop);

#endif
