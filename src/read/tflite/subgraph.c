/* A subgraph lists tensors, and operators that refer to them by index. Each operator becomes a
 * node, and so does each tensor that no operator writes. */
#include "read/tflite/reader.h"

enum subgraph_field {
    SUBGRAPH_TENSORS,
    SUBGRAPH_INPUTS,
    SUBGRAPH_OUTPUTS,
    SUBGRAPH_OPERATORS
};

enum operator_field {
    OPERATOR_OPCODE,
    OPERATOR_INPUTS,
    OPERATOR_OUTPUTS,
    OPERATOR_MUTATED = 7,
    OPERATOR_INTERMEDIATES
};

enum {
    OMITTED_TENSOR = -1,
    LONGEST_NODE_NAME = 200
};

struct slot {
    struct tflite_tensor tensor;
    bool is_input, is_written;
    bool is_needed; /* as an output, or by an operator that is known to want a value there */
    struct port *producer;
};

struct operation {
    struct flat_table table;
    uint64_t code;
    const struct tflite_opcode *opcode; /* NULL if the code does not exist */
    struct flat_vector inputs, outputs;
    struct node *node;
};

struct subgraph {
    struct tflite_reader *reader;
    struct graph *graph;
    struct arena scratch;
    struct map names;
    LIST(struct slot) slots;
    LIST(struct operation) operations;
    bool has_stray_index; /* which explains a tensor that is never written */
};

static struct slot *slot_at(const struct subgraph *s, struct flat_vector indices, size_t i)
{
    int64_t index = flat_integer_at(indices, i);
    return index >= 0 && (size_t)index < s->slots.count ? &s->slots.items[index] : NULL;
}

static bool is_custom(const struct operation *operation)
{
    return operation->opcode && operation->opcode->is_custom;
}

static bool is_omitted_result(const struct operation *operation, size_t i)
{
    return is_custom(operation) && flat_integer_at(operation->outputs, i) == OMITTED_TENSOR;
}

static void open_operation(struct subgraph *s, struct flat_table table)
{
    struct operation operation = {table, flat_unsigned(table, OPERATOR_OPCODE, 4)};
    if (operation.code < s->reader->opcodes.count)
        operation.opcode = &s->reader->opcodes.items[operation.code];
    operation.inputs = flat_vector(table, OPERATOR_INPUTS, 4, "an operator's list of inputs");
    operation.outputs = flat_vector(table, OPERATOR_OUTPUTS, 4, "an operator's list of outputs");
    flat_vector(table, OPERATOR_MUTATED, 1, "an operator's list of mutated inputs");
    PUSH(&s->scratch, s->operations, operation);

    /* A custom operator may take scratch memory as an operand. */
    for (size_t i = 0; i < operation.inputs.count; i++) {
        struct slot *slot = slot_at(s, operation.inputs, i);
        if (slot && !is_custom(&operation))
            slot->is_needed = true;
    }
    for (size_t i = 0; i < operation.outputs.count; i++) {
        struct slot *slot = slot_at(s, operation.outputs, i);
        s->has_stray_index |= slot ? slot->is_written || slot->is_input || slot->tensor.is_constant
                                   : !is_omitted_result(&operation, i);
        if (slot)
            slot->is_written = true;
    }
}

/* A node is named after its tensor. Converters join the names of fused operators with ';'. */
static void name_node(struct subgraph *s, struct node *node, const struct slot *slot,
                      const char *noun, size_t index)
{
    struct arena *arena = s->reader->arena;
    const char *whole = slot && slot->tensor.name ? slot->tensor.name : "";
    size_t size = strnlen(whole, LONGEST_NODE_NAME + 1);
    const char *joint = memchr(whole, ';', size);
    const char *name = str_copy(arena, whole, joint ? (size_t)(joint - whole) : size);
    if (*name && strlen(name) <= LONGEST_NODE_NAME && !map_add(&s->names, name, node))
        node->label = node->name.text = name;
    else if (s->graph->index == 0)
        node->label = str_format(arena, "%s #%zu", noun, index);
    else
        node->label = str_format(arena, "%s #%zu of subgraph %u", noun, index, s->graph->index);
}

