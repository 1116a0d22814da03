/* Operators that work on beats, rows or whole frames. */
#include "flow/model/access.h"

struct access access_evenly(const struct frame *frame)
{
    return (struct access){dependence_even(frame->in, frame->out)};
}

struct access access_through_fifo(const struct frame *frame)
{
    int64_t depth = smaller_of(frame->known->depth, MAX_BEATS);
    if (depth < 0 || frame->in != frame->out)
        return (struct access){0};
    return (struct access){dependence_even(frame->in, frame->out), .unit = larger_of(depth, 1)};
}

int64_t beats_across(const struct frame *frame, size_t axes)
{
    const struct port *port = frame->input;
    int64_t slices = shape_count_from(&port->shape, axes);
    for (size_t axis = axes; port->stream.axes && axis < port->stream.axis_count; axis++)
        slices = slices == UNKNOWN ? UNKNOWN : slices / stream_lanes_on(&port->stream, axis);
    return frame->in / common_divisor(larger_of(slices, 1), frame->in);
}

/* Where neither width divides the other, it may first gather a word that both divide. That word is
 * then its unit, since it gathers the next one while it gives this one. */
struct access access_converting(const struct frame *frame)
{
    struct dependence need = dependence_in_rows(frame->in, frame->out, frame->in);
    bool gathers = frame->in % frame->out && frame->out % frame->in;
    return (struct access){need, dependence_even(frame->in, frame->out),
                           .unit = gathers ? need.first : frame->in > frame->out};
}

static struct access in_rows(const struct frame *frame, int64_t rows)
{
    struct dependence need = dependence_in_rows(frame->in, frame->out, rows);
    return (struct access){need, .unit = need.first};
}

struct access access_by_rows(const struct frame *frame)
{
    int64_t axis = frame->known->axis;
    int64_t rank = frame->input->shape.rank, axes = axis < 0 ? -axis : rank - axis;
    if (!frame->input->shape.dims || axes < 1 || axes > larger_of(rank, 1))
        return (struct access){0};
    return in_rows(frame, frame->in / beats_across(frame, (size_t)axes));
}

/* Each output beat of a row takes a pass over its input beats. */
struct access access_multiplying(const struct frame *frame)
{
    if (!frame->input->shape.dims)
        return (struct access){0};
    struct access access = in_rows(frame, frame->in / beats_across(frame, 1));
    access.cycles = count_mul(access.unit, frame->out);
    return access.cycles == UNKNOWN ? (struct access){0} : access;
}

struct access access_by_batch(const struct frame *frame)
{
    const struct shape *shape = &frame->input->shape;
    return in_rows(frame, shape->dims && shape->rank > 1 ? shape->dims[0] : 1);
}

/* Its statistics span anything from a row to the frame. */
struct access access_normalising(const struct frame *frame)
{
    struct access access = in_rows(frame, 1);
    access.best = in_rows(frame, frame->in / beats_across(frame, 1)).need;
    return access;
}

struct access access_reordering(const struct frame *frame)
{
    struct access access = in_rows(frame, 1);
    access.best = dependence_even(frame->in, frame->out);
    return access;
}

/* Along an axis that the operand lacks, only the first step takes new beats. Neighbouring axes of
 * the same sort share a loop. */
struct access access_broadcasting(const struct frame *frame)
{
    const struct shape *operand = &frame->input->shape, *result = &frame->output->shape;
    int64_t lanes = stream_lanes(&frame->output->stream), inner = 1;
    if (!operand->dims || !result->dims || lanes < 1)
        return (struct access){0};
    struct loop loops[MAX_LOOPS]; /* innermost first */
    size_t count = 0;
    for (size_t axis = 0; axis < result->rank; axis++) {
        int64_t steps = shape_axis(result, axis) / (axis ? 1 : lanes);
        bool repeats = axis >= operand->rank || shape_axis(operand, axis) == 1;
        if (steps <= 1)
            continue;
        if (!count || repeats != (loops[count - 1].after > 0)) {
            if (count == MAX_LOOPS)
                return (struct access){0};
            loops[count++] = repeats ? (struct loop){1, .end = inner} : (struct loop){1, inner};
        }
        struct loop *loop = &loops[count - 1];
        if (repeats) {
            loop->after = (loop->after + 1) * steps - 1;
        } else {
            loop->count *= steps;
            inner *= steps;
        }
    }
    if (inner != frame->in)
        return (struct access){0};
    struct dependence need = {frame->in, frame->out, 1, count};
    for (size_t i = 0; i < count; i++)
        need.loops[i] = loops[count - 1 - i];
    return (struct access){need};
}
