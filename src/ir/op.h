/* Operators, as rows of ops.def. */
#ifndef HWGATE_IR_OP_H
#define HWGATE_IR_OP_H

#include "base/map.h"

enum op_trait {
    OP_BOUNDARY = 1 << 0,    /* an input, output or constant of the graph */
    OP_ELEMENTWISE = 1 << 1, /* works on each lane alone, so the order of elements is no matter */
    OP_KEEPS_TYPE = 1 << 2,
    OP_KEEPS_PRECISION = 1 << 3,
    OP_NOT_NEGATIVE = 1 << 4,
    OP_REORDERS = 1 << 5,
    OP_SELECTS = 1 << 6,       /* one input of several is live, under any index */
    OP_READS_NO_DATA = 1 << 7, /* looks at its operand's metadata only */
    OP_COPIES = OP_ELEMENTWISE | OP_KEEPS_TYPE | OP_KEEPS_PRECISION
};

enum shape_rule {
    SHAPE_UNCHECKED, /* hwgate has no rule for it, and says so in the summary */
    SHAPE_FREE,      /* any shape is right */
    SHAPE_SAME,
    SHAPE_SAME_COUNT,
    SHAPE_BROADCAST,
    SHAPE_LINEAR,
    SHAPE_MATMUL
};

enum op_id {
#define OP(id, ...) OP_##id,
#include "ir/ops.def"
#undef OP
    OP_COUNT
};

struct arity {
    size_t fewest, most;
};

struct op {
    enum op_id id;
    const char *names; /* separated by spaces */
    struct arity inputs, results;
    enum shape_rule shape;
    unsigned traits;
};

/* Fills a map from each name to its struct op. */
void ops_index(struct map *by_name);

/* The operator name that this one is a typo of, or NULL. */
const char *op_name_meant(struct arena *arena, const char *name);

#endif
