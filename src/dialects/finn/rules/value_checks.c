#include "dialects/finn/rules/value_checks.h"
#include "ir/edits.h"

const char *type_holding(struct checker *c, struct range range)
{
    struct format type = finn_type_holding(c->arena, range);
    return type.name ? type.name : "a wider type";
}

/* Returns false, and lists the check, unless values can be held against the type. */
static bool can_compare(struct checker *c, const struct node *node, const char *noun,
                        struct range range, const struct format *type)
{
    if (type->kind == FORMAT_FLOAT)
        return false; /* it holds whatever a layer can give */
    if (!finn_type_range(type).is_known)
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc,
                  "the type of the %s is in doubt, or is no integer type", noun);
    else if (!range.is_known)
        UNCHECKED(c, CHECK_RANGES, node, node->name.loc, "the range of the %s is not known", noun);
    return range.is_known && finn_type_range(type).is_known;
}

struct finding *report_misfit(struct checker *c, const struct node *node, struct stored stored,
                              const char *key, const struct format *type)
{
    const struct statistics *values = stored_statistics(node, stored.input);
    if (!can_compare(c, node, stored.noun, values->range, type))
        return NULL;
    bool has_fractions = values->has_fraction && !stored.is_rounded_up;
    const char *stray = has_fractions                                          ? "fractions"
                        : values->has_zero && str_equal(type->name, "BIPOLAR") ? "0"
                                                                               : NULL;
    if (!stray && finn_type_holds(type, values->range))
        return NULL;

    struct finding *finding =
        REPORT(c, RULE_CONSTANT_OUT_OF_RANGE, node, type->loc, "the %s of '%s' %s %s, but %s is %s",
               stored.noun, node->label, stray ? "include" : "run from",
               stray ? stray : range_text(c->arena, values->range), key, type->name);
    if (has_fractions)
        finding_help(finding, "quantise them to whole numbers first");
    else
        finding_help(finding, "use %s", type_holding(c, values->range));
    return finding;
}

bool check_stored(struct checker *c, const struct node *node, struct stored stored, const char *key,
                  const struct format *type)
{
    return !holds_off(c->doubts, report_misfit(c, node, stored, key, type), CHECK_RANGES, node);
}

struct finding *check_holds(struct checker *c, const struct node *node, const char *noun,
                            struct range range, const char *key, const struct format *type)
{
    if (!can_compare(c, node, "results", range, type) || finn_type_holds(type, range))
        return NULL;
    struct finding *finding =
        REPORT(c, RULE_ACCUMULATOR_OVERFLOW, node, type->loc,
               "the %s of '%s' run from %s, which its %s %s cannot hold", noun, node->label,
               range_text(c->arena, range), key, type->name);
    finding_help(finding, "use %s", type_holding(c, range));
    if (finn_type_holding(c->arena, range).name && layer_setting(node, key))
        edit_parameter(finding, node, key, "%s", finn_type_holding(c->arena, range).name);
    return finding;
}

struct format trusted_format(const struct checker *c, const struct port *port)
{
    return port && format_is_trusted(c->doubts, port) ? port->format : (struct format){0};
}

struct range trusted_range(const struct checker *c, const struct port *port)
{
    struct format format = trusted_format(c, port);
    return finn_type_range(&format);
}

struct finding *check_output_holds(struct checker *c, const struct node *node, const char *noun,
                                   struct range range)
{
    const struct port *output = node_output(node);
    struct format type = trusted_format(c, output);
    const char *key = output && output->derivation ? output->derivation->format_key : NULL;
    return key ? check_holds(c, node, noun, range, key, &type) : NULL;
}

void soften_for_sizing(struct finding *finding)
{
    finding->severity = SEVERITY_WARNING;
    finding_help(finding, "step_minimize_bit_width mends this; without that step, %s",
                 finding->help);
}
