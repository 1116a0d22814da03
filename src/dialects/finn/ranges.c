/* The types of a FINN layer hold the values that it stores and the results that it can reach. */
#include "dialects/finn/dialect.h"

#include "dialects/finn/constants.h"
#include "dialects/finn/datatype.h"
#include "dialects/finn/neighbours.h"

enum {
    UNIT_THRESHOLDS = 2,
    WASTED_BITS_REPORTED = 16
};

static const char *type_holding(struct checker *c, struct range range)
{
    struct format type = finn_type_holding(c->arena, range);
    return type.name ? type.name : "a wider type";
}

/* One of a layer's constant inputs. */
struct stored {
    size_t input;
    const char *noun;
    bool is_rounded_up; /* by FINN itself, so it may have fractions */
};

/* Returns false, and lists the check, unless values can be held against the type. */
static bool can_compare(struct checker *c, const struct node *node, const char *noun,
                        struct range range, const struct format *type)
{
    if (type->kind == FORMAT_FLOAT)
        return false; /* it holds whatever a layer can give */
    if (!finn_type_range(type).is_known)
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                  "the type of the %s is in doubt, or is no integer type", noun);
    else if (!range.is_known)
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc, "the range of the %s is not known", noun);
    return range.is_known && finn_type_range(type).is_known;
}

/* Returns the finding, or NULL if the stored tensor fits the type. */
static struct finding *report_misfit(struct checker *c, const struct node *node,
                                     struct stored stored, const char *key,
                                     const struct format *type)
{
    const struct statistics *values = stored_statistics(node, stored.input);
    if (!can_compare(c, node, stored.noun, values->range, type))
        return NULL;
    bool has_fractions = values->has_fraction && !stored.is_rounded_up;
    const char *stray = has_fractions                                          ? "fractions"
                        : values->has_zero && str_equal(type->name, "BIPOLAR") ? "0"
                                                                               : NULL;
    if (!stray && finn_type_holds(type, values->range))
        return NULL;

    struct finding *finding =
        REPORT(c, RULE_CONSTANT_OUT_OF_RANGE, node, type->loc, "the %s of '%s' %s %s, but %s is %s",
               stored.noun, node->label, stray ? "include" : "run from",
               stray ? stray : range_text(c->arena, values->range), key, type->name);
    if (has_fractions)
        finding_help(finding, "quantise them to whole numbers first");
    else
        finding_help(finding, "use %s", type_holding(c, values->range));
    return finding;
}

/* Returns false if the stored tensor does not fit the type, and that holds off further checks. */
static bool check_stored(struct checker *c, const struct node *node, struct stored stored,
                         const char *key, const struct format *type)
{
    return !holds_off(c->doubts, report_misfit(c, node, stored, key, type), CHECK_RANGES, node);
}

static bool check_stored_as(struct checker *c, const struct node *node, struct stored stored,
                            const char *key)
{
    struct format type = layer_type(c->arena, node, key);
    return check_stored(c, node, stored, key, &type);
}

/* Returns the finding, or NULL if the type will do. */
static struct finding *check_holds(struct checker *c, const struct node *node, const char *noun,
                                   struct range range, const char *key, const struct format *type)
{
    if (!can_compare(c, node, "results", range, type) || finn_type_holds(type, range))
        return NULL;
    struct finding *finding =
        REPORT(c, RULE_ACCUMULATOR_OVERFLOW, node, type->loc,
               "the %s of '%s' run from %s, which its %s %s cannot hold", noun, node->label,
               range_text(c->arena, range), key, type->name);
    finding_help(finding, "use %s", type_holding(c, range));
    return finding;
}

/* The port's format, unless a rule has doubted it. */
static struct format trusted_format(const struct checker *c, const struct port *port)
{
    return port && format_is_trusted(c->doubts, port) ? port->format : (struct format){0};
}

static struct range trusted_range(const struct checker *c, const struct port *port)
{
    struct format format = trusted_format(c, port);
    return finn_type_range(&format);
}

static struct finding *check_output_holds(struct checker *c, const struct node *node,
                                          const char *noun, struct range range)
{
    const struct port *output = node_output(node);
    struct format type = trusted_format(c, output);
    const char *key = output && output->derivation ? output->derivation->format_key : NULL;
    return key ? check_holds(c, node, noun, range, key, &type) : NULL;
}

