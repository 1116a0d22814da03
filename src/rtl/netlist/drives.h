/* What drives each net: the assignments of its module, and the connections of pins. */
#ifndef HWGATE_RTL_NETLIST_DRIVES_H
#define HWGATE_RTL_NETLIST_DRIVES_H

#include "rtl/netlist/hierarchy.h"

/* As hierarchy_declare, with every net's drives. */
struct hierarchy *hierarchy_new(struct arena *arena, const struct netlist *netlist,
                                const struct map *boxes);

/* How many of the net's drives start below this bit. */
size_t drives_below(const struct net *net, int64_t bit);

/* Points `drive` at each drive of the net that has any of these bits. */
#define EACH_DRIVE(drive_, net_, low_, length_)                                                    \
    for (size_t drive_##_count = drives_below(net_, (low_) + (length_));                           \
         drive_##_count && (net_)->drives.items[drive_##_count - 1].reach > (low_);                \
         drive_##_count--)                                                                         \
        for (const struct drive *drive_ = &(net_)->drives.items[drive_##_count - 1];               \
             drive_ && (drive_)->low + (drive_)->length > (low_); (drive_) = NULL)

/* Whether an item of a sensitivity list waits for a rising or a falling edge. */
bool is_edge(const struct element *item);

#endif
