/* Keys that a mapping should not have. */
#include "read/native/fields.h"

const char *home_of_key(const char *key)
{
    static const struct {
        const char *keys, *home;
    } homes[] = {
        {"flow subgraphs modules", "at the top of the file"},
        {"common hardware", "directly under a node, beside its 'name'"},
        {"op mase_op args results", "under a node's 'common'"},
        {"is_implicit module toolchain instance verilog_parameters verilog_param interface "
         "interface_parameters dependence_files stream black_box output_depth tied",
         "under a node's 'hardware'"},
        {"fifo_depth initial_beats lanes storage protocol port valid ready",
         "under a port's name in 'hardware.interface'"},
        {"lookahead holds cycles", "under 'hardware.stream'"},
        {"from from_result precision signed", "in an arg or a result"},
        {"range", "in the result of a placeholder"},
        {"overflow", "under a node's 'common.args'"},
        {"input_ranges target_cycles", "in hwgate.yaml"}};
    for (size_t i = 0; i < COUNT_OF(homes); i++)
        if (str_in_words(key, homes[i].keys))
            return homes[i].home;
    return NULL;
}

void field_report_misplaced(struct native_reader *r, const struct tree *key)
{
    finding_help(REPORT(r, RULE_MISPLACED_KEY, r->node, key->loc,
                        "'%s' in %s is at the wrong level", key->text, reader_subject(r)),
                 "it would be ignored there; it belongs %s", home_of_key(key->text));
}

bool field_check_key(struct native_reader *r, const struct tree *key, const char *const *known,
                     enum severity severity)
{
    struct accepted_key *accepted =
        &r->accepted[(key->sketch + (uintptr_t)known / 8) % ACCEPTED_KEYS];
    if (accepted->key == key->text && accepted->among == known)
        return accepted->is_known;

    bool is_known = str_in(key->text, known);
    const char *meant = is_known || strlen(key->text) < 3 ? NULL : str_typo_of(key->text, known);
    if (!is_known && home_of_key(key->text)) {
        field_report_misplaced(r, key);
    } else if (meant) {
        struct finding *finding =
            REPORT(r, RULE_MISSPELT_KEY, r->node, key->loc, "unknown key '%s' in %s is ignored",
                   key->text, reader_subject(r));
        finding_offer_key(finding, meant);
        finding->severity = severity;
    } else {
        *accepted = (struct accepted_key){key->text, known, is_known};
        return is_known;
    }
    return true;
}

void fields_check_keys(struct native_reader *r, const struct tree *mapping,
                       const char *const *known)
{
    EACH_PAIR (pair, mapping)
        field_check_key(r, &pair->key, known, SEVERITY_WARNING);
}

void fields_allow_only(struct native_reader *r, const struct tree *mapping,
                       const char *const *known)
{
    EACH_PAIR (pair, mapping)
        if (!field_check_key(r, &pair->key, known, SEVERITY_ERROR))
            finding_help(REPORT(r, RULE_UNKNOWN_KEY, r->node, pair->key.loc,
                                "unknown key '%s' in %s", pair->key.text, reader_subject(r)),
                         "the keys here are %s", str_alternatives(r->arena, known));
}
