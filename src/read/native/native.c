#include "read/native/native.h"

#include "read/native/graph.h"
#include "read/native/link.h"
#include "read/native/modules.h"
#include "read/native/node.h"

enum {
    FORMAT_VERSION = 1
};

static const char *const graph_keys[] = {"version", "name",       "flow",         "nodes",
                                         "inputs",  "outputs",    "output_names", "subgraphs",
                                         "limits",  "defects",    "stitched",     "incomplete",
                                         "modules", "onnx_opset", "draft",        NULL};
static const char *const subgraph_keys[] = {"name",         "nodes",   "inputs",     "outputs",
                                            "output_names", "defects", "incomplete", NULL};

static void take_node(void *reader, const struct tree *entry)
{
    native_read_node(reader, entry);
}

static void refuse_newer_version(void *reader, const struct tree_pair *entry)
{
    struct native_reader *r = reader;
    if (!str_equal(entry->key.text, "version") || entry->value.kind != TREE_SCALAR)
        return;
    struct value version = tree_scalar_value(&entry->value);
    if (version.kind == VALUE_HUGE_INTEGER ||
        (version.kind == VALUE_INTEGER && version.integer > FORMAT_VERSION))
        source_refuse(r->arena->guard, sources_file(&r->findings->sources, 0), entry->value.loc,
                      "graph format version %s is newer than this hwgate, which reads "
                      "version %d",
                      version.text, FORMAT_VERSION);
}

static void take_modules(struct native_reader *r, const struct tree_pair *entry)
{
    r->has_modules = true;
    r->modules_came_late = r->graph->nodes.count > 0;
    if (!r->modules_came_late)
        native_read_modules(r, entry);
}

static void see_entry(void *reader, const struct tree_pair *entry)
{
    refuse_newer_version(reader, entry);
    if (str_equal(entry->key.text, "modules"))
        take_modules(reader, entry);
}

static void read_version(struct native_reader *r, const struct tree *root)
{
    const struct tree_pair *field = field_find(r, root, "version", NULL);
    if (!field) {
        finding_help(
            findings_add(r->findings, RULE_MISSING_FIELD, root->loc, "the graph has no 'version'"),
            "add 'version: %d'", FORMAT_VERSION);
        return;
    }
    refuse_newer_version(r, field);
    struct value version = tree_value(r->arena, &field->value);
    if (version.kind != VALUE_INTEGER || version.integer != FORMAT_VERSION)
        field_report_invalid(r, field, "1");
}

/* Reads the nodes that were not streamed, and all that refers to them. */
static void finish_graph(struct native_reader *r, const struct tree *fields, const char *subject)
{
    const struct tree_pair *field = field_find(r, fields, "nodes", NULL);
    const struct tree *nodes = field_list(r, field);
    if (!field)
        field_report_missing(r, fields->loc, subject, "nodes");
    for (uint32_t i = 0; nodes && i < nodes->count; i++)
        native_read_node(r, &nodes->items[i]);
    native_read_terminals(r, fields);
    r->is_incomplete = native_read_defects(r, fields);

    /* A declared list of outputs is held against the nodes, which reports their absence. */
    bool is_empty = nodes && r->graph->nodes.count == 0 && r->graph->index == 0 &&
                    !r->graph->outputs.declared && !r->is_incomplete;
    if (is_empty)
        field_report_invalid(r, field, "a list of one node or more");
    r->graph->unlinked |= !nodes || is_empty || r->is_incomplete;
    native_link(r);
    r->named_results.count = r->subjects.count = 0;
    if (!r->graph->has_hardware)
        EACH_NODE (node, r->graph)
            node->implicit = true;
}

static void read_subgraph(struct native_reader *r, const struct tree_pair *entry)
{
    const struct tree *fields = field_mapping(r, entry);
    struct word name = field_word(r, fields ? field_find(r, fields, "name", NULL) : NULL);
    const struct graph *twin = name.text ? map_get(&r->graph->model->by_name, name.text) : NULL;
    if (twin)
        finding_note(findings_add(r->findings, RULE_DUPLICATE_NAME, name.loc,
                                  "two subgraphs are named '%s'", name.text),
                     twin->name.loc, "the other is here");
    if (!name.text)
        name.loc = entry->value.loc;

    r->graph = graph_add_subgraph(r->arena, r->graph, name);
    r->graph->unlinked = !fields;
    if (!fields)
        return;
    fields_check_keys(r, fields, subgraph_keys);
    finish_graph(r, fields, str_format(r->arena, "subgraph #%u", r->graph->index));
}

static void take_root(void *reader, const struct tree *root)
{
    struct native_reader *r = reader;
    if (!tree_find(root, "nodes") && !tree_find(root, "version"))
        source_refuse(r->arena->guard, sources_file(&r->findings->sources, 0), root->loc,
                      "not a graph: expected a mapping with 'version' and 'nodes'");
    /* What a merge key brings is seen only now. */
    if (!r->has_modules && tree_find(root, "modules"))
        take_modules(r, tree_find(root, "modules"));
    if (r->modules_came_late)
        return;
    fields_check_keys(r, root, graph_keys);
    read_version(r, root);
    r->graph->name = field_word(r, field_find(r, root, "name", NULL));
    native_read_limits(r, root);
    r->graph->model->is_stitched = field_bool(r, field_find(r, root, "stitched", NULL), false);
    r->graph->model->onnx_opset = larger_of(
        field_count(r, field_find(r, root, "onnx_opset", NULL), 1, "an integer from 1 up"), 0);
    r->graph->model->is_draft = field_bool(r, field_find(r, root, "draft", NULL), false);
    finish_graph(r, root, "the graph");

    const struct tree_pair *field = field_find(r, root, "subgraphs", NULL);
    const struct tree *subgraphs = field_list(r, field);
    for (uint32_t i = 0; subgraphs && i < subgraphs->count; i++)
        read_subgraph(r, &(struct tree_pair){field->key, subgraphs->items[i]});

    native_check_incomplete(r);
    r->graph->model->flow = field_word(r, field_find(r, root, "flow", NULL));
}

/* Returns false if it must be read again with no streaming, since 'modules' follows the nodes. */
static bool read_file(struct findings *findings, struct graph *graph, bool streams_nodes)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, findings->arena->guard);
    struct native_reader r = {.arena = findings->arena,
                              .findings = findings,
                              .graph = graph,
                              .ops = {.arena = findings->arena},
                              .shared_lists = {.arena = findings->arena},
                              .module_fields = {.arena = findings->arena},
                              .scratch = &scratch};
    ops_index(&r.ops);
    graph->model->modules.arena = findings->arena;
    yaml_read(&(struct yaml_request){.sources = &findings->sources,
                                     .opaque_keys = "value self software",
                                     .streamed_key = streams_nodes ? "nodes" : NULL,
                                     .take_item = take_node,
                                     .see_entry = see_entry,
                                     .take_root = take_root,
                                     .context = &r,
                                     .is_done = &r.modules_came_late});
    guard_release(findings->arena->guard);
    return !r.modules_came_late;
}

void native_read(struct findings *findings, struct graph *graph)
{
    struct graph empty_graph = *graph;
    struct model empty_model = *graph->model;
    size_t reported = findings->list.count;
    if (read_file(findings, graph, true))
        return;
    *graph = empty_graph;
    *graph->model = empty_model;
    findings->list.count = reported;
    read_file(findings, graph, false);
}
