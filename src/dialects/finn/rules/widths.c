/* The widest words that the vendor's tools take. A limit that a release lifts is a warning. */
#include "dialects/finn/rules/limits.h"

enum {
    WIDEST_OLD_HLS_INTEGER = 32768, /* with Vivado HLS, up to FINN v0.9 */
    WIDEST_VITIS_STREAM = 4096,     /* in some releases */
    WIDEST_PLATFORM_PORT = 512      /* on Alveo cards */
};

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
        if (!port->derivation || port->derivation->raw)
            continue;
        if (port_width(port) == UNKNOWN || doubt_on(c->doubts, DOUBT_LANES, port) ||
            format_rival(c->doubts, port)) {
            UNCHECKED(c, CHECK_LANES, node, node->name.loc,
                      "the width of a stream is unknown or in doubt");
            continue;
        }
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
    if (layer_has_weights(node) &&
        (layer_streams_weights(node) || layer_integer(node, "dynamic_input", 0)))
        return (struct word_size){"weight stream", "PE x SIMD", count_mul(pe, simd), type.width,
                                  loc};
    return (struct word_size){"weight word", "SIMD", simd, type.width, layer_loc(node, "SIMD")};
}

void check_widths(struct checker *c, const struct node *node)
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
