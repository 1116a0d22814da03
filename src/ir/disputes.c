/* The doubts on formats, shapes and lanes, and the comparisons that go by their rivals. */
#include "ir/doubts.h"

/* A copy of a tensor is as doubtful as the original. */
static const struct doubt *doubt_on_tensor(const struct doubts *doubts, enum doubt_kind kind,
                                           const struct port *port)
{
    const struct doubt *own = doubt_on(doubts, kind, port);
    return own || !port_is_copy(port) ? own : doubt_on(doubts, kind, port->producer);
}

const struct format *format_rival(const struct doubts *doubts, const struct port *port)
{
    const struct doubt *doubt = doubt_on_tensor(doubts, DOUBT_FORMAT, port);
    return doubt ? doubt->rival.format : NULL;
}

const struct shape *shape_rival(const struct doubts *doubts, const struct port *port)
{
    const struct doubt *doubt = doubt_on_tensor(doubts, DOUBT_SHAPE, port);
    return doubt ? doubt->rival.shape : NULL;
}

bool format_is_trusted(const struct doubts *doubts, const struct port *port)
{
    return port->format.kind != FORMAT_UNKNOWN && !format_rival(doubts, port);
}

bool shape_is_trusted(const struct doubts *doubts, const struct port *port)
{
    return port->shape.dims && !shape_rival(doubts, port);
}

bool lanes_are_doubted(const struct doubts *doubts, const struct port *port)
{
    for (size_t axis = 0; port->stream.axes && axis < port->stream.axis_count; axis++)
        if (doubt_on(doubts, DOUBT_AXIS, &port->stream.axes[axis]))
            return true;
    return doubt_on(doubts, DOUBT_LANES, port);
}

bool lanes_are_trusted(const struct doubts *doubts, const struct port *port)
{
    return port->stream.axes && !lanes_are_doubted(doubts, port);
}

bool setting_is_trusted(const struct doubts *doubts, const struct setting *setting)
{
    return !setting->rejected && !doubt_on(doubts, DOUBT_SETTING, setting);
}

bool parameters_are_trusted(const struct doubts *doubts, const struct node *node)
{
    EACH_PARAMETER (parameter, node)
        if (parameter->rejected)
            return false;
    return !doubt_on(doubts, DOUBT_PARAMETERS, node);
}

bool module_is_trusted(const struct doubts *doubts, const struct node *node)
{
    return !node->hardware.incomplete && !doubt_on(doubts, DOUBT_MODULE, node);
}

bool tensors_are_trusted(const struct doubts *doubts, const struct node *node)
{
    EACH_PORT (port, node)
        if (port_is_tensor(port) &&
            (!format_is_trusted(doubts, port) || !shape_is_trusted(doubts, port)))
            return false;
    return !node->incomplete;
}

static bool format_is_settled(const struct doubts *doubts, const struct port *port,
                              const struct port *other)
{
    const struct format *rival = format_rival(doubts, port);
    return rival && format_compare(rival, &other->format) == FORMATS_AGREE;
}

enum format_difference formats_dispute(const struct doubts *doubts, const struct port *a,
                                       const struct port *b)
{
    enum format_difference difference = format_compare(&a->format, &b->format);
    return difference == FORMATS_AGREE || format_is_settled(doubts, a, b) ||
                   format_is_settled(doubts, b, a)
               ? FORMATS_AGREE
               : difference;
}

static bool shape_is_settled(const struct doubts *doubts, const struct port *port,
                             const struct port *other)
{
    const struct shape *rival = shape_rival(doubts, port);
    return rival && !shapes_differ(rival, &other->shape);
}

bool shapes_dispute(const struct doubts *doubts, const struct port *a, const struct port *b)
{
    return shapes_differ(&a->shape, &b->shape) && !shape_is_settled(doubts, a, b) &&
           !shape_is_settled(doubts, b, a);
}

static bool lanes_are_settled(const struct doubts *doubts, const struct port *port,
                              const struct port *other)
{
    const struct doubt *doubt = doubt_on(doubts, DOUBT_LANES, port);
    return doubt && (!doubt->rival.stream ||
                     stream_lanes(doubt->rival.stream) == stream_lanes(&other->stream));
}

bool lanes_dispute(const struct doubts *doubts, const struct port *a, const struct port *b)
{
    return counts_differ(stream_lanes(&a->stream), stream_lanes(&b->stream)) &&
           !lanes_are_settled(doubts, a, b) && !lanes_are_settled(doubts, b, a);
}

void doubt_format(struct doubts *doubts, const struct finding *cause, const struct port *port,
                  const struct format *rival)
{
    static const struct format any;
    rival = rival ? rival : &any;
    doubt_add(doubts, cause, DOUBT_FORMAT, port->node, port)->rival.format = rival;

    const char *key = port->derivation ? port->derivation->format_key : NULL;
    if (!key)
        return;
    EACH_PORT (other, port->node) {
        const struct derivation *derivation = other->derivation;
        /* A format with no key of its own was computed from the one in doubt. */
        if (derivation && (!derivation->format_key || str_equal(derivation->format_key, key)))
            doubt_add(doubts, cause, DOUBT_FORMAT, port->node, other)->rival.format =
                derivation->format_key ? rival : &any;
    }
}

void doubt_shape(struct doubts *doubts, const struct finding *cause, const struct port *port,
                 const struct shape *rival)
{
    static const struct shape any;
    doubt_add(doubts, cause, DOUBT_SHAPE, port->node, port)->rival.shape = rival ? rival : &any;
}

void doubt_lanes(struct doubts *doubts, const struct finding *cause, const struct port *port,
                 const struct stream *rival)
{
    const struct stream *stream = &port->stream;
    doubt_add(doubts, cause, DOUBT_LANES, port->node, port)->rival.stream = rival;
    for (uint32_t axis = 0; stream->axes && axis < stream->axis_count; axis++) {
        int64_t other = rival ? stream_lanes_on(rival, axis) : UNKNOWN;
        if (stream->axes[axis].count != other)
            doubt_add(doubts, cause, DOUBT_AXIS, port->node, &stream->axes[axis])->rival.lanes =
                other;
    }

    if (!port->derivation || !stream->axes || !rival)
        return;
    EACH_PORT (other, port->node)
        if (other->derivation && other->stream.axes &&
            str_equal(stream_source(&other->stream)->name, stream_source(stream)->name))
            doubt_add(doubts, cause, DOUBT_LANES, port->node, other)->rival.stream = rival;
}
