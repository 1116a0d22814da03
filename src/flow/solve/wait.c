#include "flow/solve/wait.h"

struct wait wait_on_wires(bool is_blocked)
{
    return (struct wait){curve_shift(0), true, is_blocked, !is_blocked, NO_HUB};
}

struct wait wait_for_input(struct effort *effort, const struct store *store, enum storage storage)
{
    struct wait wait = wait_on_wires(false);
    if (store && !(store->may_be_wires && storage == MOST_STORAGE)) {
        wait.curve = curve_of_need(effort->arena, store->paces[storage]);
        wait.is_instant = false;
    }
    return wait;
}

struct wait wait_for_output(struct effort *effort, const struct store *store, enum storage storage)
{
    struct wait wait = wait_on_wires(true);
    if (store) {
        const struct pace *pace = store->paces[storage];
        wait.curve =
            curve_of_room(effort->arena, pace, smaller_of(store->holds[storage], pace->in));
        wait.is_instant = false;
    }
    return wait;
}

struct wait wait_for_buffered_beat(int64_t depth, enum storage storage)
{
    struct wait wait = wait_on_wires(false);
    wait.is_instant = depth == 0 || storage == MOST_STORAGE;
    return wait;
}

struct wait wait_for_buffer(int64_t depth)
{
    return (struct wait){curve_shift(-depth), depth == 0, true, false, NO_HUB};
}

struct wait wait_then(struct effort *effort, struct wait first, struct wait second, uint32_t fork)
{
    if (second.fork != NO_HUB)
        fork = second.fork;
    else if (fork == NO_HUB || !first.ends_starved || !second.starts_blocked)
        fork = first.fork;
    struct curve curve = first.is_instant    ? second.curve
                         : second.is_instant ? first.curve
                                             : curve_compose(effort, second.curve, first.curve);
    return (struct wait){curve, first.is_instant && second.is_instant, first.starts_blocked,
                         second.ends_starved, fork};
}

/* Whether a is as bad as b everywhere, given the least of a - b. Wires are the lesser evil at a
 * tie.
 */
static bool covers(const struct wait *a, const struct wait *b, int64_t margin)
{
    return margin >= (a->is_instant && !b->is_instant);
}

bool wait_merge(struct effort *effort, struct wait *worst, struct wait other)
{
    if (!worst->curve.pattern) {
        *worst = other;
        return true;
    }
    struct extremes gap = curve_gap(effort, worst->curve, other.curve);
    if (covers(worst, &other, gap.low))
        return false;
    if (covers(&other, worst, -gap.high)) {
        *worst = other;
        return true;
    }
    /* Wires may count as a delay here: the other path delays that same beat somewhere. */
    struct curve curve = curve_max(effort, worst->curve, other.curve);
    bool takes_other = (worst->fork == NO_HUB) != (other.fork == NO_HUB) ? other.fork != NO_HUB
                                                                         : -gap.low > gap.high;
    if (takes_other)
        *worst = other;
    worst->curve = curve;
    worst->is_instant = false;
    return true;
}

int64_t wait_depth_needed(struct effort *effort, struct wait loop)
{
    return loop.is_instant ? 0 : curve_gap(effort, loop.curve, curve_shift(0)).high + 1;
}
