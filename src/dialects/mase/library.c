#include "dialects/mase/library.h"

#include "base/text.h"

/* From src/mase_components of DeepWok/mase at ae4660b1. */
static const struct mase_module modules[] = {
    {{"fixed_linear"}, "linear", MODULE_LINEAR, MODULE_FIXED_POINT},
    {{"mxint_linear"}, "linear", MODULE_LINEAR, MODULE_BLOCK_FORMAT},
    {{"fixed_relu", MODULE_LANE_BY_LANE}, "relu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_leaky_relu", MODULE_LANE_BY_LANE}, "leaky_relu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_selu", MODULE_LANE_BY_LANE}, "selu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_softplus", MODULE_LANE_BY_LANE}, "softplus", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_softsign", MODULE_LANE_BY_LANE}, "softsign", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_tanh", MODULE_LANE_BY_LANE}, "tanh", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_hardshrink", MODULE_LANE_BY_LANE}, "hardshrink", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_hardswish", MODULE_LANE_BY_LANE}, "hardswish", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_softshrink", MODULE_LANE_BY_LANE}, "softshrink", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_silu", MODULE_LANE_BY_LANE}, "silu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_elu", MODULE_LANE_BY_LANE}, "elu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_gelu", MODULE_LANE_BY_LANE}, "gelu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_sigmoid", MODULE_LANE_BY_LANE}, "sigmoid", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_logsigmoid", MODULE_LANE_BY_LANE}, "logsigmoid", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_softmax", MODULE_LANE_BY_LANE}, "softmax", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {{"fixed_adder", MODULE_LANE_BY_LANE | MODULE_STREAMS_SCALARS},
     "add",
     MODULE_ADDER,
     MODULE_FIXED_POINT},
    {{"df_split", MODULE_LANE_BY_LANE}, "df_split fork", MODULE_LANEWISE, MODULE_ANY_FORMAT},
    {{"buffer", MODULE_LANE_BY_LANE | MODULE_COPIES},
     "getitem identity dropout contiguous detach",
     MODULE_BUFFER,
     MODULE_ANY_FORMAT},
    {{"norm", MODULE_IGNORES_WEIGHT},
     "batch_norm batch_norm2d layer_norm group_norm instance_norm2d rms_norm",
     MODULE_NORM,
     MODULE_FIXED_POINT},
    {{"fixed_gqa_wrapper"}, "grouped_query_attention", MODULE_ATTENTION, MODULE_FIXED_POINT},
    {{"fixed_difflogic_flatten", MODULE_TAKES_BITS},
     "flatten reshape view",
     MODULE_BIT_FLATTEN,
     MODULE_BITS},
    {{"fixed_difflogic_logic", MODULE_TAKES_BITS}, "", MODULE_BIT_GATES, MODULE_BITS},
    {{"fixed_difflogic_groupsum", MODULE_TAKES_BITS}, "", MODULE_BIT_SUM, MODULE_BITS},
};

const struct mase_module *mase_module_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (str_equal(modules[i].module.name, name))
            return &modules[i];
    return NULL;
}

const struct mase_module *mase_module_meant(const char *name)
{
    struct nearest nearest = {.word = name};
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        nearest_offer(&nearest, modules[i].module.name);
    return mase_module_named(nearest_typo(&nearest));
}

const struct mase_module *mase_module_for(const char *op_name)
{
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (modules[i].format != MODULE_BITS && str_in_words(op_name, modules[i].ops))
            return &modules[i];
    return NULL;
}

const struct mase_module *mase_module_of(const struct node *node)
{
    uintptr_t offset = (uintptr_t)node->hardware.library - (uintptr_t)modules;
    return offset < sizeof modules ? &modules[offset / sizeof *modules] : NULL;
}
