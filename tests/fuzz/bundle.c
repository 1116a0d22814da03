#include "bundle.h"

#include <ctype.h>

#define MARK "\n=== "

/* Returns where the content starts, or NULL if this is no heading. */
static const char *read_name(const char *at, const char *end, char *name)
{
    size_t size = 0;
    for (; at < end && *at != '\n'; at++) {
        if (size + 1 == PART_NAME_SIZE || !(isalnum((unsigned char)*at) || strchr("_-./", *at)))
            return NULL;
        name[size++] = *at;
    }
    name[size] = '\0';
    return at < end && *name && *name != '/' && !strstr(name, "..") ? at + 1 : NULL;
}

void bundle_split(struct bundle *bundle, struct bytes input)
{
    const size_t mark_size = strlen(MARK);
    const char *at = input.data, *end = input.data + input.size;
    struct part *last = bundle->items;
    bundle->count = 1;
    if (input.size < mark_size || memcmp(at, &MARK[1], mark_size - 1) != 0 ||
        !(at = read_name(at + mark_size - 1, end, last->name))) {
        *last = (struct part){GRAPH_PART, input};
        return;
    }

    last->content.data = at;
    while (bundle->count < MAX_PARTS && (at = memmem(at, (size_t)(end - at), MARK, mark_size))) {
        const char *content = read_name(at + mark_size, end, last[1].name);
        if (content) {
            last->content.size = (size_t)(at - last->content.data);
            last = &bundle->items[bundle->count++];
            last->content.data = content;
        }
        at = content ? content : at + 1;
    }
    last->content.size = (size_t)(end - last->content.data);
}

const struct part *bundle_find(const struct bundle *bundle, const char *name)
{
    EACH (part, *bundle)
        if (str_equal(part->name, name))
            return part;
    return NULL;
}
