/* Follows each bit of the top level back through its assignments to what drives it. */
#include "verilator/top_design.h"

#include "ir/verilog_names.h"

enum {
    WIRE_BIT_LIMIT = 1 << 24
};

/* Neighbouring bits of an expression that come from one place. */
struct run {
    struct driver driver; /* of the first of them */
    int64_t length;
};

static int64_t bits_of(const struct top_design *top, const struct element *typed)
{
    return layout_bits(layout_of(top->netlist, typed));
}

static struct map_entry *scoped_name(struct top_design *top, const struct element *scope,
                                     const char *name)
{
    char key[sizeof(uintptr_t) + LONGEST_IDENTIFIER];
    size_t size = strnlen(name, LONGEST_IDENTIFIER);
    memcpy(key, &(uintptr_t){(uintptr_t)scope}, sizeof(uintptr_t));
    memcpy(key + sizeof(uintptr_t), name, size);
    return map_entry(&top->wires, key, sizeof(uintptr_t) + size);
}

struct wire {
    const struct element *variable;
    int64_t bits, first; /* first is UNKNOWN until the wire is met */
};

static struct wire *wire_named(struct top_design *top, const struct element *reference)
{
    struct wire *wire = NULL;
    for (const struct element *scope = reference->parent; scope && !wire; scope = scope->parent)
        if (element_is(scope, "begin") || element_is(scope, "module"))
            wire = scoped_name(top, scope, element_name(reference))->value;
    if (!wire || wire->first != UNKNOWN)
        return wire;

    wire->bits = bits_of(top, wire->variable);
    if (wire->bits == UNKNOWN || wire->bits > WIRE_BIT_LIMIT - (int64_t)top->drivers.count)
        return NULL;
    wire->first = (int64_t)top->drivers.count;
    /* A parameter, or a wire whose one assignment Verilator found constant. */
    bool is_constant = wire->variable->first &&
                       str_in_words(wire->variable->last->fields[FIELD_KIND], "const initarray");
    for (int64_t bit = 0; bit < wire->bits; bit++)
        PUSH(top->c->arena, top->drivers,
             (struct driver){.kind = is_constant ? DRIVER_CONSTANT : DRIVER_NONE,
                             .place = is_constant ? wire->variable : NULL});
    return wire;
}

/* Steps into the part of a selection, concatenation or pattern that holds the bit. NULL for logic.
 */
static const struct element *step_inside(const struct top_design *top, const struct element *at,
                                         int64_t *bit, int64_t *length)
{
    const struct element *inner = at->first;
    int64_t index, bits = bits_of(top, at);
    if (!inner)
        return NULL;
    if (element_is(at, "concat")) {
        int64_t low_bits = bits_of(top, at->last);
        if (*bit < low_bits) {
            *length = smaller_of(*length, low_bits - *bit);
            return at->last;
        }
        *bit -= low_bits;
        return low_bits == UNKNOWN ? NULL : inner;
    }
    if (element_is(at, "initarray")) {
        int64_t item_bits = inner->first ? bits_of(top, inner->first) : UNKNOWN;
        for (; inner && item_bits > 0 && *bit >= item_bits; inner = inner->next)
            *bit -= item_bits;
        *length = smaller_of(*length, larger_of(item_bits - *bit, 1));
        return element_is(inner, "inititem") ? inner->first : NULL;
    }
    if (!constant_integer(inner->next, &index) || index < 0 || bits == UNKNOWN)
        return NULL;
    if (element_is(at, "arraysel"))
        index = count_mul(index, bits);
    else if (element_is(at, "slicesel"))
        index = count_mul(index, layout_of(top->netlist, at).width);
    else if (!element_is(at, "sel"))
        return NULL;
    *bit = count_add(*bit, index);
    return *bit == UNKNOWN ? NULL : inner;
}

static struct run run_at(struct top_design *top, const struct element *at, int64_t bit)
{
    int64_t length = bits_of(top, at) - bit;
    if (length <= 0)
        return (struct run){{.kind = DRIVER_CONSTANT}, INT32_MAX}; /* as if padded with zeros */

    while (at) {
        if (element_is(at, "varref") || element_is(at, "var")) {
            const struct wire *wire = wire_named(top, at);
            if (!wire || bit >= wire->bits)
                break;
            return (struct run){{.kind = DRIVER_WIRE, .bit = wire->first + bit},
                                smaller_of(length, wire->bits - bit)};
        }
        bool extends = element_is(at, "extend") || element_is(at, "extends");
        if (element_is(at, "const") || (extends && bit >= bits_of(top, at->first)))
            return (struct run){{.kind = DRIVER_CONSTANT}, length};
        if (extends)
            length = smaller_of(length, bits_of(top, at->first) - bit);
        at = extends ? at->first : step_inside(top, at, &bit, &length);
    }
    return (struct run){{.kind = DRIVER_LOGIC}, length};
}

