#include "ir/number_type.h"

#include <math.h>

enum {
    WIDEST_TYPE = WIDEST_RANGE - 2,
    LARGEST_FRACTION = 512,
    DECIMALS_THAT_MATTER = 17
};

#define BEYOND_ANY_TYPE 0x1p119

struct number_type number_type_fixed(int64_t width, int64_t fraction, bool is_signed)
{
    if (width < 1 || width > WIDEST_TYPE || fraction < -LARGEST_FRACTION ||
        fraction > LARGEST_FRACTION)
        return (struct number_type){0};
    wide_integer end = (wide_integer)1 << (width - is_signed);
    return (struct number_type){range_of(is_signed ? -end : 0, end - 1), (int32_t)width,
                                (int32_t)fraction, is_signed};
}

struct number_type number_type_of(const struct format *format)
{
    struct number_type type = {0};
    if (format->kind == FORMAT_FIXED)
        type = number_type_fixed(format->width, format->fraction, format->is_signed);
    type.loc = format->loc;
    return type;
}

int range_bits(struct range range, bool is_signed)
{
    wide_integer size = range.high > -range.low - 1 ? range.high : -range.low - 1;
    int bits = is_signed;
    for (; size > 0; size >>= 1)
        bits++;
    return bits ? bits : 1;
}

struct number_type number_type_holding(const struct number_type *type, struct range range)
{
    struct number_type least = *type;
    least.is_signed |= range.low < 0;
    least.width = range_bits(range, least.is_signed);
    least.held = number_type_fixed(least.width, least.fraction, least.is_signed).held;
    return least;
}

/* Of a value strictly between `below` and the next step. `side` compares it with their middle. */
static bool goes_up(wide_integer below, int side, enum rounding rounding)
{
    switch (rounding) {
    case ROUND_DOWN:
        return false;
    case ROUND_UP:
        return true;
    case ROUND_TO_ZERO:
        return below < 0;
    case ROUND_HALF_UP:
        return side >= 0;
    case ROUND_HALF_TO_ZERO:
        return side ? side > 0 : below < 0;
    case ROUND_HALF_FROM_ZERO:
        return side ? side > 0 : below >= 0;
    case ROUND_HALF_DOWN:
        return side > 0;
    default:
        return side ? side > 0 : (below & 1) != 0;
    }
}

static wide_integer without_bits(wide_integer value, int bits, enum rounding rounding)
{
    bits = bits > WIDEST_RANGE + 2 ? WIDEST_RANGE + 2 : bits;
    wide_integer half = (wide_integer)1 << (bits - 1);
    wide_integer below = value >> bits, rest = value & ((2 * half) - 1);
    return below + (rest && goes_up(below, (rest > half) - (rest < half), rounding));
}

struct range range_rounded(struct range range, int from, int to, enum rounding rounding)
{
    if (!range.is_known || from == to)
        return range;
    if (to - from > WIDEST_RANGE)
        return (struct range){0};
    if (to > from) {
        wide_integer factor = (wide_integer)1 << (to - from);
        return range_product(range, range_of(factor, factor));
    }
    return range_of(without_bits(range.low, from - to, rounding ? rounding : ROUND_DOWN),
                    without_bits(range.high, from - to, rounding ? rounding : ROUND_UP));
}

wide_integer step_overflowed(wide_integer value, const struct number_type *type)
{
    wide_integer low = type->held.low, high = type->held.high;
    if (type->overflow == OVERFLOW_SYMMETRIC && type->is_signed)
        low = -high;
    if (low <= value && value <= high)
        return value;
    if (type->overflow == OVERFLOW_TO_ZERO)
        return 0;
    if (type->overflow != OVERFLOW_WRAPS)
        return value < low ? low : high;
    wide_integer span = high - low + 1;
    return low + ((((value - low) % span) + span) % span);
}

struct range range_overflowed(struct range range, const struct number_type *type)
{
    if (!range.is_known || !type->held.is_known)
        return type->held;
    if (type->overflow == OVERFLOW_SATURATES || type->overflow == OVERFLOW_SYMMETRIC)
        return range_of(step_overflowed(range.low, type), step_overflowed(range.high, type));
    return range_within(range, type->held) ? range : type->held;
}

const char *range_real_text(struct arena *arena, struct range range, int fraction)
{
    if (!fraction)
        return range_text(arena, range);
    return str_format(arena, "%.7g to %.7g", ldexp((double)range.low, -fraction),
                      ldexp((double)range.high, -fraction));
}

wide_integer real_rounded(double value, int fraction, enum rounding rounding)
{
    double scaled = fraction ? ldexp(value, fraction) : value;
    if (!(fabs(scaled) < 0x1p62))
        return (wide_integer)fmax(fmin(scaled, BEYOND_ANY_TYPE), -BEYOND_ANY_TYPE);
    int64_t below = (int64_t)scaled;
    if ((double)below == scaled)
        return below;
    below -= scaled < 0;
    double middle = (double)below + 0.5;
    return below + goes_up(below, (scaled > middle) - (scaled < middle), rounding);
}

bool stated_range_of(const struct value *pair, struct stated_range *range)
{
    return pair->kind == VALUE_LIST && pair->count == 2 && !pair->items->opens &&
           value_real(&pair->items[0], &range->low) && value_real(&pair->items[1], &range->high) &&
           isfinite(range->low) && isfinite(range->high) && range->low <= range->high;
}

void data_read(const struct data *data, values_taker *take, void *context)
{
    if (data->source.read)
        data->source.read(data->source.stored, take, context);
    else if (data->many.items)
        take(context, data->many.items, data->many.count);
    else if (data->reals.items)
        take(context, data->reals.items, data->reals.count);
    else
        EACH (integer, data->integers)
            take(context, &(double){(double)*integer}, 1);
}

struct rounder {
    const struct stored_tensor *stored;
    long double decimal_scale; /* 0 if the values are not printed */
    wide_integer *steps;
    int64_t count, nonzero;
};

static void round_values(void *context, const double *values, size_t count)
{
    struct rounder *r = context;
    const struct number_type *type = &r->stored->type;
    for (size_t i = 0; i < count && r->count + (int64_t)i < r->stored->count; i++) {
        double value = values[i];
        r->nonzero += value != 0;
        if (r->decimal_scale > 0)
            value = (double)(rintl(value * r->decimal_scale) / r->decimal_scale);
        r->steps[r->count + (int64_t)i] = real_rounded(value, type->fraction, type->rounding);
    }
    r->count += (int64_t)count;
}

static int64_t values_kept(const struct data *data)
{
    return data->source.read
               ? larger_of(data->count, data->bytes)
               : (int64_t)(data->many.count + data->reals.count + data->integers.count);
}

wide_integer *stored_steps(struct arena *arena, const struct stored_tensor *stored,
                           int64_t *nonzero)
{
    if (!stored->data || !stored->type.held.is_known || stored->count < 1 ||
        stored->count > values_kept(stored->data))
        return NULL;
    struct rounder r = {stored, .steps = NEW_ARRAY(arena, wide_integer, (size_t)stored->count)};
    if (stored->is_printed && stored->type.fraction <= DECIMALS_THAT_MATTER)
        r.decimal_scale = powl(10, larger_of(stored->type.fraction, 0));
    data_read(stored->data, round_values, &r);
    if (nonzero)
        *nonzero = r.nonzero;
    return r.count == stored->count ? r.steps : NULL;
}
