#include "dialects/mase/dialect.h"

#include "dialects/mase/naming.h"

static bool recognises(const struct model *model)
{
    return str_equal(model->operator_key, "mase_op");
}

static void derive_modules(const struct run *run, struct graph *graph)
{
    EACH_NODE (node, graph) {
        struct hardware *hardware = &node->hardware;
        if (!node_is_hardware(node) || hardware->layer)
            continue;
        mase_claim_library(run, node, graph->model->dialect == &mase_dialect);
        hardware->naming = naming_of(node);
        if (hardware->library)
            hardware->stub = str_format(run->arena, "%s/%s.sv",
                                        hardware->naming == &naming_2023 ? "mase2023" : "mase2024",
                                        hardware->library->name);
        mase_derive_lanes(run, node);
        mase_derive_schedule(run->arena, node);
    }
}

static const char *const *control_wires(const struct node *node)
{
    static const char *const of_hls[] = {"start", "done", "idle", "ready", "ce", NULL};
    return str_equal(node->hardware.toolchain.text, "HLS") ? of_hls : NULL;
}

static const struct family rules[] = {
    {check_mase_attributes, PHASE_EDGE_TENSORS, PASS_HARDWARE, .in_any_flow = true},
    {check_mase_relations, PHASE_LANES, PASS_HARDWARE, .in_any_flow = true},
    {check_mase_library_limits, PHASE_LANES, PASS_HARDWARE, .in_any_flow = true},
    {check_mase_name_suffixes, PHASE_ORDER, PASS_HARDWARE},
    {check_mase_emitter, PHASE_ORDER, PASS_HARDWARE},
    {check_mase_2023_common, PHASE_ORDER, PASS_COMMON, .in_any_flow = true, PROFILE_MASE_2023},
    {check_mase_2023_hardware, PHASE_ORDER, PASS_HARDWARE, .in_any_flow = true, PROFILE_MASE_2023},
    {NULL},
};

const struct dialect mase_dialect = {
    .name = "mase",
    .hardware_keys = (const char *const[]){"max_parallelism", "parallelism", "device_id",
                                           "difflogic_args", "verilog_sources", NULL},
    .emitter = {.needs_toolchain = true,
                .suffixes_names = true,
                .copies_inputs = true,
                .leaves_ready_open = true,
                .quantises_operands = true,
                .has_no_scalars = true,
                .fork_advice = "put a node with 'op: df_split' after it",
                .memory_instance = "_source_0",
                .memory_modules = (const char *const[]){"", "_rom", "_source", NULL},
                .control_wires = control_wires},
    .recognises = recognises,
    .derive_modules = derive_modules,
    .rules = rules,
};
