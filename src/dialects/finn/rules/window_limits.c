/* The sliding windows that FINN's generators can build. */
#include "dialects/finn/rules/limits.h"

#include "dialects/finn/window.h"

static bool is_square(const struct node *node, const char *key)
{
    return layer_axis(node, key, 0) == layer_axis(node, key, 1);
}

static void check_hls_window(struct checker *c, const struct node *node)
{
    static const char *const keys[] = {"IFMDim", "ConvKernelDim", "Stride"};
    if (layer_integer(node, "is1D", 0) || layer_axis(node, "IFMDim", 0) <= 1 ||
        layer_axis(node, "IFMDim", 1) <= 1)
        return;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!is_square(node, keys[i]))
            finding_help(report_limit(c, node, keys[i], "is square in two dimensions"),
                         "use the RTL form");
    if (layer_product(node, "Dilation") > 1)
        finding_help(report_limit(c, node, "Dilation", "has no dilation in two dimensions"),
                     "use the RTL form");
}

/* FINN sizes the loop counters by a logarithm, which fails unless some loop has a turn to count.
 * The innermost loop that runs at all starts one turn ahead. */
static bool has_loop_to_count(const struct window_geometry *w)
{
    int64_t turns[] = {w->rows.positions, w->columns.positions, w->folds, 1, 1};
    size_t innermost = w->folds > 1 ? 2 : w->columns.positions > 1;
    if (!w->is_parallel) {
        turns[2] = w->by_channel ? w->folds : w->rows.kernel;
        turns[3] = w->by_channel ? w->rows.kernel : w->columns.kernel;
        turns[4] = w->by_channel ? w->columns.kernel : w->folds;
        innermost = turns[4] > 1 ? 4 : turns[3] > 1 ? 3 : 2;
    }
    for (size_t i = 0; i < COUNT_OF(turns); i++)
        if (turns[i] - (i == innermost) > 1)
            return true;
    return false;
}

static void check_parallel_window(struct checker *c, const struct node *node,
                                  const struct window_geometry *w)
{
    if (w->folds > 1 && w->rows.kernel * w->columns.kernel > 1 &&
        !layer_integer(node, "depthwise", 0))
        finding_help(
            report_limit(c, node, "SIMD", "needs all of a pixel at once for a parallel_window"),
            "use SIMD = %" PRId64 ", or set parallel_window to 0",
            layer_integer(node, "IFMChannels", 0));
    if (layer_integer(node, "dynamic_mode", 0))
        finding_help(
            report_limit(c, node, "dynamic_mode", "has none for a parallel or a 1 x 1 window"),
            "set it to 0");
    if (layer_integer(node, "M", 1) != 1)
        finding_help(report_limit(c, node, "M", "gives one window at a time"), "set it to 1");
}

/* The counter of the next window's start has a sign, and as many more bits as a frame's beats need.
 * At the last fold of the last window it moves on by a whole window. */
static void check_counter(struct checker *c, const struct node *node,
                          const struct window_geometry *w)
{
    int64_t reached = w->last_used + w->folds - 1, most = ((int64_t)1 << ceil_log2(w->beats)) - 1;
    if (!layer_integer(node, "depthwise", 0) || reached <= most)
        return;
    finding_help(REPORT(c, RULE_WINDOW_MAY_HANG, node, layer_loc(node, "SIMD"),
                        "at its last window '%s' counts to %" PRId64
                        " in a signed counter that ends at %" PRId64,
                        node->label, reached, most),
                 "it then hangs unless the frame's last beat is already in; use SIMD = %" PRId64
                 ", or set parallel_window to 1",
                 layer_integer(node, "IFMChannels", 0));
}

static void check_buffered_window(struct checker *c, const struct node *node,
                                  const struct window_geometry *w)
{
    int64_t step = larger_of(larger_of(w->step_across, -w->step_across),
                             larger_of(w->step_down, -w->step_down));
    if (step > w->buffer)
        finding_help(
            report_limit(c, node, "Stride",
                         str_format(c->arena,
                                    "cannot step %" PRId64 " beats in a buffer of %" PRId64, step,
                                    w->buffer)),
            "set parallel_window to 1");
    check_counter(c, node, w);
}

static void check_rtl_window(struct checker *c, const struct node *node)
{
    struct window_geometry w;
    if (!window_geometry_of(node, &w)) {
        UNCHECKED(c, CHECK_SHAPES, node, node->name.loc,
                  "the sizes of its window are unknown or too large");
        return;
    }
    if (w.rows.stride > w.rows.size || w.columns.stride > w.columns.size)
        finding_help(report_limit(c, node, "Stride", "needs a stride that fits the image"),
                     "a stride of the image's size gives the same windows");
    else if (!has_loop_to_count(&w))
        finding_help(report_limit(c, node, "OFMDim", "cannot be generated for so few beats"),
                     "FINN stops with a math domain error; %s",
                     w.is_parallel ? "set parallel_window to 0, or lower SIMD" : "lower SIMD");
    else if (window_is_miscounted(&w))
        finding_help(
            report_limit(c, node, "Stride", "miscounts the pixels that its one window leaves out"),
            "it gives more windows than OFMDim; crop the image to less than twice the kernel");
    else if (w.is_parallel)
        check_parallel_window(c, node, &w);
    else
        check_buffered_window(c, node, &w);
}

void check_window(struct checker *c, const struct node *node)
{
    if (layer_form(node) == FORM_RTL)
        check_rtl_window(c, node);
    else if (layer_form(node) != FORM_UNDECIDED)
        check_hls_window(c, node);
}
