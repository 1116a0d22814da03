/* The timetable gives depths that are enough. Each is then cut down, the deepest first, for as long
 * as an execution keeps the rate. */
#include "flow/solve/rate.h"

#include <stdlib.h>

#include "flow/solve/execution.h"
#include "flow/solve/timetable.h"

enum {
    USUAL_WORK = 1 << 19, /* beats in one execution */
    MOST_DOUBLINGS = 4,
    CHEAP_SEARCHES = 16, /* a search is repeated if so many would fit in the budget */
    NEGLIGIBLE = 1000,   /* no edge is blamed for one cycle in this many */
    PRECISION = 64       /* a depth is sought to one part in this many */
};

struct search {
    struct arena *arena;
    const struct network *network;
    struct execution execution;
    int64_t slowest, goal;
    bool is_cut_short;
};

static int64_t *stated_depths(struct arena *arena, const struct network *network)
{
    int64_t *depths = NEW_ARRAY(arena, int64_t, network->channels.count);
    EACH (channel, network->channels)
        depths[channel->id] = channel->depth;
    return depths;
}

static int64_t *at_least(const struct search *s, const int64_t *depths, const int64_t *least)
{
    int64_t *larger = NEW_ARRAY(s->arena, int64_t, s->network->channels.count);
    EACH (channel, s->network->channels)
        larger[channel->id] =
            channel->is_tie ? 0 : larger_of(depths[channel->id], least[channel->id]);
    return larger;
}

static int64_t cycles_at(struct search *s, const int64_t *depths)
{
    int64_t before = s->execution.budget;
    s->execution.depths = depths;
    int64_t cycles = execution_run(s->arena->guard, &s->execution);
    s->is_cut_short |= s->execution.budget == before;
    return cycles == UNKNOWN ? UNKNOWN : larger_of(cycles, s->slowest);
}

/* A buffer delays the beats on a feedback loop, so less of it may even be faster. */
static bool keeps_goal(struct search *s, const int64_t *depths)
{
    int64_t cycles = cycles_at(s, depths);
    if (cycles == UNKNOWN || cycles > s->goal)
        return false;
    s->goal = cycles;
    return true;
}

static void cut_down(struct search *s, int64_t *depths, uint32_t channel, int64_t least)
{
    int64_t enough = depths[channel];
    /* Most edges need next to nothing, so the search starts from below. */
    for (int64_t step = 1; enough - least > enough / PRECISION && !s->is_cut_short; step++) {
        depths[channel] = step < 3 ? least : least + (enough - least) / 2;
        if (keeps_goal(s, depths))
            enough = depths[channel];
        else
            least = depths[channel] + 1;
    }
    depths[channel] = enough;
}

struct excess {
    int64_t beats;
    uint32_t channel;
};

static int larger_first(const void *left, const void *right)
{
    const struct excess *a = left, *b = right;
    if (a->beats != b->beats)
        return a->beats > b->beats ? -1 : 1;
    return a->channel < b->channel ? -1 : 1;
}

static void cut_all_down(struct search *s, int64_t *depths, const int64_t *least,
                         bool deepest_first)
{
    LIST(struct excess) order = {0};
    EACH (channel, s->network->channels)
        if (depths[channel->id] > least[channel->id])
            PUSH(s->arena, order,
                 (struct excess){(deepest_first ? 1 : -1) *
                                     (depths[channel->id] - least[channel->id]),
                                 channel->id});
    if (order.count)
        qsort(order.items, order.count, sizeof *order.items, larger_first);
    EACH (excess, order)
        cut_down(s, depths, excess->channel, least[excess->channel]);
}

static bool is_between_nodes(const struct network *network, const struct channel *channel)
{
    return !channel->is_tie && actor_node(network, channel->source) &&
           (channel->has_initial || actor_node(network, channel->target));
}

static int64_t *doubled(const struct search *s, const int64_t *depths, int64_t more)
{
    int64_t *deeper = at_least(s, depths, depths);
    EACH (channel, s->network->channels)
        if (is_between_nodes(s->network, channel))
            deeper[channel->id] = smaller_of(2 * depths[channel->id] + more, MAX_BEATS);
    return deeper;
}

/* The timetable knows no latencies and no loops. Returns the best depths found, and sets the goal.
 */
static int64_t *find_enough(struct search *s, int64_t *depths)
{
    int64_t *best = depths;
    s->goal = cycles_at(s, depths);
    for (int i = 0; i < MOST_DOUBLINGS && s->goal != s->slowest && !s->is_cut_short; i++) {
        depths = doubled(s, depths, 2 << 2 * i);
        int64_t cycles = cycles_at(s, depths);
        if (cycles != UNKNOWN && (s->goal == UNKNOWN || cycles < s->goal)) {
            s->goal = cycles;
            best = depths;
        }
    }
    return best;
}

