/* The element types in an HLS layer's C++. One may have changed and kept its width. */
#include "dialects/finn/generated/code.h"

#include "dialects/finn/datatype.h"
#include "dialects/finn/neighbours.h"

/* After `start`, a statement names these types in this order. Which statements a layer has depends
 * on its release and its mem_mode. */
static const struct statement {
    enum layer_kind kind;
    const char *start;
    const char *types[3]; /* "0", "1" or "out" for a stream's, or else the attribute */
} statements[] = {
    {LAYER_MVAU, "FixedPointWeights<", {"weightDataType"}},
    {LAYER_VVAU, "FixedPointWeights<", {"weightDataType"}},
    {LAYER_THRESHOLDING, "Thresholding_Batch<", {"0", "out"}},
    {LAYER_THRESHOLDING, "Thresholding_Stream_Batch<", {"0", "out"}},
    {LAYER_THRESHOLDING, "#define ThresType1", {"weightDataType"}},
    {LAYER_CHANNELWISE, "ChannelWiseOperation<", {"0", "paramDataType", "out"}},
    {LAYER_ELEMENTWISE, "using LhsType", {"lhs_dtype"}},
    {LAYER_ELEMENTWISE, "using RhsType", {"rhs_dtype"}},
    {LAYER_ELEMENTWISE, "using OutType", {"out_dtype"}},
    {LAYER_ADD, "AddStreams_Batch<", {"0", "1", "out"}},
    {LAYER_ELTWISE, "StreamingEltwise<", {"0", "1", "out"}},
    {LAYER_POOL, "Pool_batch<Channels", {"0", "out"}},
    {LAYER_POOL, "(hls::stream<hls::vector<", {"0", "out"}},
    {LAYER_POOL, "QuantAvgPoolFunction<hls::vector<", {"out", "AccumBits"}},
    {LAYER_MAX_POOL, "StreamingMaxPool_Precision", {"0"}},
    {LAYER_GLOBAL_POOL, "AccPool_Batch<", {"0", "out"}},
    {LAYER_LABEL_SELECT, "LabelSelect_Batch<", {"0", "out"}},
    {LAYER_LOOKUP, "#define InputType", {"0"}},
    {LAYER_LOOKUP, "#define EmbeddingType", {"EmbeddingType"}},
};

const char *hls_spelling(struct arena *arena, const struct format *type)
{
    if (type->kind == FORMAT_FLOAT)
        return type->width == 32 ? "float" : "half";
    if (type->width < 2 || (type->kind != FORMAT_FIXED && !str_equal(type->name, "TERNARY")))
        return NULL;
    if (type->fraction)
        return str_format(arena, "ap_fixed<%d, %d", type->width, type->width - type->fraction);
    return str_format(arena, "ap_%sint<%d>", type->is_signed ? "" : "u", type->width);
}

static struct format type_named(const struct code *code, const char *name)
{
    const struct node *node = code->node;
    if (str_equal(name, "out"))
        return node_output(node)->format;
    if (str_in_words(name, "0 1"))
        return node->inputs.items[*name - '0'].format;
    if (!str_equal(name, "AccumBits"))
        return layer_type(code->arena, node, name);
    return finn_type_named(code->arena, str_format(code->arena, "%sINT%" PRId64,
                                                   node_input(node)->format.is_signed ? "" : "U",
                                                   layer_integer(node, name, 0)));
}

/* Where the statement next names a scalar type, or NULL. */
static const char *next_type(const char *at)
{
    static const char *const starts[] = {"ap_int<", "ap_uint<", "ap_fixed<", "float", "half"};
    for (; at && *at && *at != ';'; at++)
        for (size_t i = 0; i < COUNT_OF(starts); i++)
            if (str_after(at, starts[i]))
                return at;
    return NULL;
}

/* Returns where the search for the following type starts. */
static const char *expect_type(struct code *code, const struct code_file *file, const char *at,
                               const char *name)
{
    struct format type = type_named(code, name);
    const char *wanted = hls_spelling(code->arena, &type), *stated = next_type(at);
    if (wanted && stated && !str_after(stated, wanted)) {
        size_t size = *stated == 'a' ? strcspn(stated, ">;\n") + 1 : strspn(stated, "floath");
        code_report(code, file->name, "has %s for %s, but the model gives %s",
                    str_copy(code->arena, stated, strnlen(stated, size)),
                    str_equal(name, "out")      ? "its output"
                    : str_in_words(name, "0 1") ? code->node->inputs.items[*name - '0'].name
                                                : name,
                    type.name);
    }
    return stated ? stated + 1 : NULL;
}

/* A bipolar operand has no type in the call: it is recast, or multiplied by XNOR. */
static void check_unit(struct code *code, const struct code_file *file, const char *call)
{
    const struct node *node = code->node;
    bool input = unit_is_bipolar(node, "inputDataType"),
         weights = unit_is_bipolar(node, "weightDataType");
    const char *text = str_copy(code->arena, call, strcspn(call, "("));
    const char *slice = strstr(text, "Slice<"), *recast = strstr(text, "Recast<");
    bool has_input = recast && slice && recast < slice;
    if (has_input != input ||
        (recast && (!has_input || str_after(recast, "Recast<XnorMul"))) != weights) {
        code_report(code, file->name, "differs from the model in which operands are bipolar");
        return;
    }
    const char *at = input ? text : expect_type(code, file, text, "0");
    expect_type(code, file, expect_type(code, file, at, "out"), "weightDataType");
}

void check_hls_types(struct code *code, const struct code_file *file)
{
    if (!file->text)
        return;
    for (const struct statement *s = statements; s < statements + COUNT_OF(statements); s++) {
        const char *at = layer_is(code->node, s->kind) ? strstr(file->text, s->start) : NULL;
        for (size_t i = 0; at && i < COUNT_OF(s->types) && s->types[i]; i++)
            at = expect_type(code, file, at, s->types[i]);
    }
    const char *call = strstr(file->text, "_Vector_Activate_");
    if (call && layer_has_weights(code->node))
        check_unit(code, file, call);
    /* v0.10 names the accumulator's type first. */
    if (layer_is(code->node, LAYER_POOL))
        expect_type(code, file, strstr(file->text, "QuantAvgPoolFunction<ap_"), "AccumBits");
}
