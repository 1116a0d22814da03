/* A draft as a native graph. */
#ifndef HWGATE_WRITE_DRAFT_H
#define HWGATE_WRITE_DRAFT_H

#include "crosscheck/top/draft.h"

const char *draft_to_native(struct arena *arena, const struct draft *draft);

#endif
