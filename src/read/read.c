#include "read/read.h"

#include "read/native.h"

struct graph *read_graph(struct findings *findings, const char *name, struct bytes content)
{
    struct graph *graph = graph_new(findings->arena);
    graph->model->file_bytes = content.size;
    sources_add(&findings->sources, name, content);
    native_read(findings, graph);
    graph_finish(findings->arena, graph);
    return graph;
}
