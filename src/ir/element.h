/* The element types of software models, as rows of elements.def. */
#ifndef HWGATE_IR_ELEMENT_H
#define HWGATE_IR_ELEMENT_H

#include "base/text.h"

enum element_type {
    ELEMENT_NONE, /* unknown, or a hardware format with a precision */
#define ELEMENT(id, ...) ELEMENT_##id,
#include "ir/elements.def"
#undef ELEMENT
    ELEMENT_COUNT
};

typedef uint64_t element_set;

#define ELEMENT_BIT(id) (UINT64_C(1) << ELEMENT_##id)

static inline bool element_in(unsigned element, element_set set)
{
    return set >> element & 1;
}

/* ELEMENT_NONE if no type has that name, or name is NULL. */
enum element_type element_named(const char *name);
const char *element_type_name(enum element_type element);

/* "float32, int8 or uint8". */
const char *elements_text(struct arena *arena, element_set set);

#endif
