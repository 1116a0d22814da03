/* Shape rules for operators that keep their operands' shape, or drop axes from it. */
#include "infer/inference.h"

enum {
    BATCH_NORM_WITH_TRAINING_MODE = 14 /* an opset */
};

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

/* Before opset 7, ONNX fitted the second operand to the first at any axis. */
static void broadcast_at_axis(struct inference *in)
{
    struct tensor whole = tensor_of(in, node_operand_at(in->node, 0));
    struct tensor part = tensor_of(in, node_operand_at(in->node, 1));
    if (!give_like(in, 0, whole) || !part.dims || element_count(part) == 1)
        return;
    struct argument at = argument(in, "axis");
    int first = at.present ? axis_in(in, &at, 0, whole.rank) : whole.rank - part.rank;
    if (at.present && first < 0)
        return;
    if (first < 0 || first + part.rank > whole.rank ||
        !broadcasts_to(part, (struct tensor){NULL, whole.dims + first, part.rank}))
        misfit(in, part, whole, "it must have the first operand's sizes, from 'axis' on");
}

void infer_broadcast(struct inference *in)
{
    if (number(in, "broadcast", 0) != 0) {
        broadcast_at_axis(in);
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

/* The further operands, such as a quantiser's scale, may not make the input larger. */
void infer_scaled(struct inference *in)
{
    struct tensor input = operand(in, "input");
    if (!give_like(in, 0, input))
        return;
    EACH_INPUT (port, in->node) {
        struct tensor factor = tensor_of(in, port);
        for (; factor.rank > input.rank && !counts_differ(*factor.dims, 1); factor.rank--)
            factor.dims++;
        if (port_is_operand(port) && !broadcasts_to(factor, input))
            misfit(in, factor, input, "it must broadcast to the input");
    }
}

void infer_threshold(struct inference *in)
{
    struct tensor input = operand(in, "input"), thresholds = operand(in, "thresholds");
    struct argument layout = argument(in, "data_layout");
    if (!give_like(in, 0, input) || !has_rank(in, input, 1, MAX_RANK) ||
        !has_rank(in, thresholds, 2, 2) || !counts_differ(thresholds.dims[0], 1))
        return;
    bool is_stated = layout.word && *layout.word;
    bool fits_last = !counts_differ(thresholds.dims[0], input.dims[input.rank - 1]);
    bool fits_second = !counts_differ(thresholds.dims[0], input.dims[input.rank > 1]);
    /* With no layout, QONNX's releases take three axes to be NCW or NWC. */
    if (is_stated && str_ends_with(layout.word, "C")
            ? !fits_last
            : !fits_second && !(fits_last && !is_stated && input.rank == 3))
        misfit(in, thresholds, input,
               "thresholds have one row, or one for each channel; 'data_layout' says which axis "
               "has the channels");
}

/* A scale and a zero point for the whole tensor, for each entry of an axis, or for each block. */
void infer_linear_quantiser(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument along = argument(in, "axis"), blocks = argument(in, "block_size");
    int64_t block = blocks.present ? size_in(in, &blocks, 0) : 0;
    if (!give_like(in, 0, input))
        return;
    EACH_INPUT (port, in->node) {
        struct tensor scale = tensor_of(in, port);
        if (port == input.port || !port_is_operand(port) || !scale.dims ||
            (block == 0 && !counts_differ(element_count(scale), 1)))
            continue;
        int axis = axis_in(in, &along, 0, input.rank);
        if (axis < 0 || block == UNKNOWN) {
            in->unchecked = "an axis or a block size is not known";
            return;
        }
        if (block == 0 && counts_differ(element_count(scale), input.dims[axis]))
            misfit(in, scale, input, "it must have an entry for each channel");
        bool fits = scale.rank == input.rank;
        for (int i = 0; fits && i < input.rank; i++)
            fits =
                !counts_differ(scale.dims[i], count_ceil_div(input.dims[i], i == axis ? block : 1));
        if (block > 0 && !fits)
            misfit(in, scale, input, "it must have an entry for each block");
    }
}

void infer_channel_norm(struct inference *in)
{
    struct tensor input = operand(in, "input");
    if (!give_like(in, 0, input))
        return;
    /* Before opset 9, each element of an image could have statistics of its own. */
    int end = number(in, "spatial", 1) == 1 ? (int)smaller_of(2, input.rank) : input.rank;
    int64_t channels = product(input, 1, end);
    EACH_INPUT (port, in->node) {
        struct tensor statistic = tensor_of(in, port);
        if (port != input.port && port_is_operand(port) &&
            counts_differ(element_count(statistic), channels))
            misfit(in, statistic, input, "it must have an entry for each channel");
        else if (port != input.port && opset_of(in) && end <= 2)
            has_rank(in, statistic, 1, 1);
    }
    struct argument training = argument(in, "training_mode");
    if (opset_of(in) >= BATCH_NORM_WITH_TRAINING_MODE &&
        in->node->outputs.count != (number(in, "training_mode", 0) ? 3 : 1))
        bad_argument(in, &training, "there are three results in training, and otherwise one");
    for (size_t i = 1; end <= 2 && i < in->node->outputs.count; i++)
        give(in, i, 1)[0] = channels;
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
    /* Torch and TFLite let a scalar have the axis 0. */
    bool has_axes = input.rank > 0 || number(in, "exact", 0) == 1;
    if (!is_all && has_axes && !mark_axes(in, &axes, input.rank, reduced)) {
        /* Of several axes that are not known, two may be the same. */
        if (keeps == 1 || (keeps == 0 && axes.count == 1))
            give(in, 0, larger_of(input.rank - !keeps, 0));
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
