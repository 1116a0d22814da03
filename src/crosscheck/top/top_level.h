/* What a top level has turned out to be: for the flow analysis, and for running it. */
#ifndef HWGATE_CROSSCHECK_TOP_TOP_LEVEL_H
#define HWGATE_CROSSCHECK_TOP_TOP_LEVEL_H

#include "ir/graph.h"
#include "rtl/netlist/clocking.h"
#include "rtl/netlist/streams.h"
#include "rtl/verilator/build.h"

/* An instance on an edge that is no node: a FIFO or a register slice. The two ends have its pins,
 * and their owner its path, module and parameters. */
struct top_buffer {
    struct stream_end *in, *out;
    int64_t depth; /* in beats, or UNKNOWN */
};

/* One stream, from its writer through any buffers to its reader. At an input or an output of the
 * graph, the outer end is a port of the top level: its owner is hierarchy->top. */
struct top_link {
    const struct port
        *input; /* that the graph's edge ends at; NULL if the graph has no such edge */
    struct stream_end *writer, *reader; /* either is NULL if it was not found */
    LIST(struct top_buffer) buffers;    /* from the reader back */
    bool may_be_astray;                 /* there is a warning on its handshake */
    bool is_sound;                      /* every wire was followed, and is right */
    bool is_unfollowed;                 /* a wire could not be followed */
};

struct top_level {
    struct rtl_target target; /* the user's own text, with no stand-ins */
    struct hierarchy *hierarchy;
    const char *digest;          /* of all the RTL that it uses */
    struct clocking clocking;    /* the top module's inputs that are clocks and resets */
    struct instance **instances; /* by node id; NULL where a node has none */
    LIST(struct top_link *) links;
};

#endif
