/* Operators on images, which stream pixel by pixel with the channels innermost. */
#include "flow/model/access.h"

struct image image_in(int64_t beats, int64_t batch, int64_t height, int64_t width)
{
    int64_t pixels = count_mul(batch, count_mul(height, width));
    if (pixels < 1 || beats % pixels)
        return (struct image){0};
    return (struct image){batch, {height, width}, beats / pixels, beats / pixels * width};
}

struct image channels_last(const struct port *port, int64_t beats)
{
    const struct shape *shape = &port->shape;
    if (!shape->dims || shape->rank < 3)
        return (struct image){0};
    return image_in(beats, shape_count_from(shape, 3), shape_axis(shape, 2), shape_axis(shape, 1));
}

/* The positions along an axis, of which those that reach past the image need all of it. */
static struct loop slide(const struct image *in, const struct image *out,
                         const struct image_window *window, enum image_axis axis, int64_t step)
{
    int64_t room = in->size[axis] - 1 - window_reach(window, axis);
    int64_t inside = smaller_of(larger_of(room, 0) / window->stride[axis] + 1, out->size[axis]);
    return (struct loop){inside, inside > 1 ? window->stride[axis] * step : 0,
                         .after = out->size[axis] - inside};
}

struct access access_windows(const struct frame *frame, struct image in, struct image out,
                             const struct image_window *window, int64_t groups)
{
    int64_t last[2];
    for (enum image_axis axis = DOWN; axis <= ACROSS; axis++) {
        last[axis] = window_reach(window, axis);
        if (!in.pixel || !out.pixel || window->stride[axis] < 1 || last[axis] < 0)
            return (struct access){0};
        last[axis] = smaller_of(last[axis], in.size[axis] - 1);
    }
    if (in.batch != out.batch || out.pixel % groups)
        return (struct access){0};
    struct loop down = slide(&in, &out, window, DOWN, in.line);
    struct loop across = slide(&in, &out, window, ACROSS, in.pixel);
    down.end = in.size[DOWN] * in.line;
    across.end = (last[DOWN] + 1) * in.line;
    int64_t corner = last[DOWN] * in.line + last[ACROSS] * in.pixel;
    struct dependence need = {
        frame->in,
        frame->out,
        corner + in.pixel / groups,
        5,
        {{in.batch, down.end}, down, across, {groups, in.pixel / groups}, {out.pixel / groups, 0}}};
    int64_t skipped = smaller_of(window->stride[DOWN] - 1, in.size[DOWN]) * in.line +
                      smaller_of(window->stride[ACROSS], in.size[ACROSS]) * in.pixel;
    int64_t busy = out.size[DOWN] * larger_of(out.line, down.stride);
    return (struct access){need, .unit = corner + in.pixel + skipped,
                           .cycles = in.batch * (corner + in.pixel + busy)};
}

struct access access_sliding(const struct frame *frame)
{
    struct image in = channels_last(frame->input, frame->in);
    struct image out = channels_last(frame->output, frame->out);
    const struct image_window *window = &frame->known->window;
    /* A parallel generator gives all the pixels of a channel group in one beat. */
    bool is_parallel = in.pixel && out.pixel == in.pixel;
    bool is_grouped = is_parallel || (in.pixel && window->is_depthwise);
    struct access access = access_windows(frame, in, out, window, is_grouped ? in.pixel : 1);
    if (is_parallel)
        access.cycles = 0;
    return access;
}

static struct access nest(const struct frame *frame, const struct image *in, int64_t first,
                          struct loop down, struct loop across)
{
    return (struct access){
        {frame->in,
         frame->out,
         first,
         4,
         {{in->batch, in->size[DOWN] * in->line}, down, across, {in->pixel, 1}}}};
}

struct access access_padding(const struct frame *frame)
{
    struct image in = channels_last(frame->input, frame->in);
    struct image out = channels_last(frame->output, frame->out);
    const int64_t *before = frame->known->window.margin;
    struct loop loops[2];
    for (enum image_axis axis = DOWN; axis <= ACROSS; axis++) {
        int64_t added = out.size[axis] - in.size[axis], step = axis == DOWN ? in.line : in.pixel;
        if (!in.pixel || before[axis] < 0 || before[axis] > added)
            return (struct access){0};
        loops[axis] = (struct loop){in.size[axis], step, before[axis], added - before[axis],
                                    in.size[axis] * step};
    }
    return nest(frame, &in, 1, loops[DOWN], loops[ACROSS]);
}

/* Each pixel is followed by new ones, to its right and below, that need nothing more. */
struct access access_upsampling(const struct frame *frame)
{
    struct image in = channels_last(frame->input, frame->in);
    struct image out = channels_last(frame->output, frame->out);
    if (!in.pixel || out.pixel != in.pixel)
        return (struct access){0};
    int64_t below = larger_of(out.size[DOWN] / in.size[DOWN], 1) - 1;
    int64_t beside = larger_of(out.size[ACROSS] / in.size[ACROSS], 1) - 1;
    struct dependence need = {frame->in,
                              frame->out,
                              1,
                              5,
                              {{in.batch * in.size[DOWN], in.line},
                               {1, .after = below, .end = in.line},
                               {in.size[ACROSS], in.pixel},
                               {1, .after = beside, .end = in.pixel},
                               {in.pixel, 1}}};
    return (struct access){need, .unit = in.line};
}

struct access access_cropping(const struct frame *frame)
{
    struct image in = channels_last(frame->input, frame->in);
    struct image out = channels_last(frame->output, frame->out);
    int64_t top = frame->known->window.margin[DOWN], left = frame->known->window.margin[ACROSS];
    if (!in.pixel || out.pixel != in.pixel || top < 0 || top >= in.size[DOWN] || left < 0 ||
        left >= in.size[ACROSS])
        return (struct access){0};
    return nest(frame, &in, top * in.line + left * in.pixel + 1,
                (struct loop){out.size[DOWN], in.line}, (struct loop){out.size[ACROSS], in.pixel});
}

/* It may finish a whole line of results before it gives the first. */
struct access access_pooling_lines(const struct frame *frame)
{
    struct image out = channels_last(frame->output, frame->out);
    int64_t lines = out.batch * out.size[out.size[DOWN] > 1 ? DOWN : ACROSS];
    struct dependence need = dependence_in_rows(frame->in, frame->out, lines);
    return (struct access){need, dependence_even(frame->in, frame->out), .unit = need.first};
}
