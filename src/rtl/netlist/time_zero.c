#include "rtl/netlist/time_zero.h"

#include "rtl/netlist/bit_arithmetic.h"
#include "rtl/netlist/values.h"

enum {
    STEP_LIMIT = 100000, /* after which loops and calls are passed over */
    BINDING_LIMIT = 256
};

#define BLOCKS "begin jumpblock initial"
#define LOOPS "while loop"
#define OUTPUTS "display stop finish"

struct binding {
    const char *name;
    struct bits value;
};

/* An element under way: its children from `next` up to `end` are still to run. */
struct frame {
    const struct element *element, *next, *end;
    size_t operands, bindings; /* how many there were when it began */
    bool has_chosen;           /* its branch, or for a call, to go into the function */
};

struct machine {
    struct arena *arena;
    const struct netlist *netlist;
    LIST(struct frame) frames;
    LIST(struct bits) operands;
    LIST(struct binding) locals, outer; /* the latter are the module's variables */
    size_t steps;
    size_t calls, loops; /* that are under way */
    struct elements reached;
};

static bool is_any(const struct element *element, const char *kinds)
{
    return element && str_in_words(element->fields[FIELD_KIND], kinds);
}

static int64_t width_of(const struct machine *m, const struct element *typed)
{
    struct layout layout = layout_of(m->netlist, typed);
    return layout.is_unpacked ? UNKNOWN : layout_bits(layout);
}

static struct bits constant_bits(const struct machine *m, const struct element *constant)
{
    int64_t integer = 0;
    bool is_number = constant_integer(constant, &integer);
    return bits_of((uint64_t)integer, is_number ? width_of(m, constant) : UNKNOWN);
}

/* A function's own variables start at a binding with no name. It sees no others. */
static struct binding *binding_of(struct machine *m, const char *name)
{
    for (size_t i = m->locals.count; i-- > 0;) {
        if (!m->locals.items[i].name)
            return NULL;
        if (str_equal(m->locals.items[i].name, name))
            return &m->locals.items[i];
    }
    EACH (binding, m->outer)
        if (str_equal(binding->name, name))
            return binding;
    PUSH(m->arena, m->outer, (struct binding){name, {0}});
    return &m->outer.items[m->outer.count - 1];
}

static void forget_variables(struct machine *m)
{
    EACH (binding, m->locals)
        binding->value = (struct bits){0};
    m->outer.count = 0;
}

static struct frame *top_frame(const struct machine *m)
{
    return &m->frames.items[m->frames.count - 1];
}

static void push_frame(struct machine *m, const struct element *element, const struct element *end)
{
    m->loops += is_any(element, LOOPS);
    PUSH(m->arena, m->frames,
         (struct frame){element, element->first, end, m->operands.count, m->locals.count, false});
}

/* Every element leaves one operand, which for a statement is not known. */
static void pop_frame(struct machine *m, struct bits result)
{
    struct frame frame = m->frames.items[--m->frames.count];
    m->loops -= is_any(frame.element, LOOPS);
    m->calls -= element_is(frame.element, "funcref") && frame.has_chosen;
    m->operands.count = frame.operands;
    m->locals.count = frame.bindings;
    PUSH(m->arena, m->operands, result);
}

static bool may_not_end(const struct element *statement)
{
    for (const struct element *at = statement; at; at = element_after(at, statement, true))
        if (is_any(at, "delay eventcontrol wait waitfork jumpgo"))
            return true;
    return false;
}

/* Drops the frames from this one up, with no idea of what they would have done. */
static void give_up_from(struct machine *m, size_t depth)
{
    /* What follows a wait is a time-out or a test, not a check on parameters. */
    if (may_not_end(m->frames.items[depth].element))
        depth = 0;
    while (m->frames.count > depth)
        pop_frame(m, (struct bits){0});
    forget_variables(m);
}

/* Gives up the outermost call or loop, or outside any, the element under way. */
static void give_up_all_repetition(struct machine *m)
{
    size_t depth = 0;
    while (depth + 1 < m->frames.count && !is_any(m->frames.items[depth].element, LOOPS " funcref"))
        depth++;
    give_up_from(m, depth);
}

