/* The attributes of an HLS layer, where its C++ has them: in macros, template arguments and
 * pragmas. */
#include "dialects/finn/generated/code.h"

/* Which of these a file has depends on the release. A list stands for its product. */
static const struct macro {
    enum layer_kind kind; /* LAYER_COUNT for any */
    const char *name, *attribute;
} macros[] = {
    {LAYER_COUNT, "PE1", "PE"},
    {LAYER_COUNT, "PE", "PE"},
    {LAYER_COUNT, "SIMD1", "SIMD"},
    {LAYER_COUNT, "SIMD", "SIMD"},
    {LAYER_MVAU, "MW1", "MW"},
    {LAYER_MVAU, "MH1", "MH"},
    {LAYER_MVAU, "numReps", "numInputVectors"},
    {LAYER_VVAU, "Channels1", "Channels"},
    {LAYER_VVAU, "InnerProdDim", "Kernel"},
    {LAYER_VVAU, "numReps", "Dim"},
    {LAYER_THRESHOLDING, "NumChannels1", "NumChannels"},
    {LAYER_THRESHOLDING, "ImgDim1", "numInputVectors"},
    {LAYER_THRESHOLDING, "NumSteps1", "numSteps"},
    {LAYER_CHANNELWISE, "NumChannels1", "NumChannels"},
    {LAYER_WINDOW, "IFMChannels1", "IFMChannels"},
    {LAYER_PADDING, "NumChannels1", "NumChannels"},
    {LAYER_POOL, "Channels", "Channels"},
    {LAYER_POOL, "KernelSize", "KernelSize"},
    {LAYER_POOL, "K", "KernelSize"},
    {LAYER_POOL, "OFMDimTotal", "OutImgDims"},
    {LAYER_MAX_POOL, "NumChannels", "NumChannels"},
    {LAYER_LOOKUP, "NumInputs", "InputShape"},
    {LAYER_LOOKUP, "NumEmbeddings", "NumEmbeddings"},
    {LAYER_LOOKUP, "EmbeddingDim", "EmbeddingDim"},
    {LAYER_CONVERTER, "InWidth", "inWidth"},
    {LAYER_CONVERTER, "OutWidth", "outWidth"},
    {LAYER_DOWNSAMPLER, "IFMChannels", "NumChannels"},
    {LAYER_DOWNSAMPLER, "IFMDim", "ImgDim"},
    {LAYER_DOWNSAMPLER, "Stride", "Stride"},
    {LAYER_CHECKSUM, "WORDS_PER_FRAME", "words_per_frame"},
    {LAYER_CHECKSUM, "ITEMS_PER_WORD", "items_per_word"},
    {LAYER_ATTENTION, "QLen", "QLen"},
    {LAYER_ATTENTION, "KVLen", "KVLen"},
    {LAYER_ATTENTION, "EmbFold", "EmbFold"},
    {LAYER_ATTENTION, "SeqFold", "SeqFold"},
};

static void check_macros(struct code *code, const struct code_file *file)
{
    const struct node *node = code->node;
    for (const struct macro *macro = macros; macro < macros + COUNT_OF(macros); macro++)
        if ((macro->kind == LAYER_COUNT || layer_is(node, macro->kind)) &&
            layer_setting(node, macro->attribute))
            expect_if_defined(code, file, macro->name, layer_product(node, macro->attribute));

    int64_t beats = beats_on(node_input(node));
    if (layer_is(node, LAYER_CONVERTER))
        expect_count(code, file, "NumInWords", beats);
    else if (layer_is(node, LAYER_POOL))
        expect_if_defined(code, file, "ISIZE",
                          count_ceil_div(beats, layer_integer(node, "BatchSize", 1)));
    else if (layer_is(node, LAYER_THRESHOLDING) && layer_streams_weights(node))
        expect_integer(code, file, "ActVal1", layer_integer(node, "ActVal", 0));
}

