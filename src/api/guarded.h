/* For API calls that need an arena only while they run. */
#ifndef HWGATE_API_GUARDED_H
#define HWGATE_API_GUARDED_H

#include "base/arena.h"

/* Returns false if body fails. *trouble, unless that is NULL, is then a string to free(), or NULL
 * if memory ran out. */
bool run_guarded(void (*body)(struct arena *, void *), void *context, char **trouble);

#endif
