/* The parameters that an instance sets, as against those that keep their defaults. */
#ifndef HWGATE_RTL_NETLIST_OVERRIDES_H
#define HWGATE_RTL_NETLIST_OVERRIDES_H

#include "rtl/netlist/values.h"

struct override {
    const char *name;
    const struct element *value; /* a constant, or an array of them */
};

struct overrides {
    struct override *items;
    size_t count, capacity;
};

/* Of an elaborated module or interface, or of a stand-in. A parameter whose default is another's
 * value may be among them. Types are not. */
struct overrides overrides_of(const struct netlist *netlist, const struct element *module);

/* The value as Verilog: 8'h3f, "text", 2.5 or '{1, 2}. */
const char *override_literal(struct arena *arena, const struct element *value);

#endif
