/* Shape rules for ONNX's operators on signals, geometry and text. */
#include "infer/inference.h"

void infer_grid_sample(struct inference *in)
{
    struct tensor input = operand(in, "input"), grid = operand(in, "grid");
    if (!has_rank(in, input, 3, MAX_RANK) || !has_rank(in, grid, input.rank, input.rank))
        return;
    int64_t *dims = give_like(in, 0, input);
    if (!unify(&dims[0], grid.dims[0]) || counts_differ(grid.dims[grid.rank - 1], input.rank - 2))
        misfit(in, grid, input, "a grid is [batch, the result's sizes, a coordinate for each]");
    for (int axis = 2; axis < input.rank; axis++)
        dims[axis] = grid.dims[axis - 1];
}

/* The last axis holds a real number, or the two parts of a complex one. */
static bool is_signal(struct inference *in, struct tensor signal, int least_rank, int most_rank)
{
    if (!has_rank(in, signal, least_rank, most_rank))
        return false;
    int64_t parts = signal.dims[signal.rank - 1];
    if (parts == 0 || parts > 2)
        misfit(in, signal, (struct tensor){0},
               "its last size is 1 if it is real, and 2 if complex");
    return true;
}

static int64_t bins_of(struct inference *in, struct tensor signal, int64_t length,
                       int64_t is_one_sided)
{
    if (is_one_sided == 1 && signal.dims[signal.rank - 1] == 2)
        misfit(in, signal, (struct tensor){0}, "only a real signal has a one-sided spectrum");
    if (length == UNKNOWN || is_one_sided == UNKNOWN_VALUE)
        return UNKNOWN;
    return is_one_sided ? length / 2 + 1 : length;
}

void infer_dft(struct inference *in)
{
    struct tensor signal = operand(in, "input");
    struct argument along = argument(in, "axis"), length = argument(in, "length");
    if (!is_signal(in, signal, 2, MAX_RANK))
        return;
    int64_t is_one_sided = number(in, "onesided", 0);
    int axis = axis_in(in, &along, 0, signal.rank);
    if (axis == signal.rank - 1)
        bad_argument(in, &along, "the last axis holds the parts of a complex number");
    /* ONNX's releases disagree on the inverse of half a spectrum. */
    if (axis < 0 || (is_one_sided && number(in, "inverse", 0))) {
        give(in, 0, signal.rank);
        return;
    }
    int64_t *dims = give_like(in, 0, signal);
    dims[axis] =
        bins_of(in, signal, length.present ? size_in(in, &length, 0) : dims[axis], is_one_sided);
    dims[signal.rank - 1] = 2;
}

void infer_stft(struct inference *in)
{
    struct tensor signal = operand(in, "input"), window = operand(in, "window");
    struct argument step = argument(in, "step"), stated = argument(in, "length");
    if (!is_signal(in, signal, 3, 3))
        return;
    int64_t samples = signal.dims[1], hop = size_in(in, &step, 0);
    int64_t length = stated.present || window.port ? size_in(in, &stated, 0) : samples;
    if (has_rank(in, window, 1, 1) && !unify(&length, window.dims[0]))
        misfit(in, window, (struct tensor){0}, "it must be as long as a frame");
    int64_t *dims = give(in, 0, 4);
    dims[0] = signal.dims[0];
    if (length != UNKNOWN && samples >= length && (hop > 0 || samples == length))
        dims[1] = samples == length ? 1 : count_add((samples - length) / hop, 1);
    dims[2] = bins_of(in, signal, length, number(in, "onesided", 1));
    dims[3] = 2;
}

void infer_unique(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument along = argument(in, "axis");
    for (size_t i = along.present; i < in->node->outputs.count; i++)
        give(in, i, 1);
    int axis = along.present && input.dims ? axis_in(in, &along, 0, input.rank) : -1;
    if (axis >= 0)
        give_like(in, 0, input)[axis] = UNKNOWN;
}

void infer_reverse_sequence(struct inference *in)
{
    struct tensor input = operand(in, "input"), lengths = operand(in, "lengths");
    struct argument batch = argument(in, "batch_axis"), time = argument(in, "time_axis");
    give_like(in, 0, input);
    if (!has_rank(in, input, 2, MAX_RANK) || !has_rank(in, lengths, 1, 1))
        return;
    int axis = axis_in(in, &batch, 0, input.rank);
    if (axis >= 0 && axis == axis_in(in, &time, 0, input.rank))
        bad_argument(in, &time, "it must differ from the batch axis");
    if (axis >= 0 && counts_differ(lengths.dims[0], input.dims[axis]))
        misfit(in, lengths, input, "it must have a length for each sequence of the batch");
}

void infer_n_grams(struct inference *in)
{
    struct tensor input = operand(in, "input");
    struct argument places = argument(in, "ngram_indexes");
    if (!has_rank(in, input, 1, 2))
        return;
    int64_t size = argument_is_known(&places) ? 0 : UNKNOWN;
    for (int64_t i = 0; size != UNKNOWN && i < places.count; i++)
        size = larger_of(size, count_add(size_in(in, &places, i), 1));
    give_like(in, 0, input)[input.rank - 1] = size;
}

/* After the rate and the step come n tensors, their gradients, and n for each kind of state. The
 * results are the new tensors and state. */
void infer_optimiser(struct inference *in)
{
    const int first = 2;
    int kinds = str_ends_with(in->node->op_name.text, "Adam") ? 4 : 3;
    int operands = (int)node_operand_count(in->node) - first, tensors = operands / kinds;
    struct tensor leading = tensor_of(in, node_operand_at(in->node, first));
    if (!leading.port)
        return;
    if (operands % kinds != 0 || (int)in->node->outputs.count != operands - tensors) {
        misfit(in, leading, (struct tensor){0},
               str_format(in->arena, "each tensor takes %d operands, and has %d results", kinds,
                          kinds - 1));
        return;
    }
    for (int i = 0; i < operands - tensors; i++) {
        int position = first + i + (i < tensors ? 0 : tensors);
        give_like(in, (size_t)i, tensor_of(in, ports_at(&in->node->inputs, position)));
    }
}
