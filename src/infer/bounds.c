#include "infer/bounds.h"

struct bounds bounds_with(struct bounds like, const struct range *channels, size_t count)
{
    like.channels = channels;
    like.count = count;
    like.run = count == 1 ? 1 : larger_of(like.run, 1);
    like.hull = channels[0];
    for (size_t i = 1; i < count; i++)
        like.hull = range_union(like.hull, channels[i]);
    return like.hull.is_known ? like : (struct bounds){0};
}

struct bounds bounds_uniform(struct arena *arena, struct range range, int fraction)
{
    return bounds_with((struct bounds){.fraction = fraction},
                       arena_copy(arena, &range, 1, sizeof range), 1);
}

struct bounds bounds_by_channel(struct arena *arena, struct bounds bounds, int64_t channels,
                                int64_t run)
{
    int64_t count = (int64_t)bounds.count, period = count_mul(count, bounds.run);
    run = larger_of(run, 1);
    channels = larger_of(channels, 1);
    if (count <= 1 || (bounds.run == run && channels % count == 0))
        return bounds;
    if (run == 1 && period > 0 && period <= MOST_CHANNELS && channels % period == 0) {
        struct range *each = NEW_ARRAY(arena, struct range, (size_t)period);
        for (int64_t i = 0; i < period; i++)
            each[i] = bounds.channels[i / bounds.run];
        bounds.run = 1;
        return bounds_with(bounds, each, (size_t)period);
    }
    size_t fewer = bounds.run == run ? (size_t)common_divisor(count, channels) : 1;
    struct range *merged = arena_copy(arena, bounds.channels, fewer, sizeof *merged);
    for (size_t i = fewer; i < bounds.count; i++)
        merged[i % fewer] = range_union(merged[i % fewer], bounds.channels[i]);
    for (size_t i = 0; i < bounds.count && bounds.reach == REACH_ANY; i++)
        if (!range_within(merged[i % fewer], bounds.channels[i]))
            bounds.reach = REACH_ENDS;
    return bounds_with(bounds, merged, fewer);
}

/* Whichever way the type rounds. */
static bool surely_leaves(struct range exact, int fraction, const struct number_type *type)
{
    enum rounding rounding = type->rounding;
    struct range up =
        range_rounded(exact, fraction, type->fraction, rounding ? rounding : ROUND_UP);
    struct range down =
        range_rounded(exact, fraction, type->fraction, rounding ? rounding : ROUND_DOWN);
    return up.is_known && down.is_known && (up.low < type->held.low || down.high > type->held.high);
}

struct bounds bounds_cast(struct arena *arena, struct bounds bounds, const struct number_type *type,
                          struct fit *fit)
{
    struct range needed =
        range_rounded(bounds.hull, bounds.fraction, type->fraction, type->rounding);
    if (!type->held.is_known || !needed.is_known)
        return bounds_uniform(arena, type->held, type->fraction);
    bool overflows = !range_within(needed, type->held);
    if (fit)
        *fit = (struct fit){needed, overflows,
                            bounds.reach && surely_leaves(bounds.hull, bounds.fraction, type)};
    if (!overflows && bounds.fraction == type->fraction && type->overflow != OVERFLOW_SYMMETRIC)
        return bounds;

    struct range *cast = NEW_ARRAY(arena, struct range, bounds.count);
    for (size_t i = 0; i < bounds.count; i++)
        cast[i] = range_overflowed(
            range_rounded(bounds.channels[i], bounds.fraction, type->fraction, type->rounding),
            type);
    bool saturates = type->overflow == OVERFLOW_SATURATES || type->overflow == OVERFLOW_SYMMETRIC;
    if ((overflows && !saturates) || (!type->rounding && bounds.fraction > type->fraction))
        bounds.reach = REACH_UNKNOWN;
    bounds.fraction = type->fraction;
    return bounds_with(bounds, cast, bounds.count);
}

static struct bounds with_border(struct arena *arena, struct bounds bounds,
                                 const struct footprint *footprint)
{
    struct range *padded = NEW_ARRAY(arena, struct range, bounds.count);
    bool is_plain = bounds.reach == REACH_ANY && !bounds.border.pads;
    for (size_t i = 0; i < bounds.count; i++) {
        padded[i] = range_union(bounds.channels[i], range_of(0, 0));
        is_plain &= range_within(padded[i], bounds.channels[i]);
    }
    if (!is_plain)
        bounds.reach = REACH_UNKNOWN;
    bounds.border = *footprint;
    return bounds_with(bounds, padded, bounds.count);
}

static bool has_window_inside(const struct footprint *border, const struct footprint *window)
{
    for (size_t axis = 0; axis < 2; axis++) {
        int64_t stride = window->stride[axis], before = border->before[axis];
        int64_t end =
            count_add(count_mul(count_ceil_div(before, stride), stride), window->span[axis]);
        if (end == UNKNOWN || end > count_add(before, border->size[axis]))
            return false;
    }
    return true;
}

struct bounds bounds_in_footprint(struct arena *arena, struct bounds bounds,
                                  const struct footprint *footprint)
{
    if (bounds.channels && footprint->pads)
        bounds = with_border(arena, bounds, footprint);
    if (bounds.border.pads && footprint->span[0]) {
        if (!has_window_inside(&bounds.border, footprint))
            bounds.reach = REACH_UNKNOWN;
        bounds.border.pads = false;
    }
    return bounds;
}

struct bounds bounds_of_stored(struct arena *arena, const struct stored_tensor *stored)
{
    const wide_integer *steps = stored_steps(arena, stored, NULL);
    if (!steps)
        return (struct bounds){0};
    struct range *values = NEW_ARRAY(arena, struct range, (size_t)stored->count);
    for (int64_t i = 0; i < stored->count; i++) {
        wide_integer value = step_overflowed(steps[i], &stored->type);
        values[i] = range_of(value, value);
    }
    return bounds_with(
        (struct bounds){.fraction = stored->type.fraction, .reach = REACH_ANY, .is_informed = true},
        values, (size_t)stored->count);
}
