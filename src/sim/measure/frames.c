#include "sim/measure/frames.h"

#include <math.h>

enum {
    MOST_ELEMENT_BITS = 64
};

/* Sizes of 1 aside, the array's shape is the port's, or a flat frame, after a count of frames. */
static bool is_shaped_like(const struct npy_array *array, const struct shape *shape)
{
    size_t axis = array->shape.count;
    if (axis && array->shape.items[axis - 1] == shape_count_from(shape, 0))
        return true;
    for (size_t i = 0; i < shape->rank; i++) {
        while (axis && array->shape.items[axis - 1] == 1)
            axis--;
        if (shape_axis(shape, i) > 1 &&
            (!axis || array->shape.items[--axis] != shape_axis(shape, i)))
            return array->shape.count == 1;
    }
    return true;
}

struct frames frames_read(struct arena *arena, const char *path, const struct port *port)
{
    struct frames frames = {path, npy_read(arena, path), port,
                            .elements = shape_count_from(&port->shape, 0),
                            .lanes = stream_lanes(&port->stream)};
    const struct format *format = &port->format;
    if (frames.elements < 1 || frames.lanes < 1 ||
        !stream_order(&port->stream, &port->shape, &frames.order))
        guard_fail(
            arena->guard,
            "%s: cannot be packed, since the shape or the lanes of '%s' of '%s' are not known",
            path, port->name, port->node->label);
    if (frames.elements % frames.lanes)
        guard_fail(arena->guard, "%s: cannot be packed, since a frame of '%s' is not whole beats",
                   path, port->node->label);
    if ((format->kind != FORMAT_FIXED && format->kind != FORMAT_FLOAT) ||
        format->width > MOST_ELEMENT_BITS)
        guard_fail(arena->guard,
                   "%s: cannot be packed as %s; only fixed point of up to %d bits and floats can",
                   path, format_text(arena, format), MOST_ELEMENT_BITS);
    struct shape given = {frames.array.shape.count ? frames.array.shape.items : &frames.count,
                          (uint32_t)frames.array.shape.count};
    if (!frames.array.count || frames.array.count % frames.elements ||
        !is_shaped_like(&frames.array, &port->shape))
        guard_fail(arena->guard, "%s: has the shape %s, which is not whole frames of %s", path,
                   shape_text(arena, &given), shape_text(arena, &port->shape));
    frames.count = frames.array.count / frames.elements;
    return frames;
}

/* The index in the array of the element that is so far along the stream. */
static int64_t index_of(const struct frames *frames, int64_t position)
{
    int64_t index = position / frames->elements * frames->elements;
    position %= frames->elements;
    for (size_t i = frames->order.count; i--;) {
        index += position % frames->order.loops[i].count * frames->order.loops[i].stride;
        position /= frames->order.loops[i].count;
    }
    return index;
}

static const char *element_text(struct arena *arena, const struct frames *frames, int64_t index)
{
    const struct shape *shape = &frames->port->shape;
    int64_t *place = NEW_ARRAY(arena, int64_t, shape->rank + 1), rest = index % frames->elements;
    for (size_t axis = shape->rank; axis--; rest /= shape->dims[axis])
        place[axis] = rest % shape->dims[axis];
    return str_format(arena, "element %s of frame %" PRId64,
                      shape_text(arena, &(struct shape){place, shape->rank}),
                      index / frames->elements);
}

static int mantissa_bits(const struct format *format)
{
    return format->width == 16 ? 10 : format->width == 32 ? 23 : 52;
}

/* To the nearest, as a cast does. */
static uint64_t float_bits(const struct format *format, long double value)
{
    int mantissa = mantissa_bits(format), bias = (1 << (format->width - mantissa - 2)) - 1;
    uint64_t sign = (uint64_t)(signbit(value) != 0) << (format->width - 1),
             infinite = (uint64_t)((2 * bias) + 1) << mantissa;
    if (!isfinite(value))
        return isnan(value) ? infinite | UINT64_C(1) << (mantissa - 1) : sign | infinite;
    int exponent = value == 0 || ilogbl(value) < 1 - bias ? 1 - bias : ilogbl(value);
    uint64_t bits = ((uint64_t)(exponent + bias - 1) << mantissa) +
                    (uint64_t)rintl(ldexpl(fabsl(value), mantissa - exponent));
    return sign | (bits < infinite ? bits : infinite);
}

