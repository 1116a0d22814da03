/* The stream ends of every block, and which are wired to which. The graph says where a node's are,
 * and may say so of a buffer. Names and wires tell the rest. */
#ifndef HWGATE_CROSSCHECK_TOP_ENDS_H
#define HWGATE_CROSSCHECK_TOP_ENDS_H

#include "crosscheck/top/context.h"

void find_ends(struct top_context *top);

/* NULL if the node has no usable instance, or its module lacks the port's pins. */
struct stream_end *end_of_port(struct top_context *top, const struct port *port);

/* Whether the graph names the pin in this role; for WIRE_COUNT, whether it describes the end. */
bool wire_is_stated(struct top_context *top, const struct stream_end *end, enum wire_role role);

#endif
