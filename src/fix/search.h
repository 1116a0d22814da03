/* The search for the smallest change after which a graph passes. */
#ifndef HWGATE_FIX_SEARCH_H
#define HWGATE_FIX_SEARCH_H

#include "fix/draft.h"

struct examiner {
    /* Checks the graph with this text for its file, or its folding file. A trial runs no RTL. The
     * result may have trouble, and lasts until the next call. */
    const hwgate_result *(*check)(void *context, struct bytes text, bool is_trial);
    void *context;
};

/* Leaves the changes in the draft. The examiner's last check is a full one, of its text. */
void search_repair(struct draft *draft, struct examiner examiner);

#endif
