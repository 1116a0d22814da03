/* Which of a module's ports the graph accounts for: no bit twice, and no input left out. */
#include "crosscheck/modules/port_check.h"

#include <stdlib.h>

#include "crosscheck/modules/port_names.h"
#include "rtl/netlist/clocking.h"

struct claim {
    const struct port *port;
    enum pin_role role;
    const struct stream_pin *pin;
};

static int compare_claims(const void *a, const void *b)
{
    const struct stream_pin *left = ((const struct claim *)a)->pin;
    const struct stream_pin *right = ((const struct claim *)b)->pin;
    int order = strcmp(left->signal, right->signal);
    if (order == 0 && left->part.offset != right->part.offset)
        order = left->part.offset < right->part.offset ? -1 : 1;
    return order ? order : (left > right) - (left < right);
}

static bool may_share(const struct port_check *check, const struct claim *a, const struct claim *b)
{
    if (a->port == b->port || !a->port->interface || !b->port->interface)
        return true;
    /* One handshake may serve several streams, but two equal slices are a slip. */
    if (a->role != PIN_DATA || b->role != PIN_DATA)
        return !a->pin->is_slice || !b->pin->is_slice;
    if (a->port->is_output != b->port->is_output)
        return true; /* one of them points the wrong way, which is reported */
    return a->port->is_output
               ? node_has(check->node, OP_COPIES) && !a->pin->is_slice && !a->pin->member
               : a->port->origin && a->port->origin == b->port->origin;
}

static void report_shared(const struct port_check *check, const struct claim *a,
                          const struct claim *b)
{
    const struct claim *first = a->port < b->port ? a : b, *second = first == a ? b : a;
    struct finding *finding =
        REPORT(check->c, RULE_RTL_MISSING_PORT, check->node, pin_loc(second->port, second->role),
               "'%s' of '%s' has no port of its own: '%s' carries '%s'", second->port->name,
               check->node->label, first->pin->text, first->port->name);
    note_pin(check, finding, second->pin);
    finding_help(finding, "name another port or slice in the interface");
}

/* How much of a module's port the streams use: bits, or of an array of interfaces, elements. */
static int64_t *share_of(struct port_check *check, const char *name)
{
    struct map_entry *entry = map_entry(&check->claimed, name, strlen(name));
    if (!entry->value)
        entry->value = NEW(check->scratch, int64_t);
    return entry->value;
}

/* Pins that a protocol has and that nothing here follows, named after a sibling. */
static void claim_spare_pins(struct port_check *check, const struct port *port)
{
    static const char *const spares[][2] = {
        {"tvalid", "tstrb"},   {"TVALID", "TSTRB"},           {"empty_n", "fifo_cap"},
        {"write", "fifo_cap"}, {"empty_n", "num_data_valid"}, {"write", "num_data_valid"}};
    const char *valid = pins_of(check, port)->of[PIN_VALID].port;
    for (size_t i = 0; port->interface && port->interface->protocol && i < COUNT_OF(spares); i++)
        if (str_ends_with(valid, spares[i][0]))
            *share_of(check, str_format(check->scratch, "%.*s%s",
                                        (int)(strlen(valid) - strlen(spares[i][0])), valid,
                                        spares[i][1])) = INT32_MAX;
}

void claim_stream_pins(struct port_check *check)
{
    LIST(struct claim) claims = {0};
    EACH_PORT (port, check->node) {
        for (enum pin_role role = 0; role < PIN_ROLE_COUNT; role++) {
            const struct stream_pin *pin = &pins_of(check, port)->of[role];
            if (pin->state == PIN_FOUND)
                PUSH(check->scratch, claims, (struct claim){port, role, pin});
        }
        claim_spare_pins(check, port);
    }
    if (claims.count)
        qsort(claims.items, claims.count, sizeof *claims.items, compare_claims);

    bool *is_reported =
        NEW_ARRAY(check->scratch, bool, check->node->inputs.count + check->node->outputs.count);
    const struct claim *highest = NULL; /* of those so far on this signal */
    int64_t end = 0;
    EACH (claim, claims) {
        const struct stream_pin *pin = claim->pin;
        if (highest && !str_equal(highest->pin->signal, pin->signal)) {
            highest = NULL;
            end = 0;
        }
        bool *was_reported = &is_reported[claim->port - check->node->inputs.items];
        if (highest && pin->part.offset < end && !*was_reported &&
            !may_share(check, highest, claim)) {
            report_shared(check, highest, claim);
            *was_reported = true;
        }
        int64_t top = pin->part.offset + larger_of(pin_bits(pin), 1);
        int64_t fresh = larger_of(top - larger_of(end, pin->part.offset), 0);
        *share_of(check, pin->port) += pin->member ? claim->role == PIN_VALID && fresh : fresh;
        if (top > end) {
            highest = claim;
            end = top;
        }
    }
}

