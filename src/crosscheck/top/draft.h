/* A graph read off a top level: its blocks, and the streams between them. An edge goes where most
 * of its wires do, so a wrong wire is left for the check to find. */
#ifndef HWGATE_CROSSCHECK_TOP_DRAFT_H
#define HWGATE_CROSSCHECK_TOP_DRAFT_H

#include "rtl/netlist/streams.h"
#include "rtl/verilator/build.h"

struct draft_arg {
    const struct stream_end *end;
    struct draft_node *from; /* NULL if the edge closes a loop, and so is left out */
    const struct stream_end *from_end;
    size_t from_result;
    int64_t depth; /* of its buffers, as far as that is known */
};

/* A parameter that is a type, and the width of the pins that have it. */
struct draft_type {
    const char *name;
    int64_t bits;
};

struct draft_node {
    const char *name;
    const struct instance *instance; /* NULL for an input or an output */
    LIST(struct draft_arg) args;
    LIST(const struct stream_end *) results;
    LIST(struct draft_type) types;
};

struct draft {
    const char *fault; /* why the top level does not elaborate; all else is then empty */
    const struct hierarchy *hierarchy;
    LIST(struct draft_node *) nodes; /* each after its producers */
};

/* Fails the check if the top level has no block on a stream. */
struct draft draft_top(struct rtl_build *build, const char *path);

#endif
