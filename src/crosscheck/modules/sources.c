#include "crosscheck/modules/sources.h"

#include "crosscheck/modules/pins.h"
#include "rtl/verilator/box_uses.h"

static void note_unit(struct comparison *c, struct finding *finding, const struct unit *unit,
                      const char *message)
{
    note_rtl(c, finding, (struct rtl_place){unit->file->path, unit->line, 1}, message);
}

static void check_dependence_files(struct comparison *c, const struct node *node)
{
    struct finding *finding = NULL;
    EACH (file, node->hardware.files) {
        if (rtl_sources_find_path(c->build->sources, file->text, c->build->inputs))
            continue;
        if (finding) {
            finding_note(finding, file->loc, "nor is '%s'", file->text);
            continue;
        }
        finding =
            REPORT(c, RULE_RTL_MISSING_FILE, node, file->loc,
                   "'%s' depends on '%s', which is not among the RTL", node->label, file->text);
        finding_help(finding,
                     "generate the file first, add its folder with --rtl, or correct the entry");
    }
}

/* The module that this name is a typo of, or NULL. */
static const struct unit *module_meant(const struct rtl_sources *sources, const char *name)
{
    struct nearest nearest = {.word = name};
    const struct unit *best = NULL;
    EACH (file, sources->files)
        EACH (unit, (*file)->units)
            if (unit->kind == UNIT_MODULE && nearest_offer(&nearest, unit->name))
                best = unit;
    return nearest_typo(&nearest) && nearest.distance ? best : NULL;
}

static void help_with_missing_module(struct comparison *c, struct finding *finding,
                                     const char *name)
{
    const struct rtl_sources *sources = c->build->sources;
    const struct unit *meant = module_meant(sources, name);
    if (meant) {
        note_unit(c, finding, meant, str_format(c->arena, "'%s' is defined here", meant->name));
        finding_help(finding, "did you mean '%s'?", meant->name);
    } else if (sources->unset_variable) {
        finding_help(finding, "%s", sources->unset_variable);
    } else {
        finding_help(finding, "add the file or folder that defines it with --rtl; if it has no "
                              "Verilog source, say 'black_box: true' under the node's 'hardware'");
    }
}

/* For a module that a stream passes through: the node's own, or one that is used at a place. */
static void list_missing_module(struct comparison *c, const struct node *node, const char *name,
                                struct rtl_place use)
{
    const char *vhdl = rtl_sources_find_entity(c->build->sources, name);
    struct finding *entry = UNCHECKED(
        c, CHECK_RTL, node, node->hardware.module.loc,
        use.file ? "a stream passes through the module '%s', which %s" : "the module '%s' %s", name,
        vhdl ? str_format(c->arena, "is VHDL (%s), and Verilator reads only Verilog", vhdl)
             : "is not among the RTL");
    if (node->hardware.is_black_box || entry->help)
        return;
    unchecked_misleads(entry);
    note_rtl(c, entry, use, "it is instantiated here");
    if (vhdl)
        finding_help(entry, "say 'black_box: true' under the node's 'hardware'");
    else
        help_with_missing_module(c, entry, name);
}

struct probe_instance *probe_stub(struct rtl_sources *sources, struct probe *probe,
                                  const struct node *node)
{
    struct rtl_file *stub =
        node->hardware.stub ? rtl_sources_stub(sources, node->hardware.stub) : NULL;
    struct probe_instance *instance = stub ? probe_instance_for(probe, node, stub) : NULL;
    if (instance && !instance->choices.count)
        EACH (unit, stub->units)
            if (unit->kind == UNIT_MODULE)
                PUSH(probe->arena, instance->choices, (struct choice){unit});
    return instance;
}

