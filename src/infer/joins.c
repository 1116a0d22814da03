/* Shape rules for operators that join tensors, or part one. */
#include "infer/inference.h"

enum {
    SPLIT_WITH_COUNT = 18 /* an opset */
};

/* Torch passes over an operand of shape [0], whatever the rank of the others. */
static bool is_ignored(struct tensor tensor)
{
    return tensor.rank == 1 && tensor.dims[0] == 0;
}

static struct tensor first_ranked(const struct inference *in)
{
    struct tensor first = {0};
    EACH_INPUT (input, in->node)
        if (port_is_operand(input) && (!first.dims || is_ignored(first)))
            first = tensor_of(in, input);
    return first;
}

static int first_difference(struct tensor a, struct tensor b)
{
    for (int axis = 0; a.rank == b.rank && axis < a.rank; axis++)
        if (counts_differ(a.dims[axis], b.dims[axis]))
            return axis;
    return -1;
}

/* Where the axis is not stated, only one on which the tensors differ can be meant. */
static int evident_axis(const struct inference *in, struct tensor first)
{
    int axis = -1;
    EACH_INPUT (input, in->node)
        if (axis < 0 && port_is_operand(input))
            axis = first_difference(first, tensor_of(in, input));
    return axis < 0 ? first_difference(first, declared(in)) : axis;
}

/* A traced graph may describe a whole list of operands as one, without saying what is in it. */
static bool has_whole_list(const struct node *node)
{
    const struct port *first = node_operand_at(node, 0);
    return first && (node_operand_count(node) > 1 || first->bare || first->format.element ||
                     first->role == PORT_LISTED);
}

static int64_t total_count(const struct inference *in)
{
    int64_t total = 0;
    EACH_INPUT (input, in->node)
        if (port_is_operand(input))
            total = count_add(total, element_count(tensor_of(in, input)));
    return total;
}

static void join_values(struct inference *in, int64_t count)
{
    if (count == UNKNOWN || count > VALUES_KEPT)
        return;
    int64_t *values = NEW_ARRAY(in->arena, int64_t, (size_t)count), *next = values;
    EACH_INPUT (input, in->node) {
        struct integers part = port_values(input);
        int64_t size = port_is_operand(input) ? element_count(tensor_of(in, input)) : 0;
        for (int64_t i = 0; i < size; i++)
            *next++ = (int64_t)part.count == size ? part.items[i] : UNKNOWN_VALUE;
    }
    in->values = (struct integers){values, (size_t)count};
}

/* Unifies the operands into dims, on every axis but the one given. Returns the sum along that. */
static int64_t line_up(struct inference *in, struct tensor first, int64_t *dims, int along)
{
    int64_t sum = 0;
    EACH_INPUT (input, in->node) {
        struct tensor next = tensor_of(in, input);
        if (!port_is_operand(input) || (along >= 0 && next.dims && is_ignored(next)))
            continue;
        bool fits = next.rank == first.rank;
        for (int axis = 0; next.dims && fits && axis < first.rank; axis++)
            fits = axis == along || unify(&dims[axis], next.dims[axis]);
        if (next.dims && !fits)
            misfit(in, next, first,
                   along < 0
                       ? "all operands must have one shape"
                       : str_format(in->arena, "the operands may differ only on axis %d", along));
        sum = count_add(sum, next.dims && fits && along >= 0 ? next.dims[along] : UNKNOWN);
    }
    return sum;
}

void infer_concat(struct inference *in)
{
    struct tensor first = first_ranked(in);
    struct argument stated = argument(in, "axis");
    if (!has_whole_list(in->node) || !first.dims)
        return;
    in->count = total_count(in);
    if (first.rank == 0)
        return;
    int axis =
        argument_is_known(&stated) ? axis_in(in, &stated, 0, first.rank) : evident_axis(in, first);
    if (axis < 0)
        return;
    int64_t *dims = give_like(in, 0, first);
    dims[axis] = line_up(in, first, dims, axis);
    if (first.rank == 1)
        join_values(in, in->count);
}

