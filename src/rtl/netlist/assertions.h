/* What initial blocks do at time 0: the checks that fail, and the memory files that are read.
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

/* A $readmemh or $readmemb. */
struct memory_load {
    struct rtl_place place;
    const char *file; /* as the netlist shows it; NULL if it gives none */
    int64_t words;    /* that it would fill, or UNKNOWN */
    bool is_certain;  /* to run */
};

struct initial_effects {
    struct failed_checks failed;
    struct failed_checks undecided; /* on a signal, after a wait, or too hard to follow */
    LIST(struct memory_load) loads;
};

/* Those of the module and of every module below it. */
struct initial_effects find_initial_effects(const struct netlist *netlist,
                                            const struct element *module);

#endif
