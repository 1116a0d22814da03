#include "rtl/netlist/formula.h"

#include "rtl/netlist/bit_runs.h"

enum {
    MOST_TERMS = 128
};

/* In prefix order, each before its operands. */
struct term {
    enum term_kind {
        TERM_VARIABLE,
        TERM_TRUE,
        TERM_AND,
        TERM_OR,
        TERM_XOR,
        TERM_CHOICE
    } kind;
    bool is_inverted;
    size_t number; /* of a variable; else how many operands it has */
};

struct truth truth_of_constant(bool value)
{
    struct truth truth;
    memset(&truth, value ? 0xFF : 0, sizeof truth);
    return truth;
}

struct truth truth_not(struct truth a)
{
    for (size_t i = 0; i < TRUTH_WORDS; i++)
        a.words[i] = ~a.words[i];
    return a;
}

struct truth truth_and(struct truth a, struct truth b)
{
    for (size_t i = 0; i < TRUTH_WORDS; i++)
        a.words[i] &= b.words[i];
    return a;
}

static struct truth truth_or(struct truth a, struct truth b)
{
    return truth_not(truth_and(truth_not(a), truth_not(b)));
}

static struct truth truth_choice(struct truth condition, struct truth a, struct truth b)
{
    return truth_or(truth_and(condition, a), truth_and(truth_not(condition), b));
}

bool truth_is_false(struct truth a)
{
    for (size_t i = 0; i < TRUTH_WORDS; i++)
        if (a.words[i])
            return false;
    return true;
}

static struct truth truth_of_variable(size_t number)
{
    struct truth truth = {{0}};
    for (size_t row = 0; row < (size_t)1 << MOST_VARIABLES; row++)
        truth.words[row / 64] |= (uint64_t)(row >> number & 1) << row % 64;
    return truth;
}

/* Such as state == RUN, written once beside the valid and once beside the ready. */
static bool is_same_comparison(struct operand a, struct operand b)
{
    if (a.net || b.net || a.scope != b.scope || a.turn != b.turn || a.bit != b.bit ||
        !element_is_any(a.expression, "eq neq lt lte gt gte lts ltes gts gtes"))
        return false;
    const struct element *x = a.expression, *y = b.expression;
    for (; x && y;
         x = element_after(x, a.expression, true), y = element_after(y, b.expression, true))
        if (!str_equal(x->fields[FIELD_KIND], y->fields[FIELD_KIND]) ||
            !str_equal(element_name(x), element_name(y)) || element_is(x, "varxref") ||
            x->fields[FIELD_WIDTH] != y->fields[FIELD_WIDTH] || !x->first != !y->first)
            return false;
    return !x && !y;
}

static size_t variable_for(struct formulas *formulas, struct source_bit source)
{
    for (size_t i = 0; i < formulas->count; i++)
        if (same_bit(formulas->variables[i].at, source.at) ||
            is_same_comparison(formulas->variables[i].at, source.at))
            return i;
    if (formulas->count == MOST_VARIABLES) {
        formulas->is_too_large = true;
        return 0;
    }
    formulas->variables[formulas->count] = source;
    return formulas->count++;
}

struct truth truth_of_pin(struct formulas *formulas, struct operand pin)
{
    return truth_of_variable(variable_for(formulas, (struct source_bit){SOURCE_PIN, pin}));
}

/* Fills in a gate and its operands. Returns false for any other logic. */
static bool read_gate(struct hierarchy *hierarchy, struct operand gate, struct term *term,
                      struct operand operands[MOST_VARIABLES])
{
    static const struct {
        const char *kinds;
        enum term_kind kind;
    } gates[] = {{"and logand redand", TERM_AND},
                 {"or logor redor", TERM_OR},
                 {"xor neq eq redxor", TERM_XOR},
                 {"cond", TERM_CHOICE}};
    const struct element *at = gate.expression;
    if (gate.net || !at || !at->first)
        return false;
    const char *kind = at->fields[FIELD_KIND];
    size_t row = 0;
    while (row < COUNT_OF(gates) && !str_in_words(kind, gates[row].kinds))
        row++;
    if (row == COUNT_OF(gates))
        return false;
    int64_t bits = expression_bits(hierarchy, at->first);
    bool reduces = str_after(kind, "red"), is_bitwise = str_in_words(kind, "and or xor");
    if (!is_bitwise &&
        (bits < 1 || bits > (reduces ? MOST_VARIABLES : 1) ||
         (!reduces && !element_is(at, "cond") && expression_bits(hierarchy, at->last) != 1)))
        return false;

    term->kind = gates[row].kind;
    term->is_inverted ^= element_is(at, "eq");
    for (int64_t bit = 0; reduces && bit < bits; bit++)
        operands[term->number++] = operand_at(gate, at->first, bit);
    for (const struct element *operand = at->first; operand && !reduces && term->number < 3;
         operand = operand->next)
        operands[term->number++] =
            operand_at(gate, operand, operand == at->first && !is_bitwise ? 0 : gate.bit);
    return term->kind != TERM_CHOICE || term->number == 3;
}

static struct truth evaluate(const struct term *terms, size_t count)
{
    struct truth stack[MOST_TERMS];
    size_t depth = 0;
    struct truth value = truth_of_constant(false);
    while (count-- > 0) {
        struct term term = terms[count];
        size_t operands = term.kind == TERM_VARIABLE ? 0 : term.number;
        if (operands > depth)
            break;
        depth -= operands;
        const struct truth *first = stack + depth; /* the last operand, in fact */
        value = term.kind == TERM_VARIABLE ? truth_of_variable(term.number)
                : term.kind == TERM_CHOICE && operands == 3
                    ? truth_choice(first[2], first[1], first[0])
                    : truth_of_constant(term.kind == TERM_TRUE || term.kind == TERM_AND);
        for (size_t i = 0; i < operands && term.kind != TERM_CHOICE; i++)
            value = term.kind == TERM_AND  ? truth_and(value, first[i])
                    : term.kind == TERM_OR ? truth_or(value, first[i])
                                           : truth_choice(first[i], truth_not(value), value);
        stack[depth++] = value = term.is_inverted ? truth_not(value) : value;
    }
    return value;
}

struct truth truth_of(struct formulas *formulas, struct operand operand)
{
    struct term terms[MOST_TERMS];
    struct operand waiting[MOST_TERMS + MOST_VARIABLES] = {operand};
    size_t count = 0;
    for (size_t left = 1; left;) {
        if (count + left > MOST_TERMS) {
            formulas->is_too_large = true;
            return truth_of_constant(false);
        }
        struct source_bit source = trace(formulas->hierarchy, waiting[--left]);
        struct term term = {.is_inverted = source.is_inverted};
        struct operand operands[MOST_VARIABLES];
        if (source.kind == SOURCE_CONSTANT && source.value != UNKNOWN)
            term = (struct term){TERM_TRUE, !source.value};
        else if (source.kind == SOURCE_LOGIC &&
                 read_gate(formulas->hierarchy, source.at, &term, operands))
            for (size_t i = term.number; i-- > 0;)
                waiting[left++] = operands[i];
        else
            term = (struct term){TERM_VARIABLE, source.is_inverted, variable_for(formulas, source)};
        terms[count++] = term;
    }
    return evaluate(terms, count);
}
