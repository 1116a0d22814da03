/* Paths as text. Nothing here looks at the files that they name. */
#include "base/file.h"

#include <limits.h>
#include <unistd.h>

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
