/* Shape rules for operators that slide a window over an image. */
#include <strings.h>

#include "infer/inference.h"

enum {
    POOL_WITHOUT_EMPTY_WINDOW = 22 /* an opset */
};

/* Where an image's axes are. */
struct image {
    struct tensor tensor;
    int channel, first, count; /* the channel axis, and the axes that the window moves along */
};

struct window {
    struct argument strides, dilations, pads;
    bool is_same, is_valid; /* the padding is whatever keeps the size, or none */
    int count;
};

/* Torch's operators say in their name how many axes they move along, and need no batch axis. */
static int axes_in_name(const struct node *node)
{
    const char *name = node->op_name.text;
    return str_ends_with(name, "1d")   ? 1
           : str_ends_with(name, "2d") ? 2
           : str_ends_with(name, "3d") ? 3
                                       : 0;
}

static bool find_image(struct inference *in, struct image *image)
{
    struct tensor input = operand(in, "input");
    struct argument layout = argument(in, "layout");
    int named = axes_in_name(in->node);
    if (!has_rank(in, input, named ? named + 1 : 2, named ? named + 2 : MAX_RANK))
        return false;
    int count = named ? named : input.rank - 2, lead = input.rank - count - 1;
    *image = has_word(&layout, "channels_last") ? (struct image){input, input.rank - 1, lead, count}
                                                : (struct image){input, lead, lead + 1, count};
    return true;
}

/* A short list repeats its last entry. */
static int64_t per_axis(struct inference *in, const struct argument *list, int axis, int count)
{
    if (list->count > count || (opset_of(in) && !list->is_default))
        has_count(in, list, count);
    return list->count < 1 ? UNKNOWN : size_in(in, list, smaller_of(axis, list->count - 1));
}

static struct window find_window(struct inference *in, int count)
{
    struct argument mode = argument(in, "auto_pad");
    struct window window = {argument(in, "strides"), argument(in, "dilations"),
                            argument(in, "pads"), .count = count};
    const char *word = mode.word ? mode.word : window.pads.word;
    window.is_same = word && strncasecmp(word, "same", strlen("same")) == 0;
    window.is_valid = word && strcasecmp(word, "valid") == 0;
    if (word && *word &&
        !str_in_words(str_upper(in->arena, word), "SAME SAME_UPPER SAME_LOWER VALID NOTSET"))
        bad_argument(in, mode.word ? &mode : &window.pads,
                     "use SAME_UPPER, SAME_LOWER, VALID or NOTSET");
    if (opset_of(in) && !window.pads.is_default)
        has_count(in, &window.pads, (int64_t)count * 2);
    if (has_word(&window.strides, "kernel") || (window.strides.count == 0 && !opset_of(in)))
        window.strides = argument(in, "kernel_shape");
    return window;
}

static int64_t padding(struct inference *in, const struct window *window, int axis, bool at_end)
{
    if (window->is_valid)
        return 0;
    if (window->pads.count == (int64_t)window->count * 2)
        return size_in(in, &window->pads, axis + (at_end ? window->count : 0));
    return per_axis(in, &window->pads, axis, window->count);
}

static int64_t both_paddings(struct inference *in, const struct window *window, int axis)
{
    return count_add(padding(in, window, axis, false), padding(in, window, axis, true));
}

/* How many elements the dilated kernel reaches over. */
static int64_t reach(struct inference *in, const struct window *window, int axis, int64_t kernel)
{
    int64_t dilation = per_axis(in, &window->dilations, axis, window->count);
    return kernel < 1 ? UNKNOWN : count_add(count_mul(kernel - 1, kernel == 1 ? 1 : dilation), 1);
}

static int64_t declared_size(const struct inference *in, const struct image *image, int axis)
{
    struct tensor result = declared(in);
    return result.rank == image->tensor.rank ? result.dims[image->first + axis] : UNKNOWN;
}

/* For a pool's window that is larger than its input, ONNX's text rounds down to no place at all.
 * Its shape inference and ONNX Runtime round towards zero, which may leave one. */
static int64_t overhanging(const struct inference *in, const struct image *image, int axis,
                           bool has_place)
{
    int64_t stated = declared_size(in, image, axis);
    return stated == 0 ? 0 : has_place ? 1 : stated == UNKNOWN ? UNKNOWN : 0;
}

