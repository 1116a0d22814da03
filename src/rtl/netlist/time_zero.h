/* Runs an initial block as far as the parameters decide its course. Verilator folds constant
 * conditions, but leaves those that go through a case, a loop, a variable or a function. */
#ifndef HWGATE_RTL_NETLIST_TIME_ZERO_H
#define HWGATE_RTL_NETLIST_TIME_ZERO_H

#include "rtl/netlist/netlist.h"

/* The display, stop and finish statements that are certain to run before any time passes. */
struct elements reached_at_time_zero(struct arena *arena, const struct netlist *netlist,
                                     const struct element *initial);

#endif
