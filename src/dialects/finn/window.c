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
