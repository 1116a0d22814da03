#include "crosscheck/top/initial_effects.h"

#include "crosscheck/modules/assertions.h"
#include "crosscheck/modules/memories.h"

static void report_failed_check(struct top_context *top, const struct instance *instance,
                                struct failed_check check)
{
    struct finding *finding =
        top_report(top, RULE_TOP_ELABORATION, block_of(top, instance)->node, instance->element,
                   "a check fails in %s: %s", instance->parent ? instance->path : "the top level",
                   check.message);
    note_rtl(top->c, finding, check.place, "the check is here");
}

/* Whether a failed check in the block would have been reported with its node's module. */
static bool has_reported_checks(const struct top_context *top, const struct block *block)
{
    const struct probe_instance *probed = block->node ? top->c->instances[block->node->id] : NULL;
    return block->finding ||
           (block->node && !parameters_are_trusted(top->c->doubts, block->node)) ||
           (probed &&
            (probed->error || probed->effects.failed.count || probed->fails_in_simulation));
}

/* The top module's effects include every block's, so each is taken only once. */
static bool is_new(struct map *seen, struct rtl_place place, const char *text)
{
    return !map_add(seen,
                    str_format(seen->arena, "%s:%u:%s", place.file ? place.file : "", place.line,
                               text ? text : ""),
                    seen);
}

static const struct instance *block_around(const struct instance *instance)
{
    const struct instance *block = instance;
    for (; instance; instance = instance->parent)
        block = instance->is_block ? instance : block;
    return block;
}

static void report_effects(struct top_context *top, const struct instance *instance,
                           struct initial_effects effects, struct map *seen)
{
    const struct block *block = block_of(top, instance);
    bool is_reported = has_reported_checks(top, block);
    EACH (check, effects.failed) {
        if (is_new(seen, check->place, check->message) && !is_reported) {
            report_failed_check(top, instance, *check);
            is_reported = true;
        }
    }
    EACH (check, effects.undecided)
        if (is_new(seen, check->place, NULL))
            list_undecided_check(top->c, block->node, top_loc(top, instance->element), check);
    struct initial_effects fresh = {0};
    EACH (load, effects.loads)
        if (is_new(seen, load->place, load->file))
            PUSH(top->arena, fresh.loads, *load);
    if (!block->finding && !(block->node && top->c->instances[block->node->id]))
        check_memory_files(top->c, block->node, top_loc(top, instance->element), &fresh);
}

/* The deepest instance on the path that Verilator gives. */
static const struct instance *instance_at(struct top_context *top, struct map *by_path,
                                          const char *path)
{
    if (!by_path->count)
        EACH (instance, top->hierarchy->instances)
            map_add(by_path, (*instance)->path, *instance);
    for (size_t size = path ? strlen(path) : 0; size; size--) {
        const struct map_entry *entry =
            strchr(".", path[size]) ? map_find(by_path, path, size) : NULL;
        if (entry)
            return entry->value;
    }
    return top->hierarchy->top;
}

/* The elaboration may be another of the same top level, whose instances have the same paths. */
static void report_elaboration(struct top_context *top, const struct top_elaboration *elaborated,
                               struct map *seen)
{
    const struct hierarchy *hierarchy = elaborated->hierarchy;
    struct map by_path = {.arena = top->arena}, modules = by_path;
    EACH (error, elaborated->errors) {
        struct failed_check check = {error->place, error->text};
        if (elaborated->target.is_simulation && !message_is_users(error))
            UNCHECKED(top->c, CHECK_RTL, NULL, (struct loc){0},
                      "the checks that the top level has only for simulation do not elaborate: %s",
                      error->text);
        else
            report_effects(top, block_around(instance_at(top, &by_path, error->instance)),
                           (struct initial_effects){{&check, 1, 1}}, seen);
    }
    for (size_t id = hierarchy ? hierarchy->instances.count : 0; id-- > 0;) {
        const struct instance *found = hierarchy->instances.items[id];
        const struct instance *instance = hierarchy == top->hierarchy
                                              ? found
                                              : instance_at(top, &by_path, id ? found->path : NULL);
        if ((instance->is_block || !id) && found->module &&
            !entry_for(&modules, found->module, 0)->mark++)
            report_effects(top, instance, find_initial_effects(hierarchy->netlist, found->module),
                           seen);
    }
}

void check_initial_effects(struct top_context *top, const struct top_elaboration *elaborated)
{
    struct map seen = {.arena = top->arena};
    EACH_NODE (node, top->c->graph) {
        const struct probe_instance *probed = top->c->instances[node->id];
        if (probed && probed->error)
            is_new(&seen, probed->error->place, probed->error->text);
    }
    report_elaboration(top, elaborated, &seen);
    if (elaborated->depends_on_synthesis) {
        struct top_elaboration simulated = elaborate_top_for_simulation(top->c, *elaborated);
        report_elaboration(top, &simulated, &seen);
    }
}
