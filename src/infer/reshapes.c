/* Shape rules for operators that keep every element. Where their arguments are unknown, the number
 * of elements still follows. */
#include "infer/inference.h"

static struct tensor keep_count(struct inference *in)
{
    struct tensor input = operand(in, "input");
    in->count = element_count(input);
    return input;
}

static void fill_free_size(struct inference *in, const struct argument *target, int64_t *dims,
                           int64_t free)
{
    int64_t rest = 1;
    for (int64_t axis = 0; axis < target->count; axis++)
        rest = axis == free ? rest : count_mul(rest, dims[axis]);
    if (rest == UNKNOWN || in->count == UNKNOWN)
        return;
    if (free < 0 ? rest != in->count : rest == 0 ? in->count != 0 : in->count % rest != 0)
        bad_argument(in, target, "the input has %" PRId64 " element%s", in->count,
                     plural(in->count));
    else if (free >= 0)
        dims[free] = count_ceil_div(in->count, rest);
}

void infer_reshape(struct inference *in)
{
    struct tensor input = keep_count(in);
    /* TFLite's option, which its reader keeps only where the runtime ignores the operand. */
    struct argument option = argument(in, "new_shape"), target = argument(in, "shape");
    target = option.present ? option : target;
    if (target.count == UNKNOWN || (target.port && target.port->shape.rank != 1))
        return;
    bool zero_copies = number(in, "allowzero", 1) == 0;
    /* Old TFLite files write a scalar's shape as [0]. */
    if (!zero_copies && argument_number(&target) == 0 && in->count == 1)
        target.count = 0;

    int64_t *dims = give(in, 0, target.count), free = -1;
    struct shape stated = {.dims = dims, .rank = (uint32_t)target.count};
    for (int64_t axis = 0; axis < target.count; axis++) {
        int64_t size = target.values[axis];
        if (size == -1 && free < 0)
            free = axis;
        else if (size < 0 && size != UNKNOWN_VALUE)
            bad_argument(in, &target, "no size can be negative, but for one -1");
        else if (size != 0 || !zero_copies)
            dims[axis] = size == UNKNOWN_VALUE ? UNKNOWN : size;
        else if (input.dims && axis >= input.rank)
            bad_argument(in, &target, "a 0 copies a size, but the input has no axis %" PRId64,
                         axis);
        else if (input.dims)
            dims[axis] = input.dims[axis];
    }
    if (shape_overflows(&stated))
        bad_argument(in, &target, "its element count does not fit in 63 bits");
    fill_free_size(in, &target, dims, free);
}

void infer_flatten(struct inference *in)
{
    struct tensor input = keep_count(in);
    struct argument from = argument(in, "start_dim"), to = argument(in, "end_dim");
    if (!input.dims || input.rank == 0)
        return;
    int first = axis_in(in, &from, 0, input.rank), last = axis_in(in, &to, 0, input.rank);
    if (first < 0 || last < 0)
        return;
    if (first > last) {
        bad_argument(in, &from, "it cannot come after the last axis to flatten");
        return;
    }
    int64_t *size = give(in, 0, input.rank - (last - first));
    for (int axis = 0; axis < input.rank; axis++)
        if (axis <= first || axis > last)
            *size++ = axis == first ? product(input, first, last + 1) : input.dims[axis];
}

void infer_flatten_to_matrix(struct inference *in)
{
    struct tensor input = keep_count(in);
    struct argument at = argument(in, "axis");
    int64_t *dims = give(in, 0, 2);
    if (!input.dims)
        return;
    int axis = argument_number(&at) == input.rank ? input.rank : axis_in(in, &at, 0, input.rank);
    if (axis < 0)
        return;
    dims[0] = product(input, 0, axis);
    dims[1] = product(input, axis, input.rank);
}

void infer_squeeze(struct inference *in)
{
    struct tensor input = keep_count(in);
    struct argument axes = argument(in, "axes");
    bool is_all = has_word(&axes, "all") || axes.count == 0 || input.rank == 0;
    bool named[MAX_RANK] = {0};
    if (!input.dims || (!is_all && !mark_axes(in, &axes, input.rank, named)))
        return;

    /* Torch leaves an axis alone whose size is not 1. */
    bool must_go = !is_all && number(in, "exact", 0) == 1;
    int64_t dims[MAX_RANK];
    int rank = 0;
    for (int axis = 0; axis < input.rank; axis++) {
        int64_t size = input.dims[axis];
        bool may_go = is_all || named[axis];
        if (may_go && size == UNKNOWN && !must_go)
            return;
        if (may_go && must_go && counts_differ(size, 1))
            bad_argument(in, &axes, "axis %d has the size %" PRId64 ", not 1", axis, size);
        if (!may_go || counts_differ(size, 1))
            dims[rank++] = size;
    }
    give_like(in, 0, (struct tensor){NULL, dims, rank});
}

void infer_unsqueeze(struct inference *in)
{
    struct tensor input = keep_count(in);
    struct argument axes = argument(in, "axes");
    if (!input.dims || axes.count == UNKNOWN || input.rank + axes.count > MAX_RANK)
        return;
    int rank = input.rank + (int)axes.count, taken = 0;
    int64_t *dims = give(in, 0, rank);
    bool added[MAX_RANK] = {0};
    if (!mark_axes(in, &axes, rank, added))
        return;
    for (int axis = 0; axis < rank; axis++) {
        if (!added[axis] && taken == input.rank) {
            bad_argument(in, &axes, "it names an axis twice");
            return;
        }
        dims[axis] = added[axis] ? 1 : input.dims[taken++];
    }
}

void infer_transpose(struct inference *in)
{
    struct tensor input = keep_count(in);
    struct argument order = argument(in, "perm");
    bool reverses = has_word(&order, "reverse");
    if (!input.dims || (!reverses && !has_count(in, &order, input.rank)))
        return;
    int64_t *dims = give(in, 0, input.rank);
    bool used[MAX_RANK] = {0};
    for (int i = 0; i < input.rank; i++) {
        int axis = reverses ? input.rank - 1 - i : axis_in(in, &order, i, input.rank);
        if (axis < 0)
            continue;
        if (used[axis])
            bad_argument(in, &order, "it must name each axis once");
        used[axis] = true;
        dims[i] = input.dims[axis];
    }
}

void infer_swap_axes(struct inference *in)
{
    struct tensor input = keep_count(in);
    struct argument one = argument(in, "dim0"), other = argument(in, "dim1");
    if (argument(in, "perm").present) {
        infer_transpose(in);
        return;
    }
    if (!input.dims || input.rank == 0)
        return;
    int a = axis_in(in, &one, 0, input.rank), b = axis_in(in, &other, 0, input.rank);
    if (a < 0 || b < 0)
        return;
    int64_t *dims = give_like(in, 0, input);
    dims[a] = input.dims[b];
    dims[b] = input.dims[a];
}
