/* The depths of the FIFOs that FINN has still to insert: each port's planned_depth. */
#ifndef HWGATE_DIALECTS_FINN_FOLD_DEPTHS_H
#define HWGATE_DIALECTS_FINN_FOLD_DEPTHS_H

#include "dialects/finn/layer.h"

void forget_depths(struct graph *graph);

bool depths_keep_rate(struct arena *arena, const struct graph *graph);

/* Until the slowest layer sets the rate. None gets shallower. */
void deepen_fifos(struct arena *arena, struct graph *graph);

/* Makes the FIFOs of a layer as deep as those of another, which may get its entry. */
void cover_depths(const struct node *node, const struct node *other);

/* Per frame; UNKNOWN if the frames are too long to work that out in a moment. */
int64_t cycles_at_depths(struct arena *arena, const struct graph *graph);

/* Adds the edits for a layer's two lists of depths: for both, or for those that it has outgrown. */
void edit_depths(struct finding *holder, const struct node *node, bool states_all);

#endif
