/* Identifiers that an emitter derives from node names must not meet: node 'a' with an arg 'b_c'
 * and node 'a_b' with an arg 'c' both declare a_b_c. */
#include "rules/checker.h"

#include "ir/verilog_names.h"

static const char *const wires[] = {"", "_valid", "_ready"};

struct declaration {
    const struct node *node; /* NULL for one of the top level's own */
    struct loc loc;
    const char *what;
};

struct scope {
    struct checker *c;
    struct arena *scratch;
    struct map nodes;   /* by mangled name */
    bool *at_risk;      /* by node: only these are worth expanding */
    struct map signals; /* and parameters and instances, which share the top's name space */
    struct map modules;
    const struct node *last_reported;
};

/* Every derived identifier starts with its node's name and '_'. So it can only equal one that is
 * derived from, or is, a longer name with that same start. Returns whether name is such a one. */
static bool mark_prefixes(struct scope *scope, const char *name)
{
    bool found = false;
    for (size_t size = 1; name[size - 1] && size <= LONGEST_IDENTIFIER; size++) {
        const struct map_entry *entry =
            name[size] == '_' ? map_find(&scope->nodes, name, size) : NULL;
        if (entry) {
            scope->at_risk[((const struct node *)entry->value)->id] = true;
            found = true;
        }
    }
    return found;
}

/* Upper-case parameters and plain lower-case ports cannot meet within a node. */
static bool may_collide_with_itself(const struct emitter *emitter, const struct node *node)
{
    EACH_PARAMETER (parameter, node)
        if (parameter->name[0] < 'A' || parameter->name[0] > 'Z')
            return true;
    EACH_PORT (port, node) {
        if (port->index >= 0)
            continue;
        if (port->is_output || port->name[0] < 'a' || str_equal(port->name, "inst"))
            return true;
        if (str_ends_with(port->name, "_valid") || str_ends_with(port->name, "_ready") ||
            (emitter->memory_instance && str_ends_with(port->name, emitter->memory_instance)))
            return true;
        for (size_t i = 0; emitter->memory_modules && emitter->memory_modules[i]; i++)
            if (*emitter->memory_modules[i] &&
                str_ends_with(port->name, emitter->memory_modules[i]))
                return true;
    }
    return false;
}

static void declare(struct scope *scope, struct map *space, const char *identifier,
                    struct declaration declaration)
{
    const struct declaration *earlier =
        map_add(space, identifier, arena_copy(scope->scratch, &declaration, 1, sizeof declaration));
    const struct node *node = declaration.node;
    if (!earlier || !node || node == scope->last_reported)
        return;

    struct checker *c = scope->c;
    const char *other =
        earlier->node ? str_format(c->arena, "%s of '%s'", earlier->what, earlier->node->label)
                      : earlier->what;
    struct finding *finding =
        REPORT(c, RULE_NAME_COLLISION, node, declaration.loc, "%s of '%s' and %s are both '%s'",
               declaration.what, node->label, other, identifier);
    if (earlier->node) {
        finding_add_node(finding, earlier->node);
        finding_note(finding, earlier->loc, "the other comes from here");
    }
    finding_help(finding, "rename the node, or what it declares");
    if (holds_off(c->doubts, finding, CHECK_SHAPES, node))
        scope->last_reported = node;
}

static void declare_port(struct scope *scope, const char *stem, const struct port *port)
{
    const struct emitter *emitter = emitter_of(scope->c->graph);
    struct arena *scratch = scope->scratch;
    const struct node *node = port->node;
    const char *name = str_format(scratch, "%s_%s", stem, port->name);

    for (size_t i = 0; i < COUNT_OF(wires); i++)
        declare(scope, &scope->signals, str_format(scratch, "%s%s", name, wires[i]),
                (struct declaration){node, port->loc, "a wire"});
    if (!emitter->memory_instance || port->is_output || port->index >= 0)
        return;
    declare(scope, &scope->signals, str_format(scratch, "%s%s", name, emitter->memory_instance),
            (struct declaration){node, port->loc, "a memory instance"});
    for (size_t i = 0; emitter->memory_modules[i]; i++)
        declare(scope, &scope->modules,
                str_format(scratch, "%s%s", name, emitter->memory_modules[i]),
                (struct declaration){node, port->loc, "a memory module"});
}

