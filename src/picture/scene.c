#include "picture/scene.h"

#include "flow/model/network.h"
#include "infer/calls.h"

static void *at_address(const struct scene *scene, const void *address)
{
    const struct map_entry *entry =
        map_find(&scene->by_address, (const char *)&address, sizeof address);
    return entry ? entry->value : NULL;
}

static void file_under(struct scene *scene, const void *address, void *value)
{
    map_entry(&scene->by_address, (const char *)&address, sizeof address)->value = value;
}

static struct box *scene_box(const struct scene *scene, const struct node *node)
{
    return at_address(scene, node);
}

struct box *scene_box_at(const struct scene *scene, size_t position)
{
    return position < scene->result->graph->model->node_count ? scene->by_position[position] : NULL;
}

struct link *scene_link(const struct scene *scene, const struct port *input)
{
    return at_address(scene, input);
}

static struct box *add_box(struct scene *scene, const struct graph *graph, enum box_kind kind,
                           const char *name, const char *role)
{
    struct box *box = NEW(scene->arena, struct box);
    *box = (struct box){scene->boxes.count, kind, graph, NULL, name, role, UNKNOWN, UNKNOWN};
    PUSH(scene->arena, scene->boxes, box);
    return box;
}

static struct link *add_link(struct scene *scene, struct link link)
{
    link.id = scene->links.count;
    PUSH(scene->arena, scene->links, arena_copy(scene->arena, &link, 1, sizeof link));
    return scene->links.items[link.id];
}

static enum box_kind kind_of(const struct graph *graph, const struct node *node)
{
    if (node_is(node, OP_CONSTANT) || node_is(node, OP_VARIABLE) || node_is(node, OP_BUFFER))
        return BOX_CONSTANT;
    if (node_has(node, OP_BOUNDARY))
        return BOX_TERMINAL;
    if (graph->has_hardware && !node_is_hardware(node))
        return BOX_IMPLICIT;
    return node_is(node, OP_FIFO) ? BOX_FIFO : BOX_BLOCK;
}

static const char *role_of(const struct node *node)
{
    return node_is(node, OP_PLACEHOLDER) ? "input" : node->op_name.text;
}

/* A model's weights would swamp its operators, so they are left to the node that reads them. */
static bool is_drawn(const struct graph *graph, const struct node *node)
{
    return node->position != NO_POSITION || kind_of(graph, node) != BOX_CONSTANT;
}

static struct box *add_node(struct scene *scene, const struct graph *graph, const struct node *node)
{
    struct box *box = add_box(scene, graph, kind_of(graph, node), node->label, role_of(node));
    box->node = node;
    if (box->kind == BOX_FIFO)
        box->depth = fifo_node_depth(node);
    file_under(scene, node, box);
    if (node->position != NO_POSITION)
        scene->by_position[node->position] = box;
    return box;
}

/* Everything that an input's `from` may name. */
static void index_names(struct map *by_name, const struct box *box)
{
    if (box->node->name.text)
        map_add(by_name, box->node->name.text, box);
    EACH_OUTPUT (output, box->node)
        if (output->details && output->details->name.text)
            map_add(by_name, output->details->name.text, box);
}

/* An edge that dangles, or that closes a cycle, has no producer. It is drawn by name. */
static const struct box *box_named(struct scene *scene, const struct graph *graph,
                                   struct map *by_name, const char *name)
{
    if (!map_get(by_name, name))
        map_add(by_name, name, add_box(scene, graph, BOX_MISSING, name, "not found"));
    return map_get(by_name, name);
}

static void add_inputs(struct scene *scene, const struct box *to, struct map *by_name)
{
    EACH_INPUT (input, to->node) {
        const struct box *from = input->producer ? scene_box(scene, input->producer->node)
                                 : input->from.text
                                     ? box_named(scene, to->graph, by_name, input->from.text)
                                     : NULL;
        if (!from)
            continue;
        struct link link = {
            0, from, to, input->producer, input, larger_of(stated_depth(to->graph, input), 0)};
        file_under(scene, input, add_link(scene, link));
    }
}

