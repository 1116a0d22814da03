#include "fix/diff.h"

enum {
    CONTEXT = 3,
    FARTHEST_MATCH = 64 /* lines that are searched for the end of a difference */
};

struct lines {
    struct bytes *items; /* each with its end */
    size_t count, capacity;
};

struct row {
    char sign;
    struct bytes line;
    size_t old_before, new_before; /* lines of each text */
};

struct rows {
    struct row *items;
    size_t count, capacity;
};

static struct lines lines_of(struct arena *arena, struct bytes text)
{
    struct lines lines = {0};
    for (size_t at = 0; at < text.size;) {
        const char *start = text.data + at, *end = memchr(start, '\n', text.size - at);
        size_t size = end ? (size_t)(end - start) + 1 : text.size - at;
        PUSH(arena, lines, (struct bytes){start, size});
        at += size;
    }
    return lines;
}

/* The two ends count as a match. */
static bool match(const struct lines *old, size_t i, const struct lines *new, size_t k)
{
    if (i >= old->count || k >= new->count)
        return i == old->count && k == new->count;
    struct bytes a = old->items[i], b = new->items[k];
    return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

/* Moves on to the nearest pair of lines that match, or else by one line. */
static void pass_difference(const struct lines *old, size_t *i, const struct lines *new, size_t *k)
{
    for (size_t distance = 1; distance < FARTHEST_MATCH; distance++) {
        for (size_t removed = 0; removed <= distance; removed++) {
            if (match(old, *i + removed, new, *k + distance - removed)) {
                *i += removed;
                *k += distance - removed;
                return;
            }
        }
    }
    *i += *i < old->count;
    *k += *k < new->count;
}

static struct rows compare(struct arena *arena, struct lines old, struct lines new)
{
    struct rows rows = {0};
    for (size_t i = 0, k = 0; i < old.count || k < new.count;) {
        size_t old_end = i, new_end = k;
        if (i < old.count && match(&old, i, &new, k)) {
            PUSH(arena, rows, (struct row){' ', old.items[i], i, k});
            i++;
            k++;
            continue;
        }
        pass_difference(&old, &old_end, &new, &new_end);
        for (; i < old_end && i < old.count; i++)
            PUSH(arena, rows, (struct row){'-', old.items[i], i, k});
        for (; k < new_end && k < new.count; k++)
            PUSH(arena, rows, (struct row){'+', new.items[k], i, k});
    }
    return rows;
}

static void add_hunk(struct text *out, const struct row *first, const struct row *last)
{
    size_t old = last->old_before + (last->sign != '+') - first->old_before;
    size_t new = last->new_before + (last->sign != '-') - first->new_before;
    text_addf(out, "@@ -%zu,%zu +%zu,%zu @@\n", first->old_before + (old > 0), old,
              first->new_before + (new > 0), new);
    for (const struct row *row = first; row <= last; row++) {
        text_add_bytes(out, &row->sign, 1);
        text_add_bytes(out, row->line.data, row->line.size);
        if (row->line.data[row->line.size - 1] != '\n')
            text_add(out, "\n\\ No newline at end of file\n");
    }
}

const char *unified_diff(struct arena *arena, const char *name, struct bytes before,
                         struct bytes after)
{
    struct rows rows = compare(arena, lines_of(arena, before), lines_of(arena, after));
    struct text out = {.arena = arena};
    /* patch ends a name at the first space, unless a tab follows it. */
    const char *heading = strchr(name, ' ') ? str_format(arena, "%s\t", name) : name;
    for (size_t at = 0; at < rows.count; at++) {
        if (rows.items[at].sign == ' ')
            continue;
        size_t first = at > CONTEXT ? at - CONTEXT : 0;
        for (size_t next = at + 1; next < rows.count && next <= at + CONTEXT + CONTEXT + 1; next++)
            at = rows.items[next].sign == ' ' ? at : next;
        at = at + CONTEXT < rows.count ? at + CONTEXT : rows.count - 1;
        if (!out.size)
            text_addf(&out, "--- %s\n+++ %s\n", before.data ? heading : "/dev/null", heading);
        add_hunk(&out, &rows.items[first], &rows.items[at]);
    }
    return text_string(&out);
}
