/* The checks that fail and the memory files that are read at time 0, outside the nodes' modules. */
#ifndef HWGATE_CROSSCHECK_TOP_INITIAL_EFFECTS_H
#define HWGATE_CROSSCHECK_TOP_INITIAL_EFFECTS_H

#include "crosscheck/top/context.h"
#include "crosscheck/top/elaboration.h"

/* The elaboration has succeeded. Its errors are such as an $error in a generate block. */
void check_initial_effects(struct top_context *top, const struct top_elaboration *elaborated);

#endif
