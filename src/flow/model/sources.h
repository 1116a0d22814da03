/* The sources of a schedule. */
#ifndef HWGATE_FLOW_MODEL_SOURCES_H
#define HWGATE_FLOW_MODEL_SOURCES_H

#include "flow/model/schedule.h"

/* Returns false, and changes nothing, if the measurement does not cover the node's streams. */
bool schedule_as_measured(struct arena *arena, struct schedule *schedule,
                          const struct measured_node *measured);

/* Each returns NULL, or why it cannot give a schedule. */
const char *schedule_as_stated(struct arena *arena, struct schedule *schedule,
                               const struct stream_schedule *stated);
const char *schedule_from_library(struct arena *arena, struct schedule *schedule,
                                  const struct library_schedule *known);

/* A store with one figure for both cases. NULL if the dependence is not sound. */
struct store *store_new(struct arena *arena, struct dependence need, int64_t holds);

/* A block that must stop giving while it takes in the next row is that much slower. */
int64_t cycles_with_stalls(const struct dependence *need, int64_t holds);

/* One that passes beats on as they are, and holds this many. */
struct store *store_of_capacity(struct arena *arena, int64_t beats, int64_t capacity);

/* The beats that all of them have, or UNKNOWN. */
int64_t common_beats(const struct endpoints *endpoints);

#endif
