#include "crosscheck/top/top.h"

#include "base/file.h"
#include "crosscheck/top/design.h"
#include "ir/verilog_names.h"

static struct loc loc_at(struct top_design *top, struct rtl_place at)
{
    const struct rtl_file *file =
        str_equal(at.file, top->file->path) ? NULL : rtl_build_file(top->c->build, at);
    return rtl_file_loc(top->c->build, &top->c->findings->sources, file ? file : top->file, at.line,
                        at.column);
}

struct loc top_loc(struct top_design *top, const struct element *place)
{
    return loc_at(top, netlist_place(top->netlist, place));
}

struct finding *top_report(struct top_design *top, enum rule rule, const struct node *node,
                           const struct element *place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct finding *finding =
        findings_vadd(top->c->findings, rule, top_loc(top, place), format, args);
    va_end(args);
    if (node)
        finding_add_node(finding, node);
    return finding;
}

/* The definitions that the nodes chose. */
static struct map modules_in_use(const struct comparison *c)
{
    struct map chosen = {.arena = c->arena};
    EACH_NODE (node, c->graph) {
        const struct probe_instance *instance = c->instances[node->id];
        if (instance && instance->node == node && instance->module)
            rtl_choices_merge(&chosen, instance->choices);
    }
    return chosen;
}

static struct elaboration elaborate_text(struct top_design *top)
{
    struct map chosen = modules_in_use(top->c);
    struct rtl_file *text =
        rtl_file_in_memory(top->arena, top->file->path, top_source_rewrite(&top->source));
    return rtl_elaborate(top->c->build, &(struct rtl_target){top->source.module, text, &chosen,
                                                             .is_users_top = true});
}

/* An instance of a module that does not compile has been elaborated as a black box. */
static bool stand_in_for_rejected_modules(struct top_design *top)
{
    bool changed = false;
    EACH (statement, top->source.statements) {
        const struct message *fault =
            statement->name ? rtl_build_fault(top->c->build, statement->module, NULL) : NULL;
        if (fault && !statement->stands_in) {
            statement->stands_in = changed = true;
            statement->error = statement->node ? NULL : fault;
        }
    }
    return changed;
}

static bool declare_implicit_net(struct top_source *source, const struct message *error)
{
    const char *name = str_after(error->text, "Can't find definition of variable: '");
    if (!name)
        return false;
    name = str_copy(source->arena, name, strcspn(name, "'"));
    EACH (known, source->implicit_nets)
        if (str_equal(*known, name))
            return false;
    PUSH(source->arena, source->implicit_nets, name);
    return true;
}

/* Returns whether another try may go better. */
static bool set_aside(struct top_design *top, struct messages errors)
{
    bool changed = false, all_in_top = true;
    EACH (error, errors) {
        bool in_top = str_equal(error->place.file, top->file->path);
        if (in_top && strstr(error->text, "syntax error"))
            return false;
        struct statement *statement = top_source_blame(&top->source, error, in_top);
        all_in_top &= in_top;
        if (statement && statement->stands_in) {
            changed |= declare_implicit_net(&top->source, error);
        } else if (statement) {
            statement->stands_in = changed = true;
            /* A node's module has been elaborated, and any error in it reported. */
            bool is_new =
                (in_top || !statement->node) && !message_missing_module(top->arena, error);
            statement->error = is_new ? error : NULL;
        }
    }
    if (changed || all_in_top)
        return changed;

    /* Some module is in trouble, and it does not say whose instance. The wiring needs none. */
    EACH (statement, top->source.statements) {
        changed |= statement->name && !statement->stands_in;
        statement->stands_in |= statement->name != NULL;
    }
    return changed;
}

/* The node whose wires a line mentions, as fc1 for fc1_data_out_0. */
static void add_mentioned_nodes(struct top_design *top, struct finding *finding, struct bytes text)
{
    struct arena *arena = top->arena;
    const char *line = str_copy(arena, text.data, text.size);
    EACH_NODE (node, top->c->graph) {
        const char *stem = str_format(arena, "%s_", mangled_name(arena, node->name.text));
        const char *found = node_is_hardware(node) ? strstr(line, stem) : NULL;
        if (found && (found == line || strchr(" \t(={,", found[-1])))
            finding_add_node(finding, node);
    }
}

static void report_error(struct top_design *top, const struct message *error,
                         const struct statement *statement)
{
    struct comparison *c = top->c;
    struct loc loc = loc_at(top, error->place);
    if (message_is_beyond_verilator(error))
        guard_fail(c->arena->guard, "%s:%u: Verilator cannot elaborate the top level: %s%s",
                   error->place.file ? error->place.file : top->file->path, loc.line, error->text,
                   verilator_upgrade_advice(c->build->verilator));
    struct finding *finding =
        node_report(c->findings, RULE_TOP_ELABORATION, statement ? statement->node : NULL, loc,
                    "the top level does not elaborate: %s", error->text);
    if (statement && !statement->name)
        add_mentioned_nodes(top, finding, statement->text);
    finding_help(finding, EMIT_AGAIN);
}

