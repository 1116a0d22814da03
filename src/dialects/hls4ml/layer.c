#include "dialects/hls4ml/layer.h"

#include <strings.h>

static const struct hls_layer {
    enum hls_kind kind;
    const char *op; /* NULL where an attribute tells */
    const char *classes;
} layers[] = {
    {HLS_UNKNOWN, "custom", ""},
    {HLS_INPUT, "placeholder", ""},
    {HLS_ALIAS, "reshape", ""},
    {HLS_DENSE, "matrix_vector", "Dense"},
    {HLS_CONVOLUTION, "conv2d", "Conv1D Conv2D PointwiseConv1D PointwiseConv2D Conv2DBatchnorm"},
    {HLS_DEPTHWISE, "conv2d", "DepthwiseConv1D DepthwiseConv2D"},
    {HLS_POOL, NULL, "Pooling1D Pooling2D"},
    {HLS_GLOBAL_POOL, NULL, "GlobalPooling1D GlobalPooling2D"},
    {HLS_PADDING, "stream_pad", "ZeroPadding1D ZeroPadding2D"},
    {HLS_ACTIVATION, "cast", "Activation ParametrizedActivation HardActivation PReLU"},
    {HLS_SOFTMAX, "softmax", "Softmax"},
    {HLS_NORMALISATION, "channelwise", "BatchNormalization ApplyAlpha"},
    {HLS_MERGE, NULL, "Merge"},
    {HLS_CONCATENATE, "stream_concat", "Concatenate"},
    {HLS_CLONE, "fork", "Clone"},
    {HLS_REPACK, "width_converter", "Repack"},
    {HLS_TRANSPOSE, "shuffle", "Transpose"},
    {HLS_RESIZE, "stream_resample", "Resize"},
    {HLS_CROP, "stream_resample", "Cropping1D Cropping2D"},
    {HLS_BROADCAST, "stream_resample", "Broadcast"},
};

static const struct hls_layer *layer_for(const struct node *node)
{
    const char *name = node->op_name.text;
    if (node_is(node, OP_PLACEHOLDER))
        return &layers[HLS_INPUT];
    if (!name || node->op || node->hardware.module.text)
        return NULL;
    if (node->implicit)
        return &layers[HLS_ALIAS];
    for (size_t i = 0; i < COUNT_OF(layers); i++)
        if (*name && str_in_words(name, layers[i].classes))
            return &layers[i];
    return &layers[HLS_UNKNOWN];
}

static const char *operator_of(const struct node *node, const struct hls_layer *layer)
{
    static const char *const merges[][2] = {{"ADD", "add"},
                                            {"SUBTRACT", "sub"},
                                            {"MULTIPLY", "mul"},
                                            {"MAXIMUM", "maximum"},
                                            {"MINIMUM", "minimum"}};
    if (layer->op)
        return layer->op;
    if (layer->kind != HLS_MERGE)
        return hls_word_is(node, "pool_op", "MAX") ? "max_pool2d" : "avg_pool2d";
    for (size_t i = 0; i < COUNT_OF(merges); i++)
        if (hls_word_is(node, "op", merges[i][0]))
            return merges[i][1];
    return "stream_join";
}

void hls_identify_layers(struct findings *findings, struct model *model)
{
    struct map ops = {.arena = findings->arena};
    ops_index(&ops);
    EACH_NODE (node, model->graphs.items[0]) {
        const struct hls_layer *layer = layer_for(node);
        node->hardware.layer = layer;
        node->hardware.is_generated = layer && node_is_hardware(node);
        if (layer)
            node->op = map_get(&ops, operator_of(node, layer));
    }
}

enum hls_kind hls_kind_of(const struct node *node)
{
    const struct hls_layer *layer = node->hardware.layer;
    return layer ? layer->kind : HLS_UNKNOWN;
}

const struct setting *hls_setting(const struct node *node, const char *name)
{
    const struct setting *setting =
        settings_find(node->implicit ? &node->attributes : &node->hardware.parameters, name);
    return setting && !setting->rejected && setting->value.kind != VALUE_NULL ? setting : NULL;
}

