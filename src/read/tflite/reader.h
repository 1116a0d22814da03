/* What the parts of the TFLite reader share. */
#ifndef HWGATE_READ_TFLITE_READER_H
#define HWGATE_READ_TFLITE_READER_H

#include "read/software_node.h"
#include "syntax/flatbuffer.h"

struct tflite_opcode {
    const char *name; /* such as tflite.ADD */
    bool is_custom;
    const struct tflite_options *options; /* NULL if none are read */
};

struct tflite_reader {
    struct arena *arena;
    struct findings *findings;
    struct map ops;
    bool is_circle;
    bool is_compressed; /* so that a buffer's size says nothing of its tensor's */
    LIST(struct tflite_opcode) opcodes;
    LIST(struct bytes) buffers;
};

struct tflite_tensor {
    const char *name; /* NULL if it has none */
    int64_t type;
    uint64_t buffer;
    struct flat_vector shape, signature;
    struct flat_vector scales, zero_points;
    int64_t quantised_axis;
    bool has_rank, is_variable;
    bool is_constant;
    bool is_encoded; /* sparse, compressed or in another file */
};

/* tflite_names.c */

/* NULL for a code that is newer than this reader. */
const char *tflite_builtin_name(const struct tflite_reader *r, int64_t code);
bool tflite_is_builtin_name(const char *name);

/* ELEMENT_NONE if the format has no such type. */
enum element_type tflite_element(const struct tflite_reader *r, int64_t type);

/* tflite_tensor.c */

struct tflite_tensor tflite_open_tensor(const struct tflite_reader *r, struct flat_table table);
bool tflite_tensor_is_empty(const struct tflite_tensor *tensor);

/* Gives a result the tensor's type, shape and details, and reports what is wrong with them. */
void tflite_describe(struct tflite_reader *r, struct port *port,
                     const struct tflite_tensor *tensor);

/* tflite_options.c */

const struct tflite_options *tflite_options_of(const char *builtin_name);

/* Turns an operator's options into attributes. Its operands must be connected. */
void tflite_read_options(struct tflite_reader *r, struct node *node,
                         const struct tflite_options *options, struct flat_table operation);

/* tflite_subgraph.c */

/* Returns the number of its tensors. */
size_t tflite_read_subgraph(struct tflite_reader *r, struct graph *graph, struct flat_table table);

#endif
