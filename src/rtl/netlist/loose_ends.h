/* Streams whose pins' names say nothing. Their wires to a known stream tell which pin is which. */
#ifndef HWGATE_RTL_NETLIST_LOOSE_ENDS_H
#define HWGATE_RTL_NETLIST_LOOSE_ENDS_H

#include "rtl/netlist/streams.h"

/* For each of the linked ends that has no peer, looks for one among the pins that belong to no
 * stream, of the instances that `may_have` marks by id. Returns those found, indexed and linked. */
struct stream_ends find_loose_ends(struct hierarchy *hierarchy, struct stream_ends ends,
                                   const bool *may_have);

#endif
