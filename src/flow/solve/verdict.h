/* Which arms are too shallow at their depths, and where that cannot be told. */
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

/* A block of channels in which a schedule or a depth is not known. */
struct gap {
    bool decides; /* whether the block deadlocks turns on that */
    LIST(const struct schedule *) unknowns;
    LIST(const struct channel *) unread;  /* with a buffer of unknown depth */
    LIST(struct shortfall) shortfalls;    /* if the unknowns are at their worst */
    LIST(const struct channel *) closing; /* the last channels of its arms */
    bool is_tangled;                      /* it has a loop, and the arithmetic was cut short */
    bool is_on_arm;                       /* an unknown store lies inside it, not just after it */
};

struct verdict {
    struct blocks blocks; /* of the channels with known beats */
    struct size *sizes;   /* at the stated depths, with the least storage */
    bool *is_unchecked;   /* by channel: it ends an arm that an unknown schedule may affect */
    LIST(struct shortfall) shortfalls; /* that hold whatever the unknowns are */
    LIST(struct gap) gaps;
};

/* Whether a depth that the channel needs is only that of a nominal frame. */
bool depends_on_length(const struct channel *channel, int64_t depth);

/* Whether more beats wait on it after reset than its buffer holds. */
static inline bool channel_overflows(const struct channel *channel)
{
    return channel->depth && channel->initial > channel->depth;
}

struct verdict flow_judge(struct arena *arena, const struct network *network);

#endif
