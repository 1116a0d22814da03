/* Shape rules for operators that keep their operands' shape, or drop axes from it. */
#include "infer/inference.h"

void infer_same(struct inference *in)
{
    const struct port *input = node_operand_at(in->node, 0);
    if (!input || node_has(in->node, OP_SELECTS))
        input = node_input(in->node);
    give_like(in, 0, tensor_of(in, input));
    give_rest_like_first(in);
}

void infer_all_same(struct inference *in)
{
    struct tensor first = {0};
    int64_t *dims = NULL;
    EACH_INPUT (input, in->node) {
        struct tensor next = tensor_of(in, input);
        if (!port_is_operand(input) || !next.dims)
            continue;
        if (!dims) {
            first = next;
            dims = give_like(in, 0, first);
        }
        bool fits = next.rank == first.rank;
        for (int axis = 0; fits && axis < first.rank; axis++)
            fits = unify(&dims[axis], next.dims[axis]);
        if (!fits)
            misfit(in, next, first, "all operands must have one shape");
    }
}

void infer_broadcast(struct inference *in)
{
    /* Before opset 7, ONNX fitted the second operand to the first at any axis. */
    if (number(in, "broadcast", 0) != 0) {
        infer_same(in);
        return;
    }
    int64_t from_last[MAX_RANK];
    struct tensor setters[MAX_RANK];
    int rank = 0;
    bool is_ranked = node_operand_count(in->node) > 0;
    EACH_INPUT (input, in->node) {
        if (!port_is_operand(input))
            continue;
        struct tensor next = tensor_of(in, input);
        is_ranked &= next.dims != NULL;
        for (int axis = 0; next.dims && axis < next.rank; axis++) {
            int64_t size = next.dims[next.rank - 1 - axis];
            if (axis == rank)
                from_last[rank++] = 1;
            if (from_last[axis] == 1 || from_last[axis] == UNKNOWN)
                setters[axis] = next;
            if (!broadcast_size(&from_last[axis], size))
                misfit(in, next, setters[axis],
                       "on each axis the sizes must be equal, or one must be 1");
        }
    }
    int64_t *dims = is_ranked ? give(in, 0, rank) : NULL;
    for (int axis = 0; dims && axis < rank; axis++)
        dims[axis] = from_last[rank - 1 - axis];
}

static int64_t channel_count(struct inference *in, struct tensor input)
{
    struct argument along = argument(in, "axis");
    if (!along.present)
        return input.rank > 1 ? input.dims[1] : 1;
    int axis = axis_in(in, &along, 0, input.rank);
    return axis < 0 ? UNKNOWN : input.dims[axis];
}

/* Also for a quantiser, which may instead have one scale for all, or one for each block. */
void infer_channel_norm(struct inference *in)
{
    struct tensor input = operand(in, "input");
    if (!give_like(in, 0, input) || number(in, "spatial", 1) != 1 ||
        number(in, "block_size", 0) != 0)
        return;
    bool may_share = number(in, "per_tensor", 0) == 1;
    EACH_INPUT (port, in->node) {
        struct tensor statistic = tensor_of(in, port);
        int64_t count = element_count(statistic);
        if (port == input.port || !port_is_operand(port) || (may_share && !counts_differ(count, 1)))
            continue;
        if (counts_differ(count, channel_count(in, input)))
            misfit(in, statistic, input, "it must have an entry for each channel");
    }
    for (size_t i = 1; i < in->node->outputs.count; i++)
        give(in, i, 1)[0] = channel_count(in, input);
}

void infer_layer_norm(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument first = argument(in, "axis");
    if (!give_like(in, 0, input))
        return;
    int axis = axis_in(in, &first, 0, input.rank);
    if (axis < 0)
        return;
    /* ONNX Runtime also takes the normalised axes flattened. */
    EACH_INPUT (port, in->node) {
        struct tensor factor = tensor_of(in, port);
        if (port_is_operand(port) && !broadcasts_to(factor, input) &&
            counts_differ(element_count(factor), product(input, axis, input.rank)))
            misfit(in, factor, input, "it must broadcast to the input");
    }
    for (size_t i = 1; i < in->node->outputs.count; i++) {
        int64_t *dims = give_like(in, i, input);
        for (int rest = axis; rest < input.rank; rest++)
            dims[rest] = 1;
    }
}

/* With n tensors, the results are those and then their state: all operands but n gradients. */
void infer_optimiser(struct inference *in)
{
    const int first = 2;
    int results = (int)in->node->outputs.count;
    int tensors = (int)node_operand_count(in->node) - first - results;
    for (int i = 0; tensors > 0 && i < results; i++) {
        const struct port *port =
            ports_at(&in->node->inputs, first + i + (i < tensors ? 0 : tensors));
        if (!port)
            return;
        give_like(in, (size_t)i, tensor_of(in, port));
    }
}

void infer_reduce(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument axes = argument(in, "axes"), if_empty = argument(in, "empty_axes");
    if (!input.dims)
        return;
    bool reduced[MAX_RANK] = {0};
    bool is_all = has_word(&axes, "all") || (axes.count == 0 && has_word(&if_empty, "all"));
    if (is_all && number(in, "noop_with_empty_axes", 0) != 0) {
        give_like(in, 0, input);
        return;
    }
    int64_t keeps = number(in, "keepdims", UNKNOWN_VALUE);
    if (!is_all && input.rank > 0 && !mark_axes(in, &axes, input.rank, reduced)) {
        /* Of several axes that are not known, two may be the same. */
        if (keeps == 1 || (keeps == 0 && axes.count == 1))
            give(in, 0, input.rank - !keeps);
        return;
    }
    if (keeps == UNKNOWN_VALUE && !declared(in).dims)
        return;
    if (keeps == UNKNOWN_VALUE)
        keeps = declared(in).rank == input.rank;

    int64_t dims[MAX_RANK];
    int rank = 0;
    for (int axis = 0; axis < input.rank; axis++)
        if (keeps || !(is_all || reduced[axis]))
            dims[rank++] = is_all || reduced[axis] ? 1 : input.dims[axis];
    give_like(in, 0, (struct tensor){NULL, dims, rank});
    give_rest_like_first(in);
}

void infer_top_k(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument along = argument(in, "axis"), k = argument(in, "k");
    int axis = input.dims ? axis_in(in, &along, 0, input.rank) : -1;
    if (axis < 0)
        return;
    int64_t kept = give_like(in, 0, input)[axis] = size_in(in, &k, 0);
    if (input.dims[axis] != UNKNOWN && kept > input.dims[axis])
        bad_argument(in, &k, "there are only %" PRId64 " elements to choose from",
                     input.dims[axis]);
    give_rest_like_first(in);
}
