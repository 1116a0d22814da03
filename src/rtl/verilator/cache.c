/* An entry is a checksum, its own name with a NUL, and its content. */
#include "rtl/verilator/cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include <xxhash.h>

#include "base/file.h"

enum {
    DIGEST_SIZE = 32,
    MOST_BYTES = 1 << 30,
    MOST_ENTRIES = 4096 /* each store looks at all of them */
};

struct stored {
    const char *name;
    struct timespec used;
    off_t size;
};

const char *cache_digest(struct arena *arena, struct bytes bytes)
{
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return str_format(arena, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

const char *cache_path(struct arena *arena, const char *folder, const char *key)
{
    return folder ? path_join(arena, folder, cache_digest(arena, (struct bytes){key, strlen(key)}))
                  : NULL;
}

bool cache_load(struct arena *arena, const char *entry, struct bytes *content)
{
    struct bytes file;
    if (!entry || file_try_read(arena, entry, &file) != 0 ||
        file.size <= 2 * (size_t)DIGEST_SIZE + 1)
        return false;
    const char *body = file.data + DIGEST_SIZE, *end = file.data + file.size;
    if (memcmp(file.data, cache_digest(arena, (struct bytes){body, (size_t)(end - body)}),
               DIGEST_SIZE) != 0 ||
        !str_equal(body, path_name(entry)))
        return false;
    utimensat(AT_FDCWD, entry, NULL, 0); /* so that it is the last to be evicted */
    content->data = body + strlen(body) + 1;
    content->size = (size_t)(end - content->data);
    return true;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

/* The folder may hold the user's own files too. */
static bool is_entry_name(const char *name)
{
    const char *rest = name + strspn(name, "0123456789abcdef");
    return rest == name + DIGEST_SIZE && (!*rest || str_after(rest, ".partial-"));
}

static int latest_first(const void *left, const void *right)
{
    struct timespec a = ((const struct stored *)left)->used,
                    b = ((const struct stored *)right)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? 1 : -1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

static void close_folder(void *folder)
{
    closedir(folder);
}

static void evict_least_recently_used(struct arena *arena, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return;
    guard_defer(arena->guard, close_folder, folder);
    LIST(struct stored) entries = {0};
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (is_entry_name(entry->d_name) && fstatat(dirfd(folder), entry->d_name, &status, 0) == 0)
            PUSH(arena, entries,
                 (struct stored){str_format(arena, "%s", entry->d_name), status.st_mtim,
                                 status.st_size});
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, latest_first);
    off_t total = 0;
    for (size_t i = 0; i < entries.count; i++)
        if ((total += entries.items[i].size) > MOST_BYTES || i >= MOST_ENTRIES)
            unlinkat(dirfd(folder), entries.items[i].name, 0);
    guard_release(arena->guard);
}

void cache_store(struct arena *arena, const char *entry, struct bytes content)
{
    if (!entry)
        return;
    struct arena scratch;
    arena_begin_scratch(&scratch, arena->guard);
    struct text text = {.arena = &scratch};
    text_addf(&text, "%*s", DIGEST_SIZE, "");
    text_add_bytes(&text, path_name(entry), strlen(path_name(entry)) + 1);
    text_add_bytes(&text, content.data, content.size);
    memcpy(text.data,
           cache_digest(&scratch, (struct bytes){text.data + DIGEST_SIZE, text.size - DIGEST_SIZE}),
           DIGEST_SIZE);

    /* Renamed into place, so that a parallel run sees all of it or none. */
    char *partial = str_format(&scratch, "%s.partial-XXXXXX", entry);
    make_folders(partial);
    int descriptor = mkostemp(partial, O_CLOEXEC);
    if (descriptor >= 0) {
        close(descriptor);
        if (file_try_write(partial, (struct bytes){text.data, text.size}) != 0 ||
            rename(partial, entry) != 0)
            unlink(partial);
        evict_least_recently_used(&scratch, path_folder(&scratch, entry));
    }
    guard_release(arena->guard);
}
