/* Checks in initial blocks that fail at time 0.
 *
 * Verilator folds the parameters in. A check that holds is then gone, one on a signal stays under
 * its condition, and one that fails is left with no condition at all.
 */
#ifndef HWGATE_RTL_NETLIST_ASSERTIONS_H
#define HWGATE_RTL_NETLIST_ASSERTIONS_H

#include "rtl/netlist/netlist.h"

struct failed_check {
    struct rtl_place place;
    const char *message;
};

struct failed_checks {
    struct failed_check *items;
    size_t count, capacity;
};

/* Adds those of the module and of every module below it. */
void find_failed_checks(const struct netlist *netlist, const struct element *module,
                        struct failed_checks *failed);

#endif
