/* Written on readdir because fts and nftw stat every file, which doubles a cached check's time. */
#include "base/folder_walk.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/map.h"

struct entry {
    const char *path;
    unsigned char type;
};

struct walk {
    struct arena *arena;
    struct map entered; /* by device and inode */
    LIST(struct entry) waiting;
    struct folder_listing listing;
};

static int last_name_first(const void *a, const void *b)
{
    return strcmp(((const struct entry *)b)->path, ((const struct entry *)a)->path);
}

static void close_folder(void *folder)
{
    closedir(folder);
}

static bool is_new_folder(struct walk *walk, DIR *folder)
{
    struct stat status;
    if (fstat(dirfd(folder), &status) != 0)
        return false;
    const uint64_t identity[] = {status.st_dev, status.st_ino};
    size_t known = walk->entered.count;
    map_entry(&walk->entered, (const char *)identity, sizeof identity);
    return walk->entered.count > known;
}

static void enter(struct walk *walk, const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        guard_fail(walk->arena->guard, "%s: cannot be read: %s", path,
                   error_text(walk->arena, errno));
    guard_defer(walk->arena->guard, close_folder, folder);
    size_t first = walk->waiting.count;
    if (is_new_folder(walk, folder)) {
        PUSH(walk->arena, walk->listing.folders, path);
        const char *slash = str_ends_with(path, "/") ? "" : "/";
        for (const struct dirent *entry; (entry = readdir(folder));)
            if (entry->d_name[0] != '.')
                PUSH(walk->arena, walk->waiting,
                     (struct entry){str_format(walk->arena, "%s%s%s", path, slash, entry->d_name),
                                    entry->d_type});
    }
    guard_release(walk->arena->guard);
    if (walk->waiting.count > first)
        qsort(walk->waiting.items + first, walk->waiting.count - first, sizeof(struct entry),
              last_name_first);
}

struct folder_listing folder_walk(struct arena *arena, const char *root)
{
    struct walk walk = {.arena = arena, .entered = {.arena = arena}};
    enter(&walk, root);
    while (walk.waiting.count) {
        struct entry entry = walk.waiting.items[--walk.waiting.count];
        struct stat status;
        if ((entry.type == DT_LNK || entry.type == DT_UNKNOWN) && stat(entry.path, &status) == 0)
            entry.type = (unsigned char)IFTODT(status.st_mode);
        if (entry.type == DT_DIR)
            enter(&walk, entry.path);
        else if (entry.type == DT_REG)
            PUSH(arena, walk.listing.files, entry.path);
    }
    return walk.listing;
}
