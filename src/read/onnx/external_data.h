/* Tensors whose bytes are in files beside the model. Only those that a check needs are read. */
#ifndef HWGATE_READ_ONNX_EXTERNAL_DATA_H
#define HWGATE_READ_ONNX_EXTERNAL_DATA_H

#include "ir/report.h"
#include "read/graph_file.h"
#include "read/onnx/model.h"

struct external_data {
    struct findings *findings;
    const struct graph_file *model;
    struct map files; /* by location */
};

struct external_range {
    struct data_file *file;
    int64_t offset, length;
};

/* Does nothing for a tensor that holds its own data. Data that cannot be had is not-checked. */
void onnx_find_external_data(struct external_data *external, struct onnx_tensor *tensor);
void onnx_need_values(struct external_data *external, struct onnx_tensor *tensor);

#endif
