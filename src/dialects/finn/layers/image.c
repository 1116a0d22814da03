/* The ports of FINN's layers that work on images, which stream as [batch, H, W, channels]. */
#include "dialects/finn/layers/ports.h"

static const struct plane unknown_plane = {UNKNOWN, UNKNOWN};

static const char *plane_text(struct arena *arena, struct plane plane)
{
    return str_format(arena, "[%" PRId64 ", %" PRId64 "]", plane.height, plane.width);
}

/* 0 if the window does not fit. */
static int64_t window_positions(int64_t size, int64_t kernel, int64_t stride, int64_t dilation)
{
    if (size == UNKNOWN || kernel == UNKNOWN || stride == UNKNOWN || dilation == UNKNOWN)
        return UNKNOWN;
    int64_t reach = count_mul(kernel - 1, dilation);
    return reach == UNKNOWN || reach >= size ? 0 : (size - reach - 1) / stride + 1;
}

/* Returns false after reporting that the window's attributes contradict each other. */
static bool check_window_positions(struct layer_reader *r, struct plane in, struct plane out)
{
    const struct node *node = r->node;
    if (out.height == 0 || out.width == 0) {
        LAYER_REPORT(r, RULE_PARAMETER_RELATION, layer_loc(node, "ConvKernelDim"),
                     "the ConvKernelDim of '%s', with its Dilation, does not fit in IFMDim = %s",
                     node->label, plane_text(r->arena, in));
        return false;
    }
    struct plane stated = attribute_is_given(r, "OFMDim") ? attribute_plane(r, "OFMDim") : out;
    if (!counts_differ(stated.height, out.height) && !counts_differ(stated.width, out.width))
        return true;
    struct finding *finding = LAYER_REPORT(
        r, RULE_PARAMETER_RELATION, layer_loc(node, "OFMDim"),
        "'%s' sets OFMDim to %s, but its IFMDim, ConvKernelDim, Stride and Dilation give %s",
        node->label, plane_text(r->arena, stated), plane_text(r->arena, out));
    if (layer_form(node) != FORM_RTL)
        return false;
    finding->severity = SEVERITY_WARNING;
    finding_help(finding, "the RTL form goes by those, and only its cycles_estimate by OFMDim");
    return true;
}

/* The HLS generator has a parallel form for one case only, and otherwise ignores the request. */
static bool hls_window_can_be_parallel(const struct node *node)
{
    return (layer_integer(node, "is1D", 0) || str_ends_with(node->op_name.text, "1D")) &&
           layer_integer(node, "SIMD", 0) == layer_integer(node, "IFMChannels", 0) &&
           !layer_integer(node, "depthwise", 0) && layer_product(node, "Stride") == 1 &&
           layer_product(node, "Dilation") <= 1 &&
           str_in_words(layer_word(node, "ram_style", "auto"), "auto distributed");
}

static struct lanes window_lanes(struct layer_reader *r, struct lanes simd, int64_t taps)
{
    const struct node *node = r->node;
    enum layer_form form = layer_form(node);
    if ((form == FORM_HLS || form == FORM_OLD_HLS) && !hls_window_can_be_parallel(node))
        return simd;
    /* Before v0.9 there was no such attribute, and the parallel form was taken unasked. */
    if (form == FORM_OLD_HLS && !attribute_is_given(r, "parallel_window"))
        return (struct lanes){UNKNOWN};
    int64_t is_parallel = attribute_count_or(r, "parallel_window", 0, 0);
    if (is_parallel == 0)
        return simd;
    return lanes_jointly(r, simd, "parallel_window", is_parallel == UNKNOWN ? UNKNOWN : taps,
                         "SIMD x the size of ConvKernelDim");
}

void describe_window(struct layer_reader *r)
{
    int64_t channels = attribute_count(r, "IFMChannels");
    struct plane in = attribute_plane(r, "IFMDim"), kernel = attribute_plane(r, "ConvKernelDim");
    struct plane stride = attribute_plane(r, "Stride");
    struct plane dilation =
        attribute_is_given(r, "Dilation") ? attribute_plane(r, "Dilation") : (struct plane){1, 1};
    struct plane out = {window_positions(in.height, kernel.height, stride.height, dilation.height),
                        window_positions(in.width, kernel.width, stride.width, dilation.width)};
    if (!check_window_positions(r, in, out))
        in = out = unknown_plane;

    struct typed taken = attribute_type(r, "inputDataType");
    struct typed given = attribute_type(r, "outputDataType");
    expect_same_type(r, &taken, &given);
    int64_t taps = count_mul(kernel.height, kernel.width);
    struct lanes simd = attribute_folding(r, "SIMD", channels, "IFMChannels");
    set_input(r, 0, image_dims(1, in, channels), simd, taken);
    set_output(r, 0, image_dims(1, out, count_mul(taps, channels)), window_lanes(r, simd, taps),
               given);
}

