#ifndef HWGATE_FIX_DIFF_H
#define HWGATE_FIX_DIFF_H

#include "base/text.h"

/* A unified diff, for patch -p0. It is empty if the texts are equal, and short if they differ only
 * in a few lines at a time. A file that is new has a `before` with no data. */
const char *unified_diff(struct arena *arena, const char *name, struct bytes before,
                         struct bytes after);

#endif
