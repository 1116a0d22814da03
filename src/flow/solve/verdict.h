/* Which arms are too shallow at their stated depths. */
#ifndef HWGATE_FLOW_SOLVE_VERDICT_H
#define HWGATE_FLOW_SOLVE_VERDICT_H

#include "flow/solve/sizing.h"

struct shortfall {
    const struct channel *channel; /* the arm's last */
    uint32_t fork;
    int64_t depth;   /* that makes it safe */
    bool is_certain; /* it hangs even with the most storage */
    bool is_bound;
};

struct verdict {
    struct blocks blocks; /* of the channels with known schedules */
    struct size *sizes;   /* at the stated depths, with the least storage */
    bool *is_unchecked;   /* by channel: it ends an arm that an unknown schedule may affect */
    LIST(struct shortfall) shortfalls;
    LIST(const struct schedule *) unknowns; /* that lie between a fork and a join */
};

struct verdict flow_judge(struct arena *arena, const struct network *network);

#endif
