/* What the rule families share. Each family is one file. */
#ifndef HWGATE_RULES_CHECKER_H
#define HWGATE_RULES_CHECKER_H

#include "ir/doubts.h"

struct checker {
    struct arena *arena;
    struct findings *findings;
    struct doubts *doubts;
    unsigned profiles;
    const struct graph *graph;
};

/* Any order finds every mistake. This one gives each to the rule that says it most directly. */
enum phase {
    PHASE_STRUCTURE,
    PHASE_EDGE_TENSORS,
    PHASE_NODE_TENSORS,
    PHASE_LANES,
    PHASE_ORDER,
    PHASE_NOTES,
    PHASE_COUNT
};

struct family {
    void (*check)(struct checker *); /* called for each graph of the model */
    enum phase phase;
    enum pass pass;
    bool in_any_flow; /* though it is a dialect's */
    unsigned profile; /* that it needs, or 0 */
};

/* Points at a misspelling of the name if the node has one, and else at loc. */
struct finding *report_missing_parameter(struct checker *c, const struct node *node, struct loc loc,
                                         const char *name, const char *why_needed);

/* An edge, or the way from the end of a loop's body back to its start. */
struct edge {
    const struct port *from, *to;
    const struct node *loop; /* NULL for an edge */
};

/* Returns false if the node is no loop that feeds its results back. */
bool feedback_of(const struct node *node, struct edge *edge);

/* "'b' reads <read> but 'a' writes <written>", on both nodes. */
struct finding *report_edge(struct checker *c, enum rule rule, struct edge edge, struct loc loc,
                            const char *read, const char *written);

/* NULL unless the two ends differ in elements per frame. */
struct finding *report_element_count(struct checker *c, struct edge edge);

/* structure/ */
void check_node_names(struct checker *c);
void check_identifiers(struct checker *c);
void check_derived_names(struct checker *c);
void check_modules(struct checker *c);
void check_terminals(struct checker *c);
void check_limits(struct checker *c);
void check_model_profiles(struct checker *c);

/* tensors/ */
void check_parameters_against_tensors(struct checker *c);
void check_result_formats(struct checker *c);
void check_tensor_details(struct checker *c);
void check_constants(struct checker *c);
void check_overflows(struct checker *c);
void check_constant_channels(struct checker *c);
void list_unknown_tensors(struct checker *c);

/* streams/ */
void check_stream_readers(struct checker *c);
void check_edge_tensors(struct checker *c);
void check_divisibility(struct checker *c);
void check_edge_lanes(struct checker *c);
void check_lane_by_lane(struct checker *c);
void check_tile_order(struct checker *c);

#endif
