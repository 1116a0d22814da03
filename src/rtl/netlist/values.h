/* What the netlist's constants and types amount to. */
#ifndef HWGATE_RTL_NETLIST_VALUES_H
#define HWGATE_RTL_NETLIST_VALUES_H

#include "ir/tensor.h"
#include "rtl/netlist/netlist.h"

/* Reads a constant of up to 64 significant bits. */
bool constant_integer(const struct element *constant, int64_t *integer);

/* A port or a wire: lanes of so many bits. Both are UNKNOWN for a type that is not bits. */
struct layout {
    int64_t lanes, width;
    bool is_array; /* false for a plain vector, whose bits say nothing about lanes */
    bool is_unpacked;
    bool ascends; /* a packed range such as [0:3], whose lowest bit has the highest index */
};

struct layout layout_of(const struct netlist *netlist, const struct element *typed);

static inline int64_t layout_bits(struct layout layout)
{
    return count_mul(layout.lanes, layout.width);
}

/* "4 x 8 bits", or "32 bits". */
const char *layout_text(struct arena *arena, struct layout layout);

/* How many entries the first list at this depth has, within a list that is not empty. */
uint32_t list_length_at(const struct value *list, int depth);

/* Whether a constant is this number or string. Anything but a constant passes. */
bool constant_holds(struct arena *arena, const struct element *constant, const struct value *value);

/* Whether an elaborated parameter holds the setting's value. Of a nested list, only the lengths and
 * widths are compared. */
bool parameter_holds(const struct netlist *netlist, const struct element *parameter,
                     const struct setting *setting);

/* The parameter's value, for a message. A string is told from a number by the hint. */
const char *parameter_text(struct arena *arena, const struct element *parameter, bool is_string);

#endif
