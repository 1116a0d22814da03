#include "bundle.h"

#include <archive.h>
#include <archive_entry.h>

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

static la_ssize_t append(struct archive *archive, void *text, const void *bytes, size_t size)
{
    (void)archive;
    text_add_bytes(text, bytes, size);
    return (la_ssize_t)size;
}

struct bytes bundle_archived(struct arena *arena, const struct bundle *bundle)
{
    struct text packed = {.arena = arena};
    struct archive *archive = archive_write_new();
    archive_write_set_format_gnutar(archive);
    archive_write_add_filter_gzip(archive);
    archive_write_set_options(archive, "gzip:compression-level=0,gzip:!timestamp");
    archive_write_set_bytes_per_block(archive, 0);
    archive_write_open(archive, &packed, NULL, append, NULL);
    EACH (part, *bundle) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, part->name);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)part->content.size);
        archive_write_header(archive, entry);
        archive_write_data(archive, part->content.data, part->content.size);
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return (struct bytes){text_string(&packed), packed.size};
}
