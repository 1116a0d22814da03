#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_all(struct arena *arena, int descriptor, struct bytes *content)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if ((size_t)status.st_size > FILE_SIZE_LIMIT)
        return EFBIG;

    /* One byte for the NUL, and one so that the read which finds the end has room. */
    size_t capacity = (size_t)status.st_size + 2, size = 0;
    char *data = NEW_ARRAY(arena, char, capacity);
    for (;;) {
        data = arena_make_room(arena, data, size + 1, &capacity, 1);
        ssize_t got = read(descriptor, data + size, capacity - size - 1);
        if (got < 0)
            return errno;
        if (got == 0)
            break;
        size += (size_t)got;
        if (S_ISREG(status.st_mode) && size == (size_t)status.st_size)
            break;
        if (size > FILE_SIZE_LIMIT)
            return EFBIG;
    }
    *content = (struct bytes){data, size};
    return 0;
}

static void close_descriptor(void *descriptor)
{
    close(*(int *)descriptor);
}

int file_try_read(struct arena *arena, const char *path, struct bytes *content)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno;
    guard_defer(arena->guard, close_descriptor, &descriptor);
    int error = read_all(arena, descriptor, content);
    guard_release(arena->guard);
    return error;
}

struct bytes file_read(struct arena *arena, const char *path)
{
    struct bytes content = {"", 0};
    int error = str_equal(path, "-") ? read_all(arena, STDIN_FILENO, &content)
                                     : file_try_read(arena, path, &content);
    if (error)
        guard_fail(arena->guard, "%s: cannot be read: %s", path, error_text(arena, error));
    return content;
}

int file_try_write(const char *path, struct bytes content)
{
    FILE *file = fopen(path, "wbe");
    if (!file)
        return errno;
    int error = fwrite(content.data, 1, content.size, file) == content.size ? 0 : errno;
    if (fclose(file) != 0 && !error)
        error = errno;
    return error;
}

void file_write(struct arena *arena, const char *path, struct bytes content)
{
    int error = file_try_write(path, content);
    if (error)
        guard_fail(arena->guard, "%s: cannot be written: %s", path, error_text(arena, error));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

static void remove_folder(void *path)
{
    nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *folder_begin_temporary(struct arena *arena)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    char *path = str_format(arena, "%s/hwgate-XXXXXX", parent);
    if (!mkdtemp(path))
        guard_fail(arena->guard, "%s: cannot make a temporary folder: %s", parent,
                   error_text(arena, errno));
    guard_defer(arena->guard, remove_folder, path);
    return path;
}

const char *path_join(struct arena *arena, const char *folder, const char *name)
{
    if (name[0] == '/' || str_equal(folder, "."))
        return name;
    return str_format(arena, "%s%s%s", folder, str_ends_with(folder, "/") ? "" : "/", name);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_folder(struct arena *arena, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : str_copy(arena, path, (size_t)(slash - path));
}

const char *path_without_dot(const char *path)
{
    while (str_after(path, "./"))
        path += 1 + strspn(path + 1, "/");
    return path;
}

const char *path_absolute(struct arena *arena, const char *path)
{
    char folder[PATH_MAX];
    return path[0] != '/' && getcwd(folder, sizeof folder) ? path_join(arena, folder, path) : path;
}

const char *error_text(struct arena *arena, int error)
{
    char buffer[128];
    return str_format(arena, "%s", strerror_r(error, buffer, sizeof buffer));
}
