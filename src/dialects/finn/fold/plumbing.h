/* A model that has its FIFOs and converters, taken back to before FINN inserted them. */
#ifndef HWGATE_DIALECTS_FINN_FOLD_PLUMBING_H
#define HWGATE_DIALECTS_FINN_FOLD_PLUMBING_H

#include "dialects/finn/layer.h"
#include "syntax/yaml_tree.h"

/* The graph must then be derived. */
void remove_plumbing(struct arena *arena, struct graph *graph);

/* Whether a folding file, not yet applied, is for the model without them. Such a file gives every
 * layer its inFIFODepths, names no FIFO or converter, and does not fit those that the model has. */
bool folding_replaces_plumbing(struct arena *arena, const struct graph *graph,
                               const struct tree *root);

#endif
