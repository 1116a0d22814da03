/* A netlist as bytes, for the cache. */
#ifndef HWGATE_RTL_NETLIST_PACKED_H
#define HWGATE_RTL_NETLIST_PACKED_H

#include "rtl/netlist/netlist.h"

void netlist_pack(const struct netlist *netlist, struct text *text);

/* Borrows the bytes. Returns NULL if they are not a netlist with this top module. */
struct netlist *netlist_unpack(struct arena *arena, const char *top, struct bytes packed);

#endif
