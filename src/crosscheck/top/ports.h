/* Which of the top level's own ports carries which input or output of the graph.
 *
 * The graph does not say, so any will do unless the ports' names tell otherwise.
 */
#ifndef HWGATE_CROSSCHECK_TOP_PORTS_H
#define HWGATE_CROSSCHECK_TOP_PORTS_H

#include "crosscheck/top/hop.h"

/* An edge that is soundly wired to a port. */
struct crossing {
    struct edge edge;
    const struct node *outer; /* the graph's input or output */
    const struct pin *port;
};

struct crossings {
    struct crossing *items;
    size_t count, capacity;
};

/* Takes all the inputs, or all the outputs, in the order of their consumers. */
void check_port_choice(const struct crossings *crossings);

#endif
