#include "rules/rules.h"

#include "rules/checker.h"

static const struct family families[] = {
    {check_node_names, PHASE_STRUCTURE, PASS_COMMON},
    {check_derived_names, PHASE_STRUCTURE, PASS_COMMON},
    {check_identifiers, PHASE_STRUCTURE, PASS_HARDWARE},
    {check_stream_readers, PHASE_STRUCTURE, PASS_HARDWARE},
    {check_modules, PHASE_STRUCTURE, PASS_HARDWARE},
    {check_parameters_against_tensors, PHASE_EDGE_TENSORS, PASS_HARDWARE},
    {check_edge_tensors, PHASE_EDGE_TENSORS, PASS_COMMON},
    {check_result_formats, PHASE_NODE_TENSORS, PASS_COMMON},
    {check_terminals, PHASE_NODE_TENSORS, PASS_COMMON},
    {check_tensor_details, PHASE_NODE_TENSORS, PASS_COMMON},
    {check_limits, PHASE_NODE_TENSORS, PASS_COMMON},
    {check_model_profiles, PHASE_NODE_TENSORS, PASS_COMMON},
    {list_unknown_tensors, PHASE_NODE_TENSORS, PASS_COMMON},
    {check_divisibility, PHASE_LANES, PASS_HARDWARE},
    {check_edge_lanes, PHASE_LANES, PASS_HARDWARE},
    {check_lane_by_lane, PHASE_LANES, PASS_HARDWARE},
    {check_tile_order, PHASE_ORDER, PASS_HARDWARE},
    {check_constants, PHASE_ORDER, PASS_HARDWARE},
    {check_overflows, PHASE_ORDER, PASS_HARDWARE},
    {check_constant_channels, PHASE_NOTES, PASS_HARDWARE},
    {NULL},
};

static void run_phase(const struct run *run, const struct model *model, const struct family *family,
                      enum phase phase, bool is_own_flow)
{
    for (; family && family->check; family++) {
        if (family->phase != phase || !(family->pass & run->findings->passes) ||
            (family->profile & ~run->profiles) || !(is_own_flow || family->in_any_flow))
            continue;
        EACH (graph, model->graphs)
            if (family->pass != PASS_HARDWARE || (*graph)->has_hardware)
                family->check(&(struct checker){run->arena, run->findings, run->doubts,
                                                run->profiles, *graph});
    }
}

void rules_run(const struct run *run, dialect_table dialects, const struct model *model)
{
    for (enum phase phase = 0; phase < PHASE_COUNT; phase++) {
        run_phase(run, model, families, phase, true);
        for (dialect_table dialect = dialects; *dialect; dialect++)
            run_phase(run, model, (*dialect)->rules, phase, *dialect == model->dialect);
    }
}
