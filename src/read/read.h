/* Reads a model in whichever format its content shows. */
#ifndef HWGATE_READ_READ_H
#define HWGATE_READ_READ_H

#include "ir/report.h"
#include "read/graph_file.h"

/* What the file states, with nothing derived from it. Fails the check if the content cannot be
 * parsed. Faults in sound content become findings. */
struct model *read_model(struct findings *findings, dialect_table dialects,
                         const struct graph_file *file);

#endif
