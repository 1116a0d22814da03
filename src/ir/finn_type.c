#include "ir/finn_type.h"

enum {
    WIDEST_RANGE = 120,
    MOST_ARGUMENTS = 3
};

#define WIDE_LIMIT ((wide_integer)1 << WIDEST_RANGE)

static struct format plain_type(const char *name, enum format_kind kind, bool is_signed, int width)
{
    return (struct format){
        .kind = (uint8_t)kind, .is_signed = is_signed, .width = width, .name = name};
}

static struct format integer_type(struct arena *arena, bool is_signed, int width)
{
    const char *name = !is_signed && width == 1
                           ? "BINARY"
                           : str_format(arena, "%sINT%d", is_signed ? "" : "U", width);
    return plain_type(name, FORMAT_FIXED, is_signed, width);
}

/* Reads "<a, b>" up to the end of the text. Returns how many there are, or 0. */
static int read_arguments(const char *text, int arguments[MOST_ARGUMENTS])
{
    int count = 0;
    if (!text || *text != '<')
        return 0;
    do {
        text += 1 + strspn(text + 1, " ");
        bool is_negative = *text == '-';
        if (count == MOST_ARGUMENTS)
            return 0;
        text = str_read_index(text + is_negative, &arguments[count]);
        if (!text)
            return 0;
        arguments[count++] *= is_negative ? -1 : 1;
    } while (*text == ',');
    return str_equal(text, ">") ? count : 0;
}

static struct format small_float(struct arena *arena, const int *arguments, int count)
{
    int exponent = arguments[0], mantissa = arguments[1];
    if (exponent < 1 || exponent > 30 || mantissa < 0)
        return (struct format){0};
    /* Spelt in full, since two coded formats are compared by name. */
    int bias = count == MOST_ARGUMENTS ? arguments[2] : (1 << (exponent - 1)) - 1;
    return plain_type(str_format(arena, "FLOAT<%d,%d,%d>", exponent, mantissa, bias), FORMAT_CODED,
                      true, 1 + exponent + mantissa);
}

struct format finn_type_named(struct arena *arena, const char *name)
{
    int arguments[MOST_ARGUMENTS] = {0}, width = 0;
    bool is_signed = name[0] != 'U';
    const char *digits = str_after(name, is_signed ? "INT" : "UINT");
    if (digits && str_equal(str_read_index(digits, &width), "") && width > 0)
        return plain_type(name, FORMAT_FIXED, is_signed, width);
    if (str_equal(name, "BINARY"))
        return plain_type(name, FORMAT_FIXED, false, 1);
    if (str_equal(name, "BIPOLAR") || str_equal(name, "TERNARY"))
        return plain_type(name, FORMAT_CODED, true, name[0] == 'B' ? 1 : 2);
    if (str_equal(name, "FLOAT32") || str_equal(name, "FLOAT16"))
        return plain_type(name, FORMAT_FLOAT, true, str_equal(name, "FLOAT32") ? 32 : 16);
    if (read_arguments(str_after(name, "SCALEDINT"), arguments) == 1 && arguments[0] > 0)
        return plain_type(name, FORMAT_CODED, true, arguments[0]);
    if (read_arguments(str_after(name, "FIXED"), arguments) == 2 && arguments[0] > 0 &&
        arguments[1] < arguments[0]) {
        struct format fixed = plain_type(name, FORMAT_FIXED, true, arguments[0]);
        fixed.fraction = arguments[0] - arguments[1];
        return fixed;
    }
    int count = read_arguments(str_after(name, "FLOAT"), arguments);
    return count >= 2 ? small_float(arena, arguments, count) : (struct format){0};
}

struct range finn_type_range(const struct format *format)
{
    if (format->kind == FORMAT_CODED && str_in_words(format->name, "BIPOLAR TERNARY"))
        return range_of(-1, 1);
    if (format->kind != FORMAT_FIXED || format->fraction != 0 || format->width < 1 ||
        format->width > WIDEST_RANGE)
        return (struct range){0};
    wide_integer count = (wide_integer)1 << format->width;
    return format->is_signed ? range_of(-count / 2, count / 2 - 1) : range_of(0, count - 1);
}

struct format finn_type_holding(struct arena *arena, struct range range)
{
    for (int width = 1; range.is_known && width <= WIDEST_RANGE; width++) {
        struct format type = plain_type(NULL, FORMAT_FIXED, range.low < 0, width);
        if (finn_type_holds(&type, range))
            return integer_type(arena, type.is_signed, width);
    }
    return (struct format){0};
}

struct format finn_smallest_type(struct arena *arena, wide_integer value)
{
    return value == -1 ? finn_type_named(arena, "BIPOLAR")
                       : finn_type_holding(arena, range_of(value, value));
}

bool finn_type_holds(const struct format *format, struct range range)
{
    struct range held = finn_type_range(format);
    if (!held.is_known || !range.is_known)
        return true;
    if (str_equal(format->name, "BIPOLAR") && (range.low == 0 || range.high == 0))
        return false;
    return held.low <= range.low && range.high <= held.high;
}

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

struct value ranges_value(struct arena *arena, const struct range *ranges, size_t count)
{
    struct value *ends = NEW_ARRAY(arena, struct value, 2 * count);
    for (size_t i = 0; i < count; i++) {
        ends[2 * i] = wide_value(arena, ranges[i].low);
        ends[2 * i + 1] = wide_value(arena, ranges[i].high);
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

struct range range_in_list(const struct value *list, size_t index)
{
    if (list->kind != VALUE_LIST || 2 * index + 1 >= list->count)
        return (struct range){0};
    return range_union(range_of_end(&list->items[2 * index]),
                       range_of_end(&list->items[2 * index + 1]));
}

struct range range_of_setting(const struct setting *setting)
{
    if (!setting || setting->value.kind != VALUE_LIST || setting->value.count != 2)
        return (struct range){0};
    return range_in_list(&setting->value, 0);
}
