#include "read/onnx/model.h"

#include "base/arith.h"
#include "syntax/protobuf.h"

/* The field numbers of onnx.proto. */
enum {
    MODEL_IR_VERSION = 1,
    MODEL_GRAPH = 7,
    MODEL_OPSET = 8,
    MODEL_METADATA = 14
};
enum {
    OPSET_DOMAIN = 1,
    OPSET_VERSION
};
enum {
    ENTRY_KEY = 1,
    ENTRY_VALUE
};
enum {
    GRAPH_NODE = 1,
    GRAPH_NAME,
    GRAPH_INITIALIZER = 5,
    GRAPH_INPUT = 11,
    GRAPH_OUTPUT,
    GRAPH_VALUE_INFO,
    GRAPH_ANNOTATION,
    GRAPH_SPARSE_INITIALIZER,
    GRAPH_METADATA
};
enum {
    NODE_INPUT = 1,
    NODE_OUTPUT,
    NODE_NAME,
    NODE_OP_TYPE,
    NODE_ATTRIBUTE,
    NODE_DOMAIN = 7
};
enum {
    ATTRIBUTE_NAME = 1,
    ATTRIBUTE_FLOAT,
    ATTRIBUTE_INT,
    ATTRIBUTE_STRING,
    ATTRIBUTE_TENSOR,
    ATTRIBUTE_GRAPH,
    ATTRIBUTE_FLOATS,
    ATTRIBUTE_INTS,
    ATTRIBUTE_STRINGS,
    ATTRIBUTE_KIND = 20,
    ATTRIBUTE_SPARSE_TENSOR = 22
};
enum {
    TENSOR_DIMS = 1,
    TENSOR_ELEMENT,
    TENSOR_NAME = 8,
    TENSOR_RAW,
    TENSOR_EXTERNAL_DATA = 13,
    TENSOR_LOCATION
};
enum {
    SPARSE_VALUES = 1,
    SPARSE_DIMS = 3
};
enum {
    VALUE_NAME = 1,
    VALUE_TYPE
};
enum {
    TENSOR_TYPE_ELEMENT = 1,
    TENSOR_TYPE_SHAPE,
    SHAPE_DIM = 1,
    DIM_VALUE = 1
};
enum {
    ANNOTATION_TENSOR = 1,
    ANNOTATION_ENTRY
};

struct pending_graph {
    struct bytes message;
    int depth;
};

struct decoder {
    struct arena *arena;
    const char *file_name;
    const char *start;
    struct onnx_model *model;
    LIST(struct pending_graph) pending; /* beside model->graphs */
    int depth;
};

/* One message being walked. */
struct walk {
    struct decoder *decoder;
    struct proto_cursor cursor;
    struct proto_field field;
};

_Noreturn static void refuse(const struct decoder *d, const char *at, const char *cause)
{
    guard_fail(d->arena->guard, "%s: damaged ONNX model: at byte %td, %s", d->file_name,
               at - d->start, cause);
}

static bool next(struct walk *w)
{
    bool found = proto_next_field(&w->cursor, &w->field);
    if (w->cursor.damage)
        refuse(w->decoder, w->cursor.rest.data, w->cursor.damage);
    return found;
}

static const struct proto_field *expect(const struct walk *w, pb_wire_type_t wire_type)
{
    if (w->field.wire_type != wire_type)
        refuse(w->decoder, w->cursor.rest.data, "a field of the wrong kind ends");
    return &w->field;
}

static struct walk enter(const struct walk *w)
{
    return (struct walk){w->decoder, {.rest = expect(w, PB_WT_STRING)->bytes}};
}

static int64_t integer(const struct walk *w)
{
    return (int64_t)expect(w, PB_WT_VARINT)->bits;
}

static const char *any_string(const struct walk *w)
{
    struct bytes bytes = expect(w, PB_WT_STRING)->bytes;
    return str_copy(w->decoder->arena, bytes.data, bytes.size);
}

/* Cut at a NUL, two names could pass for one. */
static const char *name(const struct walk *w)
{
    const char *text = any_string(w);
    if (strlen(text) != w->field.bytes.size)
        refuse(w->decoder, w->field.bytes.data, "a name holds a NUL byte");
    return text;
}

