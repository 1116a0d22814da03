#include "rtl/netlist/cone.h"

#include "rtl/netlist/bit_runs.h"
#include "rtl/netlist/drives.h"

/* Operators of which each bit follows from the same bit of the operands. */
#define BITWISE "and or xor"

struct step {
    struct operand from;
    int64_t bits;
    int64_t word;       /* of a memory: the bits are those of any word so wide. Else 0 */
    bool is_arithmetic; /* they go into such an operator */
};

struct walk {
    struct hierarchy *hierarchy;
    unsigned reach;
    size_t number;
    const struct net *start;
    LIST(struct step) steps;
    struct cone cone;

    bool marks_live, notes_data;
    size_t data_walk; /* an earlier one that noted the data; else 0 */
    bool computes_with_data;
};

static void push(struct walk *walk, struct step step)
{
    if (step.from.net || step.from.expression)
        PUSH(walk->hierarchy->arena, walk->steps, step);
}

static void push_whole(struct walk *walk, struct operand place, const struct element *expression,
                       bool is_arithmetic)
{
    push(walk, (struct step){operand_at(place, expression, 0), ALL_BITS, 0, is_arithmetic});
}

static void push_control(struct walk *walk, struct operand place, const struct element *expression)
{
    if (!(walk->reach & CONE_OF_VALUES))
        push_whole(walk, place, expression, false);
}

/* Marks a key as seen in this walk. Returns whether it already was. */
static bool was_seen(struct walk *walk, const void *what, int64_t a, int64_t b, int64_t c)
{
    const int64_t key[] = {(int64_t)(intptr_t)what, a, b, c};
    struct map_entry *entry = map_entry(&walk->hierarchy->seen, (const char *)key, sizeof key);
    bool was = entry->mark == walk->number;
    entry->mark = walk->number;
    return was;
}

/* What decides whether an assignment happens, and where its value goes. */
static void push_conditions(struct walk *walk, const struct drive *drive)
{
    if (walk->reach & CONE_OF_VALUES)
        return;
    for (const struct element *at = drive->word ? drive->target : NULL; at; at = at->first)
        if (at->first && !element_is(at, "concat"))
            push_control(walk, drive->from, at->first->next);
    for (const struct element *at = drive->place; drive->procedure && at != drive->procedure;
         at = at->parent) {
        const struct element *parent = at->parent;
        if (element_is(parent, "if") || element_is(parent, "case"))
            push_control(walk, drive->from, parent->first);
        if (element_is(parent, "caseitem"))
            for (const struct element *label = parent->first;
                 label && label->fields[FIELD_TYPE] && !strstr(label->fields[FIELD_KIND], "assign");
                 label = label->next)
                push_control(walk, drive->from, label);
    }
    if (drive->kind == DRIVE_REGISTER && walk->marks_live)
        EACH_CHILD (item, drive->procedure->first)
            push_control(walk, drive->from, item->first);
}

static void follow_drive(struct walk *walk, const struct drive *drive, struct step step)
{
    const struct net *pin = drive->kind == DRIVE_UNDIRECTED ? drive->from.net : NULL;
    if (drive->kind == DRIVE_DEFAULT ||
        (pin && (pin == walk->start || pin->direction == DIRECTION_IN)))
        return;
    if (walk->marks_live && drive->from.net)
        drive->from.net->is_used = true;
    walk->cone.is_incomplete |= drive->kind == DRIVE_UNREADABLE;
    if (drive->kind == DRIVE_REGISTER) {
        if (!walk->marks_live && !was_seen(walk, step.from.net, 0, 0, UNKNOWN))
            PUSH(walk->hierarchy->arena, walk->cone.registers,
                 (struct cone_register){step.from.net, drive});
        if (!(walk->reach & CONE_THROUGH_REGISTERS))
            return;
    }

    int64_t low = larger_of(step.from.bit, drive->low) - drive->low;
    int64_t end = smaller_of(step.from.bit + step.bits - drive->low, drive->length);
    if (step.word) {
        bool is_a_word = drive->word ? drive->word == step.word
                                     : drive->length == step.word && drive->low % step.word == 0;
        low = is_a_word ? step.from.bit : 0;
        end = is_a_word ? low + step.bits : drive->word > 0 ? drive->word : drive->length;
    } else if (drive->word > 0) {
        bool is_in_a_word = low / drive->word == (end - 1) / drive->word;
        end = is_in_a_word ? (end - 1) % drive->word + 1 : drive->word;
        low = is_in_a_word ? low % drive->word : 0;
    }
    struct operand from = drive->from;
    from.bit = drive->word == UNKNOWN ? 0 : from.bit + low;
    push(walk, (struct step){from, drive->word == UNKNOWN ? ALL_BITS : end - low, 0, false});
    push_conditions(walk, drive);
}

