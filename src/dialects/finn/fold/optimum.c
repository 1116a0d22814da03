#include "dialects/finn/fold/optimum.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "dialects/finn/fold/elimination.h"
#include "dialects/finn/fold/renaming.h"

/* Each is too small to outweigh a whole LUT, or a whole change. */
#define TIE_BREAK 1e-7
#define DISTANCE_WEIGHT 1e-3

enum {
    MOST_REWEIGHINGS = 12,
    BLENDS = 5,
    EDGES_TRIED = 12, /* before two layers that would change names */
    MOST_CLASH_TRIALS = 2000
};

enum conversion {
    MAY_CONVERT,
    MUST_CONVERT,
    MUST_NOT_CONVERT
};

struct problem {
    struct arena *arena;
    const struct design *design;
    int64_t cycles;
    double weights[HWGATE_RESOURCE_COUNT]; /* INFINITY forbids the resource */
    bool counts_changes;
    const int64_t **pinned;       /* by unit, the knobs that it must have, or NULL */
    enum conversion *conversions; /* by link */
};

static double weighed(const struct problem *p, enum hwgate_resource resource, int64_t amount)
{
    return amount ? p->weights[resource] * (double)amount : 0;
}

/* Among equals, fewer lanes win. */
static double cost_of(const struct problem *p, const struct unit *unit, const struct choice *choice)
{
    double cost = 0;
    for (enum hwgate_resource r = 0; r < HWGATE_RESOURCE_COUNT; r++)
        cost += weighed(p, r, choice->estimate.of[r]);
    for (enum knob knob = 0; knob < KNOB_COUNT; knob++) {
        double value = (double)choice->knobs[knob], stated = (double)unit->stated[knob];
        cost += TIE_BREAK * value;
        if (p->counts_changes && value >= 0 && value != stated)
            cost += 1 + DISTANCE_WEIGHT * fabs(log2(fmax(value, 1) / fmax(stated, 1)));
    }
    return cost;
}

static bool is_allowed(const struct problem *p, size_t unit, const struct choice *choice)
{
    return choice->cycles <= p->cycles &&
           (!p->pinned[unit] || memcmp(p->pinned[unit], choice->knobs, sizeof choice->knobs) == 0);
}

static struct term link_term(const struct problem *p, struct arena *scratch, size_t index,
                             const size_t *sizes, size_t *const *allowed)
{
    const struct link *link = &p->design->links.items[index];
    enum conversion conversion = p->conversions[index];
    size_t row_size = p->design->units.items[link->to].choices.count;
    double *costs = NEW_ARRAY(scratch, double, sizes[link->from] * sizes[link->to]), *cost = costs;
    for (size_t i = 0; i < sizes[link->from]; i++) {
        const int32_t *row = link->luts + allowed[link->from][i] * row_size;
        for (size_t k = 0; k < sizes[link->to]; k++) {
            int32_t luts = row[allowed[link->to][k]];
            *cost++ = luts == NO_LINK || conversion == (luts ? MUST_NOT_CONVERT : MUST_CONVERT)
                          ? INFINITY
                          : weighed(p, HWGATE_LUT, luts);
        }
    }
    return (struct term){costs, 2, {link->from, link->to}};
}

static void add_up(const struct design *design, struct solution *solution)
{
    for (size_t i = 0; i < design->units.count; i++) {
        const struct choice *choice = &design->units.items[i].choices.items[solution->chosen[i]];
        solution->cycles = larger_of(solution->cycles, choice->cycles);
        for (size_t r = 0; r < HWGATE_RESOURCE_COUNT; r++)
            solution->estimate.of[r] += choice->estimate.of[r];
    }
    EACH (link, design->links)
        solution->estimate.of[HWGATE_LUT] += link_luts(design, link, solution->chosen);
}

static struct solution solve_in(const struct problem *p, struct arena *scratch)
{
    const struct design *design = p->design;
    size_t count = design->units.count, *sizes = NEW_ARRAY(scratch, size_t, count);
    size_t **allowed = NEW_ARRAY(scratch, size_t *, count);
    struct sum sum = {sizes, count};
    for (uint32_t i = 0; i < count; i++) {
        const struct unit *unit = &design->units.items[i];
        double *costs = NEW_ARRAY(scratch, double, unit->choices.count);
        allowed[i] = NEW_ARRAY(scratch, size_t, unit->choices.count);
        EACH (choice, unit->choices) {
            if (is_allowed(p, i, choice)) {
                costs[sizes[i]] = cost_of(p, unit, choice);
                allowed[i][sizes[i]++] = (size_t)(choice - unit->choices.items);
            }
        }
        if (!sizes[i])
            return (struct solution){.cost = INFINITY};
        PUSH(scratch, sum.terms, (struct term){costs, 1, {i}});
    }
    for (size_t i = 0; i < design->links.count; i++)
        PUSH(scratch, sum.terms, link_term(p, scratch, i, sizes, allowed));

