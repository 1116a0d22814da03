#include "crosscheck/modules/elaborate.h"

#include <stdlib.h>

#include "crosscheck/modules/literals.h"
#include "crosscheck/modules/parameter_values.h"
#include "rtl/verilator/repeats.h"

enum {
    MOST_REPEATS = 4
};

struct elaborator {
    struct arena *arena;
    struct rtl_build *build;
    bool is_simulation;
    const struct probe *probe;
    LIST(struct probe_instances) waiting; /* groups that are yet to run */
    struct map faults;                    /* how often each has stopped a run, in each module */
    struct map given_up;                  /* by module, the fault that has too often */
};

/* One run: instances whose files can be read together. */
struct batch {
    struct probe_instances instances;
    struct map chosen;
    struct probe_text probe;
};

/* Returns whether Verilator rejects its module, whatever the parameters. */
static bool take_fault(const struct elaborator *e, struct probe_instance *instance)
{
    const struct message *fault =
        rtl_build_fault(e->build, instance->node->hardware.module.text, instance->file);
    if (!instance->error)
        instance->error = fault;
    return fault != NULL;
}

/* Takes what it can of the group. Instances that need a rival definition wait for another run. */
static struct batch make_batch(struct elaborator *e, struct probe_instances group)
{
    struct batch batch = {.chosen = {.arena = e->arena}};
    struct probe_instances later = {0};
    EACH (entry, group) {
        struct probe_instance *instance = *entry;
        if (take_fault(e, instance) || instance->error)
            continue;
        instance->error = map_get(&e->given_up, instance->node->hardware.module.text);
        instance->is_untried = instance->error != NULL;
        if (instance->is_untried)
            continue;
        if (rtl_choices_merge(&batch.chosen, instance->choices))
            PUSH(e->arena, batch.instances, instance);
        else
            PUSH(e->arena, later, instance);
    }
    if (later.count)
        PUSH(e->arena, e->waiting, later);
    return batch;
}

/* A run tells of only one instance with a given error, so a fault that all share would take a run
 * for each. */
static void pin_on_instance(struct elaborator *e, struct probe_instance *instance,
                            const struct message *error)
{
    const char *module = instance->node->hardware.module.text;
    const char *key = str_format(e->arena, "%s %u %s", module, error->place.line, error->text);
    instance->error = error;
    if (++map_entry(&e->faults, key, strlen(key))->mark == MOST_REPEATS)
        map_add(&e->given_up, module, error);
}

/* The instance whose path starts with "n12". */
static struct probe_instance *instance_at(const struct elaborator *e, const char *path)
{
    const char *digits = str_after(path, "n");
    size_t number = digits ? strtoul(digits, NULL, 10) : SIZE_MAX;
    return number < e->probe->instances.count ? e->probe->instances.items[number] : NULL;
}

static struct probe_line line_of(const struct batch *batch, const struct message *error)
{
    bool in_probe =
        str_equal(error->place.file, PROBE_FILE) && error->place.line <= batch->probe.lines.count;
    return in_probe ? batch->probe.lines.items[error->place.line - 1] : (struct probe_line){0};
}

static bool is_about_length(const struct message *error)
{
    return strstr(error->text, "too many elements") || strstr(error->text, "missed initializing");
}

/* The length of an array of interfaces may follow from parameters, so the first try is a guess.
 * Verilator answers "... port which is an interface array of size 4, and expression ...". */
static bool recount(struct probe_parameter *port, const struct message *error)
{
    const char *size = strstr(error->text, " of size ");
    int elements;
    if (!port->elements || port->is_recounted || !size ||
        !str_read_index(size + strlen(" of size "), &elements) || elements == 0)
        return false;
    port->elements = elements;
    return port->is_recounted = true;
}

/* Returns whether any error was pinned on a parameter or an instance. */
static bool pin_errors(struct elaborator *e, const struct batch *batch, struct messages errors)
{
    bool pinned = false;
    /* Once a parameter has changed, its instance's other errors may be only echoes. */
    bool *changed = NEW_ARRAY(e->arena, bool, e->probe->instances.count);
    const struct probe_parameter *last = NULL;
    EACH (error, errors) {
        struct probe_line line = line_of(batch, error);
        if (!line.parameter || line.parameter == last || line.parameter->refusal)
            continue;
        last = line.parameter;
        pinned = changed[line.instance->number] = true;
        if (line.parameter->array_type && !line.parameter->by_localparam && is_about_length(error))
            line.parameter->by_localparam = true;
        else if (!recount(line.parameter, error))
            line.parameter->refusal = error;
    }
    EACH (error, errors) {
        struct probe_instance *instance = line_of(batch, error).instance;
        if (!instance)
            instance = instance_at(e, error->instance);
        /* An open interface port can make Verilator stumble over some other instance. */
        bool is_echo = error != errors.items && str_after(error->text, "Internal Error");
        if (instance && !changed[instance->number] && !instance->error && !is_echo) {
            if (line_of(batch, error).instance)
                instance->error = error;
            else
                pin_on_instance(e, instance, error);
            pinned = true;
        }
    }
    return pinned;
}

static void pin_repeats(const struct elaborator *e, const struct elaboration *result)
{
    EACH (error, result->errors) {
        struct elements repeats = instances_that_repeat(e->arena, result, error);
        EACH (element, repeats) {
            struct probe_instance *instance = instance_at(e, element_name(*element));
            if (instance && !instance->error)
                instance->error = error;
        }
    }
}

