/* The streams inside a drafted node, whose module no probe has looked into. */
#ifndef HWGATE_CROSSCHECK_TOP_INNER_STREAMS_H
#define HWGATE_CROSSCHECK_TOP_INNER_STREAMS_H

#include "crosscheck/top/context.h"

/* Warns where data is cut short at a pin, as when a wrapper does not pass its width down. */
void check_inner_streams(struct top_context *top);

#endif
