/* A tensor's data, quantisation, strides, view and name fit its shape and its graph. */
#include <math.h>

#include "rules/checker.h"

struct survey {
    struct checker *c;
    struct arena scratch;
    struct map nodes, tensors;        /* by name; filled when first needed */
    const struct node **first_reader; /* of each node; likewise */
};

static const struct node *first_reader(struct survey *s, const struct node *producer)
{
    if (!s->first_reader) {
        s->first_reader = NEW_ARRAY(&s->scratch, const struct node *, s->c->graph->nodes.count);
        EACH_NODE (node, s->c->graph)
            EACH_INPUT (input, node)
                if (input->producer && !s->first_reader[input->producer->node->id])
                    s->first_reader[input->producer->node->id] = node;
    }
    return s->first_reader[producer->id];
}

/* Where the file has no node for a tensor, the finding goes to the first that reads it. */
static struct finding *PRINTF_LIKE(5, 6)
    report(struct survey *s, enum rule rule, const struct port *port, struct loc loc,
           const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *fault = str_vformat(&s->scratch, format, args);
    va_end(args);
    const struct node *node = port->node;
    if (node->position == NO_POSITION)
        return REPORT(s->c, rule, first_reader(s, node), loc, "'%s' %s", node->label, fault);
    return REPORT(s->c, rule, node, loc, "'%s' of '%s' %s", port->name, node->label, fault);
}

static void list(struct survey *s, const struct port *port, struct loc loc, const char *reason)
{
    const struct node *node = port->node;
    UNCHECKED(s->c, CHECK_SHAPES, node->position == NO_POSITION ? first_reader(s, node) : node, loc,
              "%s", reason);
}

static const struct format *element_format(const struct survey *s, const struct port *port)
{
    return port->format.element && !format_rival(s->c->doubts, port) ? &port->format : NULL;
}

static void check_values(struct survey *s, const struct port *port, const struct data *data)
{
    const struct format *format = element_format(s, port);
    const char *misfit = NULL;
    EACH (value, data->integers)
        if (format && !misfit && !element_holds(format, (double)*value))
            misfit = str_format(&s->scratch, "%" PRId64, *value);
    struct reals reals = data->many.items ? data->many : data->reals;
    EACH (value, reals)
        if (format && !misfit && !element_holds(format, *value))
            misfit = str_format(&s->scratch, "%.15g", *value);
    if (misfit)
        finding_help(report(s, RULE_CONSTANT_RANGE, port, data->loc,
                            "has the value %s, which %s cannot hold", misfit, format->name),
                     "correct the type or the data");
}

static void check_data(struct survey *s, const struct port *port, const struct data *data)
{
    int64_t count =
        shape_is_trusted(s->c->doubts, port) ? shape_count_from(&port->shape, 0) : UNKNOWN;
    int64_t bits = element_format(s, port) ? port->format.width : 0;
    if (counts_differ(data->count, count)) {
        finding_help(report(s, RULE_CONSTANT_SIZE, port, data->loc,
                            "holds %" PRId64 " element%s, but its shape %s has %" PRId64,
                            data->count, plural(data->count), shape_text(&s->scratch, &port->shape),
                            count),
                     "correct the shape or the data");
        return;
    }
    if (data->bytes == UNKNOWN || count == UNKNOWN || bits == 0) {
        if (data->count == UNKNOWN || count == UNKNOWN)
            list(s, port, data->loc,
                 "a constant's data is sparse, compressed or not in the file, or its shape is not "
                 "known, so its size was not checked");
        return;
    }
    /* Elements under a byte are packed. TFLite may give them a byte each instead. */
    int64_t bytes =
        bits < 8 ? count_ceil_div(count_mul(count, bits), 8) : count_mul(count, bits / 8);
    bool may_be_unpacked = bits < 8 && !s->c->graph->model->onnx_opset;
    if (data->bytes != bytes && !(may_be_unpacked && data->bytes == count))
        finding_help(
            report(s, RULE_CONSTANT_SIZE, port, data->loc,
                   "holds %" PRId64 " byte%s, but %s %s takes %s", data->bytes, plural(data->bytes),
                   port->format.name, shape_text(&s->scratch, &port->shape),
                   bytes == UNKNOWN ? "far more" : str_format(&s->scratch, "%" PRId64, bytes)),
            "correct the type, the shape or the data");
}

