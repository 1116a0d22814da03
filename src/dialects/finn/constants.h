/* What the rules need to know of a layer's weights and thresholds. */
#ifndef HWGATE_DIALECTS_FINN_CONSTANTS_H
#define HWGATE_DIALECTS_FINN_CONSTANTS_H

#include "ir/graph.h"

/* Sets the statistics of the layer's stored inputs, where it has their values. */
void finn_measure_constants(struct arena *arena, struct graph *graph, const struct node *node);

/* Files that the first release wrote have the statistics among the layer's attributes. */
void finn_migrate_statistics(struct arena *arena, struct node *node);

/* Never NULL. */
const struct statistics *stored_statistics(const struct node *node, size_t input);

/* All of them, or none where the file keeps only their statistics. */
struct reals stored_values(struct arena *arena, const struct node *node, size_t input);

#endif
