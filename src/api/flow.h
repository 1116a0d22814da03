#ifndef HWGATE_API_FLOW_H
#define HWGATE_API_FLOW_H

#include "api/options.h"
#include "ir/doubts.h"

/* Does the flow tasks that the options ask for. */
void run_flow_tasks(hwgate_result *result, const struct run *run, const struct graph *graph,
                    const hwgate_options *options, struct comparison *rtl);

#endif
