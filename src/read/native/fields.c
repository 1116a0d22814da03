#include "read/native/fields.h"

enum {
    LONGEST_SHARED_LIST = 8
};

const char *reader_subject(struct native_reader *r)
{
    if (r->module_name)
        return str_format(r->arena, "the module '%s'", r->module_name);
    return r->node ? str_format(r->arena, "'%s'", r->node->label) : "the graph";
}

const struct tree_pair *field_of_two(struct native_reader *r, const struct tree_pair *field,
                                     const struct tree_pair *twin)
{
    struct value value = tree_value(r->arena, &field->value);
    struct value twin_value = tree_value(r->arena, &twin->value);
    if (value.kind == VALUE_MAPPING && field->value.count == 0)
        return twin;
    if (!value_equal(&value, &twin_value) || (value.kind == VALUE_MAPPING && twin->value.count)) {
        struct finding *finding =
            node_report(r->findings, RULE_INVALID_FIELD, r->node, twin->key.loc,
                        "%s has both '%s' and '%s', which are two spellings of one field",
                        reader_subject(r), field->key.text, twin->key.text);
        finding_note(finding, field->key.loc, "'%s' is here", field->key.text);
        finding_help(finding, "keep one of them");
    }
    return field;
}

void field_report_missing(struct native_reader *r, struct loc loc, const char *owner,
                          const char *key)
{
    finding_help(
        node_report(r->findings, RULE_MISSING_FIELD, r->node, loc, "%s has no '%s'", owner, key),
        "add '%s' here", key);
}

struct finding *field_report_invalid(struct native_reader *r, const struct tree_pair *field,
                                     const char *expected)
{
    struct value value = tree_value(r->arena, &field->value);
    return node_report(r->findings, RULE_INVALID_FIELD, r->node, field->value.loc,
                       "'%s' in %s must be %s, not %s", field->key.text, reader_subject(r),
                       expected, value_text(r->arena, &value));
}

const struct tree *field_mapping(struct native_reader *r, const struct tree_pair *field)
{
    if (!field || field->value.kind == TREE_MAPPING)
        return field ? &field->value : NULL;
    field_report_invalid(r, field, "a mapping");
    return NULL;
}

const struct tree *field_list(struct native_reader *r, const struct tree_pair *field)
{
    if (!field || field->value.kind == TREE_SEQUENCE)
        return field ? &field->value : NULL;
    field_report_invalid(r, field, "a list");
    return NULL;
}

int64_t field_count(struct native_reader *r, const struct tree_pair *field, int64_t least,
                    const char *expected)
{
    if (!field)
        return UNKNOWN;
    struct value value = tree_value(r->arena, &field->value);
    if (value.kind == VALUE_INTEGER && value.integer >= least)
        return value.integer;
    field_report_invalid(r, field, expected);
    return UNKNOWN;
}

struct word field_word(struct native_reader *r, const struct tree_pair *field)
{
    if (field && field->value.kind == TREE_SCALAR)
        return (struct word){field->value.text, field->value.loc};
    if (field)
        field_report_invalid(r, field, "text");
    return (struct word){0};
}

bool field_bool(struct native_reader *r, const struct tree_pair *field, bool fallback)
{
    bool truth;
    if (!field)
        return fallback;
    if (tree_read_bool(&field->value, &truth))
        return truth;
    field_report_invalid(r, field, "true or false");
    return fallback;
}

struct setting field_setting(struct native_reader *r, const struct tree_pair *field)
{
    return (struct setting){.name = field->key.text,
                            .value = tree_value(r->arena, &field->value),
                            .key = field->key.loc,
                            .loc = field->value.loc};
}

int field_choice(struct native_reader *r, const struct tree_pair *field, const char *const *choices)
{
    if (!field)
        return -1;
    for (int i = 0; field->value.kind == TREE_SCALAR && choices[i]; i++)
        if (str_equal(field->value.text, choices[i]))
            return i;
    field_report_invalid(r, field, str_alternatives(r->arena, choices));
    return -1;
}

struct settings field_integers(struct native_reader *r, const struct tree_pair *field,
                               enum integer_or allowed)
{
    const struct tree *mapping = field_mapping(r, field);
    if (!mapping)
        return (struct settings){0};
    struct settings settings = settings_with_room(r->arena, mapping->count / 2);
    EACH_PAIR (pair, mapping) {
        struct setting setting = field_setting(r, pair);
        if (value_is_number(&setting.value) ||
            (allowed == OR_UNKNOWN ? field_is_unknown(pair) : setting.value.kind == VALUE_STRING))
            settings_add(&settings, &setting);
        else
            field_report_invalid(r, pair,
                                 allowed == OR_UNKNOWN ? "an integer or '?'"
                                                       : "an integer, a type or a string");
    }
    return settings;
}

const struct tree *fields_over(struct native_reader *r, const struct tree *own,
                               const struct tree *inherited)
{
    if (!own || !inherited)
        return own ? own : inherited;
    struct tree_pair *pairs =
        NEW_ARRAY(r->scratch, struct tree_pair, (own->count + inherited->count) / 2);
    struct map stated = {.arena = r->scratch};
    size_t count = 0;
    EACH_PAIR (pair, own)
        if (!tree_is_null(&pair->value) && !map_add(&stated, pair->key.text, pair))
            pairs[count++] = *pair;
    EACH_PAIR (pair, inherited)
        if (!map_get(&stated, pair->key.text))
            pairs[count++] = *pair;
    struct tree *both = arena_copy(r->scratch, own, 1, sizeof *own);
    both->items = &pairs->key;
    both->count = (uint32_t)(2 * count);
    return both;
}

struct shared_list *field_shared_list(struct native_reader *r, const struct tree *list)
{
    /* Texts are interned, so their addresses tell the list. */
    const char *texts[LONGEST_SHARED_LIST];
    uint32_t count = 0;
    for (; list->kind == TREE_SEQUENCE && count < list->count && count < COUNT_OF(texts); count++) {
        if (list->items[count].kind != TREE_SCALAR || list->items[count].quoted)
            break;
        texts[count] = list->items[count].text;
    }
    struct map_entry unshared = {0}, *entry = &unshared;
    if (count > 0 && count == list->count)
        entry = map_entry(&r->shared_lists, (const char *)texts, count * sizeof *texts);
    if (!entry->value) {
        struct shared_list *shared = entry->value = NEW(r->arena, struct shared_list);
        shared->value = tree_value(r->arena, list);
    }
    return entry->value;
}
