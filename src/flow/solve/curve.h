/* Staircase functions from one count of beats to another, kept in compressed form.
 *
 * A curve f says that beat n of one stream, from 1, waits for f(n) beats of another. It is stored
 * as the order in which the two streams move, with repetitions folded at every level, so its size
 * follows the structure of a frame and not its length. The order repeats for ever both ways.
 */
#ifndef HWGATE_FLOW_SOLVE_CURVE_H
#define HWGATE_FLOW_SOLVE_CURVE_H

#include "base/arena.h"
#include "flow/model/dependence.h"

/* The two streams of a pattern. */
enum side {
    WAITING,
    AWAITED
};

/* A stretch of the order, repeated. With no parts it is all of its awaited beats, and then all of
 * its waiting ones. */
struct pattern {
    int64_t size[2]; /* of one repetition */
    int64_t times;
    int64_t start[2]; /* within the pattern that it is a part of */
    const struct pattern *parts;
    size_t part_count;
};

/* f(n) is lift plus the beats of the other side that come before beat n + shift of `side`. */
struct curve {
    const struct pattern *pattern;
    enum side side;
    int64_t shift, lift;
};

/* Limits the work of the operations below. Once it is spent they return lower bounds. */
struct budget {
    struct arena *arena;
    int64_t steps; /* left for hard cases; an easy one is always finished */
    bool is_cut_short;
};

struct extremes {
    int64_t low, high;
};

/* f(n) = n + lift. */
struct curve curve_shift(int64_t lift);

/* The inputs that output n needs. */
struct curve curve_of_need(struct arena *arena, const struct dependence *need);

/* The outputs that must have left before input n is taken. */
struct curve curve_of_room(struct arena *arena, const struct dependence *need, int64_t holds);

int64_t curve_at(struct curve f, int64_t n);

/* outer(inner(n)). */
struct curve curve_compose(struct budget *budget, struct curve outer, struct curve inner);

/* The extremes of f - g, and the larger of the two at each n. They must rise at one rate. */
struct extremes curve_gap(struct budget *budget, struct curve f, struct curve g);
struct curve curve_max(struct budget *budget, struct curve f, struct curve g);

/* Lays the parts end to end, which sets their starts. The result points at them. */
struct pattern pattern_join(struct pattern *parts, size_t count);

#endif
