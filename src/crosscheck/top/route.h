/* The way that an edge's data takes through the top level, and the buffers on it. */
#ifndef HWGATE_CROSSCHECK_TOP_ROUTE_H
#define HWGATE_CROSSCHECK_TOP_ROUTE_H

#include "crosscheck/top/hop.h"

/* An instance that is no node's, by the pins where the data enters and leaves it. */
struct station {
    const struct pin *in, *out;
    int64_t bit; /* at which the beat starts in both, since flags may travel below it */
};

struct route {
    LIST(struct station) stations; /* from the consumer back */
    const struct pin *source;      /* where the data starts; NULL if that is no pin */
    int64_t source_bit;
};

/* The beat starts at `bit` of the reader. wanted, which may be NULL, is where it should come from.
 */
struct route route_back_from(const struct edge *edge, const struct pin *reader, int64_t bit,
                             const struct pin *wanted);

/* Checks each hop, and that the stations are the buffer that the graph gives the edge. */
bool check_route(const struct edge *edge, const struct route *route, struct stream_end from,
                 struct stream_end to);

#endif
