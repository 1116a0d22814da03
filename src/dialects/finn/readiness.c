/* Steps of a FINN build that were skipped, or that left something out. */
#include "dialects/finn/dialect.h"

#include "dialects/finn/neighbours.h"

static void check_folded(struct checker *c)
{
    const struct node *slowest = slowest_unfolded_unit(c->graph);
    if (!slowest || c->graph->stage == STAGE_BEFORE_FORKS)
        return;
    finding_help(REPORT(c, RULE_UNFOLDED_DESIGN, slowest, layer_loc(slowest, "PE"),
                        "every matrix unit has PE = SIMD = 1, and '%s' takes %" PRId64
                        " cycles per frame",
                        slowest->label, unit_multiplications(slowest)),
                 "before synthesis, give FINN a folding file or a target_fps");
}

/* FINN names all its nodes at once, and again after each batch of converters or FIFOs. */
static void check_named(struct checker *c)
{
    bool has_name[LAYER_COUNT] = {0}, any_has_name = false;
    EACH_NODE (node, c->graph)
        if (layer_of(node) && *node->name.text)
            has_name[layer_of(node)->kind] = any_has_name = true;
    EACH_NODE (node, c->graph) {
        const struct finn_layer *layer = layer_of(node);
        bool is_reported = node->name.loc.line && !node->handle; /* as a missing field */
        if (!layer || *node->name.text || is_reported || !any_has_name)
            continue;
        bool is_inserted = layer_is_plumbing(node) || layer->kind == LAYER_DMA ||
                           layer->kind == LAYER_LAST_MARKER || layer->kind == LAYER_CHECKSUM;
        if (!is_inserted || has_name[layer->kind])
            finding_help(REPORT(c, RULE_ILLEGAL_NAME, node, node->name.loc,
                                "'%s' has no name, in a design that is otherwise finished",
                                node->label),
                         "its Verilog module is named after it; run GiveUniqueNodeNames");
    }
}

void check_finn_readiness(struct checker *c)
{
    check_folded(c);
    if (c->graph->stage == STAGE_FINISHED)
        check_named(c);
}
