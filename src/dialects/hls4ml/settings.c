/* What the configuration asks for is what hls4ml builds. */
#include "dialects/hls4ml/dialect.h"

enum {
    ENTRIES_SPELT_OUT = 16 /* for more, the nearest layer's name is not sought */
};

static void check_reuse_factor(struct checker *c, const struct node *node)
{
    int64_t asked = hls_count(node, "ReuseFactor", UNKNOWN),
            built = hls_count(node, "reuse_factor", UNKNOWN);
    int64_t terms = hls_terms(node), products = count_mul(terms, hls_outputs(node));
    if (hls_kind_of(node) == HLS_DEPTHWISE)
        terms = products; /* it is sized as a full convolution */
    if (!counts_differ(asked, built) || asked < 1 || terms < 1 ||
        (products % asked == 0 && (terms % asked == 0 || asked % terms == 0)))
        return;
    finding_help(REPORT(c, RULE_SETTING_REPLACED, node, hls_loc(node, "ReuseFactor"),
                        "'%s' asks for a ReuseFactor of %" PRId64 ", and gets %" PRId64,
                        node->label, asked, built),
                 "it must divide the %" PRId64 " products, and divide the %" PRId64
                 " inputs of each sum or be a multiple of them; set %s = %" PRId64,
                 products, terms, hls_config_key(c->arena, node, "ReuseFactor"), built);
}

static void check_parallelisation(struct checker *c, const struct node *node)
{
    int64_t asked = hls_count(node, "ParallelizationFactor", 1);
    int64_t pixels = shape_count_from(&node_output(node)->shape, 1);
    int64_t built = count_ceil_div(pixels, hls_count(node, "n_partitions", UNKNOWN));
    if (asked < 1 || built == UNKNOWN || pixels % asked == 0)
        return;
    finding_help(REPORT(c, RULE_SETTING_REPLACED, node, hls_loc(node, "ParallelizationFactor"),
                        "'%s' asks for a ParallelizationFactor of %" PRId64 ", and gets %" PRId64,
                        node->label, asked, built),
                 "it must divide the %" PRId64 " output pixels; set %s = %" PRId64, pixels,
                 hls_config_key(c->arena, node, "ParallelizationFactor"), built);
}

/* One entry under Model reaches every layer, and is one mistake. */
static void check_strategy(struct checker *c, const struct node *node, struct map *reported)
{
    static const char *const strategies[] = {"Latency", "Resource", "resource_unrolled",
                                             "distributed_arithmetic", NULL};
    const char *asked = hls_word(node, "Strategy");
    if (!*asked || hls_word_is(node, "Strategy",
                               "LATENCY RESOURCE RESOURCE_UNROLLED RESOURCEUNROLLED "
                               "DISTRIBUTED_ARITHMETIC DISTRIBUTEDARITHMETIC DA"))
        return;
    struct map_entry *entry = map_entry(reported, asked, strlen(asked));
    if (!entry->value) {
        entry->value = REPORT(c, RULE_SETTING_IGNORED, node, hls_loc(node, "Strategy"),
                              "hls4ml does not know the Strategy '%s', and builds '%s' as Latency",
                              asked, node->label);
        finding_offer_names(entry->value, asked, strategies);
    }
    finding_add_node(entry->value, node);
}

static void report_unused(struct checker *c, const struct setting *unused, uint32_t index)
{
    const char *name = unused->value.items[index].text;
    struct nearest nearest = {.word = name};
    struct finding *finding =
        REPORT(c, RULE_SETTING_IGNORED, NULL, unused->loc,
               "config['LayerName']['%s'] names no layer, so it has no effect", name);
    if (index < ENTRIES_SPELT_OUT)
        EACH_NODE (node, c->graph)
            nearest_offer(&nearest, node->label);
    if (nearest_typo(&nearest))
        finding_help(finding, "did you mean '%s'?", nearest.best);
    else
        finding_help(finding,
                     "correct the name, or remove the entry if hls4ml has fused that layer");
}

void check_hls4ml_settings(struct checker *c)
{
    struct map strategies = {.arena = c->arena};
    EACH_NODE (node, c->graph) {
        const struct setting *unused = hls_setting(node, "UnusedEntries");
        for (uint32_t i = 0; unused && unused->value.kind == VALUE_LIST && i < unused->value.count;
             i++)
            if (unused->value.items[i].kind == VALUE_STRING)
                report_unused(c, unused, i);
        if (!hls_multiplies(node) || !hls_is_checkable(c->graph, node))
            continue;
        check_reuse_factor(c, node);
        check_strategy(c, node, &strategies);
        if (!hls_project_of(c->graph).has_streams)
            check_parallelisation(c, node);
    }
}
