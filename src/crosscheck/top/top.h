/* Holds a top level against the graph, and says what was found in it. */
#ifndef HWGATE_CROSSCHECK_TOP_TOP_H
#define HWGATE_CROSSCHECK_TOP_TOP_H

#include "crosscheck/modules/comparison.h"
#include "crosscheck/top/top_level.h"

/* The nodes have been held against their modules. Returns NULL if it does not elaborate. */
const struct top_level *check_top(struct comparison *c, const char *path);

#endif
