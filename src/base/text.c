#include "base/text.h"

#include <stdio.h>

enum {
    LARGEST_INDEX = 9999
};

static void reserve(struct text *text, size_t extra)
{
    if (text->size + extra < text->capacity)
        return;
    size_t capacity = 2 * text->size + extra + 32;
    char *data = NEW_ARRAY(text->arena, char, capacity);
    if (text->size)
        memcpy(data, text->data, text->size);
    text->data = data;
    text->capacity = capacity;
}

void text_add_bytes(struct text *text, const void *bytes, size_t size)
{
    reserve(text, size);
    if (size)
        memcpy(text->data + text->size, bytes, size);
    text->size += size;
    text->data[text->size] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string));
}

/* Most strings fit here, and so are formatted once. */
struct draft {
    char text[256];
};

static size_t draft_format(struct draft *draft, struct arena *arena, const char *format,
                           va_list args) PRINTF_LIKE(3, 0);

/* Returns the size of the whole string, and leaves args unread. */
static size_t draft_format(struct draft *draft, struct arena *arena, const char *format,
                           va_list args)
{
    va_list copy;
    va_copy(copy, args);
    int size = vsnprintf(draft->text, sizeof draft->text, format, copy);
    va_end(copy);
    if (size < 0)
        guard_out_of_memory(arena->guard);
    return (size_t)size;
}

PRINTF_LIKE(2, 0) static void text_vaddf(struct text *text, const char *format, va_list args)
{
    struct draft draft;
    size_t size = draft_format(&draft, text->arena, format, args);
    reserve(text, size);
    if (size < sizeof draft.text)
        memcpy(text->data + text->size, draft.text, size + 1);
    else
        vsnprintf(text->data + text->size, size + 1, format, args);
    text->size += size;
}

void text_addf(struct text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_vaddf(text, format, args);
    va_end(args);
}

const char *text_string(const struct text *text)
{
    return text->size ? text->data : "";
}

char *str_copy(struct arena *arena, const char *bytes, size_t size)
{
    char *copy = NEW_ARRAY(arena, char, size + 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *str_vformat(struct arena *arena, const char *format, va_list args)
{
    struct draft draft;
    size_t size = draft_format(&draft, arena, format, args);
    if (size < sizeof draft.text)
        return str_copy(arena, draft.text, size);
    char *string = NEW_ARRAY(arena, char, size + 1);
    vsnprintf(string, size + 1, format, args);
    return string;
}

char *str_format(struct arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *string = str_vformat(arena, format, args);
    va_end(args);
    return string;
}

char *str_upper(struct arena *arena, const char *string)
{
    char *upper = str_copy(arena, string, strlen(string));
    for (char *at = upper; *at; at++)
        if (*at >= 'a' && *at <= 'z')
            *at = (char)(*at - 'a' + 'A');
    return upper;
}

const char *str_alternatives(struct arena *arena, const char *const *list)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; list[i]; i++) {
        if (i > 0)
            text_add(&text, list[i + 1] ? ", " : " or ");
        text_add(&text, list[i]);
    }
    return text_string(&text);
}

bool str_ends_with(const char *string, const char *suffix)
{
    size_t size = strlen(string), suffix_size = strlen(suffix);
    return size >= suffix_size && strcmp(string + size - suffix_size, suffix) == 0;
}

bool str_in(const char *string, const char *const *list)
{
    for (; *list; list++)
        if (str_equal(string, *list))
            return true;
    return false;
}

bool str_in_words(const char *word, const char *words)
{
    while (*words) {
        const char *rest = word;
        for (; *words == *rest && *words && *words != ' '; words++)
            rest++;
        if (!*rest && (!*words || *words == ' '))
            return true;
        while (*words && *words++ != ' ')
            continue;
    }
    return false;
}

const char *str_read_index(const char *string, int *index)
{
    if (!string || *string < '0' || *string > '9')
        return NULL;
    if (string[0] == '0' && string[1] >= '0' && string[1] <= '9')
        return NULL; /* DIM_01 is another name than DIM_1 */
    int number = 0;
    for (; *string >= '0' && *string <= '9'; string++) {
        number = number * 10 + (*string - '0');
        if (number > LARGEST_INDEX)
            return NULL;
    }
    *index = number;
    return string;
}