void infer_stack(struct inference *in)
{
    struct tensor first = first_ranked(in);
    struct argument stated = argument(in, "axis");
    if (!has_whole_list(in->node) || !first.dims)
        return;
    in->count = total_count(in);
    int64_t each[MAX_RANK];
    memcpy(each, first.dims, (size_t)first.rank * sizeof *each);
    line_up(in, first, each, -1);
    int added = axis_in(in, &stated, 0, first.rank + 1);
    if (added < 0)
        return;
    int64_t *dims = give(in, 0, first.rank + 1);
    for (int axis = 0; axis < first.rank; axis++)
        dims[axis + (axis >= added)] = each[axis];
    dims[added] = (int64_t)node_operand_count(in->node);
    if (first.rank == 0)
        join_values(in, in->count);
}

/* What the stated parts leave for the one that is -1. */
static int64_t remainder_of(struct inference *in, const struct argument *parts, int64_t size)
{
    int64_t sum = 0, free = 0;
    for (int64_t i = 0; i < parts->count; i++) {
        if (parts->values[i] == -1 && free++ == 0)
            continue;
        sum = count_add(sum, size_in(in, parts, i));
    }
    if (sum == UNKNOWN || size == UNKNOWN)
        return UNKNOWN;
    if (free ? sum > size : sum != size)
        bad_argument(in, parts, "the parts must add up to %" PRId64, size);
    return sum > size ? UNKNOWN : size - sum;
}

void infer_split(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument along = argument(in, "axis"), parts = argument(in, "split");
    int64_t count = (int64_t)in->node->outputs.count;
    struct argument stated_count = argument(in, "num_outputs");
    if (opset_of(in) >= SPLIT_WITH_COUNT && parts.is_default != stated_count.present)
        bad_argument(in, &stated_count, "give either the sizes in 'split', or 'num_outputs'");
    if (!input.dims)
        return;
    int axis = axis_in(in, &along, 0, input.rank);
    if (axis < 0) {
        give(in, 0, input.rank);
        give_rest_like_first(in);
        return;
    }
    int64_t size = input.dims[axis], each = count_ceil_div(size, count);
    bool is_even = parts.word || parts.count == 0,
         is_listed = !is_even && has_count(in, &parts, count);
    bool must_divide = has_word(&parts, "equal") ||
                       (parts.is_default && opset_of(in) && opset_of(in) < SPLIT_WITH_COUNT);
    if (must_divide && counts_differ(count_mul(each, count), size))
        misfit(
            in, input, (struct tensor){0},
            str_format(in->arena, "axis %d must divide into %" PRId64 " equal parts", axis, count));
    int64_t rest = is_listed ? remainder_of(in, &parts, size) : size;
    for (int64_t i = 0; i < count; i++) {
        int64_t *part = &give_like(in, (size_t)i, input)[axis];
        if (is_listed) {
            *part = parts.values[i] == -1 ? rest : size_in(in, &parts, i);
        } else if (is_even && size != UNKNOWN) {
            *part = smaller_of(each, rest);
            rest -= *part;
        } else {
            *part = UNKNOWN;
        }
    }
}

void infer_unstack(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument along = argument(in, "axis");
    int dropped = input.dims ? axis_in(in, &along, 0, input.rank) : -1;
    if (dropped < 0)
        return;
    if (counts_differ(input.dims[dropped], (int64_t)in->node->outputs.count))
        misfit(in, input, (struct tensor){0},
               str_format(in->arena, "axis %d must have an entry for each result", dropped));
    int64_t *dims = give(in, 0, input.rank - 1);
    for (int axis = 0; axis < input.rank - 1; axis++)
        dims[axis] = input.dims[axis + (axis >= dropped)];
    give_rest_like_first(in);
}