/* The number of places that the window takes along one axis. */
static int64_t slide(struct inference *in, const struct image *image, const struct window *window,
                     int axis, int64_t kernel)
{
    int64_t size = image->tensor.dims[image->first + axis];
    int64_t stride = per_axis(in, &window->strides, axis, window->count);
    int64_t span = reach(in, window, axis, kernel), rounds_up = number(in, "ceil_mode", 0);
    if (window->is_same)
        return count_ceil_div(size, stride);
    int64_t padded = count_add(size, both_paddings(in, window, axis));
    if (padded == UNKNOWN || span == UNKNOWN || stride < 1 || rounds_up == UNKNOWN_VALUE)
        return UNKNOWN;
    if (padded < span) {
        int64_t overhang = span - padded;
        if (rounds_up && overhang < stride)
            return 1;
        if (number(in, "may_overhang", 0) == 1 && overhang / 2 < stride)
            return overhanging(in, image, axis, overhang < stride);
        if (size > 0)
            misfit(in, image->tensor, (struct tensor){0},
                   str_format(in->arena,
                              "the window spans %" PRId64 " elements, but an axis has %" PRId64
                              " with its padding",
                              span, padded));
        return UNKNOWN;
    }
    if (!rounds_up)
        return (padded - span) / stride + 1;

    /* Torch, and later opsets of ONNX, drop a last window that starts in the padding. */
    int64_t steps = count_ceil_div(padded - span, stride);
    if (count_mul(steps, stride) < count_add(size, padding(in, window, axis, false)))
        return steps + 1;
    if (opset_of(in) >= POOL_WITHOUT_EMPTY_WINDOW)
        return steps;
    int64_t stated = declared_size(in, image, axis);
    return stated == steps + 1 || stated == UNKNOWN ? stated : steps;
}

void infer_pool(struct inference *in)
{
    struct image image;
    if (!find_image(in, &image))
        return;
    struct window window = find_window(in, image.count);
    struct argument kernel = argument(in, "kernel_shape");
    int64_t *dims = give_like(in, 0, image.tensor);
    for (int axis = 0; axis < image.count; axis++) {
        int64_t size = per_axis(in, &kernel, axis, image.count);
        if (size == 0)
            bad_argument(in, &kernel, "it must be at least 1");
        dims[image.first + axis] = slide(in, &image, &window, axis, size);
    }
    give_rest_like_first(in);
}

void infer_adaptive_pool(struct inference *in)
{
    struct image image;
    if (!find_image(in, &image))
        return;
    struct argument sizes = argument(in, "output_size");
    int64_t *dims = give_like(in, 0, image.tensor);
    for (int axis = 0; axis < image.count; axis++)
        dims[image.first + axis] = per_axis(in, &sizes, axis, image.count);
    give_rest_like_first(in);
}

/* A convolution's weight. Each size is UNKNOWN if the weight is. */
struct kernel {
    struct tensor tensor;
    int64_t inputs, outputs;
    int64_t sizes[MAX_RANK];
};

static struct kernel find_kernel(struct inference *in, const struct image *image,
                                 const char *usual_layout)
{
    struct kernel kernel = {operand(in, "weight"), UNKNOWN, UNKNOWN};
    struct argument stated = argument(in, "weight_layout"), sizes = argument(in, "kernel_shape");
    for (int axis = 0; axis < image->count; axis++)
        kernel.sizes[axis] = per_axis(in, &sizes, axis, image->count);
    const char *layout = stated.word ? stated.word : usual_layout;
    if (!str_in_words(layout, "OI* O*I I*O *IO IO*") || strlen(layout) != strlen("OI*")) {
        bad_argument(in, &stated, "use OI*, O*I, I*O, *IO or IO*");
        return kernel;
    }
    /* A weight that has been turned into look-up tables has the tables' shape. */
    if (!kernel.tensor.dims || str_equal(kernel.tensor.port->format.name, "lutnet"))
        return kernel;
    if (kernel.tensor.rank != image->count + 2) {
        misfit(in, kernel.tensor, image->tensor,
               "a weight has axes for outputs and inputs, and one for each that the window moves "
               "along");
        return kernel;
    }
    for (const int64_t *size = kernel.tensor.dims; *layout; layout++) {
        if (*layout != '*')
            *(*layout == 'O' ? &kernel.outputs : &kernel.inputs) = *size++;
        for (int axis = 0; *layout == '*' && axis < image->count; axis++)
            if (!unify(&kernel.sizes[axis], *size++))
                bad_argument(in, &sizes, "it must be the size of the weight's window");
    }
    return kernel;
}

static void check_bias(struct inference *in, const struct kernel *kernel, int64_t outputs)
{
    struct tensor bias = operand(in, "bias");
    if (counts_differ(element_count(bias), outputs))
        misfit(in, bias, kernel->tensor, "a bias has an entry for each output channel");
}

static void check_groups(struct inference *in, const struct image *image,
                         const struct kernel *kernel)
{
    struct argument stated = argument(in, "group");
    int64_t channels = image->tensor.dims[image->channel], groups = size_in(in, &stated, 0);
    if (groups == UNKNOWN)
        groups = count_ceil_div(channels, kernel->inputs);
    if (counts_differ(count_mul(groups, kernel->inputs), channels))
        misfit(in, kernel->tensor, image->tensor,
               "the input's channels must be the weight's inputs times the number of groups");
    else if (groups > 0 && kernel->outputs > 0 && kernel->outputs % groups != 0)
        misfit(
            in, kernel->tensor, image->tensor,
            str_format(in->arena, "its outputs must divide among the %" PRId64 " groups", groups));
}

