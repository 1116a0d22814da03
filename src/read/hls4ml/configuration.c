/* What HLSConfig asks of each layer. hls4ml looks under LayerName, then LayerType, then Model, and
 * ignores the case of names. */
#include "read/hls4ml/reader.h"
#include "read/values.h"

static const struct tree *section(const struct fml_reader *r, const char *name)
{
    const struct tree *tree = fml_field(fml_field(r->config, "HLSConfig"), name);
    return tree && tree->kind == TREE_MAPPING ? tree : NULL;
}

static const char *key_of(const struct fml_reader *r, const char *section_name, const char *name)
{
    return str_format(r->arena, "%s %s", section_name, str_upper(r->arena, name));
}

static void index_section(struct fml_reader *r, const char *name)
{
    const struct tree *entries = section(r, name);
    if (!entries)
        return;
    EACH_PAIR (entry, entries) {
        const char *key = key_of(r, name, entry->key.text);
        map_entry(&r->entries, key, strlen(key))->value = (void *)&entry->value;
        map_add(&r->entries, str_format(r->arena, "%s=%s", name, entry->key.text), &entry->value);
    }
}

void fml_index_configuration(struct fml_reader *r, const struct tree *layers)
{
    index_section(r, "LayerName");
    index_section(r, "LayerType");
    EACH_PAIR (layer, layers)
        map_add(&r->layers_by_key, str_upper(r->arena, layer->key.text), layer->key.text);
}

static const struct tree *request(const struct fml_reader *r, const char *layer, const char *kind,
                                  const char *key)
{
    const struct tree *value = fml_field(map_get(&r->entries, key_of(r, "LayerName", layer)), key);
    if (!value)
        value = fml_field(map_get(&r->entries, key_of(r, "LayerType", kind)), key);
    return value ? value : fml_field(section(r, "Model"), key);
}

static void add_scalar(struct fml_reader *r, const char *name, const struct tree *value)
{
    if (fml_text(value))
        fml_add_setting(r, name, tree_value(r->arena, value));
}

/* A precision is one text for all of a layer's types, or a mapping by type. */
static const struct tree *precision_for(const struct tree *precision, const char *type)
{
    if (fml_text(precision))
        return precision;
    return fml_field(precision, type) ? fml_field(precision, type)
                                      : fml_field(precision, "default");
}

static bool differ(const struct tree *a, const struct tree *b)
{
    return fml_text(a) && fml_text(b) && !str_equal(a->text, b->text);
}

static bool entries_conflict(const struct tree *a, const struct tree *b)
{
    static const char *const types[] = {"result", "weight", "bias", "scale", "accum", "table"};
    if (!a || !b)
        return fml_field(a ? a : b, "Precision") || fml_field(a ? a : b, "ReuseFactor");
    bool conflict = differ(fml_field(a, "ReuseFactor"), fml_field(b, "ReuseFactor")) ||
                    differ(fml_field(a, "Strategy"), fml_field(b, "Strategy"));
    for (size_t i = 0; i < COUNT_OF(types); i++)
        conflict |= differ(precision_for(fml_field(a, "Precision"), types[i]),
                           precision_for(fml_field(b, "Precision"), types[i]));
    return conflict;
}

static void add_namesake(struct fml_reader *r, const char *layer)
{
    const char *first = map_get(&r->layers_by_key, str_upper(r->arena, layer));
    if (!str_equal(first, layer) &&
        entries_conflict(map_get(&r->entries, str_format(r->arena, "LayerName=%s", first)),
                         map_get(&r->entries, str_format(r->arena, "LayerName=%s", layer))))
        fml_add_setting(r, "ConflictsWith", value_of_string(first));
}

/* How hls4ml's optimisers name a layer that they make from another, whose entry they copy. */
static const struct affixes {
    const char *prefix, *suffix;
} derived_names[] = {{"", "_depthwise"},       {"", "_pointwise"},      {"", "_act"},
                     {"", "_scale"},           {"", "_rescale"},        {"bn_", ""},
                     {"Dense_", ""},           {"Conv1D_", ""},         {"Conv2D_", ""},
                     {"DepthwiseConv1D_", ""}, {"DepthwiseConv2D_", ""}};

/* Whether the entry was copied to a layer that took the place of its own. */
static bool was_passed_on(const struct fml_reader *r, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(derived_names); i++)
        if (map_get(&r->entries, str_format(r->arena, "LayerName=%s%s%s", derived_names[i].prefix,
                                            name, derived_names[i].suffix)))
            return true;
    return false;
}

/* hls4ml fuses many of the layers that it has written entries for. Those from config_from_* have
 * Trace, and an optimiser's are empty or ask for nothing but 'auto'. */
static bool is_generated(const struct tree *entry)
{
    bool is_auto = str_equal(fml_text(fml_field(entry, "Precision")), "auto");
    return tree_find(entry, "Trace") ||
           (entry->kind == TREE_MAPPING && entry->count / 2 == (is_auto ? 1 : 0));
}

static void add_unused_entries(struct fml_reader *r)
{
    const struct tree *entries = section(r, "LayerName");
    LIST(struct value) names = {0};
    if (!entries)
        return;
    EACH_PAIR (entry, entries)
        if (!is_generated(&entry->value) &&
            !map_get(&r->layers_by_key, str_upper(r->arena, entry->key.text)) &&
            !was_passed_on(r, entry->key.text))
            PUSH(r->arena, names, value_of_string(entry->key.text));
    if (names.count)
        fml_add_setting(r, "UnusedEntries", fml_list(r->arena, names.items, names.count));
}

void fml_add_requests(struct fml_reader *r, const char *layer, const char *kind, bool is_first)
{
    static const char *const keys[] = {"ReuseFactor", "Strategy", "ParallelizationFactor"};
    if (is_first) {
        const char *backend = fml_text(fml_field(r->config, "Backend"));
        fml_add_setting(r, "Backend", value_of_string(backend ? backend : "Vivado"));
        add_scalar(r, "IOType", fml_field(r->config, "IOType"));
        add_scalar(r, "MaximumSize", fml_field(r->config, "MaximumSize"));
        add_scalar(r, "DefaultPrecision",
                   precision_for(fml_field(section(r, "Model"), "Precision"), "default"));
        add_unused_entries(r);
    }
    add_namesake(r, layer);
    if (str_equal(kind, "Input"))
        add_scalar(r, "Precision", precision_for(request(r, layer, kind, "Precision"), "result"));
    else
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            add_scalar(r, keys[i], request(r, layer, kind, keys[i]));
}
