/* What the caller asks of a run of its RTL. */
#ifndef HWGATE_SIM_MEASURE_REQUEST_H
#define HWGATE_SIM_MEASURE_REQUEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* NODE=FILE on the command line. The node is NULL if only a file is given. */
struct node_file {
    const char *node, *path;
};

struct node_files {
    struct node_file *items;
    size_t count, capacity;
};

struct measure_request {
    bool measures_modules;
    uint32_t frames; /* of a simulation that the user asked for; 0 in a check */
    struct node_files inputs, expected, traces;
};

#endif
