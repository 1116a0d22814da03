/* Thresholds, in a layer of their own or in a unit, against what they are compared with. */
#include "dialects/finn/neighbours.h"
#include "dialects/finn/rules/limits.h"
#include "dialects/finn/rules/value_checks.h"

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

static struct stored thresholds_at(size_t input, enum sizing sizing)
{
    return (struct stored){input, "thresholds", .is_rounded_up = sizing != SIZING_DONE};
}

static void report_negative(struct checker *c, const struct node *node, size_t input,
                            const char *compared)
{
    struct range stored = stored_statistics(node, input)->range;
    if (stored.is_known && stored.low < 0)
        finding_help(REPORT(c, RULE_THRESHOLD_TYPE_MISMATCH, node, layer_loc(node, "inputDataType"),
                            "the thresholds of '%s' run from %s, but it compares them with %s",
                            node->label, range_text(c->arena, stored), compared),
                     "raise those below 0 to 0, as RoundAndClipThresholds does");
}

/* Since 2026 the HLS unit accumulates and compares in the type that the thresholds are annotated
 * with. Earlier releases use accDataType, and annotate the thresholds with it. */
void check_unit_thresholds(struct checker *c, const struct node *node, enum sizing sizing,
                           const struct format *accumulator, struct range sums)
{
    struct word annotation = port_details(&node->inputs.items[UNIT_THRESHOLDS])->datatype;
    struct format annotated = finn_type_named(c->arena, annotation.text ? annotation.text : "");
    struct stored thresholds = thresholds_at(UNIT_THRESHOLDS, sizing);
    annotated.loc = annotation.loc;
    bool is_sized = !str_equal(accumulator->name, "INT32") || c->graph->stage == STAGE_FINISHED;
    check_levels(c, node, UNIT_THRESHOLDS);
    if (unit_counts_matches(node))
        report_negative(c, node, UNIT_THRESHOLDS, "counts of matches");
    if (layer_form(node) == FORM_OLD_HLS || finn_release(c->graph) == RELEASE_0_10 ||
        !finn_type_range(&annotated).is_known) {
        if (is_sized)
            check_stored(c, node, thresholds, "its accDataType", accumulator);
        else
            UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                      "the thresholds have no type of their own yet");
        return;
    }
    if (sizing == SIZING_TO_COME && str_equal(annotated.name, accumulator->name) &&
        report_clipped(c, node, UNIT_THRESHOLDS, "their annotation", &annotated))
        return;
    if (!check_stored(c, node, thresholds, "their annotation", &annotated) || !is_sized ||
        annotated.width >= accumulator->width || layer_form(node) == FORM_RTL)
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

/* v0.10 has integer thresholds only, which its HLS form compares with any input. */
static struct finding *check_kinds(struct checker *c, const struct node *node, enum sizing sizing,
                                   const struct format *input, const struct format *type)
{
    bool is_rtl = layer_form(node) == FORM_RTL, takes_integers = finn_type_range(input).is_known;
    enum release release = finn_release(c->graph);
    bool differ = takes_integers != finn_type_range(type).is_known ||
                  (is_rtl && !takes_integers &&
                   (input->kind != type->kind || input->fraction != type->fraction));
    if (input->kind == FORMAT_UNKNOWN || type->kind == FORMAT_UNKNOWN || !differ ||
        layer_form(node) == FORM_OLD_HLS || (!is_rtl && release == RELEASE_0_10))
        return NULL;
    struct finding *finding = REPORT(c, RULE_THRESHOLD_TYPE_MISMATCH, node, type->loc,
                                     "'%s' has inputDataType = %s but weightDataType = %s",
                                     node->label, input->name, type->name);
    if (input->kind == FORMAT_FLOAT)
        finding_help(finding, "give the thresholds the type %s too", input->name);
    else
        finding_help(finding, "run RoundAndClipThresholds");
    if (input->kind != FORMAT_FLOAT && sizing != SIZING_DONE)
        soften_for_sizing(finding);
    else if (!is_rtl)
        finding->severity = error_in_known_release(c->graph);
    return finding;
}

