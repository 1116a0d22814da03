/* The temporary folder in which jobs are verilated, compiled and run. */
#ifndef HWGATE_SIM_BENCH_WORKSHOP_H
#define HWGATE_SIM_BENCH_WORKSHOP_H

#include "base/embedded_file.h"
#include "sim/bench/job.h"

/* A job on its way. */
struct task {
    struct bench_job *job;
    const char *name; /* of its folder and its C++ class: the same for the same wrapper and plan */
    struct strings cpp_files;
    const char *program;    /* that has its model, once that is built */
    const char *entries[2]; /* in the cache: by its sources, and by the C++ that they come to */
    struct staging stage;
    bool is_settled; /* the same would come of another try */
};

struct tasks {
    struct task **items;
    size_t count, capacity;
};

struct workshop {
    struct arena *arena;
    const struct verilator *verilator;
    const char *folder;
    bool is_traced;
};

static inline bool task_is_open(const struct task *task)
{
    return !task->job->report.data && !task->job->refusal;
}

struct process workshop_process(const struct workshop *shop, const char *const *argv,
                                const char *folder, const char *activity);

/* verilate.c. Returns each task's C++, or NULL data for one that is refused. */
struct bytes *verilate_tasks(const struct workshop *shop, struct rtl_build *build,
                             struct tasks tasks);

/* compile.c. Gives each open task its program, or a refusal. */
void compile_tasks(const struct workshop *shop, struct tasks tasks);

extern const struct embedded_file embedded_testbench[];

/* job.c. It changes with the test bench. */
const char *testbench_digest(struct arena *arena);

#endif
