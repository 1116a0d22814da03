#include "rtl/netlist/bit_runs.h"

#include "rtl/netlist/bit_arithmetic.h"

int64_t expression_bits(struct hierarchy *hierarchy, const struct element *expression)
{
    /* XML gives an array's pattern no type, so its items are counted. */
    int64_t copies = 1;
    for (; element_is(expression, "initarray") && !expression->fields[FIELD_TYPE] &&
           expression->first;
         expression = expression->first->first) {
        int64_t items = 0;
        EACH_CHILD (item, expression)
            items++;
        copies = count_mul(copies, items);
    }
    int64_t bits = count_mul(copies, layout_bits(hierarchy_layout(hierarchy, expression)));
    return bits < ALL_BITS ? bits : UNKNOWN;
}

static struct bits leaf_value(const struct element *leaf, const struct loop_turn *turn,
                              int64_t width)
{
    int64_t integer;
    if (constant_integer(leaf, &integer))
        return bits_of((uint64_t)integer, smaller_of(width, 64));
    for (; turn && element_is(leaf, "varref"); turn = turn->outer)
        if (str_equal(turn->variable, element_name(leaf)))
            return bits_of(turn->value, width);
    return (struct bits){0};
}

static struct bits apply(const char *kind, const struct bits *operands, size_t count, int64_t width)
{
    if (str_equal(kind, "sel") && count >= 2 && operands[1].value < 64)
        return bits_of(operands[0].value >> operands[1].value, width);
    return is_bit_operator(kind) ? bits_apply(kind, operands, count, width) : (struct bits){0};
}

bool expression_value(struct hierarchy *hierarchy, const struct element *expression,
                      const struct loop_turn *turn, uint64_t *value)
{
    struct bits stack[32];
    size_t count = 0;
    if (!expression || (!turn && !element_is(expression, "const")))
        return false;
    for (const struct element *at = expression;; at = at->next) {
        while (at->first)
            at = at->first;
        if (count == COUNT_OF(stack))
            return false;
        stack[count++] = leaf_value(at, turn, expression_bits(hierarchy, at));
        for (; stack[count - 1].width && at != expression && !at->next; at = at->parent) {
            const char *kind = at->parent->fields[FIELD_KIND];
            size_t operands = 0;
            EACH_CHILD (operand, at->parent)
                operands++;
            if (operands > count)
                return false;
            count -= operands;
            stack[count] =
                apply(kind, stack + count, operands, expression_bits(hierarchy, at->parent));
            count++;
        }
        *value = stack[count - 1].value;
        if (!stack[count - 1].width || at == expression)
            return stack[count - 1].width != 0;
    }
}

/* The digits of a literal such as 12'h3f. */
struct digits {
    const char *last;
    int64_t count, bits_each; /* the latter is 0 for any other constant */
};

static struct digits digits_of(const struct element *constant)
{
    const char *base = strchr(element_name(constant), '\'');
    base = base ? base + 1 + (base[1] == 's') : NULL;
    if (!base || (*base != 'h' && *base != 'b'))
        return (struct digits){0};
    int64_t count = (int64_t)strlen(base + 1);
    return (struct digits){base + count, count, *base == 'h' ? 4 : 1};
}

static int literal_bit(struct digits digits, int64_t bit)
{
    static const char hexadecimal[] = "0123456789abcdef";
    if (!digits.bits_each)
        return UNKNOWN;
    if (bit / digits.bits_each >= digits.count)
        return 0;
    const char *digit = strchr(hexadecimal, digits.last[-(bit / digits.bits_each)]);
    return digit ? (int)((digit - hexadecimal) >> bit % digits.bits_each & 1) : (int)UNKNOWN;
}

