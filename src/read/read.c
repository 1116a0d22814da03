#include "read/read.h"

#include "read/fx/fx.h"
#include "read/hls4ml/hls4ml.h"
#include "read/native/native.h"
#include "read/onnx/model.h"
#include "read/onnx/onnx.h"
#include "read/tflite/tflite.h"
#include "syntax/archive.h"

static void report_unknown_flow(struct findings *findings, dialect_table dialects, struct word flow)
{
    LIST(const char *) names = {0};
    for (; *dialects; dialects++)
        PUSH(findings->arena, names, (*dialects)->name);
    PUSH(findings->arena, names, NULL);
    findings_add(findings, RULE_INVALID_FIELD, flow.loc, "'flow' in the graph must be %s, not '%s'",
                 str_alternatives(findings->arena, names.items), flow.text);
}

/* The one that the file names, or else the one that recognises it, or else the first. */
static const struct dialect *choose_dialect(struct findings *findings, dialect_table dialects,
                                            const struct model *model)
{
    for (dialect_table dialect = dialects; *dialect; dialect++)
        if (str_equal(model->flow.text, (*dialect)->name))
            return *dialect;
    if (model->flow.text)
        report_unknown_flow(findings, dialects, model->flow);
    for (dialect_table dialect = dialects; *dialect; dialect++)
        if ((*dialect)->recognises && (*dialect)->recognises(model))
            return *dialect;
    return dialects[0];
}

struct model *read_model(struct findings *findings, dialect_table dialects,
                         const struct graph_file *file)
{
    struct graph *graph = graph_new(findings->arena);
    struct model *model = graph->model;
    model->file_bytes = file->content.size;
    if (str_after(file->content.data, "version https://git-lfs.github.com/spec/"))
        guard_fail(findings->arena->guard,
                   "%s: is a Git LFS pointer, not the file itself; run 'git lfs pull'", file->name);
    if (is_gzipped(file->content)) {
        sources_add(&findings->sources, file->name, (struct bytes){0});
        hls4ml_read(findings, graph, file);
    } else if (tflite_is_model(file->content)) {
        sources_add(&findings->sources, file->name, (struct bytes){0});
        tflite_read(findings, graph, file->content);
    } else if (onnx_is_model(file->content)) {
        sources_add(&findings->sources, file->name, (struct bytes){0});
        onnx_read(findings, graph, dialects, file);
    } else {
        sources_add(&findings->sources, file->name, file->content);
        model->is_native = !fx_is_dump(&findings->sources);
        (model->is_native ? native_read : fx_read)(findings, graph);
    }
    model->dialect = choose_dialect(findings, dialects, model);
    if (model->dialect->identify)
        model->dialect->identify(findings, model);
    return model;
}
