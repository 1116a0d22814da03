/* A dump's modules, and the edges within each. It is read as a tree, which keeps places. */
#include "read/fx/fx.h"

#include "read/fx/reader.h"

struct probe {
    bool is_done, is_dump;
};

static void probe_entry(void *context, const struct tree_pair *entry)
{
    struct probe *probe = context;
    if (str_equal(entry->key.text, "version"))
        *probe = (struct probe){.is_done = true};
    else if (str_equal(entry->key.text, "modules") || str_equal(entry->key.text, "weights"))
        probe->is_dump = true;
}

static void probe_node(void *context, const struct tree *node)
{
    struct probe *probe = context;
    if (tree_find(node, "common") || tree_find(node, "hardware"))
        *probe = (struct probe){.is_done = true};
    else if (tree_find(node, "op_code") || tree_find(node, "kwargs"))
        *probe = (struct probe){.is_done = true, .is_dump = true};
}

static void probe_root(void *context, const struct tree *root)
{
    struct probe *probe = context;
    if (root->kind != TREE_MAPPING)
        return;
    /* A list with an anchor, or one that was merged in, has not been streamed. */
    const struct tree *nodes = json_find(root, "nodes");
    EACH_PAIR (entry, root)
        if (!probe->is_done)
            probe_entry(probe, entry);
    for (uint32_t i = 0; json_is(nodes, JSON_ARRAY) && i < nodes->count && !probe->is_done; i++)
        probe_node(probe, &nodes->items[i]);
    probe->is_dump &=
        tree_find(root, "nodes") || (tree_find(root, "modules") && tree_find(root, "weights"));
}

bool fx_is_dump(struct sources *sources)
{
    struct probe probe = {0};
    yaml_read(&(struct yaml_request){.sources = sources,
                                     .streamed_key = "nodes",
                                     .take_item = probe_node,
                                     .see_entry = probe_entry,
                                     .take_root = probe_root,
                                     .context = &probe,
                                     .is_done = &probe.is_done});
    return probe.is_dump;
}

static struct fx_object module_object(struct fx_reader *r, const struct fx_module *module)
{
    return (struct fx_object){module->fields, NULL,
                              module->name ? str_format(r->arena, "the module '%s'", module->name)
                                           : "the dump",
                              module->fields->loc};
}

/* A caller needs this before the module itself is read. */
static size_t count_results(struct arena *arena, const struct tree *nodes)
{
    fx_references found = {0};
    size_t buffers = 0;
    for (uint32_t i = 0; json_is(nodes, JSON_ARRAY) && i < nodes->count; i++) {
        const struct tree *node = &nodes->items[i], *args = json_find(node, "args");
        const struct tree *code = json_find(node, "op_code"), *kind = json_find(node, "ph_type");
        if (args && json_is(code, JSON_STRING) && str_equal(code->text, "output"))
            fx_find_references(arena, args, &found);
        buffers += json_is(kind, JSON_STRING) && str_equal(kind->text, "output_ph");
    }
    return found.count + buffers;
}

static struct fx_module *new_module(struct fx_reader *r, const struct tree *fields,
                                    const char *name, struct graph *graph)
{
    struct fx_module *module = NEW(r->arena, struct fx_module);
    *module = (struct fx_module){fields, name, graph, {.arena = r->arena}};
    module->result_count = count_results(r->arena, json_find(fields, "nodes"));
    graph->inputs.declared = graph->outputs.declared = true;
    graph->inputs.loc = graph->outputs.loc = fields->loc;
    return module;
}

static void link_input(struct fx_reader *r, const struct fx_link *link, const struct node *producer)
{
    struct port *input = link->input;
    struct node *node = r->module->graph->nodes.items[input->node->id];
    size_t count = producer->outputs.count;
    bool picks = count > 1 && link->result != UNKNOWN_VALUE;
    int64_t index = picks ? link->result : 0;
    if (index < 0)
        index += (int64_t)count;
    if (index >= 0 && (size_t)index < count) {
        graph_connect(r->module->graph, input, &producer->outputs.items[index]);
        if (picks)
            node_set_operator(node, &r->ops, (struct word){"identity", node->op_name.loc});
        return;
    }
    r->module->graph->unlinked = true;
    if (producer->incomplete)
        return;
    struct finding *finding =
        node_report(r->findings, RULE_DANGLING_INPUT, node, input->from.loc,
                    "'%s' reads result %" PRId64 " of '%s', which has %zu", node->label,
                    picks ? link->result : 0, producer->label, count);
    finding_add_node(finding, producer);
    finding_help(finding, "results are numbered from 0");
    input->from.text = str_format(r->arena, "%s[%" PRId64 "]", producer->label, index);
}

