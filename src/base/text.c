#include "base/text.h"

#include <ctype.h>
#include <stdio.h>

enum {
    LONGEST_COMPARED = 96,
    MOST_SLIPS = 2,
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
        guard_fail(arena->guard, "out of memory");
    return (size_t)size;
}

void text_vaddf(struct text *text, const char *format, va_list args)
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

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Edit distance, ignoring case, where swapping two neighbours is one edit. */
static size_t edit_distance(const char *a, const char *b)
{
    /* Generated names often differ only at the end of a long path. */
    while (*a && same_letter(*a, *b))
        a++, b++;
    size_t a_size = strnlen(a, LONGEST_COMPARED), b_size = strnlen(b, LONGEST_COMPARED);
    size_t rows[3][LONGEST_COMPARED + 1] = {{0}};

    for (size_t j = 0; j <= b_size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            size_t replaced = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            row[j] = least(replaced, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_size % 3][b_size];
}

bool nearest_offer(struct nearest *nearest, const char *candidate)
{
    size_t distance = edit_distance(nearest->word, candidate);
    if (nearest->best && distance >= nearest->distance)
        return false;
    nearest->best = candidate;
    nearest->distance = distance;
    return true;
}

const char *nearest_typo(const struct nearest *nearest)
{
    size_t allowed = strlen(nearest->word) >= 8 ? MOST_SLIPS : 1;
    return nearest->best && nearest->distance <= allowed ? nearest->best : NULL;
}

const char *str_typo_of(const char *word, const char *const *list)
{
    struct nearest nearest = {.word = word};
    size_t size = strlen(word);
    for (; *list; list++)
        if (strlen(*list) + MOST_SLIPS >= size && strlen(*list) <= size + MOST_SLIPS)
            nearest_offer(&nearest, *list);
    return nearest_typo(&nearest);
}
