/* FINN's estimates of a layer's resources, and the budgets that they are held to. */
#ifndef HWGATE_DIALECTS_FINN_FOLD_ESTIMATES_H
#define HWGATE_DIALECTS_FINN_FOLD_ESTIMATES_H

#include "dialects/finn/layer.h"
#include "ir/folding.h"

/* By enum hwgate_resource. In a budget, UNKNOWN stands for no limit. */
struct resources {
    int64_t of[HWGATE_RESOURCE_COUNT];
};

/* Of a layer that has been described. */
struct resources layer_estimate(struct arena *arena, const struct graph *graph,
                                const struct node *node);

int64_t converter_luts(int64_t in_bits, int64_t out_bits);

/* budget.c */

/* What one of each is worth in LUTs, by its share of a ZCU104. */
extern const struct resources resource_prices;
extern const char *const resource_names[];

/* Fails the check if the board is not known, or the budget cannot be read. */
struct resources budget_of(struct arena *arena, const struct folding_request *request);

#endif
