#include "dialects/finn/folding.h"

#include "base/file.h"
#include "dialects/finn/folding_entry.h"
#include "dialects/finn/layer.h"
#include "syntax/yaml_value.h"

enum {
    MISSES_HELPED = 200, /* each costs a pass over all the names */
    DEFAULTS_LIMIT = 256 /* and so does each of these */
};

struct named {
    const char *key;
    struct node *node;
};

struct folding {
    struct arena *arena;
    struct findings *findings;
    struct graph *graph;
    const struct source *source;
    LIST(struct named) layers;
    struct map by_key;
    bool has_fifos, has_converters;
    size_t misses, defaults;
    struct finding *deferred;
};

/* FINN names its nodes before it applies a folding: operator, then a count of those like it. */
static void index_layers(struct folding *f, struct graph *graph, const char **prefixes)
{
    const char *prefix = prefixes[graph->index] ? prefixes[graph->index] : "";
    struct map seen = {.arena = f->arena};
    EACH_NODE (node, graph) {
        if (!layer_of(node))
            continue;
        struct map_entry *entry = map_entry(&seen, node->op_name.text, strlen(node->op_name.text));
        size_t *count = entry->value = entry->value ? entry->value : NEW(f->arena, size_t);
        const char *key = *node->name.text
                              ? str_format(f->arena, "%s%s", prefix, node->name.text)
                              : str_format(f->arena, "%s%s_%zu", prefix, entry->key, *count);
        ++*count;
        PUSH(f->arena, f->layers, (struct named){key, node});
        map_add(&f->by_key, key, node);
        const struct graph *body = graph_called(graph, layer_setting(node, "body"));
        if (body)
            prefixes[body->index] = str_format(f->arena, "%s_body_", key);
        f->has_fifos |= layer_is(node, LAYER_FIFO);
        f->has_converters |= layer_is_plumbing(node);
    }
}

static void report_shape(struct folding *f, const struct tree_pair *entry, const char *expected)
{
    struct value value = tree_value(f->arena, &entry->value);
    findings_add(f->findings, RULE_INVALID_FIELD, entry->value.loc, "'%s' must be %s, not %s",
                 entry->key.text, expected, value_text(f->arena, &value));
}

static void check_op_type(struct folding *f, const struct tree *op_type)
{
    if (op_type->kind == TREE_SCALAR &&
        (str_equal(op_type->text, "all") || finn_layer_named(op_type->text)))
        return;
    struct value value = tree_value(f->arena, op_type);
    struct finding *finding =
        findings_add(f->findings, RULE_FOLDING_UNKNOWN_NODE, op_type->loc,
                     "%s in Defaults is not a hardware operator", value_text(f->arena, &value));
    struct nearest nearest = {.word = op_type->kind == TREE_SCALAR ? op_type->text : ""};
    EACH (layer, f->layers)
        nearest_offer(&nearest, layer->node->op_name.text);
    if (nearest.best)
        finding_help(finding, "did you mean '%s'?", nearest.best);
}

static bool lists_op_type(const struct tree *names, size_t count, const char *op_type)
{
    for (const struct tree *name = names; name < names + count; name++)
        if (name->kind == TREE_SCALAR &&
            (str_equal(name->text, op_type) || str_equal(name->text, "all")))
            return true;
    return false;
}

/* A name from another release or stage matches nothing. One for the layer's other form may be there
 * on purpose, and so may any name beside the right one. */
static void check_op_type_in_use(struct folding *f, const struct tree *name,
                                 const struct tree *names, size_t count)
{
    const struct finn_layer *kind = name->kind == TREE_SCALAR ? finn_layer_named(name->text) : NULL;
    if (!kind)
        return;
    enum layer_form form = finn_form_named(kind, name->text);
    const struct node *meant = NULL;
    EACH (layer, f->layers) {
        const struct node *node = layer->node;
        if (layer_of(node) != kind)
            continue;
        if (lists_op_type(names, count, node->op_name.text))
            return;
        enum layer_form own = finn_form_named(kind, node->op_name.text);
        bool are_specialised =
            (form == FORM_HLS || form == FORM_RTL) && (own == FORM_HLS || own == FORM_RTL);
        /* The element-wise operators share a row, as do the shuffles and the old windows. */
        bool may_be_another = kind->kind == LAYER_ELEMENTWISE || kind->kind == LAYER_SHUFFLE ||
                              (kind->kind == LAYER_WINDOW && layer_form(node) == FORM_OLD_HLS);
        if (!meant && !are_specialised && !may_be_another)
            meant = node;
    }
    if (meant)
        finding_help(findings_add(f->findings, RULE_FOLDING_UNKNOWN_NODE, name->loc,
                                  "'%s' in Defaults names no layer of the model", name->text),
                     "FINN would leave the entry unused; the nearest name is '%s'",
                     meant->op_name.text);
}

