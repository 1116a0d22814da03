#include "rtl/netlist/time_zero.h"

#include "rtl/netlist/bit_arithmetic.h"
#include "rtl/netlist/scopes.h"
#include "rtl/netlist/types.h"
#include "rtl/netlist/values.h"

enum {
    STEP_LIMIT = 100000, /* after which loops and calls are passed over */
    BINDING_LIMIT = 256
};

#define BLOCKS "begin jumpblock initial always"
#define LOOPS "while loop"
#define WAITS "delay eventcontrol wait waitfork"

/* Zeroed, it is not known. */
struct operand {
    struct bits bits;
    const struct element *constant; /* that it is the value of: a table or a string, say */
};

struct binding {
    const char *name;
    struct operand value;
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
    LIST(struct operand) operands;
    LIST(struct binding) locals, outer; /* the latter are the module's variables */
    size_t steps;
    size_t calls, loops; /* that are under way */
    bool has_forgotten;  /* so that a variable may have lost its first value */
    struct time_zero outcome;
};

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

static struct operand operand_of(const struct machine *m, const struct element *constant)
{
    if (!element_is_any(constant, "const initarray"))
        return (struct operand){0};
    return (struct operand){constant_bits(m, constant), constant};
}

/* A callee's own variables start at a binding with no name. It sees none of its caller's. */
static struct binding *binding_of(struct machine *m, const struct element *reference)
{
    const char *name = element_name(reference);
    for (size_t i = m->locals.count; i-- > 0 && m->locals.items[i].name;)
        if (str_equal(m->locals.items[i].name, name))
            return &m->locals.items[i];
    EACH (binding, m->outer)
        if (str_equal(binding->name, name))
            return binding;
    bool is_variable;
    const struct element *first = first_value_of(m->arena, reference, &is_variable);
    PUSH(m->arena, m->outer,
         (struct binding){name, operand_of(m, is_variable && m->has_forgotten ? NULL : first)});
    return &m->outer.items[m->outer.count - 1];
}

static void forget_variables(struct machine *m)
{
    EACH (binding, m->locals)
        binding->value = (struct operand){0};
    m->outer.count = 0;
    m->has_forgotten = true;
}

/* The value, if it is as wide as the variable that is to hold it. */
static struct operand fitted(const struct machine *m, struct operand value,
                             const struct element *variable)
{
    return !value.bits.width || value.bits.width == width_of(m, variable) ? value
                                                                          : (struct operand){0};
}

static struct frame *top_frame(const struct machine *m)
{
    return &m->frames.items[m->frames.count - 1];
}

static void push_frame(struct machine *m, const struct element *element, const struct element *end)
{
    m->loops += element_is_any(element, LOOPS);
    PUSH(m->arena, m->frames,
         (struct frame){element, element->first, end, m->operands.count, m->locals.count, false});
}

/* Every element leaves one operand, which for a statement is not known. */
static void pop_frame(struct machine *m, struct operand result)
{
    struct frame frame = m->frames.items[--m->frames.count];
    m->loops -= element_is_any(frame.element, LOOPS);
    m->calls -= element_is_any(frame.element, CALLS) && frame.has_chosen;
    m->operands.count = frame.operands;
    m->locals.count = frame.bindings;
    PUSH(m->arena, m->operands, result);
}

static bool has_jump(const struct element *statement)
{
    for (const struct element *at = statement; at; at = element_after(at, statement, true))
        if (element_is(at, "jumpgo"))
            return true;
    return false;
}

/* Drops the frames from this one up, with no idea of what they would have done. */
static void give_up_from(struct machine *m, size_t depth)
{
    const struct element *start = m->frames.items[depth].element, *scope = start;
    /* What follows a wait is a time-out or a test, not a check on parameters. */
    if (has_jump(start) || statements_within(m->arena, start, start, WAITS).count) {
        depth = 0;
        scope = m->frames.items[0].element;
    }
    struct elements lost = statements_within(m->arena, start, scope, TIME_ZERO_EFFECTS);
    EACH (statement, lost)
        PUSH(m->arena, m->outcome.undecided, *statement);
    while (m->frames.count > depth)
        pop_frame(m, (struct operand){0});
    forget_variables(m);
}

/* Gives up the outermost call or loop, or outside any, the element under way. */
static void give_up_all_repetition(struct machine *m)
{
    size_t depth = 0;
    while (depth + 1 < m->frames.count &&
           !element_is_any(m->frames.items[depth].element, LOOPS " " CALLS))
        depth++;
    give_up_from(m, depth);
}

static void give_up(struct machine *m)
{
    const struct element *element = top_frame(m)->element;
    if (element_is(element, "looptest") || has_jump(element) || m->steps > STEP_LIMIT ||
        statements_within(m->arena, element, element, WAITS).count)
        give_up_all_repetition(m);
    else
        give_up_from(m, m->frames.count - 1);
}

