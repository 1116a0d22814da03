/* Clocks and resets of the blocks on streams, and the clock domain at each end of a hop. */
#ifndef HWGATE_CROSSCHECK_TOP_CLOCKS_H
#define HWGATE_CROSSCHECK_TOP_CLOCKS_H

#include "crosscheck/top/context.h"

/* Where a clock starts: past buffers with no source, and past gates that have one clock. */
struct source_bit clock_source(struct top_context *top, struct net *pin);

/* Finds each block's clocks and resets, and those of the top level. */
void check_clocks_and_resets(struct top_context *top);

#endif
