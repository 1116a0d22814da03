/* The Defaults of a folding file. FINN sets them on each layer before the layer's own entry. At the
 * first that fails v0.10 stops, and later releases silently skip the rest of that layer. */
#include "dialects/finn/folding/file.h"

#include "dialects/finn/layers/attributes.h"
#include "syntax/yaml_value.h"

enum {
    DEFAULTS_LIMIT = 256 /* each costs a pass over all the layers */
};

/* A value, and the operators that get it. */
struct default_value {
    struct tree_pair setting;
    const struct tree *op_types;
};

struct defaults {
    struct folding *f;
    LIST(struct default_value) values;
    size_t counted;
};

static bool is_text(const struct tree *tree, const char *text)
{
    return tree->kind == TREE_SCALAR && str_equal(tree->text, text);
}

/* FINN asks with Python's `in`, which finds a part of a string but only a whole item of a list. */
static bool reaches(const struct tree *op_types, const char *op_type)
{
    if (op_types->kind == TREE_SCALAR)
        return is_text(op_types, "all") || strstr(op_types->text, op_type);
    for (uint32_t i = 0; op_types->kind == TREE_SEQUENCE && i < op_types->count; i++)
        if (is_text(&op_types->items[i], op_type))
            return true;
    return false;
}

static void report_op_type(const struct folding *f, const struct tree *name)
{
    struct value value = tree_value(f->arena, name);
    struct finding *finding =
        findings_add(f->findings, RULE_FOLDING_UNKNOWN_NODE, name->loc,
                     "%s in Defaults is not a hardware operator", value_text(f->arena, &value));
    struct nearest nearest = {.word = name->kind == TREE_SCALAR ? name->text : ""};
    EACH (layer, f->layers)
        nearest_offer(&nearest, layer->node->op_name.text);
    if (is_text(name, "all"))
        finding_help(finding, "in a list it matches nothing; write \"all\" without the brackets");
    else if (nearest.best)
        finding_help(finding, "did you mean '%s'?", nearest.best);
}

/* A name from another release or stage matches nothing. One for the layer's other form may be there
 * on purpose, and so may any name beside the right one. */
static void check_op_type(const struct folding *f, const struct tree *name,
                          const struct tree *op_types)
{
    const struct finn_layer *kind = name->kind == TREE_SCALAR ? finn_layer_named(name->text) : NULL;
    enum layer_form form = kind ? finn_form_named(kind, name->text) : FORM_UNDECIDED;
    const struct node *meant = NULL;
    EACH (layer, f->layers) {
        const struct node *node = layer->node;
        if ((name == op_types || layer_of(node) == kind) && reaches(op_types, node->op_name.text))
            return;
        if (!kind || layer_of(node) != kind)
            continue;
        enum layer_form own = finn_form_named(kind, node->op_name.text);
        bool are_specialised =
            (form == FORM_HLS || form == FORM_RTL) && (own == FORM_HLS || own == FORM_RTL);
        /* The element-wise operators share a row, as do the shuffles and the old windows. */
        bool may_be_another = kind->kind == LAYER_ELEMENTWISE || kind->kind == LAYER_SHUFFLE ||
                              kind->kind == LAYER_SQUEEZE ||
                              (kind->kind == LAYER_WINDOW && layer_form(node) == FORM_OLD_HLS);
        if (!meant && !are_specialised && !may_be_another)
            meant = node;
    }
    if (!kind)
        report_op_type(f, name);
    else if (meant)
        finding_help(findings_add(f->findings, RULE_FOLDING_UNKNOWN_NODE, name->loc,
                                  "'%s' in Defaults names no layer of the model", name->text),
                     "FINN would leave the entry unused; the nearest name is '%s'",
                     meant->op_name.text);
}

static void count_default(struct defaults *d, struct loc loc)
{
    if (++d->counted > DEFAULTS_LIMIT)
        source_refuse(d->f->arena->guard, d->f->source, loc,
                      "Defaults names more than the limit of %d attributes and operators",
                      DEFAULTS_LIMIT);
}

static void read_pair(struct defaults *d, const struct tree_pair *entry, uint32_t index)
{
    const struct tree *op_types = &entry->value.items[index + 1];
    bool is_list = op_types->kind == TREE_SEQUENCE;
    const struct tree *names = is_list ? op_types->items : op_types;
    for (const struct tree *name = names; name < names + (is_list ? op_types->count : 1); name++) {
        count_default(d, name->loc);
        check_op_type(d->f, name, op_types);
    }
    if (is_text(op_types, "all") && entry->value.count > 2)
        finding_help(findings_add(d->f->findings, RULE_FOLDING_DROPPED, op_types->loc,
                                  "'%s' in Defaults has \"all\" beside other operators",
                                  entry->key.text),
                     "FINN would apply little or none of the file; list the operators");
    else if (index > 0 && d->f->release == RELEASE_0_10)
        finding_help(findings_add(d->f->findings, RULE_FOLDING_DROPPED, op_types->loc,
                                  "FINN v0.10 reads only the first value of '%s' in Defaults",
                                  entry->key.text),
                     "set the others in the layers' own entries");
    PUSH(d->f->arena, d->values,
         (struct default_value){{entry->key, entry->value.items[index]}, op_types});
}

/* Each entry is a flat list: a value, the operators that get it, another value, and so on. */
static void read_defaults(struct defaults *d, const struct tree *defaults)
{
    EACH_PAIR (entry, defaults) {
        const struct tree *list = &entry->value;
        if (list->kind != TREE_SEQUENCE || list->count % 2 != 0) {
            folding_report_shape(d->f, entry,
                                 "a list of a value and then its operators or \"all\"");
            continue;
        }
        count_default(d, entry->key.loc);
        if (!folding_check_default(d->f, &entry->key))
            continue;
        for (uint32_t i = 0; i < list->count; i += 2)
            read_pair(d, entry, i);
    }
}

