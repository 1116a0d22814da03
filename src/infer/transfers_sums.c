/* The bounds of operators that add up many elements, and of thresholds. */
#include "infer/bounds.h"

enum {
    MOST_COMPARISONS = 1 << 22 /* with thresholds that all channels share */
};

/* A sum, and the furthest that it can stray on the way, in whatever order it is added up. */
struct sum {
    struct range whole, partial;
};

static void add_term(struct sum *sum, struct range term, bool has_partials)
{
    sum->whole = range_sum(sum->whole, term);
    if (has_partials)
        sum->partial = range_sum(sum->partial, range_union(term, range_of(0, 0)));
}

static struct range times_weight(struct range x, wide_integer weight)
{
    if (x.low != (int32_t)x.low || x.high != (int32_t)x.high || weight != (int32_t)weight)
        return range_product(x, range_of(weight, weight));
    int64_t first = (int64_t)x.low * (int64_t)weight, second = (int64_t)x.high * (int64_t)weight;
    return (struct range){smaller_of(first, second), larger_of(first, second), true};
}

static bool is_saturating(const struct number_type *accumulator)
{
    return accumulator->held.is_known && accumulator->overflow != OVERFLOW_WRAPS;
}

/* Where it wraps, only the whole sum has to fit. Where it saturates, so must each partial one. */
static struct bounds accumulate(struct transfer_step *step, struct bounds like,
                                const struct sum *sums, size_t count)
{
    const struct number_type *type = &step->arithmetic->accumulator;
    struct range *channels = NEW_ARRAY(step->scratch, struct range, count);
    for (size_t i = 0; i < count; i++) {
        bool clips = is_saturating(type) &&
                     !(range_within(sums[i].partial, type->held) &&
                       step_overflowed(sums[i].partial.low, type) == sums[i].partial.low);
        channels[i] = clips ? sums[i].partial : sums[i].whole;
        like.reach = clips ? REACH_UNKNOWN : like.reach;
    }
    step->unwrapped = bounds_with(like, channels, count);
    return type->held.is_known
               ? bounds_cast(step->scratch, step->unwrapped, type, &step->ranges->accumulator)
               : step->unwrapped;
}

static struct bounds summed(const struct arithmetic *a, const struct bounds *in, int fraction)
{
    return (struct bounds){.run = a->run[1],
                           .fraction = fraction,
                           .reach = in->reach == REACH_ANY && !in->border.pads ? REACH_ENDS
                                                                               : REACH_UNKNOWN,
                           .is_informed = in->is_informed};
}

static struct bounds sums_of_products(struct transfer_step *step)
{
    const struct arithmetic *a = step->arithmetic;
    struct bounds in = bounds_by_channel(step->scratch, step->operands[0], a->channels, a->run[0]);
    struct bounds bias = a->bias.count ? bounds_of_stored(step->scratch, &a->bias)
                                       : bounds_uniform(step->scratch, range_of(0, 0), 0);
    const wide_integer *weights = count_mul(a->outputs, a->terms) == a->weights.count && in.channels
                                      ? stored_steps(step->scratch, &a->weights, NULL)
                                      : NULL;
    if (!weights || !bias.channels)
        return (struct bounds){0};

    /* Each product is rounded into the accumulator. With none, nothing is lost. */
    const struct number_type *type = &a->accumulator;
    int exact = in.fraction + a->weights.type.fraction;
    int fraction = type->held.is_known ? type->fraction : (int)larger_of(exact, bias.fraction);
    bool has_partials = is_saturating(type);
    size_t outputs = (size_t)a->outputs, terms = (size_t)a->terms;
    size_t taps =
        a->run[0] > 1 && a->channels > 0 ? (size_t)larger_of(a->terms / a->channels, 1) : 1;
    struct sum *sums = NEW_ARRAY(step->scratch, struct sum, outputs);
    for (size_t o = 0; o < outputs; o++) {
        sums[o].whole = sums[o].partial = range_of(0, 0);
        add_term(&sums[o],
                 range_rounded(bounds_channel(&bias, o), bias.fraction, fraction, type->rounding),
                 has_partials);
    }
    size_t rows = a->outputs_first ? outputs : terms, columns = a->outputs_first ? terms : outputs;
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            size_t o = a->outputs_first ? row : column, term = a->outputs_first ? column : row;
            wide_integer weight = step_overflowed(*weights++, &a->weights.type);
            if (!weight)
                continue;
            struct range x =
                in.count == 1 ? in.hull : bounds_channel(&in, a->is_depthwise ? o : term / taps);
            add_term(&sums[o],
                     range_rounded(times_weight(x, weight), exact, fraction, type->rounding),
                     has_partials);
        }
    }
    struct bounds like = summed(a, &in, fraction);
    like.is_informed = true;
    return accumulate(step, like, sums, outputs);
}

