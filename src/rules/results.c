/* A result is what its operator makes of the operands. */
#include "rules/checker.h"

enum {
    OPERAND_A,
    OPERAND_B,
    OPERAND_BIAS,
    RESULT,
    PORTS_COMPARED
};

/* What inference makes of the operands' shapes. */
struct inference {
    int64_t dims[MAX_RANK];
    struct shape result; /* unknown if it could not be inferred */
    int misfit;          /* the operand that does not fit the first, or 0 */
    const char *reason;
};

static void start_from(struct inference *inference, const struct shape *shape)
{
    memcpy(inference->dims, shape->dims, shape->rank * sizeof shape->dims[0]);
    inference->result = (struct shape){.dims = inference->dims, .rank = shape->rank};
}

static void misfit(struct inference *inference, int operand, const char *reason)
{
    inference->misfit = operand;
    inference->reason = reason;
}

/* Broadcasts all but the last `skipped` axes into the result. */
static void broadcast(struct inference *inference, const struct shape *a, const struct shape *b,
                      size_t skipped)
{
    start_from(inference, a->rank >= b->rank ? a : b);
    for (size_t axis = skipped; axis < inference->result.rank; axis++) {
        int64_t a_size = shape_axis(a, axis), b_size = shape_axis(b, axis);
        if (a_size != b_size && a_size != 1 && b_size != 1)
            misfit(inference, OPERAND_B, "on each axis the sizes must be equal, or one must be 1");
        inference->dims[inference->result.rank - 1 - axis] = a_size == 1 ? b_size : a_size;
    }
}

static void infer_linear(struct inference *inference, const struct shape *const *shapes,
                         bool transposed)
{
    const struct shape *input = shapes[OPERAND_A], *weight = shapes[OPERAND_B];
    int64_t features = shape_axis(weight, !transposed);
    if (weight->rank != 2 || input->rank == 0 ||
        shape_axis(weight, transposed) != shape_axis(input, 0)) {
        misfit(inference, OPERAND_B, "a weight is [output features, input features]");
        return;
    }
    int64_t biases = shapes[OPERAND_BIAS] ? shape_count_from(shapes[OPERAND_BIAS], 0) : UNKNOWN;
    start_from(inference, input);
    inference->dims[input->rank - 1] = features;
    if (counts_differ(biases, features) ||
        (biases != UNKNOWN && shape_axis(shapes[OPERAND_BIAS], 0) != biases))
        misfit(inference, OPERAND_BIAS, "a bias is one row, with an entry for each output feature");
}

static void infer_matmul(struct inference *inference, const struct shape *a, const struct shape *b)
{
    if (a->rank < 2 || b->rank < 2)
        return;
    broadcast(inference, a, b, 2);
    inference->dims[inference->result.rank - 2] = shape_axis(a, 1);
    inference->dims[inference->result.rank - 1] = shape_axis(b, 0);
    if (shape_axis(a, 0) != shape_axis(b, 1))
        misfit(inference, OPERAND_B, "the columns of the first must equal the rows of the second");
}

static enum shape_rule shape_rule_of(const struct node *node)
{
    if (node_has(node, OP_COPIES))
        return SHAPE_SAME;
    enum shape_rule rule = node->op ? node->op->shape : SHAPE_UNCHECKED;
    if (node_is(node, OP_RESHAPE) || node_is(node, OP_TRANSPOSE))
        return SHAPE_RESHAPE;
    if (node_is(node, OP_MATMUL_ADD) || node_is(node, OP_DENSE))
        return SHAPE_UNCHECKED;
    return rule == SHAPE_FREE || rule == SHAPE_SAME || rule == SHAPE_BROADCAST ||
                   rule == SHAPE_LINEAR || rule == SHAPE_MATMUL
               ? rule
               : SHAPE_UNCHECKED;
}

/* Returns whether the shapes, given in the order of the enum above, are consistent. */
static bool infer(const struct node *node, const struct shape *const *shapes,
                  struct inference *inference)
{
    const struct shape *a = shapes[OPERAND_A], *b = shapes[OPERAND_B];
    bool has_b = b && b->dims;
    *inference = (struct inference){0};
    switch (shape_rule_of(node)) {
    case SHAPE_RESHAPE:
        start_from(inference, a);
        return !counts_differ(shape_count_from(a, 0), shape_count_from(shapes[RESULT], 0));
    case SHAPE_BROADCAST:
        if (has_b || !b)
            broadcast(inference, a, b ? b : a, 0);
        break;
    case SHAPE_LINEAR:
        if (has_b)
            infer_linear(inference, shapes, node_operand(node, "weight", 1)->transposed);
        break;
    case SHAPE_MATMUL:
        if (has_b)
            infer_matmul(inference, a, b);
        break;
    default:
        start_from(inference, a);
    }
    return !inference->misfit && !shapes_differ(&inference->result, shapes[RESULT]);
}

/* Whether a disagreement that is already reported explains this one. */
static bool is_settled_by_rivals(const struct node *node, const struct shape *const *shapes)
{
    for (unsigned chosen = 1; chosen < 1U << PORTS_COMPARED; chosen++) {
        const struct shape *trial[PORTS_COMPARED];
        struct inference unused;
        for (unsigned i = 0; i < PORTS_COMPARED; i++)
            trial[i] =
                chosen >> i & 1 && shapes[i] && shapes[i]->rival ? shapes[i]->rival : shapes[i];
        if (infer(node, trial, &unused))
            return true;
    }
    return false;
}

