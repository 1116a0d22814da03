/* The JSON that torch.fx's serialize_module writes and Glow reads. */
#ifndef HWGATE_READ_FX_FX_H
#define HWGATE_READ_FX_FX_H

#include "ir/report.h"

/* Whether the first of the sources, a text, is such a dump. It parses up to the first node. */
bool fx_is_dump(struct sources *sources);

void fx_read(struct findings *findings, struct graph *graph);

#endif
