#include "dialects/finn/fold/plumbing.h"

#include "dialects/finn/fold/choices.h"

#include "syntax/yaml_value.h"

static bool can_remove(const struct node *node)
{
    const struct port *source = node->inputs.count == 1 ? node->inputs.items->producer : NULL;
    return layer_is_plumbing(node) && source && source->node->id < node->id &&
           node->outputs.count == 1;
}

static void bypass(struct port *input)
{
    if (!input->producer || !can_remove(input->producer->node))
        return;
    const struct port *removed = input->producer->node->inputs.items;
    input->producer = removed->producer;
    input->from = removed->from;
}

/* Code that was generated for another folding says nothing of this one. */
static void forget_build(struct node *node)
{
    EACH_PARAMETER (parameter, node)
        if (str_equal(parameter->name, "code_gen_dir_ipgen") &&
            parameter->value.kind == VALUE_STRING)
            parameter->value.text = "";
}

void remove_plumbing(struct arena *arena, struct graph *graph)
{
    struct node **kept = NEW_ARRAY(arena, struct node *, graph->nodes.count);
    size_t count = 0, edges = graph->edge_count;
    EACH_NODE (node, graph) {
        EACH_INPUT (input, node)
            bypass(input);
        forget_build(node);
        if (!can_remove(node))
            kept[count++] = node;
    }
    EACH (terminal, graph->outputs)
        if (terminal->port && terminal->port->is_output && can_remove(terminal->port->node))
            terminal->port = terminal->port->node->inputs.items->producer;
    graph->edge_count =
        edges > graph->nodes.count - count ? edges - (graph->nodes.count - count) : 0;
    graph->nodes.items = kept;
    graph->nodes.count = graph->nodes.capacity = count;
    for (uint32_t id = 0; id < count; id++)
        kept[id]->id = id;
    graph->model->is_stitched = false;
    graph_trace_origins(graph);
}

static bool lacks_fifos(const struct node *node, struct value depths)
{
    for (uint32_t i = 0; depths.kind == VALUE_LIST && i < depths.count && i < node->inputs.count;
         i++) {
        int64_t lacking = depths.items[i].integer;
        bool is_built = lacking > SHALLOWEST_FIFO;
        for (const struct port *source = node->inputs.items[i].producer;
             source && layer_is(source->node, LAYER_FIFO) && can_remove(source->node) &&
             lacking > 0;
             source = source->node->inputs.items->producer)
            lacking -= larger_of(layer_integer(source->node, "depth", 0), 0);
        if (is_built && lacking > 0)
            return true;
    }
    return false;
}

static bool is_refolded(struct arena *arena, const struct node *node, const struct tree *entry)
{
    for (enum knob knob = 0; knob < KNOB_COUNT; knob++) {
        const struct tree_pair *set = tree_find(entry, knob_names[knob]);
        if (set && tree_value(arena, &set->value).integer !=
                       layer_integer(node, knob_names[knob], knob != KNOB_PARALLEL_WINDOW))
            return true;
    }
    return false;
}

bool folding_replaces_plumbing(struct arena *arena, const struct graph *graph,
                               const struct tree *root)
{
    struct map entries = {.arena = arena};
    EACH_PAIR (entry, root) {
        if (strstr(entry->key.text, "StreamingFIFO") ||
            strstr(entry->key.text, "DataWidthConverter"))
            return false;
        map_add(&entries, entry->key.text, &entry->value);
    }
    const char *const *keys = finn_folding_keys(arena, graph);
    bool has_plumbing = graph->model->is_stitched, differs = false;
    EACH_NODE (node, graph) {
        const struct tree *entry = keys[node->id] ? map_get(&entries, keys[node->id]) : NULL;
        const struct tree_pair *depths = tree_find(entry, "inFIFODepths");
        if (layer_is_plumbing(node) ? entry != NULL : layer_of(node) && !depths)
            return false;
        has_plumbing |= layer_is_plumbing(node);
        differs |= depths && (is_refolded(arena, node, entry) ||
                              lacks_fifos(node, tree_value(arena, &depths->value)));
    }
    return has_plumbing && differs;
}