static void give_up(struct machine *m)
{
    if (m->calls || element_is(top_frame(m)->element, "looptest"))
        give_up_all_repetition(m);
    else
        give_up_from(m, m->frames.count - 1);
}

static size_t count_functions(const struct element *scope, const char *name,
                              const struct element **found)
{
    size_t count = 0;
    EACH_CHILD (child, scope) {
        if (element_is(child, "func") && str_equal(element_name(child), name)) {
            *found = child;
            count++;
        }
    }
    return count;
}

/* A call holds only the function's name, so it is followed if that has one meaning. */
static const struct element *function_called(const struct element *call)
{
    const struct element *found = NULL, *scope = call;
    size_t count = 0;
    while (scope->parent && !is_any(scope, "module package iface")) {
        scope = scope->parent;
        count += count_functions(scope, element_name(call), &found);
    }
    if (scope->parent)
        EACH_CHILD (unit, scope->parent)
            if (unit != scope && element_is(unit, "package"))
                count += count_functions(unit, element_name(call), &found);
    return count == 1 && str_equal(call->fields[FIELD_SCOPE] ? call->fields[FIELD_SCOPE] : "", "")
               ? found
               : NULL;
}

/* The arguments are on the stack. A function's first variable is its result. */
static void enter_function(struct machine *m, struct frame *call)
{
    const struct element *function = function_called(call->element);
    if (!function || !element_is(function->first, "var") || m->steps > STEP_LIMIT) {
        give_up(m);
        return;
    }
    call->has_chosen = true;
    m->calls++;
    PUSH(m->arena, m->locals, (struct binding){NULL, {0}});
    PUSH(m->arena, m->locals, (struct binding){element_name(function->first), {0}});
    size_t argument = call->operands;
    for (const struct element *at = function->first->next; at; at = at->next) {
        if (!element_is(at, "var") || !variable_is_port(at))
            continue;
        if (!str_equal(at->fields[FIELD_ROLE], "input") || argument == m->operands.count) {
            give_up(m);
            return;
        }
        struct bits value = m->operands.items[argument++];
        PUSH(m->arena, m->locals,
             (struct binding){element_name(at),
                              value.width == width_of(m, at) ? value : (struct bits){0}});
    }
    call->next = function->first->next;
}

/* The dumps do not say where a jump goes, so it is followed if there is only one place. */
static void jump(struct machine *m)
{
    size_t target = 0, targets = 0;
    for (size_t i = m->frames.count;
         i-- > 0 && !element_is(m->frames.items[i].element, "funcref");) {
        const struct element *block = m->frames.items[i].element;
        bool ends_another = element_is(block->parent, "jumpblock") &&
                            (!block->next || element_is(block->next, "jumplabel"));
        if (element_is(block, "jumpblock") && !ends_another) {
            target = i;
            targets++;
        }
    }
    if (targets != 1)
        give_up(m);
    while (targets == 1 && m->frames.count > target)
        pop_frame(m, (struct bits){0});
}

static void choose_case(struct machine *m, struct frame *frame, struct bits value)
{
    const struct element *match = NULL, *fallback = NULL;
    for (const struct element *item = frame->element->first->next; item; item = item->next) {
        const struct element *at = item->first;
        fallback = element_is(at, "const") ? fallback : item;
        for (; element_is(at, "const"); at = at->next) {
            struct bits label = constant_bits(m, at);
            value.width = label.width == value.width ? value.width : 0;
            match = !match && label.value == value.value ? item : match;
        }
        /* Anything else may be a label too. */
        if (!element_is(item, "caseitem") ||
            (at && !is_any(at, BLOCKS " " OUTPUTS " assign if case")))
            value.width = 0;
    }
    frame->next = match ? match : fallback;
    frame->end = frame->next ? frame->next->next : NULL;
    if (!value.width)
        give_up(m);
}

static void choose_branch(struct machine *m, struct frame *frame, struct bits condition)
{
    const struct element *then = frame->element->first->next;
    frame->next = condition.value || !then ? then : then->next;
    frame->end = frame->next ? frame->next->next : NULL;
    if (!condition.width)
        give_up(m);
}

