/* The lanes of a graph that must be equal: along its edges, and within its nodes. */
#ifndef HWGATE_FIX_LANE_GROUPS_H
#define HWGATE_FIX_LANE_GROUPS_H

#include "diag/result.h"

enum {
    MOST_CANDIDATES = 4
};

/* A group that is in dispute, and the ways to settle it, the likeliest first. */
struct lane_group {
    enum rule rule;
    struct edits candidates[MOST_CANDIDATES];
    size_t count;
};

struct lane_groups {
    struct lane_group *items;
    size_t count, capacity;
};

/* Whether an error of this rule may be settled by other lanes. */
bool rule_is_about_lanes(enum rule rule);

/* The edits borrow from the result. `is_pinned` marks, by position, the nodes that must keep their
 * lanes. */
struct lane_groups disputed_lane_groups(struct arena *arena, const hwgate_result *result,
                                        const bool *is_pinned);

#endif
