/* The nodes and edges of each graph. Inputs, initializers and captures become implied nodes. */
#include "read/onnx/onnx.h"

#include "read/onnx/attributes.h"
#include "read/onnx/external_data.h"
#include "read/onnx/operator.h"
#include "read/onnx/scope.h"
#include "read/onnx/tensor.h"
#include "read/software_node.h"
#include "read/values.h"

enum {
    FIRST_IR_WITH_OPSETS = 3
};

struct onnx_reader {
    struct arena *arena;
    struct findings *findings;
    dialect_table dialects;
    struct external_data external;
    struct map ops;
    struct standard_opset opset;
    bool is_qonnx;
    struct onnx_scope *scope;
    struct graph *graph;
};

static void produce(struct onnx_reader *r, struct port *port, const char *name)
{
    struct onnx_name *tensor = onnx_name_in(r->scope, name);
    struct details *details = port_add_details(r->arena, port);
    details->datatype.text = tensor->datatype;
    /* Weights that come from memory stay on the tensor that their DMA writes. */
    bool replaces_constant = tensor->initializer && node_is(port->node, OP_DMA) &&
                             node_is(tensor->producer->node, OP_CONSTANT);
    const struct data *stored = replaces_constant ? port_details(tensor->producer)->data : NULL;
    if (tensor->producer && !replaces_constant) {
        struct finding *finding =
            node_report(r->findings, RULE_DUPLICATE_NAME, port->node, port->loc,
                        "'%s' and '%s' both write the tensor '%s'", tensor->producer->node->label,
                        port->node->label, name);
        finding_add_node(finding, tensor->producer->node);
        finding_help(finding, "give each result a name of its own");
        return;
    }
    details->name.text = name;
    tensor->producer = port;
    /* QONNX's transformations leave stale declarations of constants behind, and go by the data. */
    if (tensor->info && !details->data)
        onnx_describe_value(r->findings, port, tensor->info);
    else if (tensor->info && !r->is_qonnx)
        onnx_check_declaration(r->findings, port, tensor->info);
    if (stored)
        details->data = stored;
}

static struct port *add_source(struct onnx_reader *r, const char *op, const char *name,
                               const struct onnx_tensor *value)
{
    struct node *node = graph_add_implied_node(r->arena, r->graph);
    node->label = name;
    node_set_operator(node, &r->ops, (struct word){op});
    node_make_data_ports(r->findings, node, 0, 1);
    if (value)
        onnx_describe_constant(r->findings, node->outputs.items, value);
    produce(r, node->outputs.items, name);
    return node->outputs.items;
}

static void add_sources(struct onnx_reader *r)
{
    const struct onnx_graph *source = r->scope->source;
    EACH (input, source->inputs)
        if (!onnx_name_in(r->scope, input->name)->initializer)
            PUSH(r->arena, r->graph->inputs,
                 (struct terminal){{input->name},
                                   .port = add_source(r, "placeholder", input->name, NULL)});
    EACH (initializer, source->initializers) {
        onnx_find_external_data(&r->external, initializer);
        add_source(r, "constant", initializer->name, initializer);
    }
    EACH (capture, r->scope->captures) {
        struct setting index = {"index", value_of_integer(r->arena, (int64_t)capture->index)};
        uint32_t id = add_source(r, "capture", capture->name, NULL)->node->id;
        r->graph->nodes.items[id]->attributes =
            (struct settings){arena_copy(r->arena, &index, 1, sizeof index), 1};
    }
}

/* Its operator in the table, "" for hardware with none, or NULL for software. */
static const char *hardware_operator(const struct onnx_reader *r, const struct onnx_node *source)
{
    if (!*source->domain || !*source->op_type)
        return NULL;
    for (dialect_table dialect = r->dialects; *dialect; dialect++) {
        const char *op = (*dialect)->onnx_hardware
                             ? (*dialect)->onnx_hardware(source->domain, source->op_type,
                                                         onnx_string_attribute(source, "backend"))
                             : NULL;
        if (op) {
            r->graph->model->flow.text = (*dialect)->name;
            return op;
        }
    }
    return NULL;
}

