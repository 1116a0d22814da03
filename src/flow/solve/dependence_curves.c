/* The curves of one block. */
#include <assert.h>

#include "flow/solve/curve.h"

__extension__ typedef __int128 wide;

static struct pattern stretch(int64_t awaited, int64_t waiting)
{
    return (struct pattern){.size = {waiting, awaited}, .times = 1};
}

struct pattern pattern_join(struct pattern *parts, size_t count)
{
    struct pattern whole = {.times = 1, .parts = parts, .part_count = count};
    for (struct pattern *part = parts; part < parts + count; part++) {
        for (int side = WAITING; side <= AWAITED; side++) {
            part->start[side] = whole.size[side];
            whole.size[side] += part->size[side] * part->times;
        }
    }
    return whole;
}

/* Takes patterns that are repeated once. */
static struct pattern join_two(struct arena *arena, struct pattern a, int64_t a_times,
                               struct pattern b, int64_t b_times)
{
    if (!(a.size[WAITING] || a.size[AWAITED]))
        a_times = 0;
    if (!(b.size[WAITING] || b.size[AWAITED]))
        b_times = 0;
    if (a_times + b_times == 1)
        return a_times ? a : b;
    struct pattern *parts = NEW_ARRAY(arena, struct pattern, 2);
    parts[0] = a;
    parts[0].times = a_times;
    parts[1] = b;
    parts[1].times = b_times;
    return pattern_join(parts + !a_times, (size_t)(a_times > 0) + (b_times > 0));
}

static struct pattern append(struct arena *arena, struct pattern a, struct pattern b)
{
    return join_two(arena, a, 1, b, 1);
}

/* One period of floor(n in / out). Euclid's algorithm builds it from the two slopes on either side
 * of in / out, each round folding a run of one into the other. */
static struct pattern even_pattern(struct arena *arena, int64_t in, int64_t out)
{
    struct pattern shallow = stretch(in / out, 1), steep = stretch(in / out + 1, 1);
    int64_t steeps = in % out, shallows = out - steeps;
    if (!steeps)
        return shallow;
    while (shallows != steeps) {
        if (shallows > steeps) {
            int64_t run = (shallows - 1) / steeps;
            steep = join_two(arena, shallow, run, steep, 1);
            shallows -= run * steeps;
        } else {
            int64_t run = (steeps - 1) / shallows;
            shallow = join_two(arena, shallow, 1, steep, run);
            steeps -= run * shallows;
        }
    }
    return append(arena, shallow, steep);
}

/* The first `count` waiting beats of an even pattern, repeated as needed. */
static struct pattern beginning(struct arena *arena, struct pattern pattern, int64_t count)
{
    struct pattern taken = stretch(0, 0);
    for (const struct pattern *part = &pattern; count;) {
        assert(part); /* a plain part has one waiting beat, so it leaves no remainder */
        struct pattern once = *part;
        once.times = 1;
        int64_t times = count / once.size[WAITING];
        bool is_passed = part != &pattern && times >= part->times;
        times = is_passed ? part->times : times;
        if (times)
            taken = join_two(arena, taken, 1, once, times);
        count -= times * once.size[WAITING];
        part = is_passed ? part + 1 : part->parts;
    }
    return taken;
}

static struct curve curve_of(struct arena *arena, struct pattern pattern, int64_t shift,
                             int64_t lift)
{
    return (struct curve){arena_copy(arena, &pattern, 1, sizeof pattern), WAITING, shift, lift};
}

struct curve curve_shift(int64_t lift)
{
    static const struct pattern one_for_one = {.size = {1, 1}, .times = 1};
    return (struct curve){&one_for_one, WAITING, 0, lift};
}

static struct curve uncapped_need(struct arena *arena, const struct dependence *need)
{
    int64_t first = smaller_of(need->first, need->in);
    return need->in == need->out
               ? curve_shift(first - 1)
               : curve_of(arena, even_pattern(arena, need->in, need->out), -1, first);
}

