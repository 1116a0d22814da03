#include "dialects/finn/folding/folding.h"

#include "dialects/finn/fold/plumbing.h"
#include "dialects/finn/folding/file.h"
#include "dialects/finn/layers/attributes.h"
#include "syntax/json_events.h"
#include "syntax/yaml_value.h"

enum {
    MISSES_HELPED = 200 /* each costs a pass over all the names */
};

static void index_piece(struct folding *f, struct node *node, const char *whole)
{
    struct map_entry *entry = map_entry(&f->pieces, whole, strlen(whole));
    struct pieces *pieces = entry->value =
        entry->value ? entry->value : NEW(f->arena, struct pieces);
    PUSH(f->arena, *pieces, node);
}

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
        /* FINN also applies the file to each loop's body alone. */
        if (*prefix && *node->name.text)
            map_add(&f->by_key, node->name.text, node);
        if (*layer_word(node, "original_node_name", ""))
            index_piece(f, node, layer_word(node, "original_node_name", ""));
        const struct graph *body = graph_called(graph, layer_setting(node, "body"));
        if (body)
            prefixes[body->index] = str_format(f->arena, "%s_body_", key);
        f->has_fifos |= layer_is(node, LAYER_FIFO);
        f->has_converters |= layer_is_plumbing(node);
    }
}

void folding_report_shape(const struct folding *f, const struct tree_pair *entry,
                          const char *expected)
{
    struct value value = tree_value(f->arena, &entry->value);
    findings_add(f->findings, RULE_INVALID_FIELD, entry->value.loc, "'%s' must be %s, not %s",
                 entry->key.text, expected, value_text(f->arena, &value));
}

static struct node *fifo_piece(const struct folding *f, const char *key, size_t index)
{
    struct node *node = map_get(&f->by_key, str_format(f->arena, "%s_%zu", key, index));
    return node && layer_is(node, LAYER_FIFO) && !finn_layer_named(key) ? node : NULL;
}

bool folding_stand_in(const struct folding *f, const char *key, struct node *node)
{
    const char *start = strstr(key, "Streaming"), *count = strrchr(key, '_');
    int index;
    if (!start || !count || count < start || !str_equal(str_read_index(count + 1, &index), ""))
        return false;
    const char *op_type = str_copy(f->arena, start, (size_t)(count - start));
    struct layer_record record = {finn_layer_named(op_type)};
    if (!record.layer)
        return false;
    record.form = finn_form_named(record.layer, op_type);
    *node = (struct node){.position = NO_POSITION,
                          .label = key,
                          .op_name.text = op_type,
                          .hardware.layer = arena_copy(f->arena, &record, 1, sizeof record)};
    return true;
}

bool folding_awaits(const struct folding *f, const struct node *stand_in)
{
    return !f->graph->model->is_stitched &&
           ((layer_is(stand_in, LAYER_FIFO) && !f->has_fifos) ||
            (layer_is(stand_in, LAYER_CONVERTER) && !f->has_converters));
}

/* FINN writes final_hw_config.json before it takes out the FIFOs of depth 0. */
static bool was_removed(const struct folding *f, const struct tree_pair *entry,
                        const struct node *stand_in)
{
    const struct tree_pair *depth = tree_find(&entry->value, "depth");
    if (!layer_is(stand_in, LAYER_FIFO) || !depth)
        return false;
    struct value value = tree_value(f->arena, &depth->value);
    return value.kind == VALUE_INTEGER && value.integer == 0;
}

/* Of an entry whose layer is not in the model, as far as that can be done without it. */
static void check_settings(const struct folding *f, const struct tree_pair *entry,
                           struct node *stand_in)
{
    EACH_PAIR (setting, &entry->value) {
        struct value value = tree_value(f->arena, &setting->value);
        const char *expected =
            attribute_expects(f->arena, stand_in, f->release, setting->key.text, &value);
        if (folding_set(f, stand_in, setting) && expected)
            folding_report_value(f, stand_in, setting, expected);
    }
}

static void defer_entry(struct folding *f, const struct tree_pair *entry, struct node *stand_in)
{
    check_settings(f, entry, stand_in);
    if (f->deferred)
        return;
    f->deferred = findings_add(f->findings, RULE_FOLDING_DEFERRED, entry->key.loc,
                               "the entries for FIFOs and converters, such as '%s', were not "
                               "applied: the model has none of them yet",
                               entry->key.text);
    finding_help(f->deferred, "check the model from after step_set_fifo_depths too");
}

