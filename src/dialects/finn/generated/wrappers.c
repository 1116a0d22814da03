/* The Verilog wrappers of FINN's RTL layers, which hold their parameters as plain numbers. */
#include "dialects/finn/generated/code.h"

#include "base/file.h"
#include "dialects/finn/constants.h"
#include "dialects/finn/datatype.h"
#include "dialects/finn/neighbours.h"
#include "dialects/finn/window.h"

typedef void wrapper_check(struct code *code, const struct code_file *file);

static void expect_attribute(struct code *code, const struct code_file *file, const char *name)
{
    expect_count(code, file, name, layer_integer(code->node, name, UNKNOWN));
}

/* For an attribute that only some releases write out. */
static void expect_setting(struct code *code, const struct code_file *file, const char *name,
                           const char *attribute, int64_t usual)
{
    if (map_get(&file->definitions, name))
        expect_integer(code, file, name, layer_integer(code->node, attribute, usual));
}

static void expect_bits(struct code *code, const struct code_file *file, const char *name,
                        const char *type_name)
{
    struct format type = layer_type(code->arena, code->node, type_name);
    expect_count(code, file, name, bits_of_format(&type));
}

static void expect_ram_style(struct code *code, const struct code_file *file, const char *usual)
{
    const char *style = str_after(map_get(&file->definitions, "RAM_STYLE"), "\"");
    const char *wanted = layer_word(code->node, "ram_style", usual);
    if (style && !str_after(str_after(style, wanted), "\""))
        code_report(code, file->name, "has another RAM_STYLE than its ram_style, '%s'", wanted);
}

static void check_fifo(struct code *code, const struct code_file *file)
{
    /* A Vivado FIFO has a wrapper too, but is built from the stitching script. */
    if (str_equal(layer_word(code->node, "impl_style", "rtl"), "rtl"))
        expect_attribute(code, file, "depth");
    expect_count(code, file, "width", in_whole_bytes(port_width(node_input(code->node))));
}

static void check_converter(struct code *code, const struct code_file *file)
{
    expect_count(code, file, "IBITS", layer_integer(code->node, "inWidth", UNKNOWN));
    expect_count(code, file, "OBITS", layer_integer(code->node, "outWidth", UNKNOWN));
}

static void check_padding(struct code *code, const struct code_file *file)
{
    static const char *const names[2][3] = {{"INIT_YON", "INIT_YOFF", "INIT_YEND"},
                                            {"INIT_XON", "INIT_XOFF", "INIT_XEND"}};
    const struct node *node = code->node;
    const struct setting *sides = layer_setting(node, "Padding");
    bool has_sides = sides && sides->value.kind == VALUE_LIST && sides->value.count == 4;
    expect_attribute(code, file, "SIMD");
    expect_count(code, file, "NUM_CHANNELS", layer_integer(node, "NumChannels", UNKNOWN));
    expect_bits(code, file, "ELEM_BITS", "inputDataType");
    for (int axis = 0; axis < 2; axis++) {
        int64_t on = has_sides ? sides->value.items[axis].integer : UNKNOWN;
        int64_t off = count_add(on, layer_axis(node, "ImgDim", axis));
        int64_t size = count_add(off, has_sides ? sides->value.items[axis + 2].integer : UNKNOWN);
        expect_count(code, file, names[axis][0], on);
        expect_count(code, file, names[axis][1], off);
        expect_count(code, file, names[axis][2], size == UNKNOWN ? UNKNOWN : size - 1);
    }
}

