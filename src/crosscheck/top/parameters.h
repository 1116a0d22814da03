/* An instance's parameters against those that the graph gives its node. */
#ifndef HWGATE_CROSSCHECK_TOP_PARAMETERS_H
#define HWGATE_CROSSCHECK_TOP_PARAMETERS_H

#include "crosscheck/top/context.h"

void check_instance_parameters(struct top_context *top, const struct instance *instance);

#endif
