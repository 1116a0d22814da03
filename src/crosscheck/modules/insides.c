#include "crosscheck/modules/insides.h"

#include <stdlib.h>

#include "crosscheck/modules/elaborate.h"
#include "crosscheck/modules/pins.h"
#include "crosscheck/modules/port_names.h"
#include "rtl/netlist/references.h"

/* What is of use in the warnings of one run. */
struct lint {
    struct map cut_widths; /* of the signals that meet a narrower one */
    struct map undriven;   /* the names that nothing drives */
    bool has_undriven_stream_name;
    struct map by_line; /* lists of struct message pointers */
};

typedef LIST(const struct message *) message_list;

struct inspection {
    struct comparison *c;
    struct arena *arena;
    struct map lints; /* by the address of a run's warnings */
    struct references references;

    const struct probe_instance *instance;
    const struct port *port;
    enum pin_role role;
    const struct stream_pin *pin;
};

/* From "... expects 8 bits on the pin connection, but pin connection's VARREF 'x' generates 32
 * bits". */
static bool read_cut(const struct message *warning, int64_t *narrow, int64_t *wide)
{
    const char *expects = strstr(warning->text, "expects "),
               *gives = strstr(warning->text, "generates ");
    if (!str_after(warning->code, "WIDTH") || !expects || !gives ||
        !(strstr(warning->text, "port connection") || strstr(warning->text, "Assign RHS's VAR")))
        return false;
    *narrow = strtoll(expects + strlen("expects "), NULL, 10);
    *wide = strtoll(gives + strlen("generates "), NULL, 10);
    return *narrow < *wide;
}

static const char *line_key(struct arena *arena, struct rtl_place place)
{
    return str_format(arena, "%u %s", place.line, place.file ? place.file : "");
}

static void take_warning(struct arena *arena, struct lint *lint, const struct message *warning)
{
    int64_t narrow, wide;
    const char *name =
        str_equal(warning->code, "UNDRIVEN") ? message_subject(arena, warning) : NULL;
    if (name) {
        map_add(&lint->undriven, name, warning);
        lint->has_undriven_stream_name |=
            strcasestr(name, "valid") || strcasestr(name, "ready") || strcasestr(name, "data");
    } else if (read_cut(warning, &narrow, &wide)) {
        map_entry(&lint->cut_widths, (const char *)&wide, sizeof wide);
    } else {
        return;
    }
    const char *key = line_key(arena, warning->place);
    struct map_entry *entry = map_entry(&lint->by_line, key, strlen(key));
    if (!entry->value)
        entry->value = NEW(arena, message_list);
    PUSH(arena, *(message_list *)entry->value, warning);
}

static const struct lint *lint_of(struct inspection *in, const struct probe_instance *instance)
{
    struct map_entry *entry =
        map_entry(&in->lints, (const char *)&instance->warnings.items, sizeof(void *));
    if (!entry->value) {
        struct lint *lint = entry->value = NEW(in->arena, struct lint);
        lint->cut_widths.arena = lint->undriven.arena = lint->by_line.arena = in->arena;
        EACH (warning, instance->warnings)
            take_warning(in->arena, lint, warning);
    }
    return entry->value;
}

static message_list warnings_at(struct inspection *in, const struct element *element)
{
    struct rtl_place place = netlist_place(in->instance->netlist, element);
    const message_list *list =
        map_get(&lint_of(in, in->instance)->by_line, line_key(in->arena, place));
    return list ? *list : (message_list){0};
}

static bool is_driven_by_module(const struct port *port, enum pin_role role)
{
    return role != PIN_CLOCK && port->is_output != (role == PIN_READY);
}

/* Verilator cannot tell that a member of an interface is undriven, since the probe leaves some so.
 */
static bool is_suspect(struct inspection *in, struct arena *scratch, const struct node *node,
                       const struct probe_instance *instance)
{
    const struct lint *lint = lint_of(in, instance);
    if (instance->interfaces.count || lint->has_undriven_stream_name)
        return true;
    if (lint->by_line.count == 0)
        return false;
    struct module_view view = probe_view(instance);
    EACH_PORT (port, node) {
        struct stream_pins pins = stream_pins_of(scratch, &view, port);
        const int64_t widths[] = {pin_bits(&pins.of[PIN_DATA]), pins.of[PIN_DATA].part.layout.width,
                                  port->format.width};
        for (size_t i = 0; i < COUNT_OF(widths); i++)
            if (map_find(&lint->cut_widths, (const char *)&widths[i], sizeof *widths))
                return true;
        for (enum pin_role role = 0; role < PIN_ROLE_COUNT; role++)
            if (pins.of[role].state == PIN_FOUND && map_get(&lint->undriven, pins.of[role].port))
                return true;
    }
    return false;
}

