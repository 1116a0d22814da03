/* What is asked of a flow whose compiler lets each layer's parallelism be chosen, and its answer.
 */
#ifndef HWGATE_IR_FOLDING_H
#define HWGATE_IR_FOLDING_H

#include "diag/finding.h"
#include "hwgate/fix.h"

enum folding_goal {
    CHEAPEST_FOLDING, /* that meets the target */
    FASTEST_FOLDING,  /* within the budget */
    NEAREST_FOLDING,  /* that is legal, with the converters and FIFOs that the model has */
    NEAREST_REBUILT,  /* the same, with those made anew */
    FULL_RATE_DEPTHS  /* for the folding as it is, where FIFOs are still to be inserted */
};

struct folding_request {
    enum folding_goal goal;
    int64_t cycles;     /* per frame; 0 for none */
    const char *board;  /* whose usable share is the budget. May be NULL */
    const char *budget; /* as lut=N,dsp=N, over the board's. May be NULL */
};

struct folding_plan {
    struct hwgate_folding summary; /* which may hold only a refusal */
    struct edits edits;            /* each names its node as a folding file does */
};

#endif
