/* A model from another format, node by node, as its reader left it. */
#include "write/writer.h"

/* One graph being written. */
struct page {
    struct writer *writer;
    struct yaml_out *out;
    const struct graph *graph;
    const char **handles; /* by node */
    struct map taken;     /* of those */
    struct arena scratch; /* for one node */
};

/* The text, with a number after it if a node goes by it already. */
static const char *free_handle(const struct page *p, const char *text, size_t number)
{
    struct arena *arena = p->writer->arena;
    const char *handle = out_spelling(arena, text);
    while (!*handle || map_get(&p->taken, handle))
        handle = str_format(arena, "%s #%zu", handle, number);
    return handle;
}

/* A name goes to the first node that has it. Any other node gets an id, made from its label. */
static void choose_handles(struct page *p)
{
    struct writer *w = p->writer;
    p->handles = NEW_ARRAY(w->arena, const char *, p->graph->nodes.count);
    EACH_NODE (node, p->graph)
        if (*node->name.text && !map_add(&p->taken, out_spelling(w->arena, node->name.text), node))
            p->handles[node->id] = node->name.text;
    EACH_NODE (node, p->graph) {
        if (!p->handles[node->id]) {
            p->handles[node->id] = free_handle(p, node->label, node->id);
            map_add(&p->taken, p->handles[node->id], node);
        }
        if (node->position != NO_POSITION)
            w->handles[node->position] = p->handles[node->id];
    }
}

/* The entries that refer to a port. If there is none, they name no node by accident. */
static void write_source(const struct page *p, const struct port *port, const char *missing)
{
    out_text_entry(p->out, "from", port ? p->handles[port->node->id] : free_handle(p, missing, 0));
    out_text_entry(p->out, "from_result", port && port->index > 0 ? port->name : NULL);
}

static void write_input(const struct page *p, const struct port *input)
{
    if (input->role == PORT_OMITTED) {
        out_plain(p->out, "null");
        return;
    }
    out_begin_mapping(p->out, ON_ONE_LINE);
    if (input->from.text)
        write_source(p, input->producer, input->from.text);
    if (!input->bare)
        write_tensor(p->out, input);
    out_end_mapping(p->out);
}

static void write_args(struct page *p, const struct node *node)
{
    struct map keys = {.arena = &p->scratch};
    out_text(p->out, "args");
    out_begin_mapping(p->out, OVER_LINES);
    EACH_INPUT (input, node) {
        map_add(&keys, input->name, input);
        out_text(p->out, input->name);
        write_input(p, input);
    }
    write_settings(p->out, &node->attributes, &keys);
    out_end_mapping(p->out);
}

static void write_results(struct yaml_out *out, const struct node *node)
{
    out_text(out, "results");
    out_begin_mapping(out, OVER_LINES);
    EACH_OUTPUT (output, node) {
        if (tensor_is_unknown(output)) {
            out_text_entry(out, output->name, "?");
            continue;
        }
        out_text(out, output->name);
        out_begin_mapping(out, ON_ONE_LINE);
        write_tensor(out, output);
        out_end_mapping(out);
    }
    out_end_mapping(out);
}

static void write_hardware(struct page *p, const struct node *node)
{
    out_text(p->out, "hardware");
    out_begin_mapping(p->out, node->implicit ? ON_ONE_LINE : OVER_LINES);
    out_flag_entry(p->out, "is_implicit", node->implicit);
    if (!node->implicit) {
        out_text(p->out, "verilog_parameters");
        out_begin_mapping(p->out, OVER_LINES);
        write_settings(p->out, &node->hardware.parameters, &(struct map){.arena = &p->scratch});
        out_end_mapping(p->out);
    }
    out_end_mapping(p->out);
}

static void write_faults(struct writer *w, const defect_list *defects, bool is_incomplete)
{
    if (defects && defects->count) {
        out_text(&w->out, "defects");
        out_begin_list(&w->out, OVER_LINES);
        write_defects(w, defects);
        out_end_list(&w->out);
    }
    out_flag_entry(&w->out, "incomplete", is_incomplete);
}

static void write_node(struct page *p, const struct node *node)
{
    struct yaml_out *out = p->out;
    const char *handle = p->handles[node->id];
    arena_reset(&p->scratch);
    out_begin_mapping(out, OVER_LINES);
    out_text_entry(out, "name", *node->name.text ? node->name.text : NULL);
    out_text_entry(out, "id", handle == node->name.text ? NULL : handle);
    out_flag_entry(out, "implied", node->position == NO_POSITION);

    out_text(out, "common");
    out_begin_mapping(out, OVER_LINES);
    out_text_entry(out, "op", node->op_name.text ? node->op_name.text : "?");
    if (node->inputs.count || node->attributes.count)
        write_args(p, node);
    if (node->outputs.count)
        write_results(out, node);
    out_end_mapping(out);

    if (p->graph->has_hardware && node->position != NO_POSITION)
        write_hardware(p, node);
    write_faults(p->writer, defects_of(p->writer, node), node->incomplete);
    out_end_mapping(out);
}

static void write_terminals(const struct page *p, const char *key,
                            const struct terminals *terminals)
{
    if (!terminals->declared)
        return;
    out_text(p->out, key);
    out_begin_list(p->out, ON_ONE_LINE);
    EACH (terminal, *terminals) {
        const struct port *port = terminal->port;
        if (!port) {
            out_text(p->out, free_handle(p, terminal->from.text ? terminal->from.text : "", 0));
        } else if (port->index == 0) {
            out_text(p->out, p->handles[port->node->id]);
        } else {
            out_begin_mapping(p->out, ON_ONE_LINE);
            write_source(p, port, NULL);
            out_end_mapping(p->out);
        }
    }
    out_end_list(p->out);
}

/* The entries that the main graph and a subgraph have in common. */
static void write_graph(struct writer *w, const struct graph *graph)
{
    struct page p = {w, &w->out, graph, .taken = {.arena = w->arena}};
    arena_begin_scratch(&p.scratch, w->arena->guard);
    choose_handles(&p);
    out_text_entry(p.out, "name", graph->name.text);
    write_terminals(&p, "inputs", &graph->inputs);
    write_terminals(&p, "outputs", &graph->outputs);
    write_faults(w, graph->index ? NULL : defects_of(w, NULL), graph->unlinked);
    out_text(p.out, "nodes");
    out_begin_list(p.out, OVER_LINES);
    EACH_NODE (node, graph)
        write_node(&p, node);
    out_end_list(p.out);
    guard_release(w->arena->guard);
}

void write_model(struct writer *w)
{
    struct yaml_out *out = &w->out;
    const struct model *model = w->model;
    w->handles = NEW_ARRAY(w->arena, const char *, model->node_count);
    out_begin_mapping(out, OVER_LINES);
    out_text(out, "version");
    out_integer(out, 1);
    out_text_entry(out, "flow", model->flow.text);
    out_flag_entry(out, "stitched", model->is_stitched);
    if (model->onnx_opset) {
        out_text(out, "onnx_opset");
        out_integer(out, model->onnx_opset);
    }
    out_flag_entry(out, "draft", model->is_draft);
    write_graph(w, model->graphs.items[0]);
    if (model->graphs.count > 1) {
        out_text(out, "subgraphs");
        out_begin_list(out, OVER_LINES);
        for (size_t i = 1; i < model->graphs.count; i++) {
            out_begin_mapping(out, OVER_LINES);
            write_graph(w, model->graphs.items[i]);
            out_end_mapping(out);
        }
        out_end_list(out);
    }
    out_end_mapping(out);
}
