/* The code that FINN has generated, held against the model. It is read as text: HLS layers have no
 * Verilog yet, and Verilator cannot elaborate the newest RTL ones. */
#ifndef HWGATE_DIALECTS_FINN_GENERATED_GENERATED_H
#define HWGATE_DIALECTS_FINN_GENERATED_GENERATED_H

#include "base/inputs.h"
#include "ir/doubts.h"

size_t finn_check_generated(const struct run *run, const struct model *model, const char *moved_to,
                            struct inputs *inputs);

/* The folder that the model names, which may be empty. NULL if it was never stitched. */
const char *stitched_project(const struct model *model);

#endif
