/* Arithmetic on curves. Each operation walks one period of its result. Wherever both operands
 * repeat, it works out one repetition and counts the rest. */
#include "flow/solve/curve.h"

enum {
    MAX_REPEATS = 64,    /* each level that repeats at least halves a size */
    EASY_STEPS = 96,     /* allowed to any operation */
    HARD_STEPS = 200000, /* the most that one operation takes from the budget */
};

/* f(n + period) = f(n) + rise, as long as both points lie from first to last. */
struct repeat {
    int64_t period, rise, first, last;
};

struct repeats {
    struct repeat items[MAX_REPEATS];
    size_t count;
};

static const struct pattern *part_holding(const struct pattern *pattern, enum side side,
                                          int64_t beat)
{
    size_t low = 0, high = pattern->part_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (pattern->parts[middle].start[side] <= beat)
            low = middle;
        else
            high = middle;
    }
    return &pattern->parts[low];
}

/* Returns f(n), and lists the repetitions that n lies in if they are wanted. */
static int64_t locate(struct curve f, int64_t n, struct repeats *repeats)
{
    const struct pattern *pattern = f.pattern;
    enum side side = f.side, other = side == WAITING ? AWAITED : WAITING;
    int64_t beat = n + f.shift - 1, period = pattern->size[side];
    int64_t turns = beat / period - (beat % period < 0);
    int64_t value = f.lift + turns * pattern->size[other];
    beat -= turns * period;
    if (repeats) {
        repeats->items[0] =
            (struct repeat){period, pattern->size[other], -(INT64_MAX / 2), INT64_MAX / 2};
        repeats->count = 1;
    }
    while (pattern->parts) {
        pattern = part_holding(pattern, side, beat);
        period = pattern->size[side];
        beat -= pattern->start[side];
        value += pattern->start[other];
        if (pattern->times == 1)
            continue;
        if (repeats)
            repeats->items[repeats->count++] = (struct repeat){
                period, pattern->size[other], n - beat, n - beat + period * pattern->times - 1};
        value += beat / period * pattern->size[other];
        beat %= period;
    }
    if (repeats && period > 1)
        repeats->items[repeats->count++] = (struct repeat){1, 0, n - beat, n - beat + period - 1};
    return side == WAITING ? value + pattern->size[other] : value;
}

int64_t curve_at(struct curve f, int64_t n)
{
    return locate(f, n, NULL);
}

/* The repetitions that hold from `from` on, among those that `next` lies in. Returns f(next). */
static int64_t repeats_from(struct curve f, int64_t from, int64_t next, struct repeats *repeats)
{
    int64_t value = locate(f, next, repeats);
    size_t kept = 0;
    EACH (repeat, *repeats)
        if (repeat->first <= from ||
            (repeat->first == from + 1 &&
             curve_at(f, from + repeat->period) == curve_at(f, from) + repeat->rise))
            repeats->items[kept++] = *repeat;
    repeats->count = kept;
    return value;
}

enum operation {
    COMPOSE,
    MAXIMUM,
    DIFFERENCE
};

struct walk {
    struct budget *budget;
    enum operation operation;
    struct curve f, g; /* f is the outer one of a composition */
    int64_t steps_left;
};

/* The result repeats `times` over from where the walk stands. */
struct leap {
    int64_t period, times;
    int64_t drift; /* of f - g, per period */
};

static struct walk walk_begin(struct budget *budget, enum operation operation, struct curve f,
                              struct curve g)
{
    return (struct walk){budget, operation, f, g,
                         EASY_STEPS + smaller_of(larger_of(budget->steps, 0), HARD_STEPS)};
}

static bool take_step(struct walk *walk)
{
    if (walk->steps_left <= 0) {
        walk->budget->is_cut_short = true;
        return false;
    }
    walk->steps_left--;
    walk->budget->steps--;
    return true;
}

static int64_t result_at(const struct walk *walk, int64_t n)
{
    int64_t g = curve_at(walk->g, n);
    if (walk->operation == COMPOSE)
        return curve_at(walk->f, g);
    int64_t f = curve_at(walk->f, n);
    return walk->operation == MAXIMUM ? larger_of(f, g) : f - g;
}

/* The period that two repetitions have in common, or UNKNOWN. */
static int64_t shared_period(const struct walk *walk, const struct repeat *f,
                             const struct repeat *g)
{
    int64_t advance = walk->operation == COMPOSE ? g->rise : g->period;
    return count_mul(g->period, f->period / common_divisor(f->period, advance));
}

static int64_t whole_period(const struct walk *walk)
{
    struct repeats f, g;
    locate(walk->f, 0, &f);
    locate(walk->g, 0, &g);
    return shared_period(walk, f.items, g.items);
}

/* The recursion below at least halves the span at each level. */
/* NOLINTBEGIN(misc-no-recursion) */

static struct extremes scan(struct walk *walk, int64_t from, int64_t to);

/* Curves that drift apart repeat their maximum only while the same one stays on top. */
static int64_t times_on_top(struct walk *walk, int64_t from, struct leap leap)
{
    walk->operation = DIFFERENCE;
    struct extremes gap = scan(walk, from, from + leap.period);
    walk->operation = MAXIMUM;
    int64_t margin = gap.low >= 0 ? gap.low : -gap.high;
    int64_t closing = gap.low >= 0 ? -leap.drift : leap.drift;
    if (margin < 0 || walk->steps_left <= 0)
        return 0;
    return closing > 0 ? smaller_of(leap.times, margin / closing + 1) : leap.times;
}