    struct solution solution = {NEW_ARRAY(p->arena, size_t, count)};
    solution.cost = sum_minimise(scratch, &sum, solution.chosen);
    if (isinf(solution.cost))
        return (struct solution){.cost = INFINITY};
    for (size_t i = 0; i < count; i++)
        solution.chosen[i] = allowed[i][solution.chosen[i]];
    add_up(design, &solution);
    return solution;
}

static struct solution solve_freely(const struct problem *p)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, p->arena->guard);
    struct solution solution = solve_in(p, &scratch);
    guard_release(scratch.guard);
    return solution;
}

/* Avoiding clashes of names */

static struct problem problem_copy(const struct problem *p)
{
    struct problem copy = *p;
    copy.pinned = arena_copy(p->arena, p->pinned, p->design->units.count, sizeof *p->pinned);
    copy.conversions =
        arena_copy(p->arena, p->conversions, p->design->links.count, sizeof *p->conversions);
    return copy;
}

/* The best way found so far to have fewer clashes. */
struct way_out {
    struct problem problem;
    struct solution solution;
    size_t clashes_before, trials;
};

static void try_way(struct way_out *best, const struct problem *p)
{
    struct solution solution = solve_freely(p);
    best->trials++;
    if (solution.cost < best->solution.cost &&
        find_clashes(p->arena, p->design, solution.chosen).count < best->clashes_before) {
        best->problem = *p;
        best->solution = solution;
    }
}

static void try_equal_knobs(struct way_out *best, const struct problem *p, struct clash clash)
{
    const struct unit *units = p->design->units.items;
    assert(units);
    EACH (choice, units[clash.unit].choices) {
        EACH (other, units[clash.other].choices) {
            if (memcmp(choice->knobs, other->knobs, sizeof choice->knobs) != 0 ||
                !is_allowed(p, clash.unit, choice) || !is_allowed(p, clash.other, other))
                continue;
            struct problem pinned = problem_copy(p);
            pinned.pinned[clash.unit] = pinned.pinned[clash.other] = choice->knobs;
            try_way(best, &pinned);
        }
    }
}

/* A converter more or less on the way to either layer moves it in FINN's order. */
static void try_other_converters(struct way_out *best, const struct problem *p, struct clash clash,
                                 const size_t *chosen)
{
    const struct design *design = p->design;
    bool *leads_there = NEW_ARRAY(p->arena, bool, design->units.count);
    leads_there[clash.unit] = leads_there[clash.other] = true;
    for (size_t i = design->links.count, tried = 0; i-- > 0 && tried < EDGES_TRIED;) {
        const struct link *link = &design->links.items[i];
        if (!link->is_edge || !leads_there[link->to])
            continue;
        leads_there[link->from] = true;
        if (p->conversions[i] != MAY_CONVERT)
            continue;
        struct problem changed = problem_copy(p);
        changed.conversions[i] = link_luts(design, link, chosen) ? MUST_NOT_CONVERT : MUST_CONVERT;
        try_way(best, &changed);
        tried++;
    }
}

/* Settles one clash at a time, each in the cheapest way found. */
static struct solution solve(const struct problem *given)
{
    struct problem p = *given;
    struct solution solution = solve_freely(&p);
    for (size_t trials = 0; solution.chosen;) {
        struct clashes clashes = find_clashes(p.arena, p.design, solution.chosen);
        if (!clashes.count)
            break;
        struct way_out best = {p, {.cost = INFINITY}, clashes.count, trials};
        EACH (clash, clashes) {
            if (best.solution.chosen || best.trials > MOST_CLASH_TRIALS)
                break;
            try_equal_knobs(&best, &p, *clash);
            try_other_converters(&best, &p, *clash, solution.chosen);
        }
        p = best.problem;
        solution = best.solution;
        trials = best.trials;
    }
    return solution;
}

static struct problem problem_of(struct arena *arena, const struct design *design, double scale)
{
    struct problem p = {arena, design, INT64_MAX,
                        .pinned = NEW_ARRAY(arena, const int64_t *, design->units.count),
                        .conversions = NEW_ARRAY(arena, enum conversion, design->links.count)};
    for (size_t r = 0; r < HWGATE_RESOURCE_COUNT; r++)
        p.weights[r] = scale * (double)resource_prices.of[r];
    return p;
}

struct solution cheapest_folding(struct arena *arena, const struct design *design, int64_t cycles)
{
    struct problem p = problem_of(arena, design, 1);
    p.cycles = cycles;
    return solve(&p);
}

/* Searching for a rate */

