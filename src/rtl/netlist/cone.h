/* The cone of logic behind some bits: all that has a say in them. */
#ifndef HWGATE_RTL_NETLIST_CONE_H
#define HWGATE_RTL_NETLIST_CONE_H

#include "rtl/netlist/slice.h"

enum cone_reach {
    CONE_THROUGH_REGISTERS = 1 << 0,
    CONE_THROUGH_BLOCKS = 1 << 1,
    CONE_OF_VALUES = 1 << 2 /* only what is moved there: no condition, index or arithmetic */
};

struct cone_register {
    const struct net *net;
    const struct drive *assignment; /* one of them */
};

struct cone {
    LIST(struct slice) pins;              /* at which it ends */
    LIST(struct cone_register) registers; /* that it meets, each once */
    bool is_incomplete;   /* it meets a black box that is no block, or an unreadable statement */
    struct net *undriven; /* one in it that nothing drives at all, or NULL */
    bool has_arithmetic;  /* or a comparison */
};

/* `reach` is a set of enum cone_reach. A trace from the same bits would end at the same pins. */
struct cone cone_of(struct hierarchy *hierarchy, struct operand operand, int64_t bits,
                    unsigned reach);

bool cone_has(const struct cone *cone, struct slice pin);

/* Whether a block hands the input on to the output as it is: it may store it and choose when, but
 * neither computes with it nor compares it. */
bool block_only_moves(struct hierarchy *hierarchy, struct slice input, struct slice output);

/* Sets is_live and is_used on every net. */
void mark_live_nets(struct hierarchy *hierarchy);

#endif
