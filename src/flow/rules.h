/* The rules that flow_check runs on each graph. */
#ifndef HWGATE_FLOW_RULES_H
#define HWGATE_FLOW_RULES_H

#include "flow/flow.h"
#include "flow/model/network.h"

struct flow_checker {
    struct arena *scratch;
    struct findings *findings;
    const struct measurements *measured;
    const struct graph *graph;
    const struct network *network; /* NULL for the rules that need none */
    struct memo *memo;
};

void check_deadlocks(const struct flow_checker *c);
void check_target(const struct flow_checker *c, const struct flow_target *target);

bool graph_has_stream_that_cannot_wait(const struct graph *graph);
void check_streams_that_cannot_wait(const struct flow_checker *c);

/* Holds the stated schedules and depths against the real RTL's. It needs no network. */
void check_stated_figures(const struct flow_checker *c);

#endif
