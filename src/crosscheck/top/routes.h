/* The way that each stream takes through the top level. */
#ifndef HWGATE_CROSSCHECK_TOP_ROUTES_H
#define HWGATE_CROSSCHECK_TOP_ROUTES_H

#include "crosscheck/top/context.h"

/* Adds a link for each edge of the graph, with the instances that lie on it for buffers, and one
 * for each stream that the graph omits. Marks the blocks that are on them. */
void find_routes(struct top_context *top);

#endif
