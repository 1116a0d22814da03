#include "ir/range.h"

#include "base/arith.h"

#define WIDE_LIMIT ((wide_integer)1 << WIDEST_RANGE)

struct range range_of(wide_integer low, wide_integer high)
{
    return (struct range){low, high, -WIDE_LIMIT <= low && low <= high && high <= WIDE_LIMIT};
}

struct range range_sum(struct range a, struct range b)
{
    return a.is_known && b.is_known ? range_of(a.low + b.low, a.high + b.high) : (struct range){0};
}

struct range range_union(struct range a, struct range b)
{
    if (!a.is_known || !b.is_known)
        return (struct range){0};
    return range_of(a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high);
}

static struct range exact_product(wide_integer a, wide_integer b)
{
    wide_integer product;
    return __builtin_mul_overflow(a, b, &product) ? (struct range){0} : range_of(product, product);
}

struct range range_product(struct range a, struct range b)
{
    if (!a.is_known || !b.is_known)
        return (struct range){0};
    return range_union(range_union(exact_product(a.low, b.low), exact_product(a.low, b.high)),
                       range_union(exact_product(a.high, b.low), exact_product(a.high, b.high)));
}

struct range range_times(struct range range, int64_t count)
{
    return count == UNKNOWN ? (struct range){0} : range_product(range, range_of(count, count));
}

static const char *wide_text(struct arena *arena, wide_integer value)
{
    char digits[48], *first = digits + sizeof digits;
    *--first = '\0';
    for (wide_integer rest = value < 0 ? -value : value; rest || !*first; rest /= 10)
        *--first = (char)('0' + rest % 10);
    return str_format(arena, "%s%s", value < 0 ? "-" : "", first);
}

const char *range_text(struct arena *arena, struct range range)
{
    return str_format(arena, "%s to %s", wide_text(arena, range.low), wide_text(arena, range.high));
}

static struct value wide_value(struct arena *arena, wide_integer value)
{
    return (struct value){.kind = value == (int64_t)value ? VALUE_INTEGER : VALUE_HUGE_INTEGER,
                          .text = wide_text(arena, value),
                          .integer = (int64_t)value};
}

struct value range_value(struct arena *arena, struct range range)
{
    struct value *ends = NEW_ARRAY(arena, struct value, 2);
    ends[0] = wide_value(arena, range.low);
    ends[1] = wide_value(arena, range.high);
    return (struct value){.kind = VALUE_LIST, .count = 2, .items = ends};
}

struct value ranges_value(struct arena *arena, struct ranges ranges)
{
    size_t count = ranges.count;
    struct value *ends = NEW_ARRAY(arena, struct value, 2 * count);
    for (size_t i = 0; i < count; i++) {
        ends[2 * i] = wide_value(arena, ranges.items[i].low);
        ends[2 * i + 1] = wide_value(arena, ranges.items[i].high);
        ends[2 * i].opens = ends[2 * i + 1].closes = 1;
    }
    return (struct value){.kind = VALUE_LIST, .count = (uint32_t)(2 * count), .items = ends};
}

static struct range range_of_end(const struct value *end)
{
    if (end->kind != VALUE_HUGE_INTEGER)
        return end->kind == VALUE_INTEGER ? range_of(end->integer, end->integer)
                                          : (struct range){0};
    wide_integer size = 0;
    for (const char *digit = end->text + (end->text[0] == '-'); *digit; digit++) {
        if (*digit < '0' || *digit > '9' || size > WIDE_LIMIT)
            return (struct range){0};
        size = size * 10 + (*digit - '0');
    }
    return end->text[0] == '-' ? range_of(-size, -size) : range_of(size, size);
}

static struct range range_in_list(const struct value *list, size_t index)
{
    return range_union(range_of_end(&list->items[2 * index]),
                       range_of_end(&list->items[2 * index + 1]));
}

struct range range_of_value(const struct value *pair)
{
    return pair->kind == VALUE_LIST && pair->count == 2 ? range_in_list(pair, 0)
                                                        : (struct range){0};
}

struct ranges ranges_of_value(struct arena *arena, const struct value *pairs)
{
    if (pairs->kind != VALUE_LIST || pairs->count == 0 || pairs->count % 2)
        return (struct ranges){0};
    struct range *ranges = NEW_ARRAY(arena, struct range, pairs->count / 2);
    for (size_t i = 0; i < pairs->count / 2; i++) {
        ranges[i] = range_in_list(pairs, i);
        if (!ranges[i].is_known)
            return (struct ranges){0};
    }
    return (struct ranges){ranges, pairs->count / 2};
}
