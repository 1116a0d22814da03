/* The streams of an instance, as the names and directions of its pins suggest them. */
#ifndef HWGATE_RTL_NETLIST_STREAMS_H
#define HWGATE_RTL_NETLIST_STREAMS_H

#include "rtl/netlist/cone.h"

enum wire_role {
    WIRE_DATA,
    WIRE_EXPONENT,
    WIRE_VALID,
    WIRE_READY,
    WIRE_LAST,
    WIRE_KEEP,
    WIRE_USER,
    WIRE_ID,
    WIRE_DEST,
    WIRE_COUNT
};

/* "data", "valid" and so on. */
extern const char *const wire_role_names[WIRE_COUNT];

/* One end of a stream: pins of an instance, or ports of the top level. */
struct stream_end {
    struct instance *owner;
    bool writes; /* it drives the data and the valid, as an input of the top level does */
    struct slice wires[WIRE_COUNT];
    bool is_active_low[WIRE_COUNT]; /* as a FIFO's 'full' and 'empty' are */
    bool is_certain;                /* someone has said which way it goes */
    bool is_inferred;               /* from its wires, since the names say nothing */
    struct net *clock;              /* the pin that is stated to clock it, or NULL */
    struct net *domain_clock;       /* once domains are known: a clock pin in its own, or NULL */

    /* From link_streams: the end that most of its wires lead to, or NULL. Several readers may have
     * one writer, whose peer is then the best of them. */
    struct stream_end *peer;
    int votes;
};

struct stream_ends {
    struct stream_end **items;
    size_t count, capacity;
};

/* In the order of their valid pins. Vectors of valid and ready give a stream for each bit. */
struct stream_ends streams_of(struct hierarchy *hierarchy, struct instance *instance);

/* Whether a handshake pin is active low by its name, as 'empty' and 'full' are and 'full_n' is not.
 */
bool is_named_as_refusal(struct slice pin);

/* Whether the wire goes the way of the data. */
static inline bool wire_goes_forward(enum wire_role role)
{
    return role != WIRE_READY;
}

#endif
