#include "dialects/finn/generated/memory_files.h"

#include <float.h>
#include <math.h>

#include "read/values.h"

#define BLANKS " \t\r\n"
#define HEX "0123456789abcdefABCDEF"

/* A walk through a layout, beside a file. */
struct comparison {
    struct code *code;
    const char *name;
    const struct constant *constant;
    const struct layout *layout;
    int64_t turns[MOST_LOOPS], index, done, total;
};

static struct comparison begin(struct code *code, const char *name, const struct constant *constant,
                               const struct layout *layout)
{
    struct comparison c = {code, name, constant, layout, .index = layout->start, .total = 1};
    for (int i = 0; i < MOST_LOOPS && layout->loops[i].count; i++)
        c.total = count_mul(c.total, layout->loops[i].count);
    return c;
}

static void advance(struct comparison *c)
{
    c->done++;
    for (int i = MOST_LOOPS - 1; i >= 0; i--) {
        int64_t count = c->layout->loops[i].count, stride = c->layout->loops[i].stride;
        if (count == 0)
            continue;
        if (++c->turns[i] < count) {
            c->index += stride;
            return;
        }
        c->turns[i] = 0;
        c->index -= stride * (count - 1);
    }
}

/* A float's text or bits are rounded to its type. */
static bool values_agree(const struct format *type, double found, double wanted)
{
    if (type->kind != FORMAT_FLOAT)
        return (float)found == (float)wanted;
    double step = type->width == 16 ? 0x1p-10 * fabs(wanted) + 0x1p-24 : 0x1p-23 * fabs(wanted);
    return found == wanted || fabs(found - wanted) <= step;
}

/* Returns false after reporting a difference. */
static bool take_value(struct comparison *c, double found)
{
    const struct reals *values = &c->constant->values;
    double wanted =
        c->index >= 0 && (size_t)c->index < values->count ? values->items[c->index] : NAN;
    if (!isnan(wanted) && !values_agree(&c->constant->type, found, wanted)) {
        code_report(c->code, c->name, "holds %s in word %" PRId64 ", where the model's %s have %s",
                    value_of_real(c->code->arena, found, FLT_DECIMAL_DIG).text,
                    c->done / c->layout->per_word, c->constant->noun,
                    value_of_real(c->code->arena, wanted, FLT_DECIMAL_DIG).text);
        return false;
    }
    advance(c);
    return true;
}

static double float_of(uint64_t bits, bool is_half)
{
    int width = is_half ? 16 : 32, mantissa = is_half ? 10 : 23,
        top = (1 << (width - 1 - mantissa)) - 1;
    int exponent = (int)(bits >> mantissa) & top;
    double fraction = (double)(bits & ((1U << mantissa) - 1)) / (1U << mantissa);
    double size = exponent == top
                      ? INFINITY
                      : ldexp(fraction + (exponent > 0), exponent + !exponent - top / 2);
    return bits >> (width - 1) ? -size : size;
}

static double value_of_field(const struct format *type, uint64_t bits)
{
    if (type->kind == FORMAT_FLOAT)
        return float_of(bits, type->width == 16);
    if (str_equal(type->name, "BIPOLAR"))
        return bits ? 1 : -1;
    if (type->is_signed && type->width > 0 && bits >> (type->width - 1))
        return -ldexp((double)((~bits & (UINT64_MAX >> (64 - type->width))) + 1), -type->fraction);
    return ldexp((double)bits, -type->fraction);
}

static uint64_t field_at(struct bytes digits, size_t low, int width)
{
    uint64_t bits = 0;
    for (int i = 0; i < width; i++) {
        size_t bit = low + (size_t)i;
        char digit = digits.data[digits.size - 1 - bit / 4];
        unsigned nibble = (unsigned)(digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10);
        bits |= (uint64_t)(nibble >> bit % 4 & 1) << i;
    }
    return bits;
}

