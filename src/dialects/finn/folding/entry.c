/* One attribute of a folding file: whether a layer has it, and setting it. */
#include "dialects/finn/folding/file.h"

#include "read/values.h"
#include "syntax/yaml_value.h"

enum {
    DEEPEST_SHIFT_REGISTER = 256 /* FINN's choice, when it splits a FIFO */
};

static const char common_attributes[] =
    "backend preferred_impl_style code_gen_dir_cppsim code_gen_dir_ipgen executable_path "
    "ipgen_path ip_path ip_vlnv exec_mode cycles_rtlsim cycles_estimate rtlsim_trace res_estimate "
    "res_hls res_synth rtlsim_so slr mem_port partition_id device_id inFIFODepths outFIFODepths "
    "inFIFODepth outFIFODepth output_hook io_chrc_in io_chrc_out io_chrc_period io_chrc_pads_in "
    "io_chrc_pads_out mlo_max_iter cpp_interface hls_style gen_top_module";

static bool kind_has_attribute(const struct finn_layer *layer, bool as_hls, bool as_rtl,
                               const char *name)
{
    return str_in_words(name, layer->attributes) || str_in_words(name, common_attributes) ||
           (as_hls && str_in_words(name, layer->hls_attributes)) ||
           (as_rtl && str_in_words(name, layer->rtl_attributes));
}

bool layer_has_attribute(const struct folding *f, const struct node *node, const char *name)
{
    enum layer_form form = layer_form(node);
    if (release_lacks_attribute(f->release, node, name))
        return false;
    /* One that the node already has may come from a fork of FINN. */
    return (!f->release && settings_find(&node->hardware.parameters, name)) ||
           kind_has_attribute(layer_of(node), form != FORM_RTL,
                              form == FORM_RTL || form == FORM_UNDECIDED, name);
}

static void offer_words(struct arena *arena, struct nearest *nearest, const char *words)
{
    while (*words) {
        size_t size = strcspn(words, " ");
        nearest_offer(nearest, str_copy(arena, words, size));
        words += size + (words[size] == ' ');
    }
}

static void offer_attributes(struct arena *arena, struct nearest *nearest,
                             const struct finn_layer *layer)
{
    offer_words(arena, nearest, layer->attributes);
    offer_words(arena, nearest, layer->hls_attributes);
    offer_words(arena, nearest, layer->rtl_attributes);
}

/* NULL for a stand-in. */
static const struct node *subject_of(const struct node *node)
{
    return node->position == NO_POSITION ? NULL : node;
}

bool folding_check_name(const struct folding *f, const struct node *node, const struct tree *name)
{
    if (layer_has_attribute(f, node, name->text))
        return true;
    struct finding *finding =
        node_report(f->findings, RULE_FOLDING_UNKNOWN_ATTRIBUTE, subject_of(node), name->loc,
                    "'%s' has no attribute '%s'", node->label, name->text);
    struct nearest nearest = {.word = name->text};
    offer_attributes(f->arena, &nearest, layer_of(node));
    offer_words(f->arena, &nearest, common_attributes);
    if (release_lacks_attribute(f->release, node, name->text))
        finding_help(finding, "it has none in %s", release_title(f->release));
    else if (str_equal(nearest.best, name->text))
        finding_help(finding, "only the layer's %s form has it",
                     layer_form(node) == FORM_RTL ? "HLS" : "RTL");
    else
        finding_help(nearest_typo(&nearest) ? edit_text(finding, name->loc, nearest.best) : finding,
                     "the nearest is '%s'", nearest.best);
    return false;
}

bool folding_check_default(const struct folding *f, const struct tree *name)
{
    for (enum layer_kind kind = 0; kind < LAYER_COUNT; kind++)
        if (kind_has_attribute(finn_layer_of_kind(kind), true, true, name->text))
            return true;
    EACH_NODE (node, f->graph)
        if (settings_find(&node->hardware.parameters, name->text))
            return true;

    struct nearest nearest = {.word = name->text};
    for (enum layer_kind kind = 0; kind < LAYER_COUNT; kind++)
        offer_attributes(f->arena, &nearest, finn_layer_of_kind(kind));
    offer_words(f->arena, &nearest, common_attributes);
    finding_help(findings_add(f->findings, RULE_FOLDING_UNKNOWN_ATTRIBUTE, name->loc,
                              "no layer has an attribute '%s'", name->text),
                 "the nearest is '%s'", nearest.best);
    return false;
}

static void set(struct arena *arena, struct node *node, const char *name, struct value value,
                const struct tree_pair *place)
{
    node_set_parameter(arena, node,
                       (struct setting){name, value, place->key.loc, place->value.loc});
}

