/* Runs a graph, built from behavioural stubs. Nothing here uses the analysis in src/flow. */
#ifndef HWGATE_VERILATOR_SIM_H
#define HWGATE_VERILATOR_SIM_H

#include "hwgate/flow.h"
#include "ir/graph.h"
#include "verilator/run.h"

/* Reports a hang. Fails the check if the graph cannot be simulated, or Verilator cannot do it. */
const struct hwgate_simulation *simulate(struct findings *findings, const struct graph *graph,
                                         struct verilator verilator, uint32_t frames);

#endif
