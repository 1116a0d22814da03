/* The part of the API that is in hwgate/edit.h, short of checking. */
#include <stdlib.h>

#include "api/load.h"
#include "fix/settings.h"

static bool try_on(hwgate_graph *graph, void (*body)(void *), void *context, char **trouble)
{
    bool is_done = graph && guard_try(&graph->guard, body, context);
    if (trouble)
        *trouble = is_done || !graph ? NULL : strdup(graph->guard.message);
    return is_done;
}

struct loading {
    hwgate_graph *graph;
    const char *name;
    const struct bytes *content;
};

static void read_graph(void *context)
{
    const struct loading *loading = context;
    hwgate_graph *graph = loading->graph;
    graph->arena.guard = &graph->guard;
    graph->inputs.paths.arena = &graph->arena;
    graph->name = str_format(&graph->arena, "%s", loading->name);
    graph->memo = NEW(&graph->arena, struct memo);
    graph->is_from_memory = loading->content;
    findings_init(&graph->findings, &graph->arena, PASS_ALL);
    graph->model = load_model(&graph->findings, graph->name, loading->content, &graph->inputs);
}

hwgate_graph *load_graph(const char *name, const struct bytes *content, char **trouble)
{
    hwgate_graph *graph = calloc(1, sizeof *graph);
    if (try_on(graph, read_graph, &(struct loading){graph, name, content}, trouble))
        return graph;
    hwgate_graph_free(graph);
    return NULL;
}

hwgate_graph *hwgate_load_file(const char *path, char **trouble)
{
    return load_graph(path, NULL, trouble);
}

hwgate_graph *hwgate_load_memory(const char *name, const void *data, size_t size, char **trouble)
{
    return load_graph(name ? name : "<memory>", &(struct bytes){data, size}, trouble);
}

void hwgate_graph_free(hwgate_graph *graph)
{
    if (graph && graph->memo)
        arena_free(&graph->memo->arena);
    if (graph)
        arena_free(&graph->arena);
    free(graph);
}

struct assignment {
    hwgate_graph *graph;
    const char *node, *parameter, *value;
};

static void apply_edit(void *context)
{
    const struct assignment *edit = context;
    set_parameter(&edit->graph->arena, edit->graph->model, edit->node, edit->parameter,
                  edit->value);
}

bool hwgate_graph_set(hwgate_graph *graph, const char *node, const char *parameter,
                      const char *value, char **trouble)
{
    return try_on(graph, apply_edit, &(struct assignment){graph, node, parameter, value}, trouble);
}
