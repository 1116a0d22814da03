/* Small pieces of one-bit logic as truth tables, over the pins and registers that they depend on.
 */
#ifndef HWGATE_RTL_NETLIST_FORMULA_H
#define HWGATE_RTL_NETLIST_FORMULA_H

#include "rtl/netlist/trace.h"

enum {
    MOST_VARIABLES = 10,
    TRUTH_WORDS = (1 << MOST_VARIABLES) / 64
};

/* Bit i is the value where variable v has bit v of i. */
struct truth {
    uint64_t words[TRUTH_WORDS];
};

/* What some truth tables share. Start one as {.hierarchy = hierarchy}. */
struct formulas {
    struct hierarchy *hierarchy;
    struct source_bit variables[MOST_VARIABLES];
    size_t count;
    bool is_too_large; /* so that the tables mean nothing */
};

/* The table of a bit that is read, through the gates that lie before it. */
struct truth truth_of(struct formulas *formulas, struct operand operand);

/* The table of a pin that drives. */
struct truth truth_of_pin(struct formulas *formulas, struct operand pin);

struct truth truth_of_constant(bool value);
struct truth truth_not(struct truth a);
struct truth truth_and(struct truth a, struct truth b);
bool truth_is_false(struct truth a);

static inline bool truth_implies(struct truth a, struct truth b)
{
    return truth_is_false(truth_and(a, truth_not(b)));
}

#endif