/* Returns the names of its operands. */
static onnx_strings read_operator(struct onnx_reader *r, struct node *node,
                                  const struct onnx_node *source)
{
    const char *built_as = hardware_operator(r, source);
    if (built_as) {
        node->hardware.parameters = onnx_settings(r->arena, source);
        node->op = map_get(&r->ops, built_as);
        /* A user's own layer may be named like one of the native operators, and is not that. */
        node->op_name.text =
            !node->op && map_get(&r->ops, source->op_type)
                ? str_format(r->arena, "onnx.%s.%s", source->domain, source->op_type)
                : source->op_type;
        r->graph->has_hardware = true;
        return source->inputs;
    }
    struct onnx_operator op = onnx_operator_of(r->findings, &r->opset, node, source);
    node_set_operator(node, &r->ops, (struct word){op.name});
    node->attributes = op.attributes;
    if (!op.name)
        finding_help(node_report(r->findings, RULE_MISSING_FIELD, node, node->name.loc,
                                 "'%s' has no op_type", node->label),
                     "name the node's operator");
    return op.inputs;
}

static void make_ports(struct onnx_reader *r, struct node *node, onnx_strings operands,
                       onnx_strings captures, size_t results)
{
    node_make_ports(r->arena, node, operands.count + captures.count, results);
    for (size_t i = 0; i < operands.count; i++) {
        struct port *input = &node->inputs.items[i];
        port_set_position(r->findings, input, i);
        input->bare = *operands.items[i] != '\0';
        input->role = input->bare ? PORT_DATA : PORT_OMITTED;
        input->from.text = input->bare ? operands.items[i] : NULL;
    }
    for (size_t i = 0; i < captures.count; i++) {
        struct port *input = &node->inputs.items[operands.count + i];
        input->name = str_format(r->arena, "capture_%zu", i);
        input->role = PORT_PARAMETER;
        input->bare = true;
        input->from.text = captures.items[i];
    }
    for (size_t i = 0; i < results; i++)
        port_set_position(r->findings, &node->outputs.items[i], i);
}

static void add_node(struct onnx_reader *r, const struct onnx_node *source,
                     const struct onnx_caller *caller)
{
    struct node *node = graph_add_node(r->arena, r->graph);
    node->name.text = source->name;
    node->label = *source->name
                      ? source->name
                      : str_format(r->arena, "%s #%u", *source->op_type ? source->op_type : "node",
                                   node->position);
    make_ports(r, node, read_operator(r, node, source),
               caller ? caller->captures : (onnx_strings){0}, source->outputs.count);

    EACH (attribute, source->attributes)
        if (attribute->tensor)
            onnx_find_external_data(&r->external, attribute->tensor);
    if (node_is(node, OP_CONSTANT) && node->outputs.count &&
        !onnx_describe_literal(r->findings, node->outputs.items, source))
        finding_help(node_report(r->findings, RULE_MISSING_FIELD, node, node->name.loc,
                                 "the constant '%s' has no value", node->label),
                     "a Constant holds it in 'value' or a like attribute");
    for (size_t i = 0; i < source->outputs.count; i++)
        if (*source->outputs.items[i])
            produce(r, &node->outputs.items[i], source->outputs.items[i]);
}

static void link_input(struct onnx_reader *r, struct port *input)
{
    const struct node *node = input->node;
    const struct onnx_name *tensor = onnx_name_in(r->scope, input->from.text);
    if (!tensor->producer) {
        finding_help(node_report(r->findings, RULE_DANGLING_INPUT, node, input->loc,
                                 "'%s' reads the tensor '%s', which nothing writes", node->label,
                                 input->from.text),
                     "an operand is an input, an initializer or an earlier result");
        r->graph->unlinked = true;
        return;
    }
    graph_connect(r->graph, input, tensor->producer);
    if (tensor->initializer && node_is_hardware(node))
        onnx_need_values(&r->external, tensor->initializer);
}