static bool ends_cone(const struct walk *walk, const struct net *net)
{
    const struct instance *owner = net->owner;
    if (!net->direction || owner->is_interface)
        return false;
    if (!owner->parent)
        return net->direction != DIRECTION_OUT;
    if (owner->is_opaque && net->direction != DIRECTION_IN)
        return net != walk->start && !walk->marks_live;
    return owner->is_block && !(walk->reach & CONE_THROUGH_BLOCKS) && net != walk->start;
}

static struct bit_range range_of(struct step step)
{
    return step.word ? (struct bit_range){0, step.from.net->bits}
                     : (struct bit_range){step.from.bit, step.from.bit + step.bits};
}

/* By the bit, since one structure may hold both a block's data and its counters. */
static void note_data(const struct walk *walk, struct step step)
{
    struct net *net = step.from.net;
    if (net->data.walk != walk->number)
        net->data.ranges.count = 0;
    net->data.walk = walk->number;
    PUSH(walk->hierarchy->arena, net->data.ranges, range_of(step));
}

static bool carries_data(const struct walk *walk, struct step step)
{
    const struct net *net = step.from.net;
    struct bit_range used = range_of(step);
    if (net->data.walk == walk->data_walk)
        EACH (range, net->data.ranges)
            if (range->low < used.end && used.low < range->end)
                return true;
    return false;
}

static void visit_net(struct walk *walk, struct step step)
{
    struct net *net = step.from.net;
    int64_t low = step.from.bit;
    step.bits = smaller_of(step.bits, (step.word ? step.word : net->bits) - low);
    net->is_live |= walk->marks_live;
    net->is_used |= walk->marks_live && !net->owner->parent;
    if (walk->data_walk && !walk->computes_with_data && step.is_arithmetic && step.bits > 1)
        walk->computes_with_data = carries_data(walk, step);
    if (walk->notes_data)
        note_data(walk, step);
    if (step.bits < 1)
        return;
    if (net->seen.walk != walk->number && !step.word) {
        net->seen.walk = walk->number;
        net->seen.low = low;
        net->seen.length = step.bits;
    } else if ((net->seen.walk == walk->number && !step.word && low >= net->seen.low &&
                low + step.bits <= net->seen.low + net->seen.length) ||
               was_seen(walk, net, low, step.bits, step.word)) {
        return;
    }

    struct slice slice =
        step.word ? (struct slice){net, 0, net->bits} : (struct slice){net, low, step.bits};
    if (ends_cone(walk, net)) {
        PUSH(walk->hierarchy->arena, walk->cone.pins, slice);
        walk->cone.is_incomplete |= net->owner->is_opaque && !net->owner->is_block;
        return;
    }
    if (!net->drives.count && net != walk->start && !net->is_local)
        walk->cone.undriven = net;
    EACH_DRIVE(drive, net, slice.low, slice.bits)
    follow_drive(walk, drive, step);
}

