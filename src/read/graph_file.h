#ifndef HWGATE_READ_GRAPH_FILE_H
#define HWGATE_READ_GRAPH_FILE_H

#include "base/inputs.h"
#include "base/text.h"

struct graph_file {
    const char *name;
    struct bytes content;
    struct inputs *inputs; /* takes the data files that are read. May be NULL */
    bool is_on_disk;       /* the name is its path, so data files may lie beside it */
};

#endif
