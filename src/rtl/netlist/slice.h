/* A part of a net. */
#ifndef HWGATE_RTL_NETLIST_SLICE_H
#define HWGATE_RTL_NETLIST_SLICE_H

#include "rtl/netlist/hierarchy.h"

/* Neighbouring bits of a net. */
struct slice {
    struct net *net; /* NULL for none */
    int64_t low, bits;
};

static inline bool slices_overlap(struct slice a, struct slice b)
{
    return a.net && a.net == b.net && a.low < b.low + b.bits && b.low < a.low + a.bits;
}

/* The select that follows the net's name in Verilog: "[15:8]", "[1]", or nothing for all of it. */
const char *slice_select(struct arena *arena, struct slice slice);

#endif
