/* Reads a model in whichever format its content shows. */
#ifndef HWGATE_READ_READ_H
#define HWGATE_READ_READ_H

#include "base/inputs.h"
#include "ir/report.h"

struct graph_file {
    const char *name;
    struct bytes content;
    struct inputs *inputs; /* takes the data files that are read. May be NULL */
    bool is_on_disk;       /* the name is its path, so data files may lie beside it */
};

/* What the file states, with nothing derived from it. Fails the check if the content cannot be
 * parsed. Faults in sound content become findings. */
struct model *read_model(struct findings *findings, dialect_table dialects,
                         const struct graph_file *file);

#endif
