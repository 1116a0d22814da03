/* The user's real top level under the test bench. */
#ifndef HWGATE_SIM_MEASURE_TOP_RUN_H
#define HWGATE_SIM_MEASURE_TOP_RUN_H

#include "sim/measure/frames.h"
#include "sim/measure/request.h"

/* The numbers of the watched streams at a link's ends; -1 for one that is not watched. */
struct watched_link {
    const struct top_link *link;
    int64_t writer, reader;
};

struct expectation {
    size_t stream;
    struct frames frames;
};

struct top_run {
    struct trial *trial;
    const char *obstacle; /* why it is not run, or gives no verdict; to follow "it" */
    bool is_asked_for;
    LIST(struct watched_link) links;
    LIST(struct expectation) expectations;
};

/* top_trial.c. Without `watches`, the wrapper names nothing inside the top level. */
struct top_run *top_run_prepare(struct comparison *c, const struct measure_request *request,
                                bool watches);

/* top_verdict.c. Reads the report, and takes off the unchecked list what the run settles. */
void top_run_settle(struct comparison *c, struct top_run *run);

#endif
