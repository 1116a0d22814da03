/* Follows a bit back along its wires, through any depth of hierarchy, to what drives it. */
#ifndef HWGATE_RTL_NETLIST_TRACE_H
#define HWGATE_RTL_NETLIST_TRACE_H

#include "rtl/netlist/hierarchy.h"

enum source_kind {
    SOURCE_NONE,
    SOURCE_PIN, /* of a block or a black box, or an input of the top level */
    SOURCE_CONSTANT,
    SOURCE_LOGIC,
    SOURCE_REGISTER,
    SOURCE_SEVERAL,
    SOURCE_MISFIT,
    SOURCE_UNREADABLE
};

struct source_bit {
    enum source_kind kind;
    struct operand at; /* the pin, the net that logic drives, or else the operator */
    int64_t length;    /* so many bits from the one traced come from there, in order */
    bool is_inverted;
    int value;                   /* of a constant, as it arrives: 0, 1 or UNKNOWN */
    const struct element *place; /* the first assignment on the way back, or NULL */
    bool is_resized;  /* on the way, two widths meet that differ, with no cast or selection */
    bool is_reversed; /* on the way, arrays meet whose indices run in opposite directions */
};

/* Ends at the first pin of a block, other than the one that it starts at. */
struct source_bit trace(struct hierarchy *hierarchy, struct operand operand);

/* Goes through blocks too. */
struct source_bit trace_deep(struct hierarchy *hierarchy, struct operand operand);

static inline struct operand net_bit(struct net *net, int64_t bit)
{
    return (struct operand){.net = net, .bit = bit};
}

/* A black box that is no block is logic too, of which nothing is known. */
static inline bool source_is_logic(struct source_bit source)
{
    return source.kind == SOURCE_LOGIC || source.kind == SOURCE_REGISTER ||
           source.kind == SOURCE_UNREADABLE ||
           (source.kind == SOURCE_PIN && source.at.net->owner->is_opaque &&
            !source.at.net->owner->is_block);
}

/* Whether the two are one bit of one net, or of one operator. */
bool same_bit(struct operand a, struct operand b);

#endif
