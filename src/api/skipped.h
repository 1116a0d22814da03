#ifndef HWGATE_API_SKIPPED_H
#define HWGATE_API_SKIPPED_H

#include "api/options.h"

/* Adds an unchecked entry for each check that is not in findings->checks_run, if it applies to the
 * graph or is required by name. */
void list_skipped_checks(struct findings *findings, const struct graph *graph,
                         const hwgate_options *options);

#endif
