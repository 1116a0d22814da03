/* hls4ml's types, spelt as in its configuration: fixed<width, integer bits, rounding, overflow>. */
#ifndef HWGATE_DIALECTS_HLS4ML_PRECISION_H
#define HWGATE_DIALECTS_HLS4ML_PRECISION_H

#include "dialects/hls4ml/layer.h"

/* Unknown unless it is a fixed-point or an integer type. */
struct number_type hls_type_named(const char *text);
struct number_type hls_type(const struct node *node, const char *key);

/* The layer's weight, bias or scale. Zeroed if it has none. */
struct stored_tensor hls_stored(struct arena *arena, const struct node *node, const char *name);

const char *hls_type_text(struct arena *arena, const struct number_type *type);

/* Gives the finding the edit that sets the type, and returns the line of configuration for it. */
const char *hls_advise_type(struct finding *finding, const struct node *node,
                            const struct number_type *type);

#endif
