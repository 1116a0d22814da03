/* Any model as native YAML that gets the same verdict. */
#ifndef HWGATE_WRITE_CONVERT_H
#define HWGATE_WRITE_CONVERT_H

#include "ir/graph.h"

/* Of a model that has been read, and perhaps folded, but not derived. Its findings from
 * `first_defect` on are written as defects. */
const char *convert_to_native(struct findings *findings, const struct model *model,
                              size_t first_defect, bool is_folded);

#endif
