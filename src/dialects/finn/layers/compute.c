/* The ports of FINN's layers that work on vectors: matrix units, thresholds and the like. */
#include "dialects/finn/layers/ports.h"

/* Thresholds have a row for each channel, or one for all. */
static int64_t channels_as_thresholded(struct layer_reader *r, const char *name, int64_t channels,
                                       size_t input)
{
    if (input >= r->node->inputs.count ||
        !expect_stored_rank(r, input, 2, "[channels, steps] or [1, steps]") ||
        shape_axis(&r->node->inputs.items[input].shape, 1) == 1)
        return channels;
    return size_as_stored(r, name, channels, input, 0);
}

/* Reads what only the rules use, so that a fault in it is reported. */
static void read_unit_arithmetic(struct layer_reader *r)
{
    attribute_type(r, "weightDataType");
    if (attribute_is_given(r, "accDataType"))
        attribute_type(r, "accDataType");
    int64_t is_bare = attribute_count_or(r, "noActivation", 0, 0);
    if (is_bare != UNKNOWN)
        expect_ports(r, is_bare ? 2 : 3, UNKNOWN,
                     is_bare ? "noActivation = 1" : "noActivation = 0");
    else if (r->node->inputs.count <= WEIGHTS)
        expect_ports(r, 2, UNKNOWN, NULL);
}

/* All the weights pass once for each vector. A DMA has one copy of them, and repeats it. */
static void describe_external_weights(struct layer_reader *r, struct dims vectors, int64_t count,
                                      struct lanes pe, int64_t simd)
{
    const struct port *input = r->node->incomplete ? NULL : &r->node->inputs.items[WEIGHTS];
    if (!input || !input->producer || !layer_of(input->producer->node) ||
        !str_equal(layer_word(r->node, "mem_mode", ""), "external"))
        return;
    const struct port *source = layer_source(input);
    if (source && str_equal(layer_word(source->node, "burstMode", ""), "wrap"))
        vectors = (struct dims){.rank = 0};
    set_input(r, WEIGHTS, dims_with(vectors, count),
              lanes_jointly(r, pe, "SIMD", simd, "PE x SIMD"), attribute_type(r, "weightDataType"));
}

void describe_mvau(struct layer_reader *r)
{
    bool has_live_weights = layer_integer(r->node, "dynamic_input", 0);
    int64_t width = attribute_count(r, "MW"), height = attribute_count(r, "MH");
    read_unit_arithmetic(r);
    if (!has_live_weights && expect_stored_rank(r, WEIGHTS, 2, "[MW, MH]")) {
        width = size_as_stored(r, "MW", width, WEIGHTS, 0);
        height = size_as_stored(r, "MH", height, WEIGHTS, 1);
    }
    height = channels_as_thresholded(r, "MH", height, UNIT_THRESHOLDS);

    struct dims vectors = attribute_vectors(r);
    struct lanes simd = attribute_folding(r, "SIMD", width, "MW");
    set_input(r, 0, dims_with(vectors, width), simd, attribute_type(r, "inputDataType"));
    struct lanes pe = attribute_folding(r, "PE", height, "MH");
    set_output(r, 0, dims_with(vectors, height), pe, attribute_type(r, "outputDataType"));
    if (has_live_weights) {
        /* FINN expects a matrix for each entry of the first two axes, however many there are. */
        vectors.rank = (uint32_t)smaller_of(vectors.rank, 2);
        set_input(r, WEIGHTS, dims_with(dims_with(vectors, width), height), pe,
                  attribute_type(r, "weightDataType"));
    } else {
        describe_external_weights(r, vectors, count_mul(width, height), pe, simd.count);
    }
}