static int compare_counts(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* The fewest cycles, of `least` or more, for which `attempt` gives a solution. */
static struct solution fewest_cycles(struct problem *p, int64_t least,
                                     struct solution (*attempt)(struct problem *, const void *),
                                     const void *context)
{
    LIST(int64_t) rates = {0};
    EACH (unit, p->design->units) {
        int64_t fastest = INT64_MAX;
        EACH (choice, unit->choices)
            fastest = smaller_of(fastest, choice->cycles);
        least = larger_of(least, fastest);
    }
    PUSH(p->arena, rates, least);
    EACH (unit, p->design->units)
        EACH (choice, unit->choices)
            if (choice->cycles > least)
                PUSH(p->arena, rates, choice->cycles);
    qsort(rates.items, rates.count, sizeof *rates.items, compare_counts);
    size_t high = 0;
    EACH (rate, rates)
        if (!high || *rate != rates.items[high - 1])
            rates.items[high++] = *rate;

    struct solution best = {.cost = INFINITY};
    for (size_t low = 0, at = 0; low < high; at = low + (high - low) / 2) {
        p->cycles = rates.items[at];
        struct solution solution = attempt(p, context);
        best = solution.chosen ? solution : best;
        *(solution.chosen ? &high : &low) = at + !solution.chosen;
    }
    return best;
}

static bool fits(const struct solution *solution, const struct resources *budget)
{
    for (size_t r = 0; r < HWGATE_RESOURCE_COUNT; r++)
        if (budget->of[r] != UNKNOWN && solution->estimate.of[r] > budget->of[r])
            return false;
    return solution->chosen != NULL;
}

/* Lagrangian relaxation: a resource that is overspent is made dearer, by ever smaller steps. If
 * even the weighted sum is over the budget's, no folding fits. It leaves the weights that fitted.
 */
static struct solution fit_budget(struct problem *p, const void *context)
{
    const struct resources *budget = context;
    struct problem free = *p;
    double step = 16;
    unsigned was_over = 0;
    for (size_t r = 0; r < HWGATE_RESOURCE_COUNT; r++)
        free.weights[r] = budget->of[r] == UNKNOWN ? TIE_BREAK * (double)resource_prices.of[r]
                          : budget->of[r]          ? (double)resource_prices.of[r]
                                                   : INFINITY;
    for (int round = 0; round < MOST_REWEIGHINGS; round++) {
        struct solution solution = solve_freely(&free);
        bool is_hopeful = fits(&solution, budget);
        solution = is_hopeful ? solve(&free) : solution;
        if (fits(&solution, budget)) {
            memcpy(p->weights, free.weights, sizeof p->weights);
            return solution;
        }
        double excess = 0;
        unsigned over = 0;
        for (size_t r = 0; solution.chosen && r < HWGATE_RESOURCE_COUNT; r++) {
            if (budget->of[r] <= 0)
                continue;
            excess += free.weights[r] * (double)(solution.estimate.of[r] - budget->of[r]);
            over |= solution.estimate.of[r] > budget->of[r] ? 1U << r : 0;
        }
        if (!solution.chosen || excess > 0)
            break;
        step = was_over && over != was_over ? sqrt(step) : step;
        was_over = over;
        for (size_t r = 0; r < HWGATE_RESOURCE_COUNT; r++)
            free.weights[r] *= over & 1U << r ? step : 1;
    }
    return (struct solution){.cost = INFINITY};
}

struct solution fastest_folding(struct arena *arena, const struct design *design,
                                struct resources budget)
{
    struct problem p = problem_of(arena, design, 1), blend = p;
    struct solution best = fewest_cycles(&p, 0, fit_budget, &budget);
    /* The nearer the weights are to the real prices, the cheaper the folding, while it fits. */
    double fitting = 1, overspent = 0, share = 0;
    blend.cycles = best.cycles;
    for (int round = 0; best.chosen && round < BLENDS && fitting > 0; round++) {
        for (size_t r = 0; r < HWGATE_RESOURCE_COUNT; r++)
            blend.weights[r] =
                isinf(p.weights[r])
                    ? INFINITY
                    : pow(p.weights[r], share) * pow((double)resource_prices.of[r], 1 - share);
        struct solution solution = solve(&blend);
        best = fits(&solution, &budget) ? solution : best;
        *(fits(&solution, &budget) ? &fitting : &overspent) = share;
        share = (fitting + overspent) / 2;
    }
    return best;
}

/* Those of the stated knobs or, if they are illegal, of the choice that is nearest to them. */
static int64_t stated_cycles(const struct problem *p, const struct unit *unit)
{
    const struct choice *nearest = unit->choices.items;
    EACH (choice, unit->choices)
        if (cost_of(p, unit, choice) < cost_of(p, unit, nearest))
            nearest = choice;
    return nearest->cycles;
}

static struct solution solve_plainly(struct problem *p, const void *context)
{
    (void)context;
    return solve(p);
}

struct solution nearest_folding(struct arena *arena, const struct design *design)
{
    struct problem p = problem_of(arena, design, 0);
    int64_t cycles = 0;
    p.counts_changes = true;
    EACH (unit, design->units)
        cycles = larger_of(cycles, stated_cycles(&p, unit));
    return fewest_cycles(&p, cycles, solve_plainly, NULL);
}
