#include "dialects/finn/layers/attributes.h"
#include "ir/edits.h"

/* The first row that fits a layer applies. */
static const struct choice {
    const char *name;
    enum layer_kind kind; /* LAYER_COUNT for any */
    const char *values[8];
} choices[] = {
    {"mem_mode", LAYER_LOOKUP, {"internal_embedded", "external", "const"}},
    {"mem_mode",
     LAYER_THRESHOLDING,
     {"internal_embedded", "internal_decoupled", "const", "decoupled"}},
    {"mem_mode", LAYER_ELEMENTWISE, {"internal_embedded", "internal_decoupled"}},
    {"mem_mode",
     LAYER_COUNT,
     {"internal_embedded", "internal_decoupled", "external", "const", "decoupled"}},
    {"ram_style", LAYER_THRESHOLDING, {"block", "distributed"}},
    {"ram_style", LAYER_CHANNELWISE, {"block", "distributed"}},
    {"ram_style", LAYER_COUNT, {"auto", "block", "distributed", "ultra"}},
    {"ram_style_thresholds", LAYER_COUNT, {"auto", "block", "distributed"}},
    {"resType",
     LAYER_COUNT,
     {"auto", "lut", "dsp", "ap_resource_lut()", "ap_resource_dsp()", "ap_resource_dflt()"}},
    {"impl_style", LAYER_FIFO, {"rtl", "vivado", "virtual"}},
    {"impl_style", LAYER_CONVERTER, {"hls", "vivado"}},
    {"preferred_impl_style", LAYER_COUNT, {"hls", "rtl", ""}},
    {"exec_mode", LAYER_COUNT, {"cppsim", "rtlsim", "python", ""}},
    {"cpp_interface", LAYER_COUNT, {"packed", "hls_vector"}},
    {"hls_style", LAYER_COUNT, {"ifm_aware", "freerunning"}},
    {"Function", LAYER_POOL, {"MaxPool", "QuantAvgPool", "AvgPool", "AccPool"}},
    {"mask_mode", LAYER_ATTENTION, {"none", "input", "const", "causal"}},
    {"mac_resource", LAYER_ATTENTION, {"auto", "lut", "dsp"}},
    {"ram_style_mask", LAYER_ATTENTION, {"auto", "block", "distributed"}},
    {"eltwiseOp", LAYER_ELTWISE, {"Add", "Sub", "AbsDiff"}},
    {"Func", LAYER_CHANNELWISE, {"cmp_le", "cmp_ge", "add", "mul"}},
    {"direction", LAYER_DMA, {"in", "out"}},
    {"direction", LAYER_ELEMENTWISE, {"LEFT", "RIGHT"}},
    {"burstMode", LAYER_DMA, {"wrap", "increment"}},
    {"Direction", LAYER_LAST_MARKER, {"in", "out"}},
    {"Protocol", LAYER_LAST_MARKER, {"external", "internal"}},
    {"lhs_style", LAYER_ELEMENTWISE, {"input", "const"}},
    {"rhs_style", LAYER_ELEMENTWISE, {"input", "const"}},
};

static const char flags[] = "noActivation binaryXnorMode runtime_writeable_weights depthwise "
                            "parallel_window pumpedMemory pumpedCompute dynamic_input CeilMode "
                            "depth_monitor dynamic_mode narrow deep_pipeline uniform_thres";

/* Those that no describer reads as a count. */
static const char integers[] =
    "is1D is1D_unitx M Size ActVal AccumBits depth_trigger_bram depth_trigger_uram slr "
    "partition_id device_id intfWidth iteration mlo_max_iter fifo_id DynIters ElemWidth "
    "words_per_frame items_per_word original_simd packed squeezed";

void attribute_report_invalid(struct layer_reader *r, const struct setting *setting,
                              const char *expected)
{
    finding_help(LAYER_REPORT(r, RULE_INVALID_PARAMETER, setting->loc, "'%s' sets %s to %s",
                              r->node->label, setting->name, value_text(r->arena, &setting->value)),
                 "it must be %s", expected);
    attribute_reject(r, setting);
}

const struct setting *attribute_required(struct layer_reader *r, const char *name)
{
    struct node *node = r->node;
    if (attribute_is_given(r, name))
        return layer_setting(node, name);
    finding_help(LAYER_REPORT(r, RULE_MISSING_PARAMETER, node->name.loc, "'%s' has no %s",
                              node->label, name),
                 "FINN needs it on every %s", node->op_name.text);
    node_set_parameter(r->arena, node,
                       (struct setting){.name = name, .loc = node->name.loc, .rejected = true});
    return NULL;
}

static bool is_count(const struct value *value, int64_t least)
{
    return value->kind == VALUE_INTEGER && value->integer >= least && !value->opens;
}

static int64_t count_of(struct layer_reader *r, const struct setting *setting, int64_t least)
{
    if (setting && is_count(&setting->value, least))
        return setting->value.integer;
    if (setting)
        attribute_report_invalid(
            r, setting, str_format(r->arena, "a whole number, %" PRId64 " or more", least));
    return UNKNOWN;
}