static void check_window(struct code *code, const struct code_file *file)
{
    struct window_geometry w;
    int64_t is_dynamic = layer_integer(code->node, "dynamic_mode", 0);
    if (is_dynamic != (strstr(file->text, "s_axilite") != NULL))
        code_report(code, file->name, "is not for dynamic_mode = %" PRId64, is_dynamic);
    expect_attribute(code, file, "SIMD");
    expect_bits(code, file, "BIT_WIDTH", "inputDataType");
    if (!window_geometry_of(code->node, &w) || window_is_miscounted(&w)) {
        code_unchecked(code, "the sizes of its window are unknown, or none that FINN can build");
        return;
    }
    int64_t taps = w.rows.kernel * w.columns.kernel;
    expect_count(code, file, "MMV_OUT", w.is_parallel ? taps : 1);

    /* The geometry is only in what the generator derives from it. */
    struct code_file core =
        code_read_source(code, str_format(code->arena, "%s_impl.sv", code->stem));
    expect_ram_style(code, &core, "distributed");
    expect_count(code, &core, "LAST_READ_ELEM", w.beats - 1);
    expect_count(code, &core, "LAST_WRITE_ELEM", w.last_used);
    expect_count(code, &core, "BUF_ELEM_TOTAL", w.buffer);
    if (w.is_parallel) {
        expect_count(code, &core, "FIRST_WRITE_ELEM", w.span - w.folds);
        expect_count(code, &core, "HEAD_INCR_W", (w.columns.stride - 1) * w.folds + 1);
        return;
    }
    expect_count(code, &core, "ELEM_PER_WINDOW", w.by_channel ? taps : taps * w.folds);
    if (is_dynamic)
        return; /* the rest is in registers that the host writes */
    expect_count(code, &core, "IS_DEPTHWISE", w.by_channel);
    expect_integer(code, &core, "HEAD_INCR_W", w.step_across);
    expect_integer(code, &core, "HEAD_INCR_H", w.step_down);
}

static void check_thresholding(struct code *code, const struct code_file *file)
{
    const struct node *node = code->node;
    const struct shape *stored = &node->inputs.items[1].shape;
    struct format input = node_input(node)->format, output = node_output(node)->format;
    int64_t steps = layer_integer(node, "numSteps", UNKNOWN);
    int64_t bias = layer_integer(node, "ActVal", 0);
    expect_attribute(code, file, "PE");
    if (stored->dims)
        expect_count(
            code, file, "C",
            layer_integer(node, shape_axis(stored, 1) == 1 ? "PE" : "NumChannels", UNKNOWN));
    expect_bits(code, file, "WI", "inputDataType");
    expect_bits(code, file, "WT", "weightDataType");
    expect_count(code, file, "SIGNED", input.kind == FORMAT_UNKNOWN ? UNKNOWN : input.is_signed);
    expect_count(code, file, "USE_AXILITE", layer_integer(node, "runtime_writeable_weights", 0));
    expect_setting(code, file, "DEEP_PIPELINE", "deep_pipeline", 1);
    expect_setting(code, file, "DEPTH_TRIGGER_BRAM", "depth_trigger_bram", 0);
    expect_setting(code, file, "DEPTH_TRIGGER_URAM", "depth_trigger_uram", 0);
    bool counts_bits = str_ends_with(file->name, "_axi_wrapper.v"); /* as v0.10 does */
    if (!counts_bits)
        expect_if_defined(code, file, "FPARG", input.kind == FORMAT_FLOAT);
    expect_count(code, file, "N", counts_bits ? bits_of_format(&output) : steps);
    expect_integer(code, file, "BIAS",
                   bias - (counts_bits && bias > INT64_MIN && lacks_a_step(steps, &output)));
}

static void check_unit(struct code *code, const struct code_file *file)
{
    const struct node *node = code->node;
    bool is_matrix = layer_is(node, LAYER_MVAU);
    struct format input = node_input(node)->format;
    struct format weights = layer_type(code->arena, node, "weightDataType");
    expect_attribute(code, file, "PE");
    expect_attribute(code, file, "SIMD");
    expect_count(code, file, "MW", layer_product(node, is_matrix ? "MW" : "Kernel"));
    expect_count(code, file, "MH", layer_product(node, is_matrix ? "MH" : "Channels"));
    expect_bits(code, file, "ACTIVATION_WIDTH", "inputDataType");
    expect_bits(code, file, "WEIGHT_WIDTH", "weightDataType");
    expect_bits(code, file, "ACCU_WIDTH", "outputDataType");
    expect_count(code, file, "SIGNED_ACTIVATIONS",
                 input.kind == FORMAT_UNKNOWN ? UNKNOWN : input.is_signed);
    expect_setting(code, file, "PUMPED_COMPUTE", "pumpedCompute", 0);
    if (finn_device(code->graph))
        expect_if_defined(code, file, "VERSION", finn_device(code->graph));
    struct range stored = stored_statistics(node, WEIGHTS)->range;
    if (stored.is_known && stored.low == finn_type_range(&weights).low)
        expect_if_defined(code, file, "NARROW_WEIGHTS", 0);
}