void infer_convolution(struct inference *in)
{
    struct image image;
    if (!find_image(in, &image))
        return;
    struct kernel kernel = find_kernel(in, &image, "OI*");
    struct window window = find_window(in, image.count);
    check_groups(in, &image, &kernel);
    check_bias(in, &kernel, kernel.outputs);
    int64_t *dims = give_like(in, 0, image.tensor);
    dims[image.channel] = kernel.outputs;
    for (int axis = 0; axis < image.count; axis++)
        dims[image.first + axis] = slide(in, &image, &window, axis, kernel.sizes[axis]);
}

static int64_t spread(struct inference *in, const struct window *window, int axis, int64_t size,
                      int64_t kernel)
{
    struct argument extra = argument(in, "output_padding");
    int64_t stride = per_axis(in, &window->strides, axis, window->count);
    int64_t full = count_add(count_mul(size - 1, stride), reach(in, window, axis, kernel));
    full = count_add(full, per_axis(in, &extra, axis, window->count));
    /* Where the windows fall short of it, ONNX's text pads the result and its runtime does not. */
    int64_t scaled = count_mul(size, stride);
    if (window->is_same)
        return full != UNKNOWN && full < scaled ? UNKNOWN : scaled;
    /* A stated shape takes the place of the padding. */
    int64_t cut = argument(in, "output_shape").present ? 0 : both_paddings(in, window, axis);
    if (full != UNKNOWN && cut > full)
        bad_argument(in, &window->pads, "it cuts off more than the %" PRId64 " elements there are",
                     full);
    return cut == UNKNOWN || cut > full ? UNKNOWN : full - cut;
}

/* TensorFlow pads as the convolution would that leads from the result back to the input. */
static void check_way_back(struct inference *in, const struct image *image,
                           const struct window *window, const struct kernel *kernel,
                           const struct argument *wanted, const int64_t *dims)
{
    if (counts_differ(size_in(in, wanted, 0), image->tensor.dims[0]))
        bad_argument(in, wanted, "the input has a batch of %" PRId64, image->tensor.dims[0]);
    for (int axis = 0; axis < image->count; axis++) {
        int64_t size = image->tensor.dims[image->first + axis], given = dims[image->first + axis];
        int64_t stride = per_axis(in, &window->strides, axis, image->count);
        int64_t least =
            count_add(count_mul(size - 1, stride), window->is_same ? 1 : kernel->sizes[axis]);
        int64_t end = count_add(least, stride);
        if (size > 0 && given != UNKNOWN && end != UNKNOWN && (given < least || given >= end))
            bad_argument(in, wanted,
                         "with this stride and padding, the %" PRId64 " elements of axis %d give "
                         "from %" PRId64 " to %" PRId64,
                         size, image->first + axis, least, end - 1);
    }
}

void infer_transposed_convolution(struct inference *in)
{
    struct image image;
    if (!find_image(in, &image))
        return;
    struct kernel kernel = find_kernel(in, &image, "IO*");
    struct window window = find_window(in, image.count);
    struct argument groups = argument(in, "group"), wanted = argument(in, "output_shape");
    if (counts_differ(kernel.inputs, image.tensor.dims[image.channel]))
        misfit(in, kernel.tensor, image.tensor, "its inputs must be the input's channels");

    int64_t *dims = give_like(in, 0, image.tensor);
    dims[image.channel] = count_mul(kernel.outputs, size_in(in, &groups, 0));
    check_bias(in, &kernel, dims[image.channel]);
    bool is_whole_shape = wanted.count == image.tensor.rank;
    if (!is_whole_shape)
        has_count(in, &wanted, image.count);
    else if (!unify(&dims[image.channel], size_in(in, &wanted, image.channel)))
        bad_argument(in, &wanted, "the weight gives %" PRId64 " channels", dims[image.channel]);
    for (int axis = 0; axis < image.count; axis++) {
        int64_t *size = &dims[image.first + axis];
        *size = spread(in, &window, axis, *size, kernel.sizes[axis]);
        if (wanted.present)
            *size = size_in(in, &wanted, axis + (is_whole_shape ? image.first : 0));
    }
    if (is_whole_shape && number(in, "exact", 0) == 1)
        check_way_back(in, &image, &window, &kernel, &wanted, dims);
}

void infer_unpool(struct inference *in)
{
    struct image image;
    if (!find_image(in, &image))
        return;
    struct window window = find_window(in, image.count);
    struct argument kernel = argument(in, "kernel_shape"), wanted = argument(in, "output_shape");
    struct tensor indices = operand(in, "indices");
    if (has_rank(in, indices, image.tensor.rank, image.tensor.rank) &&
        counts_differ(element_count(indices), element_count(image.tensor)))
        misfit(in, indices, image.tensor, "it must have an index for each element");
    has_count(in, &wanted, image.tensor.rank);
    int64_t *dims = give_like(in, 0, image.tensor);
    for (int axis = 0; axis < image.count; axis++)
        dims[image.first + axis] = spread(in, &window, axis, dims[image.first + axis],
                                          per_axis(in, &kernel, axis, image.count));
    for (int axis = 0; wanted.present && axis < image.tensor.rank; axis++)
        dims[axis] = size_in(in, &wanted, axis);
}