static void add_declared_outputs(struct scene *scene, const struct graph *graph)
{
    EACH (output, graph->outputs) {
        const struct port *port = output->port;
        if (!graph->outputs.declared || !port || node_is(port->node, OP_OUTPUT))
            continue;
        const char *name = port_details(port)->name.text;
        const struct box *from = scene_box(scene, port->node);
        if (!from)
            from = add_node(scene, graph, port->node);
        const struct box *to = add_box(
            scene, graph, BOX_TERMINAL,
            name && *name ? name : str_format(scene->arena, "#%td", output - graph->outputs.items),
            "output");
        add_link(scene, (struct link){0, from, to, port});
    }
}

/* Returns its first box, or NULL if it has none. */
static const struct box *add_graph(struct scene *scene, const struct graph *graph)
{
    size_t first = scene->boxes.count;
    struct map by_name = {.arena = scene->arena};
    EACH_NODE (node, graph)
        if (is_drawn(graph, node))
            index_names(&by_name, add_node(scene, graph, node));
    for (size_t i = first, end = scene->boxes.count; i < end; i++)
        add_inputs(scene, scene->boxes.items[i], &by_name);
    add_declared_outputs(scene, graph);
    return first < scene->boxes.count ? scene->boxes.items[first] : NULL;
}

static void add_calls(struct scene *scene, const struct box *caller, const struct box **entries)
{
    static const char *const loop_keys[MOST_CALLEES] = {"body"};
    struct call call = call_of(scene->arena, caller->graph, caller->node);
    const struct graph *callees[MOST_CALLEES] = {call.callees[0], call.callees[1]};
    if (!call.keys && caller->node->hardware.body) {
        call.keys = loop_keys;
        callees[0] = caller->node->hardware.body->graph;
    }
    for (size_t i = 0; call.keys && i < MOST_CALLEES; i++)
        if (callees[i] && entries[callees[i]->index])
            add_link(scene,
                     (struct link){0, caller, entries[callees[i]->index], .call = call.keys[i]});
}

static void mark(struct scene *scene, struct marks *marks, size_t index)
{
    enum hwgate_severity severity = hwgate_result_finding(scene->result, index)->severity;
    if (!marks->count || marks->items[marks->count - 1] != index)
        PUSH(scene->arena, *marks, index);
    marks->worst = severity > marks->worst ? severity : marks->worst;
}

static void mark_link(struct scene *scene, const struct port *input, size_t index)
{
    struct link *link = scene_link(scene, input);
    if (link) {
        mark(scene, &link->marks, index);
        scene->is_on_a_link[index] = true;
    }
}

/* Readers report these before there is an edge to name. */
static void mark_dangling_links(struct scene *scene, const struct box *box)
{
    EACH (index, box->marks) {
        if (scene->result->findings.originals[*index]->rule != RULE_DANGLING_INPUT)
            continue;
        EACH_INPUT (input, box->node)
            if (!input->producer)
                mark_link(scene, input, *index);
        return;
    }
}

static void mark_findings(struct scene *scene)
{
    const hwgate_result *result = scene->result;
    scene->is_on_a_link = NEW_ARRAY(scene->arena, bool, result->findings.count);
    for (size_t index = 0; index < result->findings.count; index++) {
        const struct finding *finding = result->findings.originals[index];
        EACH (subject, finding->subjects)
            if (scene_box_at(scene, subject->id))
                mark(scene, &scene_box_at(scene, subject->id)->marks, index);
        EACH (input, finding->edges)
            mark_link(scene, *input, index);
    }
    EACH (box, scene->boxes)
        mark_dangling_links(scene, *box);
}

const struct scene *scene_of(struct arena *arena, const hwgate_result *result, bool may_part)
{
    const struct model *model = result->graph->model;
    struct scene *scene = NEW(arena, struct scene);
    *scene = (struct scene){arena, result, .by_address = {.arena = arena},
                            .by_position = NEW_ARRAY(arena, struct box *, model->node_count)};

    const struct box **entries = NEW_ARRAY(arena, const struct box *, model->graphs.count);
    EACH (graph, model->graphs)
        entries[(*graph)->index] = add_graph(scene, *graph);
    EACH (box, scene->boxes)
        if ((*box)->node)
            add_calls(scene, *box, entries);
    mark_findings(scene);
    scene_arrange(scene, may_part && model->graphs.count == 1);
    scene_add_flow(scene);
    return scene;
}