static void check_inner_shuffle(struct code *code, const struct code_file *file)
{
    const struct shape *shape = &node_input(code->node)->shape;
    expect_attribute(code, file, "SIMD");
    expect_bits(code, file, "BITS", "data_type");
    expect_count(code, file, "I", shape->dims ? shape_axis(shape, 1) : UNKNOWN);
    expect_count(code, file, "J", shape->dims ? shape_axis(shape, 0) : UNKNOWN);
}

static void check_norm(struct code *code, const struct code_file *file)
{
    expect_attribute(code, file, "SIMD");
    expect_count(code, file, "N", layer_axis(code->node, "ifm_dim", 1));
}

static void check_lanes_only(struct code *code, const struct code_file *file)
{
    expect_attribute(code, file, "PE");
    code_unchecked(code, "of this operator's wrapper hwgate compares only PE");
}

static const struct {
    wrapper_check *check;
    const char *suffix;
} wrappers[LAYER_COUNT] = {[LAYER_FIFO] = {check_fifo, ""},
                           [LAYER_CONVERTER] = {check_converter, ""},
                           [LAYER_PADDING] = {check_padding, ""},
                           [LAYER_WINDOW] = {check_window, "_wrapper"},
                           [LAYER_THRESHOLDING] = {check_thresholding, ""},
                           [LAYER_MVAU] = {check_unit, "_wrapper"},
                           [LAYER_VVAU] = {check_unit, "_wrapper"},
                           [LAYER_INNER_SHUFFLE] = {check_inner_shuffle, ""},
                           [LAYER_LAYER_NORM] = {check_norm, ""},
                           [LAYER_ELEMENTWISE] = {check_lanes_only, ""},
                           [LAYER_REQUANT] = {check_lanes_only, ""}};

void check_wrappers(struct code *code)
{
    enum layer_kind kind = layer_of(code->node)->kind;
    if (!wrappers[kind].check || fifo_is_virtual(code->node)) {
        code_unchecked(code, "hwgate does not know this operator's wrapper");
        return;
    }
    /* This is the module that FINN stitches. */
    const char *module = layer_word(code->node, "gen_top_module", "");
    struct code_file file =
        code_read_source(code, str_format(code->arena, "%s%s.v",
                                          *module ? folder_name(code->arena, module) : code->stem,
                                          wrappers[kind].suffix));
    code->is_compared = file.text != NULL;
    if (file.text)
        wrappers[kind].check(code, &file);
}

/* Up to v0.10 the streamer has no wrapper, and gets its size in the stitching script. */
void check_streamer(struct code *code)
{
    const struct node *node = code->node;
    const char *name = str_format(code->arena, "%s_memstream_wrapper.v", code->stem);
    const char *loader = str_format(code->arena, "%s_dynamic_load_wrapper.v", code->stem);
    if (layer_integer(node, "dynamic_input", 0) && code_has_file(code, name) &&
        !code_has_file(code, loader))
        code_report(code, name, "is for stored weights, but the model has dynamic_input = 1");
    if (!layer_has_memory(node) || !code_has_file(code, name))
        return;
    struct code_file file = code_read_source(code, name);
    struct memory_size size = memory_size_of(code->arena, node);
    expect_count(code, &file, "DEPTH", size.depth);
    expect_count(code, &file, "WIDTH", in_whole_bytes(size.bits));
    expect_setting(code, &file, "PUMPED_MEMORY", "pumpedMemory", 0);
    expect_ram_style(code, &file, layer_is(node, LAYER_THRESHOLDING) ? "distributed" : "auto");

    /* It is empty for ultra RAM that the host fills. */
    const char *path = str_after(map_get(&file.definitions, "INIT_FILE"), "\"");
    path = path ? str_copy(code->arena, path, strcspn(path, "\"")) : "";
    if (*path && !str_equal(folder_name(code->arena, path_folder(code->arena, path)),
                            folder_name(code->arena, code->folder)))
        code_report(code, name, "takes its INIT_FILE from another folder");
}
