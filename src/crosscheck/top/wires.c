#include "crosscheck/top/wires.h"

#include "ir/verilog_names.h"

enum {
    DESIGN_BIT_LIMIT = 1 << 24
};

static const struct element *scope_around(const struct element *element)
{
    do
        element = element->parent;
    while (element && !element_is(element, "module") &&
           !(element_is(element, "begin") && *element_name(element)));
    return element;
}

static struct map_entry *entry_in(struct top_design *top, const struct element *scope,
                                  const char *name, size_t size)
{
    char key[sizeof(uintptr_t) + LONGEST_IDENTIFIER];
    size = size < LONGEST_IDENTIFIER ? size : LONGEST_IDENTIFIER;
    memcpy(key, &(uintptr_t){(uintptr_t)scope}, sizeof(uintptr_t));
    memcpy(key + sizeof(uintptr_t), name, size);
    return map_entry(&top->names, key, sizeof(uintptr_t) + size);
}

static struct wire *declare(struct top_design *top, struct map_entry *entry,
                            const struct element *element)
{
    if (!entry->value)
        entry->value = arena_copy(top->arena, &(struct wire){element, UNKNOWN, UNKNOWN}, 1,
                                  sizeof(struct wire));
    return entry->value;
}

void top_index_wires(struct top_design *top)
{
    const struct element *module = top->netlist->top;
    for (const struct element *at = module->first; at; at = element_after(at, module, true)) {
        const char *name = element_name(at);
        if (element_is(at, "var") || element_is(at, "begin") || element_is(at, "instance"))
            declare(top, entry_in(top, scope_around(at), name, strlen(name)), at);
    }
}

static bool is_instance(const struct wire *named)
{
    return named && element_is(named->element, "instance");
}

/* The first name of a path. An array of instances goes by its name without the index. */
static struct wire *first_of_path(struct top_design *top, const struct element *scope,
                                  const char *path)
{
    struct wire *named = entry_in(top, scope, path, strcspn(path, "."))->value;
    struct wire *array = named ? NULL : entry_in(top, scope, path, strcspn(path, "[."))->value;
    return is_instance(array) ? array : named;
}

/* The path of a reference into another scope, with Verilator's escapes undone: g[0].w. */
static const char *path_of(struct arena *arena, const struct element *reference)
{
    struct text path = {.arena = arena};
    for (const char *at = reference->fields[FIELD_SCOPE], *rest; *at; at = rest) {
        if ((rest = str_after(at, "__BRA__")))
            text_add(&path, "[");
        else if ((rest = str_after(at, "__KET__")))
            text_add(&path, "]");
        else if ((rest = str_after(at, "___05F")))
            text_add(&path, "__");
        else
            text_add_bytes(&path, (rest = at + 1) - 1, 1);
    }
    text_addf(&path, ".%s", element_name(reference));
    return path.data;
}

static struct wire *resolve(struct top_design *top, const struct element *reference)
{
    const char *scope_name = reference->fields[FIELD_SCOPE], *name = element_name(reference);
    const char *path = scope_name && *scope_name ? path_of(top->arena, reference) : NULL;
    struct wire *named = NULL;
    for (const struct element *scope = reference; !named && (scope = scope_around(scope));)
        named = path ? first_of_path(top, scope, path)
                     : entry_in(top, scope, name, strlen(name))->value;

    while (path && named && element_is(named->element, "begin") && (path = strchr(path, '.')))
        named = first_of_path(top, named->element, ++path);
    if (path && is_instance(named) &&
        element_is(netlist_follow(top->netlist, named->element, FIELD_TARGET), "iface")) {
        named = declare(top, entry_in(top, named->element, path, strlen(path)), reference);
        named->is_in_interface = true;
    }
    return named && element_names_wire(named->element) ? named : NULL;
}

static bool make_room(struct top_design *top, struct wire *wire)
{
    const struct element *variable = wire->element;
    wire->bits = layout_bits(layout_of(top->netlist, variable));
    if (wire->bits == UNKNOWN || wire->bits > WIRE_BIT_LIMIT ||
        wire->bits > DESIGN_BIT_LIMIT - (int64_t)top->drivers.count)
        return false;
    wire->first = (int64_t)top->drivers.count;

    struct driver driver = {.kind = wire->is_in_interface ? DRIVER_LOGIC : DRIVER_NONE};
    /* A parameter, or a wire whose one assignment Verilator found constant. */
    if (element_is(variable->last, "const") || element_is(variable->last, "initarray"))
        driver = (struct driver){.kind = DRIVER_CONSTANT, .place = variable};
    for (int64_t bit = 0; bit < wire->bits; bit++)
        PUSH(top->arena, top->drivers, driver);
    return true;
}

struct wire *top_wire_named(struct top_design *top, const struct element *reference)
{
    struct map_entry *resolved = entry_in(top, reference, ".", 1);
    if (!resolved->value)
        resolved->value = resolve(top, reference);
    struct wire *wire = resolved->value;
    return wire && (wire->first != UNKNOWN || make_room(top, wire)) ? wire : NULL;
}
