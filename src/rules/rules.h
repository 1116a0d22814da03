/* Runs every rule that needs only the graph. */
#ifndef HWGATE_RULES_RULES_H
#define HWGATE_RULES_RULES_H

#include "ir/graph.h"

/* What the rules had too little to go on for, and what they did infer. */
struct unchecked {
    size_t nodes;          /* whose results were not inferred from their operands */
    size_t inferred_nodes; /* the shapes of whose results were */
    size_t edges;          /* between hardware nodes, whose lanes were not compared */
};

/* Checks every graph of the model. profiles is a set of enum profile. */
struct unchecked rules_run(struct findings *findings, struct graph *graph, unsigned profiles);

#endif