static void drive(struct top_design *top, int64_t wire_bit, struct driver driver, bool only_if_free)
{
    struct driver *current = &top->drivers.items[wire_bit];
    bool repeats =
        current->kind == driver.kind && driver.kind != DRIVER_PIN && driver.kind != DRIVER_WIRE;
    if (current->kind == DRIVER_NONE || repeats)
        *current = driver;
    else if (!only_if_free)
        *current = (struct driver){.kind = DRIVER_SEVERAL, .place = driver.place};
}

/* Drives the target from an expression if there is one, and else from `source`, bit after bit. */
static void connect(struct top_design *top, const struct element *target,
                    const struct element *expression, struct driver source, bool only_if_free)
{
    int64_t bits = bits_of(top, target);
    if (source.pin)
        bits = smaller_of(bits, source.pin->bits);
    for (int64_t bit = 0; bit < bits;) {
        struct run to = run_at(top, target, bit), from = {source, to.length};
        from.driver.bit = bit;
        if (expression)
            from = run_at(top, expression, bit);
        from.driver.place = source.place;
        int64_t length = smaller_of(to.length, from.length);
        for (int64_t i = 0; to.driver.kind == DRIVER_WIRE && i < length; i++, from.driver.bit++)
            drive(top, to.driver.bit + i, from.driver, only_if_free);
        bit += length;
    }
}

/* Whether a procedure's assignment always holds, so that it is only a wire. */
static bool is_wiring(const struct element *assignment)
{
    const struct element *block = assignment->parent;
    while (element_is(block, "begin"))
        block = block->parent;
    if (element_is(block, "initial") || element_is(block, "initialstatic"))
        return element_is(assignment->first, "const");
    return element_is(assignment, "assign") && element_is(block, "always") &&
           !element_is(block->first, "sentree");
}

static void take_assignment(struct top_design *top, const struct element *assignment)
{
    const struct element *target = assignment->first ? assignment->first->next : NULL;
    if (!target)
        return;
    if (element_is(assignment, "contassign")) {
        connect(top, target, assignment->first, (struct driver){.place = assignment}, false);
        return;
    }
    /* In a procedure a later assignment overrides an earlier one, which is logic and no conflict.
     */
    struct run first = run_at(top, target, 0);
    const struct driver *earlier =
        first.driver.kind == DRIVER_WIRE ? &top->drivers.items[first.driver.bit] : NULL;
    if (earlier && is_wiring(assignment) &&
        (earlier->kind == DRIVER_NONE || element_is(earlier->place, "var"))) {
        connect(top, target, assignment->first, (struct driver){.place = assignment}, false);
        return;
    }
    while (target->first && !element_is(target, "varref"))
        target = target->first;
    const struct wire *wire = wire_named(top, target);
    for (int64_t bit = 0; wire && bit < wire->bits; bit++)
        top->drivers.items[wire->first + bit] =
            (struct driver){.kind = DRIVER_LOGIC, .place = assignment};
}

static void connect_pins(struct top_design *top, const struct placed *placed,
                         enum pin_direction direction)
{
    EACH (pin, placed->pins)
        if (pin->direction == direction && pin->wires)
            connect(top, pin->wires, NULL, (struct driver){.kind = DRIVER_PIN, .pin = pin},
                    direction == PIN_UNDECLARED);
}

void top_trace_nets(struct top_design *top)
{
    const struct element *module = top->netlist->top;
    for (const struct element *at = module; at; at = element_after(at, module, true)) {
        if (element_is(at, "var")) {
            struct wire wire = {at, UNKNOWN, UNKNOWN};
            scoped_name(top, at->parent, element_name(at))->value =
                arena_copy(top->c->arena, &wire, 1, sizeof wire);
        }
    }
    for (const struct element *at = module; at; at = element_after(at, module, true)) {
        if (str_in_words(at->fields[FIELD_KIND], "contassign assign assigndly"))
            take_assignment(top, at);
        else if (element_is(at, "begin") && str_after(element_name(at), STAND_IN_TARGET) &&
                 at->first && at->first->first)
            connect(top, at->first->first, NULL, (struct driver){.kind = DRIVER_EXCUSED}, true);
    }
    /* A pin of unknown direction is taken to drive whatever nothing else does. */
    const enum pin_direction directions[] = {PIN_DRIVES, PIN_UNDECLARED};
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        connect_pins(top, &top->outside, directions[i]);
        EACH (placed, top->instances)
            connect_pins(top, *placed, directions[i]);
    }
}

struct driver top_driver_of(struct top_design *top, const struct pin *pin, int64_t bit)
{
    if (!pin || !pin->wires)
        return (struct driver){.kind = DRIVER_NONE};
    struct driver driver = run_at(top, pin->wires, bit).driver;
    for (size_t steps = 0; driver.kind == DRIVER_WIRE; steps++) {
        const struct element *place = driver.place;
        if (steps > top->drivers.count)
            return (struct driver){.kind = DRIVER_NONE, .place = place}; /* a loop of assignments */
        driver = top->drivers.items[driver.bit];
        if (!driver.place)
            driver.place = place;
    }
    return driver;
}
