/* The layers of model_arch.json. Every object there is {class_name, state}. */
#include "read/hls4ml/reader.h"
#include "read/software_node.h"
#include "read/values.h"
#include "syntax/archive.h"
#include "syntax/npy.h"

enum {
    VALUES_AT_ONCE = 512
};

/* They repeat what the node has in another form. */
#define SKIPPED_ATTRIBUTES                                                                         \
    "name class_name module inputs outputs index trace input_shape output_shape result_t "         \
    "input_keras_tensor_names output_keras_tensor_names include_header function_cpp config_cpp"

struct layer {
    const char *name, *kind;
    const struct tree *attributes;
    struct map by_name; /* of its attributes */
    LIST(struct value) identifiers;
};

struct named_type {
    const char *text;
    struct value lanes;
};

static const char *kind_of(const struct tree *object)
{
    const char *name = fml_text(fml_field(object, "class_name"));
    return !name ? "" : strrchr(name, '.') ? strrchr(name, '.') + 1 : name;
}

static const struct tree *part_of(const struct tree *object, const char *key)
{
    return fml_field(fml_field(object, "state"), key);
}

static const char *word_in(const struct tree *object, const char *key, const char *fallback)
{
    const char *text = fml_text(part_of(object, key));
    return text ? text : fallback;
}

/* As a configuration would spell it. */
static const char *precision_text(struct arena *arena, const struct tree *precision)
{
    const char *kind = kind_of(precision), *width = word_in(precision, "width", "?");
    const char *sign = str_equal(word_in(precision, "signed", ""), "false") ||
                               str_equal(word_in(precision, "signed", ""), "0")
                           ? "u"
                           : "";
    if (str_ends_with(kind, "IntegerPrecisionType"))
        return str_format(arena, "%sint<%s>", sign, width);
    if (!str_ends_with(kind, "FixedPrecisionType"))
        return str_format(arena, "%s<%s>", kind, width);
    const char *modes = str_format(arena, ",%s,%s", word_in(precision, "rounding_mode", "TRN"),
                                   word_in(precision, "saturation_mode", "WRAP"));
    return str_format(arena, "%sfixed<%s,%s%s>", sign, width, word_in(precision, "integer", "?"),
                      str_equal(modes, ",TRN,WRAP") ? "" : modes);
}

static void add_identifier(struct fml_reader *r, struct layer *layer, const char *name)
{
    if (name)
        PUSH(r->arena, layer->identifiers, value_of_string(name));
}

static const struct named_type *read_type(struct fml_reader *r, struct layer *layer,
                                          const struct tree *type)
{
    const char *name = word_in(type, "name", NULL);
    const struct named_type *first = name ? map_get(&r->types, name) : NULL;
    if (first)
        return first;
    struct named_type *read = NEW(r->arena, struct named_type);
    read->text = precision_text(r->arena, part_of(type, "precision"));
    const struct tree *lanes = part_of(type, "n_elem");
    if (fml_text(lanes) && str_equal(word_in(type, "n_pack", "1"), "1"))
        read->lanes = tree_value(r->arena, lanes);
    if (name)
        map_add(&r->types, name, read);
    add_identifier(r, layer, name);
    return read;
}

/* With an axis of 1 for the batch, as hls4ml counts axes. */
static struct shape read_shape(struct fml_reader *r, const struct layer *layer,
                               const struct tree *sizes)
{
    if (!sizes || sizes->kind != TREE_SEQUENCE || sizes->count >= MAX_RANK)
        fml_refuse(r, "a result of '%s' has no shape, or too many axes", layer->name);
    int64_t *dims = NEW_ARRAY(r->arena, int64_t, sizes->count + 1);
    dims[0] = 1;
    for (uint32_t i = 0; i < sizes->count; i++) {
        struct value size = tree_value(r->arena, &sizes->items[i]);
        dims[i + 1] = value_is_count(&size) ? size.integer : UNKNOWN;
    }
    struct shape shape = {dims, sizes->count + 1};
    if (shape_overflows(&shape))
        fml_refuse(r, "a result of '%s' has more than 2^63 elements", layer->name);
    return shape;
}

/* A result that is named like an attribute, as Keras's first "activation" is, has a prefix. */
static const struct tree *variable_named(const struct fml_reader *r, const struct layer *layer,
                                         const char *name)
{
    const struct tree *moved =
        map_get(&layer->by_name, str_format(r->arena, "__hls4ml_reserved_out_%s", name));
    return moved ? moved : map_get(&layer->by_name, name);
}