/* Steps through a repeated number, packed or not. Start with a zeroed cursor. */
static bool next_repeat(const struct walk *w, struct proto_cursor *packed, pb_wire_type_t wire_type,
                        uint64_t *bits)
{
    if (!packed->rest.data && w->field.wire_type != PB_WT_STRING) {
        packed->rest.data = w->cursor.rest.data;
        *bits = expect(w, wire_type)->bits;
        return true;
    }
    if (!packed->rest.data)
        packed->rest = w->field.bytes;
    bool found = proto_next_packed(packed, wire_type, bits);
    if (packed->damage)
        refuse(w->decoder, packed->rest.data, packed->damage);
    return found;
}

static void add_integers(const struct walk *w, onnx_integers *list)
{
    uint64_t bits;
    for (struct proto_cursor packed = {0}; next_repeat(w, &packed, PB_WT_VARINT, &bits);)
        PUSH(w->decoder->arena, *list, (int64_t)bits);
}

static void add_floats(const struct walk *w, struct onnx_attribute *attribute)
{
    uint64_t bits;
    for (struct proto_cursor packed = {0}; next_repeat(w, &packed, PB_WT_32BIT, &bits);) {
        union {
            uint32_t bits;
            float number;
        } same = {(uint32_t)bits};
        PUSH(w->decoder->arena, attribute->floats, same.number);
    }
}

static struct onnx_entry decode_entry(struct walk w)
{
    struct onnx_entry entry = {"", ""};
    while (next(&w))
        if (w.field.number == ENTRY_KEY || w.field.number == ENTRY_VALUE)
            *(w.field.number == ENTRY_KEY ? &entry.key : &entry.value) = any_string(&w);
    return entry;
}

static struct onnx_tensor decode_tensor(struct walk w)
{
    struct onnx_tensor tensor = {.name = "", .message = w.cursor.rest};
    while (next(&w)) {
        if (w.field.number == TENSOR_DIMS)
            add_integers(&w, &tensor.dims);
        else if (w.field.number == TENSOR_ELEMENT)
            tensor.element = integer(&w);
        else if (w.field.number == TENSOR_NAME)
            tensor.name = name(&w);
        else if (w.field.number == TENSOR_RAW)
            tensor.raw = expect(&w, PB_WT_STRING)->bytes;
        else if (w.field.number == TENSOR_LOCATION)
            tensor.is_external = integer(&w) != 0;
        else if (w.field.number == TENSOR_EXTERNAL_DATA)
            PUSH(w.decoder->arena, tensor.external_entries, decode_entry(enter(&w)));
    }
    return tensor;
}

static struct onnx_tensor decode_sparse_tensor(struct walk w)
{
    struct onnx_tensor values = {.name = ""};
    onnx_integers dims = {0};
    while (next(&w)) {
        if (w.field.number == SPARSE_VALUES)
            values = decode_tensor(enter(&w));
        else if (w.field.number == SPARSE_DIMS)
            add_integers(&w, &dims);
    }
    values.dims = dims;
    values.is_sparse = true;
    return values;
}

static void decode_shape(struct walk w, struct onnx_value_info *info)
{
    info->has_shape = true;
    while (next(&w)) {
        if (w.field.number != SHAPE_DIM)
            continue;
        int64_t size = UNKNOWN;
        for (struct walk dim = enter(&w); next(&dim);)
            if (dim.field.number == DIM_VALUE)
                size = integer(&dim);
        PUSH(w.decoder->arena, info->dims, size);
    }
}

static void decode_type(struct walk w, struct onnx_value_info *info)
{
    while (next(&w)) {
        uint32_t type = w.field.number;
        if (type == ONNX_TENSOR_TYPE || type == ONNX_SEQUENCE_TYPE || type == ONNX_MAP_TYPE ||
            type == ONNX_OPTIONAL_TYPE)
            info->type = type;
        if (type != ONNX_TENSOR_TYPE)
            continue;
        for (struct walk tensor = enter(&w); next(&tensor);) {
            if (tensor.field.number == TENSOR_TYPE_ELEMENT)
                info->element = integer(&tensor);
            else if (tensor.field.number == TENSOR_TYPE_SHAPE)
                decode_shape(enter(&tensor), info);
        }
    }
}

