#include "rtl/netlist/assertions.h"

#include "rtl/netlist/time_zero.h"

/* The user's own words, without Verilator's prefix or the final newline. */
static const char *message_of(struct arena *arena, const struct element *display)
{
    const char *text = display && display->first ? element_name(display->first) : "";
    const char *scope = str_after(text, "[%0t]") ? strstr(text, "%m") : NULL;
    if (scope)
        text = scope + strlen("%m") + strspn(scope + strlen("%m"), ": ");
    size_t size = strlen(text);
    while (size && strchr("\n .", text[size - 1]))
        size--;
    return size ? str_copy(arena, text, size) : "the simulation stops at time 0";
}

static bool reports_error(const struct element *display)
{
    const char *text = display->first ? element_name(display->first) : "";
    return str_after(text, "[%0t] %%Error") || str_after(text, "[%0t] %%Fatal");
}

static void add_failure(const struct netlist *netlist, struct failed_checks *failed,
                        const struct element *statement, const struct element *display)
{
    struct failed_check check = {netlist_place(netlist, statement),
                                 message_of(netlist->arena, display)};
    EACH (earlier, *failed)
        if (earlier->place.line == check.place.line && earlier->place.file == check.place.file &&
            str_equal(earlier->message, check.message))
            return;
    PUSH(netlist->arena, *failed, check);
}

static bool can_fail(const struct element *initial)
{
    for (const struct element *at = initial; at; at = element_after(at, initial, true))
        if (element_is(at, "finish") || element_is(at, "stop") ||
            (element_is(at, "display") && reports_error(at)))
            return true;
    return false;
}

static void search_initial(struct arena *scratch, const struct netlist *netlist,
                           const struct element *initial, struct failed_checks *failed)
{
    const struct element *last_display = NULL;
    bool reported = false;
    struct elements reached = reached_at_time_zero(scratch, netlist, initial);
    EACH (entry, reached) {
        const struct element *at = *entry;
        if (element_is(at, "display"))
            last_display = at;
        if (element_is(at, "display") ? reports_error(at) : !reported) {
            add_failure(netlist, failed, at, last_display);
            reported = true;
        }
    }
}

void find_failed_checks(const struct netlist *netlist, const struct element *module,
                        struct failed_checks *failed)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, netlist->arena->guard);
    struct elements modules = modules_from(&scratch, netlist, module);
    EACH (scope, modules)
        for (const struct element *at = (*scope)->first; at;
             at = element_after(at, *scope, element_is(at, "begin")))
            if (element_is(at, "initial") && can_fail(at))
                search_initial(&scratch, netlist, at, failed);
    guard_release(netlist->arena->guard);
}
