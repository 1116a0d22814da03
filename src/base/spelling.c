/* The word that a misspelt one most likely meant. */
#include "base/text.h"

#include <ctype.h>

enum {
    LONGEST_COMPARED = 96,
    MOST_SLIPS = 2
};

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
