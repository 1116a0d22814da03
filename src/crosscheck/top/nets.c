/* Follows each bit of the top level back through its assignments to what drives it. */
#include "crosscheck/top/design.h"

#include "crosscheck/top/wires.h"

/* Neighbouring bits of an expression that come from one place. */
struct bit_run {
    struct driver driver; /* of the first of them */
    int64_t length;
};

static int64_t bit_count(const struct top_design *top, const struct element *typed)
{
    /* XML gives an array's pattern no type, so its items are counted. */
    int64_t copies = 1;
    for (; element_is(typed, "initarray") && !typed->fields[FIELD_TYPE] && typed->first;
         typed = typed->first->first) {
        int64_t items = 0;
        EACH_CHILD (item, typed)
            items++;
        copies = count_mul(copies, items);
    }
    return count_mul(copies, layout_bits(layout_of(top->netlist, typed)));
}

/* The part of a selection, concatenation or pattern that holds the bit. NULL for logic. */
static const struct element *step_inside(const struct top_design *top, const struct element *at,
                                         int64_t *bit, int64_t *length)
{
    const struct element *inner = at->first;
    int64_t index, bits = bit_count(top, at);
    if (!inner)
        return NULL;
    if (element_is(at, "replicate")) {
        int64_t item_bits = bit_count(top, inner);
        *bit %= larger_of(item_bits, 1);
        *length = smaller_of(*length, item_bits - *bit);
        return item_bits > 0 ? inner : NULL;
    }
    if (element_is(at, "concat")) {
        int64_t low_bits = bit_count(top, at->last);
        if (*bit < low_bits) {
            *length = smaller_of(*length, low_bits - *bit);
            return at->last;
        }
        *bit -= low_bits;
        return low_bits == UNKNOWN ? NULL : inner;
    }
    if (element_is(at, "initarray")) {
        int64_t item_bits = inner->first ? bit_count(top, inner->first) : UNKNOWN;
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

static struct bit_run run_at(struct top_design *top, const struct element *at, int64_t bit)
{
    int64_t length = bit_count(top, at) - bit;
    if (bit_count(top, at) == UNKNOWN)
        return (struct bit_run){{.kind = DRIVER_LOGIC}, INT64_MAX - bit};
    if (length <= 0)
        return (struct bit_run){{.kind = DRIVER_CONSTANT},
                                INT64_MAX - bit}; /* as if padded with zeros */

    while (at) {
        if (element_names_wire(at)) {
            const struct wire *wire = top_wire_named(top, at);
            if (!wire || bit >= wire->bits)
                break;
            return (struct bit_run){{.kind = DRIVER_WIRE, .bit = wire->first + bit},
                                    smaller_of(length, wire->bits - bit)};
        }
        bool extends = element_is(at, "extend") || element_is(at, "extends");
        /* That is how older releases of Verilator make one array fit another. */
        if ((extends || element_is(at, "sel")) && layout_of(top->netlist, at->first).is_unpacked)
            return (struct bit_run){{.kind = DRIVER_MISFIT}, length};
        if (element_is(at, "const") || (extends && bit >= bit_count(top, at->first)))
            return (struct bit_run){{.kind = DRIVER_CONSTANT}, length};
        if (extends)
            length = smaller_of(length, bit_count(top, at->first) - bit);
        at = extends ? at->first : step_inside(top, at, &bit, &length);
    }
    return (struct bit_run){{.kind = DRIVER_LOGIC}, larger_of(length, 1)};
}

/* Older releases of Verilator let unpacked arrays of any two shapes meet. */
static bool is_misfit(struct layout a, struct layout b)
{
    return a.is_unpacked && b.is_unpacked &&
           (counts_differ(a.width, b.width) || counts_differ(a.lanes, b.lanes));
}

static bool is_free(const struct driver *driver)
{
    return driver->kind == DRIVER_NONE || (driver->kind == DRIVER_LOGIC && !driver->place);
}

static void drive(struct top_design *top, int64_t wire_bit, struct driver driver, bool only_if_free)
{
    struct driver *current = &top->drivers.items[wire_bit];
    bool repeats =
        current->kind == driver.kind && driver.kind != DRIVER_PIN && driver.kind != DRIVER_WIRE;
    if (is_free(current) || repeats)
        *current = driver;
    else if (!only_if_free)
        *current =
            (struct driver){.kind = DRIVER_SEVERAL, .pin = driver.pin, .place = driver.place};
}

/* Drives the target from an expression if there is one, and else from `source`, bit after bit. */
static void connect(struct top_design *top, const struct element *target,
                    const struct element *expression, struct driver source, bool only_if_free)
{
    int64_t bits = bit_count(top, target);
    if (is_misfit(layout_of(top->netlist, target),
                  source.pin ? source.pin->layout : layout_of(top->netlist, expression))) {
        source.kind = DRIVER_MISFIT;
        expression = NULL;
    } else if (source.pin) {
        bits = smaller_of(bits, source.pin->bits);
    }
    for (int64_t bit = 0; bit < bits;) {
        struct bit_run to = run_at(top, target, bit), from = {source, to.length};
        from.driver.bit = bit;
        if (expression && to.driver.kind == DRIVER_WIRE)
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
    struct bit_run first = run_at(top, target, 0);
    const struct driver *earlier =
        first.driver.kind == DRIVER_WIRE ? &top->drivers.items[first.driver.bit] : NULL;
    if (earlier && is_wiring(assignment) &&
        (is_free(earlier) || element_is(earlier->place, "var"))) {
        connect(top, target, assignment->first, (struct driver){.place = assignment}, false);
        return;
    }
    for (const struct element *at = target; at; at = element_after(at, target, true)) {
        bool is_index =
            at != target && at != at->parent->first && !element_is(at->parent, "concat");
        const struct wire *wire =
            element_names_wire(at) && !is_index ? top_wire_named(top, at) : NULL;
        for (int64_t bit = 0; wire && bit < wire->bits; bit++)
            top->drivers.items[wire->first + bit] =
                (struct driver){.kind = DRIVER_LOGIC, .place = assignment};
    }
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
    top_index_wires(top);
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
    if (is_misfit(pin->layout, layout_of(top->netlist, pin->wires)))
        return (struct driver){.kind = DRIVER_MISFIT};
    struct driver driver = run_at(top, pin->wires, bit).driver;
    int64_t landmark = UNKNOWN; /* Brent's way to find a loop of assignments */
    for (size_t steps = 1; driver.kind == DRIVER_WIRE; steps++) {
        const struct element *place = driver.place;
        if (driver.bit == landmark)
            return (struct driver){.kind = DRIVER_NONE, .place = place};
        if ((steps & (steps - 1)) == 0)
            landmark = driver.bit;
        driver = top->drivers.items[driver.bit];
        if (!driver.place)
            driver.place = place;
    }
    return driver;
}

/* A procedure's conditions count as much as the assignment itself. */
static const struct element *whole_statement(const struct element *assignment)
{
    for (const struct element *at = assignment; at; at = at->parent)
        if (element_is(at, "always"))
            return at;
    return assignment;
}

struct search {
    struct top_design *top;
    struct pins *inputs;
    LIST(const struct element *) waiting;
};

static void search_wire(struct search *search, struct wire *wire)
{
    struct top_design *top = search->top;
    struct driver last = {0};
    for (int64_t bit = 0; wire->visit != top->visit && bit < wire->bits; bit++) {
        struct driver driver = top->drivers.items[wire->first + bit];
        if (driver.pin && driver.pin != last.pin)
            PUSH(top->arena, *search->inputs, driver.pin);
        if (driver.place && driver.place != last.place)
            PUSH(top->arena, search->waiting, whole_statement(driver.place));
        last = driver;
    }
    wire->visit = top->visit;
}

bool top_logic_inputs(struct top_design *top, const struct pin *reader, struct driver logic,
                      struct pins *inputs)
{
    struct search search = {top, inputs, {0}};
    bool is_complete = true;
    top->visit++;
    PUSH(top->arena, search.waiting, logic.place ? whole_statement(logic.place) : reader->wires);
    while (search.waiting.count) {
        const struct element *part = search.waiting.items[--search.waiting.count];
        for (const struct element *at = part; at; at = element_after(at, part, true)) {
            struct wire *wire = element_names_wire(at) ? top_wire_named(top, at) : NULL;
            if (wire)
                search_wire(&search, wire);
            if (wire ? wire->is_in_interface : element_names_wire(at) || element_is(at, "funcref"))
                is_complete = false;
        }
    }
    return is_complete;
}