static void count_default(struct folding *f, struct loc loc)
{
    if (++f->defaults > DEFAULTS_LIMIT)
        source_refuse(f->arena->guard, f->source, loc,
                      "Defaults names more than the limit of %d attributes and operators",
                      DEFAULTS_LIMIT);
}

static void apply_default(struct folding *f, const struct tree_pair *setting,
                          const struct tree *op_types)
{
    bool is_list = op_types->kind == TREE_SEQUENCE;
    const struct tree *names = is_list ? op_types->items : op_types;
    size_t count = is_list ? op_types->count : 1;
    for (const struct tree *name = names; name < names + count; name++)
        count_default(f, name->loc);
    for (const struct tree *name = names; name < names + count; name++) {
        check_op_type(f, name);
        check_op_type_in_use(f, name, names, count);
        bool is_for_all = name->kind == TREE_SCALAR && str_equal(name->text, "all");
        EACH (layer, f->layers) {
            struct node *node = layer->node;
            if (is_for_all
                    ? !layer_has_attribute(node, setting->key.text)
                    : name->kind != TREE_SCALAR || !str_equal(name->text, node->op_name.text))
                continue;
            if (!folding_set(f->findings, node, setting))
                break; /* it would fail in the same way for each of them */
        }
    }
}

/* Each entry is a flat list: a value, the operators that get it, another value, and so on. */
static void apply_defaults(struct folding *f, const struct tree *defaults)
{
    EACH_PAIR (entry, defaults) {
        const struct tree *list = &entry->value;
        if (list->kind != TREE_SEQUENCE || list->count % 2 != 0) {
            report_shape(f, entry, "a list of a value and then its operators or \"all\"");
            continue;
        }
        count_default(f, entry->key.loc);
        if (!folding_check_default(f->findings, f->graph, &entry->key))
            continue;
        for (uint32_t i = 0; i < list->count; i += 2)
            apply_default(f, &(struct tree_pair){entry->key, list->items[i]}, &list->items[i + 1]);
    }
}

static struct node *fifo_piece(const struct folding *f, const char *key, size_t index)
{
    struct node *node = map_get(&f->by_key, str_format(f->arena, "%s_%zu", key, index));
    return node && layer_is(node, LAYER_FIFO) && !finn_layer_named(key) ? node : NULL;
}

/* The layer that a key such as StreamingFIFO_rtl_3 stands for, or NULL. */
static const struct finn_layer *layer_of_key(const struct folding *f, const char *key)
{
    const char *op_type = strstr(key, "Streaming"), *count = strrchr(key, '_');
    int index;
    if (!op_type || !count || count < op_type || !str_equal(str_read_index(count + 1, &index), ""))
        return NULL;
    return finn_layer_named(str_copy(f->arena, op_type, (size_t)(count - op_type)));
}

/* FINN applies the file a second time, once it has inserted these. */
static bool is_still_to_come(const struct folding *f, const struct finn_layer *layer)
{
    return layer && !f->graph->model->is_stitched &&
           ((layer->kind == LAYER_FIFO && !f->has_fifos) ||
            (layer->kind == LAYER_CONVERTER && !f->has_converters));
}

/* FINN writes final_hw_config.json before it takes out the FIFOs of depth 0. */
static bool was_removed(const struct folding *f, const struct tree_pair *entry,
                        const struct finn_layer *layer)
{
    const struct tree_pair *depth = tree_find(&entry->value, "depth");
    if (!layer || layer->kind != LAYER_FIFO || !depth)
        return false;
    struct value value = tree_value(f->arena, &depth->value);
    return value.kind == VALUE_INTEGER && value.integer == 0;
}

static void check_attribute_names(struct folding *f, const struct tree_pair *entry,
                                  const struct finn_layer *layer)
{
    struct node stand_in = {.label = entry->key.text,
                            .op_name.text = "",
                            .hardware.layer = &(struct layer_record){layer}};
    EACH_PAIR (setting, &entry->value)
        folding_check_name(f->findings, &stand_in, false, &setting->key);
}

