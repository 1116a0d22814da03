/* Shape rules for operators that make a tensor larger, or make one from its description. */
#include "infer/inference.h"

static int64_t padded(struct inference *in, const struct argument *pads, int64_t size,
                      int64_t before, int64_t after)
{
    int64_t total;
    if (size == UNKNOWN || before == UNKNOWN_VALUE || after == UNKNOWN_VALUE ||
        __builtin_add_overflow(before, after, &total) ||
        __builtin_add_overflow(total, size, &total))
        return UNKNOWN;
    if (total < 0)
        bad_argument(in, pads, "it cuts off more than the %" PRId64 " elements there are", size);
    return larger_of(total, UNKNOWN);
}

void infer_pad(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument pads = argument(in, "pads"), order = argument(in, "pad_order");
    struct argument axes = argument(in, "axes");
    if (!input.dims)
        return;
    bool last_first = has_word(&order, "last_first");
    bool in_pairs = last_first || has_word(&order, "pairs");
    int64_t count = axes.present ? axes.count
                    : last_first ? smaller_of(pads.count / 2, input.rank)
                                 : input.rank;
    if ((axes.present && !argument_is_known(&axes)) || !has_count(in, &pads, 2 * count)) {
        give(in, 0, input.rank);
        return;
    }
    int64_t *dims = give_like(in, 0, input);
    for (int64_t i = 0; i < count; i++) {
        int64_t axis = axes.present ? axis_in(in, &axes, i, input.rank)
                       : last_first ? input.rank - 1 - i
                                    : i;
        if (axis >= 0)
            dims[axis] = padded(in, &pads, input.dims[axis], pads.values[in_pairs ? 2 * i : i],
                                pads.values[in_pairs ? 2 * i + 1 : count + i]);
    }
}

/* The tensor's size on an axis of a result that has more in front. */
static int64_t aligned(struct tensor tensor, int64_t axis, int64_t rank)
{
    int64_t own = axis - (rank - tensor.rank);
    return own < 0 ? 1 : tensor.dims[own];
}

void infer_tile(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument repeats = argument(in, "repeats");
    if (!input.dims || repeats.count == UNKNOWN ||
        (number(in, "exact", 0) == 1 && !has_count(in, &repeats, input.rank)))
        return;
    int64_t rank = larger_of(input.rank, repeats.count), *dims = give(in, 0, rank);
    for (int64_t axis = 0; axis < rank; axis++) {
        int64_t index = axis - (rank - repeats.count);
        dims[axis] =
            count_mul(aligned(input, axis, rank), index < 0 ? 1 : size_in(in, &repeats, index));
    }
}

void infer_expand(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument target = argument(in, "shape");
    if (!input.dims || target.count == UNKNOWN)
        return;
    bool is_exact = number(in, "exact", 0) == 1;
    int64_t rank = larger_of(input.rank, target.count), *dims = give(in, 0, rank);
    bool fits = !is_exact || target.count == rank;
    for (int64_t axis = 0; axis < rank; axis++) {
        int64_t index = axis - (rank - target.count);
        /* Torch's -1 keeps the size. */
        int64_t wanted = index < 0 || target.values[index] == -1 ? 1 : size_in(in, &target, index);
        dims[axis] = aligned(input, axis, rank);
        fits &= broadcast_size(&dims[axis], wanted) && (!is_exact || unify(&dims[axis], wanted));
    }
    if (!fits)
        bad_argument(in, &target, "the input, which is %s, must broadcast to it",
                     shape_text(in->arena, &input.port->shape));
}

void infer_one_hot(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument at = argument(in, "axis"), depth = argument(in, "depth");
    int added = input.dims ? axis_in(in, &at, 0, input.rank + 1) : -1;
    if (added < 0)
        return;
    int64_t *dims = give(in, 0, input.rank + 1);
    for (int axis = 0; axis < input.rank; axis++)
        dims[axis + (axis >= added)] = input.dims[axis];
    dims[added] = size_in(in, &depth, 0);
}

void infer_fill(struct inference *in)
{
    struct argument shape = argument(in, "shape"), value = argument(in, "value");
    if (shape.count == UNKNOWN)
        return;
    int64_t *dims = give(in, 0, shape.count), count = 1;
    for (int64_t axis = 0; axis < shape.count; axis++) {
        dims[axis] = size_in(in, &shape, axis);
        count = count_mul(count, dims[axis]);
    }
    if (count == UNKNOWN || count > VALUES_KEPT)
        return;
    int64_t *values = NEW_ARRAY(in->arena, int64_t, (size_t)count);
    for (int64_t i = 0; i < count; i++)
        values[i] = argument_number(&value);
    in->values = (struct integers){values, (size_t)count};
}

/* Only a range of whole numbers: with fractions, its length is down to rounding. */
void infer_range(struct inference *in)
{
    struct argument delta = argument(in, "delta");
    int64_t start = number(in, "start", UNKNOWN_VALUE), limit = number(in, "limit", UNKNOWN_VALUE);
    int64_t step = argument_number(&delta), distance, *dims = give(in, 0, 1);
    if (step == 0)
        bad_argument(in, &delta, "a step cannot be 0");
    if (start == UNKNOWN_VALUE || limit == UNKNOWN_VALUE || step == UNKNOWN_VALUE ||
        __builtin_sub_overflow(step > 0 ? limit : start, step > 0 ? start : limit, &distance))
        return;
    dims[0] = count_ceil_div(larger_of(distance, 0), step > 0 ? step : -step);
    if (dims[0] == UNKNOWN || dims[0] > VALUES_KEPT)
        return;
    int64_t *values = NEW_ARRAY(in->arena, int64_t, (size_t)dims[0]);
    for (int64_t i = 0; i < dims[0]; i++)
        values[i] = start + i * step;
    in->values = (struct integers){values, (size_t)dims[0]};
}

static int64_t within(int64_t axis, int rank)
{
    return larger_of(0, smaller_of(axis < 0 ? axis + rank : axis, rank));
}

void infer_shape_of(struct inference *in)
{
    struct tensor input = operand(in, "input");
    int64_t first = number(in, "start", 0), end = number(in, "end", MAX_RANK);
    int64_t *dims = give(in, 0, 1);
    if (!input.dims || first == UNKNOWN_VALUE || end == UNKNOWN_VALUE)
        return;
    first = within(first, input.rank);
    dims[0] = larger_of(within(end, input.rank) - first, 0);
    int64_t *values = NEW_ARRAY(in->arena, int64_t, (size_t)dims[0]);
    for (int64_t i = 0; i < dims[0]; i++)
        values[i] = input.dims[first + i] == UNKNOWN ? UNKNOWN_VALUE : input.dims[first + i];
    in->values = (struct integers){values, (size_t)dims[0]};
}
