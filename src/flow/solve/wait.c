#include "flow/solve/wait.h"

struct wait wait_on_wires(bool is_blocked)
{
    return (struct wait){curve_shift(0), true, is_blocked, !is_blocked, NO_ACTOR};
}

struct wait wait_for_input(struct budget *budget, const struct store *store, enum storage storage)
{
    struct wait wait = wait_on_wires(false);
    if (store) {
        wait.curve = curve_of_need(budget->arena, store->needs[storage]);
        wait.is_instant = store->is_combinational[storage];
    }
    return wait;
}

struct wait wait_for_output(struct budget *budget, const struct store *store, enum storage storage)
{
    struct wait wait = wait_on_wires(true);
    if (store) {
        const struct dependence *room = store->rooms[storage];
        wait.curve =
            curve_of_room(budget->arena, room, smaller_of(store->holds[storage], room->in));
        wait.is_instant = store->holds[storage] < 0;
    }
    return wait;
}

struct wait wait_for_buffered_beat(bool falls_through)
{
    struct wait wait = wait_on_wires(false);
    wait.is_instant = falls_through;
    return wait;
}

struct wait wait_for_buffer(int64_t depth)
{
    return (struct wait){curve_shift(-depth), depth == 0, true, false, NO_ACTOR};
}

struct wait wait_for_later_beat(int64_t initial)
{
    return (struct wait){curve_shift(-initial), false, false, true, NO_ACTOR};
}

struct wait wait_then(struct budget *budget, struct wait first, struct wait second, uint32_t fork)
{
    if (second.fork != NO_ACTOR)
        fork = second.fork;
    else if (fork == NO_ACTOR || !first.ends_starved || !second.starts_blocked)
        fork = first.fork;
    struct curve curve = curve_compose(budget, second.curve, first.curve);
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

bool wait_merge(struct budget *budget, struct wait *worst, struct wait other)
{
    if (!worst->curve.pattern) {
        *worst = other;
        return true;
    }
    struct extremes gap = curve_gap(budget, worst->curve, other.curve);
    if (covers(worst, &other, gap.low))
        return false;
    if (covers(&other, worst, -gap.high)) {
        *worst = other;
        return true;
    }
    /* Wires may count as a delay here: the other path delays that same beat somewhere. */
    struct curve curve = curve_max(budget, worst->curve, other.curve);
    bool takes_other = (worst->fork == NO_ACTOR) != (other.fork == NO_ACTOR)
                           ? other.fork != NO_ACTOR
                           : -gap.low > gap.high;
    if (takes_other)
        *worst = other;
    worst->curve = curve;
    worst->is_instant = false;
    return true;
}

int64_t wait_depth_needed(struct budget *budget, struct wait loop)
{
    int64_t excess = curve_gap(budget, loop.curve, curve_shift(0)).high;
    return loop.is_instant && excess == 0 ? 0 : excess + 1;
}
