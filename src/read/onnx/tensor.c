#include "read/onnx/tensor.h"

#include "read/onnx/external_data.h"
#include "read/onnx/numbers.h"
#include "read/shapes.h"

enum element_type onnx_element_type(int64_t element)
{
    static const uint8_t types[] = {ELEMENT_NONE,
                                    ELEMENT_FLOAT32,
                                    ELEMENT_UINT8,
                                    ELEMENT_INT8,
                                    ELEMENT_UINT16,
                                    ELEMENT_INT16,
                                    ELEMENT_INT32,
                                    ELEMENT_INT64,
                                    ELEMENT_STRING,
                                    ELEMENT_BOOL,
                                    ELEMENT_FLOAT16,
                                    ELEMENT_FLOAT64,
                                    ELEMENT_UINT32,
                                    ELEMENT_UINT64,
                                    ELEMENT_COMPLEX64,
                                    ELEMENT_COMPLEX128,
                                    ELEMENT_BFLOAT16,
                                    ELEMENT_FLOAT8_E4M3FN,
                                    ELEMENT_FLOAT8_E4M3FNUZ,
                                    ELEMENT_FLOAT8_E5M2,
                                    ELEMENT_FLOAT8_E5M2FNUZ,
                                    ELEMENT_UINT4,
                                    ELEMENT_INT4,
                                    ELEMENT_NONE /* float4 */,
                                    ELEMENT_NONE /* float8_e8m0 */,
                                    ELEMENT_UINT2,
                                    ELEMENT_INT2};
    return (uint64_t)element < COUNT_OF(types) ? types[element] : ELEMENT_NONE;
}

static struct format format_of(enum element_type element)
{
    return element ? format_of_element(element, (struct loc){0}) : (struct format){0};
}

static struct format declared_format(const struct onnx_value_info *info)
{
    switch (info->type) {
    case ONNX_SEQUENCE_TYPE:
        return format_of(ELEMENT_SEQUENCE);
    case ONNX_MAP_TYPE:
        return format_of(ELEMENT_MAP);
    case ONNX_OPTIONAL_TYPE:
        return format_of(ELEMENT_OPTIONAL);
    default:
        return format_of(onnx_element_type(info->element));
    }
}

static struct shape shape_of(const onnx_integers *dims)
{
    static const int64_t no_dims[1];
    return (struct shape){dims->count ? dims->items : no_dims, (uint32_t)dims->count};
}

void onnx_describe_value(struct findings *findings, struct port *port,
                         const struct onnx_value_info *info)
{
    port->format = declared_format(info);
    if (info->has_shape)
        port_accept_shape(findings, port, shape_of(&info->dims));
}

static struct data *add_data(struct arena *arena, struct port *port, int64_t count)
{
    struct data *data = NEW(arena, struct data);
    *data = (struct data){.count = count, .bytes = UNKNOWN};
    port_add_details(arena, port)->data = data;
    return data;
}

static void keep_values(struct arena *arena, struct data *data, const struct format *format,
                        const struct onnx_tensor *tensor, size_t count)
{
    int64_t integers[VALUES_KEPT];
    double reals[VALUES_KEPT];
    struct onnx_numbers numbers = onnx_numbers_of(tensor);
    for (size_t i = 0; i < count; i++) {
        struct onnx_number number;
        if (!onnx_next_number(&numbers, &number) || (number.integer < 0 && !format->is_signed))
            return;
        integers[i] = larger_of(number.integer, UNKNOWN_VALUE + 1);
        reals[i] = number.real;
    }
    if (format->kind == FORMAT_FLOAT)
        data->reals = (struct reals){arena_copy(arena, reals, count, sizeof *reals), count};
    else
        data->integers =
            (struct integers){arena_copy(arena, integers, count, sizeof *integers), count};
}

