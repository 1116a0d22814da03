/* Building a simulation with Verilator, make and a C++ compiler, and running it. */
#ifndef HWGATE_SIM_RUN_H
#define HWGATE_SIM_RUN_H

#include "rtl/verilator/run.h"

struct sim_job {
    struct bytes top, figures;
    bool is_long; /* enough to repay an optimised build */
};

/* Returns what the simulation printed. Fails the check if it cannot be built or does not end. */
struct bytes sim_run(struct verilator *verilator, const struct sim_job *job);

#endif
