#include "rtl/netlist/netlist.h"

#include <ctype.h>
#include <stdlib.h>

const struct element *element_after(const struct element *element, const struct element *scope,
                                    bool enter_children)
{
    if (enter_children && element->first)
        return element->first;
    while (element != scope && !element->next)
        element = element->parent;
    return element == scope ? NULL : element->next;
}

struct netlist *netlist_new(struct arena *arena)
{
    struct netlist *netlist = NEW(arena, struct netlist);
    netlist->arena = netlist->strings.arena = netlist->by_id.arena = netlist->files.arena = arena;
    netlist->initial_effects = NEW(arena, struct map);
    netlist->initial_effects->arena = arena;
    return netlist;
}

const char *netlist_intern(struct netlist *netlist, const char *bytes, size_t size)
{
    return map_entry(&netlist->strings, bytes, size)->key;
}

struct element *netlist_append(struct netlist *netlist, struct element *parent,
                               const struct element *model)
{
    struct element *element = NEW(netlist->arena, struct element);
    memcpy(element->fields, model->fields, sizeof element->fields);
    element->parent = parent;
    *(parent->last ? &parent->last->next : &parent->first) = element;
    parent->last = element;
    return element;
}

bool netlist_index(struct netlist *netlist, const char *top)
{
    const struct element *root = &netlist->root;
    for (const struct element *element = root->first; element;
         element = element_after(element, root, true)) {
        if (element->fields[FIELD_ID] && element_is(element, "file"))
            map_add(&netlist->files, element->fields[FIELD_ID], element_name(element));
        else if (element->fields[FIELD_ID])
            map_add(&netlist->by_id, element->fields[FIELD_ID], element);
        if (element_is(element, "module") && str_equal(element_name(element), top))
            netlist->top = element;
    }
    return netlist->top != NULL;
}

const struct element *netlist_follow(const struct netlist *netlist, const struct element *element,
                                     enum field field)
{
    return element && element->fields[field] ? map_get(&netlist->by_id, element->fields[field])
                                             : NULL;
}

struct rtl_place netlist_place(const struct netlist *netlist, const struct element *element)
{
    const char *place = element->fields[FIELD_PLACE], *comma = place ? strchr(place, ',') : NULL;
    const struct map_entry *file =
        comma ? map_find(&netlist->files, place, (size_t)(comma - place)) : NULL;
    if (!file)
        return (struct rtl_place){0};
    char *end;
    uint32_t line = (uint32_t)strtoul(comma + 1, &end, 10);
    return (struct rtl_place){file->value, line, *end ? (uint32_t)strtoul(end + 1, NULL, 10) : 1};
}

const struct element *module_variable(const struct element *module, const char *name)
{
    if (name)
        EACH_CHILD (child, module)
            if (element_is(child, "var") && child->fields[FIELD_ROLE] &&
                str_equal(element_name(child), name))
                return child;
    return NULL;
}

bool variable_is_port(const struct element *variable)
{
    return element_is(variable, "var") && variable->fields[FIELD_ROLE] &&
           str_in_words(variable->fields[FIELD_ROLE], "input output inout");
}

bool variable_is_interface_port(const struct element *variable)
{
    /* Verilator gives each instance of an interface such a variable too. */
    return element_is(variable, "var") && str_equal(variable->fields[FIELD_ROLE], "interface") &&
           !(variable->fields[FIELD_ORIGINAL] &&
             str_ends_with(variable->fields[FIELD_ORIGINAL], "__Viftop"));
}

const struct element *module_port_for_pin(const struct element *module, const struct element *pin)
{
    const char *number = str_after(element_name(pin), "__pinNumber");
    int position;
    if (number && str_read_index(number, &position))
        EACH_CHILD (port, module)
            if (variable_is_port(port) && --position == 0)
                return port;
    return module_variable(module, element_name(pin));
}

const char *module_source_name(const struct element *module)
{
    return module->fields[FIELD_ORIGINAL] ? module->fields[FIELD_ORIGINAL] : element_name(module);
}

struct elements modules_from(struct arena *arena, const struct netlist *netlist,
                             const struct element *module)
{
    struct map seen = {.arena = arena};
    struct elements modules = {0};
    PUSH(arena, modules, module);
    for (size_t i = 0; i < modules.count; i++) {
        const struct element *scope = modules.items[i];
        for (const struct element *at = scope->first; at;
             at = element_after(at, scope, element_is(at, "begin"))) {
            const struct element *inner =
                element_is(at, "instance") ? netlist_follow(netlist, at, FIELD_TARGET) : NULL;
            if (inner && !map_add(&seen, inner->fields[FIELD_ID], inner))
                PUSH(arena, modules, inner);
        }
    }
    return modules;
}

char name_next_character(const char **at)
{
    const char *code = str_after(*at, "__0");
    if (!code || !isxdigit((unsigned char)code[0]) || !isxdigit((unsigned char)code[1]))
        return *(*at)++;
    *at = code + 2;
    return (char)strtol((char[]){code[0], code[1], 0}, NULL, 16);
}

const char *name_decoded(struct netlist *netlist, const char *name)
{
    if (!name || !strstr(name, "__0"))
        return name;
    struct text text = {.arena = netlist->arena};
    while (*name)
        text_add_bytes(&text, &(char){name_next_character(&name)}, 1);
    return text_string(&text);
}
