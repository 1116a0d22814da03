/* What FINN's HLS and RTL layers, and the vendor's tools, can build. A limit that some device or
 * release lifts gives a warning. */
#include "dialects/finn/rules/families.h"

#include "dialects/finn/constants.h"
#include "dialects/finn/neighbours.h"
#include "dialects/finn/rules/limits.h"
#include "ir/edits.h"

enum {
    DEEPEST_HLS_BUFFER = 1024, /* it is partitioned completely */
    SHALLOWEST_VIVADO_FIFO = 16,
    SHORTEST_RTL_NORM = 13 /* beats in a row, in finn-plus */
};

enum device_need {
    NEEDS_VERSAL,
    NEEDS_VERSAL_FOR_URAM,
    NEEDS_WIDER_DSP,
    DEVICE_NEEDS
};

struct limits {
    struct checker *c;
    struct finding *device_findings[DEVICE_NEEDS];
};

/* One finding for all the layers with a need, since one choice of device settles it. */
static void report_device(struct limits *l, const struct node *node, enum device_need need,
                          const char *key)
{
    static const char *const texts[][2] = {
        [NEEDS_VERSAL] = {"is an RTL layer that only Versal devices can build",
                          "on any other device, use its HLS form"},
        [NEEDS_VERSAL_FOR_URAM] = {"keeps fixed weights in ultra RAM, which only Versal devices "
                                   "can initialise",
                                   "on any other device, set runtime_writeable_weights to 1, or "
                                   "choose another ram_style"},
        [NEEDS_WIDER_DSP] = {"has a weight at its type's minimum, which the DSP48E1 of 7-series "
                             "devices cannot multiply by",
                             "on such a device, quantise to a narrow range or use MVAU_hls"}};
    enum device device = finn_device(l->c->graph);
    if (need == NEEDS_WIDER_DSP ? device > DEVICE_7_SERIES : device == DEVICE_VERSAL)
        return;
    /* Most units have such a weight, and most devices take it. */
    if (need == NEEDS_WIDER_DSP && !device) {
        UNCHECKED(l->c, CHECK_RANGES, node, node->name.loc,
                  "its lowest weight needs a device after the 7 series, and no --part is given");
        return;
    }
    struct finding **finding = &l->device_findings[need];
    if (*finding) {
        finding_add_node(*finding, node);
        finding_help(*finding, "%s; the same goes for %zu more", texts[need][1],
                     (*finding)->subjects.count - 1);
        return;
    }
    *finding = REPORT(l->c, RULE_DEVICE_DEPENDENT, node, layer_loc(node, key), "'%s' %s",
                      node->label, texts[need][0]);
    finding_help(*finding, "%s", texts[need][1]);
    if (device) {
        (*finding)->severity = SEVERITY_ERROR;
        finding_note(*finding, (struct loc){0}, "the part is %s", l->c->graph->model->target.part);
    }
}

struct finding *report_limit(struct checker *c, const struct node *node, const char *key,
                             const char *lack)
{
    const struct setting *setting = layer_setting(node, key);
    return REPORT(c, RULE_IMPLEMENTATION_LIMIT, node, layer_loc(node, key),
                  "'%s' has %s = %s, but %s %s", node->label, key,
                  setting ? value_text(c->arena, &setting->value) : "0", node->op_name.text, lack);
}

static void check_hls_input_buffer(struct checker *c, const struct node *node)
{
    int64_t width = layer_integer(node, "MW", UNKNOWN), simd = layer_integer(node, "SIMD", UNKNOWN);
    if (width == UNKNOWN || simd == UNKNOWN || width / simd <= DEEPEST_HLS_BUFFER)
        return;
    struct finding *finding = REPORT(c, RULE_IMPLEMENTATION_LIMIT, node, layer_loc(node, "SIMD"),
                                     "'%s' buffers MW / SIMD = %" PRId64 " / %" PRId64 " = %" PRId64
                                     " beats, and HLS allows %d",
                                     node->label, width, simd, width / simd, DEEPEST_HLS_BUFFER);
    int64_t enough = nearest_divisors(width, (width - 1) / DEEPEST_HLS_BUFFER).above;
    finding_help(finding, "use SIMD = %" PRId64 " or more", enough ? enough : width);
    if (c->graph->is_unfolded)
        finding->severity = SEVERITY_WARNING;
}

