/* Conversion to the native format. */
#include "write/convert.h"

#include "api/guarded.h"
#include "api/load.h"
#include "api/options.h"
#include "fix/settings.h"

struct conversion {
    const char *name;
    const struct bytes *content; /* NULL to read the file */
    const hwgate_options *options;
    char *yaml;
};

static void run_conversion(struct arena *arena, void *context)
{
    struct conversion *c = context;
    struct findings findings;
    findings_init(&findings, arena, PASS_ALL);
    struct model *model = load_model(&findings, c->name, c->content, NULL);
    /* A copy keeps the faults of its original as they are. */
    size_t first_defect = model->is_native ? findings.list.count : 0;
    const char *folding = c->options ? c->options->folding_file : NULL;
    if (c->options)
        model->target = c->options->target;
    if (folding)
        edit_by_folding(&findings, model, folding, NULL);
    c->yaml = strdup(convert_to_native(&findings, model, first_defect, folding != NULL));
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