static struct onnx_value_info decode_value_info(struct walk w)
{
    struct onnx_value_info info = {.name = ""};
    while (next(&w)) {
        if (w.field.number == VALUE_NAME)
            info.name = name(&w);
        else if (w.field.number == VALUE_TYPE)
            decode_type(enter(&w), &info);
    }
    return info;
}

/* The graph is decoded later, so that nesting costs no stack. */
static struct onnx_graph *defer_graph(const struct walk *w)
{
    struct decoder *d = w->decoder;
    if (d->depth > ONNX_NESTING_LIMIT)
        guard_fail(d->arena->guard, "%s: subgraphs nest more than %d deep", d->file_name,
                   ONNX_NESTING_LIMIT);
    PUSH(d->arena, d->pending, (struct pending_graph){enter(w).cursor.rest, d->depth + 1});
    struct onnx_graph *graph = NEW(d->arena, struct onnx_graph);
    graph->index = d->model->graphs.count;
    PUSH(d->arena, d->model->graphs, graph);
    return graph;
}

/* A value that is zero or empty may be left out, and only its kind written. */
static void fill_omitted_value(struct arena *arena, struct onnx_attribute *attribute)
{
    if (attribute->kind == KIND_FLOAT && attribute->floats.count == 0)
        PUSH(arena, attribute->floats, 0);
    else if (attribute->kind == KIND_INT && attribute->integers.count == 0)
        PUSH(arena, attribute->integers, 0);
    else if (attribute->kind == KIND_STRING && attribute->strings.count == 0)
        PUSH(arena, attribute->strings, "");
}

static struct onnx_attribute decode_attribute(struct walk w)
{
    struct arena *arena = w.decoder->arena;
    struct onnx_attribute attribute = {.name = ""};
    while (next(&w)) {
        switch (w.field.number) {
        case ATTRIBUTE_NAME:
            attribute.name = name(&w);
            continue;
        case ATTRIBUTE_KIND:
            attribute.kind = integer(&w);
            continue;
        case ATTRIBUTE_FLOAT:
        case ATTRIBUTE_FLOATS:
            add_floats(&w, &attribute);
            break;
        case ATTRIBUTE_INT:
        case ATTRIBUTE_INTS:
            add_integers(&w, &attribute.integers);
            break;
        case ATTRIBUTE_STRING:
        case ATTRIBUTE_STRINGS:
            PUSH(arena, attribute.strings, any_string(&w));
            break;
        case ATTRIBUTE_TENSOR:
            attribute.tensor = NEW(arena, struct onnx_tensor);
            *attribute.tensor = decode_tensor(enter(&w));
            break;
        case ATTRIBUTE_SPARSE_TENSOR:
            attribute.tensor = NEW(arena, struct onnx_tensor);
            *attribute.tensor = decode_sparse_tensor(enter(&w));
            continue;
        case ATTRIBUTE_GRAPH:
            attribute.graph = defer_graph(&w);
            break;
        default:
            continue;
        }
        attribute.kind_held =
            w.field.number - ATTRIBUTE_FLOAT + KIND_FLOAT; /* they run side by side */
    }
    if (attribute.kind == KIND_NONE)
        attribute.kind = attribute.kind_held;
    fill_omitted_value(arena, &attribute);
    return attribute;
}

static struct onnx_node decode_node(struct walk w)
{
    struct arena *arena = w.decoder->arena;
    struct onnx_node node = {.name = "", .op_type = "", .domain = ""};
    while (next(&w)) {
        if (w.field.number == NODE_INPUT)
            PUSH(arena, node.inputs, name(&w));
        else if (w.field.number == NODE_OUTPUT)
            PUSH(arena, node.outputs, name(&w));
        else if (w.field.number == NODE_NAME)
            node.name = name(&w);
        else if (w.field.number == NODE_OP_TYPE)
            node.op_type = name(&w);
        else if (w.field.number == NODE_ATTRIBUTE)
            PUSH(arena, node.attributes, decode_attribute(enter(&w)));
        else if (w.field.number == NODE_DOMAIN)
            node.domain = name(&w);
    }
    return node;
}

