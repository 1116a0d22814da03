/* Each link is wired as it should be: its buffers, its handshakes, its data and its sidebands. */
#ifndef HWGATE_CROSSCHECK_TOP_EDGES_H
#define HWGATE_CROSSCHECK_TOP_EDGES_H

#include "crosscheck/top/context.h"

/* Also lists the hops. */
void check_links(struct top_context *top);

#endif
