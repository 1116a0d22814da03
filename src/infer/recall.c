#include "infer/recall.h"

/* All that such a transfer gives and sets. The channels of its two bounds follow in turn. */
struct outcome {
    struct bounds exact, unwrapped;
    struct fit accumulator;
    int64_t thresholds, thresholds_uncrossed;
    struct range channels[];
};

#define ADD_BYTES(key, value) text_add_bytes(key, &(value), sizeof(value))

static void add_range(struct text *key, const struct range *range)
{
    wide_integer figures[] = {range->low, range->high, range->is_known};
    ADD_BYTES(key, figures);
}

static void add_type(struct text *key, const struct number_type *type)
{
    int figures[] = {type->width, type->is_signed, type->fraction, (int)type->rounding,
                     (int)type->overflow};
    add_range(key, &type->held);
    ADD_BYTES(key, figures);
}

/* No edit changes a node's stored values, so its position stands for them. */
static struct bytes key_of(const struct transfer_step *step)
{
    const struct arithmetic *a = step->arithmetic;
    const struct bounds *in = step->operands;
    const struct stored_tensor *stored[] = {&a->weights, &a->bias, &a->thresholds};
    int64_t figures[] = {step->node->position,
                         step->ranges->transfer,
                         a->outputs,
                         a->terms,
                         a->channels,
                         a->run[0],
                         a->run[1],
                         a->outputs_first,
                         a->is_depthwise,
                         a->steps,
                         a->first_level,
                         a->level_step,
                         in->run,
                         in->fraction,
                         in->reach,
                         in->is_untyped,
                         in->is_informed,
                         in->border.pads,
                         in->source != NULL};
    struct text key = {.arena = step->scratch};
    text_add(&key, "bounds");
    ADD_BYTES(&key, figures);
    ADD_BYTES(&key, in->border.before);
    ADD_BYTES(&key, in->border.size);
    ADD_BYTES(&key, in->border.span);
    ADD_BYTES(&key, in->border.stride);
    add_type(&key, &a->accumulator);
    for (size_t i = 0; i < COUNT_OF(stored); i++) {
        int64_t tensor[] = {stored[i]->data != NULL, stored[i]->count, stored[i]->is_printed};
        ADD_BYTES(&key, tensor);
        add_type(&key, &stored[i]->type);
    }
    for (size_t i = 0; i < in->count; i++)
        add_range(&key, &in->channels[i]);
    return (struct bytes){key.data, key.size};
}

static size_t channels_of(const struct bounds *bounds)
{
    return bounds->channels ? bounds->count : 0;
}

static void keep(struct memo *memo, struct bytes key, const struct transfer_step *step,
                 const struct bounds *exact)
{
    const struct node_ranges *ranges = step->ranges;
    size_t first = channels_of(exact), second = channels_of(&step->unwrapped);
    size_t size = sizeof(struct outcome) + (first + second) * sizeof(struct range);
    struct outcome *outcome = arena_alloc(step->scratch, 1, size);
    *outcome = (struct outcome){*exact, step->unwrapped, ranges->accumulator, ranges->thresholds,
                                ranges->thresholds_uncrossed};
    for (size_t i = 0; i < first + second; i++)
        outcome->channels[i] = i < first ? exact->channels[i] : step->unwrapped.channels[i - first];
    memo_store(memo, key, outcome, size);
}

/* Its pointers only say whether there were any. */
static struct bounds restored(const struct transfer_step *step, struct bounds kept,
                              const struct range *channels)
{
    if (kept.channels)
        kept.channels = arena_copy(step->scratch, channels, kept.count, sizeof *channels);
    kept.source = kept.source ? step->operands->source : NULL;
    return kept;
}

struct bounds transfer_or_recall(struct memo *memo, transfer_function *transfer,
                                 struct transfer_step *step)
{
    if (!memo || (transfer != transfer_products && transfer != transfer_threshold) ||
        !step->operands->channels || step->node->position == NO_POSITION)
        return transfer(step);
    struct bytes key = key_of(step);
    const struct outcome *known = memo_find(memo, key);
    if (!known) {
        struct bounds exact = transfer(step);
        keep(memo, key, step, &exact);
        return exact;
    }
    step->ranges->accumulator = known->accumulator;
    step->ranges->thresholds = known->thresholds;
    step->ranges->thresholds_uncrossed = known->thresholds_uncrossed;
    step->unwrapped =
        restored(step, known->unwrapped, known->channels + channels_of(&known->exact));
    return restored(step, known->exact, known->channels);
}
