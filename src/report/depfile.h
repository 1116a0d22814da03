#ifndef HWGATE_REPORT_DEPFILE_H
#define HWGATE_REPORT_DEPFILE_H

#include "base/inputs.h"
#include "base/text.h"

/* A rule for make, as from `cc -MD -MP`. Fails if make has no way to spell the target. */
struct bytes depfile_text(struct arena *arena, const struct inputs *inputs, const char *target);

#endif
