#include "read/onnx.h"

#include "ir/finn_layer.h"
#include "read/finn_constants.h"
#include "read/onnx_attributes.h"
#include "read/shapes.h"

/* All that one graph says about a tensor's name. */
struct tensor {
    const struct onnx_value_info *info;
    const struct onnx_tensor *initializer;
    const char *datatype;
    struct port *producer;
};

struct onnx_reader {
    struct arena *arena;
    struct findings *findings;
    struct map ops;
    const struct onnx_graph *source;
    struct graph *graph;
    struct map tensors;
};

static struct tensor *tensor_named(struct onnx_reader *r, const char *name)
{
    struct map_entry *entry = map_entry(&r->tensors, name, strlen(name));
    return entry->value = entry->value ? entry->value : NEW(r->arena, struct tensor);
}

static void index_tensors(struct onnx_reader *r)
{
    const struct onnx_graph *source = r->source;
    const onnx_value_infos *lists[] = {&source->value_infos, &source->outputs, &source->inputs};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        EACH (info, *lists[i])
            if (info->has_type)
                tensor_named(r, info->name)->info = info;
    EACH (initializer, source->initializers)
        tensor_named(r, initializer->name)->initializer = initializer;
    EACH (annotation, source->annotations)
        EACH (entry, annotation->entries)
            if (str_equal(entry->key, "finn_datatype"))
                tensor_named(r, annotation->tensor_name)->datatype = entry->value;
}

static struct format element_format(int64_t element)
{
    static const char *const names[] = {"",           "float32", "uint8",  "int8",   "uint16",
                                        "int16",      "int32",   "int64",  "string", "bool",
                                        "float16",    "float64", "uint32", "uint64", "complex64",
                                        "complex128", "bfloat16"};
    enum element_type type =
        element_named((uint64_t)element < COUNT_OF(names) ? names[element] : "");
    return type ? format_of_element(type, (struct loc){0}) : (struct format){0};
}

static void accept_dims(struct onnx_reader *r, struct port *port, const onnx_integers *dims)
{
    static const int64_t no_dims[1];
    port_accept_shape(r->findings, port,
                      (struct shape){dims->count ? dims->items : no_dims, (uint32_t)dims->count});
}

static void name_port(struct onnx_reader *r, struct port *port, size_t index)
{
    port->name = str_format(r->arena, "data_%s_%zu", port->is_output ? "out" : "in", index);
    port->index = (int16_t)smaller_of((int64_t)index, INT16_MAX);
}

static void produce(struct onnx_reader *r, struct port *port, const char *name)
{
    struct tensor *tensor = tensor_named(r, name);
    struct details *details = port_add_details(r->arena, port);
    details->name.text = name;
    details->datatype.text = tensor->datatype;
    if (tensor->producer)
        finding_add_node(node_report(r->findings, RULE_DUPLICATE_NAME, port->node, port->loc,
                                     "'%s' and '%s' both write the tensor '%s'",
                                     tensor->producer->node->label, port->node->label, name),
                         tensor->producer->node);
    else
        tensor->producer = port;

    if (node_is(port->node, OP_CONSTANT) && tensor->initializer) {
        port->format = element_format(tensor->initializer->element);
        accept_dims(r, port, &tensor->initializer->dims);
    } else if (tensor->info) {
        port->format = element_format(tensor->info->element);
        if (tensor->info->has_shape)
            accept_dims(r, port, &tensor->info->dims);
    }
}

static struct port *add_source(struct onnx_reader *r, const char *op, const char *name)
{
    struct node *node = graph_add_implied_node(r->arena, r->graph);
    node->label = name;
    node->implicit = true;
    node->op_name.text = op;
    node->op = map_get(&r->ops, op);
    node_make_ports(r->arena, node, 0, 1);
    name_port(r, node->outputs.items, 0);
    produce(r, node->outputs.items, name);
    return node->outputs.items;
}

/* An operator that this release of hwgate does not know is hardware too, if FINN marks it so. */
static bool is_finn_hardware(const struct onnx_node *source)
{
    return *source->domain &&
           (str_equal(onnx_string_attribute(source, "backend"), "fpgadataflow") ||
            (str_after(source->domain, "finn") && finn_layer_named(source->op_type)));
}

