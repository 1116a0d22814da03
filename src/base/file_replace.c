#include "base/file_replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

/* Unlike mkstemp, this leaves the permissions to the umask. Returns -1 with errno set. */
static int open_beside(struct arena *arena, const char *path, const char **name)
{
    const char *folder = path_folder(arena, path);
    for (unsigned attempt = 0;; attempt++) {
        *name = str_format(arena, "%s/.hwgate-%ld-%u", folder, (long)getpid(), attempt);
        int descriptor = open(*name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static int write_all(int descriptor, struct bytes content)
{
    for (size_t done = 0; done < content.size;) {
        ssize_t written = write(descriptor, content.data + done, content.size - done);
        if (written < 0 && errno != EINTR)
            return errno;
        done += written > 0 ? (size_t)written : 0;
    }
    return content.size == 0 || fsync(descriptor) == 0 || errno == EINVAL ? 0 : errno;
}

static int write_and_rename(struct arena *arena, const char *path, const struct stat *old,
                            struct bytes content)
{
    const char *temporary;
    int descriptor = open_beside(arena, path, &temporary);
    if (descriptor < 0)
        return errno;
    if (old)
        fchmod(descriptor, old->st_mode & ACCESSPERMS); /* some file systems have no modes */
    int error = write_all(descriptor, content);
    if (close(descriptor) != 0 && !error)
        error = errno;
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
}

static int try_replace(struct arena *arena, const char *path, struct bytes content)
{
    struct stat old;
    char target[PATH_MAX];
    if (stat(path, &old) != 0)
        return write_and_rename(arena, path, NULL, content);
    if (!S_ISREG(old.st_mode)) /* a pipe or a device, which must stay what it is */
        return file_try_write(path, content);
    if (access(path, W_OK) != 0 || !realpath(path, target))
        return errno;
    return write_and_rename(arena, target, &old, content);
}

void file_replace(struct arena *arena, const char *path, struct bytes content)
{
    int error = try_replace(arena, path, content);
    if (error)
        guard_fail(arena->guard, "%s: cannot be written: %s", path, error_text(arena, error));
}

/* Closing alone would leave it locked while a child of another thread has the descriptor. */
static void unlock(void *descriptor)
{
    flock(*(int *)descriptor, LOCK_UN);
    close(*(int *)descriptor);
}

void file_lock(struct arena *arena, const char *path)
{
    int *folder = NEW(arena, int);
    *folder = open(path_folder(arena, path_resolved(arena, path)), O_RDONLY | O_CLOEXEC);
    if (*folder < 0)
        guard_fail(arena->guard, "%s: cannot be written: %s", path, error_text(arena, errno));
    guard_defer(arena->guard, unlock, folder);
    if (flock(*folder, LOCK_EX) != 0)
        guard_fail(arena->guard, "%s: cannot be locked: %s", path, error_text(arena, errno));
}
