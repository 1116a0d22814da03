/* The values of small integer tensors, since models compute their shapes with operators too. */
#include "infer/inference.h"

static int64_t combine(enum fold fold, int64_t a, int64_t b)
{
    int64_t result;
    if (a == UNKNOWN_VALUE || b == UNKNOWN_VALUE)
        return UNKNOWN_VALUE;
    switch (fold) {
    case FOLD_NEGATE:
        return -a;
    case FOLD_ADD:
        return __builtin_add_overflow(a, b, &result) ? UNKNOWN_VALUE : result;
    case FOLD_SUBTRACT:
        return __builtin_sub_overflow(a, b, &result) ? UNKNOWN_VALUE : result;
    case FOLD_MULTIPLY:
        return __builtin_mul_overflow(a, b, &result) ? UNKNOWN_VALUE : result;
    case FOLD_DIVIDE: /* runtimes round negative quotients either way */
        return a < 0 || b < 1 ? UNKNOWN_VALUE : a / b;
    default:
        return a;
    }
}

static struct integers operand_values(const struct inference *in, int position)
{
    const struct port *port = node_operand_at(in->node, position);
    return port ? port_values(port) : (struct integers){0};
}

static void fold_elements(struct inference *in, enum fold fold, size_t count)
{
    struct integers a = operand_values(in, 0);
    struct integers b = fold == FOLD_COPY || fold == FOLD_NEGATE ? a : operand_values(in, 1);
    if (!a.items || !b.items || (a.count != count && a.count != 1) ||
        (b.count != count && b.count != 1))
        return;
    int64_t *values = NEW_ARRAY(in->arena, int64_t, count);
    bool is_narrow = node_result_at(in->node, 0)->format.element == ELEMENT_INT32;
    for (size_t i = 0; i < count; i++) {
        values[i] = combine(fold, a.items[a.count == 1 ? 0 : i], b.items[b.count == 1 ? 0 : i]);
        if (is_narrow && (values[i] < INT32_MIN || values[i] > INT32_MAX))
            values[i] = UNKNOWN_VALUE; /* it wraps, or saturates */
    }
    in->values = (struct integers){values, count};
}

void fold_values(struct inference *in)
{
    enum fold fold = in->node->op->folds;
    if (fold == FOLD_NOTHING || in->node->outputs.count == 0)
        return;
    int64_t count = shape_count_from(&in->results[0], 0);
    if (fold == FOLD_RANK || fold == FOLD_COUNT) {
        struct tensor input = operand(in, "input");
        int64_t value = fold == FOLD_RANK && input.dims ? input.rank : element_count(input);
        if (value != UNKNOWN)
            in->values = (struct integers){arena_copy(in->arena, &value, 1, sizeof value), 1};
    } else if (count != UNKNOWN && count <= VALUES_KEPT) {
        fold_elements(in, fold, (size_t)count);
    }
}
