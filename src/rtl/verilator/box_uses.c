#include "rtl/verilator/box_uses.h"

#define ASSIGNMENTS "assign assigndly contassign assignalias"
#define BRANCHES "if case caseitem while loop"

enum direction {
    DOWNSTREAM,
    UPSTREAM
};

/* A signal, or a statement or box between signals. */
struct vertex {
    LIST(struct vertex *) next[2]; /* by direction */
    bool is_reached[2];
    bool is_clock;
};

struct box_instance {
    struct box_use use;
    const struct element *element, *module; /* the latter holds it */
};

struct dependencies {
    struct arena *arena;
    const struct rtl_build *build;
    const struct netlist *netlist;
    struct map vertices;
    LIST(struct box_instance) boxes;
};

/* A module's signal, or with an empty name the element itself. */
static struct vertex *vertex_of(struct dependencies *d, const struct element *owner,
                                const char *name)
{
    const char *key = str_format(d->arena, "%p %s", (const void *)owner, name);
    struct map_entry *entry = map_entry(&d->vertices, key, strlen(key));
    if (!entry->value)
        entry->value = NEW(d->arena, struct vertex);
    return entry->value;
}

static void join(struct dependencies *d, struct vertex *from, struct vertex *to)
{
    PUSH(d->arena, from->next[DOWNSTREAM], to);
    PUSH(d->arena, to->next[UPSTREAM], from);
}

/* NULL unless the element refers to a signal. An interface counts as one signal. */
static struct vertex *signal_at(struct dependencies *d, const struct element *module,
                                const struct element *reference)
{
    const char *scope = reference->fields[FIELD_SCOPE];
    if (!element_is_any(reference, "varref varxref"))
        return NULL;
    const char *name = scope && *scope ? scope : element_name(reference);
    return vertex_of(d, module, str_copy(d->arena, name, strcspn(name, "[.")));
}

static const struct black_box *box_of(const struct dependencies *d, const struct element *instance)
{
    const struct element *module = netlist_follow(d->netlist, instance, FIELD_TARGET);
    return module ? rtl_build_box(d->build, module_source_name(module)) : NULL;
}

static void join_pin(struct dependencies *d, struct vertex *signal, const struct element *pin)
{
    const struct element *inner = netlist_follow(d->netlist, pin->parent, FIELD_TARGET);
    if (!inner || box_of(d, pin->parent))
        return;
    const struct element *port = module_port_for_pin(inner, pin);
    const char *role = port ? port->fields[FIELD_ROLE] : NULL;
    struct vertex *inside = vertex_of(d, inner, element_name(port ? port : pin));
    if (!str_equal(role, "output"))
        join(d, signal, inside);
    if (!str_equal(role, "input"))
        join(d, inside, signal);
}

/* Joins a signal to the statement that its reference is in. */
static void join_reference(struct dependencies *d, struct vertex *signal, const struct element *at)
{
    bool is_index = false;
    for (; at->parent &&
           !element_is_any(at->parent, ASSIGNMENTS " " BRANCHES " port sentree taskref");
         at = at->parent)
        is_index |= element_is_any(at->parent, "sel arraysel") && at != at->parent->first;
    const struct element *statement = at->parent;
    if (!statement)
        return;
    if (element_is(statement, "sentree")) {
        signal->is_clock = true;
    } else if (element_is(statement, "port")) {
        join_pin(d, signal, statement);
    } else {
        bool is_target =
            element_is_any(statement, ASSIGNMENTS) && at == statement->first->next && !is_index;
        if (!is_target)
            join(d, signal, vertex_of(d, statement, ""));
        if (is_target || element_is(statement, "taskref"))
            join(d, vertex_of(d, statement, ""), signal);
    }
}

static void join_to_condition(struct dependencies *d, const struct element *statement)
{
    const struct element *branch = statement->parent;
    while (branch->parent && !element_is_any(branch, BRANCHES))
        branch = branch->parent;
    if (branch->parent)
        join(d, vertex_of(d, branch, ""), vertex_of(d, statement, ""));
}

static void read_module(struct dependencies *d, const struct element *module)
{
    for (const struct element *at = module->first; at; at = element_after(at, module, true)) {
        struct vertex *signal = signal_at(d, module, at);
        const struct black_box *box = element_is(at, "instance") ? box_of(d, at) : NULL;
        if (signal)
            join_reference(d, signal, at);
        else if (element_is_any(at, ASSIGNMENTS " " BRANCHES " taskref"))
            join_to_condition(d, at);
        else if (box)
            PUSH(d->arena, d->boxes,
                 (struct box_instance){{box, netlist_place(d->netlist, at)}, at, module});
    }
}

/* Nothing says which way a box's pins point. It drives what nothing else does. */
static void join_boxes(struct dependencies *d, const struct element *top)
{
    struct pin {
        struct vertex *box, *signal;
        bool is_driven;
    };
    LIST(struct pin) pins = {0};
    EACH (instance, d->boxes) {
        struct box_use *use = &instance->use;
        const struct box_statement *statement =
            black_box_statement_at(use->box, use->place.file, use->place.line);
        use->has_connections = statement && statement->has_connections;
        use->is_on_stream = statement && statement->has_wildcard;
        if (!statement)
            continue;
        EACH (name, statement->signals) {
            struct vertex *signal = vertex_of(d, instance->module, *name);
            const struct element *port =
                instance->module == top ? module_variable(top, *name) : NULL;
            PUSH(d->arena, pins,
                 (struct pin){vertex_of(d, instance->element, ""), signal,
                              signal->next[UPSTREAM].count ||
                                  (port && !str_equal(port->fields[FIELD_ROLE], "output"))});
        }
    }
    EACH (pin, pins) {
        if (pin->signal->is_clock)
            continue;
        join(d, pin->signal, pin->box);
        if (!pin->is_driven)
            join(d, pin->box, pin->signal);
    }
}

static void spread(struct dependencies *d, struct vertex *start, enum direction direction)
{
    LIST(struct vertex *) waiting = {0};
    PUSH(d->arena, waiting, start);
    while (waiting.count) {
        struct vertex *vertex = waiting.items[--waiting.count];
        if (!vertex->is_reached[direction])
            EACH (next, vertex->next[direction])
                PUSH(d->arena, waiting, *next);
        vertex->is_reached[direction] = true;
    }
}

struct box_uses find_box_uses(const struct rtl_build *build, const struct netlist *netlist,
                              const struct element *module, struct strings stream_ports)
{
    struct box_uses uses = {0};
    if (!build->repairs.boxes.list.count)
        return uses;
    struct arena scratch;
    arena_begin_scratch(&scratch, build->arena->guard);
    struct dependencies d = {&scratch, build, netlist, {.arena = &scratch}};
    struct elements modules = modules_from(&scratch, netlist, module);
    EACH (each, modules)
        read_module(&d, *each);
    join_boxes(&d, module);
    EACH (name, stream_ports) {
        const struct element *port = module_variable(module, *name);
        const char *role = port ? port->fields[FIELD_ROLE] : NULL;
        if (!str_equal(role, "output"))
            spread(&d, vertex_of(&d, module, *name), DOWNSTREAM);
        if (!str_equal(role, "input"))
            spread(&d, vertex_of(&d, module, *name), UPSTREAM);
    }
    EACH (instance, d.boxes) {
        const struct vertex *vertex = vertex_of(&d, instance->element, "");
        instance->use.is_on_stream |=
            vertex->is_reached[DOWNSTREAM] && vertex->is_reached[UPSTREAM];
        PUSH(build->arena, uses, instance->use);
    }
    guard_release(build->arena->guard);
    return uses;
}
