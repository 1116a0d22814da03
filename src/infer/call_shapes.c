/* Shape rules for nodes that run subgraphs, once check_call has found that their ends pair up. */
#include "infer/calls.h"
#include "infer/inference.h"

static struct shape shape_of(const struct doubts *doubts, const struct port *port)
{
    return port && shape_is_trusted(doubts, port) ? port->shape : (struct shape){0};
}

static struct shape input_shape(const struct doubts *doubts, const struct graph *graph,
                                size_t index)
{
    return shape_of(doubts, terminal_at(&graph->inputs, index));
}

static struct shape output_shape(const struct doubts *doubts, const struct graph *graph,
                                 size_t index)
{
    return shape_of(doubts, terminal_at(&graph->outputs, index));
}

/* Gives what holds of the result whichever of the two shapes it has. */
static void give_either(struct inference *in, size_t result, struct shape a, struct shape b)
{
    if (!a.dims || !b.dims || a.rank != b.rank)
        return;
    int64_t *dims = give(in, result, a.rank);
    for (uint32_t axis = 0; axis < a.rank; axis++)
        dims[axis] = a.dims[axis] == b.dims[axis] ? a.dims[axis] : UNKNOWN;
}

bool is_run_as_declared(const struct doubts *doubts, const struct call *call,
                        const struct graph *callee)
{
    for (size_t i = 0; i < call->count; i++) {
        struct shape passed = shape_of(doubts, call->operands[i]),
                     taken = input_shape(doubts, callee, i);
        if (shapes_differ(&passed, &taken))
            return false;
    }
    return true;
}

void infer_if(struct inference *in)
{
    struct call call = call_of(in->arena, in->graph, in->node);
    if (!is_run_as_declared(in->doubts, &call, call.callees[0]) ||
        !is_run_as_declared(in->doubts, &call, call.callees[1]))
        return;
    for (size_t i = 0; i < in->node->outputs.count; i++)
        give_either(in, i, output_shape(in->doubts, call.callees[0], i),
                    output_shape(in->doubts, call.callees[1], i));
}

static bool is_sure_to_fit(struct shape given, struct shape taken)
{
    bool fits = !taken.dims || (given.dims && given.rank == taken.rank);
    for (uint32_t axis = 0; fits && taken.dims && axis < taken.rank; axis++)
        fits = taken.dims[axis] == UNKNOWN || taken.dims[axis] == given.dims[axis];
    return fits;
}

/* Whether each carried value comes out of the body as it went in. */
static bool is_steady(const struct doubts *doubts, const struct call *call,
                      const struct graph *body, size_t first_input, size_t first_output)
{
    for (size_t i = first_input; i < call->count; i++) {
        struct shape taken = input_shape(doubts, body, i);
        struct shape given = output_shape(doubts, body, i - first_input + first_output);
        if (!is_sure_to_fit(given, taken))
            return false;
    }
    return is_run_as_declared(doubts, call, body);
}

void infer_while(struct inference *in)
{
    struct call call = call_of(in->arena, in->graph, in->node);
    if (!is_steady(in->doubts, &call, call.callees[1], 0, 0))
        return;
    for (size_t i = 0; i < call.count; i++)
        give_either(in, i, shape_of(in->doubts, call.operands[i]),
                    output_shape(in->doubts, call.callees[1], i));
}

void infer_loop(struct inference *in)
{
    struct call call = call_of(in->arena, in->graph, in->node);
    if (!is_steady(in->doubts, &call, call.callees[0], 2, 1))
        return;
    for (size_t i = 0; i < in->node->outputs.count; i++) {
        struct shape each = output_shape(in->doubts, call.callees[0], i + 1);
        if (i + 2 < call.count)
            give_either(in, i, shape_of(in->doubts, call.operands[i + 2]), each);
        else if (each.dims)
            memcpy(give(in, i, each.rank + 1) + 1, each.dims, each.rank * sizeof *each.dims);
    }
}

void infer_call(struct inference *in)
{
    struct call call = call_of(in->arena, in->graph, in->node);
    if (!is_run_as_declared(in->doubts, &call, call.callees[0]))
        return;
    for (size_t i = 0; i < in->node->outputs.count; i++)
        give_either(in, i, output_shape(in->doubts, call.callees[0], i),
                    output_shape(in->doubts, call.callees[0], i));
}
