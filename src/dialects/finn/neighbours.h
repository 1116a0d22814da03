/* How FINN's layers stand to each other. */
#ifndef HWGATE_DIALECTS_FINN_NEIGHBOURS_H
#define HWGATE_DIALECTS_FINN_NEIGHBOURS_H

#include "dialects/finn/layer.h"

/* The output that feeds this input, past FIFOs and converters. May be NULL. */
const struct port *layer_source(const struct port *input);

/* Of a matrix unit, in one frame; UNKNOWN if its sizes are. */
int64_t unit_multiplications(const struct node *node);

/* XNOR mode makes a BINARY operand stand for a bipolar one, and leaves any other type as it is. */
bool unit_relabels(const struct node *node, const char *key);

/* Whether the operand with this type attribute is BIPOLAR, or is relabelled so. */
bool unit_is_bipolar(const struct node *node, const char *key);

/* Two bipolar operands are multiplied by XNOR, and the matches are counted. */
bool unit_counts_matches(const struct node *node);

/* If every matrix unit has PE = SIMD = 1, the one with the most to do. Otherwise NULL. */
const struct node *slowest_unfolded_unit(const struct graph *graph);

/* finn-plus sizes FIFOs on the board with these, which hold no data and have no fixed depth. */
bool fifo_is_virtual(const struct node *node);

/* FINN rounds the depth of a Vivado FIFO up to a power of two. May be UNKNOWN. */
int64_t fifo_built_depth(const struct node *node);

/* FINN takes out a FIFO to which a folding file gives depth 0, unless it is the first node. */
bool fifo_will_be_removed(const struct node *node);

#endif
