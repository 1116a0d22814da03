#include "dialects/finn/layer.h"

#include "dialects/finn/datatype.h"

static const struct finn_layer layers[LAYER_COUNT] = {
#define LAYER(kind, ...) {LAYER_##kind, __VA_ARGS__},
#include "dialects/finn/layers.def"
#undef LAYER
};

const struct finn_layer *finn_layer_of_kind(enum layer_kind kind)
{
    return &layers[kind];
}

static enum layer_form form_by_suffix(const char *op_type)
{
    if (str_ends_with(op_type, "_hls"))
        return FORM_HLS;
    return str_ends_with(op_type, "_rtl") ? FORM_RTL : FORM_UNDECIDED;
}

const struct finn_layer *finn_layer_named(const char *op_type)
{
    char stem[64];
    size_t size = strlen(op_type) - (form_by_suffix(op_type) ? strlen("_hls") : 0);
    if (size == 0 || size >= sizeof stem || op_type[0] < 'A' || op_type[0] > 'Z')
        return NULL;
    memcpy(stem, op_type, size);
    stem[size] = '\0';
    for (const struct finn_layer *layer = layers; layer < layers + LAYER_COUNT; layer++)
        if (str_in_words(stem, layer->names) || str_in_words(op_type, layer->old_names))
            return layer;
    return NULL;
}

enum layer_form finn_form_named(const struct finn_layer *layer, const char *op_type)
{
    return str_in_words(op_type, layer->old_names) ? FORM_OLD_HLS : form_by_suffix(op_type);
}

const struct setting *layer_setting(const struct node *node, const char *name)
{
    const struct setting *setting = settings_find(&node->hardware.parameters, name);
    return setting && !setting->rejected ? setting : NULL;
}

int64_t layer_integer(const struct node *node, const char *name, int64_t fallback)
{
    return setting_integer(layer_setting(node, name), fallback);
}

const char *layer_word(const struct node *node, const char *name, const char *fallback)
{
    const struct setting *setting = layer_setting(node, name);
    return setting && setting->value.kind == VALUE_STRING ? setting->value.text : fallback;
}

struct format layer_type(struct arena *arena, const struct node *node, const char *name)
{
    struct format format = finn_type_named(arena, layer_word(node, name, ""));
    format.loc = format.name_loc = layer_loc(node, name);
    return format;
}

int64_t layer_axis(const struct node *node, const char *name, int axis)
{
    const struct setting *setting = layer_setting(node, name);
    if (!setting || setting->value.kind != VALUE_LIST)
        return setting_integer(setting, UNKNOWN);
    if (setting->value.count == 0)
        return UNKNOWN;
    const struct value *item = &setting->value.items[axis ? setting->value.count - 1 : 0];
    return value_is_number(item) ? item->integer : UNKNOWN;
}

int64_t layer_product(const struct node *node, const char *name)
{
    const struct setting *setting = layer_setting(node, name);
    if (!setting || setting->value.kind != VALUE_LIST)
        return setting_integer(setting, UNKNOWN);
    int64_t product = 1;
    for (uint32_t i = 0; i < setting->value.count; i++) {
        const struct value *item = &setting->value.items[i];
        product = count_mul(product, value_is_number(item) ? item->integer : UNKNOWN);
    }
    return product;
}

struct loc layer_loc(const struct node *node, const char *name)
{
    const struct setting *setting = settings_find(&node->hardware.parameters, name);
    return setting ? setting->loc : node->name.loc;
}

bool layer_streams_weights(const struct node *node)
{
    bool embeds = layer_form(node) == FORM_OLD_HLS ||
                  (layer_is(node, LAYER_ELEMENTWISE) && layer_form(node) != FORM_RTL);
    const char *usual = embeds ? "const" : "internal_decoupled";
    return !str_in_words(layer_word(node, "mem_mode", usual), "const internal_embedded");
}

bool layer_has_memory(const struct node *node)
{
    bool stores = layer_has_weights(node) ||
                  (layer_is(node, LAYER_THRESHOLDING) && layer_form(node) != FORM_RTL) ||
                  (layer_is(node, LAYER_ELEMENTWISE) &&
                   str_equal(layer_word(node, "rhs_style", ""), "const"));
    return stores && layer_streams_weights(node) &&
           !str_equal(layer_word(node, "mem_mode", ""), "external") &&
           !layer_integer(node, "dynamic_input", 0) && !layer_integer(node, "mlo_max_iter", 0);
}

const char *const *finn_folding_keys(struct arena *arena, const struct graph *graph)
{
    const char **keys = NEW_ARRAY(arena, const char *, graph->nodes.count);
    struct map counts = {.arena = arena};
    EACH_NODE (node, graph) {
        if (!layer_of(node))
            continue;
        const char *op = node->op_name.text;
        size_t index = map_entry(&counts, op, strlen(op))->mark++;
        keys[node->id] =
            *node->name.text ? node->name.text : str_format(arena, "%s_%zu", op, index);
    }
    return keys;
}
