/* Holds a generated top level against the graph. */
#ifndef HWGATE_CROSSCHECK_TOP_TOP_H
#define HWGATE_CROSSCHECK_TOP_TOP_H

#include "crosscheck/modules/comparison.h"

/* The nodes have been held against their modules. */
void check_top(struct comparison *c, const char *path);

#endif
