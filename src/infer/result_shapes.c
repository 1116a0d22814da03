/* A result has the shape that its operator's rule gives. Where it states none, it gets that one. */
#include <assert.h>

#include "infer/inference.h"

static void (*const shape_rules[SHAPE_RULE_COUNT])(struct inference *) = {
#define SHAPE(id, function) [SHAPE_##id] = (function),
#include "ir/shape_rules.def"
#undef SHAPE
};

enum shape_rule shape_rule_of(const struct node *node)
{
    if (node_has(node, OP_COPIES))
        return SHAPE_SAME;
    return node->op ? node->op->shape : SHAPE_UNCHECKED;
}

static bool is_as_inferred(const struct inference *in, size_t index)
{
    const struct port *result = node_result_at(in->node, index);
    struct tensor stated = tensor_of(in, result);
    const struct shape *inferred = &in->results[index];
    if (index == 0 && counts_differ(in->count, element_count(stated)))
        return false;
    /* Beside hardware, a scalar is written as [1]. */
    if (inferred->rank == 0 && !result->format.element && element_count(stated) == 1)
        return stated.rank <= 1 || !inferred->dims;
    return !shapes_differ(inferred,
                          &(struct shape){.dims = stated.dims, .rank = (uint32_t)stated.rank});
}

/* Returns whether the node's shapes are consistent. */
static bool infer(struct inference *in)
{
    in->results = NEW_ARRAY(in->arena, struct shape, in->node->outputs.count + 1);
    in->count = UNKNOWN;
    void (*rule)(struct inference *) = shape_rules[shape_rule_of(in->node)];
    assert(rule);
    rule(in);
    bool is_consistent = !in->reason;
    for (size_t i = 0; i < in->node->outputs.count; i++) {
        if (shape_overflows(&in->results[i]))
            in->results[i] = (struct shape){0};
        is_consistent &= is_as_inferred(in, i);
    }
    return is_consistent;
}

/* Whether a disagreement that is already reported explains this one. */
static bool is_settled_by_rivals(const struct inference *failed)
{
    const struct port *disputed[RIVALS_TRIED];
    unsigned count = 0;
    EACH_PORT (port, failed->node) {
        if (shape_rival(failed->doubts, port) && count == RIVALS_TRIED)
            return true;
        if (shape_rival(failed->doubts, port))
            disputed[count++] = port;
    }
    for (unsigned chosen = 1; chosen < 1U << count; chosen++) {
        struct inference trial = {failed->arena, failed->doubts, failed->graph, failed->node,
                                  failed->examined};
        for (unsigned i = 0; i < count; i++)
            trial.swapped[i] = chosen >> i & 1 ? disputed[i] : NULL;
        if (infer(&trial))
            return true;
    }
    return false;
}

static struct finding *report_fault(struct deriver *d, const struct inference *in)
{
    const struct node *node = in->node;
    const struct port *misfit = in->misfit, *other = in->other;
    struct finding *finding;
    if (!misfit && !in->argument.present) {
        finding = REPORT(d, RULE_MISSING_FIELD, node, node->name.loc, "'%s' has no '%s'",
                         node->label, in->argument.name);
    } else if (!misfit) {
        finding =
            REPORT(d, RULE_INVALID_ATTRIBUTE, node, in->argument.loc, "'%s' of '%s' cannot be %s",
                   in->argument.name, node->label, argument_text(d->arena, &in->argument));
    } else if (!other) {
        finding = REPORT(d, RULE_OPERAND_SHAPE, node, port_place(misfit, misfit->shape.loc),
                         "'%s' of '%s' is %s, which this %s cannot take", misfit->name, node->label,
                         shape_text(d->arena, &misfit->shape), node->op_name.text);
    } else {
        finding = REPORT(d, RULE_OPERAND_SHAPE, node, port_place(misfit, misfit->shape.loc),
                         "'%s' of '%s' is %s, which does not fit its '%s' of %s", misfit->name,
                         node->label, shape_text(d->arena, &misfit->shape), other->name,
                         shape_text(d->arena, &other->shape));
        note_port(finding, other, other->shape.loc);
    }
    finding_help(finding, "%s", in->reason);
    return finding;
}

static struct shape lasting(struct arena *arena, struct shape shape)
{
    if (shape.dims)
        shape.dims = arena_copy(arena, shape.dims, shape.rank, sizeof *shape.dims);
    return shape;
}