/* The operator that stands for a tensor, or NULL if its value has to come from another. */
static const char *source_of(const struct subgraph *s, const struct slot *slot)
{
    const struct tflite_tensor *tensor = &slot->tensor;
    if (slot->is_input)
        return "placeholder";
    if (tensor->is_variable)
        return "variable";
    if (slot->is_written)
        return tensor->is_constant && tensor->buffer < s->reader->buffers.count ? "constant" : NULL;
    if (tensor->is_constant || tflite_tensor_is_empty(tensor))
        return "constant";
    bool is_handle = tflite_element(s->reader, tensor->type) == ELEMENT_RESOURCE;
    return !slot->is_needed || s->has_stray_index || is_handle ? "variable" : NULL;
}

static void add_source(struct subgraph *s, struct slot *slot)
{
    struct tflite_reader *r = s->reader;
    const char *source = source_of(s, slot);
    if (!source)
        return;
    struct node *node = graph_add_implied_node(r->arena, s->graph);
    name_node(s, node, slot, "tensor", (size_t)(slot - s->slots.items));
    node_set_operator(node, &r->ops, (struct word){source});
    node_make_data_ports(r->findings, node, 0, 1);
    slot->producer = node->outputs.items;
    tflite_describe(r, slot->producer, &slot->tensor);
}

static const char *tensor_text(const struct subgraph *s, const struct slot *slot)
{
    struct arena *arena = s->reader->arena;
    const char *number = str_format(arena, "tensor %td", slot - s->slots.items);
    return slot->tensor.name
               ? str_format(arena, "%s ('%.*s')", number, LONGEST_NODE_NAME, slot->tensor.name)
               : number;
}

static void report_bad_index(struct subgraph *s, enum rule rule, const struct node *node,
                             const char *verb, int64_t index)
{
    finding_help(node_report(s->reader->findings, rule, node, node->name.loc,
                             "'%s' %s tensor %" PRId64 ", which does not exist", node->label, verb,
                             index),
                 "its subgraph has %zu tensor%s, numbered from 0", s->slots.count,
                 plural((int64_t)s->slots.count));
}

static void report_second_writer(struct subgraph *s, const struct node *node,
                                 const struct slot *slot)
{
    const struct node *first = slot->producer->node;
    const char *clash = slot->is_input ? "is an input of its subgraph"
                        : node_is(first, OP_CONSTANT)
                            ? "is a constant"
                            : str_format(s->reader->arena, "'%s' writes too", first->label);
    struct finding *finding =
        node_report(s->reader->findings, RULE_DUPLICATE_NAME, node, node->name.loc,
                    "'%s' writes %s, which %s", node->label, tensor_text(s, slot), clash);
    finding_add_node(finding, first);
    finding_help(finding, "give each result a tensor of its own");
}

static void add_results(struct subgraph *s, const struct operation *operation)
{
    struct node *node = operation->node;
    for (size_t i = 0; i < node->outputs.count; i++) {
        struct slot *slot = slot_at(s, operation->outputs, i);
        if (slot && !slot->producer) {
            slot->producer = &node->outputs.items[i];
            tflite_describe(s->reader, slot->producer, &slot->tensor);
        } else if (slot && !slot->tensor.is_variable) {
            report_second_writer(s, node, slot);
        } else if (!slot && !is_omitted_result(operation, i)) {
            report_bad_index(s, RULE_INVALID_FIELD, node, "writes",
                             flat_integer_at(operation->outputs, i));
        }
    }
}

static void add_operation(struct subgraph *s, struct operation *operation)
{
    struct tflite_reader *r = s->reader;
    struct node *node = operation->node = graph_add_node(r->arena, s->graph);
    const char *name = operation->opcode ? operation->opcode->name : NULL;
    name_node(s, node, operation->outputs.count ? slot_at(s, operation->outputs, 0) : NULL,
              name ? str_after(name, "tflite.") : "operator",
              (size_t)(operation - s->operations.items));
    node_set_operator(node, &r->ops, (struct word){name});
    node_make_data_ports(r->findings, node, operation->inputs.count, operation->outputs.count);
    if (!name)
        finding_help(node_report(r->findings, RULE_INVALID_FIELD, node, node->name.loc,
                                 "'%s' has operator code %" PRIu64 ", which does not exist",
                                 node->label, operation->code),
                     "the model lists %zu, numbered from 0", r->opcodes.count);
    add_results(s, operation);

    struct flat_vector intermediates = flat_vector(operation->table, OPERATOR_INTERMEDIATES, 4,
                                                   "an operator's list of intermediates");
    for (size_t i = 0; i < intermediates.count; i++)
        if (!slot_at(s, intermediates, i) && flat_integer_at(intermediates, i) != OMITTED_TENSOR)
            report_bad_index(s, RULE_INVALID_FIELD, node, "works in",
                             flat_integer_at(intermediates, i));
}

