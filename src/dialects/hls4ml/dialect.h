/* hls4ml, for its Vitis and Vivado backends. */
#ifndef HWGATE_DIALECTS_HLS4ML_DIALECT_H
#define HWGATE_DIALECTS_HLS4ML_DIALECT_H

#include "dialects/hls4ml/precision.h"
#include "rules/checker.h"

extern const struct dialect hls4ml_dialect;

/* Each is for a layer whose ports have been derived. The schedule may be NULL. */
struct arithmetic hls_arithmetic(struct arena *arena, const struct graph *graph,
                                 const struct node *node);
const struct library_schedule *hls_schedule(struct arena *arena, const struct node *node,
                                            bool has_streams);

/* Whether the rules for a kind of layer can be held against the node. */
bool hls_is_checkable(const struct graph *graph, const struct node *node);

void check_hls4ml_names(struct checker *c);
void check_hls4ml_structure(struct checker *c);
void check_hls4ml_numbers(struct checker *c);
void check_hls4ml_settings(struct checker *c);
void check_hls4ml_limits(struct checker *c);

#endif
