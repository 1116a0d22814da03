/* A tensor's type, shape, quantisation and data. */
#include "read/shapes.h"
#include "read/tflite/reader.h"

enum tensor_field {
    TENSOR_SHAPE,
    TENSOR_TYPE,
    TENSOR_BUFFER,
    TENSOR_NAME,
    TENSOR_QUANTISATION,
    TENSOR_IS_VARIABLE,
    TENSOR_SPARSITY,
    TENSOR_SIGNATURE,
    TENSOR_HAS_RANK,
    TENSOR_VARIANTS,
    TENSOR_STORAGE /* TFLite's external buffer, Circle's compression */
};

enum quantisation_field {
    QUANTISATION_MIN,
    QUANTISATION_MAX,
    QUANTISATION_SCALES,
    QUANTISATION_ZERO_POINTS,
    QUANTISATION_DETAILS = 5,
    QUANTISATION_AXIS
};

enum sparsity_field {
    SPARSITY_ORDER,
    SPARSITY_BLOCKS,
    SPARSITY_DIMENSIONS
};

static void open_quantisation(struct tflite_tensor *tensor, struct flat_table table)
{
    flat_vector(table, QUANTISATION_MIN, 4, "a tensor's least values");
    flat_vector(table, QUANTISATION_MAX, 4, "a tensor's greatest values");
    flat_table(table, QUANTISATION_DETAILS, "a tensor's quantisation details");
    tensor->scales = flat_vector(table, QUANTISATION_SCALES, 4, "a tensor's list of scales");
    tensor->zero_points =
        flat_vector(table, QUANTISATION_ZERO_POINTS, 8, "a tensor's list of zero points");
    tensor->quantised_axis = flat_integer(table, QUANTISATION_AXIS, 4, 0);
}

static bool is_sparse(struct flat_table tensor)
{
    const char *what = "a tensor's sparsity";
    struct flat_table table = flat_table(tensor, TENSOR_SPARSITY, what);
    flat_vector(table, SPARSITY_ORDER, 4, what);
    flat_vector(table, SPARSITY_BLOCKS, 4, what);
    struct flat_vector dimensions = flat_vector(table, SPARSITY_DIMENSIONS, FLAT_OFFSET_SIZE, what);
    for (size_t i = 0; i < dimensions.count; i++)
        flat_table_at(dimensions, i);
    return table.file != NULL;
}

static struct bytes buffer_of(const struct tflite_reader *r, const struct tflite_tensor *tensor)
{
    /* Buffer 0 stands for none. */
    bool exists = tensor->buffer > 0 && tensor->buffer < r->buffers.count;
    return exists ? r->buffers.items[tensor->buffer] : (struct bytes){0};
}

static bool has_bad_buffer(const struct tflite_reader *r, const struct tflite_tensor *tensor)
{
    return tensor->buffer > 0 && tensor->buffer >= r->buffers.count;
}

struct tflite_tensor tflite_open_tensor(const struct tflite_reader *r, struct flat_table table)
{
    struct tflite_tensor tensor = {.type = flat_integer(table, TENSOR_TYPE, 1, 0)};
    tensor.name = flat_string(table, TENSOR_NAME, "a tensor's name");
    if (tensor.name && !*tensor.name)
        tensor.name = NULL;
    tensor.buffer = flat_unsigned(table, TENSOR_BUFFER, 4);
    tensor.shape = flat_vector(table, TENSOR_SHAPE, 4, "a tensor's shape");
    tensor.signature = flat_vector(table, TENSOR_SIGNATURE, 4, "a tensor's shape signature");
    tensor.has_rank = flat_unsigned(table, TENSOR_HAS_RANK, 1);
    tensor.is_variable = flat_unsigned(table, TENSOR_IS_VARIABLE, 1);
    flat_vector(table, TENSOR_VARIANTS, FLAT_OFFSET_SIZE, "a tensor's list of variants");
    open_quantisation(&tensor, flat_table(table, TENSOR_QUANTISATION, "a tensor's quantisation"));

    bool is_stored_apart = flat_unsigned(table, TENSOR_STORAGE, r->is_circle ? 1 : 4);
    tensor.is_encoded = is_sparse(table) || is_stored_apart;
    tensor.is_constant = buffer_of(r, &tensor).size > 0 || (is_stored_apart && !r->is_circle) ||
                         has_bad_buffer(r, &tensor);
    return tensor;
}

bool tflite_tensor_is_empty(const struct tflite_tensor *tensor)
{
    for (size_t i = 0; i < tensor->shape.count; i++)
        if (flat_integer_at(tensor->shape, i) == 0)
            return true;
    return false;
}

