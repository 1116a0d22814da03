/* How each layer computes, from the templates in hls4ml's nnet_utils. */
#include <math.h>

#include "dialects/hls4ml/dialect.h"

/* The ends of their tables, which cover inputs up to 8, or up to 4 for tanh. */
static const struct table {
    const char *name;
    double low, high;
} tables[] = {{"SIGMOID", 0, 0.9997},
              {"TANH", -0.9997, 0.9997},
              {"SOFTSIGN", -0.8889, 0.8889},
              {"SOFTPLUS", 0, 8.001}};

static struct stored_tensor one_value(struct arena *arena, double value, struct number_type type)
{
    struct data data = {.count = 1, .reals = {arena_copy(arena, &value, 1, sizeof value), 1}};
    return (struct stored_tensor){arena_copy(arena, &data, 1, sizeof data), 1, type};
}

static void describe_activation(struct arena *arena, struct arithmetic *a, const struct node *node)
{
    struct number_type param = hls_type(node, "param_t"), table = hls_type(node, "table_t");
    double value = hls_real(node, "activ_param", NAN);
    a->transfer = TRANSFER_RECTIFY;
    if (hls_word_is(node, "activation", "LINEAR")) {
        a->transfer = TRANSFER_COPY;
    } else if (hls_word_is(node, "activation", "THRESHOLDEDRELU") && param.held.is_known &&
               isfinite(value)) {
        wide_integer knee =
            step_overflowed(real_rounded(value, param.fraction, param.rounding), &param);
        a->knee = ldexp((double)knee, -param.fraction);
    } else if (hls_word_is(node, "activation", "LEAKYRELU LEAKY_RELU") && isfinite(value)) {
        a->weights = one_value(arena, value, param);
    } else if (hls_word_is(node, "activation", "PRELU")) {
        a->weights = hls_stored(arena, node, "param");
        a->is_opaque = !a->weights.data;
    } else if (hls_word_is(node, "activation", "ELU") && !(value < 0 || value > 1) &&
               table.held.low < 0 && table.width > table.fraction) {
        a->low = -1;
    } else if (hls_word_is(node, "activation", "HARD_SIGMOID HARD_TANH")) {
        a->transfer = TRANSFER_BOUNDED;
        a->low = hls_word_is(node, "activation", "HARD_TANH") ? -1 : 0;
        a->high = 1;
    } else if (!hls_word_is(node, "activation", "RELU")) {
        a->transfer = TRANSFER_BOUNDED;
        a->accumulator = table;
        a->is_opaque = true;
        for (size_t i = 0; i < COUNT_OF(tables); i++) {
            if (hls_word_is(node, "activation", tables[i].name)) {
                a->low = tables[i].low;
                a->high = tables[i].high;
                a->is_opaque = !table.held.is_known;
            }
        }
    }
}

/* Whether a sum of 1 and of up to that many terms, none above 1, stays at 1 or more. */
static bool holds_count(const struct number_type *type, int64_t count)
{
    int bits = type->width - type->fraction - type->is_signed;
    return type->held.is_known && type->fraction >= 0 && count > 0 &&
           bits > (type->overflow == OVERFLOW_SATURATES ? 0 : ceil_log2(count));
}

/* The largest exponential is 1 and the sum is no less, so the inverse is at most 1, provided that
 * the sum does not wrap and its table has an entry for 1. */
static void describe_softmax(struct arithmetic *a, const struct node *node)
{
    struct number_type sum = hls_type(node, "inv_inp_t"), exp = hls_type(node, "exp_table_t");
    struct number_type accumulator = hls_type(node, "accum_t");
    int64_t entries = hls_count(node, "inv_table_size", hls_count(node, "table_size", UNKNOWN));
    int integer = sum.width - sum.fraction;
    int64_t classes = shape_count_from(&node_input(node)->shape, 0);
    bool holds_sum = holds_count(&sum, classes) && holds_count(&accumulator, classes);
    a->transfer = TRANSFER_BOUNDED;
    a->high = 1;
    a->is_opaque = !hls_word_is(node, "implementation", "STABLE") || !holds_sum || entries < 1 ||
                   integer > ceil_log2(entries) || exp.width - exp.fraction <= exp.is_signed;
    if (hls_count(node, "skip", 0))
        *a = (struct arithmetic){TRANSFER_COPY, .result = a->result};
}

