/* Fills in what follows from what a file states, and reports what cannot follow. */
#ifndef HWGATE_INFER_DERIVE_H
#define HWGATE_INFER_DERIVE_H

#include "ir/doubts.h"

/* Nothing writes to the model afterwards. */
const struct model *derive_model(const struct run *run, dialect_table dialects,
                                 struct model *model);

#endif
