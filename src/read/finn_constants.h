/* What the rules need to know of a layer's weights and thresholds, measured where they lie. */
#ifndef HWGATE_READ_FINN_CONSTANTS_H
#define HWGATE_READ_FINN_CONSTANTS_H

#include "ir/graph.h"
#include "read/onnx_model.h"

/* Records the measures as attributes of the layer; ir/finn_layer.h names them. */
void finn_measure_constant(struct arena *arena, struct node *node, size_t input,
                           const struct onnx_tensor *tensor);

#endif
