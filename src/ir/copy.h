/* Copying a model that has been read and not yet derived. */
#ifndef HWGATE_IR_COPY_H
#define HWGATE_IR_COPY_H

#include "ir/graph.h"

/* Edits and deriving leave the original as it is. The copy borrows its text and its constants. */
struct model *model_copy(struct arena *arena, const struct model *original);

/* Its inputs keep their producers. */
void node_copy(struct arena *arena, struct node *node, const struct node *original);

#endif