static void read_one_graph(struct onnx_reader *r)
{
    const struct onnx_graph *source = r->scope->source;
    struct graph *graph = r->graph;
    graph->inputs.declared = graph->outputs.declared = true;
    add_sources(r);
    for (size_t i = 0; i < source->nodes.count; i++)
        add_node(r, &source->nodes.items[i], r->scope->callers[i]);
    EACH_NODE (node, graph)
        EACH_INPUT (input, node)
            if (input->from.text)
                link_input(r, input);
    EACH (output, source->outputs)
        PUSH(r->arena, graph->outputs,
             (struct terminal){{output->name},
                               .port = onnx_name_in(r->scope, output->name)->producer});
}

static bool has_standard_node(const struct onnx_graph *graph)
{
    EACH (node, graph->nodes)
        if (onnx_is_standard_domain(node->domain))
            return true;
    return false;
}

/* INT64_MAX if there is none. */
static int64_t standard_version(struct findings *findings, const struct onnx_model *model)
{
    EACH (opset, model->opsets)
        if (onnx_is_standard_domain(opset->domain))
            return opset->version;
    if (model->ir_version > 0 && model->ir_version < FIRST_IR_WITH_OPSETS)
        return 1;
    /* The list follows the graph, so this is also how a file looks that is cut off there. */
    if ((model->opsets.count == 0 || has_standard_node(model->graphs.items[0])) &&
        model->ir_version > 0)
        finding_help(findings_add(findings, RULE_MISSING_FIELD, (struct loc){0},
                                  "the model imports no opset of ONNX's own"),
                     "its operators mean nothing without one; is the file complete?");
    return INT64_MAX;
}

static bool is_qonnx(const struct onnx_reader *r, const struct onnx_graph *graph)
{
    EACH (node, graph->nodes)
        if (onnx_is_qonnx_domain(node->domain) || hardware_operator(r, node))
            return true;
    return graph->annotations.count > 0;
}

void onnx_read(struct findings *findings, struct graph *graph, dialect_table dialects,
               const struct graph_file *file)
{
    struct arena *arena = findings->arena;
    const struct onnx_model *model =
        onnx_decode(arena, sources_file(&findings->sources, 0)->name, file->content);
    struct onnx_reader r = {arena,
                            findings,
                            dialects,
                            {findings, file, {.arena = arena}},
                            {.arena = arena},
                            {standard_version(findings, model), .signatures = {.arena = arena}},
                            .graph = graph};
    ops_index(&r.ops);

    struct onnx_scope *scopes = onnx_scopes(arena, model);
    EACH (source, model->graphs)
        r.is_qonnx |= is_qonnx(&r, *source);
    /* FINN's and QONNX's transformations add nodes with no regard to the model's opset. */
    r.opset.is_binding = !r.is_qonnx && r.opset.version > 0 && r.opset.version < INT64_MAX;
    graph->model->onnx_opset = r.opset.is_binding ? r.opset.version : 0;

    for (size_t i = 0; i < model->graphs.count; i++) {
        r.scope = &scopes[i];
        r.graph = i ? graph_add_subgraph(arena, graph, (struct word){0}) : graph;
        read_one_graph(&r);
    }
    /* Since 2025 QONNX keeps its metadata on the graph, and not on the model. */
    const struct onnx_graph *first = model->graphs.items[0];
    struct settings *metadata = &graph->model->metadata;
    *metadata = settings_with_room(arena, first->metadata.count + model->metadata.count);
    EACH (entry, first->metadata)
        settings_add(metadata, &(struct setting){entry->key, value_of_string(entry->value)});
    EACH (entry, model->metadata)
        settings_add(metadata, &(struct setting){entry->key, value_of_string(entry->value)});
}
