/* Runs an initial block as far as the parameters decide its course. Verilator folds constant
 * conditions, but leaves those that go through a case, a loop, a table, a function or a task. */
#ifndef HWGATE_RTL_NETLIST_TIME_ZERO_H
#define HWGATE_RTL_NETLIST_TIME_ZERO_H

#include "rtl/netlist/netlist.h"

/* A display, stop, finish or readmem statement that is certain to run before any time passes. */
struct reached {
    const struct element *statement;
    const struct element *file_name; /* the constant that a readmem is given, or NULL */
};

struct time_zero {
    LIST(struct reached) reached;
    struct elements undecided; /* such statements that may or may not run */
};

#define TIME_ZERO_EFFECTS "display stop finish readmem"

struct time_zero run_time_zero(struct arena *arena, const struct netlist *netlist,
                               const struct element *initial);

#endif
