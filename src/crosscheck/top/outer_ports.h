/* Which of the top level's ports stands for which of the graph's inputs and outputs. The graph does
 * not say, so only names and numbers can show that two are swapped. */
#ifndef HWGATE_CROSSCHECK_TOP_OUTER_PORTS_H
#define HWGATE_CROSSCHECK_TOP_OUTER_PORTS_H

#include "crosscheck/top/context.h"

void check_outer_ports(struct top_context *top);

#endif
