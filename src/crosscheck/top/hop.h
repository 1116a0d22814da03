/* One stretch of an edge: the wires from one instance, or from outside, to the next. */
#ifndef HWGATE_CROSSCHECK_TOP_HOP_H
#define HWGATE_CROSSCHECK_TOP_HOP_H

#include "crosscheck/top/design.h"

struct edge {
    struct top_design *top;
    const struct port *input;
    const struct node *producer; /* NULL for a weight */
    int64_t bits;                /* of data that must get across */

    /* The top level's data port, if the edge has one, and the bit at which the beat starts. */
    const struct pin *outer;
    int64_t outer_bit;
};

/* A name is NULL where only the wiring can tell which pin is meant. */
struct stream_end {
    const struct placed *placed;
    struct stream_names names;
    int64_t bit; /* of the data pin, at which the beat starts */
};

struct stream_end end_of_port(struct top_design *top, const struct port *port);

/* The end at a data pin that the graph does not describe. */
struct stream_end end_at_pin(struct top_design *top, const struct pin *data, int64_t bit);

const char *pin_text(struct arena *arena, const struct placed *placed, const char *name);

/* These return false if they have reported anything, so that one finding serves an edge. */
bool check_hop(const struct edge *edge, struct stream_end from, struct stream_end to);
bool check_handshake(const struct edge *edge, const struct placed *reader, const char *name,
                     const struct placed *writer, const char *written, const char *role);

/* wanted completes "..., but should come from". */
void report_driver(const struct edge *edge, const struct placed *reader, const char *name,
                   int64_t bit, const char *wanted);

/* Names both ends of the edge, and points at it in the graph. */
struct finding *edge_report(const struct edge *edge, enum rule rule, const struct element *place,
                            const char *message);

#endif