/* A thresholded value is ActVal plus the number of thresholds passed. */
static void check_levels(struct checker *c, const struct node *node, size_t input)
{
    int64_t steps = shape_axis(&node->inputs.items[input].shape, 0);
    int64_t bias = layer_integer(node, "ActVal", 0);
    if (node->inputs.items[input].shape.rank != 2)
        steps = UNKNOWN;
    bool is_sign = steps == 1 && str_equal(node_output(node)->format.name, "BIPOLAR");
    if (!is_sign)
        check_output_holds(c, node, "thresholded values",
                           steps == UNKNOWN ? (struct range){0}
                                            : range_of(bias, (wide_integer)bias + steps));
}

static int64_t terms_per_sum(const struct node *node)
{
    return layer_product(node, layer_is(node, LAYER_MVAU) ? "MW" : "Kernel");
}

static bool weights_can_change(const struct node *node)
{
    return layer_integer(node, "runtime_writeable_weights", 0) ||
           layer_integer(node, "dynamic_input", 0) || layer_integer(node, "mlo_max_iter", 0) ||
           str_equal(layer_word(node, "mem_mode", ""), "external");
}

/* XNOR mode makes a BINARY operand stand for a bipolar one, and leaves any other type as it is. */
static bool is_relabelled(const struct node *node, const char *key)
{
    return layer_integer(node, "binaryXnorMode", 0) &&
           str_in_words(layer_word(node, key, ""), "BINARY UINT1");
}

static bool is_bipolar(const struct node *node, const char *key)
{
    return is_relabelled(node, key) || str_equal(layer_word(node, key, ""), "BIPOLAR");
}

/* Two bipolar operands are multiplied by XNOR, and the matches are counted. */
static bool counts_matches(const struct node *node)
{
    return is_bipolar(node, "inputDataType") && is_bipolar(node, "weightDataType");
}

/* In XNOR mode FINN sizes the accumulator as if each 0 among the weights were -1. */
static struct range sums_of_stored_weights(const struct node *node, struct range input)
{
    struct ranges columns = stored_statistics(node, 1)->sums;
    struct range all = {0};
    bool is_xnor = is_relabelled(node, "weightDataType");
    for (size_t i = 0; i < columns.count; i++) {
        struct range column = columns.items[i];
        wide_integer negative = is_xnor ? column.high - terms_per_sum(node) : column.low;
        struct range sum = range_sum(range_product(range_of(column.high, column.high), input),
                                     range_product(range_of(negative, negative), input));
        all = i ? range_union(all, sum) : sum;
    }
    return all;
}

