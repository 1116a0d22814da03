/* The arithmetic of a node that no dialect describes, from its tensors and attributes. Such a node
 * is taken to add exactly, and to round its result either way. Images have their channels first. */
#include "infer/bounds.h"

static struct stored_tensor stored_in(const struct port *port)
{
    if (!port)
        return (struct stored_tensor){0};
    return (struct stored_tensor){port_details(port)->data, shape_count_from(&port->shape, 0),
                                  number_type_of(&port->format)};
}

static int64_t pixels_of(const struct shape *image, size_t axes)
{
    return image->rank <= axes || shape_count_from(image, axes) < 1
               ? UNKNOWN
               : shape_count_from(image, 0) / shape_count_from(image, axes);
}

/* True only where both the attributes and the shapes rule it out. */
static bool has_no_padding(const struct node *node, const struct shape *kernel, size_t axes)
{
    EACH (attribute, node->attributes) {
        const struct value *value = &attribute->value;
        bool is_list = value->kind == VALUE_LIST;
        for (uint32_t i = 0; str_after(attribute->name, "pad") && i < (is_list ? value->count : 1);
             i++) {
            const struct value *item = is_list ? &value->items[i] : value;
            if (item->kind != VALUE_INTEGER || item->integer)
                return false;
        }
    }
    for (size_t axis = 0; axis < axes; axis++)
        if (shape_axis(&node_output(node)->shape, axis) >
            shape_axis(&node_input(node)->shape, axis) - shape_axis(kernel, axis) + 1)
            return false;
    return true;
}

static void describe_products(struct arithmetic *a, const struct node *node)
{
    const struct port *weight = node_operand(node, "weight", 1), *input = node_input(node);
    if (!weight || !input || !shape_is_known(&weight->shape) || weight->shape.rank < 2)
        return;
    a->weights = stored_in(weight);
    a->bias = stored_in(node_operand(node, "bias", 2));
    if (!setting_integer(settings_find(&node->hardware.parameters, "HAS_BIAS"), 1))
        a->bias = (struct stored_tensor){0};
    size_t axes = weight->shape.rank - 2;
    a->outputs_first = !weight->transposed;
    a->outputs = weight->shape.dims[weight->transposed];
    a->terms = a->outputs > 0 ? a->weights.count / a->outputs : 0;
    if (!axes)
        return;
    /* In groups, an output's weights do not go through all of the input's channels. */
    a->channels =
        weight->shape.dims[1] == shape_axis(&input->shape, axes) ? weight->shape.dims[1] : 1;
    a->run[0] = pixels_of(&input->shape, axes);
    a->run[1] = pixels_of(&node_output(node)->shape, axes);
    a->footprint.pads = !has_no_padding(node, &weight->shape, axes);
    a->is_opaque = a->run[0] < 1 || a->run[1] < 1;
    if (a->run[0] == 1 && a->terms != a->channels)
        a->channels = 1;
}

static void describe_pool(struct arithmetic *a, const struct node *node)
{
    const struct shape *in = &node_input(node)->shape, *out = &node_output(node)->shape;
    size_t axes = in->rank > 2 ? in->rank - 2 : 1;
    a->run[0] = pixels_of(in, axes);
    a->run[1] = pixels_of(out, axes);
    bool keeps_channels =
        a->run[0] > 0 && a->run[1] > 0 && shape_axis(in, axes) == shape_axis(out, axes);
    a->channels = keeps_channels ? shape_axis(in, axes) : 1;
    a->terms = 1; /* with no accumulator, the number of terms has no effect */
    a->footprint.pads = node_is(node, OP_AVERAGE_POOL);
}

struct arithmetic plain_arithmetic(const struct node *node)
{
    struct arithmetic a = {0};
    if (!node_output(node) || !node->op)
        return a;
    a.result = number_type_of(&node_output(node)->format);
    const struct setting *overflow = settings_find(&node->attributes, "overflow");
    if (overflow && overflow->value.kind == VALUE_STRING &&
        str_equal(overflow->value.text, "saturate"))
        a.result.overflow = OVERFLOW_SATURATES;
    enum transfer transfer = node_input(node) ? node->op->transfer : TRANSFER_UNKNOWN;
    if (transfer == TRANSFER_PRODUCTS)
        describe_products(&a, node);
    if (transfer == TRANSFER_SELECT || transfer == TRANSFER_AVERAGE)
        describe_pool(&a, node);
    const struct setting *axis = settings_find(&node->attributes, "dim");
    a.axis = setting_integer(axis ? axis : settings_find(&node->attributes, "axis"), 0);
    /* These take what they need from a dialect. */
    a.is_opaque |= transfer == TRANSFER_SUM || node_is(node, OP_STREAM_PAD) ||
                   node_is(node, OP_MATRIX_VECTOR) || node_is(node, OP_VECTOR_VECTOR) ||
                   node_is(node, OP_SLIDING_WINDOW) || node_is(node, OP_STREAM_MAX_POOL);
    return a;
}
