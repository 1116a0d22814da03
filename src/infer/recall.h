/* The bounds of a layer with stored weights, kept from one check of a loaded graph to the next. */
#ifndef HWGATE_INFER_RECALL_H
#define HWGATE_INFER_RECALL_H

#include "base/memo.h"
#include "infer/bounds.h"

/* Has the effect of transfer(step). The memo may be NULL. */
struct bounds transfer_or_recall(struct memo *memo, transfer_function *transfer,
                                 struct transfer_step *step);

#endif
