/* An ONNX node's operator and attributes in the native format's terms, whatever its opset. */
#ifndef HWGATE_READ_ONNX_OPERATOR_H
#define HWGATE_READ_ONNX_OPERATOR_H

#include "read/onnx/model.h"
#include "syntax/value.h"

struct onnx_operator {
    const char *name; /* onnx.Conv, onnx.qonnx.Quant or constant; NULL if the node has none */
    struct settings attributes;
    onnx_strings inputs; /* in the order of the latest opset; empty where one is left out */
};

/* opset is the model's version of the standard domain. */
struct onnx_operator onnx_operator_of(struct arena *arena, const struct onnx_node *node,
                                      int64_t opset);

static inline bool onnx_is_standard_domain(const char *domain)
{
    return !*domain || str_equal(domain, "ai.onnx");
}

/* Those of FINN, QONNX and Brevitas, which have moved their operators between them. */
bool onnx_is_qonnx_domain(const char *domain);

#endif
