/* Conversion to the native format. */
#include "write/convert.h"

#include "api/guarded.h"
#include "api/options.h"
#include "base/file.h"

struct conversion {
    const char *name;
    const struct bytes *content; /* NULL to read the file */
    const hwgate_options *options;
    char *yaml;
};

static void run_conversion(struct arena *arena, void *context)
{
    struct conversion *c = context;
    bool is_input = !c->content && str_equal(c->name, "-");
    struct bytes content =
        c->content
            ? (struct bytes){str_copy(arena, c->content->data, c->content->size), c->content->size}
            : file_read(arena, c->name);
    c->yaml = strdup(convert_to_native(arena, is_input ? "<stdin>" : c->name, content,
                                       c->options ? c->options->folding_file : NULL));
}

char *hwgate_convert_file(const char *path, const hwgate_options *options, char **trouble)
{
    struct conversion conversion = {path, NULL, options};
    run_guarded(run_conversion, &conversion, trouble);
    return conversion.yaml;
}

char *hwgate_convert_memory(const char *name, const void *data, size_t size,
                            const hwgate_options *options, char **trouble)
{
    struct conversion conversion = {name ? name : "<memory>", &(struct bytes){data, size}, options};
    run_guarded(run_conversion, &conversion, trouble);
    return conversion.yaml;
}
