/* Which writer each reader is wired to. Data, valid and ready each have a vote, so one wrong wire
 * does not change the answer, and can then be reported against it. */
#ifndef HWGATE_RTL_NETLIST_LINKS_H
#define HWGATE_RTL_NETLIST_LINKS_H

#include "rtl/netlist/streams.h"

enum {
    VOTES_OF_ONE_WIRE = 4, /* at least */
    VOTES_OF_TWO_WIRES = 9
};

/* Lets each of the end's pins find it, and gives a black box's pins their directions. */
void index_stream(struct hierarchy *hierarchy, struct stream_end *end);

/* The first indexed end that has this bit of a pin in this role, or NULL. */
struct stream_end *stream_with(struct net *pin, int64_t bit, enum wire_role role);

/* Sets the peers of indexed ends. Their owners must be blocks, or the top level. */
void link_streams(struct hierarchy *hierarchy, struct stream_ends ends);

#endif
