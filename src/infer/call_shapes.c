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

static int scan_axis(struct inference *in, const char *name, size_t index, int64_t count, int rank)
{
    struct argument axes = argument(in, name);
    if (!axes.present)
        return 0;
    return has_count(in, &axes, count) ? axis_in(in, &axes, (int64_t)index, rank) : -1;
}

/* Holds an operand against what the body declares. Returns the size of the axis that it lacks. */
static int64_t check_round(struct inference *in, struct tensor whole, int dropped,
                           struct shape each)
{
    bool fits = !each.dims || (int)each.rank == whole.rank - (dropped >= 0);
    for (int axis = 0; fits && each.dims && axis < (int)each.rank; axis++)
        fits =
            !counts_differ(each.dims[axis], whole.dims[axis + (dropped >= 0 && axis >= dropped)]);
    if (!fits)
        misfit(
            in, whole, (struct tensor){0},
            str_format(in->arena, "the body takes %s in each round", shape_text(in->arena, &each)));
    return dropped < 0 ? UNKNOWN : whole.dims[dropped];
}

/* The carried values come first, and then those that the body takes, or gives, a slice of. */
void infer_scan(struct inference *in)
{
    struct call call = call_of(in->arena, in->graph, in->node);
    const struct graph *body = call.callees[0];
    struct argument stated = argument(in, "num_scan_inputs");
    int64_t scanned = size_in(in, &stated, 0), rounds = UNKNOWN;
    size_t results = in->node->outputs.count, carried = call.count - (size_t)scanned;
    if (scanned == UNKNOWN || call.count != body->inputs.count)
        return;
    if (scanned > (int64_t)call.count || carried > results) {
        bad_argument(in, &stated, "each of the other operands is carried, and has a result");
        return;
    }
    for (size_t i = 0; i < call.count; i++) {
        struct tensor whole = tensor_of(in, call.operands[i]);
        if (!has_rank(in, whole, i >= carried, MAX_RANK))
            continue;
        int axis =
            i < carried ? -1 : scan_axis(in, "scan_input_axes", i - carried, scanned, whole.rank);
        if ((i < carried || axis >= 0) &&
            !unify(&rounds, check_round(in, whole, axis, input_shape(in->doubts, body, i))))
            misfit(in, whole, (struct tensor){0}, "all scanned operands must have one length");
    }
    for (size_t i = 0; i < results; i++) {
        struct shape each = output_shape(in->doubts, body, i);
        if (i < carried)
            give_either(in, i, shape_of(in->doubts, call.operands[i]), each);
        if (i < carried || !each.dims)
            continue;
        int rank = (int)each.rank + 1;
        int added =
            scan_axis(in, "scan_output_axes", i - carried, (int64_t)(results - carried), rank);
        int64_t *dims = give(in, i, rank);
        for (int axis = 0; added >= 0 && axis < rank; axis++)
            dims[axis] = axis == added ? rounds : each.dims[axis - (axis > added)];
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
