/* A native file, written again from its tree: aliases expanded, and Python's tags gone. */
#include "syntax/yaml_value.h"
#include "write/writer.h"

enum {
    MOST_ON_ONE_LINE = 16, /* values of a mapping, keys included */
    MOST_WORDS_ON_ONE_LINE = 4
};

struct copy {
    struct writer *writer;
    struct yaml_out *out;
    bool is_folded;
};

/* A tensor or a list of numbers takes a line. */
static enum yaml_layout layout_of(const struct tree *tree)
{
    if (tree->kind == TREE_SEQUENCE && tree->height == 1) {
        bool is_long_text = tree->count > MOST_WORDS_ON_ONE_LINE &&
                            tree_scalar_value(tree->items).kind == VALUE_STRING;
        return is_long_text ? OVER_LINES : ON_ONE_LINE;
    }
    bool is_small =
        tree->kind == TREE_MAPPING && tree->height <= 2 && tree->weight <= MOST_ON_ONE_LINE;
    return is_small ? ON_ONE_LINE : OVER_LINES;
}

static void copy_value(struct yaml_out *out, const struct tree *value)
{
    struct {
        const struct tree *tree;
        uint32_t next;
    } open[YAML_DEPTH_LIMIT + 1];
    size_t depth = 0;
    do {
        if (value->kind == TREE_SCALAR) {
            (value->quoted ? out_text : out_plain)(out, value->text);
        } else {
            (value->kind == TREE_MAPPING ? out_begin_mapping : out_begin_list)(out,
                                                                               layout_of(value));
            open[depth].tree = value;
            open[depth++].next = 0;
        }
        for (; depth && open[depth - 1].next == open[depth - 1].tree->count; depth--)
            (open[depth - 1].tree->kind == TREE_MAPPING ? out_end_mapping : out_end_list)(out);
        if (depth)
            value = &open[depth - 1].tree->items[open[depth - 1].next++];
    } while (depth);
}

static void copy_entry(struct yaml_out *out, const struct tree_pair *entry)
{
    copy_value(out, &entry->key);
    copy_value(out, &entry->value);
}

/* The owner's own defects, and after them those that the folding file has. */
static void copy_defects(const struct copy *c, const struct tree *owner, const defect_list *added)
{
    const struct tree_pair *own = tree_find(owner, "defects");
    if (!added || added->count == 0) {
        if (own)
            copy_entry(c->out, own);
        return;
    }
    out_text(c->out, "defects");
    out_begin_list(c->out, OVER_LINES);
    if (own && own->value.kind == TREE_SEQUENCE)
        EACH (item, own->value)
            copy_value(c->out, item);
    else if (own && !tree_is_null(&own->value))
        copy_value(c->out, &own->value);
    write_defects(c->writer, added);
    out_end_list(c->out);
}

/* The file's own entries, but for those that now have their place in the folding file. */
static void copy_parameters(const struct copy *c, const struct tree *own, const struct node *node)
{
    struct map keys = {.arena = c->writer->arena};
    out_begin_mapping(c->out, OVER_LINES);
    for (uint32_t i = 0; own->kind == TREE_MAPPING && i < own->count; i += 2) {
        const struct tree_pair *entry = (const struct tree_pair *)&own->items[i];
        struct setting *setting = settings_find(&node->hardware.parameters, entry->key.text);
        if (setting && setting->loc.file != entry->key.loc.file)
            write_settings(c->out, &(struct settings){setting, 1}, &keys);
        else if (!map_add(&keys, entry->key.text, entry))
            copy_entry(c->out, entry);
    }
    write_settings(c->out, &node->hardware.parameters, &keys);
    out_end_mapping(c->out);
}

static void copy_folded_hardware(const struct copy *c, const struct tree *hardware,
                                 const struct node *node)
{
    static const struct tree none;
    const struct tree_pair *parameters = tree_find(hardware, "verilog_parameters");
    if (!parameters)
        parameters = tree_find(hardware, "verilog_param");
    out_begin_mapping(c->out, OVER_LINES);
    if (hardware && hardware->kind == TREE_MAPPING)
        EACH_PAIR (entry, hardware)
            if (entry != parameters)
                copy_entry(c->out, entry);
    out_text(c->out, "verilog_parameters");
    copy_parameters(c, parameters ? &parameters->value : &none, node);
    out_end_mapping(c->out);
}

static void copy_node(const struct copy *c, const struct tree *fields, const struct node *node)
{
    if (fields->kind != TREE_MAPPING) {
        copy_value(c->out, fields);
        return;
    }
    const struct tree_pair *hardware = tree_find(fields, "hardware");
    bool is_folded = c->is_folded && node->hardware.layer;
    out_begin_mapping(c->out, OVER_LINES);
    EACH_PAIR (entry, fields)
        if (!str_equal(entry->key.text, "defects") && !(is_folded && entry == hardware))
            copy_entry(c->out, entry);
    if (is_folded) {
        out_text(c->out, "hardware");
        copy_folded_hardware(c, hardware ? &hardware->value : NULL, node);
    }
    copy_defects(c, fields, defects_of(c->writer, node));
    out_end_mapping(c->out);
}

static bool is_list(const struct tree_pair *entry, const char *key)
{
    return str_equal(entry->key.text, key) && entry->value.kind == TREE_SEQUENCE;
}

static void copy_graph_entry(const struct copy *c, const struct tree_pair *entry,
                             const struct graph *graph)
{
    if (!is_list(entry, "nodes")) {
        copy_entry(c->out, entry);
        return;
    }
    out_text(c->out, "nodes");
    out_begin_list(c->out, OVER_LINES);
    for (uint32_t i = 0; i < entry->value.count; i++)
        copy_node(c, &entry->value.items[i], graph_node(graph, i));
    out_end_list(c->out);
}

static void copy_subgraphs(const struct copy *c, const struct tree *list)
{
    out_text(c->out, "subgraphs");
    out_begin_list(c->out, OVER_LINES);
    EACH (fields, *list) {
        if (fields->kind != TREE_MAPPING) {
            copy_value(c->out, fields);
            continue;
        }
        out_begin_mapping(c->out, OVER_LINES);
        EACH_PAIR (entry, fields)
            copy_graph_entry(c, entry, c->writer->model->graphs.items[fields - list->items + 1]);
        out_end_mapping(c->out);
    }
    out_end_list(c->out);
}

static void copy_root(void *context, const struct tree *root)
{
    const struct copy *c = context;
    out_begin_mapping(c->out, OVER_LINES);
    EACH_PAIR (entry, root) {
        if (is_list(entry, "subgraphs"))
            copy_subgraphs(c, &entry->value);
        else if (!str_equal(entry->key.text, "defects"))
            copy_graph_entry(c, entry, c->writer->model->graphs.items[0]);
    }
    copy_defects(c, root, defects_of(c->writer, NULL));
    out_end_mapping(c->out);
}

void write_copy(struct writer *w, struct sources *sources, bool is_folded)
{
    struct copy copy = {w, &w->out, is_folded};
    yaml_read(&(struct yaml_request){.sources = sources, .take_root = copy_root, .context = &copy});
}
