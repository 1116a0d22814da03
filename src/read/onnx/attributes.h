/* An ONNX node's attributes as settings. */
#ifndef HWGATE_READ_ONNX_ATTRIBUTES_H
#define HWGATE_READ_ONNX_ATTRIBUTES_H

#include "read/onnx/model.h"
#include "syntax/value.h"

/* A subgraph becomes its index in the model. A tensor's value is left out. */
struct settings onnx_settings(struct arena *arena, const struct onnx_node *node);

/* NULL if the node has no such attribute, or it is no string. */
const char *onnx_string_attribute(const struct onnx_node *node, const char *name);

#endif
