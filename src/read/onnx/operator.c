#include "read/onnx/operator.h"

#include "read/onnx/attributes.h"
#include "read/values.h"

/* The opsets from which an operator has its present form. */
enum {
    CONCAT_WITHOUT_DEFAULT = 4,
    TILE_WITH_REPEATS = 6,
    PRELU_WITH_BROADCAST = 7,
    UPSAMPLE_WITH_SCALES = 7,
    SCAN_WITHOUT_BATCH = 9,
    RESIZE_WITH_ROI = 11,
    SOFTMAX_WITHIN_RANK = 11,
    SOFTMAX_ON_ONE_AXIS = 13,
    DFT_WITH_AXIS_INPUT = 20,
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

/* Several operators once had the default axis 1. */
static void keep_old_axis(struct arena *arena, struct settings *attributes)
{
    if (!settings_find(attributes, "axis"))
        add_attribute(arena, attributes, "axis", value_of_integer(arena, 1));
}

/* An attribute that later became an input needs nothing here: the rules take either. */
static void modernise(struct arena *arena, struct onnx_operator *op, const struct onnx_node *node,
                      int64_t opset)
{
    const char *type = node->op_type;
    if ((opset < CONCAT_WITHOUT_DEFAULT && str_equal(type, "Concat")) ||
        (opset < DFT_WITH_AXIS_INPUT && str_equal(type, "DFT"))) {
        keep_old_axis(arena, &op->attributes);
    } else if (opset < SCAN_WITHOUT_BATCH && str_equal(type, "Scan")) {
        op->name = "onnx.Scan-8";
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
    } else if (opset < SOFTMAX_ON_ONE_AXIS && str_in_words(type, "Softmax LogSoftmax Hardmax")) {
        keep_old_axis(arena, &op->attributes);
        if (opset < SOFTMAX_WITHIN_RANK)
            op->name = str_format(arena, "%s-10", op->name);
    } else if (opset >= GEMM_OF_ANY_RANK && str_equal(type, "Gemm")) {
        op->name = "onnx.Gemm-29";
    }
}

/* An operator that the opset lacks is reported with its types. */
static const struct signature *signature_of(struct standard_opset *opset, const char *op_name)
{
    struct signatures *signatures = signatures_of(&opset->signatures, op_name);
    if (!signatures)
        return NULL;
    bool is_in_opset = opset->is_binding && signatures->is_standard &&
                       opset->version >= signatures->first && opset->version <= signatures->last;
    return signature_in(signatures, is_in_opset ? (int)opset->version : ANY_OPSET);
}

struct onnx_operator onnx_operator_of(struct findings *findings, struct standard_opset *opset,
                                      const struct node *node, const struct onnx_node *source)
{
    struct arena *arena = findings->arena;
    struct onnx_operator op = {.attributes = onnx_settings(arena, source),
                               .inputs = source->inputs};
    if (!*source->op_type)
        return op;
    bool is_standard = onnx_is_standard_domain(source->domain);
    op.name = is_standard
                  ? str_format(arena, "onnx.%s", source->op_type)
                  : str_format(arena, "onnx.%s.%s",
                               onnx_is_qonnx_domain(source->domain) ? "qonnx" : source->domain,
                               source->op_type);
    struct attribute_reader r = {findings, node, op.name, signature_of(opset, op.name)};
    if (str_equal(op.name, "onnx.Constant")) {
        onnx_check_constant(&r, source);
        return (struct onnx_operator){"constant", .inputs = source->inputs};
    }
    if (r.signature)
        onnx_read_attributes(&r, source, &op.attributes);
    if (is_standard)
        modernise(arena, &op, source, opset->version);
    return op;
}
