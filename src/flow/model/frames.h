/* The beats in a frame, where a graph states them only in part. */
#ifndef HWGATE_FLOW_MODEL_FRAMES_H
#define HWGATE_FLOW_MODEL_FRAMES_H

#include "flow/model/schedule.h"

/* Stands for a length that varies: longer than any lookahead or FIFO that does not depend on it. */
#define NOMINAL_LENGTH (INT64_C(15) << 16)

/* Gives beats to the endpoints that have none, and notes what that assumes. */
void frames_assume_beats(struct schedule *schedule);

#endif
