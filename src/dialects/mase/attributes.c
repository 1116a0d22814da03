/* An operator's attribute agrees with the parameter that MASE has made of it. */
#include "dialects/mase/dialect.h"
#include "dialects/mase/naming.h"
#include "ir/edits.h"

/* MASE copies an attribute to the parameter of its name in upper case. Either may be the stale
 * one, and only the parameter is built, so this is a warning. */
static void check_attribute(struct checker *c, const struct node *node,
                            const struct setting *attribute)
{
    static const char judged_elsewhere_or_unused[] = "SELECT NORM_TYPE HAS_BIAS INPLACE";
    const struct setting *parameter =
        settings_find(&node->hardware.parameters, str_upper(c->arena, attribute->name));
    if (!parameter || parameter->rejected || parameter->value.kind != attribute->value.kind ||
        parameter->value.kind == VALUE_REAL || value_equal(&parameter->value, &attribute->value) ||
        str_in_words(parameter->name, judged_elsewhere_or_unused))
        return;
    struct finding *finding = REPORT(c, RULE_PARAMETER_MISMATCH, node, parameter->loc,
                                     "'%s' sets %s to %s, but its '%s' is %s", node->label,
                                     parameter->name, value_text(c->arena, &parameter->value),
                                     attribute->name, value_text(c->arena, &attribute->value));
    finding->severity = SEVERITY_WARNING;
    if (attribute->value.kind == VALUE_INTEGER)
        edit_count(finding, node, parameter->name, attribute->value.integer);
    finding_note(finding, attribute->loc, "'%s' is set here", attribute->name);
    finding_help(finding, "the hardware is built from the parameter; make the two agree");
}

void check_mase_attributes(struct checker *c)
{
    EACH_NODE (node, c->graph)
        if (node->hardware.naming == &naming_2024)
            EACH (attribute, node->attributes)
                check_attribute(c, node, attribute);
}