static void visit_operator(struct walk *walk, struct step step)
{
    struct hierarchy *hierarchy = walk->hierarchy;
    const struct element *at = step.from.expression, *first = at->first;
    const char *kind = at->fields[FIELD_KIND];
    bool chooses = first && str_in_words(kind, "cond condbound");
    bool indexes = first && str_in_words(kind, "sel arraysel");
    if (is_reference(at)) {
        struct net *net = hierarchy_resolve(hierarchy, step.from.scope, at);
        if (net)
            visit_net(walk, (struct step){{.net = net}, ALL_BITS});
        /* A bare name that its module does not declare is a package's. */
        walk->cone.is_incomplete |= !net && element_is(at, "varxref");
    } else if (indexes) {
        push_control(walk, step.from, first->next);
        struct net *memory = element_is(at, "arraysel") && is_reference(first)
                                 ? hierarchy_resolve(hierarchy, step.from.scope, first)
                                 : NULL;
        int64_t word = memory ? expression_bits(hierarchy, at) : UNKNOWN;
        if (word > 0)
            push(walk, (struct step){{memory, step.from.bit}, step.bits, word, step.is_arithmetic});
        else
            push_whole(walk, step.from, first, step.is_arithmetic);
    } else if (chooses || (first && str_in_words(kind, BITWISE))) {
        bool is_arithmetic = !chooses && (element_is(at, "xor") || element_is(first, "const"));
        walk->cone.has_arithmetic |= is_arithmetic;
        if (chooses)
            push_control(walk, step.from, first);
        for (const struct element *operand = chooses ? first->next : first; operand;
             operand = operand->next)
            push(walk, (struct step){operand_at(step.from, operand, step.from.bit), step.bits, 0,
                                     step.is_arithmetic || is_arithmetic});
    } else {
        walk->cone.has_arithmetic |= first != NULL;
        if (walk->reach & CONE_OF_VALUES)
            return;
        const struct element *function = str_in_words(kind, "funcref taskref")
                                             ? hierarchy_function(hierarchy, step.from.scope, at)
                                             : NULL;
        if (function && !was_seen(walk, function, (int64_t)step.from.scope->id, 0, UNKNOWN))
            EACH_CHILD (statement, function)
                push_whole(walk, step.from, statement, true);
        EACH_CHILD (operand, at)
            push_whole(walk, step.from, operand, true);
    }
}

static void run_walk(struct walk *walk)
{
    walk->number = ++walk->hierarchy->walks;
    while (walk->steps.count) {
        struct step step = walk->steps.items[--walk->steps.count];
        if (step.from.net) {
            visit_net(walk, step);
            continue;
        }
        int64_t bits = expression_bits(walk->hierarchy, step.from.expression);
        if (element_is(step.from.expression, "const"))
            continue;
        if (bits == UNKNOWN) {
            visit_operator(walk, step);
            continue;
        }
        for (int64_t left = smaller_of(step.bits, bits - step.from.bit); left > 0;) {
            struct bit_run part = select_bits(walk->hierarchy, step.from);
            struct step inner = {part.from, smaller_of(left, part.length), 0,
                                 step.is_arithmetic || part.is_inverted};
            if (part.kind == SELECTS_NET)
                visit_net(walk, inner);
            else if (part.kind == SELECTS_OPERATOR)
                visit_operator(walk, inner);
            left -= inner.bits;
            step.from.bit += inner.bits;
        }
    }
}

static struct walk walk_from(struct walk walk, struct operand operand, int64_t bits)
{
    walk.start = operand.net;
    push(&walk, (struct step){operand, bits});
    run_walk(&walk);
    return walk;
}

struct cone cone_of(struct hierarchy *hierarchy, struct operand operand, int64_t bits,
                    unsigned reach)
{
    return walk_from((struct walk){hierarchy, reach}, operand, bits).cone;
}

bool cone_has(const struct cone *cone, struct slice pin)
{
    EACH (end, cone->pins)
        if (slices_overlap(*end, pin))
            return true;
    return false;
}

bool block_only_moves(struct hierarchy *hierarchy, struct slice input, struct slice output)
{
    struct operand from = {output.net, output.low};
    struct walk values = walk_from(
        (struct walk){hierarchy, CONE_THROUGH_REGISTERS | CONE_OF_VALUES, .notes_data = true}, from,
        output.bits);
    return cone_has(&values.cone, input) &&
           !walk_from((struct walk){hierarchy, CONE_THROUGH_REGISTERS, .data_walk = values.number},
                      from, output.bits)
                .computes_with_data;
}

void mark_live_nets(struct hierarchy *hierarchy)
{
    struct walk walk = {hierarchy, CONE_THROUGH_REGISTERS | CONE_THROUGH_BLOCKS,
                        .marks_live = true};
    EACH (instance, hierarchy->instances)
        EACH (pin, (*instance)->pins)
            if ((*instance)->is_opaque ||
                (!(*instance)->parent && (*pin)->direction != DIRECTION_IN))
                push(&walk, (struct step){{*pin}, ALL_BITS});
    run_walk(&walk);
}