void folding_report_value(const struct folding *f, const struct node *node,
                          const struct tree_pair *setting, const char *expected)
{
    struct value value = tree_value(f->arena, &setting->value);
    const char *quote = setting->value.quoted && value.kind != VALUE_STRING ? "\"" : "";
    finding_help(node_report(f->findings, RULE_INVALID_PARAMETER, subject_of(node),
                             setting->value.loc, "'%s' sets %s to %s%s%s", node->label,
                             setting->key.text, quote, value_text(f->arena, &value), quote),
                 "it must be %s", expected);
}

/* Other files may write 4 as "4" or 4.0. To FINN those are a string and a float. */
static bool has_disguised_integer(const struct folding *f, const struct tree *tree)
{
    bool is_list = tree->kind == TREE_SEQUENCE;
    const struct tree *items = is_list ? tree->items : tree;
    for (const struct tree *item = items; item < items + (is_list ? tree->count : 1); item++) {
        struct value value = tree_value(f->arena, item);
        if (value_is_number(&value) && (item->quoted || strchr(item->text, '.')))
            return true;
    }
    return false;
}

/* What the value must be, or NULL if its form is right. The layer's rules look at its size. */
static const char *expected_form(const struct folding *f, const struct node *node,
                                 const struct tree_pair *setting)
{
    const char *name = setting->key.text;
    const struct setting *stated = settings_find(&node->hardware.parameters, name);
    bool is_list = setting->value.kind == TREE_SEQUENCE;
    if (stated && stated->value.kind == VALUE_LIST && !is_list)
        return "a list";
    if (str_in_words(name, "epsilon DequantSoftmax") || str_after(name, "BiasAct") ||
        !has_disguised_integer(f, &setting->value))
        return NULL;
    return is_list ? "a list of integers, with no quotes or points, or FINN refuses it"
                   : "an integer, with no quotes or point, or FINN refuses it";
}

bool folding_set(const struct folding *f, struct node *node, const struct tree_pair *setting)
{
    if (!folding_check_name(f, node, &setting->key))
        return false;
    struct arena *arena = f->arena;
    const char *expected = expected_form(f, node, setting);
    set(arena, node, setting->key.text, tree_value(arena, &setting->value), setting);
    if (expected) {
        folding_report_value(f, node, setting, expected);
        settings_find(&node->hardware.parameters, setting->key.text)->rejected = true;
        return false;
    }
    if (str_equal(setting->key.text, "depth") && layer_integer(node, "depth", UNKNOWN) == 0)
        set(arena, node, FOLDED_AWAY, value_of_integer(arena, 1), setting);
    return true;
}

/* Powers of two, the largest first, as FINN would cut it. The last piece takes what is left. */
static void share_depth(struct arena *arena, const struct pieces *pieces, int64_t depth,
                        const struct tree_pair *place)
{
    for (size_t i = 0; i < pieces->count; i++) {
        int64_t later = (int64_t)(pieces->count - 1 - i), share = SHALLOWEST_FIFO;
        while (share < DEEPEST_VIVADO_FIFO && share * 2 <= depth - later * SHALLOWEST_FIFO)
            share *= 2;
        if (!later)
            share = larger_of(depth, SHALLOWEST_FIFO);
        depth -= share;
        const char *style = later && share > DEEPEST_SHIFT_REGISTER ? "vivado" : "rtl";
        set(arena, pieces->items[i], "depth", value_of_integer(arena, share), place);
        set(arena, pieces->items[i], "impl_style", value_of_string(style), place);
    }
}

void folding_set_on_fifos(const struct folding *f, const struct pieces *pieces,
                          const struct tree_pair *setting)
{
    struct value value = tree_value(f->arena, &setting->value);
    if (str_equal(setting->key.text, "depth") && value.kind == VALUE_INTEGER &&
        value.integer >= SHALLOWEST_FIFO) {
        int64_t total = 0;
        EACH (piece, *pieces)
            total = count_add(total, layer_integer(*piece, "depth", UNKNOWN));
        if (total != value.integer)
            share_depth(f->arena, pieces, value.integer, setting);
    } else if (str_equal(setting->key.text, "depth") && value.kind == VALUE_INTEGER &&
               value.integer == 0) {
        EACH (piece, *pieces)
            folding_set(f, *piece, setting);
    } else if (str_equal(setting->key.text, "impl_style") && value.kind == VALUE_STRING &&
               str_in_words(value.text, "rtl vivado")) {
        /* Splitting chooses a style for each piece. */
    } else if (folding_set(f, pieces->items[0], setting) &&
               str_equal(setting->key.text, "ram_style")) {
        EACH (piece, *pieces)
            folding_set(f, *piece, setting);
    }
}
