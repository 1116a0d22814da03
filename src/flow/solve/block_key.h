#ifndef HWGATE_FLOW_SOLVE_BLOCK_KEY_H
#define HWGATE_FLOW_SOLVE_BLOCK_KEY_H

#include "flow/solve/scenario.h"

/* All that the depths of a block's channels follow from, as the key of a memo. */
struct bytes block_key(struct arena *arena, const struct block *block, struct scenario scenario);

#endif