/* Converters give a scale of 0 to a channel whose weights are all 0. */
static void check_quantisation_values(struct survey *s, const struct port *port,
                                      const struct quantisation *quantisation)
{
    EACH (scale, quantisation->scales) {
        if (*scale >= 0 && isfinite(*scale))
            continue;
        finding_help(report(s, RULE_INVALID_QUANTISATION, port, quantisation->loc,
                            "has the scale %.9g", *scale),
                     "a scale is the step between two values, so it is finite and not negative");
        break;
    }
    const struct format *format = element_format(s, port);
    EACH (point, quantisation->zero_points) {
        if (!format || element_holds(format, (double)*point))
            continue;
        finding_help(report(s, RULE_INVALID_QUANTISATION, port, quantisation->loc,
                            "has the zero point %" PRId64 ", which %s cannot hold", *point,
                            format->name),
                     "a zero point is the stored value that stands for 0; correct it, or the type");
        break;
    }
}

static void check_quantisation(struct survey *s, const struct port *port,
                               const struct quantisation *quantisation)
{
    size_t scales = quantisation->scales.count, points = quantisation->zero_points.count;
    if (scales > 0 && points > 1 && points != scales) {
        finding_help(report(s, RULE_INVALID_QUANTISATION, port, quantisation->loc,
                            "has %zu scale%s but %zu zero points", scales, plural((int64_t)scales),
                            points),
                     "give a zero point for each scale, or one for all");
        return;
    }
    if (!quantisation->scales.items || (scales > 1 && !shape_is_known(&port->shape)))
        list(s, port, quantisation->loc, "a quantised tensor's scales or sizes are not known");
    if (scales <= 1 || !shape_is_trusted(s->c->doubts, port))
        return;
    /* Old TFLite converters gave a bias the axis of its weight. */
    int64_t rank = port->shape.rank, axis = rank == 1 ? 0 : quantisation->axis;
    if (axis < -rank || axis >= rank ||
        counts_differ(port->shape.dims[axis < 0 ? axis + rank : axis], (int64_t)scales))
        finding_help(report(s, RULE_INVALID_QUANTISATION, port, quantisation->loc,
                            "is %s, but has %zu scales along axis %" PRId64,
                            shape_text(&s->scratch, &port->shape), scales, axis),
                     "give a scale for each entry of that axis, or one for the whole tensor");
}

static void check_strides(struct survey *s, const struct port *port, const struct details *details)
{
    size_t count = details->strides.count;
    if (count > 1 && !port->shape.dims)
        list(s, port, details->strides_loc, "a tensor has strides, but its rank is not known");
    if (count > 1 && shape_is_trusted(s->c->doubts, port) && count != port->shape.rank)
        finding_help(report(s, RULE_INVALID_STRIDES, port, details->strides_loc,
                            "is %s, but has %zu strides", shape_text(&s->scratch, &port->shape),
                            count),
                     "give a stride for each axis");
}

/* The elements from a tensor's first to its last, or UNKNOWN. */
static int64_t span_of(const struct survey *s, const struct port *port)
{
    const struct shape *shape = &port->shape;
    struct integers strides = port_details(port)->strides;
    int64_t count = shape_is_trusted(s->c->doubts, port) ? shape_count_from(shape, 0) : UNKNOWN,
            span = 1;
    if (count < 1 || !strides.items)
        return count;
    if (strides.count != shape->rank)
        return UNKNOWN;
    for (size_t axis = 0; axis < strides.count; axis++)
        span = count_add(span, count_mul(shape->dims[axis] - 1, strides.items[axis]));
    return span;
}

/* The offset is one number, or an index on each of the buffer's axes. Anything else counts as 0,
 * which is the least that it can be. */
static int64_t start_of(const struct view *view, const struct shape *buffer)
{
    struct integers offset = view->offset;
    int64_t start = offset.count == 1 ? offset.items[0] : 0;
    for (size_t axis = 0; offset.count > 1 && offset.count == buffer->rank && axis < offset.count;
         axis++)
        start = count_add(count_mul(start, buffer->dims[axis]), offset.items[axis]);
    return start;
}

