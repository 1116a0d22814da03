#include "rtl/netlist/clocking.h"

#include <ctype.h>

#include "rtl/netlist/bit_runs.h"
#include "rtl/netlist/drives.h"
#include "rtl/netlist/trace.h"

/* What follows the last of two words in a name, whatever the case; NULL if it has neither. */
static const char *after_word(const char *name, const char *one, const char *other,
                              const char **start)
{
    const char *const words[] = {one, other}, *end = NULL;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        for (const char *at = name; (at = strcasestr(at, words[i])); at++) {
            if (!end || at + strlen(words[i]) > end) {
                end = at + strlen(words[i]);
                *start = at;
            }
        }
    }
    return end;
}

/* Whether the rest of a name only gives a number, a direction or a polarity. */
static bool is_only_a_mark(const char *rest)
{
    return !rest[strspn(rest, "_0123456789nNbBiIlL")];
}

bool is_named_like_clock(const char *name)
{
    const char *start, *rest = after_word(name, "clk", "clock", &start);
    return rest && is_only_a_mark(rest);
}

/* As after_word, but not for first or burst. */
static const char *after_reset(const char *name, const char **start)
{
    const char *rest = after_word(name, "rst", "reset", start);
    bool is_in_a_word = rest && *start - name >= 2 && isalpha((unsigned char)(*start)[-1]) &&
                        isalpha((unsigned char)(*start)[-2]) && rest - *start == 3 &&
                        strchr("iuoIUO", (*start)[-1]);
    return is_in_a_word ? NULL : rest;
}

bool is_named_like_reset(const char *name)
{
    const char *start, *rest = after_reset(name, &start);
    return rest && is_only_a_mark(rest);
}

bool is_named_active_low(const char *name)
{
    const char *start, *rest = after_reset(name, &start);
    if (!rest)
        return false;
    if (start > name && tolower((unsigned char)start[-1]) == 'n' &&
        (start == name + 1 || start[-2] == '_'))
        return true;
    for (const char *at = rest; *at; at++)
        if (strchr("nNbBlL", *at) && (at == rest || !strchr("iI", at[-1])) && is_only_a_mark(at) &&
            (at == rest || !isalpha((unsigned char)at[-1])))
            return true;
    return false;
}

static bool has_input_named(const struct element *module, bool (*is_named)(const char *))
{
    EACH_CHILD (variable, module)
        if (str_equal(variable->fields[FIELD_ROLE], "input") && is_named(element_name(variable)))
            return true;
    return false;
}

/* Whether the rest of a name gives a domain, and not a signal about the clock or the reset. */
static bool names_a_domain(const char *rest)
{
    static const char *const others[] = {"_en",  "_ce",   "_div",  "_sel", "_gate", "_lock",
                                         "_val", "_done", "_busy", "_req", "_cnt",  "_count"};
    for (size_t i = 0; rest && i < COUNT_OF(others); i++)
        if (strcasestr(rest, others[i]))
            return false;
    return rest && rest[strspn(rest, "0123456789nN")] == '_';
}

bool seems_clock(const struct element *module, const char *input, int64_t bits)
{
    const char *start;
    return is_named_like_clock(input) ||
           (module && bits == 1 && names_a_domain(after_word(input, "clk", "clock", &start)) &&
            !has_input_named(module, is_named_like_clock));
}

bool seems_reset(const struct element *module, const char *input, int64_t bits)
{
    const char *start;
    return is_named_like_reset(input) ||
           (module && bits == 1 && names_a_domain(after_reset(input, &start)) &&
            !has_input_named(module, is_named_like_reset));
}

/* Of one input pin. */
struct evidence {
    bool clocks, resets_at_once;
    int64_t resets_at[2]; /* how many registers say so of each level */
};

struct survey {
    struct hierarchy *hierarchy;
    struct instance *block;
    struct map by_pin;
};

static struct evidence *evidence_for(struct survey *survey, const struct net *pin)
{
    struct map_entry *entry = map_entry(&survey->by_pin, pin->name, strlen(pin->name));
    if (!entry->value)
        entry->value = NEW(survey->hierarchy->arena, struct evidence);
    return entry->value;
}

