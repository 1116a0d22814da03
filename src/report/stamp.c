#include "report/stamp.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/file_replace.h"
#include "report/depfile.h"

void stamp_remove(struct arena *arena, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    if (!S_ISREG(status.st_mode) || status.st_size > 0)
        guard_fail(arena->guard, "%s: is not a stamp, which is an empty file; it was left as it is",
                   path);
    if (unlink(path) != 0)
        guard_fail(arena->guard, "%s: cannot be removed: %s", path, error_text(arena, errno));
}

static bool any_has_changed(const struct inputs *inputs)
{
    struct stat status;
    EACH (input, inputs->list)
        if (stat(input->path, &status) != 0 || status.st_mtim.tv_sec != input->modified.tv_sec ||
            status.st_mtim.tv_nsec != input->modified.tv_nsec)
            return true;
    return false;
}

static void refuse_an_input(struct arena *arena, const struct inputs *inputs, const char *path)
{
    struct stat output, status;
    if (!path || stat(path, &output) != 0)
        return;
    EACH (input, inputs->list)
        if (stat(input->path, &status) == 0 && status.st_dev == output.st_dev &&
            status.st_ino == output.st_ino)
            guard_fail(arena->guard, "%s: is an input of the check; it was left as it is", path);
}

void stamp_write(struct arena *arena, const struct inputs *inputs, const char *stamp,
                 const char *depfile, const char *target)
{
    /* Before anything is written, since that may well change one of the folders. */
    bool is_outdated = any_has_changed(inputs);
    refuse_an_input(arena, inputs, depfile);
    if (stamp)
        stamp_remove(arena, stamp);
    if (depfile)
        file_replace(arena, depfile, depfile_text(arena, inputs, target));
    if (!stamp)
        return;
    stamp_remove(arena, stamp); /* refuses a stamp that is the depfile */
    file_replace(arena, stamp, (struct bytes){"", 0});

    /* No older than its own folder; or older than everything, so that make checks again. */
    static const struct timespec long_ago[] = {{.tv_sec = 1}, {.tv_sec = 1}};
    if (utimensat(AT_FDCWD, stamp, is_outdated ? long_ago : NULL, 0) != 0) {
        int error = errno;
        unlink(stamp);
        guard_fail(arena->guard, "%s: cannot be written: %s", stamp, error_text(arena, error));
    }
}
