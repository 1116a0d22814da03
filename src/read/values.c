#include "read/values.h"

#include <inttypes.h>
#include <math.h>

struct value value_of_integer(struct arena *arena, int64_t integer)
{
    return (struct value){
        .kind = VALUE_INTEGER, .text = str_format(arena, "%" PRId64, integer), .integer = integer};
}

struct value value_of_integers(struct arena *arena, struct integers integers)
{
    struct value *items = NEW_ARRAY(arena, struct value, integers.count);
    for (size_t i = 0; i < integers.count; i++)
        items[i] = value_of_integer(arena, integers.items[i]);
    return (struct value){.kind = VALUE_LIST, .count = (uint32_t)integers.count, .items = items};
}

struct value value_of_real(struct arena *arena, double real, int digits)
{
    if (!isfinite(real))
        return value_of_string(isnan(real) ? ".nan" : real < 0 ? "-.inf" : ".inf");
    /* The host program may have set a locale with another decimal point. */
    const char *text = str_format(arena, "%.*g", digits, real);
    size_t whole = strspn(text, "-0123456789");
    const char *rest = text + whole + strcspn(text + whole, "e0123456789");
    return (struct value){.kind = VALUE_REAL,
                          .text = str_format(arena, "%.*s.%s%s", (int)whole, text,
                                             !*rest || *rest == 'e' ? "0" : "", rest)};
}