static void take_modules(const struct elaborator *e, const struct elaboration *result,
                         bool errors_only)
{
    const struct netlist *netlist = result->netlist;
    bool depends_on_synthesis = elaboration_depends_on_synthesis(result);
    EACH_CHILD (child, netlist->top) {
        struct probe_instance *instance =
            element_is(child, "instance") ? instance_at(e, element_name(child)) : NULL;
        if (!instance || take_fault(e, instance) || (errors_only && !instance->error))
            continue;
        instance->netlist = netlist;
        instance->cell = child;
        instance->warnings = result->warnings;
        instance->sources_digest = result->digest;
        instance->depends_on_synthesis = depends_on_synthesis;
        instance->module = netlist_follow(netlist, child, FIELD_TARGET);
        if (instance->module)
            instance->effects = find_initial_effects(netlist, instance->module);
    }
}

static void halve(struct elaborator *e, struct probe_instances group)
{
    size_t half = group.count / 2;
    PUSH(e->arena, e->waiting, (struct probe_instances){group.items + half, group.count - half, 0});
    PUSH(e->arena, e->waiting, (struct probe_instances){group.items, half, 0});
}

static void run_batch(struct elaborator *e, struct batch *batch)
{
    batch->probe = probe_write(e->arena, &batch->instances);
    struct elaboration result = rtl_elaborate(
        e->build, &(struct rtl_target){PROBE_MODULE,
                                       rtl_file_in_memory(e->arena, PROBE_FILE, batch->probe.text),
                                       &batch->chosen, .is_simulation = e->is_simulation,
                                       .extent = e->probe->extent});
    if (result.errors.count == 0) {
        take_modules(e, &result, false);
        return;
    }

    /* What Verilator says of an instance of a black box is beside the point. */
    bool pinned = false;
    EACH (instance, batch->instances)
        pinned |= take_fault(e, *instance);
    pinned = pinned || pin_errors(e, batch, result.errors);
    if (!pinned && batch->instances.count == 1) {
        pin_on_instance(e, batch->instances.items[0], result.errors.items);
        pinned = true;
    }
    pin_repeats(e, &result);
    /* The others go again, since an error may have hidden another. */
    if (result.netlist)
        take_modules(e, &result, true);
    if (pinned)
        PUSH(e->arena, e->waiting, batch->instances);
    else
        halve(e, batch->instances);
}

/* A module may use the fields of its interface's data, which a plain vector lacks. Returns whether
 * there is another type to try. */
static bool take_default_types(struct probe_instance *instance)
{
    bool has_changed = false;
    EACH (port, instance->interfaces) {
        if (!port->with_default_type)
            continue;
        port->literal = port->with_default_type;
        port->with_default_type = NULL;
        port->has_made_up_type = false;
        has_changed = true;
    }
    return has_changed;
}

static void run_waiting(struct elaborator *e)
{
    while (e->waiting.count) {
        struct batch batch = make_batch(e, e->waiting.items[--e->waiting.count]);
        if (batch.instances.count)
            run_batch(e, &batch);
    }
}

static void elaborate_all(struct rtl_build *build, const struct probe *probe, bool is_simulation)
{
    struct elaborator e = {probe->arena,
                           build,
                           is_simulation,
                           probe,
                           .faults = {probe->arena},
                           .given_up = {probe->arena}};
    PUSH(e.arena, e.waiting, probe->instances);
    run_waiting(&e);
    struct probe_instances retried = {0};
    EACH (instance, probe->instances) {
        if (!(*instance)->module && take_default_types(*instance)) {
            (*instance)->error = NULL;
            PUSH(e.arena, retried, *instance);
        }
    }
    e.faults = e.given_up = (struct map){e.arena};
    PUSH(e.arena, e.waiting, retried);
    run_waiting(&e);
    EACH (instance, probe->instances)
        if (!(*instance)->module && !(*instance)->error)
            guard_fail(e.arena->guard, "Verilator's netlist has no instance of '%s'",
                       (*instance)->node->hardware.module.text);
}

/* A list for a packed array goes in as a concatenation, and a run without it gives its items'
 * width. */
static void size_packed_lists(struct rtl_build *build, const struct probe *probe,
                              bool is_simulation)
{
    struct probe trial = {.arena = probe->arena};
    struct probe_instances originals = {0};
    EACH (instance, probe->instances) {
        bool has_list = false;
        EACH (parameter, (*instance)->parameters)
            has_list |= parameter->packed_list != NULL;
        if (has_list) {
            probe_add_copy(&trial, *instance);
            PUSH(probe->arena, originals, *instance);
        }
    }
    elaborate_all(build, &trial, is_simulation);
    for (size_t i = 0; i < originals.count; i++) {
        const struct probe_instance *sized = trial.instances.items[i];
        EACH (parameter, originals.items[i]->parameters) {
            const struct value *list = parameter->packed_list;
            const struct element *variable =
                list && sized->module ? module_variable(sized->module, parameter->name) : NULL;
            if (!variable)
                continue;
            /* One of the wrong length is reported when the values are compared. */
            int64_t bits = layout_bits(list_item_layout(sized->netlist, variable, list));
            parameter->literal =
                bits == UNKNOWN ? "'0" : concatenation_of(probe->arena, list, bits);
            parameter->packed_list = NULL;
        }
    }
}

void elaborate_probe(struct rtl_build *build, const struct probe *probe, bool is_simulation)
{
    size_packed_lists(build, probe, is_simulation);
    elaborate_all(build, probe, is_simulation);
}
