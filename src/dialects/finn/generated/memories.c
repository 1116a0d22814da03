/* Where each layer's constants are in its generated files, and in what order. */
#include "dialects/finn/generated/memory_files.h"

#include <math.h>

#include "dialects/finn/constants.h"
#include "dialects/finn/datatype.h"

/* Constants that have a row for each channel, or one row for all of them. */
struct rows {
    int64_t folds, pe, size;
    int64_t stride; /* from one channel's row to the next; 0 if they share one */
};

/* Returns false, and lists the node, if the model lacks the values or a size is unknown. */
static bool load(struct code *code, struct constant *constant, size_t input, int64_t count)
{
    if (code->is_held_off)
        return false;
    constant->values = stored_values(code->arena, code->node, input);
    if (!constant->values.items)
        code_unchecked(code,
                       "the model does not hold the values that its memory files should have");
    else if (count == UNKNOWN)
        code_unchecked(code, "an attribute that its code is made from is not known");
    return constant->values.items && count != UNKNOWN;
}

static bool load_rows(struct code *code, struct constant *constant, size_t input, int64_t size,
                      struct rows *rows)
{
    const struct node *node = code->node;
    int64_t channels = shape_axis(&node_output(node)->shape, 0);
    int64_t pe = layer_integer(node, "PE", UNKNOWN);
    *rows = (struct rows){count_ceil_div(channels, pe), pe, size};
    if (!load(code, constant, input,
              node_output(node)->shape.dims ? count_mul(count_mul(rows->folds, pe), size)
                                            : UNKNOWN))
        return false;
    rows->stride = (int64_t)constant->values.count > size ? size : 0;
    return true;
}

static int64_t steps_at(const struct node *node, size_t input)
{
    const struct shape *shape = &node->inputs.items[input].shape;
    return shape->rank == 2 && shape->dims[1] > 0 ? shape->dims[1] : UNKNOWN;
}

/* The RTL element-wise layer stores its constant once for each beat of its other operand. */
static int64_t copies_of_operand(const struct node *node)
{
    return layer_form(node) == FORM_RTL ? beats_on(&node->inputs.items[0]) : 1;
}

struct memory_size memory_size_of(struct arena *arena, const struct node *node)
{
    bool is_elementwise = layer_is(node, LAYER_ELEMENTWISE);
    struct format type = layer_type(arena, node, is_elementwise ? "rhs_dtype" : "weightDataType");
    int64_t fields = layer_integer(node, "PE", UNKNOWN), count;
    if (is_elementwise) {
        count = layer_product(node, "rhs_shape");
        if (layer_axis(node, "rhs_shape", 1) == 1)
            count = count_mul(count, fields);
        count = count_mul(count, copies_of_operand(node));
    } else if (layer_is(node, LAYER_THRESHOLDING)) {
        fields = count_mul(fields, layer_product(node, "numSteps"));
        count = count_mul(layer_product(node, "NumChannels"), layer_product(node, "numSteps"));
    } else {
        bool is_matrix = layer_is(node, LAYER_MVAU);
        fields = count_mul(fields, layer_integer(node, "SIMD", UNKNOWN));
        count = count_mul(layer_product(node, is_matrix ? "MW" : "Kernel"),
                          layer_product(node, is_matrix ? "MH" : "Channels"));
    }
    return (struct memory_size){count_ceil_div(count, fields),
                                count_mul(fields, bits_of_format(&type))};
}

static void compare_header(struct code *code, const char *name, const struct constant *constant,
                           const struct layout *layout)
{
    struct code_file file = code_read(code, name);
    check_hls_types(code, &file);
    if (file.text)
        compare_initialiser(code, name, file.text, constant, layout);
}

static void check_weights(struct code *code)
{
    const struct node *node = code->node;
    bool is_matrix = layer_is(node, LAYER_MVAU);
    if (!layer_has_memory(node) &&
        (layer_streams_weights(node) || node->inputs.items[WEIGHTS].derivation))
        return; /* they come from outside, and nothing of them is synthesised */
    int64_t terms = layer_product(node, is_matrix ? "MW" : "Kernel");
    int64_t outputs = layer_product(node, is_matrix ? "MH" : "Channels");
    int64_t pe = layer_integer(node, "PE", UNKNOWN), simd = layer_integer(node, "SIMD", UNKNOWN);
    struct constant weights = {"weights", .type = layer_type(code->arena, node, "weightDataType")};
    if (!load(code, &weights, WEIGHTS, count_mul(count_mul(terms, outputs), count_mul(pe, simd))))
        return;
    int64_t to_output = is_matrix ? 1 : terms, to_term = is_matrix ? outputs : 1;
    /* The HLS vector unit alone has its SIMD lanes from the high bits down. */
    bool falls = !is_matrix && layer_form(node) == FORM_HLS;
    int64_t start = falls ? simd - 1 : 0, to_lane = falls ? -1 : to_term;
    if (layer_has_memory(node))
        compare_hex_lines(code, "memblock.dat", &weights,
                          &(struct layout){start,
                                           {{outputs / pe, pe * to_output},
                                            {terms / simd, simd * to_term},
                                            {pe, to_output},
                                            {simd, to_lane}},
                                           pe * simd},
                          is_matrix && layer_integer(node, "pumpedMemory", 0));
    else
        compare_header(code, "params.h", &weights,
                       &(struct layout){start,
                                        {{pe, to_output},
                                         {outputs / pe, pe * to_output},
                                         {terms / simd, simd * to_term},
                                         {simd, to_lane}},
                                        simd});
}

