/* A node's parameters against those of its elaborated module. */
#include "crosscheck/modules/comparison.h"

#include "ir/edits.h"
#include "ir/verilog_names.h"

static bool is_parameter(const struct element *variable)
{
    return element_is(variable, "var") && str_equal(variable->fields[FIELD_ROLE], "parameter");
}

static bool is_passed(const struct probe_instance *instance, const char *name)
{
    EACH (parameter, instance->parameters)
        if (str_equal(parameter->name, name))
            return true;
    return false;
}

/* The module's parameter that was left at its default, and that this name is a typo of. */
static const char *parameter_meant(const struct probe_instance *instance, const char *name)
{
    struct nearest nearest = {.word = name};
    if (instance->module)
        EACH_CHILD (variable, instance->module)
            if (is_parameter(variable) && !is_passed(instance, element_name(variable)))
                nearest_offer(&nearest, element_name(variable));
    return nearest_typo(&nearest);
}

static bool is_unknown(const struct probe_parameter *parameter)
{
    const struct message *refusal = parameter->refusal;
    return refusal &&
           (str_equal(refusal->code, "PINNOTFOUND") || strstr(refusal->text, "not found") ||
            strstr(refusal->text, "local param") || strstr(refusal->text, "as a parameter") ||
            strstr(refusal->text, "non-parameter"));
}

/* All that the module lacks make one finding. Returns false if it stands and one looks misspelt. */
static bool report_unknown(struct comparison *c, const struct node *node,
                           const struct probe_instance *instance)
{
    struct finding *finding = NULL;
    bool misspelt = false;
    EACH (parameter, instance->parameters) {
        if (!is_unknown(parameter) || parameter->is_derived)
            continue;
        const struct setting *setting = settings_find(&node->hardware.parameters, parameter->name);
        const char *meant = setting->port ? NULL : parameter_meant(instance, parameter->name);
        misspelt |= meant != NULL;
        if (finding) {
            finding_note(finding, setting->key, "nor does it have %s", setting->name);
            continue;
        }
        finding = REPORT(c, RULE_RTL_UNKNOWN_PARAMETER, node, setting->key,
                         "'%s' sets %s, but the module '%s' has no such parameter", node->label,
                         setting->name, node->hardware.module.text);
        if (meant)
            finding_help(edit_text(finding, setting->key, meant), "did you mean %s?", meant);
        else if (setting->port && setting->index >= 2)
            finding_help(finding, "the module has fewer dimensions than '%s'; fold the outer ones",
                         setting->port->name);
        else
            finding_help(finding, "remove it, or add it to the module");
    }
    if (finding && instance->module)
        note_rtl(c, finding, netlist_place(instance->netlist, instance->module),
                 "the module is here");
    return !misspelt || !finding_stands(c->findings, finding);
}

/* Returns false, and lists it as unchecked, if a list for a packed array could not be passed. */
static bool has_arrived(struct comparison *c, const struct node *node,
                        const struct probe_parameter *parameter)
{
    if (!parameter->packed_list || parameter->refusal)
        return true;
    struct finding *entry = UNCHECKED(
        c, CHECK_RTL, node, node->hardware.module.loc,
        "the width of the items of %s is not known, since '%s' does not elaborate without them",
        parameter->name, node->hardware.module.text);
    finding_help(unchecked_misleads(entry), "give the packed parameter as one number");
    return false;
}

/* This and the next return whether they made a finding that stands. */
static bool report_changed_value(struct comparison *c, const struct node *node,
                                 const struct probe_instance *instance,
                                 const struct probe_parameter *parameter)
{
    const struct setting *setting = settings_find(&node->hardware.parameters, parameter->name);
    const struct element *variable =
        instance->module ? module_variable(instance->module, parameter->name) : NULL;
    if (!setting || is_unknown(parameter) ||
        (!parameter->refusal &&
         (!variable || parameter_holds(instance->netlist, variable, setting))))
        return false;

    const char *outcome =
        parameter->refusal
            ? str_format(c->arena, "Verilator refuses that: %s", parameter->refusal->text)
            : misfit_text(instance->netlist, variable, &setting->value);
    struct finding *finding =
        REPORT(c, RULE_RTL_PARAMETER_VALUE, node, setting->loc, "'%s' sets %s to %s, but %s",
               node->label, setting->name, value_text(c->arena, &setting->value), outcome);
    if (variable)
        note_rtl(c, finding, netlist_place(instance->netlist, variable), "it is declared here");
    finding_help(finding, "the value does not fit the parameter's declared type");
    return finding_stands(c->findings, finding);
}

/* What a parameter that the node leaves out has to be, or UNKNOWN if its default does no harm. */
static int64_t needed_value(const struct comparison *c, const struct node *node, const char *name)
{
    if (str_equal(name, "HAS_BIAS") && node_is(node, OP_LINEAR))
        return node_operand(node, "bias", 2) != NULL;

    struct setting meaning = {.name = name};
    bind_parameter(node, &meaning);
    const struct port *port = meaning.port;
    if (!port || doubt_on(c->doubts, DOUBT_PINS, port))
        return UNKNOWN;
    /* Widths and lanes show in the ports, and are compared there. */
    if (meaning.meaning == MEANS_PRECISION && meaning.index == 1 &&
        !format_rival(c->doubts, port) && !node_has(node, OP_KEEPS_PRECISION))
        return format_precision(&port->format, 1);
    if (meaning.meaning == MEANS_SIZE && meaning.index < 2 && !port->is_output &&
        !shape_rival(c->doubts, port) && !node_has(node, OP_ELEMENTWISE))
        return shape_axis(&port->shape, meaning.index);
    return UNKNOWN;
}

static bool report_harmful_default(struct comparison *c, const struct node *node,
                                   const struct probe_instance *instance)
{
    EACH_CHILD (variable, instance->module) {
        const char *name = element_name(variable);
        int64_t built;
        if (!is_parameter(variable) || is_passed(instance, name) ||
            !constant_integer(variable->last, &built))
            continue;
        int64_t needed = needed_value(c, node, name);
        if (needed == UNKNOWN || needed == built)
            continue;
        struct finding *finding =
            REPORT(c, RULE_RTL_PARAMETER_VALUE, node, node->hardware.module.loc,
                   "'%s' leaves %s at its default of %" PRId64 ", but needs %" PRId64, node->label,
                   name, built, needed);
        note_rtl(c, finding, netlist_place(instance->netlist, variable), "the default is set here");
        edit_count(finding, node, name, needed);
        finding_help(finding, "add '%s: %" PRId64 "' to the node's parameters", name, needed);
        if (finding_stands(c->findings, finding))
            return true;
    }
    return false;
}

bool compare_parameters(struct comparison *c, const struct node *node)
{
    const struct probe_instance *instance = c->instances[node->id];
    bool sound = report_unknown(c, node, instance);
    EACH_PARAMETER (setting, node)
        if (setting->value.kind == VALUE_LIST && setting->value.count == 0)
            UNCHECKED(
                c, CHECK_RTL, node, setting->loc,
                "%s is an empty list, which Verilog has no way to write, so its default was used",
                setting->name);
    EACH (parameter, instance->parameters)
        if (!has_arrived(c, node, parameter) || report_changed_value(c, node, instance, parameter))
            sound = false;
    if (sound && instance->module && parameters_are_trusted(c->doubts, node))
        sound = !report_harmful_default(c, node, instance);
    return sound;
}
