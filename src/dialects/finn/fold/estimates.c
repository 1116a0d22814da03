/* The formulas are those of the estimation methods of FINN v0.10.1 and of its dev branch. They are
 * worked in floating point, as there, so that they round alike. */
#include "dialects/finn/fold/estimates.h"

#include <math.h>

#include "dialects/finn/release.h"
#include "dialects/finn/window.h"

#define LARGEST_ESTIMATE 1e12

enum {
    DEEPEST_EMBEDDED_LUTS = 128,
    DEEPEST_BLOCK = 16384
};

struct usage {
    double lut, bram, dsp, uram;
};

static double figure(const struct node *node, const char *name)
{
    return (double)larger_of(layer_integer(node, name, 1), 1);
}

static bool has_style(const struct node *node, const char *fallback, const char *styles)
{
    return str_in_words(layer_word(node, "ram_style", fallback), styles);
}

static double ultra_blocks(double bits, double depth)
{
    return ceil(bits / 72) * ceil(depth / 4096);
}

/* A byte of a block has a ninth bit, which the vector unit's formula leaves unused. */
static double weight_blocks(double bits, double depth, double byte)
{
    if (bits <= 2)
        return ceil(depth * bits / DEEPEST_BLOCK);
    if (bits <= 4)
        return ceil(depth / 4096);
    double bytes = bits <= 9 ? 1 : bits <= 18 || depth > 512 ? 2 : 4;
    return ceil(bits / (bytes * byte)) * ceil(depth * bytes / 2048);
}

struct unit {
    bool is_matrix;
    double pe, simd, terms, channels; /* the terms of one sum */
    struct format input, weight;
};

static struct usage weight_memory(const struct node *node, const struct unit *u)
{
    double bits = u->pe * u->simd * u->weight.width;
    double depth = u->terms * u->channels / (u->pe * u->simd);
    bool is_embedded = !layer_streams_weights(node), is_shallow = depth <= DEEPEST_EMBEDDED_LUTS;
    struct usage usage = {0};
    if (str_equal(layer_word(node, "mem_mode", ""), "external"))
        return usage;
    if (is_embedded ? is_shallow : has_style(node, "auto", "distributed"))
        usage.lut = bits * ceil(depth / 64);
    else if (!is_embedded && has_style(node, "auto", "ultra"))
        usage.uram = ultra_blocks(bits, depth);
    else if (u->is_matrix || !is_shallow || !has_style(node, "auto", "auto"))
        usage.bram = weight_blocks(bits, depth, u->is_matrix ? 9 : 8);
    if (is_embedded && !is_shallow && u->is_matrix)
        usage.uram = ultra_blocks(bits, depth);
    return usage;
}

static double threshold_luts(const struct node *node, const struct unit *u, double accumulator)
{
    double steps = exp2(node_output(node)->format.width) - 1, depth = u->channels / u->pe / 64;
    if (layer_integer(node, "noActivation", 0) ||
        (u->is_matrix && !str_equal(layer_word(node, "ram_style_thresholds", ""), "distributed")))
        return 0;
    return steps * accumulator * (u->is_matrix ? ceil(depth) : depth) + steps * accumulator;
}

static struct usage unit_usage(struct arena *arena, const struct node *node)
{
    bool is_matrix = layer_is(node, LAYER_MVAU);
    struct unit u = {is_matrix,
                     figure(node, "PE"),
                     figure(node, "SIMD"),
                     is_matrix ? figure(node, "MW")
                               : (double)larger_of(layer_product(node, "Kernel"), 1),
                     figure(node, is_matrix ? "MH" : "Channels"),
                     node_input(node)->format,
                     layer_type(arena, node, "weightDataType")};
    struct usage usage = weight_memory(node, &u);
    if (layer_form(node) == FORM_RTL) {
        usage.lut = 0;
        usage.dsp = is_matrix ? u.simd * ceil(u.pe / 4) : u.pe * ceil(u.simd / 3);
        return usage;
    }
    double bits = u.weight.width + u.input.width;
    double exponent = log2(u.terms) + bits - 1 - u.input.is_signed;
    int stated = layer_type(arena, node, "accDataType").width;
    double accumulator = fmin(stated ? stated : 32, ceil(exponent + log2(1 + exp2(-exponent)) + 1));
    double multipliers = u.simd * (2 * ceil(bits / 6) - 1) * bits;
    if (str_in_words(layer_word(node, "resType", ""), "dsp ap_resource_dsp()")) {
        multipliers = 0;
        usage.dsp = u.pe * (is_matrix ? u.simd : 1) * ceil(bits / 48);
    }
    double each =
        multipliers + bits * (2 * u.simd - 1) + accumulator + threshold_luts(node, &u, accumulator);
    usage.lut = floor(300 + 1.1 * (u.pe * each) + usage.lut);
    return usage;
}