/* The widths of a DSP block's ports, by enum device. For an unknown one, the widest. */
static const struct dsp_port {
    const char *key;
    int bits[DEVICE_VERSAL + 1];
} dsp_ports[] = {{"inputDataType", {24, 18, 18, 24}},
                 {"weightDataType", {27, 25, 27, 27}},
                 {"outputDataType", {58, 48, 48, 58}}};

static bool check_dsp_ports(struct checker *c, const struct node *node)
{
    enum device device = finn_device(c->graph);
    bool fits = true;
    for (const struct dsp_port *port = dsp_ports; port < dsp_ports + COUNT_OF(dsp_ports); port++) {
        struct format type = layer_type(c->arena, node, port->key);
        int most = port->bits[device], least = port->bits[device ? device : DEVICE_7_SERIES];
        if (type.width <= least || (!fits && type.width <= most))
            continue;
        bool is_certain = type.width > most;
        struct finding *finding = report_limit(
            c, node, port->key,
            is_certain ? str_format(c->arena, "cuts it to the %d bits of a DSP port%s", most,
                                    device ? "" : " at best")
                       : str_format(c->arena, "cuts it to %d bits on older DSP blocks", least));
        finding->severity = is_certain ? SEVERITY_ERROR : SEVERITY_WARNING;
        finding_help(finding, "narrow the type, or use the HLS form");
        if (holds_off(c->doubts, finding, CHECK_RANGES, node))
            return false;
        fits = false;
    }
    return fits;
}

static void check_rtl_unit_types(struct limits *l, const struct node *node)
{
    struct checker *c = l->c;
    struct format input = layer_type(c->arena, node, "inputDataType");
    struct format weights = layer_type(c->arena, node, "weightDataType");
    struct finding *finding = NULL;
    if (input.kind == FORMAT_UNKNOWN || weights.kind == FORMAT_UNKNOWN ||
        format_rival(c->doubts, node_input(node))) {
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                  "the types that it multiplies are unknown or in doubt");
        return;
    }
    if (!weights.is_signed || weights.width < 2)
        finding_help(finding = report_limit(c, node, "weightDataType",
                                            "needs signed weights of 2 bits or more"),
                     "use the HLS form");
    if (str_equal(input.name, "BIPOLAR") && !holds_off(c->doubts, finding, CHECK_RANGES, node))
        finding_help(finding =
                         report_limit(c, node, "inputDataType", "cannot multiply bipolar inputs"),
                     "use the HLS form");
    if (!holds_off(c->doubts, finding, CHECK_RANGES, node) && check_dsp_ports(c, node) &&
        !finding && (weights.width > 8 || input.width > 8 + input.is_signed || input.width < 2)) {
        finding = report_limit(c, node, weights.width > 8 ? "weightDataType" : "inputDataType",
                               "takes only 2 to 8 bits in most releases");
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "use the HLS form");
    }

    struct range stored = stored_statistics(node, WEIGHTS)->range;
    if (!finding && layer_is(node, LAYER_MVAU) && stored.is_known &&
        stored.low == finn_type_range(&weights).low && weights.kind == FORMAT_FIXED)
        report_device(l, node, NEEDS_WIDER_DSP, "weightDataType");
}

