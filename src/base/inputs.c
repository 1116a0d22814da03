#include "base/inputs.h"

#include "base/file.h"

static void add(struct inputs *inputs, struct input input)
{
    struct map_entry *entry = map_entry(&inputs->paths, input.path, strlen(input.path));
    if (entry->value)
        return;
    entry->value = entry;
    input.path = entry->key;
    PUSH(inputs->paths.arena, inputs->list, input);
}

bool inputs_note(struct inputs *inputs, const char *path)
{
    struct stat status;
    if (map_get(&inputs->paths, path))
        return true;
    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return false;
    add(inputs, (struct input){path, S_ISDIR(status.st_mode), status.st_mtim});
    return true;
}

void inputs_note_absent(struct inputs *inputs, const char *path)
{
    do
        path = path_folder(inputs->paths.arena, path);
    while (!inputs_note(inputs, path) && !str_in_words(path, ". /"));
}

void inputs_add_all(struct inputs *inputs, const struct inputs *others)
{
    EACH (input, others->list)
        add(inputs, *input);
    inputs->is_incomplete |= others->is_incomplete;
}
