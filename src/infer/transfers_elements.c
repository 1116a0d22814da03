/* The bounds of operators that move elements, or work on one element of each operand. */
#include "infer/bounds.h"

enum {
    REAL_FRACTION = 40 /* for a real number that is no value of any type */
};

/* After an operator that moves elements about, the border could be anywhere. */
static struct bounds borderless(struct bounds bounds)
{
    if (bounds.border.pads)
        bounds.reach = REACH_UNKNOWN;
    bounds.border.pads = false;
    return bounds;
}

struct bounds transfer_copy(struct transfer_step *step)
{
    const struct port *output = node_output(step->node);
    bool reshapes = output && !step->arithmetic->footprint.pads &&
                    shapes_differ(&step->ports[0]->shape, &output->shape);
    return reshapes ? borderless(step->operands[0]) : step->operands[0];
}

struct bounds transfer_reorder(struct transfer_step *step)
{
    return borderless(bounds_by_channel(step->scratch, step->operands[0], 1, 1));
}

struct bounds transfer_pick(struct transfer_step *step)
{
    struct bounds picked = transfer_reorder(step);
    picked.reach = REACH_UNKNOWN;
    return picked;
}

struct bounds transfer_select(struct transfer_step *step)
{
    const struct arithmetic *a = step->arithmetic;
    struct bounds in =
        borderless(bounds_by_channel(step->scratch, step->operands[0], a->channels, a->run[0]));
    in.reach = in.reach == REACH_ANY ? REACH_ENDS : REACH_UNKNOWN;
    in.run = in.count > 1 ? larger_of(a->run[1], 1) : 1;
    if (!a->accumulator.held.is_known)
        return in;
    step->unwrapped = in;
    return bounds_cast(step->scratch, in, &a->accumulator, &step->ranges->accumulator);
}

static bool is_constant(const struct bounds *bounds)
{
    return bounds->reach == REACH_ANY && !bounds->source;
}

/* All but the channels of what is made from both. */
static struct bounds joined(struct bounds a, struct bounds b)
{
    a = borderless(a);
    b = borderless(b);
    struct bounds both = {.run = larger_of(a.run, b.run),
                          .fraction = (int)larger_of(a.fraction, b.fraction),
                          .is_informed = a.is_informed && b.is_informed};
    if (is_constant(&a) || is_constant(&b)) {
        both.reach = is_constant(&a) ? b.reach : a.reach;
        both.source = is_constant(&a) ? b.source : a.source;
    } else if (a.reach == REACH_ANY && b.reach == REACH_ANY && a.source != b.source) {
        both.reach = REACH_ENDS;
    }
    return both;
}

struct bounds transfer_concatenate(struct transfer_step *step)
{
    const struct port *output = node_output(step->node);
    int64_t axis = step->arithmetic->axis, rank = output ? output->shape.rank : 0;
    bool is_last = axis == -1 || axis == rank - 1;
    int64_t last = output ? shape_axis(&output->shape, 0) : UNKNOWN, total = 0;
    struct bounds all = step->operands[0];
    for (size_t i = 0; i < step->operand_count; i++) {
        if (!step->operands[i].channels)
            return (struct bounds){0};
        all = i ? joined(all, step->operands[i]) : all;
        total = count_add(total, shape_axis(&step->ports[i]->shape, 0));
    }
    bool in_turn = is_last && total == last;
    bool is_split = last > 0 &&
                    count_mul(last, in_turn ? 1 : (int64_t)step->operand_count) <= MOST_CHANNELS &&
                    (in_turn || total == count_mul(last, (int64_t)step->operand_count));
    size_t count = is_split ? (size_t)last : 1, start = 0;
    struct range *channels = NEW_ARRAY(step->scratch, struct range, count);
    for (size_t i = 0; i < step->operand_count; i++) {
        size_t width = is_split ? (size_t)shape_axis(&step->ports[i]->shape, 0) : 1;
        struct bounds part = bounds_by_channel(step->scratch, step->operands[i], (int64_t)width, 1);
        for (size_t k = 0; k < (is_split && in_turn ? width : count); k++) {
            struct range range =
                range_rounded(bounds_channel(&part, k), part.fraction, all.fraction, ROUND_DOWN);
            channels[start + k] =
                i && !(is_split && in_turn) ? range_union(channels[k], range) : range;
        }
        start += is_split && in_turn ? width : 0;
    }
    all.run = 1;
    all.reach = all.reach ? REACH_ENDS : REACH_UNKNOWN;
    return bounds_with(all, channels, count);
}

/* Whether broadcasting only repeats the operand as a whole. */
static bool is_suffix(const struct shape *operand, const struct shape *result)
{
    size_t axis = 0;
    while (axis < result->rank && shape_axis(operand, axis) == shape_axis(result, axis))
        axis++;
    return shape_count_from(operand, axis) == 1;
}

static struct bounds broadcast(struct transfer_step *step, size_t index, int64_t run)
{
    const struct shape *own = &step->ports[index]->shape, *result = &node_output(step->node)->shape;
    struct bounds operand = step->operands[index];
    bool is_whole = shape_count_from(own, 0) == shape_count_from(result, 0);
    if ((is_whole || is_suffix(own, result)) && (operand.count == 1 || operand.run == run)) {
        if (!is_whole && !is_constant(&operand))
            operand.reach = REACH_UNKNOWN;
        return operand;
    }
    operand = bounds_by_channel(step->scratch, operand, 1, 1);
    operand.reach = REACH_UNKNOWN;
    return operand;
}

typedef struct range range_operator(struct range a, struct range b);

