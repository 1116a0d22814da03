#include "dialects/finn/window.h"

/* It keeps every product below within 64 bits. */
#define LARGEST_COUNT ((int64_t)1 << 30)

static bool read_axis(const struct node *node, int index, struct window_axis *axis)
{
    int64_t dilation = settings_find(&node->hardware.parameters, "Dilation")
                           ? layer_axis(node, "Dilation", index)
                           : 1;
    *axis = (struct window_axis){layer_axis(node, "IFMDim", index),
                                 layer_axis(node, "ConvKernelDim", index),
                                 layer_axis(node, "Stride", index)};
    axis->reach = count_add(count_mul(axis->kernel - 1, dilation), 1);
    if (axis->reach == UNKNOWN || axis->reach > axis->size || axis->stride < 1 ||
        axis->stride > LARGEST_COUNT)
        return false;
    axis->positions = (axis->size - axis->reach) / axis->stride + 1;
    return true;
}

/* Where the last window ends. */
static int64_t extent(const struct window_axis *axis)
{
    return (axis->positions - 1) * axis->stride + axis->reach;
}

bool window_geometry_of(const struct node *node, struct window_geometry *window)
{
    struct window_axis *rows = &window->rows, *columns = &window->columns;
    int64_t folds = count_ceil_div(layer_integer(node, "IFMChannels", UNKNOWN),
                                   layer_integer(node, "SIMD", UNKNOWN));
    if (!read_axis(node, 0, rows) || !read_axis(node, 1, columns))
        return false;
    window->beats = count_mul(count_mul(rows->size, columns->size), folds);
    if (window->beats < 1 || window->beats > LARGEST_COUNT)
        return false;

    int64_t width = columns->size, taps = rows->kernel * columns->kernel;
    int64_t skipped_rows = (rows->stride - 1) * width;
    window->folds = folds;
    window->is_parallel = taps == 1 || layer_integer(node, "parallel_window", 0);
    window->by_channel = layer_integer(node, "depthwise", 0) && folds > 1;
    window->span = ((rows->reach - 1) * width + columns->reach) * folds;
    window->buffer = window->is_parallel
                         ? window->span - folds + 2
                         : window->span + (larger_of(0, columns->stride - 1 - taps) +
                                           larger_of(0, skipped_rows - taps)) *
                                              folds;
    window->last_used = ((extent(rows) - 1) * width + extent(columns)) * folds - 1;
    window->step_across = columns->stride * folds - window->span + 1;
    window->step_down =
        (width - extent(columns) + columns->reach + skipped_rows) * folds - window->span + 1;
    return true;
}

bool window_is_miscounted(const struct window_geometry *window)
{
    return window->rows.size >= 2 * extent(&window->rows) ||
           window->columns.size >= 2 * extent(&window->columns);
}

/* Two times describe the generator between windows: when its output is free, and when the next
 * window's first beat is read. Each later time is the latest of some delays after those, so a
 * stretch of windows is a 2 x 2 matrix in max-plus algebra, and a repeat is a power. */
enum {
    OUTPUT,
    INPUT
};

struct delays {
    int64_t to[2][2]; /* [later][earlier] */
};

static struct delays then(struct delays first, struct delays second)
{
    struct delays both;
    for (int later = OUTPUT; later <= INPUT; later++)
        for (int earlier = OUTPUT; earlier <= INPUT; earlier++)
            both.to[later][earlier] =
                larger_of(second.to[later][OUTPUT] + first.to[OUTPUT][earlier],
                          second.to[later][INPUT] + first.to[INPUT][earlier]);
    return both;
}

/* So many of one stretch, and then the last. */
static struct delays repeat(int64_t count, struct delays each, struct delays last)
{
    for (; count > 0; count /= 2) {
        if (count % 2)
            last = then(each, last);
        if (count > 1)
            each = then(each, each);
    }
    return last;
}

/* A window, or one fold of a depthwise one, after which the next starts `advance` beats on. Its
 * output waits for its first and its last beat, and the input for room in the buffer. */
static struct delays one_window(const struct window_geometry *w, int64_t advance)
{
    int64_t given = w->rows.kernel * w->columns.kernel * (w->by_channel ? 1 : w->folds);
    int64_t span = w->span - (w->by_channel ? w->folds - 1 : 0);
    return (struct delays){{[OUTPUT] = {given, larger_of(given, span) + 1},
                            [INPUT] = {advance + 1 - w->buffer, advance}}};
}

static struct delays one_position(const struct window_geometry *w, int64_t advance)
{
    int64_t earlier = w->by_channel ? w->folds - 1 : 0;
    return repeat(earlier, one_window(w, 1), one_window(w, advance - earlier));
}

int64_t window_cycles(const struct window_geometry *w)
{
    int64_t across = w->columns.stride * w->folds, steps = w->columns.positions - 1;
    int64_t down = w->rows.stride * w->columns.size * w->folds;
    struct delays row =
        repeat(steps, one_position(w, across), one_position(w, down - steps * across));
    struct delays frame = repeat(w->rows.positions - 1, row, row);
    int64_t output = larger_of(frame.to[OUTPUT][OUTPUT], frame.to[OUTPUT][INPUT]);
    int64_t input = larger_of(frame.to[INPUT][OUTPUT], frame.to[INPUT][INPUT]);
    return larger_of(output + 1, input + w->beats - w->rows.positions * down);
}