static void declare_controls(struct scope *scope, const char *stem, const struct node *node)
{
    const struct emitter *emitter = emitter_of(scope->c->graph);
    const char *const *controls = emitter->control_wires ? emitter->control_wires(node) : NULL;
    for (size_t i = 0; controls && controls[i]; i++)
        declare(scope, &scope->signals, str_format(scope->scratch, "%s_%s", stem, controls[i]),
                (struct declaration){node, node->name.loc, "a control wire"});
}

static void declare_node(struct scope *scope, const struct node *node)
{
    struct arena *scratch = scope->scratch;
    const struct word *instance = &node->hardware.instance;
    if (!instance->text && !scope->at_risk[node->id])
        return;
    const char *stem = mangled_name(scratch, node->name.text);
    if (map_get(&scope->nodes, stem) != node)
        return; /* the name itself is reported */

    declare(scope, &scope->signals, instance_name(scratch, node),
            (struct declaration){node, instance->text ? instance->loc : node->name.loc,
                                 "the instance"});
    if (!scope->at_risk[node->id])
        return;
    declare_controls(scope, stem, node);
    EACH_PARAMETER (parameter, node)
        if (parameter->value.kind != VALUE_NULL)
            declare(scope, &scope->signals, str_format(scratch, "%s_%s", stem, parameter->name),
                    (struct declaration){node, parameter->key, "a parameter"});
    EACH_PORT (port, node)
        if (port->role != PORT_LISTED)
            declare_port(scope, stem, port);
}

static void declare_outside(struct scope *scope, struct map *space, const char *identifier,
                            const char *what)
{
    if (map_get(space, identifier))
        return;
    mark_prefixes(scope, identifier);
    declare(scope, space, identifier, (struct declaration){.what = what});
}

static void declare_top_port(struct scope *scope, const char *stem, size_t index)
{
    for (size_t i = 0; i < COUNT_OF(wires); i++)
        declare_outside(scope, &scope->signals,
                        str_format(scope->scratch, "%s_%zu%s", stem, index, wires[i]),
                        "a port of the top level");
}

static void declare_top(struct scope *scope)
{
    size_t inputs = 0, outputs = 0;
    declare_outside(scope, &scope->signals, "clk", "the top level's clock");
    declare_outside(scope, &scope->signals, "rst", "the top level's reset");
    EACH_NODE (node, scope->c->graph) {
        if (node_is(node, OP_PLACEHOLDER))
            declare_top_port(scope, "data_in", inputs++);
        for (size_t i = 0; node_is(node, OP_OUTPUT) && i < node->inputs.count; i++)
            declare_top_port(scope, "data_out", outputs++);
        if (node->hardware.module.text)
            declare_outside(scope, &scope->modules, node->hardware.module.text,
                            "a module that the graph uses");
    }
}

static bool is_emitted(const struct node *node)
{
    return node_is_hardware(node) && *node->name.text;
}

void check_derived_names(struct checker *c)
{
    if (emitter_of(c->graph)->generates_modules)
        return;
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    struct scope scope = {.c = c,
                          .scratch = &scratch,
                          .nodes = {.arena = &scratch},
                          .at_risk = NEW_ARRAY(&scratch, bool, c->graph->nodes.count),
                          .signals = {.arena = &scratch},
                          .modules = {.arena = &scratch}};

    map_reserve(&scope.nodes, c->graph->nodes.count);
    EACH_NODE (node, c->graph)
        if (is_emitted(node))
            map_add(&scope.nodes, mangled_name(&scratch, node->name.text), node);
    EACH_NODE (node, c->graph) {
        if (!is_emitted(node))
            continue;
        if (mark_prefixes(&scope, mangled_name(&scratch, node->name.text)) ||
            may_collide_with_itself(emitter_of(c->graph), node))
            scope.at_risk[node->id] = true;
        if (node->hardware.instance.text)
            mark_prefixes(&scope, node->hardware.instance.text);
    }
    declare_top(&scope);
    EACH_NODE (node, c->graph)
        if (is_emitted(node))
            declare_node(&scope, node);
    guard_release(c->arena->guard);
}