static void report_misfit(struct checker *c, const struct port *misfit, const struct port *other,
                          const char *reason)
{
    const struct node *node = misfit->node;
    struct finding *finding = REPORT(
        c, RULE_OPERAND_SHAPE, node, misfit->shape.loc,
        "'%s' of '%s' is %s, which does not fit its '%s' of %s", misfit->name, node->label,
        shape_text(c->arena, &misfit->shape), other->name, shape_text(c->arena, &other->shape));
    finding_note(finding, other->shape.loc, "'%s' is described here", other->name);
    finding_help(finding, "%s", reason);
}

static void report_result_shape(struct checker *c, const struct port *result,
                                const struct port *input, const struct shape *inferred)
{
    const struct node *node = result->node;
    const char *expected =
        shape_rule_of(node) == SHAPE_RESHAPE
            ? str_format(c->arena, "%" PRId64 " elements", shape_count_from(inferred, 0))
            : shape_text(c->arena, inferred);
    struct finding *finding =
        REPORT(c, RULE_RESULT_SHAPE, node, result->shape.loc,
               "'%s' of '%s' is %s, but this %s gives %s", result->name, node->label,
               shape_text(c->arena, &result->shape), node->op_name.text, expected);
    finding_note(finding, input->shape.loc, "'%s' is %s", input->name,
                 shape_text(c->arena, &input->shape));
    finding_help(finding, "use %s here, or correct the operands", expected);
}

static struct port *second_operand(const struct node *node, const struct port *first)
{
    if (node_is(node, OP_LINEAR))
        return node_operand(node, "weight", 1);
    EACH_INPUT (input, node)
        if (input != first && port_is_tensor(input) &&
            (input->role == PORT_DATA || input->from.text))
            return input;
    return NULL;
}

static void check_result_shape(struct checker *c, struct node *node, struct port *input,
                               struct port *result)
{
    struct port *ports[PORTS_COMPARED] = {input, second_operand(node, input), NULL, result};
    const struct shape *shapes[PORTS_COMPARED];
    if (node_is(node, OP_LINEAR))
        ports[OPERAND_BIAS] = node_operand(node, "bias", 2);
    for (size_t i = 0; i < PORTS_COMPARED; i++)
        shapes[i] = ports[i] ? &ports[i]->shape : NULL;

    struct inference inference;
    if (!input->shape.dims || infer(node, shapes, &inference) || is_settled_by_rivals(node, shapes))
        return;
    /* If result and bias both disagree with the weight, the weight is the odd one out. */
    if (inference.misfit == OPERAND_BIAS && shapes_differ(&inference.result, &result->shape))
        report_misfit(c, ports[OPERAND_B], result, "a weight is [output features, input features]");
    else if (inference.misfit)
        report_misfit(c, ports[inference.misfit], ports[inference.misfit - 1], inference.reason);
    else
        report_result_shape(c, result, input, &inference.result);
    node->misshapen = node->hardware.faulted = true;
}

static void check_result_format(struct checker *c, struct node *node, struct port *input,
                                struct port *result)
{
    /* A reshape that is only wires may carry a stale precision: the real ends are compared. */
    bool keeps_precision = node_has(node, OP_KEEPS_PRECISION)
                               ? node_is_hardware(node) || node_is(node, OP_RELU)
                               : false;
    enum format_difference difference = format_compare(&input->format, &result->format);
    if ((difference != FORMATS_DIFFER_IN_KIND && !keeps_precision) ||
        (difference == FORMATS_DIFFER_IN_SIGN && node_has(node, OP_NOT_NEGATIVE) &&
         input->format.is_signed) ||
        format_dispute(&result->format, &input->format) == FORMATS_AGREE)
        return;

    const char *kept = format_text(c->arena, &input->format);
    struct finding *finding = REPORT_PARAMETER(
        c, RULE_RESULT_TYPE, node,
        difference == FORMATS_DIFFER_IN_PRECISION ? result->format.loc : result->format.name_loc,
        "'%s' of '%s' is %s, but %s keeps its input's %s", result->name, node->label,
        format_text(c->arena, &result->format), node->op_name.text, kept);
    finding_note(finding, input->format.loc, "'%s' is described here", input->name);
    finding_help(finding, "use %s here, and a cast after it if the format must change", kept);
}

void check_results(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        enum shape_rule rule = shape_rule_of(node);
        struct port *input = node_input(node);
        bool can_compare = input && !node->incomplete && node->op_name.text;
        if (rule == SHAPE_UNCHECKED || (rule != SHAPE_FREE && !can_compare))
            c->unchecked.nodes++;
        if (!can_compare)
            continue;
        EACH_OUTPUT (result, node) {
            if (rule != SHAPE_UNCHECKED && rule != SHAPE_FREE)
                check_result_shape(c, node, input, result);
            if (node_has(node, OP_KEEPS_TYPE) && (result->index == 0 || node_is(node, OP_FORK)))
                check_result_format(c, node, input, result);
        }
    }
}