static void read_results(struct fml_reader *r, struct layer *layer, struct node *node,
                         const struct tree *names)
{
    size_t count = node->outputs.count;
    struct value *types = NEW_ARRAY(r->arena, struct value, count),
                 *depths = NEW_ARRAY(r->arena, struct value, count);
    struct value *lanes = NEW_ARRAY(r->arena, struct value, count),
                 *streams = NEW_ARRAY(r->arena, struct value, count);
    for (size_t i = 0; i < count; i++) {
        struct port *output = &node->outputs.items[i];
        const char *name = fml_text(&names->items[i]);
        const struct tree *variable = name ? variable_named(r, layer, name) : NULL;
        if (!name || !str_ends_with(kind_of(variable), "Variable"))
            fml_refuse(r, "'%s' does not describe its result '%s'", layer->name, name ? name : "?");
        port_set_position(r->findings, output, i);
        port_add_details(r->arena, output)->name.text = name;
        output->shape = read_shape(r, layer, part_of(variable, "shape"));
        map_entry(&r->tensors, name, strlen(name))->value = output;

        const struct named_type *type = read_type(r, layer, part_of(variable, "type"));
        const char *stream = word_in(variable, "name", "");
        const struct value *depth = map_get(&r->depths, stream);
        types[i] = value_of_string(type->text);
        streams[i] = value_of_string(stream);
        lanes[i] = value_is_count(&type->lanes) ? type->lanes : value_of_integer(r->arena, 0);
        depths[i] =
            depth ? *depth : value_of_integer(r->arena, shape_count_from(&output->shape, 1));
        node->implicit |= str_ends_with(kind_of(variable), "InplaceTensorVariable") && count == 1;
        if (!str_equal(layer->kind, "Input"))
            add_identifier(r, layer, stream);
    }
    fml_add_setting(r, "result_t", count == 1 ? *types : fml_list(r->arena, types, count));
    fml_add_setting(r, "variable", count == 1 ? *streams : fml_list(r->arena, streams, count));
    if (!str_equal(fml_text(fml_field(r->config, "IOType")), "io_stream"))
        return;
    fml_add_setting(r, "lanes", count == 1 ? *lanes : fml_list(r->arena, lanes, count));
    if (!node->implicit)
        fml_add_setting(r, "fifo_depth", count == 1 ? *depths : fml_list(r->arena, depths, count));
}

static void give_values(const void *stored, values_taker *take, void *context)
{
    const struct npy_array *array = stored;
    double values[VALUES_AT_ONCE];
    for (int64_t start = 0; start < array->count; start += VALUES_AT_ONCE) {
        size_t count = (size_t)smaller_of(array->count - start, VALUES_AT_ONCE);
        for (size_t i = 0; i < count; i++)
            values[i] = (double)npy_item(array, start + (int64_t)i);
        take(context, values, count);
    }
}

static bool is_weight(const struct tree *attribute)
{
    return str_ends_with(kind_of(attribute), "WeightVariable");
}

/* Compressed and power-of-two weights are stored as records, and stay unknown. */
static void read_weight(struct fml_reader *r, struct layer *layer, struct port *port,
                        const struct tree_pair *attribute)
{
    const struct tree *variable = &attribute->value;
    port->name = attribute->key.text;
    port->role = PORT_PARAMETER;
    add_identifier(r, layer, word_in(variable, "name", NULL));
    fml_add_setting(r, str_format(r->arena, "%s_t", port->name),
                    value_of_string(read_type(r, layer, part_of(variable, "type"))->text));
    const char *member = str_after(word_in(variable, "data", NULL), "@ndarray:");
    if (!member || strstr(kind_of(variable), "Compressed") || strstr(kind_of(variable), "Exponent"))
        return;
    const struct bytes *content = map_get(&r->members, member);
    if (!content)
        fml_refuse(r, "has no %s, which holds the %s of '%s'", member, port->name, layer->name);
    r->weight_bytes += content->size;
    if (r->weight_bytes > EXPANDED_SIZE_LIMIT)
        fml_refuse(r, "its layers' weights come to more than the limit of %zu MiB",
                   EXPANDED_SIZE_LIMIT >> 20);
    struct npy_array array =
        npy_parse(r->arena, str_format(r->arena, "%s(%s)", r->file->name, member), *content);
    if (array.shape.count > MAX_RANK || !array.count)
        return;
    static const int64_t one = 1;
    port->shape = array.shape.count ? (struct shape){array.shape.items, (uint32_t)array.shape.count}
                                    : (struct shape){&one, 1};
    struct data data = {.count = array.count,
                        .bytes = UNKNOWN,
                        .source = {give_values, arena_copy(r->arena, &array, 1, sizeof array)}};
    port_add_details(r->arena, port)->data = arena_copy(r->arena, &data, 1, sizeof data);
}

