/* What the steps of deriving share. */
#ifndef HWGATE_INFER_DERIVER_H
#define HWGATE_INFER_DERIVER_H

#include "ir/doubts.h"

struct deriver {
    struct arena *arena;
    struct findings *findings;
    struct doubts *doubts;
    unsigned profiles;
    struct graph *graph;
    size_t *callers; /* of each graph of the model, once infer_results has counted them */
};

/* In the order in which they run, on each graph. */
void copy_bare_inputs(struct deriver *d);
void derive_lanes(struct deriver *d);
void cut_cycles(struct deriver *d);
void count_operands(struct deriver *d);
void infer_results(struct deriver *d); /* once, for the whole model */

/* The steps of infer_results. The first returns false if shapes cannot be inferred. */
bool apply_constraints(struct deriver *d, struct arena *scratch, struct node *node);
enum shape_rule shape_rule_of(const struct node *node);
/* Returns whether the shapes of the node's results follow from its operands. */
bool infer_result_shapes(struct deriver *d, struct arena *scratch, struct node *node);

#endif
