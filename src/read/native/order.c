#include "read/native/order.h"

#include <limits.h>
#include <stdlib.h>

int data_index(const char *name, bool is_output)
{
    const char *rest = str_after(name, is_output ? "data_out" : "data_in");
    int index = 0;
    if (rest && *rest)
        rest = str_read_index(str_after(rest, "_"), &index);
    return rest && !*rest ? index : -1;
}

struct ranked {
    int rank;
    const struct tree_pair *pair;
};

static int rank_of(const char *name, bool is_output)
{
    int index = data_index(name, is_output);
    if (index >= 0 || str_equal(name, "self"))
        return index;
    return str_in_words(name, "weight weights") ? INT_MAX - 1 : INT_MAX;
}

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return a->pair < b->pair ? -1 : 1;
}

static bool is_in_order(const struct tree *mapping, bool is_output)
{
    int previous = -1;
    EACH_PAIR (pair, mapping) {
        if (pair->value.kind != TREE_MAPPING && !is_output)
            continue; /* an attribute */
        int rank = rank_of(pair->key.text, is_output);
        if (rank < previous)
            return false;
        previous = rank;
    }
    return true;
}

struct tree ports_in_order(struct arena *arena, const struct tree *mapping, bool is_output)
{
    struct tree ordered = *mapping;
    size_t count = mapping->count / 2;
    if (count < 2 || is_in_order(mapping, is_output))
        return ordered;
    struct ranked *ranks = NEW_ARRAY(arena, struct ranked, count), *next = ranks;
    EACH_PAIR (pair, mapping)
        *next++ = (struct ranked){rank_of(pair->key.text, is_output), pair};
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    struct tree_pair *pairs = NEW_ARRAY(arena, struct tree_pair, count);
    for (size_t i = 0; i < count; i++)
        pairs[i] = *ranks[i].pair;
    ordered.items = (const struct tree *)pairs;
    return ordered;
}
