/* What the rules need to know of a layer's weights and thresholds, measured where they lie. */
#ifndef HWGATE_DIALECTS_FINN_CONSTANTS_H
#define HWGATE_DIALECTS_FINN_CONSTANTS_H

#include "ir/graph.h"
#include "read/onnx/model.h"

/* Records the measures as attributes of the layer; dialects/finn/layer.h names them. */
void finn_measure_constant(struct arena *arena, struct node *node, size_t input,
                           const struct onnx_tensor *tensor);

#endif
