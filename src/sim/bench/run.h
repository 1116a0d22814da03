/* Runs jobs under the test bench. */
#ifndef HWGATE_SIM_BENCH_RUN_H
#define HWGATE_SIM_BENCH_RUN_H

#include "sim/bench/job.h"

/* Takes the reports from the cache, or builds and runs the jobs on all processors. */
void bench_run(struct rtl_build *build, struct bench_job *const *jobs, size_t count);

/* Runs a job whose plan asks for a waveform, and writes that to the path. */
void bench_trace(struct rtl_build *build, struct bench_job *job, const char *path);

#endif
