/* The exact minimum of a sum of terms, each over a few variables with a few values.
 *
 * It is dynamic programming by variable elimination: a variable is replaced by a table of its best
 * cost for each setting of its neighbours. In a chain or a residual block it has two at most. */
#ifndef HWGATE_DIALECTS_FINN_FOLD_ELIMINATION_H
#define HWGATE_DIALECTS_FINN_FOLD_ELIMINATION_H

#include "base/text.h"

enum {
    WIDEST_TERM = 24
};

struct term {
    const double *costs; /* the last variable runs fastest. INFINITY forbids */
    uint32_t width;
    uint32_t variables[WIDEST_TERM];
};

struct sum {
    const size_t *sizes; /* how many values each variable has: 1 or more */
    size_t variable_count;
    LIST(struct term) terms;
};

/* Fills in each variable's value, unless the minimum is INFINITY. Fails the check if the terms are
 * so entangled that a table would pass the limit. */
double sum_minimise(struct arena *arena, const struct sum *sum, size_t *values);

#endif
