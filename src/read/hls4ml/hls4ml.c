/* The archive's members, and the file of FIFO depths beside it. */
#include "read/hls4ml/hls4ml.h"

#include "base/file.h"
#include "read/hls4ml/reader.h"
#include "syntax/archive.h"

#define DEPTHS_FILE "fifo_depths.json"

void fml_refuse(const struct fml_reader *r, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *cause = str_vformat(r->arena, format, args);
    va_end(args);
    guard_fail(r->arena->guard, "%s: %s", r->file->name, cause);
}

const struct tree *fml_field(const struct tree *mapping, const char *key)
{
    const struct tree_pair *pair = tree_find(mapping, key);
    return pair && !tree_is_null(&pair->value) ? &pair->value : NULL;
}

const char *fml_text(const struct tree *scalar)
{
    return scalar && scalar->kind == TREE_SCALAR ? scalar->text : NULL;
}

void fml_add_setting(struct fml_reader *r, const char *name, struct value value)
{
    PUSH(r->arena, r->settings, (struct setting){name, value});
}

struct value fml_list(struct arena *arena, const struct value *items, size_t count)
{
    return (struct value){.kind = VALUE_LIST,
                          .count = (uint32_t)count,
                          .items = arena_copy(arena, items, count, sizeof *items)};
}

typedef void root_taker(void *reader, const struct tree *root);

/* Python writes a bare Infinity, which YAML allows and JSON does not. */
static void parse(struct fml_reader *r, const char *name, struct bytes text, root_taker *take)
{
    struct sources sources = {r->arena};
    sources_add(&sources, name, text);
    yaml_read(&(struct yaml_request){.sources = &sources, .take_root = take, .context = r});
}

static void parse_member(struct fml_reader *r, const char *name, root_taker *take)
{
    const struct bytes *member = map_get(&r->members, name);
    if (!member)
        fml_refuse(r, "has no %s, so it is not a model that hls4ml saved", name);
    parse(r, str_format(r->arena, "%s(%s)", r->file->name, name), *member, take);
}

static void take_version(void *reader, const struct tree *root)
{
    const char *format = fml_text(fml_field(root, "model_graph"));
    const char *release = fml_text(fml_field(root, "hls4ml"));
    if (!format)
        fml_refuse(reader, "version.json does not give the format's version");
    if (!str_equal(format, "1"))
        fml_refuse(
            reader,
            "format version %s, from hls4ml %s, is newer than this hwgate, which reads version 1",
            format, release ? release : "?");
}

static const char *depths_path(const struct fml_reader *r)
{
    return path_join(r->arena, path_folder(r->arena, r->file->name), DEPTHS_FILE);
}

static void take_depths(void *reader, const struct tree *root)
{
    struct fml_reader *r = reader;
    if (root->kind != TREE_MAPPING)
        guard_fail(r->arena->guard, "%s: must map each stream's name to its depths",
                   depths_path(r));
    EACH_PAIR (stream, root) {
        const struct tree *optimized = fml_field(&stream->value, "optimized");
        struct value depth = optimized ? tree_value(r->arena, optimized) : (struct value){0};
        if (!value_is_count(&depth))
            guard_fail(r->arena->guard, "%s:%u: 'optimized' of '%s' must be a depth from 1 up",
                       depths_path(r), stream->key.loc.line, stream->key.text);
        map_add(&r->depths, stream->key.text, arena_copy(r->arena, &depth, 1, sizeof depth));
    }
}

static void read_depths(struct fml_reader *r)
{
    const char *path = depths_path(r);
    if (r->file->inputs && !inputs_note(r->file->inputs, path))
        inputs_note_absent(r->file->inputs, path);
    if (file_is_regular(path))
        parse(r, path, file_read(r->arena, path), take_depths);
}

static void take_layers(void *reader, const struct tree *root)
{
    if (root->kind != TREE_MAPPING || !root->count)
        fml_refuse(reader, "model_arch.json has no layers");
    fml_index_configuration(reader, root);
    fml_read_layers(reader, root);
}

/* A tree lives only while it is being taken, and the layers need this one. */
static void take_configuration(void *reader, const struct tree *root)
{
    struct fml_reader *r = reader;
    r->config = fml_field(root, "config");
    if (!fml_text(fml_field(r->config, "IOType")))
        fml_refuse(r, "config.json gives no IOType");
    parse_member(r, "model_arch.json", take_layers);
    r->config = NULL;
}

static void read_terminals(struct fml_reader *r, const struct tree *root, const char *key,
                           struct terminals *terminals)
{
    const struct tree *names = fml_field(root, key);
    if (!names || names->kind != TREE_SEQUENCE)
        fml_refuse(r, "graph_state.json does not list the %s", key);
    terminals->declared = true;
    for (uint32_t i = 0; i < names->count; i++) {
        const char *name = fml_text(&names->items[i]);
        const struct port *port = name ? map_get(&r->tensors, name) : NULL;
        if (!port)
            fml_refuse(r, "no layer writes '%s', which is among the model's %s", name ? name : "?",
                       key);
        PUSH(r->arena, *terminals, (struct terminal){{port->node->label}, .port = port});
    }
}

static void take_state(void *reader, const struct tree *root)
{
    struct fml_reader *r = reader;
    read_terminals(r, root, "inputs", &r->graph->inputs);
    read_terminals(r, root, "outputs", &r->graph->outputs);
}

void hls4ml_read(struct findings *findings, struct graph *graph, const struct graph_file *file)
{
    struct arena *arena = findings->arena;
    struct map empty = {.arena = arena};
    struct fml_reader r = {arena,
                           findings,
                           file,
                           graph,
                           archive_members(arena, file->name, file->content),
                           empty,
                           empty,
                           empty,
                           empty,
                           .entries = empty,
                           .layers_by_key = empty};
    ops_index(&r.ops);
    graph->has_hardware = true;
    graph->model->flow.text = "hls4ml";
    parse_member(&r, "version.json", take_version);
    if (file->is_on_disk)
        read_depths(&r);
    parse_member(&r, "config.json", take_configuration);
    parse_member(&r, "graph_state.json", take_state);
}
