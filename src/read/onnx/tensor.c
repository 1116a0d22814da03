#include "read/onnx/tensor.h"

#include "read/onnx/external_data.h"
#include "read/onnx/numbers.h"
#include "read/shapes.h"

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

static void report_unknown_type(struct findings *findings, const struct port *port,
                                const char *name, int64_t element)
{
    finding_help(node_report(findings, RULE_UNKNOWN_TYPE, port->node, port->loc,
                             "the tensor '%s' has the type number %" PRId64
                             ", which ONNX does not define",
                             name, element),
                 "the file is damaged, or its schema is newer than this hwgate");
}

void onnx_describe_value(struct findings *findings, struct port *port,
                         const struct onnx_value_info *info)
{
    port->format = declared_format(info);
    if (!port->format.element && info->element != ONNX_UNDEFINED)
        report_unknown_type(findings, port, info->name, info->element);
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

/* Elements of under 32 bits lie in int32_data, whose entries can hold more than they do. */
static void measure_typed_data(struct findings *findings, const struct port *port,
                               struct data *data, const struct onnx_tensor *tensor)
{
    int64_t entries = onnx_typed_count(tensor), misfit;
    if (port->format.width > 0 && port->format.width < 8 && 8 % port->format.width == 0)
        data->bytes = entries;
    else if (element_in(port->format.element, ELEMENT_BIT(COMPLEX64) | ELEMENT_BIT(COMPLEX128)))
        data->bytes = entries * port->format.width / 16;
    else
        data->count = entries;
    if (port->format.kind == FORMAT_FIXED && onnx_has_oversized_entry(tensor, &misfit))
        finding_help(node_report(findings, RULE_CONSTANT_RANGE, port->node, port->loc,
                                 "the constant '%s' has the value %" PRId64
                                 ", which %s cannot hold",
                                 port->node->label, misfit, port->format.name),
                     "correct the type or the data");
}

void onnx_describe_constant(struct findings *findings, struct port *port,
                            const struct onnx_tensor *tensor)
{
    port->format = format_of(onnx_element_type(tensor->element));
    if (!port->format.element)
        report_unknown_type(findings, port, port->node->label, tensor->element);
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
        measure_typed_data(findings, port, data, tensor);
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
                                 attribute->kind >= KIND_FLOATS ? 1 : 0};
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