/* The entry is for the Shuffle as it was. Its pieces may have raised the SIMD that it gives. */
static void apply_to_shuffle(const struct folding *f, const struct tree_pair *entry,
                             const struct pieces *pieces)
{
    EACH_PAIR (setting, &entry->value) {
        struct value value = tree_value(f->arena, &setting->value);
        EACH (piece, *pieces) {
            bool is_applied = str_equal(setting->key.text, "SIMD") && value_is_number(&value) &&
                              value.integer == layer_integer(*piece, "original_simd", 1);
            if (!is_applied && !folding_set(f, *piece, setting))
                break;
        }
    }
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
    if (!count && str_equal(nearest_typo(&nearest), "Defaults"))
        edit_text(finding, key->loc, "Defaults");
    else if (renamed.best || (!kind && nearest_typo(&nearest)))
        edit_text(finding, key->loc, renamed.best ? renamed.best : nearest.best);
    finding_help(finding, "FINN would leave the entry unused; the nearest name is '%s'",
                 renamed.best ? renamed.best : nearest.best);
}

static void apply_entry(struct folding *f, const struct tree_pair *entry)
{
    const char *key = entry->key.text;
    struct node *node = map_get(&f->by_key, key), stand_in;
    const struct pieces *shuffles = map_get(&f->pieces, key);
    struct pieces fifos = {0};
    for (struct node *piece; !node && (piece = fifo_piece(f, key, fifos.count));)
        PUSH(f->arena, fifos, piece);
    bool is_inserted = !node && folding_stand_in(f, key, &stand_in);

    if (node) {
        EACH_PAIR (setting, &entry->value)
            folding_set(f, node, setting);
    } else if (fifos.count) {
        EACH_PAIR (setting, &entry->value)
            folding_set_on_fifos(f, &fifos, setting);
    } else if (shuffles) {
        apply_to_shuffle(f, entry, shuffles);
    } else if (is_inserted && folding_awaits(f, &stand_in)) {
        defer_entry(f, entry, &stand_in);
    } else if (is_inserted && was_removed(f, entry, &stand_in)) {
        check_settings(f, entry, &stand_in);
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
    if (str_ends_with(f->source->name, ".json") && !json_is_object(f->arena, f->source->text))
        finding_help(findings_add(f->findings, RULE_INVALID_FIELD, root->loc,
                                  "the folding file is not JSON, so FINN cannot read it"),
                     "look for a comma before a closing bracket, a comment or a single quote");
    EACH_PAIR (entry, root)
        map_add(&f->entries, entry->key.text, &entry->value);
    bool is_rebuilt = folding_replaces_plumbing(f->arena, f->graph, root);
    folding_apply_defaults(f, root);
    EACH_PAIR (entry, root) {
        if (entry->value.kind != TREE_MAPPING)
            folding_report_shape(f, entry, "an object of attributes");
        else if (entry != defaults)
            apply_entry(f, entry);
    }
    if (!is_rebuilt)
        return;
    remove_plumbing(f->arena, f->graph->model->graphs.items[0]);
    UNCHECKED(f, CHECK_DEPTH, NULL, root->loc,
              "the model's own FIFOs and converters were set aside, since the folding file gives "
              "every layer new ones");
}

void finn_apply_folding(struct findings *findings, struct model *model, const char *path,
                        struct bytes text)
{
    struct graph *graph = model->graphs.items[0];
    struct arena *arena = findings->arena;
    finn_check_target(arena->guard, model);
    struct folding f = {arena,
                        findings,
                        graph,
                        finn_release(graph),
                        .by_key = {.arena = arena},
                        .entries = {.arena = arena},
                        .pieces = {.arena = arena}};
    const char **prefixes = NEW_ARRAY(arena, const char *, graph->model->graphs.count);
    EACH (each, graph->model->graphs)
        index_layers(&f, *each, prefixes);
    if (f.layers.count == 0)
        guard_fail(arena->guard, "%s: has no layers to apply %s to",
                   sources_file(&findings->sources, 0)->name, path);
    uint16_t file = sources_add(&findings->sources, path, text);
    f.source = sources_file(&findings->sources, file);
    yaml_read(&(struct yaml_request){
        .sources = &findings->sources, .file = file, .take_root = take_root, .context = &f});
}