static void defer_entry(struct folding *f, const struct tree_pair *entry,
                        const struct finn_layer *layer)
{
    check_attribute_names(f, entry, layer);
    if (f->deferred)
        return;
    f->deferred = findings_add(f->findings, RULE_FOLDING_DEFERRED, entry->key.loc,
                               "the entries for FIFOs and converters, such as '%s', were not "
                               "applied: the model has none of them yet",
                               entry->key.text);
    finding_help(f->deferred, "check the model from after step_set_fifo_depths too");
}

static void report_miss(struct folding *f, const struct tree *key)
{
    struct finding *finding = findings_add(f->findings, RULE_FOLDING_UNKNOWN_NODE, key->loc,
                                           "'%s' names no layer of the model", key->text);
    if (f->misses++ >= MISSES_HELPED)
        return;
    /* A key from another release or stage is far in spelling, but has the same kind and count. */
    const char *count = strrchr(key->text, '_');
    const struct finn_layer *kind =
        count ? finn_layer_named(str_copy(f->arena, key->text, (size_t)(count - key->text))) : NULL;
    struct nearest nearest = {.word = key->text}, renamed = {.word = key->text};
    if (!count) /* a layer's name ends in its number */
        nearest_offer(&nearest, "Defaults");
    EACH (layer, f->layers) {
        nearest_offer(&nearest, layer->key);
        if (kind && layer_of(layer->node) == kind && str_ends_with(layer->key, count))
            nearest_offer(&renamed, layer->key);
    }
    finding_help(finding, "FINN would leave the entry unused; the nearest name is '%s'",
                 renamed.best ? renamed.best : nearest.best);
}

static void apply_entry(struct folding *f, const struct tree_pair *entry)
{
    const char *key = entry->key.text;
    struct node *node = map_get(&f->by_key, key);
    struct fifo_pieces pieces = {0};
    for (struct node *piece; !node && (piece = fifo_piece(f, key, pieces.count));)
        PUSH(f->arena, pieces, piece);
    const struct finn_layer *layer = node ? NULL : layer_of_key(f, key);

    if (node) {
        EACH_PAIR (setting, &entry->value)
            folding_set(f->findings, node, setting);
    } else if (pieces.count) {
        EACH_PAIR (setting, &entry->value)
            folding_set_on_pieces(f->findings, &pieces, setting);
    } else if (is_still_to_come(f, layer)) {
        defer_entry(f, entry, layer);
    } else if (was_removed(f, entry, layer)) {
        check_attribute_names(f, entry, layer);
    } else {
        report_miss(f, &entry->key);
    }
}

static void take_root(void *context, const struct tree *root)
{
    struct folding *f = context;
    if (root->kind != TREE_MAPPING || tree_find(root, "nodes"))
        source_refuse(f->arena->guard, f->source, root->loc,
                      "not a folding file: expected an object with node names for keys");
    const struct tree_pair *defaults = tree_find(root, "Defaults");
    if (defaults && defaults->value.kind == TREE_MAPPING)
        apply_defaults(f, &defaults->value);
    EACH_PAIR (entry, root) {
        if (entry->value.kind != TREE_MAPPING)
            report_shape(f, entry, "an object of attributes");
        else if (entry != defaults)
            apply_entry(f, entry);
    }
}

void finn_apply_folding(struct findings *findings, struct model *model, const char *path)
{
    struct graph *graph = model->graphs.items[0];
    struct arena *arena = findings->arena;
    struct folding f = {arena, findings, graph, .by_key = {.arena = arena}};
    const char **prefixes = NEW_ARRAY(arena, const char *, graph->model->graphs.count);
    EACH (each, graph->model->graphs)
        index_layers(&f, *each, prefixes);
    if (f.layers.count == 0)
        guard_fail(arena->guard, "%s: has no layers to apply %s to",
                   sources_file(&findings->sources, 0)->name, path);
    uint16_t file =
        sources_add(&findings->sources, str_format(arena, "%s", path), file_read(arena, path));
    f.source = sources_file(&findings->sources, file);
    yaml_read(&(struct yaml_request){
        .sources = &findings->sources, .file = file, .take_root = take_root, .context = &f});
}
