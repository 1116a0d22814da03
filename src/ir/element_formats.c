#include <math.h>

#include "ir/tensor.h"

static const struct format formats[ELEMENT_COUNT] = {
#define ELEMENT(id, spelling, format_kind, bits, has_sign)                                         \
    [ELEMENT_##id] = {.kind = FORMAT_##format_kind,                                                \
                      .element = ELEMENT_##id,                                                     \
                      .is_signed = (has_sign),                                                     \
                      .width = (bits),                                                             \
                      .name = (spelling)},
#include "ir/elements.def"
#undef ELEMENT
};

_Static_assert(ELEMENT_COUNT <= 64, "an element_set has a bit for each");

enum element_type element_named(const char *name)
{
    for (unsigned element = 1; name && element < ELEMENT_COUNT; element++)
        if (str_equal(name, formats[element].name))
            return element;
    return ELEMENT_NONE;
}

const char *element_type_name(enum element_type element)
{
    return formats[element].name;
}

const char *elements_text(struct arena *arena, element_set set)
{
    const char *names[ELEMENT_COUNT] = {0};
    size_t count = 0;
    for (unsigned element = 1; element < ELEMENT_COUNT; element++)
        if (element_in(element, set))
            names[count++] = formats[element].name;
    return str_alternatives(arena, names);
}

struct format format_of_element(enum element_type element, struct loc loc)
{
    struct format format = formats[element];
    format.name_loc = format.loc = loc;
    return format;
}

bool element_holds(const struct format *format, double value)
{
    /* What is larger rounds to infinity, or for a type with none to NaN or the largest value. */
    static const double limits[ELEMENT_COUNT] = {
        [ELEMENT_FLOAT16] = 0x1.ffep15,    [ELEMENT_FLOAT32] = 0x1.ffffffp127,
        [ELEMENT_BFLOAT16] = 0x1.ffp127,   [ELEMENT_FLOAT8_E4M3FN] = 464,
        [ELEMENT_FLOAT8_E4M3FNUZ] = 248,   [ELEMENT_FLOAT8_E5M2] = 61440,
        [ELEMENT_FLOAT8_E5M2FNUZ] = 61440, [ELEMENT_FLOAT8_E8M0] = 0x1.8p127,
        [ELEMENT_FLOAT6_E2M3] = 7.75,      [ELEMENT_FLOAT6_E3M2] = 30,
        [ELEMENT_FLOAT4_E2M1] = 7};
    const element_set quantised = ELEMENT_BIT(QINT8) | ELEMENT_BIT(QUINT8) | ELEMENT_BIT(QINT32);
    if (format->element == ELEMENT_BOOL)
        return value == 0 || value == 1;
    if (limits[format->element] > 0)
        return !isfinite(value) || fabs(value) < limits[format->element];
    if (format->kind != FORMAT_FIXED && !element_in(format->element, quantised))
        return true;
    /* As a double, the largest 64-bit integer is the next power of two. */
    double end = ldexp(1, format->width - format->is_signed);
    return value == floor(value) && value >= (format->is_signed ? -end : 0) && value <= end - 1;
}
