/* The names that hls4ml writes into C++ compile, and its configuration can tell layers apart. */
#include "dialects/hls4ml/dialect.h"

/* Those of C++11, which hls4ml compiles as, and the names that its top function relies on. */
#define RESERVED                                                                                   \
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char16_t "        \
    "char32_t class compl const const_cast constexpr continue decltype default delete do double "  \
    "dynamic_cast else enum explicit export extern false float for friend goto if inline int "     \
    "long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected "  \
    "public register reinterpret_cast return short signed sizeof static static_assert "            \
    "static_cast struct switch template this thread_local throw true try typedef typeid "          \
    "typename union unsigned using virtual void volatile wchar_t while xor xor_eq"

/* GCC and Clang also take '$', and letters beyond ASCII. */
static bool is_identifier(const char *name)
{
    for (const char *at = name; *at; at++) {
        bool is_letter =
            ((*at | ' ') >= 'a' && (*at | ' ') <= 'z') || *at == '_' || *at == '$' || *at & 0x80;
        if (!is_letter && (at == name || *at < '0' || *at > '9'))
            return false;
    }
    return *name;
}

static void report_illegal(struct checker *c, const struct node *node, const char *name)
{
    finding_help(REPORT(c, RULE_ILLEGAL_NAME, node, node->name.loc,
                        "'%s' gets the name '%s' in C++, which is no identifier", node->label,
                        name),
                 "rename the layer, with only letters, digits and '_'");
}

static void collect_identifiers(struct checker *c, const struct node *node, struct map *owners)
{
    const struct setting *list = hls_setting(node, "identifiers");
    bool is_reported = false;
    for (uint32_t i = 0; list && list->value.kind == VALUE_LIST && i < list->value.count; i++) {
        const struct value *name = &list->value.items[i];
        if (name->kind != VALUE_STRING)
            continue;
        map_add(owners, name->text, node);
        if (!is_reported && !is_identifier(name->text)) {
            report_illegal(c, node, name->text);
            is_reported = true;
        }
    }
}

/* An input's name stands alone, as a parameter of the top function. */
static void check_input(struct checker *c, const struct node *node, const struct map *owners)
{
    const char *name = hls_setting(node, "variable") ? hls_word(node, "variable") : node->label;
    const struct node *owner = map_get(owners, name);
    if (!is_identifier(name)) {
        report_illegal(c, node, name);
    } else if (str_in_words(name, RESERVED)) {
        finding_help(REPORT(c, RULE_KEYWORD_NAME, node, node->name.loc,
                            "the input's name '%s' is a C++ keyword", name),
                     "rename it, for example to '%s_in'", name);
    } else if (owner) {
        struct finding *finding = REPORT(
            c, RULE_NAME_COLLISION, node, node->name.loc,
            "the input's name '%s' is also one that hls4ml makes for '%s'", name, owner->label);
        finding_add_node(finding, owner);
        finding_help(finding, "rename the input, for example to '%s_in'", name);
    }
}

void check_hls4ml_names(struct checker *c)
{
    struct map owners = {.arena = c->arena}, nodes = {.arena = c->arena};
    if (!hls_project_of(c->graph).is_known)
        return;
    EACH_NODE (node, c->graph) {
        collect_identifiers(c, node, &owners);
        map_add(&nodes, node->label, node);
    }
    EACH_NODE (node, c->graph) {
        const struct node *namesake = map_get(&nodes, hls_word(node, "ConflictsWith"));
        if (hls_kind_of(node) == HLS_INPUT)
            check_input(c, node, &owners);
        if (!namesake)
            continue;
        struct finding *finding = REPORT(
            c, RULE_NAME_COLLISION, node, node->name.loc,
            "'%s' and '%s' have different settings, but hls4ml ignores the case of their names",
            namesake->label, node->label);
        finding_add_node(finding, namesake);
        finding_help(finding, "one gets the other's settings; rename it");
    }
}
