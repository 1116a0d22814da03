/* What the steps of deriving share. */
#ifndef HWGATE_INFER_DERIVER_H
#define HWGATE_INFER_DERIVER_H

#include "ir/doubts.h"

/* Whether a rule has held an operand's type, and its shape, to anything. */
struct examined {
    bool type, shape;
};

struct deriver {
    struct arena *arena;
    struct findings *findings;
    struct doubts *doubts;
    unsigned profiles;
    struct graph *graph;
    size_t *callers;           /* of each graph of the model, once infer_results has counted them */
    bool *has_captures;        /* likewise */
    struct map signatures;     /* see signatures_of */
    struct examined *examined; /* of each input of the node that is being inferred */
    struct memo *memo;         /* may be NULL */
};

/* In the order in which they run, on each graph. */
void copy_bare_inputs(struct deriver *d);
void derive_lanes(struct deriver *d);
void cut_cycles(struct deriver *d);
void count_operands(struct deriver *d);
void infer_results(struct deriver *d); /* once, for the whole model */
void derive_ranges(struct deriver *d);

/* The steps of infer_results. The first returns false if shapes cannot be inferred. */
bool apply_constraints(struct deriver *d, struct arena *scratch, struct node *node);
enum shape_rule shape_rule_of(const struct node *node);
/* Returns whether the shapes of the node's results follow from its operands. */
bool infer_result_shapes(struct deriver *d, struct arena *scratch, struct node *node);
/* Returns whether the node has a sequence, a map or an optional value. */
bool list_containers(struct deriver *d, const struct node *node);
void list_unexamined_operands(struct deriver *d, const struct node *node);

#endif
