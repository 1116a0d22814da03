/* The fields that describe a tensor: dtype, shape, stride, quantisation and views. */
#include "read/fx/reader.h"
#include "read/shapes.h"

/* Those that are not "torch." and the native name. */
static const struct {
    const char *name;
    enum element_type element;
} dtype_names[] = {
    {"torch.float", ELEMENT_FLOAT32},        {"torch.half", ELEMENT_FLOAT16},
    {"torch.double", ELEMENT_FLOAT64},       {"torch.long", ELEMENT_INT64},
    {"torch.quint4x2", ELEMENT_UINT4},       {"torch.complex32", ELEMENT_OTHER},
    {"acc.uint8fused", ELEMENT_UINT8_FUSED}, {"acc.uint4fused", ELEMENT_UINT4_FUSED},
};

enum element_type fx_element(const char *dtype)
{
    for (size_t i = 0; i < COUNT_OF(dtype_names); i++)
        if (str_equal(dtype, dtype_names[i].name))
            return dtype_names[i].element;
    enum element_type element = element_named(str_after(dtype, "torch."));
    return element <= ELEMENT_QINT32 ? element : ELEMENT_NONE;
}

/* A string, or for a node with several results the one in an array that is this result's. */
static const struct tree *string_of(struct fx_reader *r, const struct fx_object *object,
                                    const char *key, int64_t result)
{
    if (result == UNKNOWN)
        return fx_required(r, object, key, JSON_STRING);
    const struct tree *list =
        result ? json_find(object->fields, key) : fx_required(r, object, key, JSON_ARRAY);
    if (!json_is(list, JSON_ARRAY) || result > list->count)
        return NULL;
    if (result == list->count) {
        finding_help(node_report(r->findings, RULE_INVALID_FIELD, object->node, list->loc,
                                 "'%s' in %s has no entry for result %" PRId64, key,
                                 object->subject, result),
                     "give an entry for each result");
        return NULL;
    }
    if (json_is(&list->items[result], JSON_STRING))
        return &list->items[result];
    fx_report_invalid(r, object, key, &list->items[result], "a string for each result");
    return NULL;
}

static struct integers read_sizes(struct fx_reader *r, const struct fx_object *object,
                                  const char *key, const struct tree *text)
{
    struct integers sizes = {0};
    if (!text)
        return sizes;
    bool is_valid = fx_parse_integers(r->arena, text->text, &sizes);
    for (size_t i = 0; i < sizes.count; i++)
        is_valid &= sizes.items[i] >= 0;
    if (is_valid)
        return sizes;
    fx_report_invalid(r, object, key, text, "a list of integers from 0 up, such as \"[2, 16]\"");
    return (struct integers){0};
}

static void read_layout(struct fx_reader *r, struct port *port, const struct fx_object *object,
                        int64_t result)
{
    const struct tree *shape = string_of(r, object, "shape", result);
    struct integers dims = read_sizes(r, object, "shape", shape);
    if (shape && dims.items)
        port_accept_shape(r->findings, port,
                          (struct shape){dims.items, (uint32_t)dims.count, shape->loc});

    /* An operand need not repeat the strides of its producer. */
    if (!port->is_output && !json_find(object->fields, "stride"))
        return;
    const struct tree *stride = string_of(r, object, "stride", result);
    struct details *details = port_add_details(r->arena, port);
    details->strides = read_sizes(r, object, "stride", stride);
    if (stride)
        details->strides_loc = stride->loc;
}

static void read_quantisation(struct fx_reader *r, struct port *port,
                              const struct fx_object *object)
{
    const struct tree *scheme = fx_optional(r, object, "qscheme", JSON_STRING);
    if (scheme && str_after(scheme->text, "torch.per_channel"))
        return;
    const struct tree *scale = fx_required(r, object, "q_scale", JSON_REAL);
    const struct tree *zero_point = fx_required(r, object, "q_zero_point", JSON_INTEGER);
    if (!scale || !zero_point)
        return;

    double *real = NEW(r->arena, double);
    struct value written = tree_scalar_value(scale);
    int64_t *integer = NEW(r->arena, int64_t);
    *integer = tree_scalar_value(zero_point).integer;
    struct quantisation *quantisation = NEW(r->arena, struct quantisation);
    *quantisation = (struct quantisation){scale->loc, .zero_points = {integer, 1}};
    if (value_real(&written, real))
        quantisation->scales = (struct reals){real, 1};
    port_add_details(r->arena, port)->quantisation = quantisation;
}

