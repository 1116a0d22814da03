#include "rtl/netlist/bit_arithmetic.h"

#include "base/text.h"

#define COMPARISONS "eq neq eqcase neqcase lt lte gt gte lts ltes gts gtes"
#define DIVISIONS "div moddiv divs moddivs"

static const struct bits not_known = {0};

struct bits bits_of(uint64_t value, int64_t width)
{
    if (width < 1 || width > 64)
        return not_known;
    return (struct bits){value & UINT64_MAX >> (64 - width), (int)width};
}

static int64_t as_signed(struct bits bits)
{
    uint64_t sign = UINT64_C(1) << (bits.width - 1);
    return (int64_t)((bits.value ^ sign) - sign);
}

static size_t operand_count(const char *kind)
{
    if (str_in_words(kind, "extend extends not lognot negate redor clog2"))
        return 1;
    if (str_in_words(kind, "add sub mul muls and or xor logand logor shiftl shiftr " COMPARISONS
                           " " DIVISIONS))
        return 2;
    return str_equal(kind, "cond") ? 3 : 0;
}

bool is_bit_operator(const char *kind)
{
    return operand_count(kind) > 0;
}

static uint64_t unary(const char *kind, struct bits a)
{
    if (str_equal(kind, "extends"))
        return (uint64_t)as_signed(a);
    if (str_equal(kind, "not"))
        return ~a.value;
    if (str_equal(kind, "negate"))
        return 0 - a.value;
    if (str_equal(kind, "clog2"))
        return a.value > 1 ? 64 - (uint64_t)__builtin_clzll(a.value - 1) : 0;
    if (str_equal(kind, "extend"))
        return a.value;
    return (a.value != 0) == str_equal(kind, "redor");
}

static bool compare(const char *kind, struct bits a, struct bits b)
{
    if (a.value == b.value)
        return str_in_words(kind, "eq eqcase lte gte ltes gtes");
    bool is_less = str_ends_with(kind, "s") ? as_signed(a) < as_signed(b) : a.value < b.value;
    return *kind == 'n' || *kind == (is_less ? 'l' : 'g');
}

static uint64_t divide(const char *kind, struct bits a, struct bits b)
{
    bool is_remainder = *kind == 'm';
    if (!str_ends_with(kind, "s"))
        return is_remainder ? a.value % b.value : a.value / b.value;
    if (as_signed(b) == -1) /* C cannot divide the least number by it */
        return is_remainder ? 0 : 0 - a.value;
    return (uint64_t)(is_remainder ? as_signed(a) % as_signed(b) : as_signed(a) / as_signed(b));
}

static uint64_t binary(const char *kind, uint64_t a, uint64_t b)
{
    if (str_in_words(kind, "add sub"))
        return *kind == 'a' ? a + b : a - b;
    if (str_in_words(kind, "mul muls"))
        return a * b;
    if (str_in_words(kind, "shiftl shiftr"))
        return b >= 64 ? 0 : str_equal(kind, "shiftl") ? a << b : a >> b;
    if (str_in_words(kind, "logand logor"))
        return str_equal(kind, "logand") ? a && b : a || b;
    return str_equal(kind, "and") ? a & b : str_equal(kind, "or") ? a | b : a ^ b;
}

struct bits bits_apply(const char *kind, const struct bits *operands, size_t count, int64_t width)
{
    if (count == 0 || count != operand_count(kind))
        return not_known;
    for (size_t i = 0; i < count; i++)
        if (!operands[i].width)
            return not_known;
    struct bits a = operands[0];
    if (count == 1)
        return bits_of(unary(kind, a), width);
    if (count == 3)
        return bits_of(operands[a.value ? 1 : 2].value, width);
    struct bits b = operands[1];
    if (str_in_words(kind, COMPARISONS))
        return bits_of(compare(kind, a, b), width);
    if (str_in_words(kind, DIVISIONS))
        return b.value ? bits_of(divide(kind, a, b), width) : not_known;
    return bits_of(binary(kind, a.value, b.value), width);
}