void describe_vvau(struct layer_reader *r)
{
    int64_t channels = attribute_count(r, "Channels");
    struct plane kernel = attribute_plane(r, "Kernel"), image = attribute_plane(r, "Dim");
    read_unit_arithmetic(r);
    if (expect_stored_rank(r, WEIGHTS, 4, "[Channels, 1, kernel height, kernel width]")) {
        channels = size_as_stored(r, "Channels", channels, WEIGHTS, 0);
        kernel.height = size_as_stored(r, "Kernel", kernel.height, WEIGHTS, 2);
        kernel.width = size_as_stored(r, "Kernel", kernel.width, WEIGHTS, 3);
    }
    channels = channels_as_thresholded(r, "Channels", channels, UNIT_THRESHOLDS);

    int64_t taps = count_mul(kernel.height, kernel.width);
    int64_t simd = attribute_folding(r, "SIMD", taps, "the size of Kernel").count;
    struct lanes pe = attribute_folding(r, "PE", channels, "Channels");
    struct lanes taken = lanes_jointly(r, pe, "SIMD", simd, "PE x SIMD");
    set_input(r, 0, image_dims(1, image, count_mul(taps, channels)), taken,
              attribute_type(r, "inputDataType"));
    set_output(r, 0, image_dims(1, image, channels), pe, attribute_type(r, "outputDataType"));
    describe_external_weights(r, image_dims(1, image, 1), count_mul(taps, channels), pe, simd);
}

static void describe_by_channel(struct layer_reader *r, int64_t channels)
{
    struct dims dims = dims_with(attribute_vectors(r), channels);
    struct lanes pe = attribute_folding(r, "PE", channels, "NumChannels");
    set_input(r, 0, dims, pe, attribute_type(r, "inputDataType"));
    set_output(r, 0, dims, pe, attribute_type(r, "outputDataType"));
}

void describe_thresholding(struct layer_reader *r)
{
    expect_ports(r, 2, UNKNOWN, NULL);
    int64_t channels = attribute_count(r, "NumChannels");
    channels = channels_as_thresholded(r, "NumChannels", channels, 1);
    /* Releases before v0.5 have neither. */
    if (attribute_is_given(r, "weightDataType"))
        attribute_type(r, "weightDataType");
    size_as_stored(r, "numSteps", attribute_count_or(r, "numSteps", 1, UNKNOWN), 1, 1);
    describe_by_channel(r, channels);
}

void describe_channelwise(struct layer_reader *r)
{
    int64_t channels = attribute_count(r, "NumChannels");
    if (layer_is(r->node, LAYER_CHANNELWISE)) {
        expect_ports(r, 2, UNKNOWN, NULL);
        attribute_type(r, "paramDataType");
        const struct shape *stored = r->node->incomplete ? NULL : &r->node->inputs.items[1].shape;
        if (stored && expect_stored_rank(r, 1, 1, "[channels] or [1]") &&
            shape_axis(stored, 0) != 1)
            channels = size_as_stored(r, "NumChannels", channels, 1, 0);
    }
    describe_by_channel(r, channels);
}

static struct typed label_type(struct layer_reader *r, int64_t labels)
{
    const struct setting *stated = settings_find(&r->node->hardware.parameters, "outputDataType");
    if (stated && (stated->value.kind != VALUE_STRING || *stated->value.text))
        return attribute_type(r, "outputDataType");
    if (labels == UNKNOWN)
        return (struct typed){0};
    /* FINN's own choice: the fewest whole bytes. */
    int64_t bits = 8 * larger_of(1, (ceil_log2(labels) + 7) / 8);
    return computed_type(r,
                         finn_type_holding(r->arena, range_of(0, ((wide_integer)1 << bits) - 1)));
}

void describe_label_select(struct layer_reader *r)
{
    int64_t labels = attribute_count(r, "Labels"), chosen = attribute_count(r, "K");
    if (labels != UNKNOWN && chosen > labels) {
        attribute_report_invalid(r, layer_setting(r->node, "K"),
                                 str_format(r->arena, "at most Labels = %" PRId64, labels));
        chosen = UNKNOWN;
    }
    struct dims vectors = attribute_vectors(r);
    set_input(r, 0, dims_with(vectors, labels), attribute_folding(r, "PE", labels, "Labels"),
              attribute_type(r, "inputDataType"));
    struct typed type = label_type(r, labels);
    set_output(r, 0, dims_with(vectors, chosen), lanes_fixed(r, 1), type);
}

