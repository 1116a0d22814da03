/* How FINN's layers compute, for the value ranges. */
#ifndef HWGATE_DIALECTS_FINN_ARITHMETIC_H
#define HWGATE_DIALECTS_FINN_ARITHMETIC_H

#include "ir/arithmetic.h"
#include "ir/graph.h"

/* Call it once the layer's ports are derived. */
void finn_derive_arithmetic(struct arena *arena, struct node *node);

/* Whether a unit's weights are written or streamed at run time. */
bool weights_can_change(const struct node *node);

#endif
