#include "ir/stream.h"

#include <inttypes.h>

int64_t stream_lanes(const struct stream *stream)
{
    if (!stream->axes)
        return UNKNOWN;
    int64_t lanes = 1;
    for (uint32_t axis = 0; axis < stream->axis_count; axis++)
        lanes = count_mul(lanes, stream->axes[axis].count);
    return lanes;
}

int64_t stream_lanes_on(const struct stream *stream, size_t axis)
{
    if (!stream->axes)
        return UNKNOWN;
    return axis < stream->axis_count ? stream->axes[axis].count : 1;
}

const struct setting *stream_source(const struct stream *stream)
{
    for (uint32_t axis = 0; stream->axes && axis < stream->axis_count; axis++)
        if (stream->axes[axis].source)
            return stream->axes[axis].source;
    return NULL;
}

const struct setting *stream_differing_source(const struct stream *stream,
                                              const struct stream *other)
{
    for (uint32_t axis = 0; stream->axes && axis < stream->axis_count; axis++)
        if (stream->axes[axis].source && stream->axes[axis].count != stream_lanes_on(other, axis))
            return stream->axes[axis].source;
    return stream_source(stream);
}

const char *stream_tile_text(struct arena *arena, const struct stream *stream)
{
    size_t axes = stream->axis_count;
    while (axes > 2 && stream_lanes_on(stream, axes - 1) == 1)
        axes--;
    if (axes < 2)
        axes = 2;
    struct text text = {.arena = arena};
    while (axes--)
        text_addf(&text, "%" PRId64 "%s", stream_lanes_on(stream, axes), axes ? "x" : "");
    return text_string(&text);
}

const char *stream_text(struct arena *arena, const struct stream *stream)
{
    int64_t lanes = stream_lanes(stream);
    if (lanes == stream_lanes_on(stream, 0))
        return str_format(arena, "%" PRId64 " lane%s", lanes, plural(lanes));
    return str_format(arena, "%" PRId64 " lanes (%s)", lanes, stream_tile_text(arena, stream));
}

static void add_inner_loop(struct order *order, int64_t count, int64_t stride)
{
    if (count == 1)
        return;
    if (order->count && order->loops[order->count - 1].stride == count * stride) {
        order->count--;
        count *= order->loops[order->count].count;
    }
    order->loops[order->count].count = count;
    order->loops[order->count].stride = stride;
    order->count++;
}

bool stream_order(const struct stream *stream, const struct shape *shape, struct order *order)
{
    int64_t elements = shape_count_from(shape, 0);
    order->count = 0;
    if (!stream->axes || elements <= 0 || shape->rank > MAX_RANK)
        return false;
    if (stream->flat) {
        add_inner_loop(order, elements, 1);
        return true;
    }
    for (size_t axis = 0; axis < stream->axis_count; axis++)
        if (shape_axis(shape, axis) % stream_lanes_on(stream, axis) != 0)
            return false;

    /* First from tile to tile, then within a tile. */
    for (int within_tile = 0; within_tile <= 1; within_tile++) {
        int64_t stride = elements;
        for (size_t axis = shape->rank; axis-- > 0;) {
            int64_t size = shape_axis(shape, axis), lanes = stream_lanes_on(stream, axis);
            stride /= size;
            if (within_tile)
                add_inner_loop(order, lanes, stride);
            else
                add_inner_loop(order, size / lanes, stride * lanes);
        }
    }
    return true;
}

bool orders_equal(const struct order *a, const struct order *b)
{
    return a->count == b->count && memcmp(a->loops, b->loops, a->count * sizeof a->loops[0]) == 0;
}
