/* Operators, as rows of ops.def. */
#ifndef HWGATE_IR_OP_H
#define HWGATE_IR_OP_H

#include "base/map.h"
#include "ir/constraint.h"

enum op_trait {
    OP_BOUNDARY = 1 << 0,    /* an input, output or constant of the graph */
    OP_ELEMENTWISE = 1 << 1, /* works on each lane alone, so the order of elements is no matter */
    OP_KEEPS_TYPE = 1 << 2,
    OP_KEEPS_PRECISION = 1 << 3,
    OP_NOT_NEGATIVE = 1 << 4,
    OP_REORDERS = 1 << 5,
    OP_SELECTS = 1 << 6,       /* one input of several is live, under any index */
    OP_READS_NO_DATA = 1 << 7, /* looks at its operand's metadata only */
    OP_TAKES_FACTOR = 1 << 8,  /* a number may stand between its two operands: add(x, 2, y) */
    OP_COPIES = OP_ELEMENTWISE | OP_KEEPS_TYPE | OP_KEEPS_PRECISION
};

enum shape_rule {
    SHAPE_UNCHECKED, /* hwgate has no rule for it, and says so in the summary */
    SHAPE_FREE,      /* any shape is right */
#define SHAPE(id, function) SHAPE_##id,
#include "ir/shape_rules.def"
#undef SHAPE
    SHAPE_RULE_COUNT
};

/* How the values of a small integer result follow, where its shape rule does not work them out. */
enum fold {
    FOLD_NOTHING,
    FOLD_COPY,
    FOLD_NEGATE,
    FOLD_ADD,
    FOLD_SUBTRACT,
    FOLD_MULTIPLY,
    FOLD_DIVIDE,
    FOLD_RANK,
    FOLD_COUNT
};

enum transfer {
    TRANSFER_UNKNOWN,
#define TRANSFER(id, function) TRANSFER_##id,
#include "ir/transfers.def"
#undef TRANSFER
};

enum op_id {
#define OP(id, ...) OP_##id,
#define ALSO(...)
#include "ir/ops.def"
#undef ALSO
#undef OP
    OP_COUNT
};

struct arity {
    size_t fewest, most;
};

struct op {
    const char *names; /* separated by spaces */
    struct arity inputs, results;
    enum op_id id;
    enum shape_rule shape;
    unsigned traits;
    enum fold folds;
    enum transfer transfer;
    const char *tflite, *onnx, *torch; /* its names there; a graph writes tflite.ADD */
    const char *operands;              /* their names by position; "input" if NULL */
    const char *defaults;              /* name=value, for attributes left out under those names */
    const char *pattern;               /* of SHAPE_PATTERN: see infer/pattern.c */
    const char *unchecked; /* what no rule holds against its operands, such as "axes"; or NULL */
    const struct constraint *constraints; /* NULL, or ended by CONSTRAINT_END */
};

/* The position of the operand with this name, or -1. */
int op_operand_position(const struct op *op, const char *name);

/* Fills a map from each name, such as relu or onnx.Relu, to its struct op. */
void ops_index(struct map *by_name);

/* The operator name that this one is a typo of, or NULL. */
const char *op_name_meant(struct arena *arena, const char *name);

#endif
