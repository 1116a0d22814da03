/* Loads a graph in whichever format its content shows. */
#ifndef HWGATE_READ_READ_H
#define HWGATE_READ_READ_H

#include "ir/graph.h"

/* Fails the check if the content cannot be parsed. Faults in sound content become findings.
 * folding is the path of a FINN folding file to apply, or NULL. */
struct graph *read_graph(struct findings *findings, const char *name, struct bytes content,
                         const char *folding);

/* The first half of that: what the file states, with nothing derived from it.
 * Returns whether the file is in the native format. */
bool read_as_stated(struct findings *findings, struct graph *graph, const char *name,
                    struct bytes content);

#endif