/* The macros that give an image's size or a margin along one axis. */
static void check_geometry(struct code *code, const struct code_file *file)
{
    static const struct {
        const char *name, *attribute;
        int axis;
    } axes[] = {{"ConvKernelDim1", "ConvKernelDim"},
                {"IFMDim1", "IFMDim"},
                {"Stride1", "Stride"},
                {"Stride_y", "Stride", 0},
                {"Stride_x", "Stride", 1}};
    static const char *const sides[] = {"PaddingTop1", "PaddingLeft1", "PaddingBottom1",
                                        "PaddingRight1"};
    const struct node *node = code->node;
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        if (layer_setting(node, axes[i].attribute))
            expect_if_defined(code, file, axes[i].name,
                              layer_axis(node, axes[i].attribute, axes[i].axis));
    /* One dimension is always written as the width. */
    for (size_t i = 0; i < 3 && layer_is(node, LAYER_WINDOW); i++)
        expect_if_defined(code, file, str_format(code->arena, "%s_x", axes[i].name),
                          layer_axis(node, axes[i].attribute, layer_axis(node, "IFMDim", 1) > 1));
    const struct setting *padding = layer_setting(node, "Padding");
    for (uint32_t i = 0; padding && padding->value.kind == VALUE_LIST && i < padding->value.count &&
                         i < COUNT_OF(sides);
         i++)
        expect_if_defined(code, file, sides[i], padding->value.items[i].integer);
    if (layer_is(node, LAYER_MAX_POOL)) {
        int axis = layer_axis(node, "ImgDim", 1) > 1;
        expect_if_defined(code, file, "ImgDim", layer_axis(node, "ImgDim", axis));
        expect_if_defined(code, file, "PoolDim", layer_axis(node, "PoolDim", axis));
    }
}

/* The numbers among the first arguments of a call to this template, types left out. */
static void expect_arguments(struct code *code, const struct code_file *file, const char *call,
                             const int64_t *counts, size_t count)
{
    const char *at = str_after(strstr(file->text, call), call);
    size_t done = 0;
    for (int depth = 0; at && *at && depth >= 0 && done < count; at++) {
        int64_t stated;
        if (depth == 0 && (at[-1] == '<' || at[-1] == ',') && read_integer(at, &stated) &&
            counts_differ(stated, counts[done++]))
            code_report(code, file->name,
                        "calls %s..> with %" PRId64 " where the model gives %" PRId64, call, stated,
                        counts[done - 1]);
        depth += (*at == '<') - (*at == '>');
    }
    if (done < count)
        code_unchecked(
            code, str_format(code->arena, "its code has no call of %s..> that hwgate knows", call));
}

#define EXPECT_ARGUMENTS(call, ...)                                                                \
    expect_arguments(code, file, call, (const int64_t[]){__VA_ARGS__},                             \
                     COUNT_OF(((const int64_t[]){__VA_ARGS__})))

/* The turns of the loops whose counters are i, i0, i1 and so on. */
static void expect_loops(struct code *code, const struct code_file *file, int64_t beats)
{
    int64_t product = 1, turns = UNKNOWN;
    for (const char *at = file->text; at && (at = strstr(at, "; i"));) {
        at += 3 + strspn(at + 3, "0123456789 ");
        if (read_integer(str_after(at, "<"), &turns))
            product = count_mul(product, turns);
    }
    if (turns == UNKNOWN)
        code_unchecked(code, "its code has no loop over the frame that hwgate knows");
    else if (counts_differ(product, beats))
        code_report(code, file->name, "loops over %" PRId64 " beats, but the model gives %" PRId64,
                    product, beats);
}

static void check_frame(struct code *code, const struct code_file *file)
{
    const struct node *node = code->node;
    int64_t beats = beats_on(node_output(node)), pixels = layer_product(node, "numInputVectors");
    int64_t pe = layer_integer(node, "PE", UNKNOWN);
    int64_t batch =
        layer_setting(node, "numInputVectors") ? layer_axis(node, "numInputVectors", 0) : 1;
    int64_t channels = layer_integer(node, "NumChannels", UNKNOWN);
    switch (layer_of(node)->kind) {
    case LAYER_LABEL_SELECT:
        EXPECT_ARGUMENTS("LabelSelect_Batch<", layer_product(node, "Labels"), pe,
                         layer_product(node, "K"));
        break;
    case LAYER_GLOBAL_POOL:
        EXPECT_ARGUMENTS("AccPool_Batch<", shape_axis(&node_input(node)->shape, 2), channels, pe);
        break;
    case LAYER_ADD:
        EXPECT_ARGUMENTS("AddStreams_Batch<", pe, beats);
        break;
    case LAYER_ELTWISE:
        EXPECT_ARGUMENTS("StreamingEltwise<", channels, pe, pixels);
        break;
    case LAYER_CHANNELWISE:
        EXPECT_ARGUMENTS("Thresholding_Batch<", pixels);
        break;
    case LAYER_ELEMENTWISE:
        expect_loops(code, file, beats);
        break;
    case LAYER_DUPLICATE: /* later releases copy beats without counting them */
        if (code_has_file(code, "duplicate_impl.hpp")) {
            struct code_file header = code_read(code, "duplicate_impl.hpp");
            expect_loops(code, &header, count_ceil_div(beats, batch));
        }
        break;
    case LAYER_POOL:
        if (str_equal(layer_word(node, "Function", ""), "QuantAvgPool"))
            EXPECT_ARGUMENTS("QuantAvgPoolFunction<", layer_integer(node, "Size", UNKNOWN));
        break;
    case LAYER_MVAU:
    case LAYER_VVAU:
    case LAYER_THRESHOLDING:
    case LAYER_WINDOW:
    case LAYER_PADDING:
    case LAYER_PIXEL_PADDING:
    case LAYER_MAX_POOL:
    case LAYER_LOOKUP:
    case LAYER_CONVERTER:
    case LAYER_DOWNSAMPLER:
    case LAYER_CHECKSUM:
        break; /* their sizes are macros */
    default:
        code_unchecked(code,
                       "of this operator's code hwgate compares only lanes and stream widths");
    }
}

