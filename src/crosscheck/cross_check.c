#include "crosscheck/cross_check.h"

#include "crosscheck/modules/comparison.h"
#include "crosscheck/modules/elaborate.h"
#include "crosscheck/top/top.h"
#include "rtl/sources/vendor_primitives.h"

enum {
    FAILURES_NOTED = 4
};

void note_rtl(struct comparison *c, struct finding *finding, struct rtl_place place,
              const char *message)
{
    struct rtl_file *file = place.file ? map_get(&c->library.by_staged_name, place.file) : NULL;
    if (file && !file->is_stub)
        finding_note(finding, rtl_file_loc(&c->findings->sources, file, place.line, place.column),
                     "%s", message);
}

/* Returns false if any is missing. */
static bool check_dependence_files(struct comparison *c, const struct node *node)
{
    struct finding *finding = NULL;
    EACH (file, node->hardware.files) {
        if (rtl_library_has_path(&c->library, file->text))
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
    return !finding;
}

static void report_missing_module(struct comparison *c, const struct node *node, bool has_stub)
{
    struct word module = node->hardware.module;
    struct finding *finding =
        REPORT(c, RULE_RTL_MISSING_MODULE, node, module.loc,
               "the module '%s' of '%s' is not among the RTL", module.text, node->label);
    struct nearest nearest = {.word = module.text};
    const struct unit *best = NULL;
    EACH (file, c->library.files)
        EACH (unit, (*file)->units)
            if (unit->kind == UNIT_MODULE && nearest_offer(&nearest, unit->name))
                best = unit;

    if (has_stub) {
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "it was held against hwgate's stub instead");
    } else if (best && nearest_typo(&nearest)) {
        finding_note(finding, rtl_file_loc(&c->findings->sources, best->file, best->line, 1),
                     "'%s' is defined here", best->name);
        finding_help(finding, "did you mean '%s'?", best->name);
    } else {
        finding_help(finding, "add the file or folder that defines it with --rtl");
    }
}

static void report_ambiguous(struct comparison *c, const struct node *node, const struct unit *used,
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
    for (const struct unit *unit = map_get(&c->library.units[used->kind], used->name); unit;
         unit = unit->rival)
        finding_note(finding, rtl_file_loc(&c->findings->sources, unit->file, unit->line, 1),
                     unit == used ? "this definition was checked" : "this one was not");
    finding_help(finding, "list the right file in dependence_files, or remove the other");
}

/* The file whose module the node is held against, or NULL. */
static struct rtl_file *choose_rtl(struct comparison *c, const struct node *node,
                                   bool files_present, struct map *reported)
{
    struct rtl_file *stub = rtl_library_stub(&c->library, node);
    if (!c->library.has_user_rtl)
        return stub;
    bool is_ambiguous;
    const struct unit *unit = rtl_library_find(
        &c->library, (struct use){UNIT_MODULE, node->hardware.module.text}, node, &is_ambiguous);
    if (unit && is_ambiguous)
        report_ambiguous(c, node, unit, reported);
    if (unit)
        return unit->file;
    /* If the node lists its files and they are all there, one of them should have had it. */
    if (node->hardware.files.count && files_present)
        stub = NULL;
    if (files_present)
        report_missing_module(c, node, stub != NULL);
    return stub;
}

static void report_failed_checks(struct comparison *c, const struct node *node)
{
    const struct probe_instance *instance = c->instances[node->id];
    struct failed_checks failed = instance->failed;
    struct failed_check at_elaboration;
    if (instance->error && message_is_users(instance->error)) {
        at_elaboration = (struct failed_check){instance->error->place, instance->error->text};
        failed = (struct failed_checks){&at_elaboration, 1, 1};
    }
    if (failed.count == 0)
        return;
    struct finding *finding =
        REPORT(c, RULE_RTL_ASSERTION, node, node->hardware.module.loc,
               "a check in '%s' fails for '%s': %s", node->hardware.module.text, node->label,
               failed.items->message);
    note_rtl(c, finding, failed.items->place, "the check is here");
    for (size_t i = 1; i < failed.count && i < FAILURES_NOTED; i++)
        note_rtl(c, finding, failed.items[i].place,
                 str_format(c->arena, "this fails too: %s", failed.items[i].message));
    finding_help(finding, "the module does not work with these parameters");
}

/* Verilator's limits are no fault of the design, and no reason to pass it. */
static void fail_if_beyond_verilator(struct comparison *c, const struct node *node,
                                     const struct message *error)
{
    const struct rtl_file *file = map_get(&c->library.by_staged_name, error->place.file);
    if (!message_is_beyond_verilator(error) &&
        !(file && file->has_computed_include && strstr(error->text, "include file")))
        return;
    guard_fail(c->arena->guard, "%s:%u: Verilator cannot elaborate '%s' for '%s': %s",
               file ? file->path : PROBE_FILE, error->place.line, node->hardware.module.text,
               node->label, error->text);
}

