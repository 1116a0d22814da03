/* What an ONNX operator takes and gives in each opset, from the rows of ops/signatures.def. */
#ifndef HWGATE_IR_SIGNATURE_H
#define HWGATE_IR_SIGNATURE_H

#include "base/map.h"
#include "ir/element.h"

enum {
    ANY_OPSET = 0,
    NEWEST_OPSET = 29
};

/* Numbered as in onnx.proto. */
enum attribute_kind {
    KIND_NONE,
    KIND_FLOAT,
    KIND_INT,
    KIND_STRING,
    KIND_TENSOR,
    KIND_GRAPH,
    KIND_FLOATS,
    KIND_INTS,
    KIND_STRINGS
};

/* An operand or a result. */
struct formal_port {
    element_set types;
    char variable; /* ports with the same letter have one type; 0 for none */
    bool is_optional, is_variadic;
};

typedef LIST(struct formal_port) formal_ports;

struct formal_attribute {
    const char *name;
    unsigned kinds;      /* a bit for each attribute_kind */
    const char *choices; /* the values of a string, as in "none tanh"; NULL for any */
    bool is_required;
};

struct signature {
    formal_ports operands, results;
    LIST(struct formal_attribute) attributes;
};

/* One operator's signatures, each parsed when it is first asked for. */
struct signatures {
    struct arena *arena;
    const struct signature_row *row;
    int first, last;  /* the opsets that have the operator */
    bool is_standard; /* other domains number their opsets apart, and get ANY_OPSET */
    const struct signature *parsed[NEWEST_OPSET + 1];
};

/* For a name such as onnx.Relu, or NULL. Start the index as an empty map with an arena. */
struct signatures *signatures_of(struct map *index, const char *op_name);

/* The opset is from first to last. ANY_OPSET gives no ports, and the attributes of all opsets, of
 * which those are required that each of them requires. */
const struct signature *signature_in(struct signatures *signatures, int opset);

/* NULL if there is none at that position, or by that name. */
const struct formal_port *formal_port_at(const formal_ports *ports, size_t position);
const struct formal_attribute *formal_attribute_named(const struct signature *signature,
                                                      const char *name);

/* ELEMENT_NONE for a number that this release does not know. */
enum element_type onnx_element_type(int64_t element);

/* "int", "floats". */
const char *attribute_kind_name(int64_t kind);

/* What the native format calls the attribute: "dtype" for "to". */
const char *formal_attribute_native_name(const char *op_name,
                                         const struct formal_attribute *formal);

#endif
