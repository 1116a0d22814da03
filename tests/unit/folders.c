#include "folders.h"

#include <dirent.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"

static struct guard guard;
static struct arena arena = {.guard = &guard};
static const char *folder;

int test_folder_setup(void **state)
{
    (void)state;
    folder = folder_begin_temporary(&arena);
    return mkdir(test_path("tmp"), S_IRWXU) || setenv("TMPDIR", test_path("tmp"), 1);
}

int test_folder_teardown(void **state)
{
    (void)state;
    guard_release(&guard);
    arena_free(&arena);
    return unsetenv("TMPDIR");
}

const char *test_path(const char *name)
{
    return str_format(&arena, "%s/%s", folder, name);
}

const char *test_file(const char *name, const char *text)
{
    const char *path = test_path(name);
    file_write(&arena, path, (struct bytes){text, strlen(text)});
    return path;
}

size_t count_entries(const char *path)
{
    DIR *entries = opendir(path);
    size_t count = 0;
    for (const struct dirent *entry; entries && (entry = readdir(entries));)
        count += !str_in_words(entry->d_name, ". ..");
    if (entries)
        closedir(entries);
    return count;
}
