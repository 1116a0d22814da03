/* What drives each net: the assignments of its module, and the connections of pins. */
#ifndef HWGATE_RTL_NETLIST_DRIVES_H
#define HWGATE_RTL_NETLIST_DRIVES_H

#include "rtl/netlist/hierarchy.h"

/* As hierarchy_declare, with every net's drives. */
struct hierarchy *hierarchy_new(struct arena *arena, const struct netlist *netlist,
                                const struct map *boxes);

/* How many of the net's drives start below this bit. */
size_t drives_below(const struct net *net, int64_t bit);

/* The last of the net's first so many drives that reaches past this bit, or NULL. */
const struct drive *drive_before(const struct net *net, size_t count, int64_t bit);

/* Points `drive` at each drive of the net that has any of these bits. */
#define EACH_DRIVE(drive_, net_, low_, length_)                                                    \
    for (const struct drive *(drive_) =                                                            \
             drive_before(net_, drives_below(net_, (low_) + (length_)), low_);                     \
         (drive_); (drive_) = drive_before(net_, (size_t)((drive_) - (net_)->drives.items), low_))

/* Whether an item of a sensitivity list waits for a rising or a falling edge. */
bool is_edge(const struct element *item);

#endif
