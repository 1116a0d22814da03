/* The families of rules that hold only in FINN. */
#ifndef HWGATE_DIALECTS_FINN_RULES_FAMILIES_H
#define HWGATE_DIALECTS_FINN_RULES_FAMILIES_H

#include "rules/checker.h"

void check_finn_annotations(struct checker *c);
void check_finn_streams(struct checker *c);
void check_finn_ranges(struct checker *c);
void check_finn_limits(struct checker *c);
void check_finn_readiness(struct checker *c);

#endif
