#include "infer/inference.h"

#include <strings.h>

struct tensor tensor_of(const struct inference *in, const struct port *port)
{
    if (!port)
        return (struct tensor){0};
    if (port->node == in->node && !port->is_output)
        in->examined[port - in->node->inputs.items].shape = true;
    const struct shape *shape = &port->shape;
    for (size_t i = 0; i < RIVALS_TRIED; i++)
        if (in->swapped[i] == port)
            shape = shape_rival(in->doubts, port);
    return (struct tensor){port, shape->dims, shape->dims ? (int)shape->rank : 0};
}

struct tensor operand(const struct inference *in, const char *name)
{
    return tensor_of(in, node_operand_named(in->node, name));
}

struct argument argument(const struct inference *in, const char *name)
{
    struct argument found = node_argument(in->arena, in->doubts, in->node, name);
    tensor_of(in, found.port);
    return found;
}

int64_t number(const struct inference *in, const char *name, int64_t fallback)
{
    struct argument found = argument(in, name);
    return found.present ? argument_number(&found) : fallback;
}

int64_t opset_of(const struct inference *in)
{
    return str_after(in->node->op_name.text, "onnx.") ? in->graph->model->onnx_opset : 0;
}

bool has_word(const struct argument *argument, const char *word)
{
    return argument->word && strcasecmp(argument->word, word) == 0;
}

struct tensor declared(const struct inference *in)
{
    return tensor_of(in, node_result_at(in->node, 0));
}

int64_t product(struct tensor tensor, int first, int end)
{
    int64_t count = tensor.dims ? 1 : UNKNOWN;
    for (int axis = first; tensor.dims && axis < end; axis++)
        count = count_mul(count, tensor.dims[axis]);
    return count;
}

int64_t element_count(struct tensor tensor)
{
    return product(tensor, 0, tensor.rank);
}

bool broadcasts_to(struct tensor part, struct tensor whole)
{
    bool fits = part.rank <= whole.rank;
    for (int axis = 0; fits && axis < part.rank; axis++)
        fits = part.dims[axis] == 1 ||
               !counts_differ(part.dims[axis], whole.dims[axis + whole.rank - part.rank]);
    return fits;
}

int64_t *give(struct inference *in, size_t result, int64_t rank)
{
    int64_t *dims = NEW_ARRAY(in->arena, int64_t, (size_t)rank);
    for (int64_t axis = 0; axis < rank; axis++)
        dims[axis] = UNKNOWN;
    if (result < in->node->outputs.count && rank <= MAX_RANK)
        in->results[result] = (struct shape){.dims = dims, .rank = (uint32_t)rank};
    return dims;
}

int64_t *give_like(struct inference *in, size_t result, struct tensor tensor)
{
    if (!tensor.dims)
        return NULL;
    int64_t *dims = give(in, result, tensor.rank);
    memcpy(dims, tensor.dims, (size_t)tensor.rank * sizeof *dims);
    return dims;
}

void give_rest_like_first(struct inference *in)
{
    for (size_t i = 1; i < in->node->outputs.count; i++)
        in->results[i] = in->results[0];
}

void misfit(struct inference *in, struct tensor tensor, struct tensor other, const char *reason)
{
    if (in->reason)
        return;
    in->reason = reason;
    in->misfit = tensor.port;
    in->other = other.port;
}

void bad_argument(struct inference *in, const struct argument *argument, const char *format, ...)
{
    if (in->reason)
        return;
    va_list args;
    va_start(args, format);
    in->reason = str_vformat(in->arena, format, args);
    va_end(args);
    in->argument = *argument;
}

bool has_rank(struct inference *in, struct tensor tensor, int least, int most)
{
    if (tensor.dims && (tensor.rank < least || tensor.rank > most))
        misfit(in, tensor, (struct tensor){0},
               str_format(in->arena, "it must have %s%d dimension%s",
                          least == most         ? ""
                          : tensor.rank < least ? "at least "
                                                : "at most ",
                          tensor.rank < least ? least : most,
                          plural(tensor.rank < least ? least : most)));
    return tensor.dims && tensor.rank >= least && tensor.rank <= most;
}

bool has_count(struct inference *in, const struct argument *argument, int64_t count)
{
    if (counts_differ(argument->count, count))
        bad_argument(in, argument, "it must have %" PRId64 " entr%s", count,
                     count == 1 ? "y" : "ies");
    return argument->count == count;
}

int axis_in(struct inference *in, const struct argument *argument, int64_t index, int rank)
{
    int64_t axis = index < argument->count ? argument->values[index] : UNKNOWN_VALUE;
    if (axis >= -rank && axis < rank)
        return (int)(axis < 0 ? axis + rank : axis);
    if (axis == UNKNOWN_VALUE)
        in->unchecked = argument->present ? "an axis is not known" : in->unchecked;
    else if (rank == 0)
        bad_argument(in, argument, "a scalar has no axes");
    else
        bad_argument(in, argument, "with %d dimension%s, an axis is from %d to %d", rank,
                     plural(rank), -rank, rank - 1);
    return -1;
}

bool mark_axes(struct inference *in, const struct argument *argument, int rank, bool *marked)
{
    for (int64_t i = 0; i < argument->count; i++) {
        int axis = axis_in(in, argument, i, rank);
        if (axis < 0)
            return false;
        marked[axis] = true;
    }
    return argument->count != UNKNOWN;
}

int64_t size_in(struct inference *in, const struct argument *argument, int64_t index)
{
    int64_t size = index < argument->count ? argument->values[index] : UNKNOWN_VALUE;
    if (size < 0 && size != UNKNOWN_VALUE)
        bad_argument(in, argument, "it cannot be negative");
    return size < 0 ? UNKNOWN : size;
}

bool unify(int64_t *size, int64_t other)
{
    if (*size == UNKNOWN)
        *size = other;
    return !counts_differ(*size, other);
}

bool broadcast_size(int64_t *size, int64_t other)
{
    if (*size == 1)
        *size = other;
    return other == 1 || unify(size, other);
}