/* Of a memory no deeper than one block can be. */
static double blocks_across(double bits, double depth)
{
    static const double widths[] = {36, 18, 9, 4, 2, 1};
    size_t shape = 0;
    while (shape + 1 < COUNT_OF(widths) && depth > (512 << shape))
        shape++;
    return ceil(bits / widths[shape]);
}

static struct usage rtl_window_usage(const struct node *node, const struct window_geometry *w,
                                     double bits)
{
    double depth = (double)w->buffer, memories = 1;
    if (has_style(node, "distributed", "distributed"))
        return (struct usage){300 + bits * ceil(depth / 38)};
    if (w->is_parallel) {
        depth = (double)(w->columns.size * larger_of(layer_axis(node, "Dilation", 0), 1) -
                         w->columns.reach);
        memories = w->rows.size == 1 || w->columns.size == 1 ? 0 : (double)w->rows.kernel - 1;
    }
    if (has_style(node, "", "ultra"))
        return (struct usage){300, .uram = memories * ultra_blocks(bits, depth)};
    double rest = fmod(depth, DEEPEST_BLOCK);
    return (struct usage){300, memories * (floor(depth / DEEPEST_BLOCK) * bits +
                                           (rest > 0 ? blocks_across(bits, rest) : 0))};
}

static struct usage hls_window_usage(const struct node *node, const struct window_geometry *w,
                                     double bits)
{
    bool is_line = w->rows.size == 1 || w->columns.size == 1;
    int64_t taps = w->rows.kernel * w->columns.kernel - !layer_integer(node, "depthwise", 0);
    double depth = (double)((is_line ? taps : w->rows.size) * w->folds);
    double memories = is_line ? 1 : (double)(w->rows.kernel + w->rows.stride);
    if (has_style(node, "distributed", "distributed"))
        return (struct usage){
            300 + (is_line ? ceil(bits * depth / 64) : memories * bits * ceil(depth / 64))};
    if (has_style(node, "", "ultra"))
        return (struct usage){300, .uram = memories * ceil(bits / (is_line ? 72 : 64)) *
                                           ceil(depth / 4096)};
    return (struct usage){300, memories * blocks_across(bits, depth)};
}

static struct usage window_usage(const struct node *node)
{
    struct window_geometry geometry;
    double bits = figure(node, "SIMD") * node_input(node)->format.width;
    if (!window_geometry_of(node, &geometry))
        return (struct usage){300};
    bool is_hls = layer_form(node) == FORM_HLS || layer_form(node) == FORM_OLD_HLS;
    return (is_hls ? hls_window_usage : rtl_window_usage)(node, &geometry, bits);
}

static struct usage channelwise_usage(const struct node *node)
{
    double pe = figure(node, "PE"), depth = figure(node, "NumChannels") / pe;
    double bits = pe * node_input(node)->format.width;
    struct usage usage = {bits};
    if (depth > 1 && has_style(node, "distributed", "distributed"))
        usage.lut += bits * ceil(depth / 64);
    else if (depth > 1)
        usage.bram = ceil(bits / 16) * ceil(depth / 1024);
    return usage;
}

