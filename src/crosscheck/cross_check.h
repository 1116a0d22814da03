/* Holds each hardware node against its RTL: the user's module, or else a stub. */
#ifndef HWGATE_CROSSCHECK_CROSS_CHECK_H
#define HWGATE_CROSSCHECK_CROSS_CHECK_H

#include "rtl/sources/file_list.h"
#include "rtl/verilator/run.h"

struct cross_check_request {
    struct verilator verilator;
    const struct rtl_input *inputs;
    size_t input_count;
    const char *top_file;      /* a generated top level to hold against the graph, or NULL */
    struct inputs *files_read; /* gets all that the verdict rests on */
};

struct cross_check_counts {
    size_t nodes;         /* held against RTL */
    size_t edges_by_port; /* whose lanes the metadata leaves open, but the RTL's ports settled */
    size_t nodes_in_part; /* of the nodes, those where an earlier error held off some checks */
};

struct cross_check_counts cross_check(struct findings *findings, const struct graph *graph,
                                      const struct cross_check_request *request);

#endif
