#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PIECE_SIZE = 1 << 20
};

/* Fills as much as there is input for. Returns 0 or an errno value. */
static int fill(int descriptor, char *data, size_t room, size_t *size)
{
    for (*size = 0; *size < room;) {
        ssize_t got = read(descriptor, data + *size, room - *size);
        if (got <= 0)
            return got < 0 ? errno : 0;
        *size += (size_t)got;
    }
    return 0;
}

/* In pieces, so that an endless input costs no more memory than its limit. */
static int read_stream(struct arena *arena, int descriptor, struct bytes *content)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, arena->guard);
    LIST(struct bytes) pieces = {0};
    size_t total = 0;
    int error = 0;
    for (size_t size = PIECE_SIZE; !error && size == PIECE_SIZE;) {
        char *piece = NEW_ARRAY(&scratch, char, PIECE_SIZE);
        error = fill(descriptor, piece, PIECE_SIZE, &size);
        PUSH(&scratch, pieces, (struct bytes){piece, size});
        total += size;
        if (total > STREAM_SIZE_LIMIT)
            error = EMSGSIZE;
    }
    if (!error) {
        char *end = NEW_ARRAY(arena, char, total + 1);
        *content = (struct bytes){end, total};
        EACH (piece, pieces)
            end = mempcpy(end, piece->data, piece->size);
    }
    guard_release(arena->guard);
    return error;
}

static int read_all(struct arena *arena, int descriptor, struct bytes *content)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    /* The files of /proc claim to be empty. */
    if (!S_ISREG(status.st_mode) || status.st_size == 0)
        return read_stream(arena, descriptor, content);
    if ((size_t)status.st_size > FILE_SIZE_LIMIT)
        return EFBIG;
    char *data = NEW_ARRAY(arena, char, (size_t)status.st_size + 1);
    content->data = data;
    return fill(descriptor, data, (size_t)status.st_size, &content->size);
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

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_stream(const char *path)
{
    struct stat status;
    return str_equal(path, "-") || str_equal(path, "/dev/stdin") || str_after(path, "/dev/fd/") ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

bool path_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

struct bytes file_read(struct arena *arena, const char *path)
{
    struct bytes content = {"", 0};
    int error = str_equal(path, "-") ? read_all(arena, STDIN_FILENO, &content)
                                     : file_try_read(arena, path, &content);
    if (error == EFBIG)
        guard_fail(arena->guard, "%s: is larger than the limit of %zu GiB", path,
                   FILE_SIZE_LIMIT >> 30);
    if (error == EMSGSIZE)
        guard_fail(arena->guard,
                   "%s: goes on past the limit of %zu MiB for a pipe or a device; if it does end, "
                   "save it to a file",
                   path, STREAM_SIZE_LIMIT >> 20);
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

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *depth)
{
    (void)status, (void)kind, (void)depth;
    remove(path);
    return 0;
}

static void remove_folder(void *path)
{
    enum {
        OPEN_FOLDERS = 8
    };
    /* It allocates, so it may fail once where memory is short. */
    if (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0)
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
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

const char *error_text(struct arena *arena, int error)
{
    char buffer[128];
    return str_format(arena, "%s", strerror_r(error, buffer, sizeof buffer));
}
