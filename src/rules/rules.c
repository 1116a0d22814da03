#include "rules/checker.h"

enum condition {
    ALWAYS,
    ONCE,              /* for the whole model */
    ALSO_FOR_HARDWARE, /* silently, if only that pass is asked for: its rules rely on the marks */
    UNDER_MASE_FLOW,
    UNDER_FINN_FLOW,
    UNLESS_FINN_FLOW,
    UNDER_MASE_2023_PROFILE
};

/* The order matters: the first rule to meet a mistake reports it, and marks the value so that the
 * later ones pass over it. So the more direct comparisons come first. */
static const struct family {
    void (*check)(struct checker *);
    enum pass pass;
    enum condition condition;
} families[] = {
    {check_node_names, PASS_COMMON, ALWAYS},
    {check_derived_names, PASS_COMMON, UNLESS_FINN_FLOW},
    {check_identifiers, PASS_HARDWARE, ALWAYS},
    {check_cycles, PASS_COMMON, ALWAYS},
    {check_operands, PASS_COMMON, ALSO_FOR_HARDWARE},
    {check_stream_readers, PASS_HARDWARE, ALWAYS},
    {check_modules, PASS_HARDWARE, ALWAYS},
    {check_parameters_against_tensors, PASS_HARDWARE, ALWAYS},
    {check_edge_tensors, PASS_COMMON, ALWAYS},
    {check_finn_annotations, PASS_COMMON, UNDER_FINN_FLOW},
    {check_results, PASS_COMMON, ONCE},
    {check_terminals, PASS_COMMON, ALWAYS},
    {check_tensor_details, PASS_COMMON, ALWAYS},
    {check_limits, PASS_COMMON, ONCE},
    {check_model_profiles, PASS_COMMON, ALWAYS},
    {check_divisibility, PASS_HARDWARE, ALWAYS},
    {check_edge_lanes, PASS_HARDWARE, ALWAYS},
    {check_relations, PASS_HARDWARE, ALWAYS},
    {check_library_modules, PASS_HARDWARE, ALWAYS},
    {check_tile_order, PASS_HARDWARE, ALWAYS},
    {check_finn_streams, PASS_HARDWARE, UNDER_FINN_FLOW},
    {check_finn_ranges, PASS_HARDWARE, UNDER_FINN_FLOW},
    {check_finn_limits, PASS_HARDWARE, UNDER_FINN_FLOW},
    {check_finn_readiness, PASS_HARDWARE, UNDER_FINN_FLOW},
    {check_mase_name_suffixes, PASS_HARDWARE, UNDER_MASE_FLOW},
    {check_mase_emitter, PASS_HARDWARE, UNDER_MASE_FLOW},
    {check_mase_2023_common, PASS_COMMON, UNDER_MASE_2023_PROFILE},
    {check_mase_2023_hardware, PASS_HARDWARE, UNDER_MASE_2023_PROFILE},
};

static bool applies(const struct family *family, const struct checker *c)
{
    if (!(family->pass & c->findings->passes))
        return family->condition == ALSO_FOR_HARDWARE && c->findings->passes & PASS_HARDWARE;
    if (family->pass == PASS_HARDWARE && !c->graph->has_hardware)
        return false;
    switch (family->condition) {
    case ONCE:
        return c->graph->index == 0;
    case UNDER_MASE_FLOW:
        return c->graph->flow == FLOW_MASE;
    case UNDER_FINN_FLOW:
        return c->graph->flow == FLOW_FINN;
    case UNLESS_FINN_FLOW:
        return c->graph->flow != FLOW_FINN;
    case UNDER_MASE_2023_PROFILE:
        return c->profiles & PROFILE_MASE_2023;
    default:
        return true;
    }
}

static void run(const struct family *family, struct checker *c)
{
    unsigned section = c->findings->section;
    if (!(family->pass & c->findings->passes))
        c->findings->section = family->pass; /* so that none of its findings is kept */
    family->check(c);
    c->findings->section = section;
}

struct unchecked rules_run(struct findings *findings, struct graph *graph, unsigned profiles)
{
    struct checker c = {.arena = findings->arena, .findings = findings, .profiles = profiles};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        EACH (each, graph->model->graphs) {
            c.graph = *each;
            if (applies(&families[i], &c))
                run(&families[i], &c);
        }
    }
    return c.unchecked;
}
