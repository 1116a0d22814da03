#include "dialects/finn/datatype.h"

enum {
    MOST_ARGUMENTS = 3
};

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
