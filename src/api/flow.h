#ifndef HWGATE_API_FLOW_H
#define HWGATE_API_FLOW_H

#include "api/options.h"

/* Does the flow tasks that the options ask for. */
void run_flow_tasks(hwgate_result *result, struct findings *findings, const struct graph *graph,
                    const hwgate_options *options);

#endif