/* An attribute that picks a word of the code. The words are in the order of the values. */
static const struct choice {
    enum layer_kind kind;
    const char *attribute, *usual;
    const char *values[4], *words[4];
} choices[] = {
#define MULTIPLIERS                                                                                \
    {"auto", "lut", "dsp"},                                                                        \
    {                                                                                              \
        "ap_resource_dflt", "ap_resource_lut", "ap_resource_dsp"                                   \
    }
#define BUFFERS(pragma)                                                                            \
    {"auto", "block", "distributed", "ultra"},                                                     \
    {                                                                                              \
        pragma " impl=AUTO", pragma " impl=BRAM", pragma " impl=LUTRAM", pragma " impl=URAM"       \
    }
#define ROMS                                                                                       \
    {"distributed", "block"},                                                                      \
    {                                                                                              \
        "ROM_2P_LUTRAM", "ROM_2P_BRAM"                                                             \
    }
    {LAYER_MVAU, "resType", "auto", MULTIPLIERS},
    {LAYER_VVAU, "resType", "auto", MULTIPLIERS},
    {LAYER_MVAU, "ram_style_thresholds", "auto", ROMS},
    {LAYER_THRESHOLDING, "ram_style", "distributed", ROMS},
    {LAYER_CHANNELWISE, "ram_style", "distributed", ROMS},
    {LAYER_WINDOW,
     "ram_style",
     "distributed",
     {"auto", "block", "distributed", "ultra"},
     {"ap_resource_dflt", "ap_resource_bram", "ap_resource_lutram", "ap_resource_uram"}},
    {LAYER_ELEMENTWISE, "ram_style", "auto", BUFFERS("lhs type=RAM_S2P")},
    {LAYER_ELEMENTWISE, "ram_style", "auto", BUFFERS("type=ROM_2P")},
    {LAYER_ELTWISE, "eltwiseOp", "", {"Add", "Sub", "AbsDiff"}, {", add<", ", sub<", ", absdiff<"}},
    {LAYER_POOL,
     "Function",
     "MaxPool",
     {"MaxPool", "QuantAvgPool", "AccPool"},
     {"MaxPoolFunction", "QuantAvgPoolFunction", "AccPoolFunction"}},
};

static void check_choice(struct code *code, const struct code_file *file,
                         const struct choice *choice)
{
    const struct node *node = code->node;
    const char *value = layer_word(node, choice->attribute, choice->usual), *found = NULL;
    for (size_t i = 0; i < COUNT_OF(choice->words) && choice->words[i]; i++) {
        if (!strstr(file->text, choice->words[i]))
            continue;
        if (str_equal(value, choice->values[i]))
            return;
        found = choice->values[i];
    }
    /* A unit's thresholds get no pragma for "auto". */
    if (!found && str_equal(choice->attribute, "ram_style_thresholds") &&
        node->inputs.count > UNIT_THRESHOLDS && !str_equal(value, "auto"))
        found = "auto";
    /* In the development branch a matrix unit's usual resType is "lut". */
    if (found && !(str_equal(found, "lut") && !layer_setting(node, choice->attribute)))
        code_report(code, file->name, "was made with %s = %s, but the model has %s",
                    choice->attribute, found, value);
}

void check_hls_settings(struct code *code, const struct code_file *file)
{
    check_macros(code, file);
    check_geometry(code, file);
    check_frame(code, file);
    for (const struct choice *choice = choices; choice < choices + COUNT_OF(choices); choice++)
        if (layer_is(code->node, choice->kind))
            check_choice(code, file, choice);
}
