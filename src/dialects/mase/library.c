#include "dialects/mase/library.h"

#include "base/text.h"

/* From src/mase_components of DeepWok/mase at ae4660b1. */
static const struct library_module modules[] = {
    {"fixed_linear", "linear", MODULE_LINEAR, MODULE_FIXED_POINT},
    {"mxint_linear", "linear", MODULE_LINEAR, MODULE_BLOCK_FORMAT},
    {"fixed_relu", "relu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_leaky_relu", "leaky_relu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_selu", "selu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_softplus", "softplus", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_softsign", "softsign", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_tanh", "tanh", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_hardshrink", "hardshrink", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_hardswish", "hardswish", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_softshrink", "softshrink", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_silu", "silu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_elu", "elu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_gelu", "gelu", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_sigmoid", "sigmoid", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_logsigmoid", "logsigmoid", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_softmax", "softmax", MODULE_LANEWISE, MODULE_FIXED_POINT},
    {"fixed_adder", "add", MODULE_ADDER, MODULE_FIXED_POINT},
    {"df_split", "df_split fork", MODULE_LANEWISE, MODULE_ANY_FORMAT},
    {"buffer", "getitem identity dropout contiguous detach", MODULE_BUFFER, MODULE_ANY_FORMAT},
    {"norm", "batch_norm batch_norm2d layer_norm group_norm instance_norm2d rms_norm", MODULE_NORM,
     MODULE_FIXED_POINT},
    {"fixed_gqa_wrapper", "grouped_query_attention", MODULE_ATTENTION, MODULE_FIXED_POINT},
    {"fixed_difflogic_flatten", "flatten reshape view", MODULE_BIT_FLATTEN, MODULE_BITS},
    {"fixed_difflogic_logic", "", MODULE_BIT_GATES, MODULE_BITS},
    {"fixed_difflogic_groupsum", "", MODULE_BIT_SUM, MODULE_BITS},
};

const struct library_module *library_module_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (str_equal(modules[i].name, name))
            return &modules[i];
    return NULL;
}

const struct library_module *library_module_meant(const char *name)
{
    struct nearest nearest = {.word = name};
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        nearest_offer(&nearest, modules[i].name);
    return library_module_named(nearest_typo(&nearest));
}

const struct library_module *library_module_for(const char *op_name)
{
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        if (modules[i].format != MODULE_BITS && str_in_words(op_name, modules[i].ops))
            return &modules[i];
    return NULL;
}
