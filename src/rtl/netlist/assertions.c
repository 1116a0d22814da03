#include "rtl/netlist/assertions.h"

#include "rtl/netlist/scopes.h"
#include "rtl/netlist/time_zero.h"
#include "rtl/netlist/types.h"
#include "rtl/netlist/values.h"

/* Each module's blocks are run once, however many instances it is below. */
struct module_effects {
    struct initial_effects own;
    LIST(struct module_effects *) users;
    LIST(struct module_effects *) inner; /* only those that have an effect, or one below them */
    bool has_any;
};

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

static void add_check(struct arena *arena, struct failed_checks *checks, struct failed_check check)
{
    EACH (earlier, *checks)
        if (earlier->place.line == check.place.line && earlier->place.file == check.place.file &&
            str_equal(earlier->message, check.message))
            return;
    PUSH(arena, *checks, check);
}

static void add_failure(const struct netlist *netlist, struct failed_checks *failed,
                        const struct element *statement, const struct element *display)
{
    add_check(netlist->arena, failed,
              (struct failed_check){netlist_place(netlist, statement),
                                    message_of(netlist->arena, display)});
}

/* Its children are the file, the memory, and perhaps the first and the last address. */
static int64_t words_loaded(const struct netlist *netlist, const struct element *readmem)
{
    const struct element *memory = readmem->first ? readmem->first->next : NULL;
    const struct element *start = memory ? memory->next : NULL;
    struct layout layout = layout_of(netlist, memory);
    int64_t first, last, left, right;
    if (!start)
        return layout.is_unpacked ? layout.lanes : UNKNOWN;
    if (!constant_integer(start, &first) || !type_bounds(type_of(netlist, memory), &left, &right))
        return UNKNOWN;
    last = larger_of(left, right);
    if ((start->next && !constant_integer(start->next, &last)) || first < 0 || last < 0)
        return UNKNOWN;
    return count_add(larger_of(first, last) - smaller_of(first, last), 1);
}

static void add_load(const struct netlist *netlist, struct initial_effects *effects,
                     struct reached reached, bool is_certain)
{
    const struct element *name = reached.file_name;
    PUSH(netlist->arena, effects->loads,
         (struct memory_load){netlist_place(netlist, reached.statement),
                              element_is(name, "const") ? constant_string(netlist->arena, name)
                                                        : NULL,
                              words_loaded(netlist, reached.statement), is_certain});
}

static bool has_effect(const struct element *statement)
{
    return !element_is(statement, "display") || reports_error(statement);
}

static void run_initial(struct arena *scratch, const struct netlist *netlist,
                        const struct element *initial, struct initial_effects *effects)
{
    struct elements possible = statements_within(scratch, initial, initial, TIME_ZERO_EFFECTS);
    bool matters = false, reported = false;
    EACH (statement, possible)
        matters |= has_effect(*statement);
    if (!matters)
        return;

    const struct element *last_display = NULL;
    struct time_zero outcome = run_time_zero(scratch, netlist, initial);
    EACH (reached, outcome.reached) {
        const struct element *at = reached->statement;
        if (element_is(at, "display"))
            last_display = at;
        if (element_is(at, "readmem")) {
            add_load(netlist, effects, *reached, true);
        } else if (element_is(at, "display") ? reports_error(at) : !reported) {
            add_failure(netlist, &effects->failed, at, last_display);
            reported = true;
        }
    }
    if (element_is(initial, "always")) /* whose other checks are on signals */
        return;
    /* One check is several statements, so only a block's first is listed. */
    size_t listed = effects->undecided.count;
    EACH (at, outcome.undecided) {
        if (element_is(*at, "readmem"))
            add_load(netlist, effects, (struct reached){*at, (*at)->first}, false);
        else if (has_effect(*at) && effects->undecided.count == listed)
            add_failure(netlist, &effects->undecided, *at, element_is(*at, "display") ? *at : NULL);
    }
}

static struct module_effects *effects_of(const struct netlist *netlist,
                                         const struct element *module)
{
    const char *id = module->fields[FIELD_ID] ? module->fields[FIELD_ID] : "";
    struct map_entry *entry = map_entry(netlist->initial_effects, id, strlen(id));
    if (!entry->value)
        entry->value = NEW(netlist->arena, struct module_effects);
    return entry->value;
}

/* Such a block runs at time 0 too. */
static bool is_combinational(const struct element *block)
{
    return element_is(block, "always") && !element_is(block->first, "sentree");
}

static void index_effects(struct arena *scratch, const struct netlist *netlist)
{
    LIST(struct module_effects *) marked = {0};
    struct elements modules = modules_from(scratch, netlist, netlist->top);
    EACH (module, modules) {
        struct module_effects *effects = effects_of(netlist, *module);
        for (const struct element *at = (*module)->first; at;
             at = element_after(at, *module, element_is(at, "begin"))) {
            const struct element *inner =
                element_is(at, "instance") ? netlist_follow(netlist, at, FIELD_TARGET) : NULL;
            struct module_effects *used = inner ? effects_of(netlist, inner) : NULL;
            if (used)
                PUSH(netlist->arena, used->users, effects);
            if (element_is_any(at, "initial initialstatic") || is_combinational(at))
                run_initial(scratch, netlist, at, &effects->own);
        }
        effects->has_any =
            effects->own.failed.count || effects->own.undecided.count || effects->own.loads.count;
        if (effects->has_any)
            PUSH(scratch, marked, effects);
    }
    for (size_t i = 0; i < marked.count; i++) {
        struct module_effects *inner = marked.items[i];
        EACH (user, inner->users) {
            PUSH(netlist->arena, (*user)->inner, inner);
            if (!(*user)->has_any)
                PUSH(scratch, marked, *user);
            (*user)->has_any = true;
        }
    }
}

struct initial_effects find_initial_effects(const struct netlist *netlist,
                                            const struct element *module)
{
    struct arena scratch, *arena = netlist->arena;
    arena_begin_scratch(&scratch, arena->guard);
    if (!netlist->initial_effects->count)
        index_effects(&scratch, netlist);
    struct initial_effects all = {0};
    struct map seen = {.arena = &scratch};
    LIST(const struct module_effects *) found = {0};
    PUSH(&scratch, found, effects_of(netlist, module));
    for (size_t i = 0; i < found.count; i++) {
        const struct module_effects *effects = found.items[i];
        EACH (check, effects->own.failed)
            add_check(arena, &all.failed, *check);
        EACH (check, effects->own.undecided)
            add_check(arena, &all.undecided, *check);
        EACH (load, effects->own.loads)
            PUSH(arena, all.loads, *load);
        EACH (inner, effects->inner)
            if (!map_add(&seen, str_format(&scratch, "%p", (void *)*inner), *inner))
                PUSH(&scratch, found, *inner);
    }
    guard_release(arena->guard);
    return all;
}
