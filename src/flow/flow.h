/* Deadlocks and FIFO depths, from schedules alone. */
#ifndef HWGATE_FLOW_FLOW_H
#define HWGATE_FLOW_FLOW_H

#include "hwgate/flow.h"
#include "ir/graph.h"

/* Reports what would hang. Returns how many nodes it had to leave unchecked. */
size_t flow_check(struct findings *findings, const struct graph *graph);

/* NULL if the graph has a cycle. */
const struct hwgate_sizing *flow_size(struct arena *arena, const struct graph *graph);

#endif