static struct node *add_node(struct onnx_reader *r, const struct onnx_node *source)
{
    struct node *node = graph_add_node(r->arena, r->graph);
    node->name.text = source->name;
    node->label = *source->name ? source->name
                                : str_format(r->arena, "%s #%u", source->op_type, node->position);
    node->implicit = !is_finn_hardware(source);
    if (node->implicit) {
        node->op_name.text = str_format(r->arena, "onnx.%s", source->op_type);
        node->op = map_get(&r->ops, node->op_name.text);
        node->attributes = onnx_settings(r->arena, source);
    } else {
        node->op_name.text = source->op_type;
        node->hardware.parameters = onnx_settings(r->arena, source);
        node->hardware.layer = finn_layer_named(source->op_type);
        r->graph->has_hardware = true;
    }

    node_make_ports(r->arena, node, source->inputs.count, source->outputs.count);
    for (size_t i = 0; i < source->outputs.count; i++) {
        name_port(r, &node->outputs.items[i], i);
        if (*source->outputs.items[i])
            produce(r, &node->outputs.items[i], source->outputs.items[i]);
    }
    return node;
}

static void link_node(struct onnx_reader *r, struct node *node, const struct onnx_node *source)
{
    for (size_t i = 0; i < source->inputs.count; i++) {
        struct port *input = &node->inputs.items[i];
        const char *name = source->inputs.items[i];
        name_port(r, input, i);
        if (!*name) {
            input->role = PORT_OMITTED;
            continue;
        }
        const struct tensor *tensor = tensor_named(r, name);
        input->from.text = name;
        input->bare = true;
        if (!tensor->producer) {
            node_report(r->findings, RULE_DANGLING_INPUT, node, input->loc,
                        "'%s' reads the tensor '%s', which nothing writes", node->label, name);
            r->graph->unlinked = true;
            continue;
        }
        graph_connect(r->graph, input, tensor->producer);
        if (tensor->initializer && node->hardware.layer)
            finn_measure_constant(r->arena, node, i, tensor->initializer);
    }
}

static void read_one_graph(struct onnx_reader *r)
{
    const struct onnx_graph *source = r->source;
    struct graph *graph = r->graph;
    r->tensors = (struct map){.arena = r->arena};
    index_tensors(r);

    graph->inputs.declared = graph->outputs.declared = true;
    EACH (input, source->inputs)
        if (!tensor_named(r, input->name)->initializer)
            PUSH(r->arena, graph->inputs,
                 (struct terminal){{input->name},
                                   .port = add_source(r, "placeholder", input->name)});
    EACH (initializer, source->initializers)
        add_source(r, "constant", initializer->name);

    size_t first = graph->nodes.count;
    EACH (node, source->nodes)
        add_node(r, node);
    for (size_t i = 0; i < source->nodes.count; i++)
        link_node(r, graph->nodes.items[first + i], &source->nodes.items[i]);
    EACH (output, source->outputs)
        PUSH(r->arena, graph->outputs,
             (struct terminal){{output->name}, .port = tensor_named(r, output->name)->producer});
}

void onnx_read(struct findings *findings, struct graph *graph, struct bytes content)
{
    struct arena *arena = findings->arena;
    const struct onnx_model *model =
        onnx_decode(arena, sources_file(&findings->sources, 0)->name, content);
    struct onnx_reader r = {arena, findings, {.arena = arena}};
    ops_index(&r.ops);

    bool is_finn = false;
    EACH (source, model->graphs) {
        r.source = *source;
        r.graph = source == model->graphs.items
                      ? graph
                      : graph_add_subgraph(arena, graph, (struct word){0});
        read_one_graph(&r);
        is_finn |= r.graph->has_hardware;
    }
    EACH (each, graph->model->graphs)
        (*each)->flow = is_finn ? FLOW_FINN : FLOW_GENERIC;
    EACH (entry, model->metadata)
        graph->model->is_stitched |= str_equal(entry->key, "vivado_stitch_proj");
}
