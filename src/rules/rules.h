/* Runs every rule that needs only the graph. */
#ifndef HWGATE_RULES_RULES_H
#define HWGATE_RULES_RULES_H

#include "ir/graph.h"

enum profile {
    PROFILE_MASE_2023 = 1 << 0
};

/* What the rules had too little to go on for. */
struct unchecked {
    size_t nodes; /* whose results were not inferred from their operands */
    size_t edges; /* between hardware nodes, whose lanes were not compared */
};

struct unchecked rules_run(struct findings *findings, struct graph *graph, unsigned profiles);

#endif
