/* Holds each hardware node against its RTL: the user's module, or else a stub. */
#ifndef HWGATE_CROSSCHECK_CROSS_CHECK_H
#define HWGATE_CROSSCHECK_CROSS_CHECK_H

#include "crosscheck/modules/comparison.h"
#include "rtl/sources/file_list.h"
#include "rtl/verilator/run.h"

struct cross_check_request {
    struct verilator verilator;
    struct rtl_sources *sources;
    const char *top_file;      /* a generated top level to hold against the graph, or NULL */
    struct inputs *files_read; /* gets all that the verdict rests on */
};

struct comparison *cross_check(const struct run *run, const struct graph *graph,
                               const struct cross_check_request *request);

#endif
