/* The ports of the layers that finn-plus adds for transformers. */
#include "dialects/finn/layers/ports.h"

/* A fold is the number of beats in a row, so the lanes are the row's size over it. */
static struct lanes lanes_by_fold(struct layer_reader *r, const char *fold, int64_t size,
                                  const char *size_name)
{
    int64_t beats = attribute_folding(r, fold, size, size_name).count;
    return lanes_by(r, fold, beats == UNKNOWN || size == UNKNOWN ? UNKNOWN : size / beats);
}

static struct dims heads_of(int64_t heads, int64_t rows, int64_t columns)
{
    return dims_with(dims_with(dims_with((struct dims){0}, heads), rows), columns);
}

void describe_attention(struct layer_reader *r)
{
    int64_t heads = attribute_count_or(r, "Heads", 1, 1);
    int64_t queries = attribute_count(r, "QLen"), keys = attribute_count(r, "KVLen");
    int64_t key_size = attribute_count(r, "QKDim"), value_size = attribute_count(r, "VDim");
    struct lanes key_lanes = lanes_by_fold(r, "EmbFold", key_size, "QKDim");
    struct lanes value_lanes = lanes_by_fold(r, "EmbFold", value_size, "VDim");
    struct lanes mask_lanes = lanes_by_fold(r, "SeqFold", keys, "KVLen");
    set_input(r, 0, heads_of(heads, queries, key_size), key_lanes, attribute_type(r, "QType"));
    set_input(r, 1, heads_of(heads, keys, key_size), key_lanes, attribute_type(r, "KType"));
    set_input(r, 2, heads_of(heads, keys, value_size), value_lanes, attribute_type(r, "VType"));
    if (attribute_required(r, "mask_mode") &&
        str_equal(layer_word(r->node, "mask_mode", ""), "input"))
        set_input(r, 3, heads_of(1, queries, keys), mask_lanes, attribute_type(r, "MType"));
    set_output(r, 0, heads_of(heads, queries, value_size), value_lanes, attribute_type(r, "OType"));
}

/* Both take and give a whole row in each beat. */
void describe_heads(struct layer_reader *r)
{
    bool splits = layer_is(r->node, LAYER_SPLIT_HEADS);
    int64_t heads = attribute_count(r, "heads"), in = attribute_count(r, "num_elems");
    int64_t out = count_mul(in, heads);
    if (splits) {
        heads = attribute_folding(r, "heads", in, "num_elems").count;
        out = count_ceil_div(in, heads);
    }
    if (layer_integer(r->node, "packed", 0)) {
        attribute_report_invalid(r, layer_setting(r->node, "packed"),
                                 "0, since packed heads have no hardware");
        in = out = heads = UNKNOWN;
    }
    expect_ports(r, splits ? 1 : heads, splits ? heads : 1, "heads");
    struct dims rows = attribute_dims(r, "num_inputs", 1);
    struct typed type = attribute_type(r, "dtype");
    for (size_t i = 0; i < r->node->inputs.count; i++)
        set_input(r, i, dims_with(rows, in), lanes_by(r, "num_elems", in), type);
    for (size_t i = 0; i < r->node->outputs.count; i++)
        set_output(r, i, dims_with(rows, out), lanes_by(r, "num_elems", out), type);
}

void describe_replicate(struct layer_reader *r)
{
    int64_t size = attribute_count(r, "num_elems");
    struct dims dims = dims_with(attribute_dims(r, "num_inputs", 1), size);
    struct typed type = attribute_type(r, "dtype");
    struct lanes pe = attribute_folding(r, "PE", size, "num_elems");
    expect_ports(r, UNKNOWN, attribute_count(r, "num"), "num");
    set_input(r, 0, dims, pe, type);
    for (size_t i = 0; i < r->node->outputs.count; i++)
        set_output(r, i, dims, pe, type);
}

void describe_reshape(struct layer_reader *r)
{
    bool has_one_type = layer_is(r->node, LAYER_RESHAPE);
    struct dims in = attribute_dims(r, "inp_shape", 1), out = attribute_dims(r, "out_shape", 1);
    if (counts_differ(dims_count(&in), dims_count(&out))) {
        attribute_report_invalid(r, layer_setting(r->node, "out_shape"),
                                 "a shape with as many elements as inp_shape");
        in.is_unknown = out.is_unknown = true;
    }
    struct typed taken = attribute_type(r, has_one_type ? "dtype" : "inp_dtype");
    struct typed given = attribute_type(r, has_one_type ? "dtype" : "out_dtype");
    expect_same_type(r, &taken, &given);
    attribute_folding(r, "PE", dims_last(&in), "the last of inp_shape");
    struct lanes pe = attribute_folding(r, "PE", dims_last(&out), "the last of out_shape");
    set_input(r, 0, in, pe, taken);
    set_output(r, 0, out, pe, given);
}
