/* Changes to the text of a waiver file. They only insert, so its reasons and comments stay. */
#ifndef HWGATE_POLICY_WAIVERS_EDIT_H
#define HWGATE_POLICY_WAIVERS_EDIT_H

#include "policy/waivers.h"

/* `narrower` has an item for each waiver of the file, which is NULL or has the keys that it gains:
 * any of message, graph and exact. */
struct bytes waivers_text_narrowed(struct arena *arena, const struct waiver_file *file,
                                   const struct waiver *const *narrower);

struct bytes waivers_text_extended(struct arena *arena, const struct waiver_file *file,
                                   const struct waiver *added, size_t count);

#endif
