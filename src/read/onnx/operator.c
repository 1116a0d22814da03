#include "read/onnx/operator.h"

#include "read/onnx/attributes.h"
#include "read/onnx/tensor.h"
#include "read/values.h"

/* The opsets from which an operator has its present form. */
enum {
    CONCAT_WITHOUT_DEFAULT = 4,
    TILE_WITH_REPEATS = 6,
    PRELU_WITH_BROADCAST = 7,
    UPSAMPLE_WITH_SCALES = 7,
    RESIZE_WITH_ROI = 11,
    GEMM_OF_ANY_RANK = 29
};

bool onnx_is_qonnx_domain(const char *domain)
{
    return str_equal(domain, "finn") || str_after(domain, "finn.") || str_after(domain, "qonnx.") ||
           str_equal(domain, "onnx.brevitas");
}

static void add_attribute(struct arena *arena, struct settings *attributes, const char *name,
                          struct value value)
{
    struct setting *items = NEW_ARRAY(arena, struct setting, attributes->count + 1);
    for (size_t i = 0; i < attributes->count; i++)
        items[i] = attributes->items[i];
    items[attributes->count] = (struct setting){name, value};
    *attributes = (struct settings){items, attributes->count + 1};
}

/* A type that this release does not know is "?". */
static void name_type(struct setting *setting, enum element_type element)
{
    *setting =
        (struct setting){"dtype", value_of_string(element ? element_type_name(element) : "?")};
}

static void respell(const struct onnx_node *node, const struct onnx_attribute *attribute,
                    struct setting *setting)
{
    bool names_type = str_in_words(setting->name, "to dtype output_datatype output_dtype");
    if (str_equal(setting->name, "then_branch"))
        setting->name = "then";
    else if (str_equal(setting->name, "else_branch"))
        setting->name = "else";
    else if (names_type && setting->value.kind == VALUE_INTEGER && setting->value.integer != 0)
        name_type(setting, onnx_element_type(setting->value.integer));
    else if (names_type && setting->value.kind == VALUE_INTEGER)
        setting->value = (struct value){.kind = VALUE_NULL};
    else if (attribute->tensor && str_equal(node->op_type, "ConstantOfShape"))
        name_type(setting, onnx_element_type(attribute->tensor->element));
}

static void join_scales(struct arena *arena, struct settings *attributes)
{
    const struct setting *height = settings_find(attributes, "height_scale");
    const struct setting *width = settings_find(attributes, "width_scale");
    if (!height || !width || height->value.kind != VALUE_REAL || width->value.kind != VALUE_REAL)
        return;
    const struct value one = {.kind = VALUE_REAL, .text = "1.0"};
    const struct value scales[] = {one, one, height->value, width->value};
    add_attribute(arena, attributes, "scales",
                  (struct value){.kind = VALUE_LIST,
                                 .count = COUNT_OF(scales),
                                 .items = arena_copy(arena, scales, COUNT_OF(scales), sizeof one)});
}

/* An attribute that later became an input needs nothing here: the rules take either. */
static void modernise(struct arena *arena, struct onnx_operator *op, const struct onnx_node *node,
                      int64_t opset)
{
    const char *type = node->op_type;
    if (opset < CONCAT_WITHOUT_DEFAULT && str_equal(type, "Concat") &&
        !settings_find(&op->attributes, "axis")) {
        add_attribute(arena, &op->attributes, "axis", value_of_integer(arena, 1));
    } else if (opset < TILE_WITH_REPEATS && str_equal(type, "Tile") && node->inputs.count == 3) {
        op->name = "onnx.Tile-1";
    } else if (opset < PRELU_WITH_BROADCAST && str_equal(type, "PRelu")) {
        op->name = "onnx.PRelu-6";
    } else if (opset < UPSAMPLE_WITH_SCALES && str_equal(type, "Upsample")) {
        join_scales(arena, &op->attributes);
    } else if (opset < RESIZE_WITH_ROI && str_equal(type, "Resize") && node->inputs.count == 2) {
        const char *inputs[] = {node->inputs.items[0], "", node->inputs.items[1]};
        op->inputs = (onnx_strings){arena_copy(arena, inputs, COUNT_OF(inputs), sizeof *inputs),
                                    COUNT_OF(inputs)};
    } else if (opset >= GEMM_OF_ANY_RANK && str_equal(type, "Gemm")) {
        op->name = "onnx.Gemm-29";
    }
}

struct onnx_operator onnx_operator_of(struct arena *arena, const struct onnx_node *node,
                                      int64_t opset)
{
    bool is_standard = onnx_is_standard_domain(node->domain);
    if (is_standard && str_equal(node->op_type, "Constant"))
        return (struct onnx_operator){"constant", .inputs = node->inputs};

    struct onnx_operator op = {.attributes = onnx_settings(arena, node), .inputs = node->inputs};
    if (!*node->op_type)
        return op;
    if (!is_standard) {
        op.name =
            str_format(arena, "onnx.%s.%s",
                       onnx_is_qonnx_domain(node->domain) ? "qonnx" : node->domain, node->op_type);
        return op;
    }
    op.name = str_format(arena, "onnx.%s", node->op_type);
    for (size_t i = 0; i < node->attributes.count; i++)
        respell(node, &node->attributes.items[i], &op.attributes.items[i]);
    modernise(arena, &op, node, opset);
    return op;
}