static void compare_tied_input(const struct port_check *check, const struct setting *tied)
{
    const struct node *node = check->node;
    struct stream_pin pin = pin_find(&check->view, &(struct pin_path){{{tied->name}}, 1});
    int64_t bits = pin_bits(&pin), value = tied->value.integer;
    const int64_t *share = map_get(&check->claimed, tied->name);
    struct finding *finding = NULL;
    if (pin.state == PIN_NO_PORT) {
        finding = REPORT(check->c, RULE_RTL_MISSING_PORT, node, tied->key,
                         "'%s' ties '%s', but the module '%s' has no such port", node->label,
                         tied->name, node->hardware.module.text);
        finding_help(finding, "correct the name, or remove the entry");
    } else if (str_equal(pin.direction, "output")) {
        finding = REPORT(check->c, RULE_RTL_PORT_DIRECTION, node, tied->key,
                         "'%s' ties '%s', which is an output", node->label, tied->name);
        finding_help(finding, "remove the entry: an output may be left open");
    } else if (share && value_is_number(&tied->value)) {
        EACH_PORT (port, node)
            for (enum pin_role role = PIN_DATA; role <= PIN_READY && !finding; role++) {
                const struct stream_pin *used = &pins_of(check, port)->of[role];
                if (str_equal(used->port, tied->name) && !used->is_slice && !used->member)
                    finding = REPORT(check->c, RULE_RTL_PORT_DIRECTION, node, tied->key,
                                     "'%s' ties '%s', which is the %s of '%s'", node->label,
                                     tied->name, pin_role_names[role], port->name);
            }
        if (finding)
            finding_help(finding, "remove the entry, or say 'none' for that pin in the interface");
    }
    if (!finding && value_is_number(&tied->value) && !integer_fits(value, bits)) {
        finding = REPORT(check->c, RULE_RTL_PORT_WIDTH, node, tied->loc,
                         "'%s' ties '%s' to %" PRId64 ", but the port has %" PRId64 " bit%s",
                         node->label, tied->name, value, bits, plural(bits));
        finding_help(finding, "give a value that fits");
    }
    if (finding)
        note_pin(check, finding, &pin);
}

void compare_tied_inputs(const struct port_check *check)
{
    EACH (tied, check->node->hardware.facts.tied)
        compare_tied_input(check, tied);
}

/* How the graph leaves an input out: "an input", "bits of an input"; or NULL if it does not. */
static const char *unmentioned_part(const struct port_check *check, const struct element *variable)
{
    const char *name = element_name(variable);
    const int64_t *share = map_get(&check->claimed, name);
    if (settings_find(&check->node->hardware.facts.tied, name))
        return NULL;
    const struct element *type = type_of(check->view.netlist, variable);
    if (variable_is_interface_port(variable))
        return !share ? "an interface" : *share < type_length(type) ? "more elements of" : NULL;

    bool has_default = map_get(&check->instance->header->ports_with_default, name);
    if (!variable_is_port(variable) || !str_equal(variable->fields[FIELD_ROLE], "input") ||
        has_default)
        return NULL;
    int64_t bits = layout_bits(type_layout(check->view.netlist, type));
    if (share)
        return *share < bits ? "more bits of the input" : NULL;
    return seems_clock(check->view.module, name, bits) ||
                   seems_reset(check->view.module, name, bits) || is_switched_off(check->node, name)
               ? NULL
               : "an input";
}

void report_unmentioned_inputs(const struct port_check *check)
{
    const struct node *node = check->node;
    struct finding *finding = NULL;
    EACH_CHILD (variable, check->view.module) {
        const char *part = unmentioned_part(check, variable);
        if (!part)
            continue;
        if (!finding)
            finding = REPORT(check->c, RULE_RTL_UNMENTIONED_PORT, node, node->hardware.module.loc,
                             "the module '%s' has %s '%s' that '%s' does not mention",
                             node->hardware.module.text, part, element_name(variable), node->label);
        note_pin(check, finding, &(struct stream_pin){.declaration = variable});
        finding_help(finding, "an emitter that goes by the graph leaves it undriven; if yours "
                              "connects it, list it under 'tied'");
    }
}
