#include "read/read.h"

#include "dialects/finn/derive.h"
#include "dialects/finn/folding.h"
#include "read/fx/fx.h"
#include "read/native/native.h"
#include "read/onnx/model.h"
#include "read/onnx/onnx.h"
#include "read/tflite/tflite.h"

bool read_as_stated(struct findings *findings, struct graph *graph, const char *name,
                    struct bytes content)
{
    bool is_native = false;
    graph->model->file_bytes = content.size;
    if (tflite_is_model(content)) {
        sources_add(&findings->sources, name, (struct bytes){0});
        tflite_read(findings, graph, content);
    } else if (onnx_is_model(content)) {
        sources_add(&findings->sources, name, (struct bytes){0});
        onnx_read(findings, graph, content);
    } else {
        sources_add(&findings->sources, name, content);
        is_native = !fx_is_dump(&findings->sources);
        (is_native ? native_read : fx_read)(findings, graph);
    }
    if (graph->flow == FLOW_FINN)
        finn_find_layers(findings->arena, graph->model);
    return is_native;
}

struct graph *read_graph(struct findings *findings, const char *name, struct bytes content,
                         const char *folding)
{
    struct graph *graph = graph_new(findings->arena);
    read_as_stated(findings, graph, name, content);
    if (folding)
        finn_apply_folding(findings, graph, folding);
    if (graph->flow == FLOW_FINN)
        finn_describe(findings, graph->model);
    graph_finish(findings->arena, graph);
    return graph;
}
