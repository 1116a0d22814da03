/* Users' text on its way out. */
#ifndef HWGATE_BASE_CHARACTERS_H
#define HWGATE_BASE_CHARACTERS_H

#include "base/text.h"

struct character {
    int32_t code; /* -1 for a byte that is not UTF-8 */
    size_t size;
};

struct character character_at(const char *at, const char *end);

/* Whether it could move a terminal's cursor, or reorder what is shown. */
bool character_is_control(struct character character);

/* Adds the text with those escaped. Returns the characters that it now takes. */
size_t text_add_printable(struct text *out, const char *text, size_t size);

const char *str_printable(struct arena *arena, const char *string);

static inline size_t text_add_escaped(struct text *out, const char *string)
{
    return text_add_printable(out, string, strlen(string));
}

#endif
