/* Shape rules for operators that rescale an image, or trade its area for channels or batches. */
#include "infer/inference.h"

static bool has_channels_last(const struct inference *in)
{
    struct argument layout = argument(in, "layout");
    return has_word(&layout, "channels_last");
}

/* Runtimes multiply in single or in double precision, which can differ by one. */
static int64_t scaled(struct inference *in, const struct argument *scales, int64_t index,
                      int64_t size, int64_t stated)
{
    const double exact_up_to = 0x1p53;
    if (!scales->reals && scales->values[index] == UNKNOWN_VALUE)
        return UNKNOWN;
    double scale = scales->reals ? scales->reals[index] : (double)scales->values[index];
    if (!(scale > 0))
        bad_argument(in, scales, "a scale must be above 0");
    if (size == UNKNOWN || !(scale > 0 && scale * (double)(size | 1) < exact_up_to))
        return UNKNOWN;
    int64_t in_single = (int64_t)((float)scale * (float)size);
    int64_t in_double = (int64_t)((double)(float)scale * (double)size);
    return in_single == in_double || stated == in_double ? in_double
           : stated == UNKNOWN                           ? UNKNOWN
                                                         : in_single;
}

void infer_resize(struct inference *in)
{
    struct tensor input = operand(in, "input"), result = declared(in);
    if (!input.dims)
        return;
    struct argument sizes = argument(in, "sizes"), scales = argument(in, "scales");
    struct argument axes = argument(in, "axes"), policy = argument(in, "keep_aspect_ratio_policy");
    struct argument mode = argument(in, "coordinate_transformation_mode");
    bool by_size = sizes.present && sizes.count != 0;
    const struct argument *list = by_size ? &sizes : &scales;
    if (opset_of(in) && (by_size ? scales.count > 0 : !scales.present))
        bad_argument(in, &scales, "give either 'scales' or 'sizes'");

    int64_t *dims = give_like(in, 0, input);
    int first = has_channels_last(in) && input.rank > 2;
    int64_t count = axes.count != UNKNOWN ? axes.count : input.rank - 2 * first;
    if (list->count != UNKNOWN && list->count == input.rank - 2 && !first && !axes.present &&
        number(in, "exact", 0) == 0) {
        first = 2;
        count = list->count;
    }
    bool is_known =
        has_count(in, list, count) && (by_size ? !policy.word || has_word(&policy, "stretch")
                                               : !has_word(&mode, "tf_crop_and_resize"));
    for (int64_t i = 0; i < count; i++) {
        int axis = axes.count != UNKNOWN ? axis_in(in, &axes, i, input.rank) : first + (int)i;
        if (axis < 0) {
            give(in, 0, input.rank);
            return;
        }
        int64_t stated = result.rank == input.rank ? result.dims[axis] : UNKNOWN;
        dims[axis] = !is_known ? UNKNOWN
                     : by_size ? size_in(in, list, i)
                               : scaled(in, list, i, input.dims[axis], stated);
    }
}

static int64_t divided(struct inference *in, struct tensor input, int64_t size, int64_t divisor)
{
    if (size != UNKNOWN && divisor > 0 && size % divisor != 0)
        misfit(in, input, (struct tensor){0},
               str_format(in->arena, "the block needs %" PRId64 " to be a multiple of %" PRId64,
                          size, divisor));
    return count_ceil_div(size, divisor);
}

static void trade_depth(struct inference *in, bool for_space)
{
    struct tensor input = operand(in, "input");
    struct argument stated = argument(in, "blocksize");
    if (!has_rank(in, input, 4, 4))
        return;
    int64_t block = size_in(in, &stated, 0), *dims = give_like(in, 0, input);
    int channel = has_channels_last(in) ? 3 : 1;
    for (int axis = 1; axis < 4; axis++) {
        int64_t factor = axis == channel ? count_mul(block, block) : block;
        dims[axis] = (axis == channel) == for_space ? divided(in, input, dims[axis], factor)
                                                    : count_mul(dims[axis], factor);
    }
}

void infer_depth_to_space(struct inference *in)
{
    trade_depth(in, true);
}

void infer_space_to_depth(struct inference *in)
{
    trade_depth(in, false);
}

static void trade_batch(struct inference *in, bool for_space)
{
    struct tensor input = operand(in, "input");
    struct argument blocks = argument(in, "block_shape");
    struct argument margins = argument(in, for_space ? "crops" : "pads");
    if (blocks.count == UNKNOWN || blocks.count >= MAX_RANK ||
        !has_rank(in, input, (int)blocks.count + 1, MAX_RANK))
        return;
    has_count(in, &margins, 2 * blocks.count);
    int64_t *dims = give_like(in, 0, input), area = 1;
    for (int64_t i = 0; i < blocks.count; i++) {
        int64_t block = size_in(in, &blocks, i), *size = &dims[i + 1];
        int64_t margin = count_add(size_in(in, &margins, 2 * i), size_in(in, &margins, 2 * i + 1));
        area = count_mul(area, block);
        if (!for_space) {
            *size = divided(in, input, count_add(*size, margin), block);
            continue;
        }
        *size = count_mul(*size, block);
        if (*size != UNKNOWN && margin > *size)
            bad_argument(in, &margins, "it cuts off more than the %" PRId64 " elements there are",
                         *size);
        *size = margin == UNKNOWN || margin > *size ? UNKNOWN : *size - margin;
    }
    dims[0] = for_space ? divided(in, input, dims[0], area) : count_mul(dims[0], area);
}

void infer_batch_to_space(struct inference *in)
{
    trade_batch(in, true);
}

void infer_space_to_batch(struct inference *in)
{
    trade_batch(in, false);
}
