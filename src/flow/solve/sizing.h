/* How deep each channel's buffer must be. */
#ifndef HWGATE_FLOW_SOLVE_SIZING_H
#define HWGATE_FLOW_SOLVE_SIZING_H

#include "flow/solve/scenario.h"

/* By channel. Only the last channel of an arm is given any depth. */
struct size *size_channels(struct arena *arena, const struct network *network,
                           const struct blocks *blocks, struct scenario scenario);

#endif
