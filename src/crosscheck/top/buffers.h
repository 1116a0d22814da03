/* The instances on an edge are buffers, and as deep as the graph says. */
#ifndef HWGATE_CROSSCHECK_TOP_BUFFERS_H
#define HWGATE_CROSSCHECK_TOP_BUFFERS_H

#include "crosscheck/top/context.h"

/* Returns the finding or the unchecked entry for the first that is no buffer, or NULL. */
struct finding *check_only_buffers(struct top_context *top, const struct top_link *link);

/* Sets each buffer's depth, and hands the sum to the flow analysis. */
struct finding *check_depth(struct top_context *top, struct top_link *link);

#endif