static struct layout by_lane(const struct rows *rows)
{
    return (struct layout){
        0, {{rows->pe, rows->stride}, {rows->folds, rows->pe * rows->stride}, {rows->size, 1}}, 1};
}

/* Whether the C++ at text may be that type. */
static bool may_spell(struct arena *arena, const char *text, const char *type_name)
{
    struct format type = finn_type_named(arena, type_name ? type_name : "");
    const char *spelling = hls_spelling(arena, &type);
    return !spelling || str_after(text, spelling);
}

/* A unit compares in its accDataType in v0.10, and since then in its thresholds' annotation. */
static bool has_threshold_type(const struct code *code, const char *text)
{
    const struct node *node = code->node;
    enum release release = finn_release(code->graph);
    if (layer_is(node, LAYER_THRESHOLDING))
        return may_spell(code->arena, text, layer_word(node, "weightDataType", NULL));
    const char *annotation = port_details(&node->inputs.items[UNIT_THRESHOLDS])->datatype.text;
    return (release != RELEASE_0_10 && may_spell(code->arena, text, annotation)) ||
           (release != RELEASE_DEV &&
            may_spell(code->arena, text, layer_word(node, "accDataType", "INT32")));
}

/* ThresholdsActivation<folds, PE, steps, their type, the output's type, ActVal, comparison> */
static void check_activation(struct code *code, const char *text, const struct rows *rows)
{
    const char *sizes =
        str_format(code->arena, "ThresholdsActivation<%" PRId64 ",%" PRId64 ",%" PRId64 ",",
                   rows->folds, rows->pe, rows->size);
    int64_t bias = layer_integer(code->node, "ActVal", 0);
    if (!strstr(text, "ThresholdsActivation<"))
        code_unchecked(code, "its thresh.h is of a form that hwgate does not know");
    else if (!strstr(text, sizes))
        code_report(code, "thresh.h",
                    "is not for %" PRId64 " folds of PE = %" PRId64 " and %" PRId64 " steps",
                    rows->folds, rows->pe, rows->size);
    else if (!has_threshold_type(code, str_after(strstr(text, sizes), sizes)))
        code_report(code, "thresh.h", "compares in another type than the model's thresholds have");
    else if (!strstr(text, str_format(code->arena, ",%" PRId64 ",comp::", bias)))
        code_report(code, "thresh.h", "is not for ActVal = %" PRId64, bias);
}

static void check_hls_thresholds(struct code *code, size_t input)
{
    const struct node *node = code->node;
    /* A header has them as decimal numbers, which this type reads whatever their own is. */
    bool is_own = layer_is(node, LAYER_THRESHOLDING);
    struct constant thresholds = {"thresholds",
                                  .type = is_own ? layer_type(code->arena, node, "weightDataType")
                                                 : finn_type_named(code->arena, "INT64")};
    struct rows rows;
    if (!load_rows(code, &thresholds, input, steps_at(node, input), &rows))
        return;
    if (is_own && layer_has_memory(node)) {
        compare_hex_lines(
            code, "memblock.dat", &thresholds,
            &(struct layout){
                rows.size - 1,
                {{rows.folds, rows.pe * rows.stride}, {rows.pe, rows.stride}, {rows.size, -1}},
                rows.pe * rows.size},
            false);
        return;
    }
    const char *text = code_read(code, "thresh.h").text;
    struct layout layout = by_lane(&rows);
    if (!text)
        return;
    check_activation(code, text, &rows);
    compare_initialiser(code, "thresh.h", text, &thresholds, &layout);
}

/* Each row, as wide as the search tree: with padding after it, or in v0.10 before it. */
static struct reals padded_rows(struct arena *arena, struct reals values, int64_t size,
                                int64_t width, int64_t shift)
{
    size_t count = values.count / (size_t)size * (size_t)width;
    double *padded = NEW_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        int64_t step = (int64_t)i % width - shift;
        padded[i] = step >= 0 && step < size ? values.items[(int64_t)i / width * size + step] : NAN;
    }
    return (struct reals){padded, count};
}

