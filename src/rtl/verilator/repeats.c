#include "rtl/verilator/repeats.h"

/* Within a macro's text, places are in no order. Elsewhere the line starts a system task there. */
static bool is_written_out(const struct elaboration *result, struct rtl_place place)
{
    EACH (file, result->files) {
        const char *line = str_equal((*file)->path, place.file) ? (*file)->text.data : NULL;
        for (uint32_t number = 1; line && number < place.line; number++)
            line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL;
        if (line && place.column && strcspn(line, "\n") >= place.column)
            return line[place.column - 1] == '$';
    }
    return false;
}

static bool same_place(struct rtl_place a, struct rtl_place b)
{
    return a.line == b.line && a.column == b.column && str_equal(a.file, b.file);
}

static bool is_after(struct rtl_place a, struct rtl_place b)
{
    return a.line != b.line ? a.line > b.line : a.column > b.column;
}

/* The next module or generate block, from the module's start. */
static const struct element *next_scope(const struct element *at, const struct element *module)
{
    do
        at = element_after(at, module, at == module || element_is(at, "begin"));
    while (at && !element_is(at, "begin"));
    return at;
}

/* Of the last scope that opens by the error. That is the one around it, or one within that. */
static struct rtl_place scope_place(const struct netlist *netlist, struct elements modules,
                                    struct rtl_place error)
{
    struct rtl_place last = {0};
    EACH (module, modules) {
        for (const struct element *at = *module; at; at = next_scope(at, *module)) {
            struct rtl_place place = netlist_place(netlist, at);
            if (str_equal(place.file, error.file) && !is_after(place, error) &&
                is_after(place, last))
                last = place;
        }
    }
    return last;
}

static bool has_scope_at(struct arena *arena, const struct netlist *netlist,
                         const struct element *module, struct rtl_place place)
{
    struct elements modules = modules_from(arena, netlist, module);
    EACH (each, modules)
        for (const struct element *at = *each; at; at = next_scope(at, *each))
            if (same_place(netlist_place(netlist, at), place))
                return true;
    return false;
}

struct elements instances_that_repeat(struct arena *arena, const struct elaboration *result,
                                      const struct message *error)
{
    const struct netlist *netlist = result->netlist;
    struct elements instances = {0};
    /* If its text varies, there is no telling which one another instance gives. */
    EACH (other, result->errors)
        if (other != error && same_place(other->place, error->place))
            return instances;
    if (!netlist || !message_is_users(error) || !same_place(error->place, error->includer) ||
        !is_written_out(result, error->place))
        return instances;

    struct arena scratch;
    arena_begin_scratch(&scratch, arena->guard);
    struct rtl_place scope =
        scope_place(netlist, modules_from(&scratch, netlist, netlist->top), error->place);
    EACH_CHILD (child, netlist->top) {
        const struct element *module =
            element_is(child, "instance") ? netlist_follow(netlist, child, FIELD_TARGET) : NULL;
        arena_reset(&scratch);
        if (module && scope.file && has_scope_at(&scratch, netlist, module, scope))
            PUSH(arena, instances, child);
    }
    guard_release(arena->guard);
    return instances;
}
