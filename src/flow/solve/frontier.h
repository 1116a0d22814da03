/* The part of a block that has been sized, reduced to the waits between the actors that matter yet.
 * An actor whose channels have all been linked is replaced by the paths through it. */
#ifndef HWGATE_FLOW_SOLVE_FRONTIER_H
#define HWGATE_FLOW_SOLVE_FRONTIER_H

#include "flow/solve/wait.h"

struct link;

/* The worst wait that a search has found for a vertex by way of one link or arm. */
struct arrival {
    const void *way;
    struct wait wait;
};

struct vertex {
    uint32_t actor;
    bool is_fork;
    uint32_t pending; /* channels from it that are not linked yet */
    LIST(struct link *) links;

    /* Of the search under way. */
    uint32_t search, changes;
    bool is_expanded;
    struct wait reached;
    LIST(struct arrival) arrivals;
};

struct frontier {
    struct budget *budget;
    /* A path that turns back along its own arm is no loop. That matters only where a store needs
     * more than it has room for: a bound on an unknown block, or one with no register. */
    bool avoids_turning_back;
    uint32_t search;
    LIST(struct vertex *) queue;
    LIST(struct link *) region;
};

/* Adds an arm. One that joins the same two vertices as another is merged with it. */
void frontier_link(struct frontier *frontier, struct vertex *source, struct vertex *target,
                   struct wait starved, struct wait blocked);

/* Replaces the vertex by the paths through it if that pays, and then its neighbours likewise. */
void frontier_shrink(struct frontier *frontier, struct vertex *vertex);

/* Finds the worst wait of a join for each of the vertices that feed it: begin, give the direct wait
 * along each of its arms, and finish. Then ask for each arm's source; the answer has no
 * pattern if no other arm leads there. */
void frontier_begin_search(struct frontier *frontier);
void frontier_reach(struct frontier *frontier, struct vertex *vertex, const void *arm,
                    struct wait wait);
void frontier_finish_search(struct frontier *frontier);
struct wait frontier_reached(struct frontier *frontier, const struct vertex *vertex,
                             const void *arm);

#endif
