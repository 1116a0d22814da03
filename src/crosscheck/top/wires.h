/* Which wire a name in the top level stands for. */
#ifndef HWGATE_CROSSCHECK_TOP_WIRES_H
#define HWGATE_CROSSCHECK_TOP_WIRES_H

#include "crosscheck/top/design.h"

struct wire {
    const struct element *element; /* that declares it; it may be a block or an instance too */
    int64_t bits, first;           /* first, among the drivers, is UNKNOWN until the wire is met */
    bool is_in_interface;          /* where what drives it may be out of sight */
    size_t visit;
};

void top_index_wires(struct top_design *top);

static inline bool element_names_wire(const struct element *element)
{
    return element_is(element, "varref") || element_is(element, "varxref") ||
           element_is(element, "var");
}

/* NULL if it is inside another module, is not made of bits, or is as large as a memory. */
struct wire *top_wire_named(struct top_design *top, const struct element *reference);

#endif
