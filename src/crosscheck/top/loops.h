/* No valid or ready depends on itself with no register on the way. */
#ifndef HWGATE_CROSSCHECK_TOP_LOOPS_H
#define HWGATE_CROSSCHECK_TOP_LOOPS_H

#include "crosscheck/top/context.h"

void check_combinational_loops(struct top_context *top);

#endif