static void assign(struct machine *m, const struct element *target, struct bits value)
{
    struct binding *binding =
        element_is(target, "varref") ? binding_of(m, element_name(target)) : NULL;
    if (binding)
        binding->value = value.width == width_of(m, target) ? value : (struct bits){0};
    else
        forget_variables(m);
    pop_frame(m, (struct bits){0});
}

/* The frame's children have run, and each has left its operand. */
static void finish(struct machine *m, struct frame *frame)
{
    const struct element *element = frame->element;
    const char *kind = element->fields[FIELD_KIND];
    size_t count = m->operands.count - frame->operands;
    struct bits last = count ? m->operands.items[m->operands.count - 1] : (struct bits){0};
    if (is_bit_operator(kind) && count) {
        pop_frame(
            m, bits_apply(kind, m->operands.items + frame->operands, count, width_of(m, element)));
    } else if (is_any(element, "if case") && !frame->has_chosen) {
        frame->has_chosen = true;
        (element_is(element, "if") ? choose_branch : choose_case)(m, frame, last);
    } else if (element_is(element, "funcref")) {
        if (frame->has_chosen)
            pop_frame(m, m->locals.items[frame->bindings + 1].value);
        else
            enter_function(m, frame);
    } else if (element_is(element, "assign")) {
        assign(m, element->last, last);
    } else if (is_any(element, LOOPS)) {
        m->operands.count = frame->operands;
        frame->next = element->first;
        if (m->steps > STEP_LIMIT)
            give_up_all_repetition(m);
    } else if (element_is(element, "looptest") ||
               (element_is(element->parent, "while") && element == element->parent->first->next)) {
        /* A while has four blocks, of which the second is its condition. */
        if (!last.width || !is_any(element->parent, LOOPS)) {
            give_up_all_repetition(m);
            return;
        }
        pop_frame(m, last);
        if (!last.value)
            pop_frame(m, (struct bits){0});
    } else {
        pop_frame(m, last);
    }
}

static bool is_followed(const struct machine *m, const struct element *element)
{
    if (element_is(element, "while"))
        return element_is(element->first, "begin") && element_is(element->first->next, "begin");
    /* A static variable gets its first value only once. */
    if (is_any(element, "initialstatic initialstaticstmt"))
        return !m->loops && !m->calls;
    return is_bit_operator(element->fields[FIELD_KIND]) ||
           is_any(element, BLOCKS
                  " loop looptest caseitem funcref arg initialautomatic initialautomaticstmt");
}

static void start(struct machine *m, const struct element *element)
{
    struct bits result = {0};
    if (element_is(element, "const")) {
        result = constant_bits(m, element);
    } else if (element_is(element, "cexpr") && element_is(element->parent, "if")) {
        result = bits_of(1, 1); /* Verilator's own switch for assertions */
    } else if (element_is(element, "varref")) {
        const struct binding *binding = binding_of(m, element_name(element));
        result = binding ? binding->value : result;
    } else if (element_is(element, "var")) {
        if (!variable_is_port(element))
            PUSH(m->arena, m->locals, (struct binding){element_name(element), {0}});
    } else if (is_any(element, OUTPUTS)) {
        /* Both sides of && and ?: are run here, so a call may be one that is never made. */
        if (!m->calls)
            PUSH(m->arena, m->reached, element);
    } else if (!element_is(element, "jumplabel")) {
        bool heads_itself = is_any(element, "if case assign") && element->first;
        push_frame(m, element, heads_itself ? element->first->next : NULL);
        if (element_is(element, "jumpgo"))
            jump(m);
        else if (!heads_itself && !is_followed(m, element))
            give_up(m);
        return;
    }
    PUSH(m->arena, m->operands, result);
}

struct elements reached_at_time_zero(struct arena *arena, const struct netlist *netlist,
                                     const struct element *initial)
{
    struct machine m = {.arena = arena, .netlist = netlist};
    push_frame(&m, initial, NULL);
    for (; m.frames.count && m.locals.count + m.outer.count < BINDING_LIMIT; m.steps++) {
        struct frame *frame = top_frame(&m);
        const struct element *child = frame->next;
        if (child == frame->end) {
            finish(&m, frame);
        } else {
            frame->next = child->next;
            start(&m, child);
        }
    }
    return m.reached;
}
