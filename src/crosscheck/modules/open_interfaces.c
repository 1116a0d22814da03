/* A module that did not elaborate because the probe could not connect an interface to it. */
#include "crosscheck/modules/comparison.h"

#include "crosscheck/modules/sources.h"

static bool is_about_open_port(const struct message *error)
{
    return strcasestr(error->text, "interface port") || strstr(error->text, "Interfaced port") ||
           strstr(error->text, "Parent instance's interface") ||
           strstr(error->text, "parent's interface not connected");
}

bool report_open_interface(struct comparison *c, const struct node *node)
{
    const struct probe_instance *instance = c->instances[node->id];
    struct word module = node->hardware.module;
    /* A port that the module turns out to lack was under an `ifdef. */
    EACH (port, instance->interfaces) {
        const struct message *refusal = port->refusal;
        if (!refusal || (str_equal(refusal->code, "PINNOTFOUND") &&
                         str_equal(message_subject(c->arena, refusal), port->name)))
            continue;
        if (!str_equal(refusal->code, "PINNOTFOUND")) {
            report_elaboration_error(c, node, refusal);
            return true;
        }
        struct finding *finding =
            REPORT(c, RULE_RTL_UNKNOWN_PARAMETER, node, module.loc,
                   "'%s' sets %s, but the interface at the port '%s' of '%s' has no such parameter",
                   node->label, message_subject(c->arena, refusal), port->name, module.text);
        finding_help(finding, "correct the 'parameters' of the port's entry");
        UNCHECKED(c, CHECK_RTL, node, module.loc, "an interface of '%s' could not be made",
                  module.text);
        return true;
    }
    if (!is_about_open_port(instance->error))
        return false;
    struct finding *finding = REPORT(c, RULE_RTL_UNCHECKED, node, module.loc,
                                     "'%s' was not checked, because the header of '%s' does not "
                                     "name the interface of one of its ports",
                                     node->label, module.text);
    note_rtl(c, finding, instance->error->place, "Verilator stops here");
    finding_help(finding,
                 "write the interface's name in the header, with no macro, or wrap the module");
    UNCHECKED(c, CHECK_RTL, node, module.loc, "the interface of a port of '%s' is not known",
              module.text);
    return true;
}