static struct range sums_reached(struct checker *c, const struct node *node)
{
    struct range input = trusted_range(c, node_input(node));
    if (!input.is_known)
        return input;
    if (counts_matches(node))
        return range_times(range_of(0, 1), terms_per_sum(node));
    if (is_relabelled(node, "inputDataType"))
        input = range_of(-1, 1);
    if (!weights_can_change(node))
        return sums_of_stored_weights(node, input);
    struct format type = layer_type(c->arena, node, "weightDataType");
    struct range weights =
        is_relabelled(node, "weightDataType") ? range_of(-1, 1) : finn_type_range(&type);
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

static void soften_for_sizing(struct finding *finding)
{
    finding->severity = SEVERITY_WARNING;
    finding_help(finding, "step_minimize_bit_width mends this; without that step, %s",
                 finding->help);
}

/* Streamlining gives thresholds the type of what they are compared with, but clips them to one past
 * its ends. Returns true after reporting that they are still so. */
static bool report_clipped(struct checker *c, const struct node *node, size_t input,
                           const char *key, const struct format *type)
{
    struct range held = finn_type_range(type), stored = stored_statistics(node, input)->range;
    if (!held.is_known || !stored.is_known || stored.low < held.low - 1 ||
        stored.high > held.high + 1)
        return false;
    struct finding *finding = report_misfit(
        c, node, (struct stored){input, "thresholds", .is_rounded_up = true}, key, type);
    if (finding)
        soften_for_sizing(finding);
    return finding != NULL;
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
    if (!layer_integer(node, "binaryXnorMode", 0) || !counts_matches(node) || !as_sized.is_known ||
        !finn_type_holds(type, as_sized))
        return;
    finding->severity = SEVERITY_WARNING;
    finding_help(finding,
                 "FINN sizes it for %s; an input that matches more of the weights overflows. To "
                 "be safe, %s",
                 range_text(finding->arena, as_sized), finding->help);
}

/* Since 2026 the HLS unit accumulates and compares in the type that the thresholds are annotated
 * with. Earlier releases use accDataType, and annotate the thresholds with it. */
static void check_unit_thresholds(struct checker *c, const struct node *node,
                                  const struct format *accumulator, struct range sums)
{
    struct word annotation = port_details(&node->inputs.items[UNIT_THRESHOLDS])->datatype;
    struct format annotated = finn_type_named(c->arena, annotation.text ? annotation.text : "");
    annotated.loc = annotation.loc;
    bool is_sized = !str_equal(accumulator->name, "INT32") || c->graph->stage == STAGE_FINISHED;
    check_levels(c, node, UNIT_THRESHOLDS);
    if (layer_form(node) == FORM_OLD_HLS || !finn_type_range(&annotated).is_known) {
        if (is_sized)
            check_stored(c, node,
                         (struct stored){UNIT_THRESHOLDS, "thresholds", .is_rounded_up = true},
                         "its accDataType", accumulator);
        else
            UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                      "the thresholds have no type of their own yet");
        return;
    }
    if (awaits_sizing(c->graph, node) && str_equal(annotated.name, accumulator->name) &&
        report_clipped(c, node, UNIT_THRESHOLDS, "their annotation", &annotated))
        return;
    if (!check_stored(c, node,
                      (struct stored){UNIT_THRESHOLDS, "thresholds", .is_rounded_up = true},
                      "their annotation", &annotated) ||
        !is_sized || annotated.width >= accumulator->width || layer_form(node) == FORM_RTL)
        return;
    struct finding *finding =
        REPORT(c, RULE_NARROW_THRESHOLD_TYPE, node, accumulator->loc,
               "the thresholds of '%s' are %s, narrower than its accDataType %s", node->label,
               annotated.name, accumulator->name);
    bool is_harmless = sums.is_known && finn_type_holds(&annotated, sums);
    if (is_harmless)
        finding->severity = SEVERITY_WARNING;
    finding_help(finding, "sums are cut to the thresholds' type%s; annotate them as %s",
                 is_harmless ? ", which only these weights survive" : "", accumulator->name);
}

static void check_unit(struct checker *c, const struct node *node)
{
    if (!check_stored_as(c, node, (struct stored){1, "weights"}, "weightDataType"))
        return;
    struct range sums = sums_reached(c, node);
    struct format accumulator = accumulator_type(c, node), output = node_output(node)->format;
    const char *noun = counts_matches(node)       ? "counts of matches"
                       : weights_can_change(node) ? "sums, whose weights can change,"
                                                  : "sums";
    struct finding *finding = check_holds(c, node, noun, sums, "accDataType", &accumulator);
    if (finding && awaits_sizing(c->graph, node))
        soften_for_sizing(finding);
    else if (finding)
        soften_for_xnor(c, node, finding, &accumulator);
    if (holds_off(c->doubts, finding, CHECK_RANGES, node))
        return;
    if (node->inputs.count > UNIT_THRESHOLDS)
        check_unit_thresholds(c, node, &accumulator, sums);
    else if (!(finding && format_compare(&output, &accumulator) == FORMATS_AGREE) &&
             (finding = check_output_holds(c, node, noun, sums)))
        soften_for_xnor(c, node, finding, &output);
}

static void check_thresholding(struct checker *c, const struct node *node, bool is_unsized)
{
    struct format type = layer_type(c->arena, node, "weightDataType");
    check_levels(c, node, 1);
    if (is_unsized && str_equal(type.name, node_input(node)->format.name) &&
        report_clipped(c, node, 1, "weightDataType", &type))
        return;
    if (!check_stored(c, node, (struct stored){1, "thresholds", .is_rounded_up = true},
                      "weightDataType", &type))
        return;

    /* The RTL saturates its input to the thresholds' type, which must leave a value below them. */
    struct range stored = stored_statistics(node, 1)->range, held = finn_type_range(&type);
    struct range input = trusted_range(c, node_input(node));
    if (layer_form(node) != FORM_RTL || !stored.is_known || !held.is_known || !input.is_known ||
        input.low >= held.low || stored.low > held.low ||
        type.width >= node_input(node)->format.width)
        return;
    finding_help(REPORT(c, RULE_NARROW_THRESHOLD_TYPE, node, type.loc,
                        "the lowest threshold of '%s' is the least value of its weightDataType %s",
                        node->label, type.name),
                 "its %s input saturates to that value, and so always passes; use %s",
                 node_input(node)->format.name,
                 type_holding(c, range_of(stored.low - 1, stored.high)));
}