/* The part of a selection, concatenation or pattern that holds the bit. NULL for logic. */
static const struct element *step_inside(struct hierarchy *hierarchy, struct bit_run *run)
{
    const struct element *at = run->from.expression, *inner = at->first;
    int64_t *bit = &run->from.bit, *length = &run->length;
    if (!inner)
        return NULL;
    if (element_is(at, "not") ||
        (element_is(at, "lognot") && expression_bits(hierarchy, inner) == 1)) {
        run->is_inverted ^= true;
        return inner;
    }
    if (element_is(at, "concat")) {
        int64_t low_bits = expression_bits(hierarchy, at->last);
        if (*bit < low_bits) {
            *length = smaller_of(*length, low_bits - *bit);
            return at->last;
        }
        *bit -= larger_of(low_bits, 0);
        return low_bits == UNKNOWN ? NULL : inner;
    }
    if (element_is(at, "replicate") || element_is(at, "initarray")) {
        bool is_pattern = element_is(inner, "inititem");
        int64_t item_bits = expression_bits(hierarchy, is_pattern ? inner->first : inner);
        for (int64_t i = 0; is_pattern && inner && item_bits > 0 && i < *bit / item_bits; i++)
            inner = inner->next;
        if (item_bits < 1 || !inner || (!is_pattern && inner->next && element_is(at, "initarray")))
            return NULL;
        *bit %= item_bits;
        *length = smaller_of(*length, item_bits - *bit);
        return is_pattern ? inner->first : inner;
    }

    int64_t step = element_is(at, "sel")        ? 1
                   : element_is(at, "arraysel") ? expression_bits(hierarchy, at)
                   : element_is(at, "slicesel") ? hierarchy_layout(hierarchy, at).width
                                                : UNKNOWN;
    uint64_t index;
    if (step == UNKNOWN || !expression_value(hierarchy, inner->next, run->from.turn, &index))
        return NULL;
    int64_t moved = count_add(*bit, count_mul((int64_t)index, step));
    if (moved == UNKNOWN || moved >= ALL_BITS)
        return NULL;
    *bit = moved;
    return inner;
}

static struct bit_run constant(struct bit_run run, int value)
{
    run.kind = SELECTS_CONSTANT;
    run.value = value;
    return run;
}

/* A literal's bits, for as long as they stay the same. */
static struct bit_run literal(struct bit_run run)
{
    enum {
        LONGEST_RUN = 256
    };
    struct digits digits = digits_of(run.from.expression);
    int value = literal_bit(digits, run.from.bit);
    if (!digits.bits_each || run.from.bit / digits.bits_each >= digits.count)
        return constant(run, value); /* past its digits, all bits are alike */
    int64_t length = 1;
    while (length < smaller_of(run.length, LONGEST_RUN) &&
           literal_bit(digits, run.from.bit + length) == value)
        length++;
    run.length = length;
    return constant(run, value);
}

struct bit_run select_bits(struct hierarchy *hierarchy, struct operand operand)
{
    struct bit_run run = {.kind = SELECTS_OPERATOR, .from = operand, .length = ALL_BITS};
    struct operand *from = &run.from;
    while (!from->net && from->expression) {
        const struct element *at = from->expression;
        int64_t bits = expression_bits(hierarchy, at);
        if (bits == UNKNOWN)
            return run;
        if (from->bit >= bits)
            return constant(run, 0); /* as if padded with zeros */
        run.length = smaller_of(run.length, bits - from->bit);
        if (element_is(at, "const"))
            return literal(run);
        if (is_reference(at)) {
            from->net = hierarchy_resolve(hierarchy, from->scope, at);
            break;
        }

        bool is_signed = element_is(at, "extends"), extends = is_signed || element_is(at, "extend");
        /* That is how older releases of Verilator make one array fit another. */
        if ((extends || element_is(at, "sel")) &&
            hierarchy_layout(hierarchy, at->first).is_unpacked) {
            run.kind = SELECTS_MISFIT;
            return run;
        }
        run.is_resized |= is_implicit_resize(at);
        int64_t inner_bits = extends ? expression_bits(hierarchy, at->first) : UNKNOWN;
        if (inner_bits > 0 && from->bit >= inner_bits) {
            if (!is_signed)
                return constant(run, 0);
            from->bit = inner_bits - 1;
        }
        const struct element *inner = inner_bits > 0 ? at->first : step_inside(hierarchy, &run);
        if (!inner)
            return run;
        from->expression = inner;
    }
    if (from->net)
        run.kind = SELECTS_NET;
    return run;
}
