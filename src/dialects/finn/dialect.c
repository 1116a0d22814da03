#include "dialects/finn/dialect.h"

#include "dialects/finn/constants.h"
#include "dialects/finn/datatype.h"
#include "dialects/finn/derive.h"
#include "dialects/finn/fold/fold.h"
#include "dialects/finn/folding/folding.h"
#include "dialects/finn/generated/generated.h"
#include "dialects/finn/layer.h"
#include "dialects/finn/rules/families.h"

/* An operator that this release of hwgate does not know is hardware too, if FINN marks it so. */
static const char *onnx_hardware(const char *domain, const char *op_type, const char *backend)
{
    const struct finn_layer *layer = finn_layer_named(op_type);
    if (!str_equal(backend, "fpgadataflow") && !(layer && str_after(domain, "finn")))
        return NULL;
    return layer ? layer->op : "";
}

static void identify(struct findings *findings, struct model *model)
{
    model->is_stitched |= stitched_project(model) != NULL;
    finn_find_layers(findings->arena, model);
    EACH (graph, model->graphs)
        EACH_NODE (node, *graph)
            if (layer_of(node))
                finn_measure_constants(findings->arena, *graph, node);
}

static const struct family rules[] = {
    {check_finn_annotations, PHASE_EDGE_TENSORS, PASS_COMMON},
    {check_finn_streams, PHASE_ORDER, PASS_HARDWARE},
    {check_finn_ranges, PHASE_ORDER, PASS_HARDWARE},
    {check_finn_limits, PHASE_ORDER, PASS_HARDWARE},
    {check_finn_readiness, PHASE_ORDER, PASS_HARDWARE},
    {NULL},
};

const struct dialect finn_dialect = {
    .name = "finn",
    .emitter = {.generates_modules = true,
                .leaves_ready_open = true,
                .values_of = finn_type_range,
                .fork_advice = "run InferDuplicateStreamsLayer"},
    .onnx_hardware = onnx_hardware,
    .identify = identify,
    .apply_folding = finn_apply_folding,
    .derive = finn_derive,
    .check_generated = finn_check_generated,
    .fold = finn_fold,
    .folding_keys = finn_folding_keys,
    .rules = rules,
};
