#include "dialects/finn/arithmetic.h"

#include "dialects/finn/constants.h"
#include "dialects/finn/datatype.h"
#include "dialects/finn/layer.h"
#include "dialects/finn/neighbours.h"
#include "flow/model/access.h"

bool weights_can_change(const struct node *node)
{
    /* The driver loads external weights from the model, where it has them. */
    return layer_integer(node, "runtime_writeable_weights", 0) ||
           layer_integer(node, "dynamic_input", 0) || layer_integer(node, "mlo_max_iter", 0) ||
           (str_equal(layer_word(node, "mem_mode", ""), "external") &&
            !stored_statistics(node, WEIGHTS)->sums.items);
}

static struct number_type integer_type(struct format format)
{
    return (struct number_type){finn_type_range(&format), format.width, 0, format.is_signed,
                                .loc = format.loc};
}

static struct stored_tensor stored_at(struct arena *arena, const struct node *node, size_t index,
                                      const char *key)
{
    if (index >= node->inputs.count || weights_can_change(node))
        return (struct stored_tensor){0};
    const struct port *input = &node->inputs.items[index];
    return (struct stored_tensor){port_details(input)->data, shape_count_from(&input->shape, 0),
                                  integer_type(layer_type(arena, node, key))};
}

static void describe_thresholds(struct arena *arena, struct arithmetic *a, const struct node *node,
                                size_t index)
{
    const struct shape *shape = &node->inputs.items[index].shape;
    a->thresholds = stored_at(arena, node, index, "weightDataType");
    a->steps = shape->rank == 2 ? shape_axis(shape, 0) : UNKNOWN;
    bool is_sign = a->steps == 1 && str_equal(node_output(node)->format.name, "BIPOLAR");
    a->first_level = is_sign ? -1 : layer_integer(node, "ActVal", 0);
    a->level_step = is_sign ? 2 : 1;
}

static void describe_unit(struct arena *arena, struct arithmetic *a, const struct node *node)
{
    a->is_depthwise = a->outputs_first = layer_is(node, LAYER_VVAU);
    a->outputs = layer_integer(node, a->is_depthwise ? "Channels" : "MH", UNKNOWN);
    a->terms = layer_product(node, a->is_depthwise ? "Kernel" : "MW");
    a->channels = a->is_depthwise ? a->outputs : a->terms;
    if (!layer_integer(node, "binaryXnorMode", 0) && !unit_counts_matches(node))
        a->weights = stored_at(arena, node, 1, "weightDataType");
    a->accumulator =
        integer_type(layer_setting(node, "accDataType") ? layer_type(arena, node, "accDataType")
                                                        : finn_type_named(arena, "INT32"));
    if (node->inputs.count > 2)
        describe_thresholds(arena, a, node, 2);
}

static enum transfer transfer_named(const char *name)
{
    static const struct {
        const char *stem;
        enum transfer transfer;
    } stems[] = {{"Add", TRANSFER_ADD},
                 {"Sub", TRANSFER_SUBTRACT},
                 {"Mul", TRANSFER_MULTIPLY},
                 {"Max", TRANSFER_MAXIMUM}};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        const char *rest = str_after(name, stems[i].stem);
        if (rest && (!*rest || *rest == '_'))
            return stems[i].transfer;
    }
    return TRANSFER_UNKNOWN;
}

static void describe_channelwise(struct arena *arena, struct arithmetic *a, const struct node *node)
{
    const char *function = layer_word(node, "Func", "");
    bool adds = str_equal(function, "add");
    static const double one = 1, zero = 0;
    static const struct data ones = {.count = 1, .reals = {&one, 1}},
                             zeros = {.count = 1, .reals = {&zero, 1}};
    struct stored_tensor neutral = {adds ? &ones : &zeros, 1, number_type_fixed(1, 0, false)};
    struct stored_tensor stored = stored_at(arena, node, 1, "paramDataType");
    a->transfer = adds || str_equal(function, "mul") ? TRANSFER_SCALE : TRANSFER_UNKNOWN;
    a->weights = adds ? neutral : stored;
    a->bias = adds ? stored : neutral;
}

static void describe_image(struct arithmetic *a, const struct node *node)
{
    const struct library_schedule *known = node->hardware.schedule;
    bool is_window = layer_is(node, LAYER_WINDOW);
    a->footprint.pads = !is_window;
    for (enum image_axis axis = DOWN; known && axis <= ACROSS; axis++) {
        a->footprint.before[axis] = known->window.margin[axis];
        a->footprint.size[axis] =
            layer_is(node, LAYER_PADDING) ? shape_axis(&node_input(node)->shape, 2 - axis) : 1;
        a->footprint.span[axis] = is_window ? count_add(window_reach(&known->window, axis), 1) : 0;
        a->footprint.stride[axis] = known->window.stride[axis];
    }
}

static void describe_layer(struct arena *arena, struct arithmetic *a, const struct node *node)
{
    switch (layer_of(node)->kind) {
    case LAYER_MVAU:
    case LAYER_VVAU:
        describe_unit(arena, a, node);
        break;
    case LAYER_THRESHOLDING:
        a->transfer = TRANSFER_THRESHOLD;
        if (node->inputs.count > 1)
            describe_thresholds(arena, a, node, 1);
        break;
    case LAYER_CHANNELWISE:
        describe_channelwise(arena, a, node);
        break;
    case LAYER_ADD:
        a->transfer = TRANSFER_ADD;
        break;
    case LAYER_ELTWISE:
        a->transfer = transfer_named(layer_word(node, "eltwiseOp", ""));
        break;
    case LAYER_ELEMENTWISE: {
        bool is_left = str_equal(layer_word(node, "lhs_style", ""), "const");
        a->transfer = transfer_named(str_after(node->op_name.text, "Elementwise"));
        a->weights = stored_at(arena, node, !is_left, is_left ? "lhs_dtype" : "rhs_dtype");
        break;
    }
    case LAYER_WINDOW:
    case LAYER_PADDING:
    case LAYER_PIXEL_PADDING:
        describe_image(a, node);
        break;
    case LAYER_POOL:
        a->channels = layer_integer(node, "Channels", 1);
        a->transfer = str_equal(layer_word(node, "Function", "MaxPool"), "MaxPool")
                          ? TRANSFER_SELECT
                          : TRANSFER_UNKNOWN;
        break;
    case LAYER_GLOBAL_POOL:
        a->terms = count_mul(shape_axis(&node_input(node)->shape, 1),
                             shape_axis(&node_input(node)->shape, 2));
        a->is_opaque = node_input(node)->shape.rank != 4;
        break;
    default:
        break;
    }
}

void finn_derive_arithmetic(struct arena *arena, struct node *node)
{
    struct arithmetic a = {.has_own_rule = true, .axis = -1};
    a.is_opaque = !node_input(node) || !node_output(node);
    if (!a.is_opaque) {
        a.result = integer_type(node_output(node)->format);
        describe_layer(arena, &a, node);
    }
    node->hardware.arithmetic = arena_copy(arena, &a, 1, sizeof a);
}
