/* The types of a FINN layer hold the values that it stores and the results that it can reach. */
#include "dialects/finn/rules/families.h"

#include "dialects/finn/arithmetic.h"
#include "dialects/finn/neighbours.h"
#include "dialects/finn/rules/value_checks.h"

enum {
    WASTED_BITS_REPORTED = 16
};

static bool check_stored_as(struct checker *c, const struct node *node, struct stored stored,
                            const char *key)
{
    struct format type = layer_type(c->arena, node, key);
    return check_stored(c, node, stored, key, &type);
}

static int64_t terms_per_sum(const struct node *node)
{
    return layer_product(node, layer_is(node, LAYER_MVAU) ? "MW" : "Kernel");
}

/* In XNOR mode FINN sizes the accumulator as if each 0 among the weights were -1. */
static struct range sums_of_stored_weights(const struct node *node, struct range input)
{
    struct ranges columns = stored_statistics(node, 1)->sums;
    struct range all = {0};
    bool is_xnor = unit_relabels(node, "weightDataType");
    for (size_t i = 0; i < columns.count; i++) {
        struct range column = columns.items[i];
        wide_integer negative = is_xnor ? column.high - terms_per_sum(node) : column.low;
        struct range sum = range_sum(range_product(range_of(column.high, column.high), input),
                                     range_product(range_of(negative, negative), input));
        all = i ? range_union(all, sum) : sum;
    }
    return all;
}

/* What the graph's inputs can make of the node's first operand. */
static struct range input_reached(const struct checker *c, const struct node *node)
{
    struct range held = trusted_range(c, node_input(node));
    return held.is_known && node->ranges ? node->ranges->input.hull : (struct range){0};
}

/* Whether its input's elements reach their ends together. Past the first sum, they may not. */
static bool has_free_input(const struct node *node)
{
    const struct bounds *input = &node->ranges->input;
    return input->reach == REACH_ANY && !input->border.pads &&
           (node->ranges->accumulator.needed.is_known || range_within(range_of(0, 0), input->hull));
}

static void soften_as_bound(struct finding *finding)
{
    finding->severity = SEVERITY_WARNING;
    finding_help(finding, "these are bounds, which no input may reach; to be safe, %s",
                 finding->help);
}

static struct range sums_reached(struct checker *c, const struct node *node)
{
    struct range input = input_reached(c, node);
    if (!input.is_known)
        return input;
    if (node->ranges->accumulator.needed.is_known)
        return node->ranges->accumulator.needed;
    /* The weights are not all at hand, and their statistics hold for an input that can be 0. */
    input = range_union(input, range_of(0, 0));
    if (unit_counts_matches(node))
        return range_times(range_of(0, 1), terms_per_sum(node));
    if (unit_relabels(node, "inputDataType"))
        input = range_of(-1, 1);
    if (!weights_can_change(node))
        return sums_of_stored_weights(node, input);
    struct format type = layer_type(c->arena, node, "weightDataType");
    struct range weights =
        unit_relabels(node, "weightDataType") ? range_of(-1, 1) : finn_type_range(&type);
    return range_times(range_product(weights, input), terms_per_sum(node));
}

/* Since v0.10 a unit has no accDataType until step_minimize_bit_width, which follows the folding.
 */
static bool awaits_sizing(const struct graph *graph, const struct node *node)
{
    return layer_has_weights(node) && layer_form(node) != FORM_OLD_HLS &&
           graph->stage >= STAGE_BEFORE_CONVERTERS &&
           !settings_find(&node->hardware.parameters, "accDataType");
}

static enum sizing sizing_of(const struct graph *graph)
{
    bool is_done = graph->stage < STAGE_BEFORE_CONVERTERS;
    EACH_NODE (node, graph) {
        if (awaits_sizing(graph, node))
            return SIZING_TO_COME;
        is_done |=
            layer_has_code(node) || (layer_has_weights(node) && layer_form(node) != FORM_OLD_HLS);
    }
    return is_done ? SIZING_DONE : SIZING_UNKNOWN;
}