static bool is_read_in(const struct element *procedure, const struct element *item)
{
    const struct element *signal = item;
    while (signal->first)
        signal = signal->first;
    for (const struct element *at = procedure->first->next; at;
         at = element_after(at, procedure, true))
        if (is_reference(at) && str_equal(element_name(at), element_name(signal)))
            return true;
    return false;
}

/* Of several edges, those that the procedure also reads are asynchronous resets. */
static bool is_clock_edge(const struct element *procedure, const struct element *item)
{
    return is_edge(item) &&
           (procedure->first->first == procedure->first->last || !is_read_in(procedure, item));
}

static struct source_bit trace_edge(struct hierarchy *hierarchy, struct instance *scope,
                                    const struct element *item)
{
    return trace(hierarchy, (struct operand){.expression = item->first, .scope = scope});
}

struct net *clock_of_register(struct hierarchy *hierarchy, const struct drive *assignment)
{
    EACH_CHILD (item, assignment->procedure->first) {
        if (!is_clock_edge(assignment->procedure, item))
            continue;
        struct source_bit source = trace_edge(hierarchy, assignment->from.scope, item);
        return source.kind == SOURCE_PIN ? source.at.net : NULL;
    }
    return NULL;
}

/* The condition's value while the reset is active: 0, 1, or UNKNOWN if it is another signal. */
static int value_in_reset(const struct element *condition, const struct element *reset)
{
    bool is_inverted = element_is(condition, "not");
    const struct element *signal = is_inverted ? condition->first : condition;
    if (!is_reference(signal) || !is_reference(reset->first) ||
        !str_equal(element_name(signal), element_name(reset->first)))
        return UNKNOWN;
    return str_equal(reset->fields[FIELD_ROLE], "POS") != is_inverted;
}

static int assigned_in_reset(struct hierarchy *hierarchy, const struct drive *drive, int64_t bit,
                             const struct element *reset)
{
    const struct element *value = drive->from.expression, *first = value->first;
    bool is_taken = false;
    for (const struct element *at = drive->place; at != drive->procedure; at = at->parent)
        if (element_is(at->parent, "if"))
            is_taken = value_in_reset(at->parent->first, reset) == (at == at->parent->first->next);
    if (element_is(value, "and") || element_is(value, "or"))
        EACH_CHILD (operand, value)
            if (value_in_reset(operand, reset) == element_is(value, "or"))
                return element_is(value, "or");
    if (element_is(value, "cond") && first && value_in_reset(first, reset) != UNKNOWN)
        value = value_in_reset(first, reset) ? first->next : value->last;
    else if (!is_taken)
        return UNKNOWN;
    struct bit_run run =
        select_bits(hierarchy, operand_at(drive->from, value, drive->from.bit + bit - drive->low));
    return run.kind == SELECTS_CONSTANT && !run.is_inverted ? run.value : (int)UNKNOWN;
}

int state_in_reset(struct hierarchy *hierarchy, struct operand bit)
{
    EACH_DRIVE(drive, bit.net, bit.bit, 1)
    {
        if (drive->kind != DRIVE_REGISTER || drive->word)
            continue;
        EACH_CHILD (item, drive->procedure->first) {
            int state = is_edge(item) && !is_clock_edge(drive->procedure, item)
                            ? assigned_in_reset(hierarchy, drive, bit.bit, item)
                            : (int)UNKNOWN;
            if (state != UNKNOWN)
                return state;
        }
    }
    return UNKNOWN;
}

static void survey_edges(struct survey *survey, struct instance *scope,
                         const struct element *procedure)
{
    EACH_CHILD (item, procedure->first) {
        if (!is_edge(item))
            continue;
        struct source_bit source = trace_edge(survey->hierarchy, scope, item);
        if (source.kind != SOURCE_PIN || source.at.net->owner != survey->block)
            continue;
        struct evidence *evidence = evidence_for(survey, source.at.net);
        if (is_clock_edge(procedure, item)) {
            evidence->clocks = true;
        } else {
            evidence->resets_at_once = true;
            evidence->resets_at[str_equal(item->fields[FIELD_ROLE], "POS") != source.is_inverted]++;
        }
    }
}