static bool is_plain(const struct tree *value)
{
    for (uint32_t i = 0; value->kind == TREE_SEQUENCE && i < value->count; i++)
        if (value->items[i].kind != TREE_SCALAR)
            return false;
    return value->kind == TREE_SEQUENCE
               ? value->count <= MAX_RANK
               : value->kind == TREE_SCALAR && !tree_is_null(value) &&
                     !str_after(value->text, "@ndarray:") && !strchr(value->text, '\n');
}

static void read_attributes(struct fml_reader *r, struct layer *layer)
{
    EACH_PAIR (attribute, layer->attributes) {
        const char *key = attribute->key.text;
        if (str_in_words(key, SKIPPED_ATTRIBUTES))
            continue;
        if (part_of(&attribute->value, "precision") &&
            str_ends_with(kind_of(&attribute->value), "Type"))
            fml_add_setting(r, key, value_of_string(read_type(r, layer, &attribute->value)->text));
        else if (is_plain(&attribute->value))
            fml_add_setting(r, key, tree_value(r->arena, &attribute->value));
    }
    const char *code = fml_text(map_get(&layer->by_name, "config_cpp"));
    while (code && (code = str_after(strstr(code, "struct "), "struct ")))
        add_identifier(r, layer, str_copy(r->arena, code, strcspn(code, " :{\n")));
}

static void connect_operands(struct fml_reader *r, struct node *node, const struct tree *names,
                             size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct port *input = &node->inputs.items[i];
        const char *name = fml_text(&names->items[i]);
        const struct port *producer = name ? map_get(&r->tensors, name) : NULL;
        port_set_position(r->findings, input, i);
        if (name && !*name) {
            input->role = PORT_OMITTED;
            continue;
        }
        if (!producer)
            fml_refuse(r, "'%s' reads '%s', which no layer before it writes", node->label,
                       name ? name : "?");
        input->bare = true;
        graph_connect(r->graph, input, producer);
    }
}

/* A node that is no instance has no parameters in a native file, so these are its attributes. */
static void give_settings(struct fml_reader *r, struct node *node)
{
    struct settings settings = settings_with_room(r->arena, r->settings.count);
    EACH (setting, r->settings)
        if (!settings_find(&settings, setting->name))
            settings_add(&settings, setting);
    *(node->implicit ? &node->attributes : &node->hardware.parameters) = settings;
    r->settings.count = 0;
}

static void read_layer(struct fml_reader *r, const struct tree_pair *entry)
{
    struct layer layer = {entry->key.text,
                          kind_of(&entry->value),
                          part_of(&entry->value, "attributes"),
                          {.arena = r->arena}};
    const struct tree *inputs = part_of(&entry->value, "inputs"),
                      *outputs = part_of(&entry->value, "outputs");
    if (!*layer.name || !*layer.kind || !layer.attributes ||
        layer.attributes->kind != TREE_MAPPING || !inputs || inputs->kind != TREE_SEQUENCE ||
        !outputs || outputs->kind != TREE_SEQUENCE || !outputs->count)
        fml_refuse(r, "the layer '%s' lacks its name, class, inputs, outputs or attributes",
                   layer.name);
    size_t operands = str_in_words(layer.kind, "Input Constant") ? 0 : inputs->count, weights = 0;
    EACH_PAIR (attribute, layer.attributes) {
        map_add(&layer.by_name, attribute->key.text, &attribute->value);
        weights += is_weight(&attribute->value);
    }

    struct node *node = graph_add_node(r->arena, r->graph);
    node->name.text = node->label = layer.name;
    node->op_name.text =
        map_get(&r->ops, layer.kind) ? str_format(r->arena, "hls4ml.%s", layer.kind) : layer.kind;
    if (str_equal(layer.kind, "Input"))
        node_set_operator(node, &r->ops, (struct word){"placeholder"});
    node_make_ports(r->arena, node, operands + weights, outputs->count);
    connect_operands(r, node, inputs, operands);
    read_results(r, &layer, node, outputs);
    struct port *port = node->inputs.items + operands;
    EACH_PAIR (attribute, layer.attributes)
        if (is_weight(&attribute->value))
            read_weight(r, &layer, port++, attribute);
    ports_index(r->arena, &node->inputs);
    read_attributes(r, &layer);
    fml_add_requests(r, layer.name, layer.kind, node->id == 0);
    fml_add_setting(r, "identifiers",
                    fml_list(r->arena, layer.identifiers.items, layer.identifiers.count));
    give_settings(r, node);
}

void fml_read_layers(struct fml_reader *r, const struct tree *layers)
{
    EACH_PAIR (layer, layers)
        read_layer(r, layer);
}
