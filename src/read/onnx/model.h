/* An ONNX file as plain structures. Tensor data stays where it is in the file. */
#ifndef HWGATE_READ_ONNX_MODEL_H
#define HWGATE_READ_ONNX_MODEL_H

#include "ir/signature.h"

enum {
    ONNX_NESTING_LIMIT = 32 /* of subgraphs */
};

enum onnx_element {
    ONNX_UNDEFINED,
    ONNX_FLOAT,
    ONNX_UINT8,
    ONNX_INT8,
    ONNX_UINT16,
    ONNX_INT16,
    ONNX_INT32,
    ONNX_INT64,
    ONNX_STRING,
    ONNX_BOOL,
    ONNX_FLOAT16,
    ONNX_DOUBLE,
    ONNX_UINT32,
    ONNX_UINT64,
    ONNX_COMPLEX64,
    ONNX_COMPLEX128
};

typedef LIST(int64_t) onnx_integers;
typedef LIST(const char *) onnx_strings;

struct onnx_entry {
    const char *key, *value;
};

struct onnx_tensor {
    const char *name;
    int64_t element; /* an onnx_element, or a newer one */
    onnx_integers dims;
    struct bytes message; /* all of it, for the typed data fields */
    struct bytes raw;     /* NULL data if there is no raw_data */
    bool is_sparse;       /* so its values are not read */
    bool is_external;     /* its raw_data is in a file that the entries name */
    LIST(struct onnx_entry) external_entries;
    struct external_range *external; /* set once that has been found */
};

/* The fields of TypeProto. */
enum onnx_type {
    ONNX_NO_TYPE,
    ONNX_TENSOR_TYPE,
    ONNX_SEQUENCE_TYPE = 4,
    ONNX_MAP_TYPE,
    ONNX_OPTIONAL_TYPE = 9
};

struct onnx_value_info {
    const char *name;
    enum onnx_type type;
    bool has_shape;
    int64_t element;
    onnx_integers dims; /* UNKNOWN where symbolic or absent; a stated negative size is kept */
};

/* A single number or string is a list of one. */
struct onnx_attribute {
    const char *name;
    int64_t kind;      /* an attribute_kind, or one whose value is not read */
    int64_t kind_held; /* by the field that has the value, if one has */
    onnx_integers integers;
    LIST(float) floats;
    onnx_strings strings;
    struct onnx_tensor *tensor;
    struct onnx_graph *graph;
};

struct onnx_node {
    const char *name, *op_type, *domain; /* empty if absent, like every string here */
    onnx_strings inputs, outputs;
    LIST(struct onnx_attribute) attributes;
};

struct onnx_annotation {
    const char *tensor_name;
    LIST(struct onnx_entry) entries;
};

typedef LIST(struct onnx_value_info) onnx_value_infos;

struct onnx_graph {
    size_t index; /* in the model */
    const char *name;
    LIST(struct onnx_node) nodes;
    LIST(struct onnx_tensor) initializers;
    onnx_value_infos inputs, outputs, value_infos;
    LIST(struct onnx_annotation) annotations;
    LIST(struct onnx_entry) metadata;
};

struct onnx_opset {
    const char *domain;
    int64_t version;
};

struct onnx_model {
    int64_t ir_version;               /* 0 if absent */
    LIST(struct onnx_graph *) graphs; /* the main one, then subgraphs after their parents */
    LIST(struct onnx_opset) opsets;
    LIST(struct onnx_entry) metadata;
};

/* ONNX has no magic number, so this goes by how the bytes start or by whether they parse. */
bool onnx_is_model(struct bytes content);

/* Fails the check, with the byte and the cause, if the file is damaged. */
struct onnx_model *onnx_decode(struct arena *arena, const char *file_name, struct bytes content);

#endif
