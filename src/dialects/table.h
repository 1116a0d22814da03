/* Every flow that hwgate knows. */
#ifndef HWGATE_DIALECTS_TABLE_H
#define HWGATE_DIALECTS_TABLE_H

#include "ir/dialect.h"

/* The first is for a file that names no flow, and that none recognises. Ended by NULL. */
extern const struct dialect *const all_dialects[];

#endif