static int64_t read_batch(struct layer_reader *r)
{
    struct dims vectors = attribute_vectors(r);
    return dims_count(&vectors);
}

/* A layer that changes only the image's size. */
static void describe_resizing(struct layer_reader *r, int64_t batch, struct plane in,
                              struct plane out)
{
    int64_t channels = attribute_count(r, "NumChannels");
    struct typed type = attribute_type(r, "inputDataType");
    /* The upsampler of v0.10 and earlier takes a whole pixel at a time. */
    struct lanes lanes = layer_is(r->node, LAYER_UPSAMPLER) && attribute_is_given(r, "OFMDim")
                             ? lanes_by(r, "NumChannels", channels)
                             : attribute_folding(r, "SIMD", channels, "NumChannels");
    set_input(r, 0, image_dims(batch, in, channels), lanes, type);
    set_output(r, 0, image_dims(batch, out, channels), lanes, type);
}

void describe_padding(struct layer_reader *r)
{
    struct plane in = attribute_plane(r, "ImgDim"), added = unknown_plane;
    struct dims sides = attribute_dims(r, "Padding", 0);
    if (!sides.is_unknown && sides.rank == 4)
        added = (struct plane){count_add(sides.at[0], sides.at[2]),
                               count_add(sides.at[1], sides.at[3])};
    else if (!sides.is_unknown && sides.rank == 1)
        added = (struct plane){sides.at[0], sides.at[0]}; /* old releases give both sides' sum */
    else if (!sides.is_unknown)
        attribute_report_invalid(r, layer_setting(r->node, "Padding"),
                                 "[top, left, bottom, right]");
    describe_resizing(
        r, read_batch(r), in,
        (struct plane){count_add(in.height, added.height), count_add(in.width, added.width)});
}

static int64_t spread(int64_t size, int64_t stride)
{
    return size == UNKNOWN ? UNKNOWN : count_add(count_mul(size - 1, stride), 1);
}

void describe_pixel_padding(struct layer_reader *r)
{
    struct plane in = attribute_plane(r, "ImgDim"), stride = attribute_plane(r, "Stride");
    describe_resizing(
        r, read_batch(r), in,
        (struct plane){spread(in.height, stride.height), spread(in.width, stride.width)});
}

static struct plane line_or_square(int64_t side, int64_t is_line)
{
    return is_line == UNKNOWN ? unknown_plane : (struct plane){side, is_line ? 1 : side};
}

void describe_downsampler(struct layer_reader *r)
{
    int64_t side = attribute_count(r, "ImgDim"), is_line = attribute_count_or(r, "is1D", 0, 0);
    int64_t kept = window_positions(side, 1, attribute_count(r, "Stride"), 1);
    describe_resizing(r, read_batch(r), line_or_square(side, is_line),
                      line_or_square(kept, is_line));
}

void describe_upsampler(struct layer_reader *r)
{
    if (!attribute_is_given(r, "OFMDim")) {
        struct plane in, out;
        in.height = attribute_count(r, "HI");
        in.width = attribute_count(r, "WI");
        out.height = attribute_count(r, "HO");
        out.width = attribute_count(r, "WO");
        describe_resizing(r, attribute_count_or(r, "batchSize", 1, 1), in, out);
        return;
    }
    int64_t in = attribute_count(r, "IFMDim"), out = attribute_count(r, "OFMDim");
    int64_t is_line = attribute_count_or(r, "DimMode", 0, 0);
    if (in != UNKNOWN && out != UNKNOWN && (out <= in || (is_line > 0 && out % in != 0))) {
        attribute_report_invalid(r, layer_setting(r->node, "OFMDim"),
                                 str_format(r->arena, "%s IFMDim = %" PRId64,
                                            out <= in ? "more than" : "a multiple of", in));
        in = out = UNKNOWN;
    }
    describe_resizing(r, read_batch(r), line_or_square(in, is_line), line_or_square(out, is_line));
}

static int64_t cropped(struct layer_reader *r, int64_t size, const char *side, const char *other)
{
    int64_t first = attribute_count_or(r, side, 0, 0);
    int64_t cut = count_add(first, attribute_count_or(r, other, 0, 0));
    if (cut == UNKNOWN || size == UNKNOWN || cut < size)
        return cut == UNKNOWN || size == UNKNOWN ? UNKNOWN : size - cut;
    LAYER_REPORT(r, RULE_PARAMETER_RELATION, layer_loc(r->node, side),
                 "%s and %s of '%s' leave nothing of the %" PRId64 " in its ImgDim", side, other,
                 r->node->label, size);
    return UNKNOWN;
}

