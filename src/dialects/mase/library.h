/* What hwgate knows about the modules of MASE's library, beyond their stubs in rtl/. */
#ifndef HWGATE_DIALECTS_MASE_LIBRARY_H
#define HWGATE_DIALECTS_MASE_LIBRARY_H

#include "ir/graph.h"

enum module_kind {
    MODULE_LINEAR,
    MODULE_LANEWISE, /* lane i of each input makes lane i of each output */
    MODULE_ADDER,
    MODULE_BUFFER,
    MODULE_NORM,
    MODULE_ATTENTION,
    MODULE_BIT_FLATTEN, /* DiffLogic: a frame is one beat of single bits, whatever the types say */
    MODULE_BIT_GATES,
    MODULE_BIT_SUM
};

enum module_format {
    MODULE_ANY_FORMAT,
    MODULE_FIXED_POINT,
    MODULE_BLOCK_FORMAT,
    MODULE_BITS
};

struct mase_module {
    struct library_module module; /* first, so that a node can point at either */
    const char *ops;              /* the operators that it implements, separated by spaces */
    enum module_kind kind;
    enum module_format format;
};

/* NULL unless the node claims a module of the library. */
const struct mase_module *mase_module_of(const struct node *node);

static inline bool node_module_is(const struct node *node, enum module_kind kind)
{
    return mase_module_of(node) && mase_module_of(node)->kind == kind;
}

const struct mase_module *mase_module_named(const char *name);

/* The module whose name this one is a typo of, or NULL. */
const struct mase_module *mase_module_meant(const char *name);

/* The module that MASE picks for an operator, or NULL. */
const struct mase_module *mase_module_for(const char *op_name);

#endif
