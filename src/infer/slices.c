/* Shape rules for operators that pick some of a tensor's elements. */
#include "infer/inference.h"

/* The elements picked along one axis. */
struct picks {
    int64_t first, step, count;
};

static int64_t entry(const struct argument *list, int64_t index)
{
    if (list->is_default)
        return argument_number(list);
    return index < list->count ? list->values[index] : UNKNOWN_VALUE;
}

static int64_t clamped(int64_t index, int64_t size, int64_t step)
{
    index += index < 0 ? size : 0;
    return step > 0 ? larger_of(0, smaller_of(index, size))
                    : larger_of(-1, smaller_of(index, size - 1));
}

/* As Python slices. */
static struct picks picks_of(int64_t size, int64_t start, int64_t end, int64_t step)
{
    if (size == UNKNOWN || start == UNKNOWN_VALUE || end == UNKNOWN_VALUE ||
        step == UNKNOWN_VALUE || step == 0)
        return (struct picks){.count = UNKNOWN};
    start = clamped(start, size, step);
    end = clamped(end, size, step);
    int64_t distance = larger_of(step > 0 ? end - start : start - end, 0);
    return (struct picks){start, step, count_ceil_div(distance, step > 0 ? step : -step)};
}

static void pick_values(struct inference *in, struct tensor input, struct picks picks)
{
    struct integers all = port_values(input.port);
    if (input.rank != 1 || picks.count == UNKNOWN || !all.items ||
        (int64_t)all.count != input.dims[0])
        return;
    int64_t *values = NEW_ARRAY(in->arena, int64_t, (size_t)picks.count);
    for (int64_t i = 0; i < picks.count; i++)
        values[i] = all.items[picks.first + i * picks.step];
    in->values = (struct integers){values, (size_t)picks.count};
}

static int64_t step_in(struct inference *in, const struct argument *steps, int64_t index)
{
    if (entry(steps, index) == 0)
        bad_argument(in, steps, "a step cannot be 0");
    return entry(steps, index);
}

/* Backwards from before the first element, ONNX gives that element and Python none. And ONNX
 * Runtime takes the largest integer for the end in either direction. */
static bool is_disputed(int64_t size, int64_t start, int64_t end, int64_t step)
{
    return step < 0 && (start < -size || end == INT32_MAX || end == INT64_MAX);
}

void infer_slice(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument starts = argument(in, "starts"), ends = argument(in, "ends");
    struct argument axes = argument(in, "axes"), steps = argument(in, "steps");
    bool in_order = has_word(&axes, "all");
    if (!input.dims || !starts.present)
        return;
    int64_t count = in_order ? starts.count : axes.count;
    if (count == UNKNOWN || (!in_order && !argument_is_known(&axes))) {
        give(in, 0, input.rank);
        return;
    }
    if (count > input.rank) {
        bad_argument(in, in_order ? &starts : &axes, "the input has only %d axes", input.rank);
        return;
    }
    has_count(in, &starts, count);
    has_count(in, &ends, count);
    if (!steps.is_default)
        has_count(in, &steps, count);
    int64_t *dims = give_like(in, 0, input);
    bool is_sliced[MAX_RANK] = {0};
    for (int64_t i = 0; i < count; i++) {
        int axis = in_order ? (int)i : axis_in(in, &axes, i, input.rank);
        if (axis < 0)
            return;
        if (is_sliced[axis])
            bad_argument(in, &axes, "it names an axis twice");
        is_sliced[axis] = true;
        int64_t start = entry(&starts, i), end = entry(&ends, i), step = step_in(in, &steps, i);
        struct picks picks = picks_of(input.dims[axis], start, end, step);
        if (is_disputed(input.dims[axis], start, end, step))
            picks.count = UNKNOWN;
        dims[axis] = picks.count;
        pick_values(in, input, picks);
    }
}

/* Checks that a slice lies within its axis, and returns its length. Either may be UNKNOWN. */
static int64_t take(struct inference *in, struct tensor input, int axis,
                    const struct argument *blamed, int64_t start, int64_t length)
{
    int64_t size = input.dims[axis];
    int64_t end = count_add(larger_of(start, 0), larger_of(length, 0));
    if (size != UNKNOWN && (end > size || end == UNKNOWN))
        bad_argument(in, blamed, "the slice ends beyond the %" PRId64 " elements of axis %d", size,
                     axis);
    else if (start != UNKNOWN)
        pick_values(in, input, (struct picks){start, 1, length});
    return length;
}

void infer_sized_slice(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument starts = argument(in, "starts"), sizes = argument(in, "sizes");
    if (!input.dims)
        return;
    has_count(in, &starts, input.rank);
    has_count(in, &sizes, input.rank);
    int64_t *dims = give(in, 0, input.rank);
    for (int axis = 0; axis < input.rank; axis++) {
        int64_t start = size_in(in, &starts, axis), size = input.dims[axis];
        int64_t rest = start == UNKNOWN || start > size ? UNKNOWN : size - start;
        int64_t length = entry(&sizes, axis) == -1 ? rest : size_in(in, &sizes, axis);
        dims[axis] = take(in, input, axis, start > size ? &starts : &sizes, start, length);
    }
}

