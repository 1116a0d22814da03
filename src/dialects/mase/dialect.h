/* MASE: its library of modules, its parameters' names and its emitter's hazards. */
#ifndef HWGATE_DIALECTS_MASE_DIALECT_H
#define HWGATE_DIALECTS_MASE_DIALECT_H

#include "rules/checker.h"

extern const struct dialect mase_dialect;

/* The steps of deriving, for one hardware node. */
void mase_claim_library(const struct run *run, struct node *node, bool is_own_flow);
void mase_derive_lanes(const struct run *run, struct node *node);
void mase_derive_schedule(struct arena *arena, struct node *node);

void check_mase_attributes(struct checker *c);
void check_mase_relations(struct checker *c);
void check_mase_library_limits(struct checker *c);
void check_mase_name_suffixes(struct checker *c);
void check_mase_emitter(struct checker *c);
void check_mase_2023_common(struct checker *c);
void check_mase_2023_hardware(struct checker *c);

#endif