/* Stage s of the binary search has every 2^(stages - s)th threshold, in a file for each lane. */
static void check_rtl_thresholds(struct code *code)
{
    const struct node *node = code->node;
    const struct format *output = &node_output(node)->format;
    struct constant thresholds = {"thresholds",
                                  .type = layer_type(code->arena, node, "weightDataType")};
    struct rows rows;
    if (!load_rows(code, &thresholds, 1, steps_at(node, 1), &rows))
        return;
    int stages = ceil_log2(rows.size + 1);
    if (stages != bits_of_format(output)) {
        code_unchecked(code, "its thresholds do not fill a search tree for its output's type");
        return;
    }
    int64_t width = ((int64_t)1 << stages) - 1, stride = rows.stride ? width : 0;
    bool is_shifted = lacks_a_step(rows.size, output) &&
                      str_ends_with(layer_word(node, "gen_top_module", ""), "_axi_wrapper");
    thresholds.values = padded_rows(code->arena, thresholds.values, rows.size, width, is_shifted);
    for (int64_t lane = 0; lane < rows.pe; lane++) {
        for (int stage = 0; stage < stages; stage++) {
            const char *name =
                str_format(code->arena, "%s_threshs_%" PRId64 "_%d.dat", code->stem, lane, stage);
            int64_t gap = (int64_t)1 << (stages - stage);
            compare_hex_lines(code, name, &thresholds,
                              &(struct layout){lane * stride + gap / 2 - 1,
                                               {{stride ? rows.folds : 1, rows.pe * stride},
                                                {(int64_t)1 << stage, gap}},
                                               1},
                              false);
            if (code->is_held_off || !code_has_file(code, name))
                return;
        }
    }
}

static void check_channelwise(struct code *code)
{
    struct constant parameters = {"parameters",
                                  .type = layer_type(code->arena, code->node, "paramDataType")};
    struct rows rows;
    if (!load_rows(code, &parameters, 1, 1, &rows))
        return;
    struct code_file file = code_read(code, "params.h");
    check_hls_types(code, &file);
    const char *text = file.text, *function = layer_word(code->node, "Func", "cmp_le");
    const char *word = str_equal(function, "cmp_le")   ? "less_equal"
                       : str_equal(function, "cmp_ge") ? "greater_equal"
                                                       : function;
    struct layout layout = by_lane(&rows);
    if (text && !strstr(text, str_format(code->arena, "::%s<", word)))
        code_report(code, "params.h", "is not for Func = %s", function);
    if (text)
        compare_initialiser(code, "params.h", text, &parameters, &layout);
}

static void check_embeddings(struct code *code)
{
    const struct node *node = code->node;
    int64_t rows = layer_product(node, "NumEmbeddings"), size = layer_product(node, "EmbeddingDim");
    struct constant table = {"embeddings", .type = layer_type(code->arena, node, "EmbeddingType")};
    if (str_equal(layer_word(node, "mem_mode", ""), "external"))
        code_unchecked(code, "hwgate does not read the embeddings that the host will load");
    else if (load(code, &table, 1, count_mul(rows, size)))
        compare_header(code, "embeddings.hpp", &table,
                       &(struct layout){0, {{rows, size}, {size, 1}}, size});
}

/* A last axis of 1 is copied to every lane. */
static void check_operand(struct code *code, size_t input, const char *side)
{
    const struct node *node = code->node;
    if (node->inputs.items[input].derivation || (input == 0 && layer_streams_weights(node)))
        return; /* check_hls_elementwise refuses the latter */
    const char *shape = str_format(code->arena, "%s_shape", side);
    int64_t count = layer_product(node, shape), pe = layer_integer(node, "PE", UNKNOWN);
    struct constant operand = {
        "constants",
        .type = layer_type(code->arena, node, str_format(code->arena, "%s_dtype", side))};
    int64_t copies = copies_of_operand(node);
    if (!load(code, &operand, input, count_mul(count_mul(count, pe), copies)))
        return;
    struct layout layout = {
        0, {{copies, 0}, {count, 1}, {layer_axis(node, shape, 1) == 1 ? pe : 1, 0}}, 1};
    if (input == 1 && layer_has_memory(node)) {
        layout.per_word = pe;
        compare_hex_lines(code, "memblock.dat", &operand, &layout, false);
        return;
    }
    const char *text = code_read(code, "params.hpp").text;
    const char *array = text ? strstr(text, str_format(code->arena, " %s[", side)) : NULL;
    if (array)
        compare_initialiser(code, "params.hpp", array, &operand, &layout);
    else if (text)
        code_report(code, "params.hpp", "has no constant %s", side);
}

void check_memories(struct code *code)
{
    const struct node *node = code->node;
    switch (layer_of(node)->kind) {
    case LAYER_MVAU:
    case LAYER_VVAU:
        check_weights(code);
        if (node->inputs.count > UNIT_THRESHOLDS)
            check_hls_thresholds(code, UNIT_THRESHOLDS);
        break;
    case LAYER_THRESHOLDING:
        if (layer_form(node) == FORM_RTL)
            check_rtl_thresholds(code);
        else
            check_hls_thresholds(code, 1);
        break;
    case LAYER_CHANNELWISE:
        check_channelwise(code);
        break;
    case LAYER_LOOKUP:
        check_embeddings(code);
        break;
    case LAYER_ELEMENTWISE:
        check_operand(code, 0, "lhs");
        check_operand(code, 1, "rhs");
        break;
    case LAYER_REQUANT:
    case LAYER_ATTENTION:
        code_unchecked(code, "hwgate does not decode this operator's constants");
        break;
    default:
        break;
    }
}