static struct finding *report_result(struct deriver *d, const struct inference *in, size_t index)
{
    const struct node *node = in->node;
    const struct port *result = node_result_at(node, index);
    struct shape *inferred = NEW(d->arena, struct shape);
    *inferred = lasting(d->arena, in->results[index]);
    const char *expected =
        shapes_differ(inferred, &result->shape)
            ? shape_text(d->arena, inferred)
            : str_format(d->arena, "%" PRId64 " element%s", in->count, plural(in->count));
    struct finding *finding =
        REPORT(d, RULE_RESULT_SHAPE, node, result->shape.loc,
               "'%s' of '%s' is %s, but this %s gives %s", result->name, node->label,
               shape_text(d->arena, &result->shape), node->op_name.text, expected);
    const struct port *input = node_operand_named(node, "input");
    if (input && input->shape.dims)
        finding_note(finding, input->shape.loc, "'%s' is %s", input->name,
                     shape_text(d->arena, &input->shape));
    finding_help(finding, "use %s here, or correct the operands", expected);
    doubt_shape(d->doubts, finding, result, inferred);
    return finding;
}

static void refine(struct deriver *d, struct port *result, struct shape inferred)
{
    struct shape *stated = &result->shape;
    if (!inferred.dims || shape_is_known(stated) || !result->node->implicit ||
        (stated->dims && stated->rank != inferred.rank))
        return;
    int64_t *dims = arena_copy(d->arena, inferred.dims, inferred.rank, sizeof *dims);
    for (uint32_t axis = 0; stated->dims && axis < inferred.rank; axis++)
        unify(&dims[axis], stated->dims[axis]);
    stated->dims = dims;
    stated->rank = inferred.rank;
    stated->loc = stated->loc.line ? stated->loc : result->loc;
}

static void keep_values(struct deriver *d, struct port *result, struct integers values)
{
    bool is_index =
        result->format.element == ELEMENT_INT32 || result->format.element == ELEMENT_INT64;
    if (!is_index || !values.items || values.count > VALUES_KEPT)
        return;
    values.items = arena_copy(d->arena, values.items, values.count, sizeof *values.items);
    port_add_details(d->arena, result)->folded = values;
}

/* Whether a size was inferred, as was each that the result states. */
static bool is_partly_inferred(const struct shape *inferred, const struct shape *stated)
{
    bool has_size = false;
    for (uint32_t axis = 0; inferred->dims && axis < inferred->rank; axis++) {
        if (inferred->dims[axis] == UNKNOWN && stated->dims && stated->rank == inferred->rank &&
            stated->dims[axis] != UNKNOWN)
            return false;
        has_size |= inferred->dims[axis] != UNKNOWN;
    }
    return has_size;
}

/* Some sizes may stay unknown, but only because those of an operand are. */
static bool is_covered(struct deriver *d, const struct inference *in)
{
    bool is_dynamic = false, is_inferred = true;
    EACH_INPUT (input, in->node)
        is_dynamic |= input->shape.dims && !shape_is_known(&input->shape);
    for (size_t i = 0; i < in->node->outputs.count; i++)
        is_inferred &= shape_is_known(&in->results[i]) ||
                       (is_dynamic &&
                        is_partly_inferred(&in->results[i], &node_result_at(in->node, i)->shape));
    d->graph->model->inferred_nodes += is_inferred && in->node->position != NO_POSITION;
    if (is_inferred)
        return true;
    /* To a stream the number of elements is all that matters. */
    bool is_counted = in->count != UNKNOWN && element_count(declared(in)) != UNKNOWN;
    return is_counted && !declared(in).port->format.element;
}

/* What follows from a shape that is in dispute would only be a second mistake. */
static void pass_on(struct deriver *d, struct inference *in, struct node *node)
{
    EACH_INPUT (input, node)
        if (shape_rival(d->doubts, input))
            return;
    for (size_t i = 0; i < node->outputs.count; i++)
        refine(d, node_own_port(node, node_result_at(node, i)), in->results[i]);
    if (node->op) /* else only its module is known */
        fold_values(in);
    if (node->outputs.count)
        keep_values(d, node_own_port(node, node_result_at(node, 0)), in->values);
}

static void doubt_sizes(struct deriver *d, struct finding *cause, const struct node *node)
{
    doubt_node(d->doubts, cause, DOUBT_SIZES, node);
    doubt_node(d->doubts, cause, DOUBT_PARAMETERS, node);
}

bool infer_result_shapes(struct deriver *d, struct arena *scratch, struct node *node)
{
    struct inference in = {scratch, d->doubts, d->graph, node, d->examined};
    if (infer(&in)) {
        pass_on(d, &in, node);
        if (in.unchecked)
            UNCHECKED(d, CHECK_SHAPES, node, node->name.loc, "%s", in.unchecked);
        return is_covered(d, &in);
    }
    if (is_settled_by_rivals(&in))
        return false;
    if (in.reason) {
        doubt_sizes(d, report_fault(d, &in), node);
        return false;
    }
    for (size_t i = 0; i < node->outputs.count; i++)
        if (!is_as_inferred(&in, i))
            doubt_sizes(d, report_result(d, &in, i), node);
    return is_covered(d, &in);
}