static struct word missing_tensor(struct subgraph *s, int64_t index)
{
    return (struct word){str_format(s->reader->arena, "tensor #%" PRId64, index)};
}

static void connect_operands(struct subgraph *s, const struct operation *operation)
{
    struct node *node = operation->node;
    for (size_t i = 0; i < node->inputs.count; i++) {
        struct port *input = &node->inputs.items[i];
        const struct slot *slot = slot_at(s, operation->inputs, i);
        int64_t index = flat_integer_at(operation->inputs, i);
        if (slot && slot->producer) {
            graph_connect(s->graph, input, slot->producer);
            continue;
        }
        if (index == OMITTED_TENSOR) {
            input->role = PORT_OMITTED;
            input->bare = false;
            continue;
        }
        input->from = missing_tensor(s, index);
        s->graph->unlinked = true;
        if (!slot)
            report_bad_index(s, RULE_DANGLING_INPUT, node, "reads", index);
        else
            finding_help(node_report(s->reader->findings, RULE_DANGLING_INPUT, node, input->loc,
                                     "'%s' reads %s, which nothing writes", node->label,
                                     tensor_text(s, slot)),
                         "an operand is an input, a constant, a variable or an earlier result");
    }
}

static void declare_terminals(struct subgraph *s, struct terminals *terminals,
                              struct flat_vector indices)
{
    terminals->declared = true;
    for (size_t i = 0; i < indices.count; i++) {
        const struct slot *slot = slot_at(s, indices, i);
        struct terminal terminal = {.port = slot ? slot->producer : NULL};
        terminal.from = terminal.port ? (struct word){terminal.port->node->label}
                                      : missing_tensor(s, flat_integer_at(indices, i));
        PUSH(s->reader->arena, *terminals, terminal);
    }
}

size_t tflite_read_subgraph(struct tflite_reader *r, struct graph *graph, struct flat_table table)
{
    struct subgraph s = {.reader = r, .graph = graph, .names = {.arena = &s.scratch}};
    arena_begin_scratch(&s.scratch, r->arena->guard);

    struct flat_vector tensors = flat_vector(table, SUBGRAPH_TENSORS, FLAT_OFFSET_SIZE, "a tensor");
    for (size_t i = 0; i < tensors.count; i++)
        PUSH(&s.scratch, s.slots, (struct slot){tflite_open_tensor(r, flat_table_at(tensors, i))});
    struct flat_vector inputs = flat_vector(table, SUBGRAPH_INPUTS, 4, "a list of inputs");
    for (size_t i = 0; i < inputs.count; i++) {
        struct slot *slot = slot_at(&s, inputs, i);
        s.has_stray_index |= !slot || slot->is_input;
        if (slot)
            slot->is_input = true;
    }
    struct flat_vector outputs = flat_vector(table, SUBGRAPH_OUTPUTS, 4, "a list of outputs");
    for (size_t i = 0; i < outputs.count; i++) {
        struct slot *slot = slot_at(&s, outputs, i);
        if (slot)
            slot->is_needed = true;
    }
    struct flat_vector operators =
        flat_vector(table, SUBGRAPH_OPERATORS, FLAT_OFFSET_SIZE, "an operator");
    for (size_t i = 0; i < operators.count; i++)
        open_operation(&s, flat_table_at(operators, i));

    EACH (slot, s.slots)
        add_source(&s, slot);
    EACH (operation, s.operations)
        add_operation(&s, operation);
    EACH (operation, s.operations) {
        connect_operands(&s, operation);
        tflite_read_options(r, operation->node,
                            operation->opcode ? operation->opcode->options : NULL,
                            operation->table);
    }
    declare_terminals(&s, &graph->inputs, inputs);
    declare_terminals(&s, &graph->outputs, outputs);
    guard_release(r->arena->guard);
    return tensors.count;
}