static void check_rtl_unit(struct limits *l, const struct node *node)
{
    struct checker *c = l->c;
    if (node->inputs.count > 2)
        finding_help(report_limit(c, node, "noActivation", "has no thresholds of its own"),
                     "make the thresholds a layer of their own, or use the HLS form");
    struct finding *xnor = NULL;
    if (layer_integer(node, "binaryXnorMode", 0))
        finding_help(xnor = report_limit(c, node, "binaryXnorMode", "has no XNOR mode"),
                     "use the HLS form");
    if (!holds_off(c->doubts, xnor, CHECK_RANGES, node))
        check_rtl_unit_types(l, node);
    if (str_equal(layer_word(node, "resType", ""), "lut"))
        finding_help(report_limit(c, node, "resType", "is always built from DSP blocks"),
                     "use 'dsp' or 'auto', or the HLS form");
    if (layer_integer(node, "pumpedCompute", 0) && layer_integer(node, "SIMD", UNKNOWN) == 1)
        finding_help(report_limit(c, node, "pumpedCompute", "cannot pump a single SIMD lane"),
                     "raise SIMD, or set pumpedCompute to 0");
    if (layer_is(node, LAYER_VVAU))
        report_device(l, node, NEEDS_VERSAL, "");
}

/* To the HLS units a single unsigned bit can only be a bipolar value in disguise. */
static void check_binary_operands(struct checker *c, const struct node *node)
{
    static const char *const keys[] = {"inputDataType", "weightDataType"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (layer_integer(node, "binaryXnorMode", 0) ||
            !str_in_words(layer_word(node, keys[i], ""), "BINARY UINT1"))
            continue;
        struct finding *finding =
            report_limit(c, node, keys[i], "takes that type only with binaryXnorMode");
        finding_help(finding, "if 0 stands for -1, set binaryXnorMode to 1; else use UINT2");
        if (layer_form(node) == FORM_UNDECIDED)
            finding->severity = SEVERITY_WARNING;
        return;
    }
}

static void check_weight_memory(struct limits *l, const struct node *node)
{
    struct checker *c = l->c;
    int64_t lanes =
        count_mul(layer_integer(node, "PE", UNKNOWN), layer_integer(node, "SIMD", UNKNOWN));
    int64_t bits = count_mul(lanes, layer_type(c->arena, node, "weightDataType").width);
    /* FINN halves a word's hexadecimal digits, and $readmemh skips the empty half of a lone one. */
    if (layer_integer(node, "pumpedMemory", 0) && (lanes == 1 || (bits > 0 && bits <= 4))) {
        struct finding *finding =
            report_limit(c, node, "pumpedMemory",
                         lanes == 1 ? "cannot halve the word of PE = SIMD = 1"
                                    : "cannot halve a word of 4 bits or fewer");
        finding_help(finding, "raise PE or SIMD, or set pumpedMemory to 0");
        if (c->graph->is_unfolded && !layer_was_folded(node, "pumpedMemory"))
            finding->severity = SEVERITY_WARNING;
    }
    if (!str_equal(layer_word(node, "ram_style", ""), "ultra") ||
        layer_integer(node, "runtime_writeable_weights", 0))
        return;
    if (finn_release(c->graph) == RELEASE_0_10)
        finding_help(report_limit(c, node, "ram_style", "of FINN v0.10 cannot initialise that RAM"),
                     "set runtime_writeable_weights to 1, or choose another ram_style");
    else
        report_device(l, node, NEEDS_VERSAL_FOR_URAM, "ram_style");
}

static void check_unit(struct limits *l, const struct node *node)
{
    enum layer_form form = layer_form(node);
    if (form == FORM_RTL)
        check_rtl_unit(l, node);
    else
        check_binary_operands(l->c, node);
    if (form != FORM_RTL && form != FORM_UNDECIDED && layer_is(node, LAYER_MVAU))
        check_hls_input_buffer(l->c, node);
    if (layer_has_memory(node))
        check_weight_memory(l, node);
    const struct port *weights = node->inputs.items[WEIGHTS].producer;
    if (weights && node_is_hardware(weights->node) && !node->inputs.items[WEIGHTS].derivation)
        finding_help(report_limit(l->c, node, "mem_mode", "then has no port for a weight stream"),
                     "'%s' feeds its weights; set mem_mode to 'external', or dynamic_input to 1",
                     weights->node->label);
}

