#include "base/file.h"

#include <limits.h>
#include <stdlib.h>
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

const char *path_resolved(struct arena *arena, const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? str_format(arena, "%s", resolved)
                                    : path_absolute(arena, path);
}

const char *path_in_resolved_folder(struct arena *arena, const char *path)
{
    return path_join(arena, path_resolved(arena, path_folder(arena, path)), path_name(path));
}

const char *path_relative(struct arena *arena, const char *folder, const char *path)
{
    folder = path_join(arena, folder, "");
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == path[i]; i++)
        shared = folder[i] == '/' ? i + 1 : shared;
    struct text way = {.arena = arena};
    for (const char *at = folder + shared; *at; at++)
        text_add(&way, *at == '/' ? "../" : "");
    text_add(&way, path + shared);
    return text_string(&way);
}