static bool has_list_parameter(const struct node *node)
{
    EACH_PARAMETER (parameter, node)
        if (parameter->value.kind == VALUE_LIST)
            return true;
    return false;
}

/* Whether another finding has said why Verilator would not take the statement. */
static bool is_explained(const struct top_design *top, const struct statement *statement)
{
    const struct node *node = statement->node;
    if (!node)
        return top->has_stale_parameter && !statement->name;
    const struct placed *placed = top->by_node[node->id];
    if (!placed || top->reported[node->id] || !parameters_are_trusted(top->c->doubts, node) ||
        (placed->finding && placed->finding->severity == SEVERITY_ERROR))
        return true;
    if (top->c->instances[node->id])
        EACH (parameter, top->c->instances[node->id]->parameters)
            if (parameter->refusal && !parameter->is_derived)
                return true;
    /* Verilator cannot size a pattern by another parameter, which is no fault of the design. */
    return has_list_parameter(node) && strstr(statement->error->text, "Assignment pattern");
}

static void report_set_aside(struct top_design *top)
{
    EACH (statement, top->source.statements)
        if (statement->error && !is_explained(top, statement))
            report_error(top, statement->error, statement);
}

static void report_failed_check(struct top_design *top, const struct placed *placed,
                                struct failed_check check)
{
    struct finding *finding = top_report(
        top, RULE_TOP_ELABORATION, placed->node, placed->element, "a check fails in %s: %s",
        placed->name ? placed->name : "the top level", check.message);
    note_rtl(top->c, finding, check.place, "the check is here");
    finding_help(finding, EMIT_AGAIN);
}

/* Buffers and memories have checks too, and the top level may set parameters of its own. */
static void report_failed_checks(struct top_design *top, struct messages errors)
{
    EACH (error, errors)
        if (!error->instance && str_equal(error->place.file, top->file->path))
            report_failed_check(top, &top->outside,
                                (struct failed_check){error->place, error->text});

    EACH (entry, top->instances) {
        const struct placed *placed = *entry;
        const struct node *node = placed->node;
        const struct probe_instance *probed = node ? top->c->instances[node->id] : NULL;
        if (!placed->module || placed->finding ||
            (node && !parameters_are_trusted(top->c->doubts, node)) ||
            (probed && (probed->error || probed->effects.failed.count)))
            continue;
        struct failed_checks failed = {0};
        EACH (error, errors)
            if (message_is_within(error, placed->name))
                PUSH(top->arena, failed, (struct failed_check){error->place, error->text});
        find_failed_checks(top->netlist, placed->module, &failed);
        if (failed.count)
            report_failed_check(top, placed, failed.items[0]);
    }
}

static void stand_in_for_unavailable_modules(struct top_design *top)
{
    struct map chosen = modules_in_use(top->c);
    struct rtl_sources *sources = top->c->build->sources;
    EACH (statement, top->source.statements) {
        const struct probe_instance *probed =
            statement->node ? top->c->instances[statement->node->id] : NULL;
        if (!statement->name)
            continue;
        bool is_local = false;
        EACH (unit, top->file->units)
            is_local |= str_equal(unit->name, statement->module);
        statement->stands_in =
            (probed && !probed->module) ||
            !(is_local || map_get(&chosen, statement->module) ||
              (probed && str_equal(statement->module, statement->node->hardware.module.text)) ||
              rtl_sources_find_module(sources, statement->module, (struct strings){0}));
    }
}

void check_top(struct comparison *c, const char *path)
{
    struct arena *arena = c->arena;
    if (emitter_of(c->graph)->generates_modules)
        guard_fail(arena->guard,
                   "%s: cannot be held against a graph whose flow generates its modules", path);
    struct map nodes = {.arena = arena};
    EACH_NODE (node, c->graph)
        if (node_is_hardware(node))
            map_add(&nodes, instance_name(arena, node), node);

    struct top_design top = {.c = c,
                             .arena = arena,
                             .file = rtl_file_for_top(c->build->sources, arena, path),
                             .by_node = NEW_ARRAY(arena, struct placed *, c->graph->nodes.count),
                             .reported = NEW_ARRAY(arena, bool, c->graph->nodes.count),
                             .names = {.arena = arena}};
    top.source = top_source_scan(arena, top.file->text, &nodes);
    if (!top.source.module || !is_verilog_identifier(top.source.module))
        guard_fail(arena->guard, "%s: defines no module to take for the top level", path);
    stand_in_for_unavailable_modules(&top);

    struct elaboration result = elaborate_text(&top);
    while (stand_in_for_rejected_modules(&top) ||
           (!result.netlist && set_aside(&top, result.errors)))
        result = elaborate_text(&top);
    if (!result.netlist) {
        report_error(&top, result.errors.items, NULL);
        return;
    }

    top.netlist = result.netlist;
    top_find_instances(&top, &nodes);
    top_check_instances(&top);
    top_trace_nets(&top);
    top_check_wiring(&top);
    report_set_aside(&top);
    report_failed_checks(&top, result.errors);
}
