/* Holds a generated top level against the graph. */
#ifndef HWGATE_VERILATOR_TOP_H
#define HWGATE_VERILATOR_TOP_H

#include "verilator/comparison.h"

/* The nodes have been held against their modules. */
void check_top(struct comparison *c, const char *path);

#endif
