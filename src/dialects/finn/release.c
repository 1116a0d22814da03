#include "dialects/finn/release.h"

#include <strings.h>

#define ONLY_IN_0_10                                                                               \
    "DownSampler_hls StreamingMaxPool_hls ConvolutionInputGenerator_hls FMPadding_hls "
#define ONLY_IN_DEV                                                                                \
    "Requant_hls Requant_rtl FINNLoop ElementwiseAbsDiff_hls ElementwiseAdd_rtl "                  \
    "ElementwiseSub_rtl ElementwiseMul_rtl "
#define ONLY_IN_PLUS                                                                               \
    "ScaledDotProductAttention_hls SplitMultiHeads_hls MergeMultiHeads_hls ReplicateStream_hls "   \
    "Reshape_rtl Squeeze_hls Unsqueeze_hls StreamingFIFO_hls "

static const struct {
    const char *title, *names;
    const char *operators_lacked, *attributes_lacked;
} releases[] = {
    [RELEASE_UNKNOWN] = {NULL, "", "", ""},
    [RELEASE_0_10] = {"FINN v0.10", "0.10 0.10.1 v0.10 v0.10.1",
                      ONLY_IN_DEV ONLY_IN_PLUS
                      "StreamingSplit_hls Crop_hls HWSoftmax_hls LayerNorm_hls LayerNorm_rtl "
                      "InnerShuffle_rtl OuterShuffle_hls",
                      "pumpedMemory pumpedCompute dynamic_input mlo_max_iter cpp_interface "
                      "hls_style fifo_id inFIFODepth outFIFODepth impl_style"},
    [RELEASE_DEV] = {"FINN's development branch", "dev",
                     ONLY_IN_0_10 ONLY_IN_PLUS
                     "AddStreams_hls ChannelwiseOp_hls StreamingEltwise_hls",
                     "fifo_id inFIFODepth outFIFODepth impl_style"},
    [RELEASE_PLUS] = {"finn-plus", "plus finn-plus", ONLY_IN_0_10 ONLY_IN_DEV,
                      "mlo_max_iter inFIFODepth outFIFODepth impl_style"}};

static enum release release_named(const char *name)
{
    for (enum release release = RELEASE_0_10; name && release < COUNT_OF(releases); release++)
        if (str_in_words(name, releases[release].names))
            return release;
    return RELEASE_UNKNOWN;
}

static bool starts_with(const char *part, const char *start)
{
    return strncasecmp(part, start, strlen(start)) == 0;
}

static enum device device_named(const char *part)
{
    static const char *const versal[] = {"xcvc", "xcve", "xcvp",  "xcvm",
                                         "xqvc", "xqvm", "xqrvc", "xcv80"};
    if (!part || !(starts_with(part, "xc") || starts_with(part, "xq") || starts_with(part, "xa")))
        return DEVICE_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(versal); i++)
        if (starts_with(part, versal[i]))
            return DEVICE_VERSAL;
    return part[2] == '7' ? DEVICE_7_SERIES : DEVICE_ULTRASCALE;
}

void finn_check_target(struct guard *guard, const struct model *model)
{
    const struct build_target *target = &model->target;
    if (target->release && !release_named(target->release))
        guard_fail(guard, "unknown release '%s'; use 0.10, dev or plus", target->release);
    if (target->part && !device_named(target->part))
        guard_fail(guard, "unknown part '%s'; name the device, such as xc7z020clg400-1",
                   target->part);
}

enum release finn_release(const struct graph *graph)
{
    return release_named(graph->model->target.release);
}

enum device finn_device(const struct graph *graph)
{
    return device_named(graph->model->target.part);
}

const char *release_title(enum release release)
{
    return releases[release].title;
}

bool release_lacks_operator(enum release release, const char *op_type)
{
    return str_in_words(op_type, releases[release].operators_lacked) ||
           (release == RELEASE_0_10 && str_after(op_type, "Elementwise"));
}

bool release_lacks_attribute(enum release release, const struct node *node, const char *name)
{
    if (layer_is(node, LAYER_FIFO) && str_equal(name, "impl_style"))
        return false;
    return str_in_words(name, releases[release].attributes_lacked) ||
           (release && layer_form(node) == FORM_RTL &&
            str_in_words(name, "cpp_interface hls_style"));
}
