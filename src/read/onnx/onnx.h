/* ONNX models, FINN's among them. */
#ifndef HWGATE_READ_ONNX_ONNX_H
#define HWGATE_READ_ONNX_ONNX_H

#include "ir/graph.h"

/* Reads the first of the findings' sources. */
void onnx_read(struct findings *findings, struct graph *graph, struct bytes content);

#endif