/* The longest leap from `from` that ends by `to`. It has no period if there is none. */
static struct leap find_leap(struct walk *walk, int64_t from, int64_t to)
{
    struct leap best = {0};
    if (to - from < 2)
        return best;
    bool composes = walk->operation == COMPOSE;
    struct repeats of_f, of_g;
    int64_t g_next = repeats_from(walk->g, from, from + 1, &of_g);
    int64_t f_from = composes ? curve_at(walk->g, from) : from;
    repeats_from(walk->f, f_from, composes ? g_next : from + 1, &of_f);

    EACH (g, of_g) {
        int64_t span = smaller_of(to, g->last) - from;
        for (size_t i = 0; i < of_f.count && span >= 2 * g->period; i++) {
            const struct repeat *f = &of_f.items[i];
            struct leap leap = {.period = shared_period(walk, f, g)};
            if (leap.period == UNKNOWN || leap.period > span / 2)
                continue;
            int64_t g_rise = leap.period / g->period * g->rise;
            int64_t f_advance = composes ? g_rise : leap.period;
            leap.times = span / leap.period;
            if (f_advance)
                leap.times = smaller_of(leap.times, (f->last - f_from) / f_advance);
            if (leap.times < 2 || leap.times * leap.period < best.times * best.period)
                continue;
            leap.drift = composes ? 0 : leap.period / f->period * f->rise - g_rise;
            if (leap.drift && walk->operation == MAXIMUM)
                leap.times = times_on_top(walk, from, leap);
            if (leap.times >= 2 && leap.times * leap.period >= best.times * best.period)
                best = leap;
        }
    }
    return best;
}

/* The extremes of f - g from `from` to `to`, both included. */
static struct extremes scan(struct walk *walk, int64_t from, int64_t to)
{
    int64_t start = result_at(walk, from);
    struct extremes all = {start, start};
    while (from < to && take_step(walk)) {
        struct leap leap = find_leap(walk, from, to);
        struct extremes found;
        if (leap.period) {
            found = scan(walk, from, from + leap.period);
            *(leap.drift < 0 ? &found.low : &found.high) += leap.drift * (leap.times - 1);
            from += leap.period * leap.times;
        } else {
            found.low = found.high = result_at(walk, ++from);
        }
        all = (struct extremes){smaller_of(all.low, found.low), larger_of(all.high, found.high)};
    }
    return all;
}

struct parts {
    struct pattern *items;
    size_t count, capacity;
};

static void add_part(struct arena *arena, struct parts *parts, struct pattern part)
{
    struct pattern *last = parts->count ? &parts->items[parts->count - 1] : NULL;
    bool are_plain = last && !last->parts && !part.parts;
    if (!part.parts && !part.size[AWAITED])
        part = (struct pattern){.size = {part.size[WAITING] * part.times}, .times = 1};

    if (are_plain && last->size[WAITING] == part.size[WAITING] &&
        last->size[AWAITED] == part.size[AWAITED] && part.size[AWAITED])
        last->times += part.times;
    else if (are_plain && last->times == 1 && !part.size[AWAITED])
        last->size[WAITING] += part.size[WAITING];
    else
        PUSH(arena, *parts, part);
}

/* The pattern of the result after `from`, up to `to`. */
static struct pattern build(struct walk *walk, int64_t from, int64_t to)
{
    struct arena *arena = walk->budget->arena;
    struct parts parts = {0};
    int64_t level = result_at(walk, from);
    while (from < to) {
        struct leap leap = {0};
        if (take_step(walk)) {
            leap = find_leap(walk, from, to);
        } else if (to - from > 1) {
            /* Staying level until the last point is a lower bound on any curve. */
            add_part(arena, &parts, (struct pattern){.size = {to - from - 1}, .times = 1});
            from = to - 1;
        }
        struct pattern part =
            leap.period > 1
                ? build(walk, from, from + leap.period)
                : (struct pattern){.size = {1, result_at(walk, from + 1) - level}, .times = 1};
        part.times *= larger_of(leap.times, 1);
        from += part.size[WAITING] * part.times;
        level += part.size[AWAITED] * part.times;
        add_part(arena, &parts, part);
    }
    return parts.count == 1 ? parts.items[0] : pattern_join(parts.items, parts.count);
}

/* NOLINTEND(misc-no-recursion) */

static struct curve build_curve(struct walk *walk)
{
    struct pattern pattern = build(walk, 0, whole_period(walk));
    pattern.times = 1; /* the whole repeats anyway */
    return (struct curve){arena_copy(walk->budget->arena, &pattern, 1, sizeof pattern), WAITING, 0,
                          result_at(walk, 0)};
}

static bool is_shift(struct curve f)
{
    return f.pattern->size[WAITING] == 1 && f.pattern->size[AWAITED] == 1;
}

struct curve curve_compose(struct budget *budget, struct curve outer, struct curve inner)
{
    if (is_shift(inner)) {
        outer.shift += curve_at(inner, 0);
        return outer;
    }
    if (is_shift(outer)) {
        inner.lift += curve_at(outer, 0);
        return inner;
    }
    struct walk walk = walk_begin(budget, COMPOSE, outer, inner);
    return build_curve(&walk);
}

struct extremes curve_gap(struct budget *budget, struct curve f, struct curve g)
{
    struct walk walk = walk_begin(budget, DIFFERENCE, f, g);
    return scan(&walk, 1, whole_period(&walk));
}

struct curve curve_max(struct budget *budget, struct curve f, struct curve g)
{
    struct walk walk = walk_begin(budget, MAXIMUM, f, g);
    return build_curve(&walk);
}
