#include "crosscheck/top/elaboration.h"

#include "base/file.h"
#include "ir/verilog_names.h"
#include "rtl/netlist/drives.h"

/* The definitions that the nodes chose. */
static const struct map *modules_in_use(const struct comparison *c)
{
    struct map *chosen = NEW(c->arena, struct map);
    chosen->arena = c->arena;
    if (c->graph)
        EACH_NODE (node, c->graph) {
            const struct probe_instance *instance = c->instances[node->id];
            if (instance && instance->node == node && instance->module)
                rtl_choices_merge(chosen, instance->choices);
        }
    return chosen;
}

/* By the last name of each one's path. */
static struct map nodes_by_instance(const struct comparison *c)
{
    struct map nodes = {.arena = c->arena};
    if (c->graph)
        EACH_NODE (node, c->graph) {
            const char *path = node_is_hardware(node) ? instance_name(c->arena, node) : NULL;
            const char *dot = path ? strrchr(path, '.') : NULL;
            if (path)
                map_add(&nodes, dot ? dot + 1 : path, node);
        }
    return nodes;
}

static void stand_in_for_unavailable_modules(const struct comparison *c,
                                             struct top_elaboration *top)
{
    struct map available = {.arena = c->arena};
    EACH (unit, top->target.file->units)
        map_add(&available, unit->name, unit);
    EACH (statement, top->source.statements) {
        const struct node *node = statement->node;
        bool is_own = node && str_equal(statement->module, node->hardware.module.text);
        const struct probe_instance *probed = is_own ? c->instances[node->id] : NULL;
        if (!statement->name)
            continue;
        statement->stands_in =
            probed ? !probed->module
                   : !map_get(&available, statement->module) &&
                         !map_get(top->target.chosen, statement->module) &&
                         !rtl_sources_find_module(c->build->sources, statement->module,
                                                  (struct strings){0});
    }
}

/* An instance of a module that does not compile has been elaborated as a black box, which loses
 * its arrays. */
static bool stand_in_for_rejected_modules(const struct comparison *c, struct top_source *source)
{
    bool changed = false;
    EACH (statement, source->statements) {
        if (statement->name && !statement->stands_in &&
            rtl_build_fault(c->build, statement->module, NULL))
            statement->stands_in = changed = true;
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
static bool set_aside(const struct comparison *c, struct top_elaboration *top)
{
    bool changed = false, all_in_top = true;
    EACH (error, top->errors) {
        bool in_top = str_equal(error->place.file, top->target.file->path);
        if (in_top && strstr(error->text, "syntax error"))
            return false;
        struct statement *statement = top_source_blame(&top->source, error, in_top);
        all_in_top &= in_top;
        if (statement && statement->stands_in) {
            changed |= declare_implicit_net(&top->source, error);
        } else if (statement) {
            statement->stands_in = changed = true;
            /* An error in a module that the probe has elaborated has been reported. */
            bool is_probed = statement->node && c->instances[statement->node->id];
            bool is_new =
                (in_top || !is_probed) && !message_missing_module(top->source.arena, error);
            statement->error = is_new ? error : NULL;
        }
    }
    if (changed || all_in_top)
        return changed;

    /* Some module is in trouble, and it does not say whose instance. The wiring needs none. */
    const struct message *error = top->errors.items;
    EACH (statement, top->source.statements) {
        if (statement->name && !statement->stands_in) {
            statement->stands_in = changed = true;
            statement->error = error;
            error = NULL;
        }
    }
    return changed;
}

static struct elaboration elaborate_text(const struct comparison *c, struct top_elaboration *top)
{
    struct rtl_target target = top->target;
    target.file = rtl_file_in_memory(c->arena, target.file->path, top_source_rewrite(&top->source));
    struct elaboration result = rtl_elaborate(c->build, &target);
    top->errors = result.errors;
    top->depends_on_synthesis = elaboration_depends_on_synthesis(&result);
    top->digest = result.digest;
    return result;
}

/* A stand-in for an interface breaks the statements that name it. That error is about text that
 * the user never wrote, so the one that called for a stand-in takes its place. */
static void restore_first_error(const struct comparison *c, struct top_elaboration *top)
{
    const char *text = top->errors.count ? top->errors.items->text : "";
    if (!str_after(text, "Found definition of") && !strstr(text, "in dotted"))
        return;
    EACH (statement, top->source.statements) {
        const struct message *cause = statement->error || !statement->name
                                          ? statement->error
                                          : rtl_build_fault(c->build, statement->module, NULL);
        if (cause && statement->stands_in) {
            top->errors = (struct messages){0};
            PUSH(c->arena, top->errors, *cause);
            return;
        }
    }
}

struct top_elaboration elaborate_top(const struct comparison *c, const char *path)
{
    struct arena *arena = c->arena;
    const struct rtl_file *holder =
        is_verilog_identifier(path) && !file_is_regular(path)
            ? rtl_sources_find_module(c->build->sources, path, (struct strings){0})
            : NULL;
    struct rtl_file *file =
        rtl_file_for_top(c->build->sources, arena, holder ? holder->path : path);
    struct map nodes = nodes_by_instance(c);
    struct top_elaboration top = {.source = top_source_scan(arena, file->text, &nodes)};
    if (holder)
        top.source.module = path;
    if (!top.source.module || !is_verilog_identifier(top.source.module))
        guard_fail(arena->guard, "%s: defines no module to take for the top level", path);
    top.target = (struct rtl_target){top.source.module, file, modules_in_use(c),
                                     .is_users_top = true, .extent = NETLIST_WHOLE};
    stand_in_for_unavailable_modules(c, &top);

    struct elaboration result = elaborate_text(c, &top);
    while (stand_in_for_rejected_modules(c, &top.source) || (!result.netlist && set_aside(c, &top)))
        result = elaborate_text(c, &top);
    if (result.netlist)
        top.hierarchy = hierarchy_new(arena, result.netlist, &c->build->repairs.boxes.by_module);
    else
        restore_first_error(c, &top);
    return top;
}

struct top_elaboration elaborate_top_for_simulation(const struct comparison *c,
                                                    struct top_elaboration top)
{
    /* A build of its own, since code for simulation only may well be beyond Verilator. */
    struct comparison apart = *c;
    apart.build = rtl_build_new(c->build->verilator, c->build->sources, c->build->inputs);
    top.target.is_simulation = true;
    struct elaboration result = elaborate_text(&apart, &top);
    const struct black_boxes *boxes = &apart.build->repairs.boxes;
    top.hierarchy =
        result.netlist ? hierarchy_new(c->arena, result.netlist, &boxes->by_module) : NULL;
    EACH (box, boxes->list)
        if ((*box)->fault && !rtl_build_box(c->build, (*box)->module))
            PUSH(c->arena, top.errors, *(*box)->fault);
    return top;
}

void fail_if_top_is_beyond_verilator(const struct comparison *c, const struct top_elaboration *top,
                                     const struct message *error)
{
    if (message_is_beyond_verilator(error))
        guard_fail(c->arena->guard, "%s:%u: Verilator cannot elaborate the top level: %s%s",
                   error->place.file ? error->place.file : top->target.file->path,
                   error->place.line, error->text, verilator_upgrade_advice(c->build->verilator));
}

const char *elaboration_help(const struct comparison *c, const struct message *error)
{
    if (str_after(error->text, "Cannot find include file"))
        return "name the folder that this path starts from with -I";
    if (message_missing_interface(c->arena, error))
        return "give the interface's file or folder to --rtl";
    return stray_character_help(c, error->place);
}
