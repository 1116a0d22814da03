/* Shape rules for matrix products. */
#include "infer/inference.h"

static const char weight_layout[] = "a weight is [output features, input features]";

static int64_t last_size(struct tensor tensor, int from_last)
{
    return from_last < tensor.rank ? tensor.dims[tensor.rank - 1 - from_last] : 1;
}

static void check_bias(struct inference *in, struct tensor weight, int64_t features)
{
    struct tensor bias = operand(in, "bias"), result = declared(in);
    int64_t count = element_count(bias);
    if (count == UNKNOWN || (!counts_differ(count, features) && last_size(bias, 0) == count))
        return;
    /* If result and bias both disagree with the weight, the weight is the odd one out. */
    if (result.dims && counts_differ(last_size(result, 0), features))
        misfit(in, weight, result, weight_layout);
    else
        misfit(in, bias, weight.port ? weight : result,
               "a bias is one row, with an entry for each output feature");
}

void infer_linear(struct inference *in)
{
    struct tensor input = operand(in, "input"), weight = operand(in, "weight");
    if (!input.dims)
        return;
    bool may_be_vector = number(in, "vector_weight", 0) == 1;
    if (!weight.dims) {
        if (input.rank > 0 && !(weight.port && may_be_vector))
            give_like(in, 0, input)[input.rank - 1] = UNKNOWN;
        return;
    }
    if (weight.rank == 1 && input.rank > 0 && may_be_vector &&
        !counts_differ(weight.dims[0], last_size(input, 0))) {
        give_like(in, 0, (struct tensor){NULL, input.dims, input.rank - 1});
        return;
    }
    bool transposed = weight.port->transposed;
    if (weight.rank != 2 || input.rank == 0 ||
        counts_differ(last_size(weight, transposed), last_size(input, 0))) {
        misfit(in, weight, input, weight_layout);
        return;
    }
    int64_t features = give_like(in, 0, input)[input.rank - 1] = last_size(weight, !transposed);
    check_bias(in, weight, features);
}

void infer_fully_connected(struct inference *in)
{
    struct tensor input = operand(in, "input"), weight = operand(in, "weight");
    int64_t keeps = number(in, "keepdims", 0);
    if (keeps == 1)
        infer_linear(in);
    if (keeps != 0 || !has_rank(in, weight, 2, 2))
        return;
    int64_t count = element_count(input), depth = weight.dims[1];
    if (count != UNKNOWN && depth > 0 && count % depth != 0)
        misfit(in, weight, input, "the input must be whole rows of the weight's input features");
    int64_t *dims = give(in, 0, 2);
    dims[0] = count_ceil_div(count, depth);
    dims[1] = weight.dims[0];
    check_bias(in, weight, dims[1]);
}

static void check_addend(struct inference *in, struct tensor product)
{
    struct tensor bias = operand(in, "bias");
    if (!broadcasts_to(bias, product))
        misfit(in, bias, (struct tensor){0},
               str_format(in->arena, "it must broadcast to the product, which is %s",
                          shape_text(in->arena, &in->results[0])));
}

void infer_matmul(struct inference *in)
{
    struct tensor a = operand(in, "input"), b = operand(in, "other");
    int64_t flip_a = number(in, "transA", 0), flip_b = number(in, "transB", 0);
    if (flip_a == UNKNOWN_VALUE || flip_b == UNKNOWN_VALUE || !has_rank(in, a, 1, MAX_RANK) ||
        !has_rank(in, b, 1, MAX_RANK))
        return;

    /* A vector is a row on the left and a column on the right, and adds no axis to the result. */
    int a_inner = a.rank > 1 && flip_a, b_inner = b.rank > 1 && !flip_b;
    if (counts_differ(last_size(a, a_inner), last_size(b, b_inner)))
        misfit(in, b, a, "the columns of the first must equal the rows of the second");
    int batch = (int)larger_of(larger_of(a.rank, b.rank) - 2, 0);
    int rank = batch + (a.rank > 1) + (b.rank > 1);
    int64_t *dims = give(in, 0, rank);
    for (int axis = 0; axis < batch; axis++) {
        dims[axis] = last_size(a, batch + 1 - axis);
        if (!broadcast_size(&dims[axis], last_size(b, batch + 1 - axis)))
            misfit(in, b, a, "on each axis the sizes must be equal, or one must be 1");
    }
    if (a.rank > 1)
        dims[batch] = last_size(a, !a_inner);
    if (b.rank > 1)
        dims[rank - 1] = last_size(b, !b_inner);
    check_addend(in, (struct tensor){NULL, dims, rank});
}

void infer_svdf(struct inference *in)
{
    struct tensor input = operand(in, "input"), weight = operand(in, "weight");
    struct tensor time = operand(in, "time"), bias = operand(in, "bias");
    struct tensor state = operand(in, "state");
    struct argument rank = argument(in, "rank");
    if (!has_rank(in, input, 2, 2) || !has_rank(in, weight, 2, 2))
        return;
    if (counts_differ(input.dims[1], weight.dims[1]))
        misfit(in, weight, input, "a weight is [filters, input features]");
    int64_t filters = weight.dims[0], per_unit = size_in(in, &rank, 0);
    if (filters > 0 && per_unit > 0 && filters % per_unit != 0)
        bad_argument(in, &rank, "it must divide the %" PRId64 " filters", filters);
    int64_t *dims = give(in, 0, 2);
    dims[0] = input.dims[0];
    dims[1] = rank.present ? count_ceil_div(filters, per_unit) : element_count(bias);
    if (has_rank(in, time, 2, 2) && counts_differ(time.dims[0], filters))
        misfit(in, time, weight, "the weights over time are [filters, memory]");
    else if (time.rank == 2 && has_rank(in, state, 2, 2) &&
             counts_differ(state.dims[1], count_mul(filters, time.dims[1])))
        misfit(in, state, time, "the state is [batch, filters times memory]");
    if (counts_differ(element_count(bias), dims[1]))
        misfit(in, bias, weight, "a bias has an entry for each unit, the filters over the rank");
}
