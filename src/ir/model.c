/* The graphs of one file, and how they refer to each other. */
#include "ir/graph.h"

const char *const limit_names[] = {[LIMIT_VALUES] = "values",
                                   [LIMIT_RANK] = "rank",
                                   [LIMIT_TENSOR_ELEMENTS] = "tensor_elements",
                                   [LIMIT_TOTAL_ELEMENTS] = "total_elements",
                                   [LIMIT_FILE_BYTES] = "file_bytes",
                                   NULL};

static struct graph *add_graph(struct arena *arena, struct model *model)
{
    struct graph *graph = NEW(arena, struct graph);
    graph->model = model;
    graph->index = (uint32_t)model->graphs.count;
    PUSH(arena, model->graphs, graph);
    return graph;
}

struct graph *graph_new(struct arena *arena)
{
    struct model *model = NEW(arena, struct model);
    model->by_name.arena = arena;
    return add_graph(arena, model);
}

struct graph *graph_add_subgraph(struct arena *arena, struct graph *any, struct word name)
{
    struct graph *graph = add_graph(arena, any->model);
    graph->name = name;

    if (name.text)
        map_add(&any->model->by_name, name.text, graph);
    return graph;
}

const struct graph *graph_called(const struct graph *any, const struct setting *attribute)
{
    const struct model *model = any->model;
    const struct value *value = attribute ? &attribute->value : NULL;
    if (value && (value->kind == VALUE_STRING || value->kind == VALUE_REAL))
        return map_get(&model->by_name, value->text);
    if (value && value->kind == VALUE_INTEGER && (uint64_t)value->integer < model->graphs.count)
        return model->graphs.items[value->integer];
    return NULL;
}

static void list_terminals(struct arena *arena, struct graph *graph)
{
    EACH (output, graph->outputs)
        if (output->port)
            graph_own_port(graph, output->port)->readers++;
    EACH_NODE (node, graph) {
        if (!graph->inputs.declared && node_is(node, OP_PLACEHOLDER))
            PUSH(arena, graph->inputs, (struct terminal){node->name, .port = node_output(node)});
        if (!graph->outputs.declared && node_is(node, OP_OUTPUT))
            EACH_INPUT (input, node)
                PUSH(arena, graph->outputs, (struct terminal){input->from, .port = input});
    }
}

void graph_finish(struct arena *arena, struct graph *any)
{
    EACH (graph, any->model->graphs) {
        graph_trace_origins(*graph);
        list_terminals(arena, *graph);
    }
}
