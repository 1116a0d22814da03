#include "rtl/netlist/scopes.h"

#define UNITS "module package iface"

static void add_declared(struct arena *arena, const struct element *scope, const char *kinds,
                         const char *name, struct elements *found)
{
    EACH_CHILD (child, scope)
        if (str_equal(element_name(child), name) && element_is_any(child, kinds))
            PUSH(arena, *found, child);
}

/* In the scopes around the reference, and in the packages. */
static struct elements declarations_of(struct arena *arena, const struct element *reference,
                                       const char *kinds)
{
    struct elements found = {0};
    const struct element *scope = reference;
    if (reference->fields[FIELD_SCOPE] && *reference->fields[FIELD_SCOPE])
        return found;
    while (scope->parent && !element_is_any(scope, UNITS)) {
        scope = scope->parent;
        add_declared(arena, scope, kinds, element_name(reference), &found);
    }
    if (scope->parent)
        EACH_CHILD (unit, scope->parent)
            if (unit != scope && element_is(unit, "package"))
                add_declared(arena, unit, kinds, element_name(reference), &found);
    return found;
}

struct elements callees_of(struct arena *arena, const struct element *call)
{
    return declarations_of(arena, call, "func task");
}

const struct element *variable_written(const struct element *target)
{
    while (element_is_any(target, "arraysel sel"))
        target = target->first;
    return element_is(target, "varref") ? target : NULL;
}

/* Another block may run first, so it counts only if nothing else at time 0 sets the variable. */
static const struct element *initialiser_of(const struct element *reference)
{
    const struct element *unit = reference, *value = NULL;
    while (unit->parent && !element_is_any(unit, UNITS))
        unit = unit->parent;
    for (const struct element *at = unit; at; at = element_after(at, unit, true)) {
        const struct element *statement = at->parent;
        if (!element_is(at, "varref") || !str_equal(element_name(at), element_name(reference)))
            continue;
        const struct element *whole = at;
        for (; element_is_any(statement, "arraysel sel") && statement->first == whole;
             statement = statement->parent)
            whole = statement;
        if (!element_is_any(statement, "arg readmem assign assigndly contassign") ||
            statement->first->next != whole) {
            if (element_is(statement, "arg") && element_is(statement->parent, "taskref"))
                return NULL;
            continue;
        }
        if (value || whole != at || !element_is(statement->parent, "initialstatic"))
            return NULL;
        value = statement->first;
    }
    return value;
}

const struct element *first_value_of(struct arena *arena, const struct element *reference,
                                     bool *is_variable)
{
    struct elements found = declarations_of(arena, reference, "var");
    const struct element *variable = found.count == 1 ? found.items[0] : NULL;
    *is_variable = !variable || !variable->fields[FIELD_ROLE] ||
                   !str_in_words(variable->fields[FIELD_ROLE], "parameter localparam");
    /* A module's plain variables are not kept, so the type tells one from a package's namesake. */
    if (!*is_variable)
        return str_equal(variable->fields[FIELD_TYPE], reference->fields[FIELD_TYPE])
                   ? variable->last
                   : NULL;
    return found.count > 1 || variable_is_port(variable) ? NULL : initialiser_of(reference);
}

struct elements statements_within(struct arena *arena, const struct element *start,
                                  const struct element *scope, const char *kinds)
{
    struct elements found = {0}, scopes = {0};
    struct map seen = {.arena = arena};
    PUSH(arena, scopes, scope);
    for (size_t i = 0; i < scopes.count; i++) {
        scope = scopes.items[i];
        for (const struct element *at = i ? scope : start; at;
             at = element_after(at, scope, true)) {
            if (element_is_any(at, kinds))
                PUSH(arena, found, at);
            if (!element_is_any(at, CALLS))
                continue;
            struct elements callees = callees_of(arena, at);
            EACH (callee, callees)
                if (!map_add(&seen, str_format(arena, "%p", (const void *)*callee), at))
                    PUSH(arena, scopes, *callee);
        }
    }
    return found;
}
