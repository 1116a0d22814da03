/* A beat leaves the writer exactly when the reader takes it. */
#ifndef HWGATE_CROSSCHECK_TOP_HANDSHAKE_H
#define HWGATE_CROSSCHECK_TOP_HANDSHAKE_H

#include "crosscheck/top/context.h"

/* Returns the finding or the unchecked entry that it made, or NULL if the hop is right. */
struct finding *check_handshake(struct top_context *top, struct hop hop);

#endif