/* FINN rounds the depth of a Vivado FIFO up to a power of two. */
static void check_fifo(struct checker *c, const struct node *node)
{
    int64_t depth = layer_integer(node, "depth", UNKNOWN);
    const char *style = layer_word(node, "impl_style", "rtl");
    bool is_vivado = str_equal(style, "vivado");
    if (depth == UNKNOWN || fifo_is_virtual(node)) {
        UNCHECKED(c, CHECK_DEPTH, node, node->name.loc, "its depth is %s",
                  fifo_is_virtual(node) ? "set while the design runs" : "not known");
        return;
    }
    if (is_vivado ? depth > SHALLOWEST_VIVADO_FIFO / 2 && depth <= DEEPEST_VIVADO_FIFO
                  : depth >= SHALLOWEST_FIFO)
        return;
    struct finding *finding = REPORT(c, RULE_ILLEGAL_FIFO_DEPTH, node, layer_loc(node, "depth"),
                                     "'%s' has depth = %" PRId64 ", but %s", node->label, depth,
                                     is_vivado ? "a Vivado FIFO has a power of two from 16 to 32768"
                                               : "a shift-register FIFO has 2 or more");
    if (depth <= DEEPEST_VIVADO_FIFO)
        edit_count(finding, node, "depth", is_vivado ? SHALLOWEST_VIVADO_FIFO : SHALLOWEST_FIFO);
    finding_help(finding, "%s",
                 !is_vivado                    ? "use 2, or remove it"
                 : depth > DEEPEST_VIVADO_FIFO ? "split it; FINN does with split_large_fifos"
                                               : "use 16, or set impl_style to 'rtl'");
}

static void check_has_zero(struct checker *c, const struct node *node, const char *key,
                           const char *lack)
{
    if (str_equal(layer_word(node, key, ""), "BIPOLAR") &&
        !format_rival(c->doubts, node_input(node)))
        finding_help(report_limit(c, node, key, lack), "use a type with a zero, such as INT2");
}

static void check_requant(struct checker *c, const struct node *node)
{
    struct format input = layer_type(c->arena, node, "inputDataType");
    const char *key = NULL;
    if (input.kind != FORMAT_UNKNOWN && !finn_type_range(&input).is_known)
        key = "inputDataType";
    else if (layer_type(c->arena, node, "outputDataType").is_signed)
        key = "outputDataType";
    else if (layer_integer(node, "narrow", 0))
        key = "narrow";
    if (key)
        finding_help(report_limit(c, node, key, "turns integers into a full unsigned range only"),
                     "use the HLS form");
}

static void check_float_core(struct limits *l, const struct node *node)
{
    static const char *const keys[] = {"inputDataType", "outputDataType", "lhs_dtype", "rhs_dtype",
                                       "out_dtype"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct format type = layer_type(l->c->arena, node, keys[i]);
        if (type.kind == FORMAT_UNKNOWN || str_equal(type.name, "FLOAT32"))
            continue;
        struct finding *finding = report_limit(l->c, node, keys[i], "computes in FLOAT32");
        finding_help(finding, "use the HLS form");
        /* The element-wise core is gaining other types. */
        if (layer_is(node, LAYER_ELEMENTWISE))
            finding->severity = error_in_known_release(l->c->graph);
        return;
    }
    report_device(l, node, NEEDS_VERSAL, "");
}

static void check_rtl_elementwise(struct limits *l, const struct node *node)
{
    struct checker *c = l->c;
    if (!layer_streams_weights(node))
        finding_help(report_limit(c, node, "mem_mode", "reads its constant from a stream"),
                     "use 'internal_decoupled', or the HLS form");
    if (!layer_integer(node, "mlo_max_iter", 0) &&
        !str_equal(layer_word(node, "rhs_style", ""), "const")) {
        struct finding *finding =
            report_limit(c, node, "rhs_style", "needs a constant on the right");
        finding->severity = error_in_known_release(c->graph);
        finding_help(finding, "use the HLS form");
    }
    check_float_core(l, node);
}

/* FINN writes a memory only for the right operand, and wires it to that one's port. */
static void check_hls_elementwise(struct checker *c, const struct node *node)
{
    if (layer_streams_weights(node) && str_equal(layer_word(node, "lhs_style", ""), "const"))
        finding_help(report_limit(c, node, "mem_mode", "cannot stream a constant on the left"),
                     "use 'internal_embedded'");
}