/* A build applies its folding file before it sizes the accumulators. */
static bool folding_frees_weights(const struct graph *graph, const struct node *node)
{
    return graph->stage >= STAGE_BEFORE_CONVERTERS && !layer_has_code(node) &&
           layer_integer(node, "runtime_writeable_weights", 0) &&
           layer_was_folded(node, "runtime_writeable_weights");
}

static struct format accumulator_type(struct checker *c, const struct node *node)
{
    if (settings_find(&node->hardware.parameters, "accDataType"))
        return layer_type(c->arena, node, "accDataType");
    struct format usual = finn_type_named(c->arena, "INT32");
    usual.loc = node->name.loc;
    return usual;
}

static void soften_for_xnor(const struct checker *c, const struct node *node,
                            struct finding *finding, const struct format *type)
{
    struct range as_sized = sums_of_stored_weights(node, trusted_range(c, node_input(node)));
    if (!layer_integer(node, "binaryXnorMode", 0) || !unit_counts_matches(node) ||
        !as_sized.is_known || !finn_type_holds(type, as_sized))
        return;
    finding->severity = SEVERITY_WARNING;
    finding_help(finding,
                 "FINN sizes it for %s; an input that matches more of the weights overflows. To "
                 "be safe, %s",
                 range_text(finding->arena, as_sized), finding->help);
}

/* An overflow is certain only if the types are final, and say what the values can be. */
static void weigh_overflow(const struct checker *c, const struct node *node,
                           struct finding *finding, const struct format *type)
{
    if (awaits_sizing(c->graph, node) || folding_frees_weights(c->graph, node)) {
        soften_for_sizing(finding);
    } else if (!layer_setting(node, "accDataType") && node_input(node)->format.width == 32) {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "both types are FINN's defaults; run step_minimize_bit_width, or %s",
                     finding->help);
    } else {
        soften_for_xnor(c, node, finding, type);
        if (finding->severity == SEVERITY_ERROR && !has_free_input(node))
            soften_as_bound(finding);
    }
}

static void check_unit(struct checker *c, const struct node *node, enum sizing sizing)
{
    if (!check_stored_as(c, node, (struct stored){WEIGHTS, "weights"}, "weightDataType"))
        return;
    struct range sums = sums_reached(c, node);
    struct format accumulator = accumulator_type(c, node), output = node_output(node)->format;
    const char *noun = unit_counts_matches(node)  ? "counts of matches"
                       : weights_can_change(node) ? "sums, whose weights can change,"
                                                  : "sums";
    struct finding *finding = check_holds(c, node, noun, sums, "accDataType", &accumulator);
    if (finding)
        weigh_overflow(c, node, finding, &accumulator);
    if (holds_off(c->doubts, finding, CHECK_RANGES, node))
        return;
    if (node->inputs.count > UNIT_THRESHOLDS)
        check_unit_thresholds(c, node, sizing, &accumulator, sums);
    else if (!(finding && format_compare(&output, &accumulator) == FORMATS_AGREE) &&
             (finding = check_output_holds(c, node, noun, sums)))
        weigh_overflow(c, node, finding, &output);
}

static void check_results(struct checker *c, const struct node *node)
{
    bool is_known = node->ranges && input_reached(c, node).is_known;
    struct finding *finding = check_output_holds(
        c, node, "results", is_known ? node->ranges->result.needed : (struct range){0});
    if (finding && is_known && !node->ranges->result.is_sure)
        soften_as_bound(finding);
}

static void check_elementwise(struct checker *c, const struct node *node)
{
    static const char *const keys[][2] = {{"lhs_style", "lhs_dtype"}, {"rhs_style", "rhs_dtype"}};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct range stored = stored_statistics(node, i)->range;
        /* FINN types a constant of 0 or -1 as BIPOLAR, and embeds it as a signed bit. */
        bool is_signed_bit = str_equal(layer_word(node, keys[i][1], ""), "BIPOLAR") &&
                             !layer_streams_weights(node) && stored.is_known && stored.low >= -1 &&
                             stored.high <= 0;
        if (!is_signed_bit &&
            (stored.is_known || str_equal(layer_word(node, keys[i][0], ""), "const")))
            check_stored_as(c, node, (struct stored){i, "constants"}, keys[i][1]);
    }
    check_results(c, node);
}

