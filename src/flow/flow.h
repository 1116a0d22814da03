/* Deadlocks, FIFO depths and rates, from schedules alone. See docs/flow-design.md. */
#ifndef HWGATE_FLOW_FLOW_H
#define HWGATE_FLOW_FLOW_H

#include "hwgate/flow.h"
#include "ir/doubts.h"
#include "ir/measurements.h"

/* Reports what would hang in any graph of the model, and lists what it cannot tell. */
void flow_check(const struct run *run, const struct model *model);

/* Whether the finding is an error that stands, and that puts the beats or their timing in doubt. */
bool flow_is_held_off_by(const struct findings *findings, const struct finding *finding);

/* NULL if the graph has a cycle. `measured` may be NULL. */
const struct hwgate_sizing *flow_size(struct arena *arena, const struct graph *graph,
                                      const struct measurements *measured);

#endif
