/* Runs a graph, built from behavioural stubs. Of src/flow it uses the network, never the sizing. */
#ifndef HWGATE_SIM_SIM_H
#define HWGATE_SIM_SIM_H

#include "hwgate/flow.h"
#include "ir/measurements.h"
#include "ir/report.h"
#include "rtl/verilator/run.h"

/* Reports a hang. NULL if the graph has a cycle. Fails the check if it cannot be simulated for
 * another reason, or Verilator cannot do it. */
const struct hwgate_simulation *simulate(struct findings *findings, const struct graph *graph,
                                         const struct measurements *measured,
                                         struct verilator verilator, uint32_t frames);

#endif