/* Where the two types differ, the offset is taken to count the narrower. */
static void check_extent(struct survey *s, const struct port *port, const struct port *buffer)
{
    const struct view *view = port->details->view;
    bool is_sized = buffer && element_format(s, port) && element_format(s, buffer) &&
                    port->format.width > 0 && buffer->format.width > 0 &&
                    span_of(s, port) != UNKNOWN && span_of(s, buffer) != UNKNOWN;
    if (!is_sized || (view->offset.count > 1 && view->offset.count != buffer->shape.rank))
        list(s, port, view->loc, "the size or the place of a view in its buffer is not known");
    if (!is_sized || span_of(s, port) == 0)
        return;
    int64_t width = port->format.width, buffer_width = buffer->format.width;
    int64_t size = larger_of(span_of(s, buffer), shape_count_from(&buffer->shape, 0));
    int64_t start = start_of(view, &buffer->shape), room = count_mul(size, buffer_width);
    int64_t end = count_add(count_mul(start, smaller_of(width, buffer_width)),
                            count_mul(span_of(s, port), width));
    if (room == UNKNOWN || end <= room)
        return;
    struct finding *finding =
        report(s, RULE_VIEW_OVERRUN, port, view->loc,
               "is a view of %s %s at offset %" PRId64 ", but '%s' holds only %s %s",
               port->format.name, shape_text(&s->scratch, &port->shape), start, buffer->node->label,
               buffer->format.name, shape_text(&s->scratch, &buffer->shape));
    finding_add_node(finding, buffer->node);
    finding_help(finding, "lower the offset, or enlarge the buffer");
}

static void check_view(struct survey *s, const struct port *port, struct word buffer)
{
    if (s->nodes.count == 0)
        EACH_NODE (node, s->c->graph)
            map_add(&s->nodes, node->name.text, node);
    const struct node *owner = map_get(&s->nodes, buffer.text);
    if (!owner)
        finding_help(report(s, RULE_DANGLING_INPUT, port, buffer.loc,
                            "is a view of '%s', but no node has that name", buffer.text),
                     "name the node whose buffer the result is written into");
    else if (owner->id >= port->node->id)
        finding_help(report(s, RULE_FORWARD_REFERENCE, port, buffer.loc,
                            "is a view of '%s', which is not listed before it", buffer.text),
                     "list a buffer before the nodes that write into it");
    else
        check_extent(s, port, owner->outputs.count == 1 ? owner->outputs.items : NULL);
}

/* Runtimes go by position, so only those who look tensors up by name are misled. */
static void check_name(struct survey *s, const struct port *port, struct word name)
{
    const struct port *twin = map_add(&s->tensors, name.text, port);
    if (!twin || (twin->node != port->node && *twin->node->name.text &&
                  str_equal(twin->node->name.text, port->node->name.text)))
        return;
    struct finding *finding =
        report(s, RULE_DUPLICATE_NAME, port, name.loc,
               "has the tensor name '%s', as a result of '%s' does", name.text, twin->node->label);
    finding_add_node(finding, twin->node);
    finding_help(finding, "rename one of them");
    if (!(s->c->profiles & PROFILE_OXFUSE))
        finding->severity = SEVERITY_WARNING;
}

static void check_port(struct survey *s, const struct port *port, const struct details *details)
{
    if (details->data) {
        check_data(s, port, details->data);
        check_values(s, port, details->data);
    }
    if (details->quantisation) {
        check_quantisation(s, port, details->quantisation);
        check_quantisation_values(s, port, details->quantisation);
    }
    check_strides(s, port, details);
    if (details->view && details->view->buffer.text)
        check_view(s, port, details->view->buffer);
    else if (details->view && !port->is_output)
        check_extent(s, port, port->producer);
    if (port->is_output && details->name.text && *details->name.text)
        check_name(s, port, details->name);
}

void check_tensor_details(struct checker *c)
{
    struct survey s = {c};
    arena_begin_scratch(&s.scratch, c->arena->guard);
    s.nodes.arena = s.tensors.arena = &s.scratch;
    EACH_NODE (node, c->graph)
        EACH_PORT (port, node)
            if (port->details && !port->derivation)
                check_port(&s, port, port->details);
    guard_release(c->arena->guard);
}
