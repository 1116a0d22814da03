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