static const struct primitive {
    enum hwgate_resource resource;
    double bits, depth;
} primitives[] = {{HWGATE_URAM, 72, 4096},  {HWGATE_URAM, 36, 8192},  {HWGATE_URAM, 18, 16384},
                  {HWGATE_URAM, 9, 32768},  {HWGATE_BRAM18, 36, 512}, {HWGATE_BRAM18, 18, 1024},
                  {HWGATE_BRAM18, 9, 2048}, {HWGATE_LUT, 1, 64}};

/* It takes the primitive that wastes fewest bits, among those that the triggers allow. */
static void add_threshold_memory(struct usage *usage, const struct node *node, double bits,
                                 double depth)
{
    double to_block = (double)layer_integer(node, "depth_trigger_bram", 0);
    double to_ultra = (double)layer_integer(node, "depth_trigger_uram", 0);
    bool is_free = (to_block == 0 && to_ultra == 0) || (depth < to_ultra && depth < to_block);
    enum hwgate_resource forced = depth >= to_ultra ? HWGATE_URAM : HWGATE_BRAM18, chosen = forced;
    double least = INFINITY, count = 0;
    for (const struct primitive *p = primitives; p < primitives + COUNT_OF(primitives); p++) {
        double needed = ceil(bits / p->bits) * ceil(depth / p->depth);
        if ((is_free || p->resource == forced) && needed * p->bits * p->depth < least) {
            least = needed * p->bits * p->depth;
            count = needed * figure(node, "PE");
            chosen = p->resource;
        }
    }
    *(chosen == HWGATE_LUT    ? &usage->lut
      : chosen == HWGATE_URAM ? &usage->uram
                              : &usage->bram) += count;
}

/* A binary search, with a memory for each bit of the result. */
static struct usage rtl_threshold_usage(struct arena *arena, const struct node *node)
{
    enum {
        MOST_STAGES = 64
    };
    struct usage usage = {0};
    int stages = (int)smaller_of(node_output(node)->format.width, MOST_STAGES);
    bool is_uniform = layer_integer(node, "uniform_thres", 0);
    int bits = layer_type(arena, node, "weightDataType").width;
    for (int stage = is_uniform; stage < stages; stage++)
        add_threshold_memory(&usage, node, is_uniform ? stages - stage : bits,
                             figure(node, "NumChannels") / figure(node, "PE") * exp2(stage));
    return usage;
}

static struct usage usage_of(struct arena *arena, const struct node *node)
{
    if (!node_input(node) || !node_output(node))
        return (struct usage){0};
    if (layer_has_weights(node))
        return unit_usage(arena, node);
    if (layer_is(node, LAYER_WINDOW))
        return window_usage(node);
    if (layer_is(node, LAYER_THRESHOLDING) && layer_form(node) == FORM_RTL)
        return rtl_threshold_usage(arena, node);
    if (layer_is(node, LAYER_THRESHOLDING) || layer_is(node, LAYER_CHANNELWISE))
        return channelwise_usage(node);
    return (struct usage){0};
}

static int64_t whole(double amount)
{
    return (int64_t)fmin(amount, LARGEST_ESTIMATE);
}

struct resources layer_estimate(struct arena *arena, const struct graph *graph,
                                const struct node *node)
{
    struct usage usage = usage_of(arena, node);
    if (layer_is(node, LAYER_MVAU) && layer_form(node) == FORM_RTL &&
        finn_device(graph) == DEVICE_VERSAL)
        usage.dsp = figure(node, "PE") * ceil(figure(node, "SIMD") / 3);
    return (struct resources){
        {whole(usage.lut), whole(usage.bram), whole(usage.dsp), whole(usage.uram)}};
}

int64_t converter_luts(int64_t in_bits, int64_t out_bits)
{
    int64_t gathered = out_bits / common_divisor(in_bits, out_bits);
    double both = (double)gathered * (double)in_bits;
    return whole(
        (gathered > 1 ? both + floor(log2((double)gathered)) : 0) +
        (both > (double)out_bits ? (double)out_bits + ceil(log2(both / (double)out_bits)) : 0));
}
