/* Deadlocks and FIFO depths, from schedules alone. */
#ifndef HWGATE_FLOW_FLOW_H
#define HWGATE_FLOW_FLOW_H

#include "hwgate/flow.h"
#include "ir/report.h"

/* Reports what would hang in any graph of the model. Returns how many nodes it had to leave
 * unchecked, among them those that the findings put in doubt. */
size_t flow_check(struct findings *findings, const struct model *model);

/* Errors in what the beats mean, or in what things are called, leave their timing as it is. */
bool flow_is_spared_by(enum rule rule);

/* NULL if the graph has a cycle. */
const struct hwgate_sizing *flow_size(struct arena *arena, const struct graph *graph);

#endif