static void report_vendor_primitive(struct comparison *c, const struct node *node,
                                    const struct message *error, const char *primitive)
{
    struct finding *finding =
        REPORT(c, RULE_RTL_UNCHECKED, node, node->hardware.module.loc,
               "'%s' was not checked, because the vendor's '%s' is not among the RTL", node->label,
               primitive);
    note_rtl(c, finding, error->place, "it is instantiated here");
    finding_help(finding, "add its model, or an empty module with its parameters and ports, with "
                          "--rtl");
}

static void report_error(struct comparison *c, const struct node *node, bool files_present)
{
    const struct message *error = closure_root_cause(&c->library, c->instances[node->id]->error);
    const char *missing = message_missing_module(c->arena, error);
    if (missing && !files_present)
        return;
    if (missing && is_vendor_primitive(missing)) {
        report_vendor_primitive(c, node, error, missing);
        return;
    }
    fail_if_beyond_verilator(c, node, error);

    struct word module = node->hardware.module;
    struct finding *finding =
        missing
            ? REPORT(c, RULE_RTL_MISSING_MODULE, node, module.loc,
                     "'%s' needs the module '%s', which is not among the RTL", node->label, missing)
            : REPORT(c, RULE_RTL_ELABORATION, node, module.loc,
                     "'%s' does not elaborate for '%s': %s", module.text, node->label, error->text);
    note_rtl(c, finding, error->place,
             missing ? "it is instantiated here" : "Verilator stops here");
    finding_help(finding, missing ? "add the file or folder that defines it with --rtl"
                                  : "correct the RTL, or the parameters that lead it here");
}

/* The probe connects nothing, and an interface cannot be left open. */
static bool is_about_interface_port(const struct message *error)
{
    return strcasestr(error->text, "interface port") || strstr(error->text, "Interfaced port") ||
           strstr(error->text, "Parent instance's interface") ||
           strstr(error->text, "parent's interface not connected");
}

/* Returns whether the node was held against its module. */
static bool compare_node(struct comparison *c, const struct node *node, bool files_present)
{
    const struct probe_instance *instance = c->instances[node->id];
    const struct message *error = instance->error;
    bool sound = compare_parameters(c, node);
    bool has_rejected = false;
    EACH_PARAMETER (parameter, node)
        has_rejected |= !setting_is_trusted(c->doubts, parameter) &&
                        (parameter->port || !node->hardware.library);

    size_t reported = c->findings->list.count;
    if (instance->module)
        compare_ports(c, node, sound && !has_rejected);
    /* A stub's checks restate the rules, so they would only repeat what is known. */
    bool explained = !sound || !parameters_are_trusted(c->doubts, node) ||
                     (instance->file->is_stub && (c->findings->list.count > reported ||
                                                  !tensors_are_trusted(c->doubts, node)));
    if (!explained)
        report_failed_checks(c, node);

    if (error && !message_is_users(error) && is_about_interface_port(error)) {
        finding_help(
            REPORT(c, RULE_RTL_UNCHECKED, node, node->hardware.module.loc,
                   "'%s' was not checked, because '%s' has a SystemVerilog interface as a port",
                   node->label, node->hardware.module.text),
            "wrap it in a module with plain ports");
    } else if (error && !message_is_users(error) &&
               (!explained || instance->file->broken || message_missing_module(c->arena, error))) {
        report_error(c, node, files_present);
    }
    return instance->module != NULL;
}

size_t cross_check(const struct run *run, const struct graph *graph,
                   const struct cross_check_request *request)
{
    struct arena *arena = run->arena;
    struct comparison c = {.arena = arena,
                           .findings = run->findings,
                           .doubts = run->doubts,
                           .graph = graph,
                           .verilator = request->verilator,
                           .instances =
                               NEW_ARRAY(arena, struct probe_instance *, graph->nodes.count)};
    c.verilator.arena = arena;
    rtl_library_init(&c.library, arena, request->files_read);
    for (size_t i = 0; i < request->input_count; i++)
        rtl_library_add_input(&c.library, request->inputs[i]);
    rtl_library_finish(&c.library);

    struct probe probe = {.arena = arena, .doubts = run->doubts, .by_signature = {.arena = arena}};
    struct map ambiguous = {.arena = arena};
    bool *files_present = NEW_ARRAY(arena, bool, graph->nodes.count);
    EACH_NODE (node, graph) {
        if (!node_is_hardware(node) || !node->hardware.module.text ||
            !module_is_trusted(run->doubts, node))
            continue;
        files_present[node->id] = !c.library.has_user_rtl || check_dependence_files(&c, node);
        struct rtl_file *file = choose_rtl(&c, node, files_present[node->id], &ambiguous);
        if (file)
            c.instances[node->id] = probe_instance_for(&probe, node, file);
    }
    elaborate_probe(&c.verilator, &c.library, &probe);

    size_t checked = 0;
    EACH_NODE (node, graph) {
        if (!c.instances[node->id])
            continue;
        EACH (unit, c.instances[node->id]->closure.ambiguous)
            report_ambiguous(&c, node, *unit, &ambiguous);
        bool is_checked = compare_node(&c, node, files_present[node->id]);
        checked += is_checked && parameters_are_trusted(run->doubts, node);
        compare_edge_ports(&c, node);
    }
    if (request->top_file)
        check_top(&c, request->top_file);
    return checked;
}
