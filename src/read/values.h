/* Making values, each with the text that a native file would have for it. */
#ifndef HWGATE_READ_VALUES_H
#define HWGATE_READ_VALUES_H

#include "ir/details.h"
#include "syntax/value.h"

struct value value_of_integer(struct arena *arena, int64_t integer);
struct value value_of_integers(struct arena *arena, struct integers integers);

/* Its text has at most that many digits, and is a float in any YAML reader and any locale. */
struct value value_of_real(struct arena *arena, double real, int digits);

static inline struct value value_of_string(const char *text)
{
    return (struct value){.kind = VALUE_STRING, .text = text};
}

#endif
