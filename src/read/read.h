/* Loads a graph in whichever format its content shows. */
#ifndef HWGATE_READ_READ_H
#define HWGATE_READ_READ_H

#include "ir/graph.h"

/* Fails the check if the content cannot be parsed. Faults in sound content become findings.
 * folding is the path of a FINN folding file to apply, or NULL. */
struct graph *read_graph(struct findings *findings, const char *name, struct bytes content,
                         const char *folding);

#endif