static bool take_word(struct comparison *c, struct bytes digits)
{
    const struct format *type = &c->constant->type;
    int64_t needed = count_ceil_div(count_mul(c->layout->per_word, type->width), 4);
    if ((int64_t)digits.size != needed) {
        code_report(c->code, c->name,
                    "has %zu digits in word %" PRId64 ", but %" PRId64 " x %s take %" PRId64,
                    digits.size, c->done / c->layout->per_word, c->layout->per_word, type->name,
                    needed);
        return false;
    }
    for (int64_t i = 0; i < c->layout->per_word; i++)
        if (!take_value(
                c, value_of_field(type, field_at(digits, (size_t)(i * type->width), type->width))))
            return false;
    return true;
}

static bool can_decode(const struct comparison *c)
{
    const struct format *type = &c->constant->type;
    if (c->total != UNKNOWN && type->kind != FORMAT_UNKNOWN && type->width <= 64 &&
        (type->kind != FORMAT_CODED || str_in_words(type->name, "BIPOLAR TERNARY")))
        return true;
    code_unchecked(c->code, "its constants have a type or a size that hwgate cannot decode");
    return false;
}

static void finish(const struct comparison *c, bool has_more)
{
    int64_t words = c->total / c->layout->per_word;
    if (has_more)
        code_report(c->code, c->name, "has more than the %" PRId64 " word%s that the model gives",
                    words, plural(words));
    else if (c->done < c->total)
        code_report(c->code, c->name, "ends after %" PRId64 " of the model's %" PRId64 " words",
                    c->done / c->layout->per_word, words);
}

static struct bytes next_line(const char **at)
{
    struct bytes digits = {*at, strspn(*at, HEX)};
    *at += digits.size;
    *at += strspn(*at, BLANKS);
    return digits;
}

void compare_hex_lines(struct code *code, const char *name, const struct constant *constant,
                       const struct layout *layout, bool is_halved)
{
    struct comparison c = begin(code, name, constant, layout);
    const char *at = code_read(code, name).text;
    if (!at || !can_decode(&c))
        return;
    struct text joined = {.arena = code->arena};
    while (*at && c.done < c.total) {
        struct bytes digits = next_line(&at);
        if (is_halved) {
            struct bytes high = next_line(&at);
            joined.size = 0;
            text_add_bytes(&joined, high.data, high.size);
            text_add_bytes(&joined, digits.data, digits.size);
            digits = (struct bytes){joined.data, joined.size};
        }
        if (!take_word(&c, digits))
            return;
    }
    finish(&c, *at != '\0');
}

/* Returns false after reporting the item, or listing it. */
static bool take_item(struct comparison *c, const char *item, size_t size)
{
    const char *quote = memchr(item, '"', size), *digits = str_after(quote, "\"0x");
    if (digits)
        return take_word(c, (struct bytes){digits, strspn(digits, HEX)});
    char number[64] = {0};
    double found;
    if (size < sizeof number && strchr("+-.0123456789i", *item) && c->layout->per_word == 1 &&
        value_real(&(struct value){.kind = VALUE_REAL, .text = memcpy(number, item, size)}, &found))
        return take_value(c, found);
    code_unchecked(c->code,
                   str_format(c->code->arena, "hwgate cannot read the items of %s", c->name));
    return false;
}

void compare_initialiser(struct code *code, const char *name, const char *text,
                         const struct constant *constant, const struct layout *layout)
{
    struct comparison c = begin(code, name, constant, layout);
    if (!can_decode(&c))
        return;
    const char *at = text + strcspn(text, "{");
    while (*(at += strspn(at, "{}," BLANKS)) && *at != ';' && c.done < c.total) {
        /* A word is written as ap_uint<8>("0x1f", 16). */
        size_t size = str_after(at, "ap_") ? strcspn(at, ")") : strcspn(at, ",};");
        if (!take_item(&c, at, size))
            return;
        at += size + (at[size] == ')');
    }
    finish(&c, *at && *at != ';');
}
