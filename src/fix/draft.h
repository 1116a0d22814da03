/* A file under repair: its text as it was, and a set of edits that can be tried and taken back. */
#ifndef HWGATE_FIX_DRAFT_H
#define HWGATE_FIX_DRAFT_H

#include "diag/result.h"
#include "fix/document.h"
#include "hwgate/fix.h"

struct planned_edit {
    struct edit edit;
    enum rule rule;
    unsigned revisions;
};

/* At most one edit for each value. */
struct plan {
    struct planned_edit *items;
    size_t count, capacity;
    struct map by_value; /* the mark is the index, plus one */
};

struct draft {
    struct arena *arena;
    const char *name;
    bool is_folding;
    struct document *document;
    struct subject *nodes; /* by position, each with its key in a folding file */
    struct loc *node_locs;
    const char **own_modules; /* where no other node has that module, or else NULL */
    size_t node_count;
    LIST(const struct hwgate_change *) changes; /* that the document has had */
};

/* Says where the nodes are, given a check of the draft's own text. */
void draft_locate_nodes(struct draft *draft, const struct graph *graph);

struct plan plan_copy(struct arena *arena, const struct plan *plan);

/* Takes copies of the edits, in place of any for the same values. Returns whether the plan changed.
 * Text edits are left out, and so is one for a value that keeps changing. */
bool plan_add(const struct draft *draft, struct plan *plan, struct edits edits, enum rule rule);

/* The text with the plan's edits. *count, unless that is NULL, is how many of them change it. */
struct bytes draft_text(struct arena *arena, const struct draft *draft, const struct plan *plan,
                        size_t *count);

/* Makes the plan's edits part of the draft's own text. */
void draft_commit(struct draft *draft, const struct plan *plan);

/* Adds the finding's text edits to a plan that has only such, unless one would repeat a key. Their
 * places must be those of the draft's own text. */
void plan_add_text(const struct draft *draft, struct plan *plan, const struct finding *finding);

#endif