static void check_order(struct checker *c, const struct node *node)
{
    if (!stored_statistics(node, 1)->range.is_known)
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                  "the range of the thresholds is not known");
    if (!stored_statistics(node, 1)->is_unsorted)
        return;
    struct finding *finding =
        REPORT(c, RULE_UNSORTED_THRESHOLDS, node, node->name.loc,
               "a channel of '%s' has a threshold below the one before it", node->label);
    finding_help(finding, "the RTL form searches them by halves; sort each channel, which keeps "
                          "the results, or use the HLS form");
    if (layer_form(node) == FORM_UNDECIDED)
        finding->severity = SEVERITY_WARNING;
}

/* The search has a stage for each bit of the output, and FINN lays the thresholds out for that. */
static void check_stages(struct checker *c, const struct node *node)
{
    int64_t steps = layer_integer(node, "numSteps", UNKNOWN);
    struct format output = trusted_format(c, node_output(node));
    bool needs_all = finn_release(c->graph) == RELEASE_0_10;
    if (steps == UNKNOWN || steps > INT32_MAX || output.kind == FORMAT_UNKNOWN)
        return; /* check_levels lists it */
    int64_t levels = (int64_t)1 << smaller_of(output.width, 62);
    if (needs_all ? steps >= levels - 2 : steps >= levels / 2)
        return;
    struct finding *finding = report_limit(
        c, node, "outputDataType",
        str_format(c->arena, "cannot fill that type from %" PRId64 " thresholds", steps));
    finding->severity = error_in_known_release(c->graph);
    finding_help(finding, "narrow the type, or use the HLS form");
}

/* The RTL saturates its input to the thresholds' type, which must leave a value below them. */
static void check_saturation(struct checker *c, const struct node *node, const struct format *type)
{
    struct range stored = stored_statistics(node, 1)->range, held = finn_type_range(type);
    struct range input = trusted_range(c, node_input(node));
    if (!stored.is_known || !held.is_known || !input.is_known || input.low >= held.low ||
        stored.low > held.low || type->width >= node_input(node)->format.width)
        return;
    finding_help(REPORT(c, RULE_NARROW_THRESHOLD_TYPE, node, type->loc,
                        "the lowest threshold of '%s' is the least value of its weightDataType %s",
                        node->label, type->name),
                 "its %s input saturates to that value, and so always passes; use %s",
                 node_input(node)->format.name,
                 type_holding(c, range_of(stored.low - 1, stored.high)));
}

void check_thresholding(struct checker *c, const struct node *node, enum sizing sizing)
{
    struct format type = layer_type(c->arena, node, "weightDataType");
    struct format input = trusted_format(c, node_input(node));
    enum layer_form form = layer_form(node);
    check_levels(c, node, 1);
    if (form == FORM_RTL || form == FORM_UNDECIDED)
        check_order(c, node);
    if (form == FORM_RTL)
        check_stages(c, node);
    if (input.kind == FORMAT_UNKNOWN)
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc, "the type of its input is in doubt");
    if (holds_off(c->doubts, check_kinds(c, node, sizing, &input, &type), CHECK_RANGES, node) ||
        (sizing == SIZING_TO_COME && str_equal(type.name, input.name) &&
         report_clipped(c, node, 1, "weightDataType", &type)) ||
        !check_stored(c, node, thresholds_at(1, input.kind == FORMAT_FLOAT ? SIZING_DONE : sizing),
                      "weightDataType", &type))
        return;
    if (input.kind == FORMAT_FIXED && !input.is_signed)
        report_negative(c, node, 1, str_format(c->arena, "%s inputs", input.name));
    if (form == FORM_RTL)
        check_saturation(c, node, &type);
}
