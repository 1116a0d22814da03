#ifndef HWGATE_DIALECTS_FINN_FOLD_FOLD_H
#define HWGATE_DIALECTS_FINN_FOLD_FOLD_H

#include "ir/folding.h"
#include "ir/graph.h"

struct folding_plan finn_fold(struct arena *arena, const struct model *model,
                              const struct folding_request *request);

#endif
