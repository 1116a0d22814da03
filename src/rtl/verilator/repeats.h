/* Verilator gives an elaboration-time $error only for the first instance that meets it. The
 * generate block around the $error stays in the netlist, though, and so shows the others. */
#ifndef HWGATE_RTL_VERILATOR_REPEATS_H
#define HWGATE_RTL_VERILATOR_REPEATS_H

#include "rtl/verilator/run.h"

/* The instances in the top module at or below which this error of the result certainly arises. */
struct elements instances_that_repeat(struct arena *arena, const struct elaboration *result,
                                      const struct message *error);

#endif
