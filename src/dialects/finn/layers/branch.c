/* The ports of FINN's layers that fork or join streams. */
#include "dialects/finn/layers/ports.h"

void describe_duplicate(struct layer_reader *r)
{
    int64_t channels = attribute_count(r, "NumChannels");
    struct dims dims = dims_with(attribute_vectors(r), channels);
    struct typed type = attribute_type(r, "inputDataType");
    /* Releases before v0.8 always make two copies. */
    expect_ports(r, UNKNOWN, attribute_count_or(r, "NumOutputStreams", 1, 2), "NumOutputStreams");
    struct lanes pe = attribute_folding(r, "PE", channels, "NumChannels");
    set_input(r, 0, dims, pe, type);
    for (size_t i = 0; i < r->node->outputs.count; i++)
        set_output(r, i, dims, pe, type);
}

static void describe_pair(struct layer_reader *r, struct typed left, struct typed right,
                          struct format result)
{
    expect_ports(r, 2, UNKNOWN, NULL);
    int64_t channels = attribute_count(r, "NumChannels");
    struct dims dims = dims_with(attribute_vectors(r), channels);
    struct lanes pe = attribute_folding(r, "PE", channels, "NumChannels");
    set_input(r, 0, dims, pe, left);
    set_input(r, 1, dims, pe, right);
    set_output(r, 0, dims, pe, computed_type(r, result));
}

/* In 2025 the adder got a type for each input, and a sum one bit wider than what covers both. */
static void describe_mixed_add(struct layer_reader *r)
{
    struct typed left = attribute_type_at(r, "inputDataTypes", 0);
    struct typed right = attribute_type_at(r, "inputDataTypes", 1);
    struct format covering = finn_type_holding(
        r->arena, range_union(finn_type_range(&left.format), finn_type_range(&right.format)));
    struct range sum = range_times(finn_type_range(&covering), 2);
    describe_pair(r, left, right, finn_type_holding(r->arena, sum));
}

void describe_add(struct layer_reader *r)
{
    if (attribute_is_given(r, "inputDataTypes")) {
        describe_mixed_add(r);
        return;
    }
    struct typed type = attribute_type(r, "inputDataType");
    describe_pair(r, type, type, type_of_sum(r, range_times(finn_type_range(&type.format), 2)));
}

static struct format eltwise_result(struct layer_reader *r, struct range left, struct range right)
{
    const char *operation = layer_word(r->node, "eltwiseOp", "");
    if (!left.is_known || !right.is_known || !*operation)
        return (struct format){0};
    if (str_equal(operation, "Add"))
        return type_of_sum(r, range_sum(left, right));
    wide_integer up = left.high - right.low, down = right.high - left.low;
    wide_integer farthest = up > down ? up : down;
    return finn_smallest_type(r->arena, str_equal(operation, "Sub") ? -farthest : farthest);
}

void describe_eltwise(struct layer_reader *r)
{
    struct typed left = attribute_type(r, "inputDataType0");
    struct typed right = attribute_type(r, "inputDataType1");
    expect_same_sign(r, &left, &right);
    describe_pair(r, left, right,
                  eltwise_result(r, finn_type_range(&left.format), finn_type_range(&right.format)));
}

static bool broadcasts_to(const struct dims *operand, const struct dims *result)
{
    for (uint32_t axis = 1; axis <= operand->rank; axis++) {
        int64_t size = operand->at[operand->rank - axis];
        if (size != 1 && (axis > result->rank || size != result->at[result->rank - axis]))
            return false;
    }
    return true;
}

static void describe_operand(struct layer_reader *r, size_t index, struct dims *result)
{
    static const struct {
        const char *shape, *type, *style;
    } keys[] = {{"lhs_shape", "lhs_dtype", "lhs_style"}, {"rhs_shape", "rhs_dtype", "rhs_style"}};
    struct dims dims = attribute_dims(r, keys[index].shape, 1);
    struct typed type = attribute_type(r, keys[index].type);
    if (!dims.is_unknown && !result->is_unknown && !broadcasts_to(&dims, result)) {
        const struct setting *shape = layer_setting(r->node, keys[index].shape);
        LAYER_REPORT(r, RULE_OPERAND_SHAPE, shape->loc,
                     "'%s' sets %s to %s, which does not broadcast to out_shape = %s",
                     r->node->label, shape->name, value_text(r->arena, &shape->value),
                     value_text(r->arena, &layer_setting(r->node, "out_shape")->value));
        dims.is_unknown = result->is_unknown = true;
    }
    if (str_equal(layer_word(r->node, keys[index].style, ""), "const")) {
        /* The layer reshapes its constant, so a scalar will do. */
        struct shape *stored =
            index < r->node->inputs.count ? &r->node->inputs.items[index].shape : NULL;
        if (stored && stored->rank == 0)
            stored->dims = NULL;
        return;
    }
    struct lanes pe = attribute_folding(r, "PE", dims_last(result), "the last of out_shape");
    /* A last axis that is broadcast comes one element at a time. */
    set_input(r, index, dims, dims_last(&dims) == 1 && pe.count > 1 ? lanes_fixed(r, 1) : pe, type);
}