static void read_shape(struct tflite_reader *r, struct port *port,
                       const struct tflite_tensor *tensor, bool is_constant)
{
    size_t rank = tensor->shape.count;
    if (tensor->signature.count && tensor->signature.count != rank) {
        finding_help(
            node_report(r->findings, RULE_INVALID_SHAPE, port->node, port->loc,
                        "'%s' of '%s' has %zu dimension%s, but its shape signature has %zu",
                        port->name, port->node->label, rank, plural((int64_t)rank),
                        tensor->signature.count),
            "the signature repeats the shape, with -1 for each size that may vary");
        return;
    }
    /* Older writers leave the shape empty both for a scalar and for an unknown rank. */
    if (rank == 0 && !tensor->has_rank && !is_constant)
        return;

    int64_t *dims = flat_integers(r->arena, tensor->shape);
    for (size_t i = 0; i < tensor->signature.count && !is_constant; i++)
        if (flat_integer_at(tensor->signature, i) == UNKNOWN && dims[i] >= 0)
            dims[i] = UNKNOWN;
    port_accept_shape(r->findings, port, (struct shape){.dims = dims, .rank = (uint32_t)rank});
}

static void read_values(struct arena *arena, struct data *data, const struct format *format,
                        struct bytes bytes)
{
    size_t size = (size_t)format->width / 8, count = size ? bytes.size / size : 0;
    if (count == 0 || count > VALUES_KEPT || bytes.size % size)
        return;
    if (format->element == ELEMENT_FLOAT32) {
        double *reals = NEW_ARRAY(arena, double, count);
        for (size_t i = 0; i < count; i++)
            reals[i] = flat_decode_float(bytes.data + i * size);
        data->reals = (struct reals){reals, count};
    } else if (format->element == ELEMENT_BOOL ||
               (format->kind == FORMAT_FIXED && (format->is_signed || size < 8))) {
        int64_t *integers = NEW_ARRAY(arena, int64_t, count);
        for (size_t i = 0; i < count; i++) {
            int64_t integer = flat_decode_integer(bytes.data + i * size, size);
            integers[i] = format->is_signed ? larger_of(integer, UNKNOWN_VALUE + 1)
                                            : integer & ((INT64_C(1) << format->width) - 1);
        }
        data->integers = (struct integers){integers, count};
    }
}

static const struct data *read_data(struct tflite_reader *r, const struct port *port,
                                    const struct tflite_tensor *tensor)
{
    struct data *data = NEW(r->arena, struct data);
    data->count = data->bytes = UNKNOWN;
    struct bytes bytes = buffer_of(r, tensor);
    int64_t bits = count_mul(shape_count_from(&port->shape, 0), port->format.width);
    if (tensor->is_encoded || port->format.width == 0 || has_bad_buffer(r, tensor) ||
        (r->is_compressed && (int64_t)bytes.size * 8 < bits))
        return data;
    data->bytes = (int64_t)bytes.size;
    if (data->bytes * 8 == bits)
        read_values(r->arena, data, &port->format, bytes);
    return data;
}

static const struct quantisation *read_quantisation(struct arena *arena,
                                                    const struct tflite_tensor *tensor)
{
    struct quantisation *quantisation = NEW(arena, struct quantisation);
    double *scales = NEW_ARRAY(arena, double, tensor->scales.count);
    for (size_t i = 0; i < tensor->scales.count; i++)
        scales[i] = flat_float_at(tensor->scales, i);
    quantisation->scales = (struct reals){scales, tensor->scales.count};
    if (tensor->zero_points.count)
        quantisation->zero_points =
            (struct integers){flat_integers(arena, tensor->zero_points), tensor->zero_points.count};
    quantisation->axis = tensor->quantised_axis;
    return quantisation;
}

void tflite_describe(struct tflite_reader *r, struct port *port, const struct tflite_tensor *tensor)
{
    const struct node *node = port->node;
    enum element_type element = tflite_element(r, tensor->type);
    port->format = format_of_element(element, port->loc);
    if (!element)
        finding_help(
            node_report(r->findings, RULE_UNKNOWN_TYPE, node, port->loc,
                        "'%s' of '%s' has the type number %" PRId64 ", which %s does not define",
                        port->name, node->label, tensor->type, r->is_circle ? "Circle" : "TFLite"),
            "the file is damaged, or its schema is newer than this hwgate");
    if (has_bad_buffer(r, tensor))
        finding_help(node_report(r->findings, RULE_INVALID_FIELD, node, port->loc,
                                 "'%s' of '%s' is kept in buffer %" PRIu64 ", which does not exist",
                                 port->name, node->label, tensor->buffer),
                     "there are %zu, numbered from 0", r->buffers.count);

    bool is_constant = node_is(node, OP_CONSTANT);
    read_shape(r, port, tensor, is_constant);
    struct details *details = port_add_details(r->arena, port);
    details->name.text = tensor->name;
    details->data = is_constant ? read_data(r, port, tensor) : NULL;
    details->quantisation = tensor->scales.count ? read_quantisation(r->arena, tensor) : NULL;
}
