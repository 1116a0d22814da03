/* FINN's folding files: JSON that overwrites the attributes of layers, by node name. */
#ifndef HWGATE_DIALECTS_FINN_FOLDING_FOLDING_H
#define HWGATE_DIALECTS_FINN_FOLDING_FOLDING_H

#include "ir/graph.h"

/* Each attribute that it sets keeps its place in that file. */
void finn_apply_folding(struct findings *findings, struct model *model, const char *path,
                        struct bytes text);

#endif
