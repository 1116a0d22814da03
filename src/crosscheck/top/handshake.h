/* The handshake of a port that the graph does not describe, as far as names tell it. */
#ifndef HWGATE_CROSSCHECK_TOP_HANDSHAKE_H
#define HWGATE_CROSSCHECK_TOP_HANDSHAKE_H

#include "crosscheck/top/design.h"

/* The name of the pin that is the data pin's "valid" or "ready", or NULL. */
const char *handshake_pin_beside(struct arena *arena, const struct pin *data, const char *role);

#endif
