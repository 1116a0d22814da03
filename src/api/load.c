#include "api/load.h"

#include "base/file.h"
#include "dialects/table.h"

const char *name_shown(const char *name, const struct bytes *content)
{
    return !content && str_equal(name, "-") ? "<stdin>" : name;
}

struct model *load_model(struct findings *findings, const char *name, const struct bytes *content,
                         struct inputs *inputs)
{
    struct arena *arena = findings->arena;
    struct graph_file file = {str_format(arena, "%s", name_shown(name, content)), .inputs = inputs,
                              .is_on_disk = !content && !str_equal(name, "-")};
    if (inputs && file.is_on_disk)
        inputs_note(inputs, name);
    file.content =
        content ? (struct bytes){str_copy(arena, content->data, content->size), content->size}
                : file_read(arena, name);
    return read_model(findings, all_dialects, &file);
}