struct loc hls_loc(const struct node *node, const char *name)
{
    const struct setting *setting = hls_setting(node, name);
    return setting ? setting->loc : node->name.loc;
}

int64_t hls_count(const struct node *node, const char *name, int64_t fallback)
{
    const struct setting *setting = hls_setting(node, name);
    int64_t count = setting_integer(setting, UNKNOWN);
    return !setting ? fallback : count < 0 || count > INT32_MAX ? UNKNOWN : count;
}

const char *hls_word(const struct node *node, const char *name)
{
    const struct setting *setting = hls_setting(node, name);
    return setting && setting->value.kind == VALUE_STRING ? setting->value.text : "";
}

bool hls_word_is(const struct node *node, const char *name, const char *upper_case_words)
{
    const char *word = hls_word(node, name);
    for (const char *at = upper_case_words; *at; at += strspn(at, " ")) {
        size_t size = strcspn(at, " ");
        if (strncasecmp(word, at, size) == 0 && !word[size])
            return true;
        at += size;
    }
    return false;
}

double hls_real(const struct node *node, const char *name, double fallback)
{
    const struct setting *setting = hls_setting(node, name);
    double number;
    return setting && value_real(&setting->value, &number) ? number : fallback;
}

const struct value *hls_value_for(const struct port *output, const char *name)
{
    const struct setting *setting = hls_setting(output->node, name);
    size_t index = (size_t)(output - output->node->outputs.items);
    if (!setting || setting->value.kind != VALUE_LIST)
        return setting ? &setting->value : NULL;
    return index < setting->value.count ? &setting->value.items[index] : NULL;
}

struct hls_project hls_project_of(const struct graph *graph)
{
    const struct node *first = graph_node(graph, 0);
    if (!first)
        return (struct hls_project){""};
    bool is_known = hls_word_is(first, "Backend", "VITIS VIVADO VIVADOACCELERATOR") &&
                    hls_word_is(first, "IOType", "IO_STREAM IO_PARALLEL");
    return (struct hls_project){hls_word(first, "Backend"), is_known,
                                hls_word_is(first, "Backend", "VITIS"),
                                is_known && hls_word_is(first, "IOType", "IO_STREAM")};
}

struct image_window hls_window(const struct node *node)
{
    bool is_pool = hls_kind_of(node) == HLS_POOL;
    return (struct image_window){
        {hls_count(node, is_pool ? "pool_height" : "filt_height", 1),
         hls_count(node, is_pool ? "pool_width" : "filt_width", 1)},
        {hls_count(node, "stride_height", 1), hls_count(node, "stride_width", 1)},
        {1, 1},
        {hls_count(node, "pad_top", 0), hls_count(node, "pad_left", 0)}};
}

int64_t hls_terms(const struct node *node)
{
    struct image_window window = hls_window(node);
    int64_t area = count_mul(window.kernel[DOWN], window.kernel[ACROSS]);
    switch (hls_kind_of(node)) {
    case HLS_DENSE:
        return hls_count(node, "n_in", UNKNOWN);
    case HLS_CONVOLUTION:
        return count_mul(area, hls_count(node, "n_chan", UNKNOWN));
    case HLS_GLOBAL_POOL:
        return shape_count_from(&node_input(node)->shape, 1);
    default:
        return area;
    }
}

int64_t hls_outputs(const struct node *node)
{
    return hls_count(node,
                     hls_kind_of(node) == HLS_DENSE       ? "n_out"
                     : hls_kind_of(node) == HLS_DEPTHWISE ? "n_chan"
                                                          : "n_filt",
                     UNKNOWN);
}

int64_t hls_side(const struct port *port, enum image_axis axis)
{
    return shape_axis(&port->shape, axis == DOWN ? 2 : 1);
}

const char *hls_config_key(struct arena *arena, const struct node *node, const char *key)
{
    return str_format(arena, "config['LayerName']['%s']['%s']", node->label, key);
}
