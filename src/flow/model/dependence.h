/* How many beats a block must have taken before it can give each beat of a frame. */
#ifndef HWGATE_FLOW_MODEL_DEPENDENCE_H
#define HWGATE_FLOW_MODEL_DEPENDENCE_H

#include <stddef.h>

#include "base/arith.h"

/* Leaves room to add up a frame's worth of storage over millions of nodes. */
#define MAX_BEATS (INT64_C(1) << 40)

/* Holds any count of beats exactly, at no more than the alignment that an arena gives. */
typedef long double real __attribute__((aligned(8)));

enum {
    MAX_LOOPS = 6
};

/* One level of a nest of loops over the output. Step i of the `count` in the middle adds i strides
 * to the need. The steps `before` add nothing and those `after` add `end`, and in both the inner
 * loops and `first` add nothing more. */
struct loop {
    int64_t count, stride;
    int64_t before, after, end;
};

/* With no loops, output k (from 0) needs min(in, first + floor(k in / out)). With loops, outermost
 * first, it needs `first` plus what they add. With a table, it needs table[k]. The need never
 * falls. */
struct dependence {
    int64_t in, out; /* beats per frame */
    int64_t first;
    size_t loop_count;
    struct loop loops[MAX_LOOPS];
    const int64_t *table;
};

/* How the need of output n (from 1) deviates from n in / out, in input beats. */
struct deviation {
    real ahead, behind; /* the most and the least of need - n in / out */
    int64_t jump;       /* the most inputs between two outputs, in a run of frames */
};

/* The input beats that output k needs, with both counted across frames and k from 0. Without the
 * cap at a frame, the last outputs of one frame make room for the first inputs of the next. */
int64_t dependence_at(const struct dependence *need, int64_t k, bool is_capped);

/* For so many outputs after k, the need is sure to rise by the stride from each to the next. */
struct run_of_beats {
    int64_t steps, stride;
};

struct run_of_beats dependence_run(const struct dependence *need, int64_t k, bool is_capped);

struct dependence dependence_even(int64_t in, int64_t out);
struct dependence dependence_in_rows(int64_t in, int64_t out, int64_t rows);

struct deviation dependence_deviation(const struct dependence *need);

/* Whether its loops cover the output exactly, with a need that never falls or passes the input. */
bool dependence_is_sound(const struct dependence *need);

static inline int64_t loop_steps(const struct loop *loop)
{
    return count_add(count_add(loop->before, loop->count), loop->after);
}

static inline int64_t divide_up(int64_t count, int64_t divisor)
{
    return count / divisor + (count % divisor != 0);
}

#endif