struct probe_instance *probe_node(struct comparison *c, struct probe *probe,
                                  const struct node *node)
{
    struct rtl_sources *sources = c->build->sources;
    struct word module = node->hardware.module;
    struct strings preferred = {0};
    EACH (file, node->hardware.files)
        PUSH(c->arena, preferred, file->text);
    struct rtl_file *file = rtl_sources_find_module(sources, module.text, preferred);
    if (!file && sources->has_user_rtl) /* so that the places where it could appear are noted */
        search_path_find(c->arena, &sources->search, module.text, c->build->inputs);
    if (node->hardware.is_black_box && !file) {
        UNCHECKED(c, CHECK_RTL, node, module.loc, "the module '%s' is a black box", module.text);
        return NULL;
    }
    if (!sources->has_user_rtl) {
        struct probe_instance *instance = probe_stub(sources, probe, node);
        if (!instance)
            UNCHECKED(c, CHECK_RTL, node, module.loc, "no RTL was given for the module '%s'",
                      module.text);
        return instance;
    }

    check_dependence_files(c, node);
    if (!file && !sources->named.count) {
        list_missing_module(c, node, module.text, (struct rtl_place){0});
        return NULL;
    }
    /* A macro may declare it in a file that Verilator reads in any case. */
    if (!file)
        file = rtl_file_in_memory(c->arena, "", (struct bytes){"", 0});
    struct probe_instance *instance = probe_instance_for(probe, node, file);
    if (instance->node == node)
        instance->choices = rtl_choices_for(c->arena, sources, module.text, preferred);
    return instance;
}

static void report_duplicate(struct comparison *c, const struct node *node, const struct unit *used,
                             struct map *reported)
{
    struct finding *finding = map_get(reported, used->name);
    if (finding) {
        finding_add_node(finding, node);
        return;
    }
    finding = REPORT(c, RULE_RTL_DUPLICATE_MODULE, node, node->hardware.module.loc,
                     "'%s', which '%s' uses, is defined more than once", used->name, node->label);
    map_add(reported, used->name, finding);
    for (const struct unit *unit = map_get(&c->build->sources->units[used->kind], used->name); unit;
         unit = unit->rival)
        note_unit(c, finding, unit,
                  unit == used ? "this definition was checked" : "this one was not");
    finding_help(finding, "list the right file in dependence_files, or remove the other");
}

static bool has_made_up_type(const struct probe_instance *instance)
{
    EACH (port, instance->interfaces)
        if (port->has_made_up_type)
            return true;
    return false;
}

static void report_rejection(struct comparison *c, const struct node *node,
                             const struct message *error)
{
    struct word module = node->hardware.module;
    const char *advice = verilator_upgrade_advice(c->build->verilator);
    /* Vendor IP may come as encrypted Verilog. */
    if (node->hardware.is_black_box) {
        UNCHECKED(c, CHECK_RTL, node, module.loc, "the module '%s' is a black box", module.text);
        return;
    }
    /* Verilator's limits are no fault of the design, and no reason to pass it. */
    if (message_is_beyond_verilator(error))
        guard_fail(c->arena->guard, "%s:%u: Verilator cannot elaborate '%s' for '%s': %s%s",
                   error->place.file ? error->place.file : PROBE_FILE, error->place.line,
                   module.text, node->label, error->text, advice);
    struct finding *finding =
        REPORT(c, RULE_RTL_ELABORATION, node, module.loc, "'%s' does not elaborate for '%s': %s",
               module.text, node->label, error->text);
    note_rtl(c, finding, error->place, "Verilator stops here");
    const char *stray = stray_character_help(c, error->place);
    if (stray)
        finding_help(finding, "%s", stray);
    else if (c->build->sources->unset_variable && message_missing_name(c->arena, error))
        finding_help(finding, "%s", c->build->sources->unset_variable);
    else if (c->instances[node->id] && has_made_up_type(c->instances[node->id]))
        finding_help(finding, "correct the RTL; or, if it uses fields of an interface's data, give "
                              "that structure under 'parameters' in the port's interface entry");
    else
        finding_help(finding, "correct the RTL, or the parameters that lead it here%s", advice);
    UNCHECKED(c, CHECK_RTL, node, module.loc, "'%s' does not elaborate", module.text);
}

void report_elaboration_error(struct comparison *c, const struct node *node,
                              const struct message *error)
{
    /* A black box cannot take an array, an interface or a type. */
    const struct black_box *box = rtl_build_box_at(c->build, error->place);
    const char *missing = box ? box->module : message_missing_module(c->arena, error);
    if (box && box->fault)
        report_rejection(c, node, box->fault);
    else if (missing)
        list_missing_module(c, node, missing,
                            str_equal(error->place.file, PROBE_FILE) ? (struct rtl_place){0}
                                                                     : error->place);
    else
        report_rejection(c, node, error);
}