int64_t attribute_count(struct layer_reader *r, const char *name)
{
    return count_of(r, attribute_required(r, name), 1);
}

int64_t attribute_count_or(struct layer_reader *r, const char *name, int64_t least,
                           int64_t fallback)
{
    return attribute_is_given(r, name) ? count_of(r, layer_setting(r->node, name), least)
                                       : fallback;
}

struct dims attribute_dims(struct layer_reader *r, const char *name, int64_t least)
{
    const struct setting *setting = attribute_required(r, name);
    struct dims dims = {.is_unknown = !setting};
    if (!setting)
        return dims;
    bool is_list = setting->value.kind == VALUE_LIST;
    const struct value *items = is_list ? setting->value.items : &setting->value;
    for (uint32_t i = 0; i < (is_list ? setting->value.count : 1); i++)
        dims = dims_with(dims, is_count(&items[i], least) ? items[i].integer : UNKNOWN);
    if (dims.is_unknown)
        attribute_report_invalid(
            r, setting,
            str_format(r->arena, "a list of up to %d whole numbers, each %" PRId64 " or more",
                       MAX_RANK, least));
    return dims;
}

struct dims attribute_vectors(struct layer_reader *r)
{
    return attribute_is_given(r, "numInputVectors") ? attribute_dims(r, "numInputVectors", 1)
                                                    : dims_with((struct dims){0}, 1);
}

struct plane attribute_plane(struct layer_reader *r, const char *name)
{
    struct dims dims = attribute_dims(r, name, 1);
    if (!dims.is_unknown && (dims.rank == 1 || dims.rank == 2))
        return (struct plane){dims.at[0], dims.at[dims.rank - 1]};
    if (!dims.is_unknown)
        attribute_report_invalid(r, layer_setting(r->node, name), "[height, width]");
    return (struct plane){UNKNOWN, UNKNOWN};
}

static struct typed type_of(struct layer_reader *r, const struct setting *setting,
                            const struct value *value)
{
    struct format format = {0};
    if (value->kind == VALUE_STRING)
        format = finn_type_named(r->arena, value->text);
    if (format.kind == FORMAT_UNKNOWN) {
        finding_help(LAYER_REPORT(r, RULE_UNKNOWN_TYPE, setting->loc,
                                  "'%s' sets %s to %s, which is not a FINN datatype",
                                  r->node->label, setting->name, value_text(r->arena, value)),
                     "use INTn, UINTn, BINARY, BIPOLAR, TERNARY, FIXED<w,i>, FLOAT16 or FLOAT32");
        attribute_reject(r, setting);
    }
    format.loc = format.name_loc = setting->loc;
    return (struct typed){format, setting->name};
}

struct typed attribute_type(struct layer_reader *r, const char *name)
{
    const struct setting *setting = attribute_required(r, name);
    return setting ? type_of(r, setting, &setting->value) : (struct typed){.key = name};
}

struct typed attribute_type_at(struct layer_reader *r, const char *name, size_t index)
{
    const struct setting *setting = attribute_required(r, name);
    if (setting && setting->value.kind == VALUE_LIST && index < setting->value.count)
        return (struct typed){type_of(r, setting, &setting->value.items[index]).format,
                              str_format(r->arena, "%s[%zu]", name, index)};
    if (setting)
        attribute_report_invalid(r, setting, "a list with a datatype for each input");
    return (struct typed){.key = name};
}

struct lanes attribute_folding(struct layer_reader *r, const char *name, int64_t size,
                               const char *size_name)
{
    /* The layers that can do without it take one lane. */
    bool may_be_absent = !layer_is(r->node, LAYER_MVAU) && !layer_is(r->node, LAYER_WINDOW) &&
                         (str_equal(name, "SIMD") || layer_is(r->node, LAYER_ELEMENTWISE) ||
                          layer_is(r->node, LAYER_REQUANT) || layer_is(r->node, LAYER_RESHAPE) ||
                          layer_is(r->node, LAYER_SQUEEZE));
    if (may_be_absent && !attribute_is_given(r, name))
        node_set_parameter(
            r->arena, r->node,
            (struct setting){.name = name,
                             .value = {.kind = VALUE_INTEGER, .text = "1", .integer = 1},
                             .loc = r->node->name.loc});
    int64_t lanes = attribute_count(r, name);
    const struct setting *setting = layer_setting(r->node, name);
    if (lanes == UNKNOWN || size == UNKNOWN || size % lanes == 0)
        return (struct lanes){lanes, setting};

    struct divisors nearest = nearest_divisors(size, lanes);
    struct finding *finding =
        LAYER_REPORT(r, RULE_INDIVISIBLE_LANES, setting->loc,
                     "'%s' sets %s to %" PRId64 ", which does not divide %s = %" PRId64,
                     r->node->label, name, lanes, size_name, size);
    finding_help(edit_count(finding, r->node, name, nearest.above ? nearest.above : nearest.below),
                 "use %s = %" PRId64 "%s", name, nearest.below,
                 nearest.above ? str_format(r->arena, " or %" PRId64, nearest.above) : "");
    attribute_reject(r, setting);
    return (struct lanes){UNKNOWN};
}