static struct footprint footprint_of(const struct node *node, bool pads_with_zeros)
{
    struct image_window window = hls_window(node);
    struct footprint footprint = {
        pads_with_zeros && (window.margin[DOWN] || window.margin[ACROSS] ||
                            hls_count(node, "pad_bottom", 0) || hls_count(node, "pad_right", 0))};
    for (enum image_axis axis = DOWN; axis <= ACROSS; axis++) {
        footprint.before[axis] = window.margin[axis];
        footprint.size[axis] = hls_side(node_input(node), axis);
        footprint.span[axis] =
            hls_kind_of(node) == HLS_PADDING || hls_kind_of(node) == HLS_GLOBAL_POOL
                ? 0
                : window.kernel[axis];
        footprint.stride[axis] = window.stride[axis];
    }
    return footprint;
}

static void describe_products(struct arena *arena, struct arithmetic *a, const struct node *node)
{
    a->accumulator = hls_type(node, "accum_t");
    a->weights = hls_stored(arena, node, "weight");
    a->bias = hls_stored(arena, node, "bias");
    a->terms = hls_terms(node);
    a->outputs = hls_outputs(node);
    a->is_depthwise = hls_kind_of(node) == HLS_DEPTHWISE;
    a->outputs_first = hls_count(node, "_weights_transposed", 0) && !a->is_depthwise;
    if (hls_kind_of(node) == HLS_DENSE)
        a->channels = a->terms;
    else
        a->footprint = footprint_of(node, true);
    /* Distributed arithmetic adds exactly, in types of its own. */
    a->is_opaque =
        !a->accumulator.held.is_known || hls_word_is(node, "strategy", "DISTRIBUTED_ARITHMETIC");
}

/* hls4ml gives every input the model's default type, so that says nothing of its range. Nor does
 * a type from its bit-exact pass: HGQ fits each type to the data, and its model wraps as the
 * hardware does. */
static bool has_own_precision(const struct graph *graph, const struct node *input,
                              const struct number_type *type)
{
    struct number_type usual = hls_type_named(hls_word(graph_node(graph, 0), "DefaultPrecision"));
    return hls_type(input, "Precision").held.is_known &&
           !hls_count(input, "bit_exact_transformed", 0) &&
           (usual.width != type->width || usual.fraction != type->fraction ||
            usual.is_signed != type->is_signed);
}

struct arithmetic hls_arithmetic(struct arena *arena, const struct graph *graph,
                                 const struct node *node)
{
    struct arithmetic a = {.result = hls_type(node, "result_t")};
    switch (hls_kind_of(node)) {
    case HLS_INPUT:
        a.is_nominal = !has_own_precision(graph, node, &a.result);
        break;
    case HLS_DENSE:
    case HLS_CONVOLUTION:
    case HLS_DEPTHWISE:
        describe_products(arena, &a, node);
        break;
    case HLS_POOL:
    case HLS_GLOBAL_POOL:
        a.accumulator = hls_type(node, "accum_t");
        a.terms = hls_terms(node);
        a.footprint = footprint_of(node, node_is(node, OP_AVERAGE_POOL));
        a.is_opaque =
            !a.accumulator.held.is_known || hls_word_is(node, "data_format", "CHANNELS_FIRST");
        break;
    case HLS_PADDING:
        a.footprint = footprint_of(node, true);
        a.is_opaque = hls_word_is(node, "data_format", "CHANNELS_FIRST");
        break;
    case HLS_ACTIVATION:
        describe_activation(arena, &a, node);
        break;
    case HLS_SOFTMAX:
        describe_softmax(&a, node);
        break;
    case HLS_NORMALISATION:
        a.transfer = TRANSFER_SCALE;
        a.weights = hls_stored(arena, node, "scale");
        a.bias = hls_stored(arena, node, "bias");
        break;
    case HLS_MERGE:
        a.transfer = hls_word_is(node, "op", "AVERAGE") ? TRANSFER_MEAN : TRANSFER_UNKNOWN;
        break;
    case HLS_CONCATENATE:
        a.axis = setting_integer(hls_setting(node, "axis"), -1);
        break;
    case HLS_CLONE: {
        const struct value *first = hls_value_for(node_output(node), "result_t");
        a.result = hls_type_named(first && first->kind == VALUE_STRING ? first->text : "");
        break;
    }
    default:
        break;
    }
    return a;
}
