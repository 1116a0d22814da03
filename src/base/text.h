/* Building and comparing strings. */
#ifndef HWGATE_BASE_TEXT_H
#define HWGATE_BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/arena.h"

/* Bytes that may hold NUL. Those read from a file are followed by one. */
struct bytes {
    const char *data;
    size_t size;
};

/* A string under construction. Start one as {.arena = arena}. */
struct text {
    struct arena *arena;
    char *data;
    size_t size, capacity;
};

void text_add_bytes(struct text *text, const void *bytes, size_t size);
void text_add(struct text *text, const char *string);
void text_addf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* The string so far; never NULL. */
const char *text_string(const struct text *text);

char *str_copy(struct arena *arena, const char *bytes, size_t size);
char *str_format(struct arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *str_vformat(struct arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);
char *str_upper(struct arena *arena, const char *string);

/* "a, b or c", from a NULL-terminated list. */
const char *str_alternatives(struct arena *arena, const char *const *list);

static inline bool str_equal(const char *a, const char *b)
{
    return a == b || (a && b && a[0] == b[0] && strcmp(a, b) == 0);
}

/* What follows prefix in string, or NULL if string is NULL or does not start with it. */
static inline const char *str_after(const char *string, const char *prefix)
{
    if (!string)
        return NULL;
    for (; *prefix; prefix++, string++)
        if (*string != *prefix)
            return NULL;
    return string;
}

bool str_ends_with(const char *string, const char *suffix);
bool str_in(const char *string, const char *const *list);

/* Whether word is one of the space-separated words. */
bool str_in_words(const char *word, const char *words);

/* Reads a decimal index at the start of string. Returns what follows, or NULL if there is none. */
const char *str_read_index(const char *string, int *index);

static inline const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

/* spelling.c */

/* Finds the candidate that a misspelt word most likely meant. Start one as {.word = word}. */
struct nearest {
    const char *word;
    const char *best;
    size_t distance;
};

/* Returns true if the candidate is now the best. */
bool nearest_offer(struct nearest *nearest, const char *candidate);

/* The best candidate if it is a slip of the finger away, else NULL. */
const char *nearest_typo(const struct nearest *nearest);
const char *str_typo_of(const char *word, const char *const *list);

#endif
