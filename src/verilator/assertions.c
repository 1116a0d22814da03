#include "verilator/assertions.h"

static bool waits_inside(const struct element *statement)
{
    for (const struct element *at = statement; at; at = element_after(at, statement, true))
        if (str_in_words(at->fields[FIELD_KIND], "delay eventcontrol wait waitfork jumpgo"))
            return true;
    return false;
}

/* The user's own words, without Verilator's prefix or the final newline. */
static const char *message_of(struct arena *arena, const struct element *display)
{
    const char *text = display && display->first ? element_name(display->first) : "";
    const char *own = strstr(text, "%m: ");
    if (own && strstr(text, "[%0t]") == text)
        text = own + strlen("%m: ");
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

static void search_initial(const struct netlist *netlist, const struct element *initial,
                           struct failed_checks *failed)
{
    const struct element *last_display = NULL;
    bool reported = false;
    for (const struct element *at = initial->first; at;) {
        /* Verilator puts its own switch for assertions around each. */
        bool certain = element_is(at, "begin") || element_is(at, "jumpblock") ||
                       (element_is(at, "if") && element_is(at->first, "cexpr"));
        if (!certain && waits_inside(at))
            return; /* what follows is a time-out or a test, not a check on parameters */
        if (element_is(at, "display")) {
            last_display = at;
            if (reports_error(at)) {
                add_failure(netlist, failed, at, at);
                reported = true;
            }
        } else if (!reported && (element_is(at, "finish") || element_is(at, "stop"))) {
            add_failure(netlist, failed, at, last_display);
            reported = true;
        }
        at = element_after(at, initial, certain);
    }
}

void find_failed_checks(const struct netlist *netlist, const struct element *module,
                        struct failed_checks *failed)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, netlist->arena->guard);
    struct map seen = {.arena = &scratch};
    LIST(const struct element *) modules = {0};
    PUSH(&scratch, modules, module);

    for (size_t i = 0; i < modules.count; i++) {
        const struct element *scope = modules.items[i];
        for (const struct element *at = scope->first; at;
             at = element_after(at, scope, element_is(at, "begin"))) {
            const struct element *inner =
                element_is(at, "instance") ? netlist_follow(netlist, at, FIELD_TARGET) : NULL;
            if (inner && !map_add(&seen, inner->fields[FIELD_ID], inner))
                PUSH(&scratch, modules, inner);
            if (element_is(at, "initial"))
                search_initial(netlist, at, failed);
        }
    }
    guard_release(netlist->arena->guard);
}
