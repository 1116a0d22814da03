/* Operators on images, which stream pixel by pixel with the channels innermost. */
#include "flow/model/motions.h"

enum axis {
    DOWN,
    ACROSS
};

/* With sizes of 0 if the port is no image, or a beat holds parts of two pixels. */
struct image {
    int64_t batch, size[2];
    int64_t pixel, line; /* beats */
};

struct window {
    int64_t kernel[2], stride[2], dilation[2], padding[2];
};

static struct image image_in(int64_t beats, int64_t batch, int64_t height, int64_t width)
{
    int64_t pixels = count_mul(batch, count_mul(height, width));
    if (pixels < 1 || beats % pixels)
        return (struct image){0};
    return (struct image){batch, {height, width}, beats / pixels, beats / pixels * width};
}

static struct image channels_last(const struct port *port, int64_t beats)
{
    const struct shape *shape = &port->shape;
    if (!shape->dims || shape->rank < 3)
        return (struct image){0};
    return image_in(beats, shape_count_from(shape, 3), shape_axis(shape, 2), shape_axis(shape, 1));
}

/* A figure for each axis, from a list or one number. UNKNOWN if it is out of range. */
static void read_pair(const struct node *node, const char *names, int64_t pair[2])
{
    const struct value *value = stated_value(node, names);
    for (uint32_t axis = DOWN; value && value->kind != VALUE_NULL && axis <= ACROSS; axis++) {
        const struct value *item = value;
        if (value->kind == VALUE_LIST && value->count)
            item = &value->items[axis < value->count ? axis : 0];
        bool is_usable =
            item->kind == VALUE_INTEGER && item->integer >= 0 && item->integer <= INT32_MAX;
        pair[axis] = is_usable ? item->integer : UNKNOWN;
    }
}

static struct window read_window(const struct node *node, struct window window)
{
    read_pair(node, "ConvKernelDim kernel_size", window.kernel);
    read_pair(node, "Stride stride", window.stride);
    read_pair(node, "Dilation dilation", window.dilation);
    return window;
}

/* From the window's first pixel to its last. */
static int64_t reach(const struct window *window, enum axis axis)
{
    return count_mul(window->kernel[axis] - 1, window->dilation[axis]);
}

/* The positions along an axis, of which those that reach past the image need all of it. */
static struct loop slide(const struct image *in, const struct image *out,
                         const struct window *window, enum axis axis, int64_t step)
{
    int64_t room = in->size[axis] - 1 - (reach(window, axis) - window->padding[axis]);
    int64_t inside = smaller_of(larger_of(room, 0) / window->stride[axis] + 1, out->size[axis]);
    return (struct loop){inside, inside > 1 ? window->stride[axis] * step : 0,
                         .after = out->size[axis] - inside};
}

/* Each of a window's `groups` of channels waits for its own beats of the window's last pixel. */
static struct motion windows(const struct frame *frame, struct image in, struct image out,
                             const struct window *window, int64_t groups)
{
    int64_t last[2];
    for (enum axis axis = DOWN; axis <= ACROSS; axis++) {
        last[axis] = reach(window, axis) - window->padding[axis];
        if (!in.pixel || !out.pixel || window->stride[axis] < 1 || window->padding[axis] < 0 ||
            last[axis] < 0)
            return (struct motion){0};
        last[axis] = smaller_of(last[axis], in.size[axis] - 1);
    }
    if (in.batch != out.batch || out.pixel % groups)
        return (struct motion){0};
    struct loop down = slide(&in, &out, window, DOWN, in.line);
    struct loop across = slide(&in, &out, window, ACROSS, in.pixel);
    down.end = in.size[DOWN] * in.line;
    across.end = (last[DOWN] + 1) * in.line;
    int64_t corner = last[DOWN] * in.line + last[ACROSS] * in.pixel;
    struct pace pace = {
        frame->in,
        frame->out,
        corner + in.pixel / groups,
        5,
        {{in.batch, down.end}, down, across, {groups, in.pixel / groups}, {out.pixel / groups, 0}}};
    int64_t skipped = smaller_of(window->stride[DOWN] - 1, in.size[DOWN]) * in.line +
                      smaller_of(window->stride[ACROSS], in.size[ACROSS]) * in.pixel;
    int64_t busy = out.size[DOWN] * larger_of(out.line, down.stride);
    return (struct motion){pace, .unit = corner + in.pixel + skipped,
                           .cycles = in.batch * (corner + in.pixel + busy)};
}