static struct bounds combine(struct arena *arena, struct bounds a, struct bounds b,
                             range_operator *apply)
{
    if (!a.channels || !b.channels)
        return (struct bounds){0};
    if (a.count > b.count)
        b = bounds_by_channel(arena, b, (int64_t)a.count, a.run);
    else
        a = bounds_by_channel(arena, a, (int64_t)b.count, b.run);
    struct bounds both = joined(a, b);
    /* An end may be met only at elements where the constant has another value. */
    if (both.reach == REACH_ENDS &&
        (a.reach == REACH_ENDS ? a.count < b.count : b.reach == REACH_ENDS && b.count < a.count))
        both.reach = REACH_UNKNOWN;
    bool aligns = apply != range_product;
    size_t count = a.count > b.count ? a.count : b.count;
    struct range *channels = NEW_ARRAY(arena, struct range, count);
    for (size_t i = 0; i < count; i++)
        channels[i] = apply(range_rounded(bounds_channel(&a, i), a.fraction,
                                          aligns ? both.fraction : a.fraction, ROUND_DOWN),
                            range_rounded(bounds_channel(&b, i), b.fraction,
                                          aligns ? both.fraction : b.fraction, ROUND_DOWN));
    if (!aligns)
        both.fraction = a.fraction + b.fraction;
    return bounds_with(both, channels, count);
}

static struct bounds combine_operands(struct transfer_step *step, range_operator *apply)
{
    if (step->operand_count != 2 || !node_output(step->node))
        return (struct bounds){0};
    int64_t run = step->operands[step->operands[0].count == 1].run;
    return combine(step->scratch, broadcast(step, 0, run), broadcast(step, 1, run), apply);
}

static struct range range_difference(struct range a, struct range b)
{
    return range_sum(a, (struct range){-b.high, -b.low, b.is_known});
}

static struct range range_lesser(struct range a, struct range b)
{
    return (struct range){a.low < b.low ? a.low : b.low, a.high < b.high ? a.high : b.high,
                          a.is_known && b.is_known};
}

static struct range range_greater(struct range a, struct range b)
{
    return (struct range){a.low > b.low ? a.low : b.low, a.high > b.high ? a.high : b.high,
                          a.is_known && b.is_known};
}

struct bounds transfer_add(struct transfer_step *step)
{
    return combine_operands(step, range_sum);
}

struct bounds transfer_subtract(struct transfer_step *step)
{
    return combine_operands(step, range_difference);
}

struct bounds transfer_multiply(struct transfer_step *step)
{
    return combine_operands(step, range_product);
}

struct bounds transfer_mean(struct transfer_step *step)
{
    struct bounds sum = transfer_add(step);
    sum.fraction++;
    return sum;
}

struct bounds transfer_minimum(struct transfer_step *step)
{
    return combine_operands(step, range_lesser);
}

struct bounds transfer_maximum(struct transfer_step *step)
{
    return combine_operands(step, range_greater);
}

struct bounds transfer_scale(struct transfer_step *step)
{
    const struct arithmetic *a = step->arithmetic;
    struct bounds scaled = combine(step->scratch, step->operands[0],
                                   bounds_of_stored(step->scratch, &a->weights), range_product);
    return combine(step->scratch, scaled, bounds_of_stored(step->scratch, &a->bias), range_sum);
}

static struct range real_range(double low, double high, int fraction)
{
    return range_of(real_rounded(low, fraction, ROUND_DOWN),
                    real_rounded(high, fraction, ROUND_UP));
}

struct bounds transfer_rectify(struct transfer_step *step)
{
    const struct arithmetic *a = step->arithmetic;
    struct bounds in = step->operands[0];
    struct bounds slopes = a->weights.data ? bounds_of_stored(step->scratch, &a->weights)
                                           : bounds_uniform(step->scratch, range_of(0, 0), 0);
    if (!in.channels || !slopes.channels)
        return (struct bounds){0};
    int fraction = in.fraction + (int)larger_of(slopes.fraction, 0);
    wide_integer knee = real_rounded(a->knee, in.fraction, ROUND_DOWN);
    struct range tail = real_range(a->low, 0, fraction);
    struct range *channels = NEW_ARRAY(step->scratch, struct range, in.count);
    for (size_t i = 0; i < in.count; i++) {
        struct range x = in.channels[i];
        struct range passed = range_rounded(range_of(x.low > knee ? x.low : knee + 1, x.high),
                                            in.fraction, fraction, ROUND_DOWN);
        struct range scaled = range_rounded(
            range_product(range_of(x.low, x.high < knee ? x.high : knee), slopes.hull),
            in.fraction + slopes.fraction, fraction, ROUND_DOWN);
        scaled = range_sum(scaled, tail);
        channels[i] = x.low > knee ? passed : x.high <= knee ? scaled : range_union(passed, scaled);
    }
    if (slopes.count > 1 || slopes.hull.low < 0 || a->low != 0 || a->knee != 0)
        in.reach = REACH_UNKNOWN;
    in.fraction = fraction;
    return bounds_with(in, channels, in.count);
}

/* The accumulator stands for the type of its table. */
struct bounds transfer_bounded(struct transfer_step *step)
{
    const struct arithmetic *a = step->arithmetic;
    if (!(a->low < a->high))
        return (struct bounds){0};
    step->unwrapped =
        bounds_uniform(step->scratch, real_range(a->low, a->high, REAL_FRACTION), REAL_FRACTION);
    return a->accumulator.held.is_known ? bounds_cast(step->scratch, step->unwrapped,
                                                      &a->accumulator, &step->ranges->accumulator)
                                        : step->unwrapped;
}