/* The arguments are on the stack. A function's first variable is its result. */
static void enter_callee(struct machine *m, struct frame *call)
{
    struct elements callees = callees_of(m->arena, call->element);
    const struct element *callee = callees.count == 1 ? callees.items[0] : NULL;
    bool has_result = element_is(callee, "func");
    if (!callee || (has_result && !element_is(callee->first, "var")) || m->steps > STEP_LIMIT) {
        give_up(m);
        return;
    }
    call->has_chosen = true;
    m->calls++;
    call->next = has_result ? callee->first->next : callee->first;
    PUSH(m->arena, m->locals, (struct binding){0});
    PUSH(m->arena, m->locals, (struct binding){has_result ? element_name(callee->first) : ""});
    size_t argument = call->operands;
    for (const struct element *at = call->next; at; at = at->next) {
        if (!variable_is_port(at))
            continue;
        if (!str_equal(at->fields[FIELD_ROLE], "input") || argument == m->operands.count) {
            give_up(m);
            return;
        }
        PUSH(m->arena, m->locals,
             (struct binding){element_name(at), fitted(m, m->operands.items[argument++], at)});
    }
}

/* The dumps do not say where a jump goes, so it is followed if there is only one place. */
static void jump(struct machine *m)
{
    size_t target = 0, targets = 0;
    for (size_t i = m->frames.count;
         i-- > 0 && !element_is_any(m->frames.items[i].element, CALLS);) {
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
        pop_frame(m, (struct operand){0});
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
            (at && !element_is_any(at, BLOCKS " " TIME_ZERO_EFFECTS " assign if case stmtexpr")))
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

static void assign(struct machine *m, const struct element *target, struct operand value)
{
    const struct element *variable = variable_written(target);
    if (variable)
        binding_of(m, variable)->value =
            variable == target ? fitted(m, value, target) : (struct operand){0};
    else
        forget_variables(m);
    pop_frame(m, (struct operand){0});
}

/* The items are in the order of their indices, unless the table has a default. */
static struct operand table_entry(const struct machine *m, const struct element *table,
                                  struct bits index)
{
    const struct element *item =
        element_is(table, "initarray") && index.width ? table->first : NULL;
    if (item && !element_is(item, "inititem"))
        return operand_of(m, item->next ? NULL : item);
    for (uint64_t i = 0; item && i < index.value; i++)
        item = item->next;
    return operand_of(m, item ? item->first : NULL);
}

static struct bits selected_bits(struct operand whole, struct bits lowest, int64_t width)
{
    struct literal literal;
    if (!lowest.width || width < 1 || width > 64)
        return (struct bits){0};
    if (whole.bits.width)
        return bits_of(
            whole.bits.value >> lowest.value % 64,
            lowest.value < 64 && (int64_t)lowest.value + width <= whole.bits.width ? width : 0);
    if (!constant_literal(whole.constant, &literal) || lowest.value > INT32_MAX ||
        (int64_t)lowest.value + width > literal.width)
        return (struct bits){0};
    uint64_t value = 0, digits = strlen(literal.digits);
    for (uint64_t bit = lowest.value + (uint64_t)width; bit-- > lowest.value;) {
        int digit = bit / 4 < digits ? literal.digits[digits - 1 - bit / 4] : '0';
        value =
            value << 1 | (uint64_t)((digit <= '9' ? digit - '0' : digit - 'a' + 10) >> bit % 4 & 1);
    }
    return bits_of(value, width);
}

static struct operand apply_operator(const struct machine *m, const struct element *element,
                                     const struct operand *operands, size_t count)
{
    if (element_is(element, "arraysel"))
        return count == 2 ? table_entry(m, operands[0].constant, operands[1].bits)
                          : (struct operand){0};
    if (element_is(element, "sel"))
        return (struct operand){
            count >= 2 ? selected_bits(operands[0], operands[1].bits, width_of(m, element))
                       : (struct bits){0}};
    if (element_is(element, "cvtpackstring"))
        return (struct operand){.constant = operands[0].constant};
    struct bits bits[3] = {0};
    for (size_t i = 0; i < count && i < COUNT_OF(bits); i++)
        bits[i] = operands[i].bits;
    return (struct operand){bits_apply(element->fields[FIELD_KIND], bits,
                                       count > COUNT_OF(bits) ? 0 : count, width_of(m, element))};
}

static bool is_operator(const struct element *element)
{
    return is_bit_operator(element->fields[FIELD_KIND]) ||
           element_is_any(element, "arraysel sel cvtpackstring");
}

/* Whether its first operand decides if the others are evaluated. Verilator writes some && as &. */
static bool is_lazy(const struct machine *m, const struct element *element)
{
    return element_is_any(element, "cond logand logor") ||
           (element_is_any(element, "and or") && width_of(m, element) == 1);
}

static void continue_lazily(struct machine *m, struct frame *frame, struct bits first)
{
    const struct element *element = frame->element;
    frame->has_chosen = true;
    if (element_is(element, "cond") || !first.width)
        choose_branch(m, frame, first);
    else if ((first.value != 0) == element_is_any(element, "or logor"))
        pop_frame(m, (struct operand){bits_of(first.value != 0, 1)});
    else
        frame->end = NULL;
}

/* The frame's children have run, and each has left its operand. */
static void finish(struct machine *m, struct frame *frame)
{
    const struct element *element = frame->element;
    size_t count = m->operands.count - frame->operands;
    struct operand last = count ? m->operands.items[m->operands.count - 1] : (struct operand){0};
    if (is_lazy(m, element) && !frame->has_chosen) {
        continue_lazily(m, frame, last.bits);
    } else if (is_operator(element) && count && !element_is(element, "cond")) {
        pop_frame(m, apply_operator(m, element, m->operands.items + frame->operands, count));
    } else if (element_is_any(element, "if case") && !frame->has_chosen) {
        frame->has_chosen = true;
        (element_is(element, "if") ? choose_branch : choose_case)(m, frame, last.bits);
    } else if (element_is_any(element, CALLS)) {
        if (frame->has_chosen)
            pop_frame(m, m->locals.items[frame->bindings + 1].value);
        else
            enter_callee(m, frame);
    } else if (element_is(element, "assign")) {
        assign(m, element->last, last);
    } else if (element_is(element, "readmem")) {
        PUSH(m->arena, m->outcome.reached, (struct reached){element, last.constant});
        assign(m, element->first->next, (struct operand){0});
    } else if (element_is_any(element, LOOPS)) {
        m->operands.count = frame->operands;
        frame->next = element->first;
        if (m->steps > STEP_LIMIT)
            give_up_all_repetition(m);
    } else if (element_is(element, "looptest") ||
               (element_is(element->parent, "while") && element == element->parent->first->next)) {
        /* A while has four blocks, of which the second is its condition. */
        if (!last.bits.width || !element_is_any(element->parent, LOOPS)) {
            give_up_all_repetition(m);
            return;
        }
        pop_frame(m, last);
        if (!last.bits.value)
            pop_frame(m, (struct operand){0});
    } else {
        pop_frame(m, last);
    }
}

static bool is_followed(const struct machine *m, const struct element *element)
{
    if (element_is(element, "while"))
        return element_is(element->first, "begin") && element_is(element->first->next, "begin");
    /* A static variable gets its first value only once. */
    if (element_is_any(element, "initialstatic initialstaticstmt"))
        return !m->loops && !m->calls;
    return is_operator(element) ||
           element_is_any(
               element,
               BLOCKS " " CALLS
                      " loop looptest caseitem arg stmtexpr initialautomatic initialautomaticstmt");
}

static void start(struct machine *m, const struct element *element)
{
    struct operand result = {0};
    if (element_is_any(element, "const initarray")) {
        result = operand_of(m, element);
    } else if (element_is(element, "cexpr") && element_is(element->parent, "if")) {
        result.bits = bits_of(1, 1); /* Verilator's own switch for assertions */
    } else if (element_is(element, "varref")) {
        result = binding_of(m, element)->value;
    } else if (element_is(element, "var")) {
        bool is_constant = str_equal(element->fields[FIELD_ROLE], "localparam");
        if (!variable_is_port(element))
            PUSH(m->arena, m->locals,
                 (struct binding){element_name(element),
                                  operand_of(m, is_constant ? element->last : NULL)});
    } else if (element_is_any(element, "display stop finish")) {
        PUSH(m->arena, m->outcome.reached, (struct reached){element});
    } else if (!element_is(element, "jumplabel")) {
        bool heads_itself = element->first && (element_is_any(element, "if case assign readmem") ||
                                               is_lazy(m, element));
        push_frame(m, element, heads_itself ? element->first->next : NULL);
        if (element_is(element, "jumpgo"))
            jump(m);
        else if (!heads_itself && !is_followed(m, element))
            give_up(m);
        return;
    }
    PUSH(m->arena, m->operands, result);
}

struct time_zero run_time_zero(struct arena *arena, const struct netlist *netlist,
                               const struct element *initial)
{
    struct machine m = {
        .arena = arena, .netlist = netlist, .has_forgotten = element_is(initial, "always")};
    push_frame(&m, initial, NULL);
    for (; m.frames.count; m.steps++) {
        struct frame *frame = top_frame(&m);
        const struct element *child = frame->next;
        if (m.locals.count + m.outer.count >= BINDING_LIMIT) {
            give_up_from(&m, 0);
        } else if (child == frame->end) {
            finish(&m, frame);
        } else {
            frame->next = child->next;
            start(&m, child);
        }
    }
    return m.outcome;
}