static bool op_is(const struct node *node, const char *stem)
{
    const char *rest = str_after(node->op_name.text, stem);
    return rest && (!*rest || *rest == '_');
}

static struct range operand_range(const struct checker *c, const struct node *node, size_t input)
{
    struct range stored = stored_statistics(node, input)->range;
    return stored.is_known ? stored : trusted_range(c, &node->inputs.items[input]);
}

/* What an adder or subtracter can give, whatever its output's type says. */
static struct range sum_of_operands(const struct checker *c, const struct node *node)
{
    bool subtracts = op_is(node, "ElementwiseSub");
    if (node->incomplete || !(subtracts || op_is(node, "ElementwiseAdd")))
        return (struct range){0};
    int sign = subtracts ? -1 : 1;
    return range_sum(operand_range(c, node, 0),
                     range_product(operand_range(c, node, 1), range_of(sign, sign)));
}

static void check_elementwise(struct checker *c, const struct node *node)
{
    static const char *const keys[][2] = {{"lhs_style", "lhs_dtype"}, {"rhs_style", "rhs_dtype"}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (str_equal(layer_word(node, keys[i][0], ""), "const") ||
            stored_statistics(node, i)->range.is_known)
            check_stored_as(c, node, (struct stored){i, "constants"}, keys[i][1]);
    /* Types are only a bound here: the operands may be related, or never reach their ends. */
    struct finding *finding = check_output_holds(c, node, "results", sum_of_operands(c, node));
    if (finding)
        finding->severity = SEVERITY_WARNING;
}

static void check_pool(struct checker *c, const struct node *node)
{
    int64_t bits = layer_integer(node, "AccumBits", 0);
    struct range sums =
        range_times(trusted_range(c, node_input(node)), layer_product(node, "KernelSize"));
    struct format needed = finn_type_holding(c->arena, sums);
    if (str_equal(layer_word(node, "Function", "MaxPool"), "MaxPool") ||
        node_input(node)->format.kind == FORMAT_FLOAT)
        return;
    if (!sums.is_known)
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc, "the range of the results is not known");
    if (bits >= needed.width)
        return;
    finding_help(REPORT(c, RULE_ACCUMULATOR_OVERFLOW, node, layer_loc(node, "AccumBits"),
                        "the sums of '%s' run from %s, which its AccumBits of %" PRId64
                        " cannot hold",
                        node->label, range_text(c->arena, sums), bits),
                 "use %d", needed.width);
}

static void check_global_pool(struct checker *c, const struct node *node)
{
    const struct port *input = node_input(node), *source = layer_source(input);
    if (!source)
        return;
    int64_t pixels = shape_count_from(&input->shape, 1), batch = shape_axis(&input->shape, 3);
    struct range sums =
        range_times(sum_of_operands(c, source->node), pixels == UNKNOWN ? UNKNOWN : pixels / batch);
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
                 type_holding(c, sum_of_operands(c, source->node)));
}

static void check_lookup(struct checker *c, const struct node *node)
{
    if (node->inputs.count > 1)
        check_stored_as(c, node, (struct stored){1, "embeddings"}, "EmbeddingType");
}

static void check_layer(struct checker *c, const struct node *node, bool is_unsized)
{
    switch (layer_of(node)->kind) {
    case LAYER_MVAU:
    case LAYER_VVAU:
        check_unit(c, node);
        break;
    case LAYER_THRESHOLDING:
        check_thresholding(c, node, is_unsized);
        break;
    case LAYER_CHANNELWISE:
        check_stored_as(c, node, (struct stored){1, "parameters"}, "paramDataType");
        check_output_holds(c, node, "results", (struct range){0});
        break;
    case LAYER_ELEMENTWISE:
        check_elementwise(c, node);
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
    bool is_unsized = false;
    EACH_NODE (node, c->graph)
        is_unsized |= awaits_sizing(c->graph, node);
    EACH_NODE (node, c->graph)
        if (layer_of(node) && !node->incomplete)
            check_layer(c, node, is_unsized);
        else if (node->hardware.is_generated)
            UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                      "its operator is unknown, or its operands are incomplete");
}
