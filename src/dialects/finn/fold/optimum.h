/* The best choice for each layer of a design. */
#ifndef HWGATE_DIALECTS_FINN_FOLD_OPTIMUM_H
#define HWGATE_DIALECTS_FINN_FOLD_OPTIMUM_H

#include "dialects/finn/fold/choices.h"

struct solution {
    size_t *chosen; /* by unit; NULL if there is no solution */
    double cost;    /* by the weights that it was sought with */
    int64_t cycles;
    struct resources estimate;
};

/* The least cost at so many cycles per frame or fewer. */
struct solution cheapest_folding(struct arena *arena, const struct design *design, int64_t cycles);

/* The fewest cycles found within the budget, and the least cost found at those. */
struct solution fastest_folding(struct arena *arena, const struct design *design,
                                struct resources budget);

/* The fewest changes that make the folding legal, and no slower than it must be. */
struct solution nearest_folding(struct arena *arena, const struct design *design);

#endif