void onnx_describe_constant(struct findings *findings, struct port *port,
                            const struct onnx_tensor *tensor)
{
    port->format = format_of(onnx_element_type(tensor->element));
    port_accept_shape(findings, port, shape_of(&tensor->dims));
    if (port->shape.dims && shape_count_from(&port->shape, 0) == UNKNOWN)
        finding_help(node_report(findings, RULE_INVALID_SHAPE, port->node, port->loc,
                                 "the constant '%s' has a dimension of -1", port->node->label),
                     "a constant's sizes are all known");
    struct data *data = add_data(findings->arena, port, UNKNOWN);
    if (tensor->is_sparse || (tensor->is_external && !tensor->external) || !port->format.element)
        return;
    data->source = (struct value_source){onnx_read_values, tensor};
    int64_t count = shape_count_from(&port->shape, 0);
    if (tensor->external)
        data->bytes = tensor->external->length;
    else if (tensor->raw.size)
        data->bytes = (int64_t)tensor->raw.size;
    else
        data->count = onnx_typed_count(tensor);
    if (count != UNKNOWN && count <= VALUES_KEPT &&
        (data->count == count || data->bytes * 8 == count * port->format.width))
        keep_values(findings->arena, data, &port->format, tensor, (size_t)count);
}

static void describe_listed(struct arena *arena, struct port *port,
                            const struct onnx_attribute *attribute, enum element_type element,
                            size_t count)
{
    int64_t size = (int64_t)count;
    port->format = format_of(element);
    port->shape = (struct shape){arena_copy(arena, &size, 1, sizeof size),
                                 attribute->kind >= ONNX_FLOATS ? 1 : 0};
    struct data *data = add_data(arena, port, size);
    if (count > VALUES_KEPT || element == ELEMENT_STRING)
        return;
    if (element == ELEMENT_INT64) {
        int64_t *integers = NEW_ARRAY(arena, int64_t, count);
        for (size_t i = 0; i < count; i++)
            integers[i] = larger_of(attribute->integers.items[i], UNKNOWN_VALUE + 1);
        data->integers = (struct integers){integers, count};
        return;
    }
    double *reals = NEW_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++)
        reals[i] = attribute->floats.items[i];
    data->reals = (struct reals){reals, count};
}

bool onnx_describe_literal(struct findings *findings, struct port *port,
                           const struct onnx_node *node)
{
    struct arena *arena = findings->arena;
    EACH (attribute, node->attributes) {
        const char *name = attribute->name;
        if (str_in_words(name, "value sparse_value") && attribute->tensor)
            onnx_describe_constant(findings, port, attribute->tensor);
        else if (str_in_words(name, "value_int value_ints"))
            describe_listed(arena, port, attribute, ELEMENT_INT64, attribute->integers.count);
        else if (str_in_words(name, "value_float value_floats"))
            describe_listed(arena, port, attribute, ELEMENT_FLOAT32, attribute->floats.count);
        else if (str_in_words(name, "value_string value_strings"))
            describe_listed(arena, port, attribute, ELEMENT_STRING, attribute->strings.count);
        else
            continue;
        return true;
    }
    return false;
}

void onnx_check_declaration(struct findings *findings, struct port *port,
                            const struct onnx_value_info *info)
{
    struct arena *arena = findings->arena;
    const struct node *node = port->node;
    struct format format = declared_format(info);
    struct shape shape = info->has_shape ? shape_of(&info->dims) : (struct shape){0};
    if (format_compare(&format, &port->format) != FORMATS_AGREE) {
        finding_help(node_report(findings, RULE_RESULT_TYPE, node, port->loc,
                                 "the constant '%s' is declared as %s, but its value is %s",
                                 info->name, format.name, port->format.name),
                     "correct the declaration, or remove it");
        port->format = (struct format){0};
    }
    if (shape.rank <= MAX_RANK && shapes_differ(&shape, &port->shape)) {
        finding_help(node_report(findings, RULE_RESULT_SHAPE, node, port->loc,
                                 "the constant '%s' is declared as %s, but its value is %s",
                                 info->name, shape_text(arena, &shape),
                                 shape_text(arena, &port->shape)),
                     "correct the declaration, or remove it");
        port->shape.dims = NULL;
    }
}
