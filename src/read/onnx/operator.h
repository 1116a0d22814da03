/* An ONNX node's operator and attributes in the native format's terms, whatever its opset. */
#ifndef HWGATE_READ_ONNX_OPERATOR_H
#define HWGATE_READ_ONNX_OPERATOR_H

#include "ir/report.h"
#include "read/onnx/model.h"

struct onnx_operator {
    const char *name; /* onnx.Conv, onnx.qonnx.Quant or constant; NULL if the node has none */
    struct settings attributes;
    onnx_strings inputs; /* in the order of the latest opset; empty where one is left out */
};

/* The model's version of the standard domain. */
struct standard_opset {
    int64_t version;
    bool is_binding;       /* else the form that an operator has in any opset will do */
    struct map signatures; /* see signatures_of */
};

/* Reports the faults of attributes that only the file shows, such as a float for an int. */
struct onnx_operator onnx_operator_of(struct findings *findings, struct standard_opset *opset,
                                      const struct node *node, const struct onnx_node *source);

static inline bool onnx_is_standard_domain(const char *domain)
{
    return !*domain || str_equal(domain, "ai.onnx");
}

/* Those of FINN, QONNX and Brevitas, which have moved their operators between them. */
bool onnx_is_qonnx_domain(const char *domain);

#endif
