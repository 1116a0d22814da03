/* Data and sidebands, followed bit by bit from the reader through each buffer to the writer. */
#ifndef HWGATE_CROSSCHECK_TOP_PAYLOAD_H
#define HWGATE_CROSSCHECK_TOP_PAYLOAD_H

#include "crosscheck/top/context.h"

/* Each returns the finding or the unchecked entry that it made, or NULL if the wires are right. */

/* `bits` must get across; it is UNKNOWN where only the pins' widths say how many. */
struct finding *check_data(struct top_context *top, const struct top_link *link, int64_t bits);
struct finding *check_exponent(struct top_context *top, const struct top_link *link);
struct finding *check_sideband(struct top_context *top, const struct top_link *link,
                               enum wire_role role);

#endif