static const struct window one_pixel = {{1, 1}, {1, 1}, {1, 1}};

struct motion move_sliding(const struct frame *frame)
{
    struct image in = channels_last(frame->input, frame->in);
    struct image out = channels_last(frame->output, frame->out);
    struct window window = read_window(frame->node, one_pixel);
    /* A parallel generator gives all the taps of a channel group in one beat. */
    bool is_parallel = in.pixel && out.pixel == in.pixel;
    bool is_grouped = is_parallel || (in.pixel && stated_integer(frame->node, "depthwise", 0));
    struct motion motion = windows(frame, in, out, &window, is_grouped ? in.pixel : 1);
    if (is_parallel)
        motion.cycles = 0;
    return motion;
}

/* The parallel form holds nothing. The other may go on to drop the lines that no window covers. */
struct motion move_sliding_in_rtl(const struct frame *frame)
{
    struct motion motion = move_sliding(frame);
    struct window window = read_window(frame->node, one_pixel);
    if (!motion.cycles)
        motion.unit = 0;
    else if (window.stride[DOWN] > window.kernel[DOWN])
        motion.unit *= 2;
    return motion;
}

/* It fills whole lines, and reads the next ones in step with giving the windows of these. */
struct motion move_sliding_by_lines(const struct frame *frame)
{
    struct motion best = move_sliding(frame);
    struct image in = channels_last(frame->input, frame->in);
    struct image out = channels_last(frame->output, frame->out);
    if (!best.pace.in || in.size[DOWN] == 1 || in.size[ACROSS] == 1)
        return best;
    struct window window = read_window(frame->node, one_pixel);
    struct window lines = {
        {reach(&window, DOWN) + 1 + window.stride[DOWN], 1}, {window.stride[DOWN], 1}, {1, 1}};
    struct motion motion = windows(frame, image_in(frame->in, in.batch, in.size[DOWN], 1),
                                   image_in(frame->out, out.batch, out.size[DOWN], 1), &lines, 1);
    motion.best = best.pace;
    motion.cycles = best.cycles;
    return motion;
}

static struct motion nest(const struct frame *frame, const struct image *in, int64_t first,
                          struct loop down, struct loop across)
{
    return (struct motion){
        {frame->in,
         frame->out,
         first,
         4,
         {{in->batch, in->size[DOWN] * in->line}, down, across, {in->pixel, 1}}}};
}

/* Each pixel is followed by new ones, to its right and below, that need nothing more. */
static struct motion spreading(const struct frame *frame, const struct image *in,
                               const int64_t factor[2])
{
    return (struct motion){{frame->in,
                            frame->out,
                            1,
                            5,
                            {{in->batch * in->size[DOWN], in->line},
                             {1, .after = factor[DOWN] - 1, .end = in->line},
                             {in->size[ACROSS], in->pixel},
                             {1, .after = factor[ACROSS] - 1, .end = in->pixel},
                             {in->pixel, 1}}},
                           .unit = in->line};
}

struct motion move_padding(const struct frame *frame)
{
    struct image in = channels_last(frame->input, frame->in);
    struct image out = channels_last(frame->output, frame->out);
    const struct value *sides = stated_value(frame->node, "Padding padding");
    int64_t before[2] = {UNKNOWN, UNKNOWN};
    read_pair(frame->node, "Padding padding", before);
    struct loop loops[2];
    for (enum axis axis = DOWN; axis <= ACROSS; axis++) {
        int64_t added = out.size[axis] - in.size[axis], step = axis == DOWN ? in.line : in.pixel;
        if (!sides || !in.pixel || before[axis] < 0 || before[axis] > added)
            return (struct motion){0};
        /* One number that is both sides' sum puts the odd pixel first. */
        if (before[axis] == added && (sides->kind != VALUE_LIST || sides->count == 1))
            before[axis] = (added + 1) / 2;
        loops[axis] = (struct loop){in.size[axis], step, before[axis], added - before[axis],
                                    in.size[axis] * step};
    }
    return nest(frame, &in, 1, loops[DOWN], loops[ACROSS]);
}