/* A register becomes a constant when the condition has this level. */
static void vote(struct survey *survey, struct operand place, const struct element *condition,
                 bool level)
{
    const struct element *signal = element_is(condition, "not") ? condition->first : condition;
    const char *start;
    if (!is_reference(signal) || !after_reset(element_name(signal), &start))
        return;
    struct source_bit source = trace(survey->hierarchy, operand_at(place, condition, 0));
    if (source.kind == SOURCE_PIN && source.at.net->owner == survey->block)
        evidence_for(survey, source.at.net)->resets_at[level != source.is_inverted]++;
}

/* Verilator turns some of these 'if's into a choice, and for one bit into a gate. */
static void survey_register(struct survey *survey, const struct drive *drive)
{
    const struct element *value = drive->from.expression, *first = value->first;
    if (element_is(value, "cond") && first && first->next &&
        element_is(first->next, "const") != element_is(value->last, "const"))
        vote(survey, drive->from, first, element_is(first->next, "const"));
    if (element_is(value, "and") || element_is(value, "or"))
        EACH_CHILD (operand, value)
            vote(survey, drive->from, operand, element_is(value, "or"));

    bool is_constant = element_is(value, "const");
    for (const struct element *at = drive->place; at != drive->procedure; at = at->parent) {
        if (!element_is(at->parent, "if"))
            continue;
        vote(survey, drive->from, at->parent->first,
             (at == at->parent->first->next) == is_constant);
        is_constant = false;
    }
}

/* Returns whether any instance in the block is opaque, so that a clock may leave no evidence. */
static bool survey_block(struct survey *survey)
{
    LIST(struct instance *) waiting = {0};
    bool has_opaque = false;
    PUSH(survey->hierarchy->arena, waiting, survey->block);
    while (waiting.count) {
        struct instance *instance = waiting.items[--waiting.count];
        has_opaque |= instance->is_opaque;
        EACH (child, instance->children)
            if ((*child)->has_state)
                PUSH(survey->hierarchy->arena, waiting, *child);
        EACH (procedure, instance->clocked)
            survey_edges(survey, instance, *procedure);
        EACH (net, instance->nets)
            EACH (drive, (*net)->drives)
                if (drive->kind == DRIVE_REGISTER)
                    survey_register(survey, drive);
    }
    return has_opaque;
}

struct clocking clocking_of(struct hierarchy *hierarchy, struct instance *block)
{
    struct survey survey = {hierarchy, block, {.arena = hierarchy->arena}};
    struct clocking clocking = {0};
    bool goes_by_name = survey_block(&survey);
    bool has_clock = false;
    EACH (pin, block->pins)
        has_clock |= (*pin)->bits == 1 && evidence_for(&survey, *pin)->clocks;
    goes_by_name |= block->has_state && !has_clock; /* its clock goes through a gate */

    EACH (each, block->pins) {
        struct net *pin = *each;
        if (pin->direction == DIRECTION_OUT || !pin->is_live ||
            (pin->bits != 1 && !(block->is_black_box && element_is(pin->wires, "const"))))
            continue;
        const struct evidence *evidence = evidence_for(&survey, pin);
        const int64_t low = evidence->resets_at[0], high = evidence->resets_at[1];
        bool is_settled = evidence->resets_at_once || low > 3 * high || high > 3 * low;
        if (evidence->clocks || (goes_by_name && is_named_like_clock(pin->name)))
            PUSH(hierarchy->arena, clocking,
                 (struct clocking_pin){pin, .is_evident = evidence->clocks});
        else if (evidence->resets_at_once || is_named_like_reset(pin->name) ||
                 (is_settled && seems_reset(block->module, pin->name, pin->bits)))
            PUSH(hierarchy->arena, clocking,
                 (struct clocking_pin){pin, true,
                                       is_settled ? low > high : is_named_active_low(pin->name),
                                       is_settled});
    }
    return clocking;
}
