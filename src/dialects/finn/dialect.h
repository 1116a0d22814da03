/* FINN: its layers, its folding files and the limits of what it generates. */
#ifndef HWGATE_DIALECTS_FINN_DIALECT_H
#define HWGATE_DIALECTS_FINN_DIALECT_H

#include "rules/checker.h"

extern const struct dialect finn_dialect;

void check_finn_annotations(struct checker *c);
void check_finn_streams(struct checker *c);
void check_finn_ranges(struct checker *c);
void check_finn_limits(struct checker *c);
void check_finn_readiness(struct checker *c);

#endif
