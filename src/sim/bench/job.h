/* One design under the test bench, from its wrapper to its report. */
#ifndef HWGATE_SIM_BENCH_JOB_H
#define HWGATE_SIM_BENCH_JOB_H

#include "rtl/verilator/build.h"
#include "testbench/protocol.h"

#define WRAPPER_MODULE "hwgate_bench"

struct bench_file {
    const char *name;
    struct bytes content;
};

struct bench_job {
    struct rtl_target target;   /* the wrapper */
    const char *sources_digest; /* of all the RTL that it may use */
    const char *source_folder;  /* of its module's file, where memory files may lie */
    struct bytes plan;
    LIST(struct bench_file) frames; /* the user's */
    bool is_long;                   /* enough to repay an optimised build */

    /* Afterwards it has one of these two. */
    struct bytes report;
    const char *refusal; /* why it was not run, to follow "it" */
};

#endif
