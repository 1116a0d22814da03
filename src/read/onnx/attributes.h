/* An ONNX node's attributes as settings. */
#ifndef HWGATE_READ_ONNX_ATTRIBUTES_H
#define HWGATE_READ_ONNX_ATTRIBUTES_H

#include "ir/report.h"
#include "read/onnx/model.h"

/* A subgraph becomes its index in the model. A tensor's value is left out. */
struct settings onnx_settings(struct arena *arena, const struct onnx_node *node);

/* NULL if the node has no such attribute, or it is no string. */
const char *onnx_string_attribute(const struct onnx_node *node, const char *name);

struct attribute_reader {
    struct findings *findings;
    const struct node *node;
    const char *op_name;
    const struct signature *signature;
};

/* Gives each setting that the operator takes its native name. An unusable value becomes "?". */
void onnx_read_attributes(const struct attribute_reader *r, const struct onnx_node *source,
                          struct settings *settings);

/* A Constant keeps no attributes, so no later rule would see their faults. */
void onnx_check_constant(const struct attribute_reader *r, const struct onnx_node *source);

#endif
