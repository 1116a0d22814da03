#include "rtl/netlist/drives.h"

#include <stdlib.h>

#include "rtl/netlist/bit_runs.h"
#include "rtl/netlist/stand_in.h"

enum {
    MOST_LOOPS = 4,
    MOST_TURNS = 1 << 16,        /* of the loops around an assignment that is wiring */
    MOST_TURNS_OF_LOGIC = 1 << 6 /* where only precision is at stake */
};

size_t drives_below(const struct net *net, int64_t bit)
{
    size_t low = 0, high = net->drives.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (net->drives.items[middle].low < bit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const struct drive *drive_before(const struct net *net, size_t count, int64_t bit)
{
    for (; count && net->drives.items[count - 1].reach > bit; count--)
        if (net->drives.items[count - 1].low + net->drives.items[count - 1].length > bit)
            return &net->drives.items[count - 1];
    return NULL;
}

bool is_edge(const struct element *item)
{
    const char *edge = element_is(item, "senitem") ? item->fields[FIELD_ROLE] : NULL;
    return edge && str_in_words(edge, "POS NEG BOTH");
}

static void add_drive(struct hierarchy *hierarchy, struct net *net, struct drive drive)
{
    if (net->bits == UNKNOWN || drive.low >= net->bits)
        return;
    drive.length = smaller_of(drive.length, net->bits - drive.low);
    drive.reach = (int64_t)net->drives.count; /* keeps the order, until they are sorted */
    PUSH(hierarchy->arena, net->drives, drive);
}

/* The target has an index that varies, so the drive may reach any bit of what is indexed. */
static void add_indexed_drive(struct hierarchy *hierarchy, struct bit_run indexed,
                              struct drive drive)
{
    const struct element *at = indexed.from.expression;
    bool is_word = element_is(at, "arraysel") && is_reference(at->first) && indexed.from.bit == 0 &&
                   indexed.length == expression_bits(hierarchy, at) &&
                   drive.length == indexed.length;
    drive.word = is_word ? indexed.length : UNKNOWN;
    if (drive.kind == DRIVE_WIRE)
        drive.kind = DRIVE_LOGIC;
    for (; at->first; at = at->first) {
        struct bit_run base = select_bits(hierarchy, operand_at(indexed.from, at->first, 0));
        if (base.kind == SELECTS_NET) {
            drive.low = base.from.bit;
            drive.length = base.length;
            add_drive(hierarchy, base.from.net, drive);
            return;
        }
    }
}

/* Drives `drive.length` bits of the target. */
static void drive_bits(struct hierarchy *hierarchy, struct operand target, struct drive drive)
{
    for (int64_t left = drive.length; left > 0;) {
        struct bit_run part = select_bits(hierarchy, target);
        drive.low = part.from.bit;
        drive.length = smaller_of(left, part.length);
        if (part.kind == SELECTS_NET && !part.is_inverted)
            add_drive(hierarchy, part.from.net, drive);
        else if (part.kind == SELECTS_OPERATOR)
            add_indexed_drive(hierarchy, part, drive);
        left -= drive.length;
        target.bit += drive.length;
        drive.from.bit += drive.length;
    }
}

static const struct element *typed_element(struct operand operand)
{
    return operand.net ? operand.net->declaration : operand.expression;
}

/* Unpacked arrays meet from left to right, so [0:3] against [3:0] turns the items around. */
static void connect(struct hierarchy *hierarchy, struct operand target, struct drive drive)
{
    struct layout to = hierarchy_layout(hierarchy, typed_element(target));
    struct layout from = hierarchy_layout(hierarchy, typed_element(drive.from));
    bool are_arrays = to.is_unpacked && from.is_unpacked && drive.length == layout_bits(to);
    /* Older releases of Verilator let unpacked arrays of any two shapes meet. */
    if (are_arrays && !target.bit && !drive.from.bit && drive.kind == DRIVE_WIRE &&
        (counts_differ(to.width, from.width) || counts_differ(to.lanes, from.lanes)))
        drive.kind = DRIVE_MISFIT;

    const struct element *ours = unpacked_type(hierarchy->netlist, typed_element(target));
    const struct element *theirs = unpacked_type(hierarchy->netlist, typed_element(drive.from));
    int64_t left, right;
    if (!are_arrays || !ours || !theirs || to.lanes > MOST_TURNS || drive.kind == DRIVE_MISFIT ||
        element_is(drive.from.expression, "initarray") ||
        range_descends(ours->first) == range_descends(theirs->first) || !ours->first ||
        !constant_integer(ours->first->first, &left) ||
        !constant_integer(ours->first->last, &right)) {
        drive_bits(hierarchy, target, drive);
        return;
    }
    int64_t items = llabs(left - right) + 1;
    drive.length /= items;
    drive.from.bit += items * drive.length;
    for (int64_t i = 0; i < items; i++, target.bit += drive.length) {
        drive.from.bit -= drive.length;
        drive_bits(hierarchy, target, drive);
    }
}

static bool is_assignment(const struct element *element)
{
    return element_is(element, "contassign") || element_is(element, "assign") ||
           element_is(element, "assigndly");
}

/* for (variable = first; condition; variable = step) */
struct counted_loop {
    const char *variable;
    const struct element *first, *condition, *step;
};

static bool read_loop(const struct element *loop, struct counted_loop *counted)
{
    const struct element *start = NULL, *last = loop->last, *test = loop->first;
    for (const struct element *at = loop->parent->first; at != loop; at = at->next)
        start = at;
    while (element_is(last, "begin"))
        last = last->last;
    while (element_is(test, "begin") && !test->first)
        test = test->next;
    while (element_is(test, "begin") || element_is(test, "looptest"))
        test = test->first;
    if (!start || !last || !element_is(start, "assign") || !element_is(last, "assign") ||
        !element_is(start->last, "varref") || !element_is(last->last, "varref") ||
        !str_equal(element_name(start->last), element_name(last->last)))
        return false;
    *counted = (struct counted_loop){element_name(last->last), start->first, test, last->first};
    return true;
}

struct turns {
    const struct loop_turn **items;
    size_t count, capacity;
};

/* The turns of a loop within each of the outer ones. Empty if it is not counted, or is too long. */
static struct turns unroll(struct hierarchy *hierarchy, const struct element *loop,
                           struct turns outer, size_t most)
{
    struct turns turns = {0};
    struct counted_loop counted;
    if (!read_loop(loop, &counted))
        return turns;
    EACH (around, outer) {
        struct loop_turn turn = {counted.variable, 0, *around};
        uint64_t goes_on = 1, next;
        for (const struct element *value = counted.first; goes_on; value = counted.step) {
            if (turns.count > most || !expression_value(hierarchy, value, &turn, &next))
                return (struct turns){0};
            turn.value = next;
            if (!expression_value(hierarchy, counted.condition, &turn, &goes_on))
                return (struct turns){0};
            if (goes_on)
                PUSH(hierarchy->arena, turns, arena_copy(hierarchy->arena, &turn, 1, sizeof turn));
        }
    }
    return turns;
}

static bool waits_for_edge(const struct element *procedure)
{
    if (element_is(procedure->first, "sentree"))
        EACH_CHILD (item, procedure->first)
            if (is_edge(item))
                return true;
    return false;
}

static void take_assignment(struct hierarchy *hierarchy, struct instance *instance,
                            const struct element *assignment)
{
    const struct element *target = assignment->first ? assignment->first->next : NULL;
    const struct element *loops[MOST_LOOPS];
    size_t loop_count = 0;
    struct drive drive = {.length = expression_bits(hierarchy, target),
                          .from = {.expression = assignment->first, .scope = instance},
                          .place = assignment,
                          .target = target};
    for (const struct element *at = assignment->parent;
         at != instance->module && !drive.procedure && !element_is(assignment, "contassign");
         at = at->parent) {
        if (element_is(at, "always")) {
            drive.procedure = at;
            drive.kind = waits_for_edge(at) ? DRIVE_REGISTER : drive.kind;
        } else if (str_after(at->fields[FIELD_KIND], "initial")) {
            /* A bit that changes in a loop with no count, such as 'forever', is a model's clock. */
            bool is_a_clock = loop_count && drive.length == 1 && is_reference(target) &&
                              !read_loop(loops[loop_count - 1], &(struct counted_loop){0});
            drive.procedure = at;
            drive.kind = is_a_clock ? DRIVE_LOGIC : DRIVE_DEFAULT;
            loop_count = 0;
        } else if ((element_is(at, "while") || element_is(at, "loop")) && loop_count < MOST_LOOPS) {
            loops[loop_count++] = at;
        } else if (!element_is(at, "begin")) {
            drive.kind = DRIVE_LOGIC;
        }
    }

    const struct loop_turn *no_turn = NULL;
    struct turns once = {&no_turn, 1, 1}, turns = once;
    while (loop_count && turns.count)
        turns = unroll(hierarchy, loops[--loop_count], turns,
                       drive.kind == DRIVE_WIRE ? MOST_TURNS : MOST_TURNS_OF_LOGIC);
    if (!turns.count && drive.kind == DRIVE_WIRE)
        drive.kind = DRIVE_LOGIC;
    /* A loop's own variable is assigned in every turn, and one drive says as much. */
    if (!turns.count || element_is(target, "varref"))
        turns = once;
    if (turns.items == once.items && drive.procedure && drive.kind == DRIVE_WIRE)
        for (const struct element *at = assignment; at != drive.procedure; at = at->parent)
            drive.kind = element_is(at->parent, "begin") || at->parent == drive.procedure
                             ? drive.kind
                             : DRIVE_LOGIC;
    EACH (turn, turns) {
        drive.from.turn = *turn;
        connect(hierarchy, operand_at(drive.from, target, 0), drive);
    }
}

/* Whatever the element names may be driven by it. */
static void take_unreadable(struct hierarchy *hierarchy, struct instance *instance,
                            const struct element *statement)
{
    for (const struct element *at = statement; at; at = element_after(at, statement, true)) {
        struct net *net = is_reference(at) ? hierarchy_resolve(hierarchy, instance, at) : NULL;
        if (net && net->direction != DIRECTION_IN)
            add_drive(hierarchy, net,
                      (struct drive){.kind = DRIVE_UNREADABLE,
                                     .length = net->bits,
                                     .from = {.expression = statement, .scope = instance},
                                     .word = UNKNOWN,
                                     .place = statement});
    }
}

static bool is_wiring(struct hierarchy *hierarchy, const struct drive *drive)
{
    struct operand from = drive->from;
    if (drive->kind != DRIVE_WIRE)
        return drive->kind == DRIVE_DEFAULT;
    while (from.bit < drive->from.bit + drive->length) {
        struct bit_run part = select_bits(hierarchy, from);
        if (part.kind == SELECTS_OPERATOR)
            return false;
        from.bit += part.length;
    }
    return true;
}

static void take_statements(struct hierarchy *hierarchy, struct instance *instance)
{
    const struct element *module = instance->module;
    bool enters = true;
    for (const struct element *at = module; (at = element_after(at, module, enters));) {
        const char *kind = at->fields[FIELD_KIND];
        enters = !at->fields[FIELD_TYPE] && !str_in_words(kind, "instance func task var");
        if (is_assignment(at)) {
            take_assignment(hierarchy, instance, at);
            enters = false;
        } else if (element_is(at, "always") && waits_for_edge(at)) {
            PUSH(hierarchy->arena, instance->clocked, at);
        } else if (element_is(at, "taskref") || element_is(at, "readmem") ||
                   (element_is(at, "begin") && str_after(element_name(at), STAND_IN_TARGET))) {
            take_unreadable(hierarchy, instance, at);
        }
    }
    /* A parameter, or a wire whose one assignment Verilator found constant. */
    EACH (net, instance->nets) {
        const struct element *value = (*net)->declaration->last;
        if (element_is(value, "const") || element_is(value, "initarray"))
            add_drive(hierarchy, *net,
                      (struct drive){.kind = DRIVE_DEFAULT,
                                     .length = (*net)->bits,
                                     .from = {.expression = value, .scope = instance},
                                     .place = (*net)->declaration});
    }
}

static bool is_driven(const struct net *net)
{
    EACH (drive, net->drives)
        if (drive->kind != DRIVE_DEFAULT || net->direction == DIRECTION_OUT || net->is_member)
            return true;
    return false;
}

/* A member is an output if the module drives it, which holds with or without a modport. */
static void connect_member(struct hierarchy *hierarchy, struct net *pin)
{
    struct net *outer = hierarchy_outer_member(hierarchy, pin);
    bool may_drive = pin->owner->is_opaque, drives = false;
    EACH (drive, pin->drives) {
        may_drive = true;
        drives |= drive->kind != DRIVE_UNDIRECTED;
    }
    pin->direction = drives ? DIRECTION_OUT : may_drive ? DIRECTION_UNKNOWN : DIRECTION_IN;
    struct drive drive = {.length = pin->bits, .from.net = outer, .place = pin->connection};
    if (outer && !drives)
        add_drive(hierarchy, pin, drive);
    drive.from.net = pin;
    drive.kind = drives ? DRIVE_WIRE : DRIVE_UNDIRECTED;
    if (outer && may_drive)
        add_drive(hierarchy, outer, drive);
}

static void connect_pin(struct hierarchy *hierarchy, struct net *pin)
{
    const struct instance *instance = pin->owner;
    int64_t bits = expression_bits(hierarchy, pin->wires);
    bool is_shared = instance->copies > 1 && bits == count_mul(pin->bits, instance->copies);
    struct operand outside = {.bit = is_shared ? instance->index * pin->bits : 0,
                              .expression = pin->wires,
                              .scope = instance->parent};
    struct operand inside = {.net = pin};
    bool is_array = pin->layout.is_unpacked && !is_shared;
    if (pin->direction != DIRECTION_OUT)
        (is_shared ? drive_bits : connect)(
            hierarchy, inside,
            (struct drive){.length = pin->bits, .from = outside, .place = pin->connection});
    if (pin->direction != DIRECTION_IN)
        (is_shared ? drive_bits : connect)(
            hierarchy, outside,
            (struct drive){.kind = pin->direction == DIRECTION_OUT ? DRIVE_WIRE : DRIVE_UNDIRECTED,
                           .length = is_array ? bits : smaller_of(bits, pin->bits),
                           .from = inside,
                           .place = pin->connection});
}

static int by_lowest_bit(const void *one, const void *other)
{
    const struct drive *a = one, *b = other;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low)
                            : (a->reach > b->reach) - (a->reach < b->reach);
}

static void sort_drives(struct net *net)
{
    if (net->drives.count > 1)
        qsort(net->drives.items, net->drives.count, sizeof(struct drive), by_lowest_bit);
    int64_t reach = 0;
    EACH (drive, net->drives)
        drive->reach = reach = larger_of(reach, drive->low + drive->length);
}

/* The instances below it are done. */
static void take_instance(struct hierarchy *hierarchy, struct instance *instance)
{
    bool drives_any = instance->children.count > 0;
    if (!instance->is_black_box)
        take_statements(hierarchy, instance);
    EACH (net, instance->nets) {
        drives_any |= is_driven(*net);
        EACH (drive, (*net)->drives)
            instance->has_logic = instance->has_logic || !is_wiring(hierarchy, drive);
    }
    instance->is_opaque = !drives_any && !instance->is_interface && instance->parent;
    instance->has_logic |= instance->is_opaque;
    instance->has_state |= instance->is_opaque || instance->clocked.count;
    if (!instance->parent)
        return;
    instance->parent->has_logic |= instance->has_logic;
    instance->parent->has_state |= instance->has_state;
    EACH (pin, instance->pins) {
        if ((*pin)->is_member)
            connect_member(hierarchy, *pin);
        else if ((*pin)->wires)
            connect_pin(hierarchy, *pin);
    }
}

struct hierarchy *hierarchy_new(struct arena *arena, const struct netlist *netlist,
                                const struct map *boxes)
{
    struct hierarchy *hierarchy = hierarchy_declare(arena, netlist, boxes);
    for (size_t i = hierarchy->instances.count; i-- > 0;)
        take_instance(hierarchy, hierarchy->instances.items[i]);
    EACH (instance, hierarchy->instances)
        EACH (net, (*instance)->nets)
            sort_drives(*net);
    return hierarchy;
}
