#include "ir/tensor.h"

#include <inttypes.h>

enum format_difference format_compare(const struct format *a, const struct format *b)
{
    if (a->kind == FORMAT_UNKNOWN || b->kind == FORMAT_UNKNOWN)
        return FORMATS_AGREE;
    if (a->kind != b->kind || (a->kind == FORMAT_CODED && !str_equal(a->name, b->name)))
        return FORMATS_DIFFER_IN_KIND;
    if (a->width != b->width || a->fraction != b->fraction)
        return FORMATS_DIFFER_IN_PRECISION;
    if (a->kind == FORMAT_CODED && a->precision && b->precision &&
        !value_equal(a->precision, b->precision))
        return FORMATS_DIFFER_IN_PRECISION;
    return a->is_signed == b->is_signed ? FORMATS_AGREE : FORMATS_DIFFER_IN_SIGN;
}

int64_t format_precision(const struct format *format, unsigned index)
{
    if (format->kind == FORMAT_UNKNOWN)
        return UNKNOWN;
    if (index == 0)
        return format->width;
    if (index == 1 && (format->kind == FORMAT_FIXED || format->kind == FORMAT_BLOCK))
        return format->fraction;
    if (!format->precision || index >= format->precision->count)
        return UNKNOWN;
    for (unsigned i = 0; i <= index; i++)
        if (format->precision->items[i].opens)
            return UNKNOWN;
    const struct value *entry = &format->precision->items[index];
    return value_is_number(entry) ? entry->integer : UNKNOWN;
}

const char *format_text(struct arena *arena, const struct format *format)
{
    if (!format->precision)
        return format->name;
    if (format->kind == FORMAT_FIXED)
        return str_format(arena, "%s<%d,%d>", format->is_signed ? "fixed" : "ufixed", format->width,
                          format->fraction);

    struct text text = {.arena = arena};
    text_addf(&text, "%s<", format->name);
    const char *list = value_text(arena, format->precision);
    for (const char *at = list + 1; at[1]; at++)
        if (*at != ' ')
            text_add_bytes(&text, at, 1);
    text_add(&text, ">");
    return text_string(&text);
}

bool shapes_differ(const struct shape *a, const struct shape *b)
{
    if (!a->dims || !b->dims)
        return false;
    if (a->rank != b->rank)
        return true;
    for (uint32_t i = 0; i < a->rank; i++)
        if (counts_differ(a->dims[i], b->dims[i]))
            return true;
    return false;
}

bool shape_is_known(const struct shape *shape)
{
    for (uint32_t axis = 0; shape->dims && axis < shape->rank; axis++)
        if (shape->dims[axis] == UNKNOWN)
            return false;
    return shape->dims != NULL;
}

int64_t shape_axis(const struct shape *shape, size_t axis)
{
    if (!shape->dims)
        return UNKNOWN;
    return axis < shape->rank ? shape->dims[shape->rank - 1 - axis] : 1;
}

int64_t shape_count_from(const struct shape *shape, size_t axis)
{
    int64_t count = shape->dims ? 1 : UNKNOWN;
    for (; axis < shape->rank; axis++)
        count = count_mul(count, shape_axis(shape, axis));
    return count;
}

bool shape_overflows(const struct shape *shape)
{
    int64_t count = 1;
    for (uint32_t i = 0; i < shape->rank; i++)
        count = count_mul(count, larger_of(shape->dims[i], 1));
    return count == UNKNOWN;
}

const char *shape_text(struct arena *arena, const struct shape *shape)
{
    struct text text = {.arena = arena};
    text_add(&text, "[");
    for (uint32_t i = 0; i < shape->rank; i++) {
        text_add(&text, i ? ", " : "");
        if (shape->dims[i] == UNKNOWN)
            text_add(&text, "?");
        else
            text_addf(&text, "%" PRId64, shape->dims[i]);
    }
    text_add(&text, "]");
    return text_string(&text);
}