void describe_elementwise(struct layer_reader *r)
{
    expect_ports(r, 2, UNKNOWN, NULL);
    struct dims result = attribute_dims(r, "out_shape", 1);
    describe_operand(r, 0, &result);
    describe_operand(r, 1, &result);
    struct typed type = attribute_type(r, "out_dtype");
    set_output(r, 0, result,
               attribute_folding(r, "PE", dims_last(&result), "the last of out_shape"), type);
}

/* The channels of each stream. There may be more streams than a shape has axes. */
struct shares {
    const struct value *items;
    int64_t count, total, common_divisor;
};

static struct shares read_shares(struct layer_reader *r, const char *name)
{
    static const struct shares unknown = {NULL, UNKNOWN, UNKNOWN, UNKNOWN};
    const struct setting *setting = attribute_required(r, name);
    if (!setting)
        return unknown;
    struct shares shares = {0};
    if (setting->value.kind == VALUE_LIST)
        shares = (struct shares){setting->value.items, setting->value.count};
    for (int64_t i = 0; i < shares.count && shares.total != UNKNOWN; i++) {
        int64_t share = shares.items[i].kind == VALUE_INTEGER ? shares.items[i].integer : 0;
        shares.total = share > 0 ? count_add(shares.total, share) : UNKNOWN;
        shares.common_divisor = share > 0 ? common_divisor(share, shares.common_divisor) : 1;
    }
    if (shares.total > 0)
        return shares;
    attribute_report_invalid(r, setting, "a list with the channels of each stream");
    return unknown;
}

static int64_t share_at(const struct shares *shares, size_t index)
{
    return (int64_t)index < shares->count ? shares->items[index].integer : UNKNOWN;
}

static struct lanes shared_folding(struct layer_reader *r, const struct shares *shares)
{
    return attribute_folding(r, "SIMD", shares->common_divisor,
                             "the greatest common divisor of ChannelsPerStream");
}

/* Up to v0.10, each stream is one beat per vector. */
static void describe_unfolded_concat(struct layer_reader *r)
{
    struct shares shares = read_shares(r, "ElemsPerStream");
    struct dims vectors = attribute_vectors(r);
    struct typed type = attribute_type(r, "inputDataType");
    expect_ports(r, shares.count, UNKNOWN, "ElemsPerStream");
    for (size_t i = 0; i < r->node->inputs.count; i++)
        set_input(r, i, dims_with(vectors, share_at(&shares, i)),
                  lanes_by(r, "ElemsPerStream", share_at(&shares, i)), type);
    set_output(r, 0, dims_with(vectors, shares.total), lanes_by(r, "ElemsPerStream", shares.total),
               type);
}

void describe_concat(struct layer_reader *r)
{
    if (attribute_is_given(r, "ElemsPerStream")) {
        describe_unfolded_concat(r);
        return;
    }
    struct shares shares = read_shares(r, "ChannelsPerStream");
    struct dims vectors = attribute_vectors(r);
    struct range covered = range_of(0, 0);
    expect_ports(r, shares.count, UNKNOWN, "ChannelsPerStream");
    for (size_t i = 0; i < r->node->inputs.count && !r->node->incomplete; i++) {
        struct typed type = attribute_type_at(r, "inputDataTypes", i);
        covered = range_union(covered, finn_type_range(&type.format));
        set_input(r, i, dims_with(vectors, share_at(&shares, i)), shared_folding(r, &shares), type);
    }
    covered.is_known &= !r->node->incomplete;
    set_output(r, 0, dims_with(vectors, shares.total), shared_folding(r, &shares),
               computed_type(r, finn_type_holding(r->arena, covered)));
}

void describe_split(struct layer_reader *r)
{
    struct shares shares = read_shares(r, "ChannelsPerStream");
    struct dims vectors = attribute_vectors(r);
    struct typed type = attribute_type(r, "inputDataType");
    expect_ports(r, UNKNOWN, shares.count, "ChannelsPerStream");
    struct lanes simd = shared_folding(r, &shares);
    set_input(r, 0, dims_with(vectors, shares.total), simd, type);
    for (size_t i = 0; i < r->node->outputs.count; i++)
        set_output(r, i, dims_with(vectors, share_at(&shares, i)), simd, type);
}
