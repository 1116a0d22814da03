/* Each node has the args and results that its operator calls for. */
#include "infer/deriver.h"

#include "ir/arguments.h"

static const char *arity_text(struct arena *arena, struct arity arity)
{
    if (arity.fewest == arity.most)
        return str_format(arena, "%zu", arity.most);
    if (arity.most == SIZE_MAX)
        return str_format(arena, "at least %zu", arity.fewest);
    return str_format(arena, "%zu to %zu", arity.fewest, arity.most);
}

static void report_unknown_operator(struct deriver *d, const struct node *node, struct map *meant)
{
    const char *name = node->op_name.text;
    struct finding *finding = REPORT(d, RULE_UNKNOWN_OPERATOR, node, node->op_name.loc,
                                     "'%s' has the unknown operator '%s'", node->label, name);
    const struct finding *earlier = map_add(meant, name, finding);
    const char *typo_of = earlier ? NULL : op_name_meant(d->arena, name);
    if (earlier)
        finding->help = earlier->help;
    else if (typo_of)
        finding_help(finding, "did you mean '%s'?", typo_of);
    else if (strchr(name, '.'))
        finding_help(finding, "its edges are still checked, but its results are taken as stated");
    else
        finding_help(finding,
                     "its edges are still checked; 'op: custom' marks a block of your own");
}

/* The first K below the highest for which the node has no data_in_K, or -1. */
static int missing_index(const struct node *node)
{
    int highest = -1;
    EACH_INPUT (input, node)
        highest = (int)larger_of(highest, input->index);
    for (int index = 0; index < highest; index++)
        if (!ports_at(&node->inputs, index) && !node_value_at(node, index))
            return index;
    return -1;
}

static size_t data_input_count(const struct node *node)
{
    size_t count = 0;
    bool is_method = ports_find(&node->inputs, "self") != NULL;
    EACH_INPUT (input, node)
        if (input->role != PORT_OMITTED)
            count += input->index >= 0 ? !is_method || input->role != PORT_OPTION
                                       : input->role == PORT_DATA;
    EACH (attribute, node->attributes)
        count += str_after(attribute->name, "data_in_") && attribute->value.kind != VALUE_NULL;
    const struct setting *factor = node_has(node, OP_TAKES_FACTOR) ? node_value_at(node, 1) : NULL;
    return count - (factor && count == 3 && ports_at(&node->inputs, 2));
}

/* Only optional operands, which come after those that the operator needs, may be left out. */
static bool check_omissions(struct deriver *d, const struct node *node)
{
    if (node_has(node, OP_SELECTS) || node_is(node, OP_OUTPUT) || ports_find(&node->inputs, "self"))
        return true;
    for (int index = 0; (size_t)index < node->op->inputs.fewest; index++) {
        const struct port *port = ports_at(&node->inputs, index);
        const struct setting *value = port ? NULL : node_value_at(node, index);
        if (port ? port->role != PORT_OMITTED : !value || value->value.kind != VALUE_NULL)
            continue;
        finding_help(REPORT(d, RULE_OPERAND_COUNT, node, port ? port->loc : value->loc,
                            "'%s' leaves out 'data_in_%d', which %s needs", node->label, index,
                            node->op_name.text),
                     "only an optional operand may be left out");
        return false;
    }
    return true;
}

static bool check_input_count(struct deriver *d, const struct node *node)
{
    int missing = missing_index(node);
    if (missing >= 0) {
        finding_help(REPORT(d, RULE_OPERAND_COUNT, node, node->name.loc,
                            "'%s' has no 'data_in_%d', though it has later inputs", node->label,
                            missing),
                     "number the inputs from 0, without gaps");
        return false;
    }
    if (!node->op)
        return true;

    struct arity arity = node->op->inputs;
    size_t count = data_input_count(node);
    /* A method's scalar operand, as in x.add(1), is an option. */
    size_t fewest = ports_find(&node->inputs, "self") && arity.fewest > 1 ? 1 : arity.fewest;
    if (count < fewest || count > arity.most) {
        struct finding *finding =
            REPORT(d, RULE_OPERAND_COUNT, node, node->name.loc,
                   "'%s' has %zu data input%s, but %s takes %s", node->label, count,
                   plural((int64_t)count), node->op_name.text, arity_text(d->arena, arity));
        if (count < fewest)
            finding_help(finding, "add the arg 'data_in_%zu', with 'from' naming its producer",
                         count);
        else
            finding_help(finding, "remove the extra args, or use 'op: custom'");
        return false;
    }
    if (!check_omissions(d, node))
        return false;
    if (node->hardware.layer && fewest && !node_input(node)) {
        finding_help(REPORT(d, RULE_OPERAND_COUNT, node, node->name.loc,
                            "'%s' reads no tensor, but %s needs a stream", node->label,
                            node->op_name.text),
                     "make 'data_in_0' a mapping, with 'from' naming its producer");
        return false;
    }
    if (node_is(node, OP_LINEAR) && !node_operand(node, "weight", 1)) {
        finding_help(
            REPORT(d, RULE_OPERAND_COUNT, node, node->name.loc, "'%s' has no weight", node->label),
            "add the arg 'weight', of shape [output features, input features]");
        return false;
    }
    return true;
}

