/* What hwgate knows about the modules of MASE's library, beyond their stubs in rtl/. */
#ifndef HWGATE_DIALECTS_MASE_LIBRARY_H
#define HWGATE_DIALECTS_MASE_LIBRARY_H

/* How a node's parameters are named. */
enum naming {
    NAMING_OWN,  /* in neither of MASE's ways */
    NAMING_2023, /* IN_SIZE */
    NAMING_2024  /* DATA_IN_0_PARALLELISM_DIM_0 */
};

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

struct library_module {
    const char *name;
    const char *ops; /* the operators that it implements, separated by spaces */
    enum module_kind kind;
    enum module_format format;
};

const struct library_module *library_module_named(const char *name);

/* The module whose name this one is a typo of, or NULL. */
const struct library_module *library_module_meant(const char *name);

/* The module that MASE picks for an operator, or NULL. */
const struct library_module *library_module_for(const char *op_name);

#endif