static struct finding *report_undriven(struct inspection *in, const struct element *declaration,
                                       bool is_whole)
{
    const struct node *node = in->port->node;
    struct finding *finding =
        REPORT(in->c, RULE_RTL_UNDRIVEN_OUTPUT, node, node->hardware.module.loc,
               "nothing in '%s' drives %s'%s', the %s of '%s' of '%s'", node->hardware.module.text,
               is_whole ? "" : "some bits of ", in->pin->text, pin_role_names[in->role],
               in->port->name, node->label);
    note_rtl(in->c, finding, netlist_place(in->instance->netlist, declaration),
             declaration == in->pin->declaration
                 ? "the port is declared here"
                 : str_format(in->c->arena, "it comes from '%s', which has no driver",
                              element_name(declaration)));
    finding_help(finding, "assign it, or see which parameters leave its driver out");
    /* The reader may have no use for a sideband, or for those bits. */
    if (!is_whole || pin_is_sideband(in->role))
        finding->severity = SEVERITY_WARNING;
    return finding;
}

static const struct message *undriven_warning(struct inspection *in, const struct element *variable)
{
    message_list warnings = warnings_at(in, variable);
    EACH (warning, warnings)
        if (str_equal((*warning)->code, "UNDRIVEN") &&
            str_equal(message_subject(in->arena, *warning), element_name(variable)))
            return *warning;
    return NULL;
}

/* A module with nothing but ports is the usual stand-in for a vendor's IP. Returns whether this is
 * one, and then lists the node as unchecked. */
static bool is_stand_in(struct inspection *in, const struct element *module)
{
    for (const struct element *at = module->first; at;
         at = element_after(at, module, element_is(at, "begin")))
        if (str_in_words(at->fields[FIELD_KIND], "always contassign instance"))
            return false;
    const struct node *node = in->port->node;
    in->c->instances[node->id]->has_only_ports = true;
    UNCHECKED(in->c, CHECK_RTL, node, node->hardware.module.loc,
              "the module '%s' has no body, so only its ports were checked",
              module_source_name(module));
    return true;
}

/* Returns whether there is no more to say about the stream's outputs. */
static bool check_driver(struct inspection *in)
{
    const struct stream_pin *pin = in->pin;
    struct signal signal = {in->instance->module, pin->port, pin->member};
    if (pin->member) {
        struct module_view view = probe_view(in->instance);
        struct signal inside = {interface_at_port(&view, pin->port), pin->member};
        return !pin->variable->first && !signal_driver(&in->references, signal).is_driven &&
               !signal_driver(&in->references, inside).is_driven &&
               (is_stand_in(in, signal.module) || report_undriven(in, pin->declaration, true));
    }
    const struct element *source = signal_undriven_source(&in->references, &signal);
    if (source && undriven_warning(in, source))
        return is_stand_in(in, signal.module) || report_undriven(in, source, true);

    const struct message *partly = undriven_warning(in, pin->declaration);
    return partly && str_after(partly->text, "Bits") && !pin->is_slice &&
           pin_bits(pin) == port_width(in->port) &&
           message_is_within(partly, element_name(in->instance->cell)) &&
           report_undriven(in, pin->declaration, false);
}

/* A module may well narrow its input to the width of its output by assignment. */
static bool is_width_of_an_output(const struct node *node, int64_t bits)
{
    EACH_OUTPUT (output, node)
        if (output->format.width == bits || port_width(output) == bits)
            return true;
    return false;
}

/* The variable in a target such as x[3].field. */
static const char *target_name(const struct element *target)
{
    while (target->first && !element_is(target, "var"))
        target = target->first;
    return element_name(target);
}

