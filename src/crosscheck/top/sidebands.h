/* last, keep, user, id and dest take the same way as the data. */
#ifndef HWGATE_CROSSCHECK_TOP_SIDEBANDS_H
#define HWGATE_CROSSCHECK_TOP_SIDEBANDS_H

#include "crosscheck/top/context.h"

/* At the reader, and at each buffer that uses it. Returns the finding or the unchecked entry that
 * it made, or NULL. */
struct finding *check_sideband(struct top_context *top, const struct top_link *link,
                               enum wire_role role);

#endif
