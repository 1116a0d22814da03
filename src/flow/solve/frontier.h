/* The part of a block that has been sized, reduced to the waits between the hubs that matter yet.
 * A hub whose channels have all been linked is replaced by the paths through it. */
#ifndef HWGATE_FLOW_SOLVE_FRONTIER_H
#define HWGATE_FLOW_SOLVE_FRONTIER_H

#include "flow/solve/wait.h"

struct link;

struct vertex {
    uint32_t hub;
    bool is_fork;
    uint32_t pending; /* channels from it that are not linked yet */
    LIST(struct link *) links;

    /* Of the search under way. */
    uint32_t search, changes;
    bool is_expanded;
    struct wait reached;
};

struct frontier {
    struct effort *effort;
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
 * along each of its arms, and finish. The answers are then in `reached`. */
void frontier_begin_search(struct frontier *frontier);
void frontier_reach(struct frontier *frontier, struct vertex *vertex, struct wait wait);
void frontier_finish_search(struct frontier *frontier);

#endif
