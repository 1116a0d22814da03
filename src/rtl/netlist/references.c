#include "rtl/netlist/references.h"

#include "rtl/netlist/values.h"

#define ASSIGNMENTS "assign assigndly contassign assignalias assignforce"
#define SELECTS "sel arraysel slicesel structsel extend extends"

enum {
    LONGEST_CHAIN = 1000 /* of copies, so that a loop of them ends */
};

struct entry {
    const struct element *variable; /* NULL for a member */
    struct elements references;
};

static bool is_any(const struct element *element, const char *kinds)
{
    return element && element->fields[FIELD_KIND] &&
           str_in_words(element->fields[FIELD_KIND], kinds);
}

static struct signal signal_at(struct arena *arena, const struct element *module,
                               const struct element *reference)
{
    const char *scope = reference->fields[FIELD_SCOPE];
    if (!scope || !*scope)
        return (struct signal){module, element_name(reference)};
    const char *index = strstr(scope, "__BRA__");
    size_t size = index ? (size_t)(index - scope) : strcspn(scope, "[");
    return (struct signal){module, str_copy(arena, scope, size), element_name(reference)};
}

static struct entry *entry_in(struct map *index, struct signal signal)
{
    const char *key =
        signal.member ? str_format(index->arena, "%s %s", signal.name, signal.member) : signal.name;
    struct map_entry *entry = map_entry(index, key, strlen(key));
    if (!entry->value)
        entry->value = NEW(index->arena, struct entry);
    return entry->value;
}

static const struct entry *entry_of(struct references *references, struct signal signal)
{
    struct arena *arena = references->arena;
    const struct element *module = signal.module;
    struct map_entry *known =
        map_entry(&references->modules, (const char *)&module, sizeof(void *));
    if (known->value)
        return entry_in(known->value, signal);
    struct map *index = known->value = NEW(arena, struct map);
    index->arena = arena;
    for (const struct element *at = module->first; at; at = element_after(at, module, true)) {
        struct entry *entry =
            is_any(at, "var varref varxref") ? entry_in(index, signal_at(arena, module, at)) : NULL;
        if (entry && !element_is(at, "var"))
            PUSH(arena, entry->references, at);
        else if (entry && !entry->variable)
            entry->variable = at;
    }
    return entry_in(index, signal);
}

static const struct element *port_of_pin(const struct references *references,
                                         const struct element *pin, const struct element **module)
{
    *module = netlist_follow(references->netlist, pin->parent, FIELD_TARGET);
    return *module ? module_port_for_pin(*module, pin) : NULL;
}

/* The signal that a statement joins whole to the one at this reference. Its module is NULL if the
 * statement does more than that. */
static struct signal joined_signal(const struct references *references, struct signal signal,
                                   const struct element *reference)
{
    const struct element *statement = reference->parent, *module;
    if (element_is(statement, "port")) {
        const struct element *port = port_of_pin(references, statement, &module);
        bool fits = port && layout_bits(layout_of(references->netlist, port)) ==
                                layout_bits(layout_of(references->netlist, reference));
        return fits ? (struct signal){module, element_name(port)} : (struct signal){0};
    }
    if (!is_any(statement, ASSIGNMENTS) || !statement->first->next)
        return (struct signal){0};
    const struct element *other =
        reference == statement->first ? reference->next : statement->first;
    return is_any(other, "varref varxref") ? signal_at(references->arena, signal.module, other)
                                           : (struct signal){0};
}

static bool may_write(const struct references *references, const struct element *reference)
{
    const struct element *at = reference, *module;
    for (; at->parent && !is_any(at->parent, ASSIGNMENTS " port module iface"); at = at->parent) {
        if (is_any(at->parent, "taskref funcref readmem pull release"))
            return true;
        if (is_any(at->parent, SELECTS) && at != at->parent->first)
            return false; /* an index */
    }
    if (!element_is(at->parent, "port"))
        return is_any(at->parent, ASSIGNMENTS) && at != at->parent->first;
    const struct element *port = port_of_pin(references, at->parent, &module);
    return !port || !str_equal(port->fields[FIELD_ROLE], "input");
}

struct signal_driver signal_driver(struct references *references, struct signal signal)
{
    /* An interface that is handed on may have any member driven there. */
    if (signal.member &&
        entry_of(references, (struct signal){signal.module, signal.name})->references.count)
        return (struct signal_driver){.is_driven = true};
    struct signal_driver driver = {0};
    EACH (reference, entry_of(references, signal)->references) {
        if (!may_write(references, *reference))
            continue;
        if (driver.is_driven)
            return (struct signal_driver){.is_driven = true};
        driver = (struct signal_driver){true, joined_signal(references, signal, *reference)};
    }
    return driver;
}

const struct element *signal_undriven_source(struct references *references, struct signal *signal)
{
    for (int steps = 0; steps < LONGEST_CHAIN && signal->module && !signal->member; steps++) {
        const struct element *variable = entry_of(references, *signal)->variable;
        const char *role = variable ? variable->fields[FIELD_ROLE] : NULL;
        if (!variable || variable->first || (role && !str_equal(role, "output")))
            break;
        struct signal_driver driver = signal_driver(references, *signal);
        if (!driver.is_driven)
            return variable;
        *signal = driver.copy;
    }
    return NULL;
}

static void add_use(struct references *references, struct signal_uses *uses,
                    const struct element *reference)
{
    const struct element *at = reference, *module;
    while (is_any(at->parent, SELECTS) && at == at->parent->first)
        at = at->parent;
    const struct element *statement = at->parent;
    bool is_pin = element_is(statement, "port");
    if (!is_pin && !(is_any(statement, ASSIGNMENTS) && at == statement->first && at->next))
        return;
    /* The outermost select is Verilator's own, if there is a warning about the statement. */
    PUSH(references->arena, *uses,
         (struct signal_use){statement, reference,
                             is_any(at, "sel extend extends") ? at->first : at,
                             is_pin ? port_of_pin(references, statement, &module) : at->next});
}

struct signal_uses signal_uses_through_wires(struct references *references, struct signal signal)
{
    struct signal_uses uses = {0};
    struct map seen = {.arena = references->arena};
    LIST(struct signal) waiting = {0};
    PUSH(references->arena, waiting, signal);
    while (waiting.count) {
        signal = waiting.items[--waiting.count];
        const struct entry *entry = entry_of(references, signal);
        struct map_entry *visit = map_entry(&seen, (const char *)&entry, sizeof(void *));
        if (visit->mark++)
            continue;
        EACH (reference, entry->references) {
            struct signal joined = joined_signal(references, signal, *reference);
            if (joined.module)
                PUSH(references->arena, waiting, joined);
            else
                add_use(references, &uses, *reference);
        }
    }
    return uses;
}