static void read_type(struct fx_reader *r, struct port *port, const struct fx_object *object,
                      int64_t result)
{
    const struct tree *dtype = string_of(r, object, "dtype", result);
    if (!dtype)
        return;
    enum element_type element = fx_element(dtype->text);
    port->format = format_of_element(element, dtype->loc);
    if (!element)
        finding_help(node_report(r->findings, RULE_UNKNOWN_TYPE, object->node, dtype->loc,
                                 "%s has the unknown dtype '%s'", object->subject, dtype->text),
                     "write it as PyTorch prints it, such as torch.float32");
    bool is_quantised =
        element_in(element, ELEMENT_BIT(QINT8) | ELEMENT_BIT(QUINT8) | ELEMENT_BIT(QINT32));
    if (is_quantised && (port->is_output || json_find(object->fields, "q_scale")))
        read_quantisation(r, port, object);
}

void fx_describe(struct fx_reader *r, struct port *port, const struct fx_object *object)
{
    if (port->is_output || json_find(object->fields, "dtype"))
        read_type(r, port, object, UNKNOWN);
    if (port->is_output || json_find(object->fields, "shape"))
        read_layout(r, port, object, UNKNOWN);
}

struct view *fx_read_view(struct fx_reader *r, const struct fx_object *object)
{
    struct view *view = NEW(r->arena, struct view);
    view->loc = object->loc;
    bool is_view = json_is_true(object->fields, "is_tensor_view");
    const struct tree *buffer = is_view ? fx_required(r, object, "alloc", JSON_STRING)
                                        : fx_optional(r, object, "alloc", JSON_STRING);
    if (buffer)
        view->buffer = (struct word){buffer->text, buffer->loc};
    const struct tree *offset = json_find(object->fields, "offset");
    if (is_view)
        view->offset =
            read_sizes(r, object, "offset", fx_required(r, object, "offset", JSON_STRING));
    else if (offset)
        finding_help(node_report(r->findings, RULE_INVALID_FIELD, object->node, offset->loc,
                                 "%s has an 'offset', but is no tensor view", object->subject),
                     "set 'is_tensor_view' to true, or remove the offset");
    return view;
}

size_t fx_result_count(const struct tree *node)
{
    const struct tree *dtypes = json_find(node, "dtype");
    return json_is(dtypes, JSON_ARRAY) && dtypes->count ? dtypes->count : 1;
}

/* The views of the node's results, side by side. Sets *count to how many there are. */
static const struct tree *output_views(struct fx_reader *r, const struct fx_object *object,
                                       const struct tree *views, bool is_listed, size_t *count)
{
    *count = 0;
    if (!json_is(views, is_listed ? JSON_ARRAY : JSON_OBJECT)) {
        fx_report_invalid(r, object, "out_memref", views,
                          is_listed ? "an array with a view for each result"
                                    : "an object, the view of its one result");
        return NULL;
    }
    *count = is_listed ? views->count : 1;
    if (*count < object->node->outputs.count)
        finding_help(node_report(r->findings, RULE_INVALID_FIELD, object->node, views->loc,
                                 "'out_memref' in %s has no view for result %zu", object->subject,
                                 *count),
                     "give a view for each result");
    return is_listed ? views->items : views;
}

void fx_describe_results(struct fx_reader *r, struct node *node, const struct fx_object *object)
{
    bool is_listed = json_is(json_find(object->fields, "dtype"), JSON_ARRAY);
    const struct tree *stated = json_find(json_find(object->fields, "kwargs"), "out_memref");
    size_t view_count = 0;
    const struct tree *views =
        stated ? output_views(r, object, stated, is_listed, &view_count) : NULL;

    for (size_t i = 0; i < node->outputs.count; i++) {
        struct port *result = &node->outputs.items[i];
        int64_t index = is_listed ? (int64_t)i : UNKNOWN;
        read_type(r, result, object, index);
        if (!stated) {
            read_layout(r, result, object, index);
        } else if (i < view_count && !json_is(&views[i], JSON_OBJECT)) {
            fx_report_invalid(r, object, "out_memref", &views[i], "an object for each result");
        } else if (i < view_count) {
            struct fx_object view = {&views[i], node,
                                     str_format(r->arena, "the output view of %s", object->subject),
                                     views[i].loc};
            read_layout(r, result, &view, UNKNOWN);
            port_add_details(r->arena, result)->view = fx_read_view(r, &view);
        }
    }
}
