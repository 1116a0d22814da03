/* A link's data arrives whole and in order. Each check returns the finding or the unchecked entry
 * that it made, or NULL. */
#ifndef HWGATE_CROSSCHECK_TOP_DATA_H
#define HWGATE_CROSSCHECK_TOP_DATA_H

#include "crosscheck/top/context.h"

/* `bits` must get across; it is UNKNOWN where only the pins' widths say how many. */
struct finding *check_data(struct top_context *top, const struct top_link *link, int64_t bits);
struct finding *check_exponent(struct top_context *top, const struct top_link *link);

#endif
