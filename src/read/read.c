#include "read/read.h"

#include "read/native.h"

struct graph *read_graph(struct findings *findings, const char *name, struct bytes content)
{
    struct graph *graph = NEW(findings->arena, struct graph);
    sources_add(&findings->sources, name, content);
    native_read(findings, graph);
    graph_trace_origins(graph);
    return graph;
}