void describe_crop(struct layer_reader *r)
{
    /* It writes 0 for an axis that is not there. */
    struct dims image = attribute_dims(r, "ImgDim", 0);
    struct dims vectors = attribute_is_given(r, "numInputVectors")
                              ? attribute_dims(r, "numInputVectors", 0)
                              : (struct dims){0};
    int64_t batch = dims_count(&vectors) ? dims_count(&vectors) : 1;
    struct plane in = unknown_plane, out;
    if (!image.is_unknown && image.rank == 2 && image.at[1] > 0)
        in = (struct plane){larger_of(image.at[0], 1), image.at[1]};
    else if (!image.is_unknown)
        attribute_report_invalid(r, layer_setting(r->node, "ImgDim"), "[height, width]");
    out.height = cropped(r, in.height, "CropNorth", "CropSouth");
    out.width = cropped(r, in.width, "CropWest", "CropEast");

    int64_t channels = attribute_count(r, "NumChannels");
    struct typed type = attribute_type(r, "DataType");
    struct lanes simd = attribute_folding(r, "SIMD", channels, "NumChannels");
    set_input(r, 0, image_dims(batch, in, channels), simd, type);
    set_output(r, 0, image_dims(batch, out, channels), simd, type);
}

void describe_pool(struct layer_reader *r)
{
    int64_t channels = attribute_count(r, "Channels");
    int64_t batch = attribute_count_or(r, "BatchSize", 1, 1);
    struct plane kernel = attribute_plane(r, "KernelSize");
    struct plane out =
        attribute_plane(r, attribute_is_given(r, "OutImgDim") ? "OutImgDim" : "OutImgDims");
    struct typed taken = attribute_type(r, "InputDataType");
    struct typed given = attribute_type(r, "OutputDataType");
    const char *function = layer_word(r->node, "Function", "");
    if (str_equal(function, "MaxPool"))
        expect_same_type(r, &taken, &given);
    else if (str_equal(function, "QuantAvgPool"))
        expect_same_sign(r, &taken, &given);

    struct lanes pe = attribute_folding(r, "PE", channels, "Channels");
    int64_t taps = count_mul(kernel.height, kernel.width);
    set_input(r, 0, image_dims(batch, out, count_mul(taps, channels)), pe, taken);
    set_output(r, 0, image_dims(batch, out, channels), pe, given);
}

static int64_t pooled(int64_t size, int64_t kernel, bool rounds_up)
{
    if (size == UNKNOWN || kernel == UNKNOWN)
        return UNKNOWN;
    return size / kernel + (rounds_up && size % kernel);
}

void describe_max_pool(struct layer_reader *r)
{
    int64_t channels = attribute_count(r, "NumChannels");
    struct plane in = attribute_plane(r, "ImgDim"), kernel = attribute_plane(r, "PoolDim");
    bool is_line = (in.height == 1 && kernel.height == 1) || (in.width == 1 && kernel.width == 1);
    bool rounds_up = layer_integer(r->node, "CeilMode", 0);
    struct plane out = {pooled(in.height, kernel.height, rounds_up),
                        pooled(in.width, kernel.width, rounds_up)};
    if (out.height != UNKNOWN && out.width != UNKNOWN &&
        (is_line ? !out.height || !out.width
                 : in.height % kernel.height || in.width % kernel.width)) {
        attribute_report_invalid(r, layer_setting(r->node, "PoolDim"),
                                 str_format(r->arena, "%s ImgDim = %s",
                                            is_line ? "no larger than" : "a divisor of",
                                            plane_text(r->arena, in)));
        in = out = unknown_plane;
    }
    struct typed type = attribute_type(r, "dataType");
    /* Only the one-dimensional form is folded, and only since v0.8. */
    struct lanes lanes = is_line && attribute_is_given(r, "PE")
                             ? attribute_folding(r, "PE", channels, "NumChannels")
                             : lanes_by(r, "NumChannels", channels);
    set_input(r, 0, image_dims(1, in, channels), lanes, type);
    set_output(r, 0, image_dims(1, out, channels), lanes, type);
}

void describe_global_pool(struct layer_reader *r)
{
    int64_t channels = attribute_count(r, "NumChannels"), batch = UNKNOWN, pixels = UNKNOWN;
    struct dims vectors = attribute_vectors(r);
    if (!vectors.is_unknown && vectors.rank == 3) {
        batch = vectors.at[0];
        pixels = count_mul(vectors.at[1], vectors.at[2]);
    } else if (!vectors.is_unknown && vectors.rank == 1) {
        batch = vectors.at[0];
    } else if (!vectors.is_unknown) {
        attribute_report_invalid(r, layer_setting(r->node, "numInputVectors"),
                                 "[batch, height, width]");
        vectors.is_unknown = true;
    }
    struct typed type = attribute_type(r, "inputDataType");
    struct lanes pe = attribute_folding(r, "PE", channels, "NumChannels");
    set_input(r, 0, dims_with(vectors, channels), pe, type);
    set_output(
        r, 0, image_dims(batch, (struct plane){1, 1}, channels), pe,
        computed_type(r, type_of_sum(r, range_times(finn_type_range(&type.format), pixels))));
}