/* The use is a pin of an instance, or an assignment. */
static bool check_use(struct inspection *in, const struct signal_use *use)
{
    const struct node *node = in->port->node;
    bool is_pin = element_is(use->statement, "port");
    if (!use->other_end)
        return false;
    int64_t bits = layout_bits(layout_of(in->instance->netlist, use->other_end));
    message_list warnings = warnings_at(in, use->statement);
    EACH (warning, warnings) {
        int64_t narrow, wide;
        const char *name = is_pin ? element_name(use->statement) : element_name(use->reference);
        if (!read_cut(*warning, &narrow, &wide) || narrow != bits ||
            !strstr((*warning)->text, str_format(in->arena, " '%s' ", name)) ||
            wide != layout_bits(layout_of(in->instance->netlist, use->expression)) ||
            (port_width(in->port) != UNKNOWN && narrow >= port_width(in->port)) ||
            (!is_pin && (in->port->is_output || is_width_of_an_output(node, narrow))))
            continue;
        struct finding *finding = REPORT(
            in->c, RULE_RTL_TRUNCATED_DATA, node, node->hardware.module.loc,
            "inside '%s', %" PRId64 " bits of '%s' of '%s' meet the %s '%s', which has %" PRId64,
            node->hardware.module.text, wide, in->port->name, node->label,
            is_pin ? "port" : "variable", target_name(use->other_end), narrow);
        note_rtl(in->c, finding, (*warning)->place,
                 is_pin ? "it is connected here" : "it is assigned here");
        finding_help(finding, "pass the width down, or select the bits that are meant");
        return true;
    }
    return false;
}

static bool check_data_widths(struct inspection *in)
{
    struct signal_uses uses = signal_uses_through_wires(
        &in->references, (struct signal){in->instance->module, in->pin->port, in->pin->member});
    EACH (use, uses)
        if (check_use(in, use))
            return true;
    return false;
}

static void inspect_node(struct inspection *in, struct arena *scratch, const struct node *node)
{
    struct module_view view = probe_view(in->instance);
    bool is_cut = false;
    in->references.netlist = view.netlist;
    EACH_PORT (port, node) {
        if (!port_is_tensor(port) || doubt_on(in->c->doubts, DOUBT_PINS, port) ||
            is_switched_off(node, port->name))
            continue;
        struct stream_pins pins = stream_pins_of(scratch, &view, port);
        in->port = port;
        for (in->role = 0; in->role < PIN_ROLE_COUNT; in->role++) {
            in->pin = &pins.of[in->role];
            if (in->pin->state != PIN_FOUND)
                continue;
            /* An interface has members that many of its users do without. */
            bool is_optional = in->pin->member && pin_is_sideband(in->role) && !in->pin->is_stated;
            if (is_driven_by_module(port, in->role) && !is_optional &&
                !str_equal(in->pin->direction, "input") && check_driver(in))
                break;
            if (in->role == PIN_DATA && !is_cut)
                is_cut = check_data_widths(in);
        }
    }
}

void check_insides(struct comparison *c, const struct probe *probe)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    struct inspection in = {
        c, c->arena, {.arena = c->arena}, .references = references_new(c->arena)};
    struct probe suspects = {.arena = c->arena, .extent = NETLIST_WHOLE};
    const struct probe_instance **whole =
        NEW_ARRAY(c->arena, const struct probe_instance *, probe->instances.count);
    bool *is_inspected = NEW_ARRAY(c->arena, bool, c->graph->nodes.count);
    EACH_NODE (node, c->graph) {
        const struct probe_instance *instance = c->instances[node->id];
        /* A node whose parameters are wrong is on the unchecked list. */
        is_inspected[node->id] = instance && instance->module && !instance->error &&
                                 !instance->file->is_stub && c->is_sized[node->id] &&
                                 is_suspect(&in, &scratch, node, instance);
        if (is_inspected[node->id] && !whole[instance->number])
            whole[instance->number] = instance->netlist->extent == NETLIST_WHOLE
                                          ? instance
                                          : probe_add_copy(&suspects, instance);
        arena_reset(&scratch);
    }
    elaborate_probe(c->build, &suspects, false);

    EACH_NODE (node, c->graph) {
        if (!is_inspected[node->id])
            continue;
        in.instance = whole[c->instances[node->id]->number];
        if (in.instance->module)
            inspect_node(&in, &scratch, node);
        else
            UNCHECKED(c, CHECK_RTL, node, node->hardware.module.loc,
                      "the body of '%s' could not be read", node->hardware.module.text);
        arena_reset(&scratch);
    }
    guard_release(c->arena->guard);
}
