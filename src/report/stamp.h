/* The files through which make knows of a pass. */
#ifndef HWGATE_REPORT_STAMP_H
#define HWGATE_REPORT_STAMP_H

#include "base/inputs.h"

/* A stamp is empty. Any other file is taken for a slip on the command line, and refused. */
void stamp_remove(struct arena *arena, const char *path);

/* Either path may be NULL. The depfile is a rule for `target`. */
void stamp_write(struct arena *arena, const struct inputs *inputs, const char *stamp,
                 const char *depfile, const char *target);

#endif
