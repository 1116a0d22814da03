/* The two generations of MASE's parameter names: IN_SIZE, and DATA_IN_0_PARALLELISM_DIM_0. */
#ifndef HWGATE_DIALECTS_MASE_NAMING_H
#define HWGATE_DIALECTS_MASE_NAMING_H

#include "ir/graph.h"

extern const struct naming naming_2023, naming_2024;

/* NULL if the node's parameters are named in neither way. */
const struct naming *naming_of(const struct node *node);

#endif