static bool entry_changes(const struct folding *f, const struct node *node, const struct tree *own)
{
    EACH_PAIR (setting, own) {
        const struct setting *stated = settings_find(&node->hardware.parameters, setting->key.text);
        struct value value = tree_value(f->arena, &setting->value);
        if (!stated || !value_equal(&stated->value, &value))
            return true;
    }
    return false;
}

/* Whether the layer would have got anything more, had this default not failed. */
static bool drops_settings(const struct defaults *d, const struct default_value *failed,
                           const struct node *node, const struct tree *own)
{
    for (const struct default_value *later = failed + 1; later < d->values.items + d->values.count;
         later++)
        if (reaches(later->op_types, node->op_name.text) &&
            layer_has_attribute(d->f, node, later->setting.key.text))
            return true;
    return own && own->kind == TREE_MAPPING && entry_changes(d->f, node, own);
}

/* The finding is for the first layer that the default harms, or else for one that lacks it. */
static void report_lack(const struct defaults *d, const struct default_value *value,
                        const struct node *node, bool is_in_model, bool drops)
{
    const struct folding *f = d->f;
    struct finding *finding =
        node_report(f->findings, RULE_FOLDING_DROPPED, is_in_model ? node : NULL,
                    value->op_types->loc, "Defaults sets %s on '%s', which has no such attribute",
                    value->setting.key.text, node->label);
    finding_help(finding, "%s; list only the operators that have it",
                 f->release == RELEASE_0_10 ? "FINN v0.10 stops there"
                 : drops ? "FINN then skips that layer's other settings, or in v0.10 stops"
                         : "FINN v0.10 stops there, though later releases go on");
    if (!drops && !(f->release == RELEASE_0_10 && is_in_model))
        finding->severity = SEVERITY_WARNING;
}

/* v0.10 stops at the FIFOs too, but only in a build that takes their depths from the file. */
static void check_reach_of_fifos(const struct folding *f, const struct default_value *value)
{
    struct node fifo;
    if (!folding_stand_in(f, "StreamingFIFO_rtl_0", &fifo) || !folding_awaits(f, &fifo) ||
        !reaches(value->op_types, fifo.op_name.text) ||
        layer_has_attribute(f, &fifo, value->setting.key.text))
        return;
    struct finding *finding =
        findings_add(f->findings, RULE_FOLDING_DROPPED, value->op_types->loc,
                     "Defaults sets %s on the FIFOs that are to come, which have no such attribute",
                     value->setting.key.text);
    finding->severity = SEVERITY_WARNING;
    finding_help(
        finding,
        "without auto_fifo_depths FINN v0.10 stops there; list only the operators that have it");
}

static void check_reach(const struct defaults *d, const struct default_value *value,
                        const struct tree *root)
{
    const struct folding *f = d->f;
    const char *name = value->setting.key.text;
    const struct node *unharmed = NULL;
    EACH (layer, f->layers) {
        const struct node *node = layer->node;
        if (!reaches(value->op_types, node->op_name.text) || layer_has_attribute(f, node, name))
            continue;
        if (!is_text(value->op_types, "all")) {
            folding_check_name(f, node, &value->setting.key);
            return;
        }
        const struct tree *own = map_get(&f->entries, layer->key);
        if (drops_settings(d, value, node, own)) {
            report_lack(d, value, node, true, true);
            return;
        }
        unharmed = unharmed ? unharmed : node;
    }
    /* The file is applied again to the FIFOs, if it has their depths. */
    EACH_PAIR (entry, root) {
        struct node stand_in;
        if (folding_stand_in(f, entry->key.text, &stand_in) && folding_awaits(f, &stand_in) &&
            reaches(value->op_types, stand_in.op_name.text) &&
            !layer_has_attribute(f, &stand_in, name)) {
            report_lack(d, value, &stand_in, false, true);
            return;
        }
    }
    if (unharmed && (f->release == RELEASE_UNKNOWN || f->release == RELEASE_0_10))
        report_lack(d, value, unharmed, true, false);
    else if (f->release == RELEASE_0_10)
        check_reach_of_fifos(f, value);
}

/* A value that the layer's own entry overwrites must be sound too, or FINN never gets that far. */
static void apply_default(const struct folding *f, const struct default_value *value)
{
    const struct tree_pair *setting = &value->setting;
    struct value given = tree_value(f->arena, &setting->value);
    EACH (layer, f->layers) {
        struct node *node = layer->node;
        if (!reaches(value->op_types, node->op_name.text) ||
            !layer_has_attribute(f, node, setting->key.text))
            continue;
        const char *expected =
            attribute_expects(f->arena, node, f->release, setting->key.text, &given);
        if (expected) {
            folding_report_value(f, node, setting, expected);
            return; /* it would fail in the same way for the others */
        }
        if (!folding_set(f, node, setting))
            return;
    }
}

void folding_apply_defaults(struct folding *f, const struct tree *root)
{
    const struct tree_pair *entry = tree_find(root, "Defaults");
    if (!entry && f->release == RELEASE_0_10)
        finding_help(findings_add(f->findings, RULE_MISSING_FIELD, root->loc,
                                  "the folding file has no 'Defaults', which FINN v0.10 needs"),
                     "add \"Defaults\": {}");
    if (!entry || entry->value.kind != TREE_MAPPING)
        return;
    struct defaults d = {f};
    read_defaults(&d, &entry->value);
    EACH (value, d.values)
        check_reach(&d, value, root);
    EACH (value, d.values)
        apply_default(f, value);
}