static struct curve even_need(struct arena *arena, const struct dependence *need)
{
    struct curve uncapped = uncapped_need(arena, need);
    if (curve_at(uncapped, need->out) <= need->in)
        return uncapped;
    int64_t rest = larger_of(need->in - need->first, 0);
    int64_t below_cap = (int64_t)(((wide)rest * need->out + need->in - 1) / need->in);
    struct pattern frame = stretch(0, 0);
    if (below_cap)
        frame = append(arena, stretch(need->first, 1),
                       beginning(arena, *uncapped.pattern, below_cap - 1));
    struct pattern capped = stretch(need->in - frame.size[AWAITED], need->out - below_cap);
    return curve_of(arena, append(arena, frame, capped), 0, 0);
}

/* The pattern of a nest runs from its first output, whose need is kept apart, to its last. */
static struct curve looped_need(struct arena *arena, const struct dependence *need)
{
    struct pattern nest = stretch(0, 1);
    int64_t first = need->first;
    for (size_t level = need->loop_count; level-- > 0;) {
        const struct loop *loop = &need->loops[level];
        int64_t outputs = nest.size[WAITING];
        if (loop->count > 1) {
            struct pattern gap = stretch(loop->stride - nest.size[AWAITED], 0);
            nest = join_two(arena, nest, 1, append(arena, gap, nest), loop->count - 1);
        }
        if (loop->before) {
            struct pattern lead =
                append(arena, stretch(0, loop->before * outputs), stretch(first, 0));
            nest = append(arena, lead, nest);
            first = 0;
        }
        if (loop->after)
            nest = append(arena, nest,
                          stretch(loop->end - first - nest.size[AWAITED], loop->after * outputs));
    }
    int64_t between_frames = need->in - nest.size[AWAITED];
    return curve_of(arena, append(arena, stretch(between_frames, 0), nest), 0,
                    first - between_frames);
}

/* The fewest outputs after which a table repeats. */
static int64_t table_period(const struct dependence *need)
{
    int64_t repeats = common_divisor(need->in, need->out);
    for (int64_t parts = repeats; parts > 1; parts--) {
        int64_t period = need->out / parts, k = period;
        if (repeats % parts)
            continue;
        while (k < need->out && need->table[k] == need->table[k - period] + need->in / parts)
            k++;
        if (k == need->out)
            return period;
    }
    return need->out;
}

static struct curve tabled_need(struct arena *arena, const struct dependence *need)
{
    int64_t period = table_period(need), before = need->table[need->out - 1] - need->in;
    LIST(struct pattern) parts = {0};
    for (int64_t k = 0; k < period; k++) {
        int64_t step = need->table[k] - (k ? need->table[k - 1] : before);
        if (k && parts.items[parts.count - 1].size[AWAITED] == step)
            parts.items[parts.count - 1].times++;
        else
            PUSH(arena, parts, stretch(step, 1));
    }
    return curve_of(arena, pattern_join(parts.items, parts.count), 0, before);
}

/* Equal rows, which are the usual nest, repeat with a shorter period than the frame. */
static bool is_rows(const struct dependence *need)
{
    const struct loop *rows = &need->loops[0], *within = &need->loops[1];
    return need->loop_count == 2 && !within->stride && rows->stride == need->first &&
           rows->count * within->count == need->out && rows->count * rows->stride == need->in;
}

struct curve curve_of_need(struct arena *arena, const struct dependence *need)
{
    if (need->table)
        return tabled_need(arena, need);
    if (is_rows(need))
        return curve_of(arena, stretch(need->first, need->loops[1].count), 0, 0);
    return need->loop_count ? looped_need(arena, need) : even_need(arena, need);
}

struct curve curve_of_room(struct arena *arena, const struct dependence *need, int64_t holds)
{
    /* The cap only holds back the next frame's input, and no deadlock spans two frames. */
    struct curve f =
        need->loop_count || need->table ? curve_of_need(arena, need) : uncapped_need(arena, need);
    return (struct curve){f.pattern, AWAITED, -f.lift - holds, -f.shift};
}