void infer_narrow(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument along = argument(in, "axis"), length = argument(in, "length");
    int axis = input.dims ? axis_in(in, &along, 0, input.rank) : -1;
    if (axis < 0)
        return;
    int64_t start = number(in, "start", UNKNOWN_VALUE);
    if (start < 0)
        start = start == UNKNOWN_VALUE || input.dims[axis] == UNKNOWN
                    ? UNKNOWN
                    : larger_of(start + input.dims[axis], UNKNOWN);
    give_like(in, 0, input)[axis] = take(in, input, axis, &length, start, size_in(in, &length, 0));
}

/* The result's own shape says how much is taken, from a start on one axis and 0 on the others. */
void infer_extract(struct inference *in)
{
    struct tensor input = operand(in, "input"), result = declared(in);
    struct argument along = argument(in, "axis"), start = argument(in, "start");
    /* Glow counts one axis for a scalar. */
    int axis = input.dims ? axis_in(in, &along, 0, (int)larger_of(input.rank, 1)) : -1;
    if (axis < 0)
        return;
    give(in, 0, input.rank);
    if (input.rank > 0 && result.rank == input.rank && argument_number(&start) >= 0)
        take(in, input, axis, &start, argument_number(&start), result.dims[axis]);
}

struct strided {
    struct argument starts, ends, steps;
    int64_t begin_mask, end_mask, ellipsis_mask, new_axis_mask, shrink_axis_mask, offset;
};

static bool has_bit(int64_t mask, int64_t bit)
{
    return (uint64_t)mask >> bit & 1;
}

static struct picks strided_picks(struct inference *in, const struct strided *s, int64_t index,
                                  int64_t size)
{
    int64_t start = entry(&s->starts, index), end = entry(&s->ends, index);
    int64_t step = step_in(in, &s->steps, index);
    if (has_bit(s->shrink_axis_mask, index)) {
        start = has_bit(s->begin_mask, index) ? 0 : start;
        return picks_of(size, start, start == -1 || start == INT64_MAX ? INT64_MAX : start + 1, 1);
    }
    if (s->offset && (start < 0 || end < 0 || __builtin_add_overflow(start, end, &end)))
        end = UNKNOWN_VALUE;
    if (has_bit(s->begin_mask, index))
        start = step > 0 ? 0 : INT64_MAX;
    if (has_bit(s->end_mask, index))
        end = step > 0 ? INT64_MAX : -INT64_MAX;
    return picks_of(size, start, end, step);
}

void infer_strided_slice(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct strided s = {argument(in, "starts"),         argument(in, "ends"),
                        argument(in, "steps"),          number(in, "begin_mask", 0),
                        number(in, "end_mask", 0),      number(in, "ellipsis_mask", 0),
                        number(in, "new_axis_mask", 0), number(in, "shrink_axis_mask", 0),
                        number(in, "offset", 0)};
    int64_t count = s.starts.count, consumed = 0;
    bool masks_known = s.begin_mask != UNKNOWN_VALUE && s.end_mask != UNKNOWN_VALUE &&
                       s.ellipsis_mask != UNKNOWN_VALUE && s.new_axis_mask != UNKNOWN_VALUE &&
                       s.shrink_axis_mask != UNKNOWN_VALUE;
    if (!input.dims || !masks_known || count == UNKNOWN || count > MAX_RANK ||
        !has_count(in, &s.ends, count) || !has_count(in, &s.steps, count))
        return;
    for (int64_t i = 0; i < count; i++)
        consumed += !has_bit(s.ellipsis_mask | s.new_axis_mask, i);
    if (consumed > input.rank) {
        bad_argument(in, &s.starts, "the input has only %d axes", input.rank);
        return;
    }

    int64_t dims[2 * MAX_RANK], spare = input.rank - consumed;
    int rank = 0, axis = 0;
    for (int64_t i = 0; i <= count; i++) {
        if (i == count || has_bit(s.ellipsis_mask, i)) {
            for (; spare > 0; spare--)
                dims[rank++] = input.dims[axis++];
        } else if (has_bit(s.new_axis_mask, i)) {
            dims[rank++] = 1;
        } else {
            struct picks picks = strided_picks(in, &s, i, input.dims[axis++]);
            pick_values(in, input, picks);
            if (!has_bit(s.shrink_axis_mask, i))
                dims[rank++] = picks.count;
        }
    }
    give_like(in, 0, (struct tensor){NULL, dims, rank});
}

/* A start that would put the update over the edge is moved back, so any will do. */
void infer_update_slice(struct inference *in)
{
    struct tensor input = operand(in, "input"), update = operand(in, "update");
    struct argument starts = argument(in, "starts");
    if (!give_like(in, 0, input))
        return;
    has_count(in, &starts, input.rank);
    bool has_same_rank = has_rank(in, update, input.rank, input.rank);
    for (int axis = 0; has_same_rank && axis < input.rank; axis++)
        if (input.dims[axis] != UNKNOWN && update.dims[axis] > input.dims[axis])
            misfit(in, update, input, "an update cannot be larger than the input on any axis");
}

