/* One attribute of a folding file: whether a layer has it, and setting it. */
#ifndef HWGATE_DIALECTS_FINN_FOLDING_ENTRY_H
#define HWGATE_DIALECTS_FINN_FOLDING_ENTRY_H

#include "ir/graph.h"
#include "syntax/yaml_tree.h"

/* The FIFOs that FINN has split a deep one into, in order. */
struct fifo_pieces {
    struct node **items;
    size_t count, capacity;
};

bool layer_has_attribute(const struct node *node, const char *name);

/* These return false after reporting the attribute's name. */
bool folding_check_name(struct findings *findings, const struct node *node, bool is_in_model,
                        const struct tree *name);
bool folding_check_default(struct findings *findings, const struct graph *graph,
                           const struct tree *name);
bool folding_set(struct findings *findings, struct node *node, const struct tree_pair *setting);

void folding_set_on_pieces(struct findings *findings, const struct fifo_pieces *pieces,
                           const struct tree_pair *setting);

#endif
