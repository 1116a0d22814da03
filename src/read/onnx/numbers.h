/* The values of an ONNX tensor, read where they lie. */
#ifndef HWGATE_READ_ONNX_NUMBERS_H
#define HWGATE_READ_ONNX_NUMBERS_H

#include "ir/details.h"
#include "read/onnx/model.h"
#include "syntax/protobuf.h"

struct onnx_number {
    double real;
    int64_t integer; /* exact, for the integer element types; otherwise 0 */
};

struct onnx_numbers {
    const struct onnx_encoding *encoding; /* NULL if the values cannot be read */
    struct bytes raw;
    struct proto_cursor fields, packed;
};

struct onnx_numbers onnx_numbers_of(const struct onnx_tensor *tensor);

/* The entries of a tensor with no raw_data. One may be several elements, or half a complex one. */
int64_t onnx_typed_count(const struct onnx_tensor *tensor);

/* Finds an entry of such a tensor of integers that has more bits than its type. */
bool onnx_has_oversized_entry(const struct onnx_tensor *tensor, int64_t *entry);

/* Returns false after the last value that the file really holds, which may be too soon. */
bool onnx_next_number(struct onnx_numbers *numbers, struct onnx_number *number);

/* As the `read` of a struct value_source. */
void onnx_read_values(const void *tensor, values_taker *take, void *context);

#endif
