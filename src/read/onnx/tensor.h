/* ONNX's types, shapes and constants, as a port's. */
#ifndef HWGATE_READ_ONNX_TENSOR_H
#define HWGATE_READ_ONNX_TENSOR_H

#include "ir/report.h"
#include "read/onnx/model.h"

void onnx_describe_value(struct findings *findings, struct port *port,
                         const struct onnx_value_info *info);

/* Only the values of a small tensor are kept. */
void onnx_describe_constant(struct findings *findings, struct port *port,
                            const struct onnx_tensor *tensor);

/* The result of a Constant node, from whichever attribute holds it. False if none does. */
bool onnx_describe_literal(struct findings *findings, struct port *port,
                           const struct onnx_node *node);

/* Holds a constant against the type and shape that its graph declares for it. */
void onnx_check_declaration(struct findings *findings, struct port *port,
                            const struct onnx_value_info *info);

#endif
