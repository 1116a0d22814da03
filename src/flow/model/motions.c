/* Operators that work on beats, rows or whole frames. */
#include "flow/model/motions.h"

struct pace pace_even(int64_t in, int64_t out)
{
    return (struct pace){in, out, divide_up(in, out)};
}

struct pace pace_in_rows(int64_t in, int64_t out, int64_t rows)
{
    /* A row that ends within a beat is finished together with the next. */
    rows = common_divisor(larger_of(rows, 1), common_divisor(in, out));
    if (rows == out)
        return pace_even(in, out);
    return (struct pace){in, out, in / rows, 2, {{rows, in / rows}, {out / rows, 0}}};
}

const struct value *stated_value(const struct node *node, const char *names)
{
    const struct settings *places[] = {&node->hardware.parameters, &node->attributes};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        EACH (setting, *places[i])
            if (!setting->rejected && str_in_words(setting->name, names))
                return &setting->value;
    return NULL;
}

int64_t stated_integer(const struct node *node, const char *names, int64_t fallback)
{
    const struct value *value = stated_value(node, names);
    return value && value_is_number(value) ? value->integer : fallback;
}

struct motion move_evenly(const struct frame *frame)
{
    return (struct motion){pace_even(frame->in, frame->out)};
}

struct motion move_through_fifo(const struct frame *frame)
{
    enum {
        SMALLEST_VENDOR_FIFO = 16
    };
    int64_t depth = smaller_of(stated_integer(frame->node, "depth DEPTH", UNKNOWN), MAX_BEATS);
    if (depth < 0 || frame->in != frame->out)
        return (struct motion){0};
    const struct value *style = stated_value(frame->node, "impl_style");
    if (style && style->kind == VALUE_STRING && str_equal(style->text, "vivado"))
        depth = larger_of(INT64_C(1) << ceil_log2(depth), SMALLEST_VENDOR_FIFO);
    return (struct motion){pace_even(frame->in, frame->out), .unit = larger_of(depth, 1)};
}

/* The beats in which a stream covers its last `axes` axes. */
static int64_t beats_across(const struct frame *frame, size_t axes)
{
    const struct port *port = frame->input;
    int64_t slices = shape_count_from(&port->shape, axes);
    for (size_t axis = axes; port->stream.axes && axis < port->stream.axis_count; axis++)
        slices = slices == UNKNOWN ? UNKNOWN : slices / stream_lanes_on(&port->stream, axis);
    return frame->in / common_divisor(larger_of(slices, 1), frame->in);
}

/* MASE builds a FIFO of depth 1 as a skid buffer, which holds as much as one of depth 0 would. */
static struct motion through_mase_fifo(const struct frame *frame, int64_t depth)
{
    return (struct motion){pace_even(frame->in, frame->out), .unit = depth == 1 ? 0 : depth};
}

struct motion move_through_row_fifo(const struct frame *frame)
{
    return through_mase_fifo(frame, beats_across(frame, 1));
}

struct motion move_through_matrix_fifo(const struct frame *frame)
{
    return through_mase_fifo(frame, beats_across(frame, 2));
}

/* Where neither width divides the other, it may first gather a word that both divide. */
struct motion move_converting(const struct frame *frame)
{
    return (struct motion){pace_in_rows(frame->in, frame->out, frame->in),
                           pace_even(frame->in, frame->out), .unit = frame->in > frame->out};
}

static struct motion in_rows(const struct frame *frame, int64_t rows)
{
    struct pace pace = pace_in_rows(frame->in, frame->out, rows);
    return (struct motion){pace, .unit = pace.first};
}

struct motion move_by_rows(const struct frame *frame)
{
    int64_t axis = stated_integer(frame->node, "dim axis", -1);
    int64_t rank = frame->input->shape.rank, axes = axis < 0 ? -axis : rank - axis;
    if (!frame->input->shape.dims || axes < 1 || axes > larger_of(rank, 1))
        return (struct motion){0};
    return in_rows(frame, frame->in / beats_across(frame, (size_t)axes));
}

/* Each output beat of a row takes a pass over its input beats. */
struct motion move_multiplying(const struct frame *frame)
{
    if (!frame->input->shape.dims)
        return (struct motion){0};
    struct motion motion = in_rows(frame, frame->in / beats_across(frame, 1));
    motion.cycles = count_mul(motion.unit, frame->out);
    return motion.cycles == UNKNOWN ? (struct motion){0} : motion;
}

struct motion move_by_batch(const struct frame *frame)
{
    const struct shape *shape = &frame->input->shape;
    return in_rows(frame, shape->dims && shape->rank > 1 ? shape->dims[0] : 1);
}

/* Its statistics span anything from a row to the frame, unless they are stored. */
struct motion move_normalising(const struct frame *frame)
{
    if (str_after(frame->node->op_name.text, "batch_norm"))
        return move_evenly(frame);
    struct motion motion = in_rows(frame, 1);
    motion.best = in_rows(frame, frame->in / beats_across(frame, 1)).pace;
    return motion;
}

struct motion move_reordering(const struct frame *frame)
{
    struct motion motion = in_rows(frame, 1);
    motion.best = pace_even(frame->in, frame->out);
    return motion;
}

/* Along an axis that the operand lacks, only the first step takes new beats. Neighbouring axes of
 * the same sort share a loop. */
struct motion move_broadcasting(const struct frame *frame)
{
    const struct shape *operand = &frame->input->shape, *result = &frame->output->shape;
    int64_t lanes = stream_lanes(&frame->output->stream), inner = 1;
    if (!operand->dims || !result->dims || lanes < 1)
        return (struct motion){0};
    struct loop loops[PACE_MAX_LOOPS]; /* innermost first */
    size_t count = 0;
    for (size_t axis = 0; axis < result->rank; axis++) {
        int64_t steps = shape_axis(result, axis) / (axis ? 1 : lanes);
        bool repeats = axis >= operand->rank || shape_axis(operand, axis) == 1;
        if (steps <= 1)
            continue;
        if (!count || repeats != (loops[count - 1].after > 0)) {
            if (count == PACE_MAX_LOOPS)
                return (struct motion){0};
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
        return (struct motion){0};
    struct pace pace = {frame->in, frame->out, 1, count};
    for (size_t i = 0; i < count; i++)
        pace.loops[i] = loops[count - 1 - i];
    return (struct motion){pace};
}
