/* The rate at the stated depths, and the least depths that keep the best rate. */
#ifndef HWGATE_FLOW_SOLVE_RATE_H
#define HWGATE_FLOW_SOLVE_RATE_H

#include "flow/model/network.h"

struct rates {
    int64_t best;      /* cycles per frame with enough buffer: the slowest node's, or a loop's */
    int64_t at_depths; /* UNKNOWN if it hangs or cannot be worked out */
    /* By channel. */
    int64_t *full_rate;
    bool *holds_back; /* deepening these edges alone gives the best rate */
    bool is_tight;    /* else the depths for full rate are enough, but generous */
};

/* `slowest` is the slowest node's cycles, and `safe` each channel's least safe depth. The budget is
 * in beats; see execution.h. */
struct rates rates_find(struct arena *arena, const struct network *network, int64_t slowest,
                        const int64_t *safe, int64_t budget);

/* The cycles per frame at the stated depths, or UNKNOWN. */
int64_t rate_at_depths(struct arena *arena, const struct network *network, int64_t slowest,
                       enum storage storage, int64_t budget);

#endif
