/* Depths from a timetable in which every actor moves evenly through each frame, and starts as soon
 * as its inputs allow. That takes linear time, and may ask for more than a freer one would. */
#ifndef HWGATE_FLOW_SOLVE_TIMETABLE_H
#define HWGATE_FLOW_SOLVE_TIMETABLE_H

#include "flow/solve/scenario.h"

struct timetable;

struct timetable *timetable_new(struct arena *arena, const struct network *network);

/* Sets depths that are enough to keep the block from deadlock. */
void timetable_safe_depths(struct timetable *timetable, const struct block *block,
                           struct scenario scenario, struct size *sizes);

/* By channel, the depths at which a frame should take no more than these cycles. */
int64_t *timetable_full_rate_depths(struct arena *arena, const struct network *network,
                                    int64_t cycles);

#endif
