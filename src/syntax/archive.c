/* zlib undoes the gzip, since libarchive's own filter does not verify the checksum. */
#include "syntax/archive.h"

#include <errno.h>

#include <archive.h>
#include <archive_entry.h>
#define ZLIB_CONST
#include <zlib.h>

enum {
    BLOCK_SIZE = 1 << 14,
    GZIP_WINDOW = 16 + MAX_WBITS
};

bool is_gzipped(struct bytes file)
{
    return str_after(file.data, "\x1f\x8b");
}

static _Noreturn void refuse(struct guard *guard, const char *name, const char *cause)
{
    guard_fail(guard, "%s: the archive is damaged: %s", name, cause ? cause : "it is cut short");
}

static _Noreturn void refuse_size(struct guard *guard, const char *name)
{
    guard_fail(guard, "%s: expands to more than the limit of %d MiB", name,
               (int)(EXPANDED_SIZE_LIMIT >> 20));
}

static void end_inflating(void *stream)
{
    inflateEnd(stream);
}

/* Returns the expanded size. With no `out` it only counts, so a huge claim costs no memory. */
static size_t expand(struct guard *guard, const char *name, struct bytes file, unsigned char *out)
{
    z_stream stream = {.next_in = (const unsigned char *)file.data, .avail_in = (uInt)file.size};
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK)
        guard_out_of_memory(guard);
    guard_defer(guard, end_inflating, &stream);
    unsigned char block[BLOCK_SIZE];
    for (int status = Z_OK; status != Z_STREAM_END;) {
        stream.next_out = out ? out + stream.total_out : block;
        stream.avail_out = BLOCK_SIZE;
        status = inflate(&stream, Z_NO_FLUSH);
        if (status == Z_MEM_ERROR)
            guard_out_of_memory(guard);
        if (status != Z_OK && status != Z_STREAM_END)
            refuse(guard, name, stream.msg);
        if (stream.total_out > EXPANDED_SIZE_LIMIT)
            refuse_size(guard, name);
    }
    size_t size = stream.total_out;
    guard_release(guard);
    return size;
}

static void close_archive(void *archive)
{
    archive_read_free(archive);
}

static void free_entry(void *entry)
{
    archive_entry_free(entry);
}

static _Noreturn void give_up(struct guard *guard, const char *name, struct archive *archive)
{
    /* It does not always record that memory ran out. */
    if (errno == ENOMEM)
        guard_out_of_memory(guard);
    refuse(guard, name, archive_error_string(archive));
}

static la_ssize_t hand_over(struct archive *archive, void *context, const void **data)
{
    (void)archive;
    struct bytes *rest = context;
    la_ssize_t size = (la_ssize_t)rest->size;
    *data = rest->data;
    rest->size = 0;
    return size;
}

static struct map read_tar(struct arena *arena, const char *name, const void *tar, size_t size)
{
    struct guard *guard = arena->guard;
    struct archive *archive = archive_read_new();
    if (!archive)
        guard_out_of_memory(guard);
    guard_defer(guard, close_archive, archive);
    /* archive_read_open_memory crashes if its own allocation fails. */
    struct bytes rest = {tar, size};
    errno = 0;
    if (archive_read_support_format_tar(archive) ||
        archive_read_set_callback_data(archive, &rest) ||
        archive_read_set_read_callback(archive, hand_over))
        guard_out_of_memory(guard);
    if (archive_read_open1(archive))
        give_up(guard, name, archive);

    struct map members = {.arena = arena};
    /* archive_read_new does not say if it had no memory for an entry of its own. */
    struct archive_entry *entry = archive_entry_new2(archive);
    if (!entry)
        guard_out_of_memory(guard);
    guard_defer(guard, free_entry, entry);
    for (int status; (status = archive_read_next_header2(archive, entry)) != ARCHIVE_EOF;) {
        /* It only warns of a name that the locale cannot spell, and then gives its bytes. */
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            give_up(guard, name, archive);
        const char *path = archive_entry_pathname(entry);
        if (!path && errno == ENOMEM)
            guard_out_of_memory(guard);
        if (!path || archive_entry_filetype(entry) != AE_IFREG)
            continue;
        size_t claimed = (size_t)archive_entry_size(entry);
        if (claimed > EXPANDED_SIZE_LIMIT)
            refuse_size(guard, name);
        if (claimed > size)
            refuse(guard, name, NULL);
        size -= claimed;
        struct map_entry *member = map_entry(&members, path, strlen(path));
        char *data = NEW_ARRAY(arena, char, claimed + 1);
        if (archive_read_data(archive, data, claimed) != (la_ssize_t)claimed)
            give_up(guard, name, archive);
        member->value = arena_copy(arena, &(struct bytes){data, claimed}, 1, sizeof(struct bytes));
    }
    guard_release(guard);
    guard_release(guard);
    return members;
}

struct map archive_members(struct arena *arena, const char *name, struct bytes file)
{
    struct arena scratch;
    size_t size = expand(arena->guard, name, file, NULL);
    arena_begin_scratch(&scratch, arena->guard);
    unsigned char *tar = NEW_ARRAY(&scratch, unsigned char, size + BLOCK_SIZE);
    expand(arena->guard, name, file, tar);
    struct map members = read_tar(arena, name, tar, size);
    guard_release(arena->guard);
    return members;
}
