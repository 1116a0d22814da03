#include "read/read.h"

#include "read/finn.h"
#include "read/finn_folding.h"
#include "read/fx.h"
#include "read/native.h"
#include "read/onnx.h"
#include "read/onnx_model.h"
#include "read/tflite.h"

struct graph *read_graph(struct findings *findings, const char *name, struct bytes content,
                         const char *folding)
{
    struct graph *graph = graph_new(findings->arena);
    graph->model->file_bytes = content.size;
    if (tflite_is_model(content)) {
        sources_add(&findings->sources, name, (struct bytes){0});
        tflite_read(findings, graph, content);
    } else if (onnx_is_model(content)) {
        sources_add(&findings->sources, name, (struct bytes){0});
        onnx_read(findings, graph, content);
    } else {
        sources_add(&findings->sources, name, content);
        (fx_is_dump(&findings->sources) ? fx_read : native_read)(findings, graph);
    }

    if (graph->flow == FLOW_FINN)
        finn_find_layers(findings->arena, graph->model);
    if (folding)
        finn_apply_folding(findings, graph, folding);
    if (graph->flow == FLOW_FINN)
        finn_describe(findings, graph->model);
    graph_finish(findings->arena, graph);
    return graph;
}
