/* Drafting a graph from the options' top level. */
#ifndef HWGATE_API_DRAFT_H
#define HWGATE_API_DRAFT_H

#include "api/options.h"

/* Native YAML, to check the same top level against. Notes in `inputs` what was read. */
const char *draft_graph(struct arena *arena, const hwgate_options *options,
                        struct rtl_sources *sources, struct inputs *inputs);

#endif
