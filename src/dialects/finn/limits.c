/* What FINN's HLS and RTL layers, and the vendor's tools, can build. A limit that some device or
 * release lifts gives a warning. */
#include "dialects/finn/dialect.h"

#include "dialects/finn/constants.h"
#include "dialects/finn/datatype.h"
#include "dialects/finn/neighbours.h"

enum {
    WIDEST_OLD_HLS_INTEGER = 32768, /* with Vivado HLS, up to FINN v0.9 */
    WIDEST_VITIS_STREAM = 4096,     /* in some releases */
    WIDEST_PLATFORM_PORT = 512,     /* on Alveo cards */
    DEEPEST_HLS_BUFFER = 1024,      /* it is partitioned completely */
    SHALLOWEST_VIVADO_FIFO = 16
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
}

/* A stream whose width is lanes times so many bits. */
struct word_size {
    const char *stream, *lanes_name;
    int64_t lanes, lane_bits;
    struct loc loc;
    const char *other_remedy; /* may be NULL */
};

static int64_t bits_of(struct word_size word)
{
    int64_t bits = count_mul(word.lanes, word.lane_bits);
    return bits == UNKNOWN && word.lanes > 0 && word.lane_bits > 0 ? INT64_MAX : bits;
}

static void report_width(struct checker *c, const struct node *node, struct word_size word,
                         int64_t limit, const char *whose, enum severity severity)
{
    struct finding *finding = REPORT(c, RULE_STREAM_TOO_WIDE, node, word.loc,
                                     "the %s of '%s' is %" PRId64 " bits wide, and %s %" PRId64,
                                     word.stream, node->label, bits_of(word), whose, limit);
    finding->severity = severity;
    if (word.lane_bits > 0 && limit >= word.lane_bits)
        finding_help(finding, "with %" PRId64 " bits to a lane, keep %s at %" PRId64 " or below",
                     word.lane_bits, word.lanes_name, limit / word.lane_bits);
    else
        finding_help(finding, "one lane alone has %" PRId64 " bits; narrow the type",
                     word.lane_bits);
    if (word.other_remedy)
        finding_help(finding, "%s, or %s", finding->help, word.other_remedy);
}

/* Returns true if it has reported the word. */
static bool check_hls_word(struct checker *c, const struct node *node, struct word_size word)
{
    enum layer_form form = layer_form(node);
    if (form == FORM_RTL || bits_of(word) <= WIDEST_HLS_INTEGER)
        return false;
    bool is_certain =
        form == FORM_HLS || (form == FORM_OLD_HLS && bits_of(word) > WIDEST_OLD_HLS_INTEGER);
    report_width(c, node, word, WIDEST_HLS_INTEGER, "Vitis HLS allows",
                 is_certain ? SEVERITY_ERROR : SEVERITY_WARNING);
    return true;
}

static struct word_size widest_data_word(const struct checker *c, const struct node *node)
{
    struct word_size widest = {.lanes = UNKNOWN};
    EACH_PORT (port, node) {
        if (!port->derivation || port_width(port) == UNKNOWN ||
            doubt_on(c->doubts, DOUBT_LANES, port) || format_rival(c->doubts, port))
            continue;
        const struct setting *source = stream_source(&port->stream);
        struct word_size word = {port->is_output ? "output stream" : "input stream",
                                 port->derivation->lanes_from_width ? "the lanes" : source->name,
                                 stream_lanes(&port->stream), port->format.width, source->loc};
        if (bits_of(word) > bits_of(widest))
            widest = word;
    }
    return widest;
}

/* The word that carries weights or thresholds. Its lanes are unknown if there is none. */
static struct word_size stored_word(struct checker *c, const struct node *node)
{
    struct format type = layer_type(c->arena, node, "weightDataType");
    int64_t pe = layer_integer(node, "PE", UNKNOWN), simd = layer_integer(node, "SIMD", UNKNOWN);
    struct loc loc = layer_loc(node, layer_loc(node, "PE").line ? "PE" : "SIMD");
    if (type.kind == FORMAT_UNKNOWN)
        return (struct word_size){.lanes = UNKNOWN};
    if (layer_is(node, LAYER_THRESHOLDING) && layer_streams_weights(node))
        return (struct word_size){"threshold stream",
                                  "PE",
                                  pe,
                                  count_mul(type.width, layer_integer(node, "numSteps", UNKNOWN)),
                                  loc,
                                  "set mem_mode to embed the thresholds"};
    if (layer_has_weights(node) && layer_streams_weights(node))
        return (struct word_size){"weight stream", "PE x SIMD", count_mul(pe, simd), type.width,
                                  loc};
    return (struct word_size){"weight word", "SIMD", simd, type.width, layer_loc(node, "SIMD")};
}