static bool covers(const struct network *network, const int64_t *depths, const int64_t *needed)
{
    EACH (channel, network->channels)
        if (depths[channel->id] < needed[channel->id])
            return false;
    return true;
}

static real total(const struct network *network, const int64_t *depths)
{
    real sum = 0;
    EACH (channel, network->channels)
        sum += depths[channel->id];
    return sum;
}

/* Whether the timetable's depths may be trusted to give the slowest node's rate, in place of an
 * execution that would be long. */
static bool trusts_timetable(const struct network *network)
{
    EACH (channel, network->channels) {
        if (channel->has_initial || !channel->is_known || channel->is_nominal ||
            channel->latency > 1)
            return false;
        for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++)
            if (channel->stores[place] && channel->stores[place]->latency > 1)
                return false;
    }
    int64_t work = execution_least_work(network);
    return work == UNKNOWN || work > USUAL_WORK;
}

/* A buffer on one edge can stand in for one on another, so the order of cutting matters. With
 * budget to spare, other orders are tried, from deeper buffers. */
static int64_t *find_least(struct search *s, int64_t *enough, const int64_t *safe)
{
    int64_t before = s->execution.budget, *best = at_least(s, enough, safe);
    cut_all_down(s, best, safe, true);
    int64_t spent = before - s->execution.budget;
    for (int order = 0; order < 2 && spent < s->execution.budget / CHEAP_SEARCHES; order++) {
        int64_t *other = doubled(s, enough, 4), goal = s->goal;
        if (!keeps_goal(s, other))
            break;
        cut_all_down(s, other, safe, order);
        if (s->goal < goal || total(s->network, other) < total(s->network, best))
            best = other;
    }
    return best;
}

static struct search begin_search(struct arena *arena, const struct network *network,
                                  int64_t slowest, enum storage storage, int64_t budget)
{
    return (struct search){arena, network, {network, NULL, storage, budget, USUAL_WORK}, slowest};
}

int64_t rate_at_depths(struct arena *arena, const struct network *network, int64_t slowest,
                       enum storage storage, int64_t budget)
{
    struct search s = begin_search(arena, network, slowest, storage, budget);
    const int64_t *stated = stated_depths(arena, network);
    if (trusts_timetable(network) &&
        covers(network, stated, timetable_full_rate_depths(arena, network, slowest)))
        return slowest;
    return cycles_at(&s, stated);
}

struct rates rates_find(struct arena *arena, const struct network *network, int64_t slowest,
                        const int64_t *safe, int64_t budget)
{
    struct search s = begin_search(arena, network, slowest, LEAST_STORAGE, budget);
    struct rates rates = {slowest, rate_at_depths(arena, network, slowest, LEAST_STORAGE, budget),
                          at_least(&s, timetable_full_rate_depths(arena, network, slowest), safe),
                          NEW_ARRAY(arena, bool, network->channels.count)};
    /* A search takes many executions. It is not begun if only a few fit, or if the least safe
     * depths show that it has next to nothing to gain. */
    int64_t work = execution_least_work(network);
    s.is_cut_short = work == UNKNOWN || work > budget / CHEAP_SEARCHES;
    bool is_near =
        trusts_timetable(network) && total(network, rates.full_rate) <= 1.2L * total(network, safe);
    if (!s.is_cut_short && !is_near) {
        rates.full_rate = find_enough(&s, rates.full_rate);
        s.is_cut_short |= s.goal == UNKNOWN;
        rates.full_rate = find_least(&s, rates.full_rate, safe);
        rates.best = larger_of(s.goal, slowest);
    }
    rates.is_tight = is_near || !s.is_cut_short;
    if (rates.at_depths != UNKNOWN && rates.at_depths < rates.best)
        rates.best = rates.at_depths;
    if (rates.at_depths == UNKNOWN || rates.at_depths - rates.best <= rates.best / NEGLIGIBLE)
        return rates;

    const int64_t *stated = stated_depths(arena, network);
    int64_t *deepened = at_least(&s, rates.full_rate, stated);
    s.goal = rates.best;
    s.execution.budget = smaller_of(s.execution.budget, budget / CHEAP_SEARCHES);
    cut_all_down(&s, deepened, stated, true);
    EACH (channel, network->channels)
        rates.holds_back[channel->id] = deepened[channel->id] > channel->depth;
    return rates;
}