static bool check_result_count(struct deriver *d, const struct node *node)
{
    size_t count = node->outputs.count;
    if (!node->op || (count >= node->op->results.fewest && count <= node->op->results.most))
        return true;
    struct finding *finding = REPORT(
        d, RULE_RESULT_COUNT, node, count ? node->outputs.items[count - 1].loc : node->name.loc,
        "'%s' has %zu result%s, but %s gives %s", node->label, count, plural((int64_t)count),
        node->op_name.text, arity_text(d->arena, node->op->results));
    finding_help(finding, count ? "to copy a stream, use a node with 'op: fork'"
                                : "add the result 'data_out_0'");
    return false;
}

static void check_producers(struct deriver *d, const struct node *node)
{
    bool has_producer = false;
    EACH_INPUT (input, node)
        has_producer |= input->from.text != NULL;

    EACH_INPUT (input, node) {
        bool is_stored = input->interface && input->interface->storage.text;
        bool is_linear_parameter = node_is(node, OP_LINEAR) && input->index > 0;
        if (input->index < 0 || input->from.text || is_stored || is_linear_parameter ||
            input->role == PORT_OMITTED || port_details(input)->data)
            continue;
        bool needs_one = input->role == PORT_DATA
                             ? node_is_hardware(node) || !has_producer || input->format.element
                             : module_has(node, MODULE_STREAMS_SCALARS);
        if (!needs_one || (node->implicit && node_has(node, OP_READS_NO_DATA)))
            continue;
        finding_help(REPORT(d, RULE_MISSING_PRODUCER, node, input->loc,
                            "nothing drives '%s' of '%s'", input->name, node->label),
                     "name its producer with 'from', or give it a 'storage' in the interface");
        d->graph->unlinked = true;
    }
}

/* A stream has at least one axis. In software, rank 0 is a scalar. */
static void check_ranks(struct deriver *d, struct node *node)
{
    if (!d->graph->has_hardware && !emitter_of(d->graph)->has_no_scalars)
        return;
    EACH_PORT (port, node) {
        bool is_scalar = port->shape.dims && port->shape.rank == 0;
        /* A software node beside the hardware may use the tensors that any model has. */
        if (port_is_copy(port) || (!is_scalar && shape_count_from(&port->shape, 0) != 0) ||
            (node->implicit && (node->software || port->format.element)))
            continue;
        finding_help(REPORT(d, RULE_INVALID_SHAPE, node, port->shape.loc,
                            "'%s' of '%s' has the shape %s", port->name, node->label,
                            shape_text(d->arena, &port->shape)),
                     is_scalar ? "write a scalar as [1]" : "every dimension must be at least 1");
        port->shape.dims = NULL;
    }
}

void copy_bare_inputs(struct deriver *d)
{
    EACH_NODE (node, d->graph) {
        EACH_INPUT (input, node) {
            if (input->bare && input->producer) {
                input->format = input->producer->format;
                input->shape = input->producer->shape;
            }
        }
    }
}

void count_operands(struct deriver *d)
{
    struct map unknown_operators = {.arena = d->arena};
    EACH_NODE (node, d->graph) {
        if (!node->op && node->op_name.text)
            report_unknown_operator(d, node, &unknown_operators);
        check_ranks(d, node);

        if (node->incomplete)
            continue;
        bool has_inputs = check_input_count(d, node), has_results = check_result_count(d, node);
        if (has_inputs)
            check_producers(d, node);
        node->incomplete = !has_inputs || !has_results;
        d->graph->unlinked |= node->incomplete;
    }
}
