/* Constants keep their values in their types, and a softmax's table can tell its inputs apart. */
#include <math.h>

#include "dialects/hls4ml/dialect.h"

enum {
    BITS_KEPT = 4, /* of the largest weight, in a type that is offered for weights that vanish */
    LARGEST_GOOD_SPACING = -1 /* as a power of 2; errors grow from entries that are 1 apart */
};

static void keep_largest(void *largest, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *(double *)largest = fmax(*(double *)largest, fabs(values[i]));
}

static void report_vanishing(struct checker *c, const struct node *node, const char *name,
                             const struct stored_tensor *stored, int64_t nonzero, int64_t kept)
{
    double largest = 0;
    int exponent;
    data_read(stored->data, keep_largest, &largest);
    frexp(fmin(largest, 0x1p100), &exponent);
    struct number_type finer = stored->type;
    finer.fraction = (int32_t)larger_of(finer.fraction + BITS_KEPT, BITS_KEPT - exponent);
    finer.width += finer.fraction - stored->type.fraction;
    struct finding *finding =
        REPORT(c, RULE_WEIGHTS_VANISH, node, stored->type.loc,
               "%s of the %" PRId64 " nonzero values in the %s of '%s' round to zero in its %s %s",
               kept ? str_format(c->arena, "%" PRId64, nonzero - kept) : "all", nonzero, name,
               node->label, stored->type.key, hls_type_text(c->arena, &stored->type));
    finding_help(finding, "the largest is %.3g; %s", largest,
                 hls_advise_type(finding, node, &finer));
    if (kept)
        finding->severity = SEVERITY_WARNING;
}

static void check_constant(struct checker *c, struct arena *scratch, const struct node *node,
                           const char *name)
{
    struct stored_tensor stored = hls_stored(c->arena, node, name);
    int64_t nonzero = 0, kept = 0, outside = 0;
    const wide_integer *steps = stored_steps(scratch, &stored, &nonzero);
    if (!steps) {
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                  "the values of its %s are not known, or their type is not fixed-point", name);
        return;
    }
    struct range range = range_of(steps[0], steps[0]);
    for (int64_t i = 0; i < stored.count; i++) {
        range = range_union(range, range_of(steps[i], steps[i]));
        kept += steps[i] != 0;
        outside += step_overflowed(steps[i], &stored.type) != steps[i];
    }
    if (2 * kept < nonzero && !strstr(name, "bias"))
        report_vanishing(c, node, name, &stored, nonzero, kept);
    if (!outside)
        return;
    bool wraps = stored.type.overflow == OVERFLOW_WRAPS;
    struct finding *finding = REPORT(
        c, RULE_CONSTANT_OUT_OF_RANGE, node, stored.type.loc,
        "the %s of '%s' runs from %s, so %" PRId64 " of its %" PRId64 " values %s in its %s %s",
        name, node->label, range_real_text(c->arena, range, stored.type.fraction), outside,
        stored.count, wraps ? "wrap" : "saturate", stored.type.key,
        hls_type_text(c->arena, &stored.type));
    if (stored.type.overflow == OVERFLOW_SYMMETRIC && -range.low > range.high)
        range.high = -range.low;
    struct number_type least = number_type_holding(&stored.type, range);
    finding_help(finding, "%s", hls_advise_type(finding, node, &least));
    if (!wraps)
        finding->severity = SEVERITY_WARNING;
}

static void help_with_softmax(struct checker *c, struct finding *finding, const struct node *node,
                              int address_bits)
{
    const struct port *origin = node_input(node)->origin;
    const struct node *producer = origin ? origin->node : NULL;
    struct number_type type = producer ? hls_type(producer, "result_t") : (struct number_type){0};
    if (!type.held.is_known || hls_setting(node, "inp_norm_t")) {
        finding_help(finding, "raise %s", hls_config_key(c->arena, node, "TableSize"));
        return;
    }
    /* Entries that are 1/32 apart, as with hls4ml's default types. */
    struct number_type narrow = type;
    narrow.width = type.fraction + (int32_t)larger_of(address_bits - 5, 3) + type.is_signed;
    narrow.overflow = OVERFLOW_SATURATES;
    finding_help(finding, "the table is addressed by the top bits of its input; %s, or raise %s",
                 hls_advise_type(finding, producer, &narrow),
                 hls_config_key(c->arena, node, "TableSize"));
}

/* The stable form looks up exp(x - max) by the top bits of an unsigned copy of its input's type. */
static void check_softmax(struct checker *c, const struct node *node)
{
    if (hls_count(node, "skip", 0) || hls_word_is(node, "implementation", "ARGMAX"))
        return;
    struct number_type input = hls_setting(node, "inp_norm_t")
                                   ? hls_type(node, "inp_norm_t")
                                   : number_type_of(&node_input(node)->format);
    struct number_type table = hls_type(node, "exp_table_t");
    int64_t size = hls_count(node, "exp_table_size", hls_count(node, "table_size", UNKNOWN));
    if (!hls_word_is(node, "implementation", "STABLE") || !input.held.is_known ||
        !table.held.is_known || size < 1) {
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                  "only the tables of a stable softmax, in fixed point, are checked");
        return;
    }
    int spacing = input.width - input.fraction - input.is_signed - ceil_log2(size);
    if (spacing <= LARGEST_GOOD_SPACING || spacing <= -input.fraction)
        return;
    double step = ldexp(1, spacing);
    bool is_flat = real_rounded(exp(-step * hls_real(node, "exp_scale", 1)), table.fraction,
                                table.rounding) == 0;
    if (!is_flat && step * hls_real(node, "exp_scale", 1) < 1)
        return;
    struct finding *finding =
        REPORT(c, RULE_COARSE_SOFTMAX, node, hls_loc(node, "table_size"),
               "the %" PRId64 " exponentials of '%s' are %.0f apart, since its input is %s, so %s",
               size, node->label, step, format_text(c->arena, &node_input(node)->format),
               is_flat ? "all classes that near the largest get the same value"
                       : "its results can be off by 0.2 or more");
    help_with_softmax(c, finding, node, ceil_log2(size));
    if (!is_flat)
        finding->severity = SEVERITY_WARNING;
}

void check_hls4ml_numbers(struct checker *c)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    EACH_NODE (node, c->graph) {
        if (!node->hardware.layer || !hls_project_of(c->graph).is_known)
            continue;
        if (hls_kind_of(node) == HLS_SOFTMAX && hls_is_checkable(c->graph, node))
            check_softmax(c, node);
        /* A layer that is not known may use its constants in any way, or not at all. */
        bool uses_all =
            hls_kind_of(node) != HLS_UNKNOWN ||
            str_in_words(node->op_name.text, "SimpleRNN LSTM GRU Bidirectional Embedding");
        EACH_INPUT (input, node) {
            arena_reset(&scratch);
            if (input->role == PORT_PARAMETER && uses_all)
                check_constant(c, &scratch, node, input->name);
        }
    }
    guard_release(c->arena->guard);
}