static void check_rtl_norm(struct limits *l, const struct node *node)
{
    int64_t beats = count_ceil_div(layer_axis(node, "ifm_dim", 1), layer_integer(node, "SIMD", 1));
    if (finn_release(l->c->graph) == RELEASE_PLUS && beats != UNKNOWN && beats < SHORTEST_RTL_NORM)
        finding_help(report_limit(l->c, node, "SIMD", "needs more than 12 beats in a row"),
                     "lower SIMD, or use the HLS form");
    check_float_core(l, node);
}

static void check_lookup(struct checker *c, const struct node *node)
{
    struct format type = layer_type(c->arena, node, "EmbeddingType");
    if (str_equal(layer_word(node, "mem_mode", ""), "external") && type.kind != FORMAT_UNKNOWN &&
        type.width != 8)
        finding_help(
            report_limit(c, node, "EmbeddingType", "reads only bytes from external memory"),
            "use an 8-bit type, or set mem_mode to 'internal_embedded'");
}

/* Layers that the development branch has dropped, or rewritten. */
static void check_early_hls_layer(struct checker *c, const struct node *node)
{
    const struct port *input = node_input(node);
    bool is_line = shape_axis(&input->shape, 1) == 1 || shape_axis(&input->shape, 2) == 1;
    if (layer_is(node, LAYER_MAX_POOL) && is_line && input->format.width == 1)
        finding_help(report_limit(c, node, "dataType", "pools single bits only in two dimensions"),
                     "use a Pool layer");
    if (layer_is(node, LAYER_UPSAMPLER) && layer_integer(node, "DimMode", 0) &&
        layer_product(node, "numInputVectors") > 1)
        finding_help(report_limit(c, node, "numInputVectors", "has no batches in one dimension"),
                     "set it to 1");
    if (layer_is(node, LAYER_CHANNELWISE) && input->shape.dims && input->shape.rank != 2 &&
        input->shape.rank != 4)
        finding_help(report_limit(c, node, "numInputVectors", "takes vectors or images"),
                     "give it one axis or three");
}

static void check_layer(struct limits *l, const struct node *node)
{
    struct checker *c = l->c;
    bool is_rtl = layer_form(node) == FORM_RTL;
    check_widths(c, node);
    if (layer_has_weights(node))
        check_unit(l, node);
    else if (layer_is(node, LAYER_WINDOW))
        check_window(c, node);
    else if (layer_is(node, LAYER_FIFO) && !fifo_will_be_removed(node))
        check_fifo(c, node);
    else if (layer_is(node, LAYER_PADDING) || layer_is(node, LAYER_PIXEL_PADDING))
        check_has_zero(c, node, "inputDataType", "pads with 0, which that type lacks");
    else if (layer_is(node, LAYER_SOFTMAX))
        check_has_zero(c, node, "input_data_type", "needs a type with 0");
    else if (layer_is(node, LAYER_LOOKUP))
        check_lookup(c, node);
    else if (is_rtl && layer_is(node, LAYER_REQUANT))
        check_requant(c, node);
    else if (is_rtl && layer_is(node, LAYER_ELEMENTWISE))
        check_rtl_elementwise(l, node);
    else if (layer_form(node) == FORM_HLS && layer_is(node, LAYER_ELEMENTWISE))
        check_hls_elementwise(c, node);
    else if (is_rtl && layer_is(node, LAYER_LAYER_NORM))
        check_rtl_norm(l, node);
    else if (layer_form(node) == FORM_HLS && node_input(node))
        check_early_hls_layer(c, node);
}

void check_layer_limits(struct checker *c, const struct node *node)
{
    if (!node->incomplete)
        check_layer(&(struct limits){c}, node);
}

/* The range checks list a node whose operands are incomplete. */
void check_finn_limits(struct checker *c)
{
    struct limits limits = {c};
    EACH_NODE (node, c->graph)
        if (layer_of(node) && !node->incomplete)
            check_layer(&limits, node);
}
