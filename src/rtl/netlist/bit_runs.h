/* The wiring within one expression: selections, concatenations, patterns and inversions. */
#ifndef HWGATE_RTL_NETLIST_BIT_RUNS_H
#define HWGATE_RTL_NETLIST_BIT_RUNS_H

#include "rtl/netlist/hierarchy.h"

#define ALL_BITS (INT64_MAX / 4)

/* Neighbouring bits of an expression that come from one place. */
struct bit_run {
    enum {
        SELECTS_NET,
        SELECTS_CONSTANT,
        SELECTS_OPERATOR, /* or anything else that is not wiring */
        SELECTS_MISFIT    /* an array that Verilator has forced into another shape */
    } kind;
    struct operand from; /* the net, or the operator and its bit */
    int64_t length;      /* at least 1 */
    bool is_inverted;
    bool is_resized; /* by Verilator, because the widths differ */
    int value;       /* of a constant: 0, 1, or UNKNOWN */
};

struct bit_run select_bits(struct hierarchy *hierarchy, struct operand operand);

/* UNKNOWN for an expression that is not bits. */
int64_t expression_bits(struct hierarchy *hierarchy, const struct element *expression);

/* The value of an expression of constants and loop variables. Returns false if it has others. */
bool expression_value(struct hierarchy *hierarchy, const struct element *expression,
                      const struct loop_turn *turn, uint64_t *value);

/* The same place, with another expression or bit. */
static inline struct operand operand_at(struct operand place, const struct element *expression,
                                        int64_t bit)
{
    return (struct operand){NULL, bit, expression, place.scope, place.turn};
}

#endif
