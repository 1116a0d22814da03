/* The rate of a network at given depths, by self-timed execution: the cycle in which each beat
 * moves is the latest of those that it waits for (a max-plus recurrence). The work follows the
 * beats. */
#ifndef HWGATE_FLOW_SOLVE_EXECUTION_H
#define HWGATE_FLOW_SOLVE_EXECUTION_H

#include "flow/model/network.h"

struct execution {
    const struct network *network;
    const int64_t *depths; /* by channel */
    enum storage storage;
    int64_t budget; /* the beats that may yet be worked out; each run takes its share */
    int64_t usual;  /* a run takes more than the fewest frames only within this many beats */

    /* By channel, if not NULL: set where its consumer's store had to keep an output waiting. */
    bool *is_stalled;
};

/* The beats that the shortest run takes, or UNKNOWN if the network cannot be run. */
int64_t execution_least_work(const struct network *network);

/* The cycles per frame. UNKNOWN if the network hangs or cannot be run, or the budget is too small.
 */
int64_t execution_run(struct guard *guard, struct execution *execution);

#endif