struct motion move_resampling(const struct frame *frame)
{
    struct image in = channels_last(frame->input, frame->in);
    struct image out = channels_last(frame->output, frame->out);
    if (!in.pixel || out.pixel != in.pixel)
        return (struct motion){0};
    if (frame->out > frame->in)
        return spreading(frame, &in,
                         (int64_t[]){larger_of(out.size[DOWN] / in.size[DOWN], 1),
                                     larger_of(out.size[ACROSS] / in.size[ACROSS], 1)});
    if (stated_value(frame->node, "Stride stride"))
        return move_sliding(frame);
    int64_t top = stated_integer(frame->node, "CropNorth", 0);
    int64_t left = stated_integer(frame->node, "CropWest", 0);
    if (top < 0 || top >= in.size[DOWN] || left < 0 || left >= in.size[ACROSS])
        return (struct motion){0};
    return nest(frame, &in, top * in.line + left * in.pixel + 1,
                (struct loop){out.size[DOWN], in.line}, (struct loop){out.size[ACROSS], in.pixel});
}

/* It may finish a whole line of results before it gives the first. */
struct motion move_pooling_lines(const struct frame *frame)
{
    struct image out = channels_last(frame->output, frame->out);
    int64_t lines = out.batch * out.size[out.size[DOWN] > 1 ? DOWN : ACROSS];
    struct pace pace = pace_in_rows(frame->in, frame->out, lines);
    return (struct motion){pace, pace_even(frame->in, frame->out), .unit = pace.first};
}

/* PyTorch's [batch, channels, height, width], or the same without a height. */
static void channels_first(const struct shape *shape, int64_t size[2])
{
    size[DOWN] = shape->rank == 4 ? shape_axis(shape, 1) : 1;
    size[ACROSS] = shape_axis(shape, 0);
}

/* A module call states no stride or padding, which then follow from the two shapes. */
static struct window infer_window(const struct frame *frame, const int64_t in[2],
                                  const int64_t out[2])
{
    struct window window = one_pixel;
    const struct port *weight = node_operand(frame->node, "weight", 1);
    for (enum axis axis = DOWN; axis <= ACROSS; axis++) {
        window.stride[axis] = larger_of((in[axis] + out[axis] / 2) / out[axis], 1);
        window.kernel[axis] = node_is(frame->node, OP_CONVOLUTION) ? UNKNOWN : window.stride[axis];
    }
    if (weight && weight->shape.dims) {
        channels_first(&weight->shape, window.kernel);
        for (enum axis axis = DOWN; axis <= ACROSS; axis++)
            if (in[axis] - window.kernel[axis] + 1 == out[axis])
                window.stride[axis] = 1;
    }
    window = read_window(frame->node, window);
    for (enum axis axis = DOWN; axis <= ACROSS; axis++) {
        int64_t covered =
            count_add(count_mul(out[axis] - 1, window.stride[axis]), reach(&window, axis));
        window.padding[axis] = covered < in[axis] ? 0 : (covered - in[axis]) / 2 + 1;
    }
    if (frame->input->shape.rank == 3)
        window.kernel[DOWN] = 1, window.padding[DOWN] = 0;
    return window;
}

struct motion move_convolving(const struct frame *frame)
{
    const struct shape *from = &frame->input->shape, *to = &frame->output->shape;
    if (shape_count_from(from, 0) < 1 || shape_count_from(to, 0) < 1 || from->rank != to->rank ||
        from->rank < 3 || from->rank > 4 || strstr(frame->node->op_name.text, "transpose"))
        return (struct motion){0};
    int64_t in[2], out[2], batch = from->dims[0];
    channels_first(from, in);
    channels_first(to, out);
    struct window window = infer_window(frame, in, out);
    struct motion motion = windows(frame, image_in(frame->in, batch, in[DOWN], in[ACROSS]),
                                   image_in(frame->out, batch, out[DOWN], out[ACROSS]), &window, 1);
    if (motion.pace.in)
        return motion;

    /* With several pixels in a beat, only whole lines can be counted. */
    window.kernel[ACROSS] = 1;
    window.padding[ACROSS] = 0;
    motion = windows(frame, image_in(frame->in, batch, in[DOWN], 1),
                     image_in(frame->out, batch, out[DOWN], 1), &window, 1);
    motion.best = pace_even(frame->in, frame->out);
    return motion;
}