static long double value_of(const struct format *format, uint64_t bits)
{
    bool has_top_bit = bits >> (format->width - 1) & 1;
    if (format->kind == FORMAT_FIXED)
        return ldexpl((long double)bits -
                          (format->is_signed && has_top_bit ? ldexpl(1, format->width) : 0),
                      -format->fraction);
    unsigned char bytes[sizeof bits];
    for (size_t i = 0; i < sizeof bits; i++)
        bytes[i] = (unsigned char)(bits >> 8 * i);
    return npy_item(
        &(struct npy_array){.kind = 'f', .item_size = (size_t)format->width / 8, .data = bytes}, 0);
}

/* A value between two steps is refused: to round it would hide a model that is not quantised. */
static uint64_t bits_of(struct arena *arena, const struct frames *frames, int64_t index)
{
    const struct format *format = &frames->port->format;
    long double value = npy_item(&frames->array, index);
    if (format->kind == FORMAT_FLOAT)
        return float_bits(format, value);
    long double steps = ldexpl(value, format->fraction), span = ldexpl(1, format->width),
                least = format->is_signed ? -span / 2 : 0;
    if (steps != floorl(steps) || steps < least || steps >= least + span)
        guard_fail(
            arena->guard, "%s: %s is %.17Lg, which %s cannot hold; quantise the values first",
            frames->path, element_text(arena, frames, index), value, format_text(arena, format));
    return (uint64_t)(steps < 0 ? steps + span : steps);
}

struct bytes frames_pack(struct arena *arena, const struct frames *frames, int64_t bits_per_beat)
{
    int64_t width = frames->port->format.width, words = count_ceil_div(bits_per_beat, WORD_BITS);
    size_t count = (size_t)(frames->array.count / frames->lanes * words);
    uint32_t *packed = NEW_ARRAY(arena, uint32_t, count);
    for (int64_t position = 0; position < frames->array.count; position++) {
        uint64_t bits = bits_of(arena, frames, index_of(frames, position));
        uint32_t *beat = packed + (position / frames->lanes * words);
        for (int64_t bit = 0, at = position % frames->lanes * width;
             bit < width && at < bits_per_beat; bit++, at++)
            beat[at / WORD_BITS] |= (uint32_t)(bits >> bit & 1) << at % WORD_BITS;
    }
    return (struct bytes){(const char *)packed, count * sizeof *packed};
}

static uint64_t lane_of(const struct reported *beat, int64_t lane, int64_t width)
{
    uint64_t bits = 0;
    for (int64_t bit = 0, at = lane * width; bit < width; bit++, at++)
        bits |= (uint64_t)(figure_of(beat, (size_t)at / WORD_BITS) >> at % WORD_BITS & 1) << bit;
    return bits;
}

void frames_compare(struct comparison *c, const struct frames *expected, const struct trial *trial,
                    size_t stream)
{
    const struct format *format = &expected->port->format;
    int64_t position = 0, wrong = 0, first = INT64_MAX, cycle = 0;
    long double got = 0;
    EACH (beat, trial->facts) {
        for (int64_t lane = 0; beat->kind == FACT_BEAT && beat->stream == stream &&
                               lane < expected->lanes && position < expected->array.count;
             lane++) {
            int64_t index = index_of(expected, position++);
            long double value = value_of(format, lane_of(beat, lane, format->width));
            long double wanted = value_of(format, bits_of(c->arena, expected, index));
            if (value == wanted || (isnan(value) && isnan(wanted)))
                continue;
            wrong++;
            if (index < first) {
                first = index;
                got = value;
                cycle = beat->cycle;
            }
        }
    }
    if (!wrong)
        return;
    const struct node *node = trial->design.streams.items[stream].terminal;
    struct finding *finding =
        REPORT(c, RULE_WRONG_RESULT, node, node->name.loc,
               "%s of '%s' is %.17Lg, but %s has %.17Lg", element_text(c->arena, expected, first),
               node->label, got, expected->path, npy_item(&expected->array, first));
    finding_help(finding,
                 "%" PRId64 " of %" PRId64 " elements differ; this one comes at cycle %" PRId64
                 " after reset, and --trace FILE.vcd writes the waveform",
                 wrong, position, cycle);
    if (trial->control_pin)
        finding_help(finding, "the run had to guess the control pin '%s', so %s; %s",
                     trial->control_pin, trial_tie_advice(trial), finding->help);
}