static struct onnx_annotation decode_annotation(struct walk w)
{
    struct onnx_annotation annotation = {.tensor_name = ""};
    while (next(&w)) {
        if (w.field.number == ANNOTATION_TENSOR)
            annotation.tensor_name = name(&w);
        else if (w.field.number == ANNOTATION_ENTRY)
            PUSH(w.decoder->arena, annotation.entries, decode_entry(enter(&w)));
    }
    return annotation;
}

static void decode_graph(struct walk w, struct onnx_graph *graph)
{
    struct arena *arena = w.decoder->arena;
    graph->name = "";
    while (next(&w)) {
        if (w.field.number == GRAPH_NODE)
            PUSH(arena, graph->nodes, decode_node(enter(&w)));
        else if (w.field.number == GRAPH_NAME)
            graph->name = name(&w);
        else if (w.field.number == GRAPH_INITIALIZER)
            PUSH(arena, graph->initializers, decode_tensor(enter(&w)));
        else if (w.field.number == GRAPH_SPARSE_INITIALIZER)
            PUSH(arena, graph->initializers, decode_sparse_tensor(enter(&w)));
        else if (w.field.number == GRAPH_INPUT)
            PUSH(arena, graph->inputs, decode_value_info(enter(&w)));
        else if (w.field.number == GRAPH_OUTPUT)
            PUSH(arena, graph->outputs, decode_value_info(enter(&w)));
        else if (w.field.number == GRAPH_VALUE_INFO)
            PUSH(arena, graph->value_infos, decode_value_info(enter(&w)));
        else if (w.field.number == GRAPH_ANNOTATION)
            PUSH(arena, graph->annotations, decode_annotation(enter(&w)));
        else if (w.field.number == GRAPH_METADATA)
            PUSH(arena, graph->metadata, decode_entry(enter(&w)));
    }
}

static struct onnx_opset decode_opset(struct walk w)
{
    struct onnx_opset opset = {.domain = ""};
    while (next(&w)) {
        if (w.field.number == OPSET_DOMAIN)
            opset.domain = name(&w);
        else if (w.field.number == OPSET_VERSION)
            opset.version = integer(&w);
    }
    return opset;
}

bool onnx_is_model(struct bytes content)
{
    /* Writers put ir_version first, and its key is a character that no text starts with. */
    if (content.size > 1 && content.data[0] == (MODEL_IR_VERSION << 3 | PB_WT_VARINT))
        return true;
    struct proto_cursor cursor = {.rest = content};
    bool has_graph = false;
    for (struct proto_field field; proto_next_field(&cursor, &field);)
        has_graph |= field.number == MODEL_GRAPH && field.wire_type == PB_WT_STRING;
    /* Text can parse by chance, but lacks this control character, the key of a node's output. */
    return has_graph && !cursor.damage &&
           memchr(content.data, NODE_OUTPUT << 3 | PB_WT_STRING, content.size);
}

struct onnx_model *onnx_decode(struct arena *arena, const char *file_name, struct bytes content)
{
    struct onnx_model *model = NEW(arena, struct onnx_model);
    struct decoder d = {arena, file_name, content.data, model};
    for (struct walk w = {&d, {.rest = content}}; next(&w);) {
        if (w.field.number == MODEL_GRAPH && model->graphs.count)
            refuse(&d, w.field.bytes.data ? w.field.bytes.data : d.start, "a second graph starts");
        else if (w.field.number == MODEL_GRAPH)
            defer_graph(&w);
        else if (w.field.number == MODEL_IR_VERSION)
            model->ir_version = integer(&w);
        else if (w.field.number == MODEL_OPSET)
            PUSH(arena, model->opsets, decode_opset(enter(&w)));
        else if (w.field.number == MODEL_METADATA)
            PUSH(arena, model->metadata, decode_entry(enter(&w)));
    }
    if (model->graphs.count == 0)
        refuse(&d, content.data + content.size, "the file ends without a graph");

    for (size_t i = 0; i < d.pending.count; i++) {
        d.depth = d.pending.items[i].depth;
        decode_graph((struct walk){&d, {.rest = d.pending.items[i].message}},
                     model->graphs.items[i]);
    }
    return model;
}