static struct lanes external_lookup_lanes(struct layer_reader *r, int64_t size, struct typed type)
{
    int64_t width = attribute_count_or(r, "ext_mem_width", 1, 32), bits = type.format.width;
    if (width == UNKNOWN || size == UNKNOWN || type.format.kind == FORMAT_UNKNOWN)
        return (struct lanes){UNKNOWN};
    if (width % bits == 0 && size % (width / bits) == 0)
        return lanes_by(r, "ext_mem_width", width / bits);
    finding_help(LAYER_REPORT(r, RULE_INDIVISIBLE_LANES, layer_loc(r->node, "ext_mem_width"),
                              "'%s' has an ext_mem_width of %" PRId64
                              ", which does not cut EmbeddingDim = %" PRId64
                              " elements of %s into whole words",
                              r->node->label, width, size, type.format.name),
                 "use %" PRId64 " bits times a divisor of %" PRId64, bits, size);
    return (struct lanes){UNKNOWN};
}

void describe_lookup(struct layer_reader *r)
{
    int64_t rows = attribute_count(r, "NumEmbeddings"), size = attribute_count(r, "EmbeddingDim");
    if (expect_stored_rank(r, 1, 2, "[NumEmbeddings, EmbeddingDim]")) {
        size_as_stored(r, "NumEmbeddings", rows, 1, 0);
        size = size_as_stored(r, "EmbeddingDim", size, 1, 1);
    }
    struct dims dims = attribute_is_given(r, "InputShape") ? attribute_dims(r, "InputShape", 1)
                                                           : dims_with((struct dims){0}, 1);
    struct typed index = attribute_type(r, "InputType"), type = attribute_type(r, "EmbeddingType");
    set_input(r, 0, dims, lanes_fixed(r, 1), index);
    set_output(r, 0, dims_with(dims, size),
               str_equal(layer_word(r->node, "mem_mode", ""), "external")
                   ? external_lookup_lanes(r, size, type)
                   : lanes_by(r, "EmbeddingDim", size),
               type);
}

void describe_row_norm(struct layer_reader *r)
{
    bool is_softmax = layer_is(r->node, LAYER_SOFTMAX);
    struct dims dims = attribute_dims(r, "ifm_dim", 1);
    struct lanes simd = attribute_folding(r, "SIMD", dims_last(&dims), "the last of ifm_dim");
    set_input(r, 0, dims, simd,
              attribute_type(r, is_softmax ? "input_data_type" : "inputDataType"));
    set_output(r, 0, dims, simd,
               is_softmax ? computed_type(r, finn_type_named(r->arena, "FLOAT32"))
                          : attribute_type(r, "outputDataType"));
}

void describe_shuffle(struct layer_reader *r)
{
    struct dims in = attribute_dims(r, "in_shape", 1), out = in;
    if (!layer_is(r->node, LAYER_INNER_SHUFFLE)) {
        out = attribute_dims(r, "out_shape", 1);
        if (counts_differ(dims_count(&in), dims_count(&out))) {
            attribute_report_invalid(r, layer_setting(r->node, "out_shape"),
                                     "a shape with as many elements as in_shape");
            in.is_unknown = out.is_unknown = true;
        }
        attribute_folding(r, "SIMD", dims_last(&in), "the last of in_shape");
    } else if (in.rank >= 2) {
        out.at[in.rank - 1] = in.at[in.rank - 2];
        out.at[in.rank - 2] = in.at[in.rank - 1];
    }
    struct lanes simd = attribute_folding(r, "SIMD", dims_last(&out), "the output's last size");
    struct typed type = attribute_type(r, "data_type");
    set_input(r, 0, in, simd, type);
    set_output(r, 0, out, simd, type);
}