static int64_t *append(int64_t *dims, struct tensor tensor, int64_t first, int64_t end)
{
    for (int64_t axis = first; axis < end; axis++)
        *dims++ = tensor.dims[axis];
    return dims;
}

static void gather_values(struct inference *in, struct tensor input, int axis)
{
    struct argument indices = argument(in, "indices");
    struct integers all = port_values(input.port);
    int64_t size = input.dims[axis];
    if (!argument_is_known(&indices) || size == UNKNOWN)
        return;
    int64_t *values = NEW_ARRAY(in->arena, int64_t, (size_t)indices.count);
    bool has_values = input.rank == 1 && all.items && (int64_t)all.count == size;
    for (int64_t i = 0; i < indices.count; i++) {
        int64_t index = indices.values[i];
        if (index < -size || index >= size) {
            bad_argument(in, &indices, "axis %d has only %" PRId64 " elements", axis, size);
            return;
        }
        values[i] = has_values ? all.items[index < 0 ? index + size : index] : UNKNOWN_VALUE;
    }
    if (has_values)
        in->values = (struct integers){values, (size_t)indices.count};
}

/* A scatter writes its updates to the places that a gather would read, and gives the input. */
static void finish_scatter(struct inference *in)
{
    struct tensor updates = operand(in, "updates");
    if (!updates.port)
        return;
    struct argument reduction = argument(in, "reduction");
    if (has_word(&reduction, "mean") &&
        element_in(updates.port->format.element, ELEMENT_BIT(BOOL) | ELEMENT_BIT(STRING)))
        bad_argument(in, &reduction, "only numbers have a mean");
    const struct shape *read = &in->results[0];
    if (shapes_differ(read, &(struct shape){.dims = updates.dims, .rank = (uint32_t)updates.rank}))
        misfit(in, updates, operand(in, "indices"),
               str_format(in->arena, "the indices select %s", shape_text(in->arena, read)));
    in->results[0] = (struct shape){0};
    give_like(in, 0, operand(in, "input"));
}

/* Each index picks one element, so the result is shaped like the indices. */
static void gather_elements(struct inference *in)
{
    struct tensor input = operand(in, "input"), indices = operand(in, "indices");
    struct argument along = argument(in, "axis");
    if (input.dims && axis_in(in, &along, 0, input.rank) >= 0)
        has_rank(in, indices, input.rank, input.rank);
    give_like(in, 0, indices);
}

static void gather_slices(struct inference *in)
{
    struct tensor input = operand(in, "input"), indices = operand(in, "indices");
    struct argument along = argument(in, "axis"), batched = argument(in, "batch_dims");
    int axis = input.dims ? axis_in(in, &along, 0, input.rank) : -1;
    int64_t batch = number(in, "batch_dims", 0);
    if (axis < 0 || !indices.dims || batch == UNKNOWN_VALUE)
        return;
    batch += batch < 0 ? indices.rank : 0;
    if (batch < 0 || batch > axis || batch > indices.rank) {
        bad_argument(in, &batched, "it cannot exceed the axis, or the rank of the indices");
        return;
    }
    for (int64_t shared = 0; shared < batch; shared++)
        if (counts_differ(input.dims[shared], indices.dims[shared]))
            misfit(in, indices, input, "the two must agree on the batch axes");
    int64_t *dims = give(in, 0, input.rank - 1 + indices.rank - batch);
    dims = append(dims, input, 0, axis);
    dims = append(dims, indices, batch, indices.rank);
    append(dims, input, axis + 1, input.rank);
    gather_values(in, input, axis);
}

void infer_gather(struct inference *in)
{
    if (number(in, "by_element", 0) == 1)
        gather_elements(in);
    else
        gather_slices(in);
    finish_scatter(in);
}

static void gather_by_tuples(struct inference *in)
{
    struct tensor input = operand(in, "input"), indices = operand(in, "indices");
    int64_t batch = number(in, "batch_dims", 0);
    if (!input.dims || batch < 0 || !has_rank(in, indices, 1, MAX_RANK) ||
        indices.dims[indices.rank - 1] == UNKNOWN)
        return;
    int64_t indexed = count_add(batch, indices.dims[indices.rank - 1]);
    if (indexed == UNKNOWN || indexed > input.rank) {
        misfit(in, indices, input, "an index cannot have more entries than the input has axes");
        return;
    }
    int64_t *dims = give(in, 0, indices.rank - 1 + input.rank - indexed);
    append(append(dims, indices, 0, indices.rank - 1), input, indexed, input.rank);
}

void infer_gather_nd(struct inference *in)
{
    gather_by_tuples(in);
    finish_scatter(in);
}

void infer_compress(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument along = argument(in, "axis");
    if (!along.present) {
        give(in, 0, 1);
        return;
    }
    int axis = input.dims ? axis_in(in, &along, 0, input.rank) : -1;
    if (axis >= 0)
        give_like(in, 0, input)[axis] = UNKNOWN;
}
