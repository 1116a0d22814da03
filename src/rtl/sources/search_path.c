#include "rtl/sources/search_path.h"

#include "base/file.h"

static const char *const usual_extensions[] = {"", ".v", ".sv"};

/* These give NULL past the last. */
static const char *folder_at(const struct search_path *path, size_t i)
{
    if (i < path->folders.count)
        return path->folders.items[i];
    return i == path->folders.count ? "." : NULL;
}

static const char *extension_at(const struct search_path *path, size_t i)
{
    if (i < COUNT_OF(usual_extensions))
        return usual_extensions[i];
    i -= COUNT_OF(usual_extensions);
    return i < path->extensions.count ? path->extensions.items[i] : NULL;
}

const char *search_path_find(struct arena *arena, const struct search_path *path, const char *name,
                             struct inputs *tried)
{
    const char *folder, *extension;
    for (size_t i = 0; (folder = folder_at(path, i)); i++) {
        const char *stem = path_join(arena, folder, name);
        for (size_t k = 0; (extension = extension_at(path, k)); k++) {
            const char *file = k ? str_format(arena, "%s%s", stem, extension) : stem;
            if (file_is_regular(file))
                return file;
            if (tried && k == 0)
                inputs_note_absent(tried, file);
        }
    }
    return NULL;
}

void search_path_names_of(struct arena *arena, const struct search_path *path, const char *file,
                          struct strings *names)
{
    const char *folder, *extension;
    for (size_t i = 0; (folder = folder_at(path, i)); i++) {
        const char *name =
            str_after(path_without_dot(file), path_without_dot(path_join(arena, folder, "")));
        if (!name || (name[0] == '/' && str_equal(folder, ".")))
            continue;
        name += strspn(name, "/");
        for (size_t k = 0; (extension = extension_at(path, k)); k++)
            if (str_ends_with(name, extension))
                PUSH(arena, *names, str_copy(arena, name, strlen(name) - strlen(extension)));
    }
}
