#ifndef HWGATE_DIALECTS_FINN_FOLD_FOLD_H
#define HWGATE_DIALECTS_FINN_FOLD_FOLD_H

#include "ir/folding.h"
#include "ir/graph.h"

struct folding_plan finn_fold(struct arena *arena, const struct model *model,
                              const struct folding_request *request);

/* By node, the key of its entry in a folding file; NULL for a node that is no layer. */
const char *const *finn_folding_keys(struct arena *arena, const struct graph *graph);

#endif
