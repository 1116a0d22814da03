/* ONNX models, with or without a flow's hardware operators. */
#ifndef HWGATE_READ_ONNX_ONNX_H
#define HWGATE_READ_ONNX_ONNX_H

#include "ir/report.h"
#include "read/graph_file.h"

/* Reads the first of the findings' sources. */
void onnx_read(struct findings *findings, struct graph *graph, dialect_table dialects,
               const struct graph_file *file);

#endif
