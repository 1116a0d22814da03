/* Turns a graph whose nodes are FINN's layers into the one stream model. The graph may have come
 * from ONNX or from a native file. */
#ifndef HWGATE_DIALECTS_FINN_DERIVE_H
#define HWGATE_DIALECTS_FINN_DERIVE_H

#include "ir/doubts.h"

/* Recognises the layers by their operators, in every graph of the model. */
void finn_find_layers(struct arena *arena, struct model *model);

/* Sets the layers' ports from their attributes, and works out how far the build has got. */
void finn_derive(const struct run *run, struct model *model);

/* Sets one layer's ports and its schedule. */
void finn_describe_layer(const struct run *run, const struct graph *graph, struct node *node);

/* The last step of deriving a layer. */
void finn_derive_schedule(struct arena *arena, struct node *node);

#endif
