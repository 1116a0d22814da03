/* Runs every rule that needs only the graph. */
#ifndef HWGATE_RULES_RULES_H
#define HWGATE_RULES_RULES_H

#include "ir/doubts.h"

void rules_run(const struct run *run, dialect_table dialects, const struct model *model);

#endif