static void check_pool(struct checker *c, const struct node *node)
{
    int64_t bits = layer_integer(node, "AccumBits", 0);
    struct range sums = range_times(input_reached(c, node), layer_product(node, "KernelSize"));
    struct format needed = finn_type_holding(c->arena, sums);
    if (str_equal(layer_word(node, "Function", "MaxPool"), "MaxPool") ||
        node_input(node)->format.kind == FORMAT_FLOAT)
        return;
    if (str_equal(layer_word(node, "Function", ""), "AccPool")) {
        struct finding *finding = check_output_holds(c, node, "sums", sums);
        if (finding && !has_free_input(node))
            soften_as_bound(finding);
        return;
    }
    if (!sums.is_known)
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc, "the range of the results is not known");
    if (bits >= needed.width)
        return;
    struct finding *finding =
        REPORT(c, RULE_ACCUMULATOR_OVERFLOW, node, layer_loc(node, "AccumBits"),
               "the sums of '%s' run from %s, which its AccumBits of %" PRId64 " cannot hold",
               node->label, range_text(c->arena, sums), bits);
    finding_help(finding, "use %d", needed.width);
    if (!has_free_input(node))
        soften_as_bound(finding);
}

static void check_global_pool(struct checker *c, const struct node *node)
{
    const struct port *input = node_input(node), *source = layer_source(input);
    if (!source || !layer_is(source->node, LAYER_ELEMENTWISE) || !node->ranges)
        return;
    struct range sums = node->ranges->result.needed;
    struct format needed = finn_type_holding(c->arena, sums),
                  built = trusted_format(c, node_output(node));
    if (!sums.is_known || built.width < needed.width + WASTED_BITS_REPORTED)
        return;
    struct finding *finding =
        REPORT(c, RULE_ACCUMULATOR_OVERSIZED, node, input->format.loc,
               "'%s' sums in %s, but its sums run from %s, which fits %s", node->label, built.name,
               range_text(c->arena, sums), needed.name);
    finding_add_node(finding, source->node);
    finding_help(finding, "it is sized from the out_dtype %s of '%s'; narrow that to %s first",
                 source->format.name, source->node->label,
                 type_holding(c, node->ranges->input.hull));
}

static void check_lookup(struct checker *c, const struct node *node)
{
    if (node->inputs.count > 1)
        check_stored_as(c, node, (struct stored){1, "embeddings"}, "EmbeddingType");
}

static void check_layer(struct checker *c, const struct node *node, enum sizing sizing)
{
    switch (layer_of(node)->kind) {
    case LAYER_MVAU:
    case LAYER_VVAU:
        check_unit(c, node, sizing);
        break;
    case LAYER_THRESHOLDING:
        check_thresholding(c, node, sizing);
        break;
    case LAYER_CHANNELWISE:
        check_stored_as(c, node, (struct stored){1, "parameters"}, "paramDataType");
        check_results(c, node);
        break;
    case LAYER_ELEMENTWISE:
        check_elementwise(c, node);
        break;
    case LAYER_ATTENTION:
    case LAYER_REQUANT:
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                  "hwgate does not follow values through this operator");
        break;
    case LAYER_POOL:
        check_pool(c, node);
        break;
    case LAYER_GLOBAL_POOL:
        check_global_pool(c, node);
        break;
    case LAYER_LOOKUP:
        check_lookup(c, node);
        break;
    case LAYER_LABEL_SELECT:
        check_output_holds(c, node, "labels",
                           range_of(0, (wide_integer)layer_integer(node, "Labels", 0) - 1));
        break;
    default:
        break;
    }
}

void check_finn_ranges(struct checker *c)
{
    enum sizing sizing = sizing_of(c->graph);
    EACH_NODE (node, c->graph)
        if (layer_of(node) && !node->incomplete)
            check_layer(c, node, sizing);
        else if (node->hardware.is_generated)
            UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                      "its operator is unknown, or its operands are incomplete");
}
