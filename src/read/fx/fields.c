/* Typed fields of JSON objects. As in any file "1" is a number too, but here 1 is no string. */
#include "read/fx/reader.h"

static const char *const kind_texts[] = {[JSON_STRING] = "a string",
                                         [JSON_INTEGER] = "an integer",
                                         [JSON_REAL] = "a floating-point number",
                                         [JSON_ARRAY] = "an array",
                                         [JSON_OBJECT] = "an object"};

bool json_is(const struct tree *value, enum json_kind kind)
{
    if (!value || value->kind != TREE_SCALAR)
        return value && kind == (value->kind == TREE_MAPPING ? JSON_OBJECT : JSON_ARRAY);
    uint8_t read_as = tree_scalar_value(value).kind;
    return (kind == JSON_STRING && (value->quoted || read_as == VALUE_STRING)) ||
           (kind == JSON_INTEGER && read_as == VALUE_INTEGER) ||
           (kind == JSON_REAL &&
            (read_as == VALUE_REAL || (read_as == VALUE_INTEGER && strchr(value->text, '.'))));
}

const struct tree *json_find(const struct tree *object, const char *key)
{
    const struct tree_pair *pair = tree_find(object, key);
    return pair ? &pair->value : NULL;
}

bool json_is_true(const struct tree *object, const char *key)
{
    const struct tree *value = json_find(object, key);
    return value && value->kind == TREE_SCALAR && !value->quoted && str_equal(value->text, "true");
}

struct fx_object fx_node_object(struct fx_reader *r, const struct node *node,
                                const struct tree *fields)
{
    return (struct fx_object){fields, node, str_format(r->arena, "'%s'", node->label),
                              node->name.loc};
}

static void report_missing(struct fx_reader *r, const struct fx_object *object, const char *key)
{
    finding_help(node_report(r->findings, RULE_MISSING_FIELD, object->node, object->loc,
                             "%s has no '%s'", object->subject, key),
                 "add '%s'; Glow stops without it", key);
}

void fx_report_invalid(struct fx_reader *r, const struct fx_object *object, const char *key,
                       const struct tree *value, const char *expected)
{
    const char *found = value->kind == TREE_MAPPING    ? kind_texts[JSON_OBJECT]
                        : value->kind == TREE_SEQUENCE ? kind_texts[JSON_ARRAY]
                        : value->quoted                ? str_format(r->arena, "\"%s\"", value->text)
                                                       : value->text;
    finding_help(node_report(r->findings, RULE_INVALID_FIELD, object->node, value->loc,
                             "'%s' in %s must be %s, not %s", key, object->subject, expected,
                             found),
                 "write it as serialize_module does");
}

const struct tree *fx_optional(struct fx_reader *r, const struct fx_object *object, const char *key,
                               enum json_kind kind)
{
    const struct tree *value = json_find(object->fields, key);
    if (!value || json_is(value, kind))
        return value;
    fx_report_invalid(r, object, key, value, kind_texts[kind]);
    return NULL;
}

const struct tree *fx_required(struct fx_reader *r, const struct fx_object *object, const char *key,
                               enum json_kind kind)
{
    if (!json_find(object->fields, key))
        report_missing(r, object, key);
    return fx_optional(r, object, key, kind);
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " ");
}

/* Returns what follows the number, or NULL if there is none that fits. */
static const char *parse_integer(const char *text, int64_t *integer)
{
    bool is_negative = *text == '-';
    const char *digits = text + is_negative;
    *integer = 0;
    for (text = digits; *text >= '0' && *text <= '9'; text++)
        *integer = count_add(count_mul(*integer, 10), *text - '0');
    if (text == digits || *integer == UNKNOWN)
        return NULL;
    *integer = is_negative ? -*integer : *integer;
    return text;
}

bool fx_parse_integers(struct arena *arena, const char *text, struct integers *integers)
{
    const char *end = *text == '[' ? "]" : *text == '(' ? ")" : "";
    size_t most = 1, count = 0;
    for (const char *at = text; *at; at++)
        most += *at == ',';
    int64_t *items = NEW_ARRAY(arena, int64_t, most);

    for (text = skip_spaces(text + strlen(end)); !str_equal(text, end) || (!*end && !count);) {
        text = parse_integer(text, &items[count++]);
        if (!text)
            return false;
        text = skip_spaces(text);
        if (*text == ',' && *end)
            text = skip_spaces(text + 1);
        else if (!str_equal(text, end))
            return false;
    }
    *integers = (struct integers){items, count};
    return true;
}
