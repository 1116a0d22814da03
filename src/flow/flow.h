/* Deadlocks, FIFO depths and rates, from schedules alone. See docs/flow-design.md. */
#ifndef HWGATE_FLOW_FLOW_H
#define HWGATE_FLOW_FLOW_H

#include "hwgate/flow.h"
#include "ir/doubts.h"
#include "ir/measurements.h"

/* The beats that may be worked out one by one for a rate: a few seconds' worth, and a moment's. */
#define FLOW_FULL_BUDGET (INT64_C(1) << 27)
#define FLOW_QUICK_BUDGET (INT64_C(1) << 23)

struct flow_target {
    int64_t cycles;   /* per frame, at most */
    const char *text; /* as a message gives it */
};

/* Reports what would hang or lose beats in any graph of the model, and lists what it cannot tell.
 * The target may be NULL. */
void flow_check(const struct run *run, const struct model *model, const struct flow_target *target);

/* Whether the finding is an error that stands, and that puts the beats or their timing in doubt. */
bool flow_is_held_off_by(const struct findings *findings, const struct finding *finding);

/* NULL if the graph has a cycle. `measured` may be NULL. */
const struct hwgate_sizing *flow_size(struct arena *arena, const struct graph *graph,
                                      const struct measurements *measured, int64_t budget);

#endif
