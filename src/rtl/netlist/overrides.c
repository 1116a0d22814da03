/* The dump does not say which parameters were set, but a value keeps the place where it is written.
 */
#include "rtl/netlist/overrides.h"

#include "rtl/netlist/stand_in.h"

static bool is_before(struct rtl_place a, struct rtl_place b)
{
    return a.line != b.line ? a.line < b.line : a.column < b.column;
}

/* A default stands between its parameter's name and the next declaration. */
static bool is_default(const struct netlist *netlist, const struct element *parameter)
{
    const struct element *constant = parameter->last, *next = parameter->next;
    while (constant->first)
        constant = constant->first;
    while (next && !element_is(next, "var"))
        next = next->next;
    struct rtl_place name = netlist_place(netlist, parameter),
                     value = netlist_place(netlist, constant);
    struct rtl_place end = next ? netlist_place(netlist, next) : name;
    return str_equal(name.file, value.file) && is_before(name, value) &&
           (is_before(name, end) ? is_before(value, end) : name.line == value.line);
}

struct overrides overrides_of(const struct netlist *netlist, const struct element *module)
{
    struct overrides overrides = {0};
    EACH_CHILD (variable, module) {
        const char *name = element_name(variable), *set = str_after(name, STAND_IN_PARAMETER);
        const struct element *value = element_is(variable, "var") ? variable->last : NULL;
        if ((element_is(value, "const") || element_is(value, "initarray")) &&
            (set || (str_equal(variable->fields[FIELD_ROLE], "parameter") &&
                     !is_default(netlist, variable))))
            PUSH(netlist->arena, overrides, (struct override){set ? set : name, value});
    }
    return overrides;
}

const char *override_literal(struct arena *arena, const struct element *value)
{
    struct text text = {.arena = arena};
    for (const struct element *at = value; at;) {
        if (element_is(at, "initarray") || element_is(at, "const"))
            text_add(&text, element_is(at, "const") ? element_name(at) : "'{");
        const struct element *next = element_after(at, value, true);
        for (; at != value->parent && (!next || at != next->parent); at = at->parent)
            text_add(&text, element_is(at, "initarray") ? "}"
                            : at != value && at->next   ? ", "
                                                        : "");
        at = next;
    }
    return text_string(&text);
}