/* The levels that the node's thresholds make of these values. */
static struct bounds bounds_thresholded(struct transfer_step *step, struct bounds values)
{
    const struct arithmetic *a = step->arithmetic;
    struct stored_tensor stored = a->thresholds;
    stored.type = number_type_fixed(WIDEST_RANGE - 2, values.fraction, true);
    stored.type.rounding = ROUND_UP;
    const wide_integer *thresholds = values.channels && a->steps > 0 && stored.count % a->steps == 0
                                         ? stored_steps(step->scratch, &stored, NULL)
                                         : NULL;
    struct range first = range_of(a->first_level, a->first_level);
    if (!thresholds)
        return bounds_uniform(
            step->scratch, range_sum(first, range_times(range_of(0, a->level_step), a->steps)), 0);

    size_t rows = (size_t)larger_of(stored.count / a->steps, 1);
    if (rows > 1 || count_mul((int64_t)values.count, a->steps) > MOST_COMPARISONS)
        values = bounds_by_channel(step->scratch, values, (int64_t)rows, 1);
    size_t count = rows > values.count ? rows : values.count;
    struct range *levels = NEW_ARRAY(step->scratch, struct range, count);
    for (size_t i = 0; i < count; i++) {
        struct range value = bounds_channel(&values, i), passed = range_of(0, 0);
        for (int64_t k = 0; k < a->steps; k++) {
            wide_integer threshold = thresholds[(i % rows * (size_t)a->steps) + (size_t)k];
            passed.low += threshold <= value.low;
            passed.high += threshold <= value.high;
        }
        step->ranges->thresholds += a->steps;
        step->ranges->thresholds_uncrossed += a->steps - (int64_t)(passed.high - passed.low);
        levels[i] = range_sum(first, range_times(passed, a->level_step));
    }
    if (values.border.pads || (values.reach == REACH_ENDS && values.count < count))
        values.reach = REACH_UNKNOWN;
    values.fraction = 0;
    return bounds_with(values, levels, count);
}

struct bounds transfer_products(struct transfer_step *step)
{
    struct bounds sums = sums_of_products(step);
    if (!step->arithmetic->steps)
        return sums;
    step->unwrapped = (struct bounds){0};
    return bounds_thresholded(step, sums);
}

/* The elements of each channel as they are added, and their sums. */
static struct bounds add_elements(struct transfer_step *step, struct bounds *elements)
{
    const struct arithmetic *a = step->arithmetic;
    const struct number_type *type = &a->accumulator;
    struct bounds in = bounds_by_channel(step->scratch, step->operands[0], a->channels, a->run[0]);
    if (!in.channels || a->terms < 1)
        return *elements = (struct bounds){0};
    /* A tie may go by the sum so far, and not by the element. */
    bool goes_by_element = type->rounding == ROUND_DOWN || type->rounding == ROUND_HALF_UP;
    struct bounds like = summed(a, &in, type->held.is_known ? type->fraction : in.fraction);
    if (!goes_by_element && like.fraction < in.fraction)
        like.reach = REACH_UNKNOWN;
    struct range *each = NEW_ARRAY(step->scratch, struct range, in.count);
    struct sum *sums = NEW_ARRAY(step->scratch, struct sum, in.count);
    for (size_t i = 0; i < in.count; i++) {
        each[i] = range_rounded(in.channels[i], in.fraction, like.fraction,
                                goes_by_element ? type->rounding : ROUND_UNKNOWN);
        sums[i].whole = range_times(each[i], a->terms);
        sums[i].partial = range_union(sums[i].whole, range_of(0, 0));
    }
    *elements = bounds_with(like, each, in.count);
    return accumulate(step, like, sums, in.count);
}

struct bounds transfer_sum(struct transfer_step *step)
{
    struct bounds elements;
    return add_elements(step, &elements);
}

struct bounds transfer_average(struct transfer_step *step)
{
    const struct arithmetic *a = step->arithmetic;
    struct bounds elements, sums = add_elements(step, &elements);
    bool may_clip = is_saturating(&a->accumulator) && sums.channels && !sums.reach;
    step->unwrapped = elements;
    if (!elements.channels || !(step->ranges->accumulator.overflows || may_clip))
        return elements;
    /* A sum that saturates only shrinks. One that wraps may be anything, and so may its divisor if
     * there is a border. */
    struct range *channels = NEW_ARRAY(step->scratch, struct range, elements.count);
    struct range held = a->accumulator.held;
    wide_integer divisor = a->footprint.pads ? 1 : a->terms;
    for (size_t i = 0; i < elements.count; i++)
        channels[i] =
            is_saturating(&a->accumulator)
                ? range_union(elements.channels[i], range_of(0, 0))
                : range_of((held.low - divisor + 1) / divisor, (held.high + divisor - 1) / divisor);
    elements.reach = REACH_UNKNOWN;
    return bounds_with(elements, channels, elements.count);
}

struct bounds transfer_threshold(struct transfer_step *step)
{
    return bounds_thresholded(step, step->operands[0]);
}
