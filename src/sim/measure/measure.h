/* Runs the user's modules and top level, reports what goes wrong, and records what is measured. */
#ifndef HWGATE_SIM_MEASURE_MEASURE_H
#define HWGATE_SIM_MEASURE_MEASURE_H

#include "crosscheck/modules/comparison.h"
#include "hwgate/flow.h"
#include "sim/measure/request.h"

/* Fills c->measurements. Returns the run of the top level, or NULL if there is none. */
struct top_run *measure_design(struct comparison *c, const struct measure_request *request);

/* Call it after the flow analysis, whose finding for a hang says more. Returns the run's figures,
 * or NULL if it has none. */
const struct hwgate_simulation *conclude_top_run(struct comparison *c, struct top_run *run);

#endif