static void check_widths(struct checker *c, const struct node *node)
{
    struct word_size data = widest_data_word(c, node), stored = stored_word(c, node);
    /* FINN builds these two from RTL wherever it can. */
    if (layer_is(node, LAYER_FIFO) ||
        (layer_is(node, LAYER_CONVERTER) && layer_form(node) == FORM_UNDECIDED))
        return;
    if (check_hls_word(c, node, bits_of(stored) > bits_of(data) ? stored : data))
        return;
    if (str_equal(layer_word(node, "mem_mode", ""), "external") &&
        bits_of(stored) > WIDEST_PLATFORM_PORT)
        report_width(c, node, stored, WIDEST_PLATFORM_PORT, "a platform's port may allow only",
                     SEVERITY_WARNING);
    else if (layer_form(node) == FORM_HLS && bits_of(data) > WIDEST_VITIS_STREAM)
        report_width(c, node, data, WIDEST_VITIS_STREAM, "some Vitis HLS releases allow only",
                     SEVERITY_WARNING);
}

static struct finding *report_limit(struct checker *c, const struct node *node, const char *key,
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

/* The widths of a DSP block's ports: on every device, and on the best. */
static const struct dsp_port {
    const char *key;
    int always, at_best;
} dsp_ports[] = {{"inputDataType", 18, 24}, {"weightDataType", 25, 27}, {"accDataType", 48, 58}};

static bool check_dsp_ports(struct checker *c, const struct node *node)
{
    bool fits = true;
    for (const struct dsp_port *port = dsp_ports; port < dsp_ports + COUNT_OF(dsp_ports); port++) {
        struct format type = layer_type(c->arena, node, port->key);
        if (type.width <= port->always || (!fits && type.width <= port->at_best))
            continue;
        bool is_certain = type.width > port->at_best;
        struct finding *finding = report_limit(
            c, node, port->key,
            is_certain
                ? str_format(c->arena, "cuts it to the %d bits of a DSP port at best",
                             port->at_best)
                : str_format(c->arena, "cuts it to %d bits on older DSP blocks", port->always));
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
        format_rival(c->doubts, node_input(node)))
        return;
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

    struct range stored = stored_statistics(node, 1)->range;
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

static void check_unit(struct limits *l, const struct node *node)
{
    enum layer_form form = layer_form(node);
    if (form == FORM_RTL)
        check_rtl_unit(l, node);
    else if (form != FORM_UNDECIDED && layer_is(node, LAYER_MVAU))
        check_hls_input_buffer(l->c, node);
    if (layer_streams_weights(node) && str_equal(layer_word(node, "ram_style", ""), "ultra") &&
        !str_equal(layer_word(node, "mem_mode", ""), "external") &&
        !layer_integer(node, "runtime_writeable_weights", 0))
        report_device(l, node, NEEDS_VERSAL_FOR_URAM, "ram_style");
}

static bool is_square(const struct node *node, const char *key)
{
    return layer_axis(node, key, 0) == layer_axis(node, key, 1);
}

static void check_window(struct checker *c, const struct node *node)
{
    int64_t simd = layer_integer(node, "SIMD", UNKNOWN),
            channels = layer_integer(node, "IFMChannels", UNKNOWN);
    bool is_rtl = layer_form(node) == FORM_RTL;
    if (is_rtl && layer_integer(node, "parallel_window", 0) &&
        !layer_integer(node, "depthwise", 0) && layer_product(node, "ConvKernelDim") > 1 &&
        counts_differ(simd, channels))
        finding_help(
            report_limit(c, node, "SIMD", "needs all of a pixel at once for a parallel_window"),
            "use SIMD = %" PRId64 ", or set parallel_window to 0", channels);
    for (int axis = 0; is_rtl && axis < 2; axis++) {
        int64_t size = layer_axis(node, "IFMDim", axis);
        if (size != UNKNOWN && layer_axis(node, "Stride", axis) > size) {
            finding_help(report_limit(c, node, "Stride", "needs a stride that fits the image"),
                         "a stride of the image's size gives the same windows");
            return;
        }
    }
    if (!is_rtl && layer_form(node) != FORM_UNDECIDED && !layer_integer(node, "is1D", 0) &&
        layer_axis(node, "IFMDim", 0) > 1 && layer_axis(node, "IFMDim", 1) > 1) {
        static const char *const keys[] = {"IFMDim", "ConvKernelDim", "Stride"};
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            if (!is_square(node, keys[i]))
                finding_help(report_limit(c, node, keys[i], "is square in two dimensions"),
                             "use the RTL form");
        if (layer_product(node, "Dilation") > 1)
            finding_help(report_limit(c, node, "Dilation", "has no dilation in two dimensions"),
                         "use the RTL form");
    }
}

static void check_fifo(struct checker *c, const struct node *node)
{
    int64_t depth = layer_integer(node, "depth", UNKNOWN);
    bool is_vivado = str_equal(layer_word(node, "impl_style", ""), "vivado");
    int64_t built = depth > DEEPEST_VIVADO_FIFO ? depth : (int64_t)1 << ceil_log2(depth);
    if (depth == UNKNOWN || (is_vivado ? depth == built && depth >= SHALLOWEST_VIVADO_FIFO &&
                                             depth <= DEEPEST_VIVADO_FIFO
                                       : depth >= SHALLOWEST_FIFO))
        return;
    struct finding *finding = REPORT(c, RULE_ILLEGAL_FIFO_DEPTH, node, layer_loc(node, "depth"),
                                     "'%s' has depth = %" PRId64 ", but %s", node->label, depth,
                                     is_vivado ? "a Vivado FIFO has a power of two from 16 to 32768"
                                               : "a shift-register FIFO has 2 or more");
    if (!is_vivado) {
        finding_help(finding, "use 2, or remove it");
    } else if (built > DEEPEST_VIVADO_FIFO) {
        finding_help(finding, "split it; FINN does with split_large_fifos");
    } else if (built < SHALLOWEST_VIVADO_FIFO) {
        finding_help(finding, "use 16, or set impl_style to 'rtl'");
    } else {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding,
                     "FINN has rounded it up since v0.9; use %" PRId64 ", which is what gets built",
                     built);
    }
}

static void check_padding(struct checker *c, const struct node *node)
{
    if (str_equal(node_input(node)->format.name, "BIPOLAR") &&
        !format_rival(c->doubts, node_input(node)))
        finding_help(report_limit(c, node, "inputDataType", "pads with 0, which that type lacks"),
                     "use a type with a zero, such as INT2");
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
            finding->severity = SEVERITY_WARNING;
        return;
    }
    report_device(l, node, NEEDS_VERSAL, "");
}

static void check_layer(struct limits *l, const struct node *node)
{
    bool is_rtl = layer_form(node) == FORM_RTL;
    check_widths(l->c, node);
    if (layer_has_weights(node))
        check_unit(l, node);
    else if (layer_is(node, LAYER_WINDOW))
        check_window(l->c, node);
    else if (layer_is(node, LAYER_FIFO) && !fifo_will_be_removed(node))
        check_fifo(l->c, node);
    else if (layer_is(node, LAYER_PADDING) || layer_is(node, LAYER_PIXEL_PADDING))
        check_padding(l->c, node);
    else if (is_rtl && layer_is(node, LAYER_REQUANT))
        check_requant(l->c, node);
    else if (is_rtl && (layer_is(node, LAYER_ELEMENTWISE) || layer_is(node, LAYER_LAYER_NORM)))
        check_float_core(l, node);
}

void check_finn_limits(struct checker *c)
{
    struct limits limits = {c};
    EACH_NODE (node, c->graph)
        if (layer_of(node) && !node->incomplete)
            check_layer(&limits, node);
}