static void check_users(struct fx_reader *r, const struct node *node, const struct tree *entry,
                        const struct map *by_name)
{
    const struct tree *users = json_find(entry, "users");
    for (uint32_t i = 0; json_is(users, JSON_ARRAY) && i < users->count; i++) {
        const struct tree *name = json_find(&users->items[i], "name");
        if (json_is(name, JSON_STRING) && !map_get(by_name, name->text))
            finding_help(node_report(r->findings, RULE_INVALID_FIELD, node, name->loc,
                                     "'%s' lists the user '%s', but no node has that name",
                                     node->label, name->text),
                         "remove the entry, or correct its name");
    }
}

/* The later node gives up its name, so that the rules do not report the two again. */
static void report_twin(struct fx_reader *r, struct node *node, const struct node *twin)
{
    node->name.text = "";
    struct finding *finding = node_report(r->findings, RULE_DUPLICATE_NAME, node, node->name.loc,
                                          "two nodes of a module are named '%s'", node->label);
    finding_help(finding, "rename one of them");
    if (twin) {
        finding_add_node(finding, twin);
        finding_note(finding, twin->name.loc, "the other is here");
    }
}

static void link_module(struct fx_reader *r, const struct tree *entries)
{
    /* Which of the nodes that share a name was meant is anyone's guess. */
    static const struct node ambiguous;
    struct graph *graph = r->module->graph;
    struct map by_name = {.arena = r->arena};
    bool lacks_name = false;
    EACH_NODE (node, graph) {
        struct map_entry *entry = map_entry(&by_name, node->name.text, strlen(node->name.text));
        lacks_name |= !*node->name.text || entry->value;
        if (*node->name.text && entry->value)
            report_twin(r, node, entry->value == &ambiguous ? NULL : entry->value);
        entry->value = entry->value ? (void *)&ambiguous : node;
    }

    EACH (link, r->links) {
        const struct port *input = link->input;
        const struct node *producer = map_get(&by_name, input->from.text);
        if (producer && producer != &ambiguous) {
            link_input(r, link, producer);
            continue;
        }
        graph->unlinked = true;
        if (!producer && !lacks_name)
            finding_help(node_report(r->findings, RULE_DANGLING_INPUT, input->node, input->from.loc,
                                     "'%s' reads '%s', but no node has that name",
                                     input->node->label, input->from.text),
                         "a reference names an earlier node of the same module");
    }
    if (!graph->unlinked && !lacks_name)
        EACH_NODE (node, graph)
            check_users(r, node, &entries->items[node->id], &by_name);
}

static void read_nodes(struct fx_reader *r)
{
    struct fx_object object = module_object(r, r->module);
    const struct tree *nodes =
        json_is(object.fields, JSON_OBJECT) ? fx_required(r, &object, "nodes", JSON_ARRAY) : NULL;
    if (!nodes) {
        r->module->graph->unlinked = true;
        return;
    }
    r->links.count = 0;
    for (uint32_t i = 0; i < nodes->count; i++)
        fx_read_node(r, &nodes->items[i]);
    link_module(r, nodes);
}

static void take_root(void *reader, const struct tree *root)
{
    struct fx_reader *r = reader;
    LIST(struct fx_module *) modules = {0};
    PUSH(r->arena, modules, new_module(r, root, NULL, r->graph));
    for (size_t i = 0; i < modules.count; i++) {
        struct fx_module *parent = modules.items[i];
        struct fx_object object = module_object(r, parent);
        if (!json_is(parent->fields, JSON_OBJECT))
            finding_help(node_report(r->findings, RULE_INVALID_FIELD, NULL, object.loc,
                                     "%s must be an object", object.subject),
                         "a module has 'modules', 'weights' and 'nodes'");
        const struct tree *weights = fx_optional(r, &object, "weights", JSON_OBJECT);
        if (weights)
            fx_read_weights(r, weights);
        const struct tree *children = fx_optional(r, &object, "modules", JSON_OBJECT);
        if (!children)
            continue;
        EACH_PAIR (child, children) {
            /* The name is local to its parent, so another module may have it too. */
            bool is_taken = map_get(&r->graph->model->by_name, child->key.text);
            struct word name = {is_taken ? NULL : child->key.text, child->key.loc};
            struct fx_module *module = new_module(r, &child->value, child->key.text,
                                                  graph_add_subgraph(r->arena, r->graph, name));
            map_add(&parent->children, child->key.text, module);
            PUSH(r->arena, modules, module);
        }
    }
    EACH (module, modules) {
        r->module = *module;
        read_nodes(r);
    }
}

void fx_read(struct findings *findings, struct graph *graph)
{
    struct arena *arena = findings->arena;
    struct fx_reader r = {arena, findings, graph, {.arena = arena}, {.arena = arena}};
    ops_index(&r.ops);
    yaml_read(&(struct yaml_request){
        .sources = &findings->sources, .take_root = take_root, .context = &r});
}