static struct strings stream_ports_of(struct arena *arena, const struct node *node,
                                      const struct probe_instance *instance, bool with_output_data)
{
    struct strings ports = {0};
    struct module_view view = probe_view(instance);
    EACH_PORT (port, node) {
        struct stream_pins pins = stream_pins_of(arena, &view, port);
        for (enum pin_role role = 0; role < PIN_ROLE_COUNT; role++)
            if (role != PIN_CLOCK && pins.of[role].port &&
                (with_output_data || !port->is_output || role > PIN_EXPONENT))
                PUSH(arena, ports, pins.of[role].port);
    }
    return ports;
}

/* A primitive has pins. What has none is there for its checks, which would be lost. */
static void report_missing_checker(struct comparison *c, const struct node *node,
                                   const struct box_use *use)
{
    struct finding *finding = REPORT(c, RULE_RTL_MISSING_MODULE, node, node->hardware.module.loc,
                                     "'%s' needs the module '%s', which is not among the RTL",
                                     node->label, use->box->module);
    note_rtl(c, finding, use->place, "it is instantiated here");
    help_with_missing_module(c, finding, use->box->module);
}

/* A box that only data passes through, such as a lookup table, leaves the timing as it is. One that
 * is on no stream may make a clock or a reset. */
static void note_black_boxes(struct comparison *c, const struct node *node, struct box_uses uses)
{
    struct probe_instance *instance = c->instances[node->id];
    struct box_uses on_handshake = find_box_uses(c->build, instance->netlist, instance->module,
                                                 stream_ports_of(c->arena, node, instance, false));
    instance->has_black_box = uses.count;
    for (size_t i = 0; i < uses.count; i++)
        instance->box_may_set_timing |=
            !uses.items[i].is_on_stream || on_handshake.items[i].is_on_stream;
}

bool check_modules_below(struct comparison *c, const struct node *node, struct map *duplicates)
{
    const struct probe_instance *instance = c->instances[node->id];
    EACH (choice, instance->choices)
        if (choice->is_ambiguous)
            report_duplicate(c, node, choice->unit, duplicates);
    if (!instance->module || !c->build->repairs.boxes.list.count)
        return true;

    struct box_uses uses = find_box_uses(c->build, instance->netlist, instance->module,
                                         stream_ports_of(c->arena, node, instance, true));
    note_black_boxes(c, node, uses);
    struct map reported = {.arena = c->arena};
    bool is_whole = true;
    EACH (use, uses) {
        const char *name = use->box->module;
        is_whole &= !use->box->fault && !use->is_on_stream;
        if (use->box->fault) {
            if (!map_add(&reported, use->box->fault->text, use))
                report_rejection(c, node, use->box->fault);
        } else if (use->is_on_stream) {
            list_missing_module(c, node, name, use->place);
        } else {
            UNCHECKED(c, CHECK_RTL, node, node->hardware.module.loc,
                      "the module '%s' is not among the RTL, but no stream passes through it",
                      name);
            if (!use->has_connections && !node->hardware.is_black_box &&
                !map_add(&reported, name, use))
                report_missing_checker(c, node, use);
        }
    }
    return is_whole;
}

void list_files_left_out(struct comparison *c)
{
    EACH (file, c->build->sources->named) {
        const struct message *error = map_get(&c->build->repairs.left_out, (*file)->path);
        if (!error)
            continue;
        struct finding *entry =
            UNCHECKED(c, CHECK_RTL, NULL, (struct loc){0},
                      "the modules were checked without %s, which Verilator rejects: %s",
                      (*file)->path, error->text);
        note_rtl(c, entry, error->place, "Verilator stops here");
        finding_help(entry, "correct the file, or leave it out%s",
                     verilator_upgrade_advice(c->build->verilator));
        if (rtl_file_reaches_others(*file))
            unchecked_misleads(entry);
    }
}