/* v0.10 renamed two of the memory modes, and no release takes the names of the other side. */
static bool is_of_other_release(const struct node *node, enum release release, const char *name,
                                const char *word)
{
    enum layer_form form = layer_form(node);
    if (str_equal(name, "mem_mode") && (form != FORM_UNDECIDED || release))
        return str_in_words(word, form == FORM_OLD_HLS ? "internal_embedded internal_decoupled"
                                                       : "const decoupled");
    return release && (strchr(word, '(') || (release != RELEASE_PLUS &&
                                             str_in_words(word, "virtual AvgPool AccPool python")));
}

static bool is_list_of_depths(const struct value *value)
{
    for (uint32_t i = 0; value->kind == VALUE_LIST && i < value->count; i++)
        if (!is_count(&value->items[i], 0))
            return false;
    return value->kind == VALUE_LIST;
}

static const char *expected_choice(struct arena *arena, const struct node *node,
                                   enum release release, const struct choice *choice,
                                   const struct value *value)
{
    if (value->kind == VALUE_STRING && str_in(value->text, choice->values) &&
        !is_of_other_release(node, release, choice->name, value->text))
        return NULL;
    /* Offer today's spellings, not the old ones that are accepted too. */
    const char *current[COUNT_OF(choice->values)] = {0};
    for (size_t i = 0, count = 0; choice->values[i]; i++)
        if (*choice->values[i] &&
            !is_of_other_release(node, release ? release : RELEASE_DEV, choice->name,
                                 choice->values[i]) &&
            !strchr(choice->values[i], '('))
            current[count++] = choice->values[i];
    return str_alternatives(arena, current);
}

const char *attribute_expects(struct arena *arena, const struct node *node, enum release release,
                              const char *name, const struct value *value)
{
    if (str_in_words(name, flags))
        return value_is_number(value) && value->integer >= 0 && value->integer <= 1 ? NULL
                                                                                    : "0 or 1";
    if (str_in_words(name, integers))
        return value_is_number(value) ? NULL : "a whole number";
    if (str_in_words(name, "inFIFODepths outFIFODepths"))
        return is_list_of_depths(value) ? NULL : "a list, with a depth for each port";
    for (const struct choice *choice = choices; choice < choices + COUNT_OF(choices); choice++)
        if (str_equal(choice->name, name) &&
            (choice->kind == LAYER_COUNT || layer_is(node, choice->kind)))
            return expected_choice(arena, node, release, choice, value);
    return NULL;
}

void attributes_check_choices(struct layer_reader *r)
{
    enum release release = finn_release(r->graph);
    EACH_PARAMETER (setting, r->node) {
        const char *expected =
            attribute_expects(r->arena, r->node, release, setting->name, &setting->value);
        /* No hardware is made from these, but FINN skips what follows one in a folding file. */
        bool is_unread =
            !setting->loc.file &&
            str_in_words(setting->name, "exec_mode cpp_interface hls_style uniform_thres");
        if (expected && !setting->rejected && !is_unread)
            attribute_report_invalid(r, setting, expected);
    }
}

void attributes_check_presence(struct layer_reader *r)
{
    static const char *const required[LAYER_COUNT][3] = {
        [LAYER_THRESHOLDING] = {"weightDataType", "numSteps"},
        [LAYER_WINDOW] = {"Dilation", "OFMDim"},
        [LAYER_DUPLICATE] = {"NumOutputStreams"},
        [LAYER_POOL] = {"Function"},
        [LAYER_ELTWISE] = {"eltwiseOp"},
        [LAYER_SPLIT] = {"SIMD"},
        [LAYER_LAYER_NORM] = {"SIMD", "epsilon"},
        [LAYER_FIFO] = {"normal_shape"}};
    for (const char *const *name = required[layer_of(r->node)->kind];
         finn_release(r->graph) && *name; name++)
        attribute_required(r, *name);
}

struct dims dims_with(struct dims dims, int64_t size)
{
    if (size < 0 || dims.rank == MAX_RANK)
        dims.is_unknown = true;
    else
        dims.at[dims.rank++] = size;
    return dims;
}

int64_t dims_last(const struct dims *dims)
{
    if (dims->is_unknown)
        return UNKNOWN;
    return dims->rank ? dims->at[dims->rank - 1] : 1;
}

int64_t dims_count(const struct dims *dims)
{
    int64_t count = dims->is_unknown ? UNKNOWN : 1;
    for (uint32_t i = 0; i < dims->rank; i++)
        count = count_mul(count, dims->at[i]);
    return count;
}
