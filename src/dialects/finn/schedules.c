/* The schedules of FINN's layers, and the depths of the FIFOs that it has yet to insert.
 *
 * "Measured" rows come from running finn-rtllib of Xilinx/finn at 73ba5ed6 in Verilator: once a
 * beat at a time, for what each output needs; once with each output refused in turn, for what it
 * holds; and once freely, for the cycles. */
#include "dialects/finn/derive.h"
#include "dialects/finn/neighbours.h"
#include "dialects/finn/window.h"
#include "flow/model/access.h"
#include "flow/model/schedule.h"

enum {
    SHALLOWEST_INSERTED_FIFO = 3,
    LOOP_OVERHEAD = 40 /* cycles for each iteration, as FINN estimates it */
};

/* The parallel form holds nothing. The other may go on to drop the lines that no window covers. */
static struct access sliding_in_rtl(const struct frame *frame)
{
    const struct image_window *window = &frame->known->window;
    struct access access = access_sliding(frame);
    if (!access.cycles)
        access.unit = 0;
    else if (window->stride[DOWN] > window->kernel[DOWN])
        access.unit *= 2;
    struct window_geometry geometry;
    if (window_geometry_of(frame->node, &geometry))
        access.cycles = geometry.is_parallel
                            ? geometry.beats + (geometry.last_used == geometry.beats - 1)
                            : window_cycles(&geometry);
    return access;
}

/* It fills whole lines, and reads the next ones in step with giving the windows of these. */
static struct access sliding_by_lines(const struct frame *frame)
{
    struct access best = access_sliding(frame);
    struct image in = channels_last(frame->input, frame->in);
    struct image out = channels_last(frame->output, frame->out);
    if (!best.need.in || in.size[DOWN] == 1 || in.size[ACROSS] == 1)
        return best;
    int64_t stride = frame->known->window.stride[DOWN];
    struct image_window lines = {
        {window_reach(&frame->known->window, DOWN) + 1 + stride, 1}, {stride, 1}, {1, 1}};
    struct access access =
        access_windows(frame, image_in(frame->in, in.batch, in.size[DOWN], 1),
                       image_in(frame->out, out.batch, out.size[DOWN], 1), &lines, 1);
    access.best = best.need;
    access.cycles = best.cycles;
    return access;
}

static struct access in_blocks(const struct frame *frame, int64_t blocks)
{
    struct dependence need = dependence_in_rows(frame->in, frame->out, larger_of(blocks, 1));
    return (struct access){need, .unit = need.first};
}

/* A live matrix is loaded whole before it is used. External weights are used as they come. */
static struct access with_streamed_weights(const struct frame *frame)
{
    if (frame->input == node_input(frame->node))
        return layer_is(frame->node, LAYER_MVAU) ? access_multiplying(frame)
                                                 : access_converting(frame);
    if (layer_integer(frame->node, "dynamic_input", 0))
        return in_blocks(frame, shape_count_from(&frame->input->shape, 2));
    return access_converting(frame);
}

/* For each head it stores the keys and the values, and then takes a query and a mask row by row. */
static struct access attending(const struct frame *frame)
{
    const struct node *node = frame->node;
    ptrdiff_t input = frame->input - node->inputs.items;
    int64_t heads = layer_integer(node, "Heads", 1);
    int64_t rows = count_mul(heads, layer_integer(node, "QLen", UNKNOWN));
    struct access access = in_blocks(frame, input == 1 || input == 2 ? heads : rows);
    access.cycles = count_mul(frame->out, layer_integer(node, "SeqFold", UNKNOWN));
    return access;
}

/* New pixels are spread among the old, at no whole ratio. It is within a line of an even pace. */
static struct access spreading(const struct frame *frame)
{
    struct image in = channels_last(frame->input, frame->in);
    struct access access = {dependence_even(frame->in, frame->out),
                            dependence_even(frame->in, frame->out), .unit = in.line};
    access.need.first = smaller_of(frame->in, access.need.first + in.line + in.pixel);
    return in.pixel ? access : (struct access){0};
}

static struct access upsampling(const struct frame *frame)
{
    struct access whole = access_upsampling(frame);
    return whole.need.in && dependence_is_sound(&whole.need) ? whole : spreading(frame);
}

/* A loop's schedule keeps its cycles, which take memory to work out. */
struct loop_schedule {
    struct library_schedule schedule;
    int64_t cycles;
};

static struct access looping(const struct frame *frame)
{
    struct access access = access_reordering(frame);
    access.cycles = ((const struct loop_schedule *)frame->known)->cycles;
    return access.cycles == UNKNOWN ? (struct access){0} : access;
}

enum build {
    ANY_BUILD,
    IN_RTL, /* FINN's own, and not the vendor's */
    IN_HLS,
    GATHERING, /* a converter neither of whose widths divides the other */
    STREAMED   /* a unit whose weights come from another layer */
};

/* The first row that fits a layer applies. */
static const struct row {
    enum layer_kind kind;
    enum build build;
    struct library_schedule schedule;
} rows[] = {
    /* Measured, at depths 2, 3, 5 and 32. The vendor's is assumed to have up to 3 registers more.
     */
    {LAYER_FIFO, IN_RTL, {FIFO, access_through_fifo, {-1, 1}, {-1, 1}}},
    {LAYER_FIFO, ANY_BUILD, {FIFO, access_through_fifo, {-1, 1}, {2, 1}}},
    /* Measured, by 2, 3 and 8 each way. */
    {LAYER_CONVERTER, IN_RTL, {SINGLE, access_converting, {0, 1}, {1}}},
    /* Measured, with 1 and 2 beats to a pixel. */
    {LAYER_PADDING, IN_RTL, {SINGLE, access_padding, {1}, {1}}},
    /* Measured, in 16 forms: plain, depthwise, dilated and parallel, with strides of 1 to 3. The
     * need is exact at the end of each window; the earlier beats of a window may come sooner. */
    {LAYER_WINDOW, IN_RTL, {SINGLE, sliding_in_rtl, {0}, {1, 1}}},
    /* Measured on thresholds: 3 with one step, and 18 with 255 steps in a deep pipeline. */
    {LAYER_THRESHOLDING, IN_RTL, {SINGLE, access_evenly, {3}, {36}}},
    {LAYER_REQUANT, IN_RTL, {SINGLE, access_evenly, {3}, {36}}},
    /* Measured, in 14 foldings with its adder tree left out; it held from nothing to 2 rows + 5. */
    {LAYER_MVAU, IN_RTL, {SINGLE, access_multiplying, {0}, {24, 2}}},

    /* The rest are assumed: it takes the vendor's HLS to make RTL of most. In the Verilog that it
     * made for one design, a fork, an adder and a pool held 3 beats, and a matrix unit from 2 to a
     * row more. */
    {LAYER_MVAU, STREAMED, {SEPARATE, with_streamed_weights, {0}, {32, 3}}},
    {LAYER_VVAU, STREAMED, {SEPARATE, with_streamed_weights, {0}, {64}}},
    {LAYER_CONVERTER, GATHERING, {SINGLE, access_converting, {0, 1}, {4, 4}}},
    {LAYER_ATTENTION, ANY_BUILD, {SEPARATE, attending, {0}, {64, 4}}},
    {LAYER_LOOP, ANY_BUILD, {SINGLE, looping, {0}, {1024, 2}}},
    {LAYER_PIXEL_PADDING, ANY_BUILD, {SINGLE, spreading, {0}, {8, 2}}},
    {LAYER_REPLICATE, ANY_BUILD, {JOINED, access_evenly, {0}, {4}, 2}},
    {LAYER_SPLIT_HEADS, ANY_BUILD, {JOINED, access_evenly, {0}, {4}, 2}},
    {LAYER_MERGE_HEADS, ANY_BUILD, {JOINED, access_evenly, {0}, {4}, 2}},
    {LAYER_RESHAPE, ANY_BUILD, {ELEMENTWISE, access_evenly, {0}, {4}}},
    {LAYER_SQUEEZE, ANY_BUILD, {SINGLE, access_evenly, {0}, {4}}},
    {LAYER_WINDOW, IN_HLS, {SINGLE, sliding_by_lines, {0}, {8, 2}}},
    {LAYER_WINDOW, ANY_BUILD, {SINGLE, access_sliding, {0}, {8, 2}}},
    {LAYER_DUPLICATE, ANY_BUILD, {JOINED, access_evenly, {0}, {4}, 2}},
    {LAYER_ADD, ANY_BUILD, {JOINED, access_evenly, {0}, {32}, 2}},
    {LAYER_ELTWISE, ANY_BUILD, {JOINED, access_evenly, {0}, {32}, 2}},
    {LAYER_ELEMENTWISE, ANY_BUILD, {JOINED, access_evenly, {0}, {32}, 2, .broadcasts = true}},
    {LAYER_CONVERTER, ANY_BUILD, {SINGLE, access_converting, {0}, {4, 4}}},
    {LAYER_MVAU, ANY_BUILD, {SINGLE, access_multiplying, {0}, {32, 3}}},
    {LAYER_VVAU, ANY_BUILD, {SINGLE, access_converting, {0}, {64}}},
    {LAYER_POOL, ANY_BUILD, {SINGLE, access_converting, {0}, {32}}},
    {LAYER_SOFTMAX, ANY_BUILD, {SINGLE, access_by_rows, {0}, {64, 4}}},
    {LAYER_LAYER_NORM, ANY_BUILD, {SINGLE, access_by_rows, {0}, {64, 4}}},
    {LAYER_LABEL_SELECT, ANY_BUILD, {SINGLE, access_by_rows, {0}, {8, 1}}},
    {LAYER_GLOBAL_POOL, ANY_BUILD, {SINGLE, access_by_batch, {0}, {8, 1}}},
    {LAYER_SHUFFLE, ANY_BUILD, {SINGLE, access_reordering, {0}, {8, 2}}},
    {LAYER_INNER_SHUFFLE, ANY_BUILD, {SINGLE, access_reordering, {0}, {8, 2}}},
    {LAYER_PADDING, ANY_BUILD, {SINGLE, access_padding, {0}, {4}}},
    {LAYER_UPSAMPLER, ANY_BUILD, {SINGLE, upsampling, {0}, {8, 2}}},
    {LAYER_DOWNSAMPLER, ANY_BUILD, {SINGLE, access_sliding, {0}, {8, 2}}},
    {LAYER_CROP, ANY_BUILD, {SINGLE, access_cropping, {0}, {8, 2}}},
    {LAYER_MAX_POOL, ANY_BUILD, {SINGLE, access_pooling_lines, {0}, {8, 1}}},
    {LAYER_LOOKUP, ANY_BUILD, {SINGLE, access_evenly, {0}, {16}}},
    {LAYER_THRESHOLDING, ANY_BUILD, {SINGLE, access_evenly, {0}, {36}}},
    {LAYER_CHANNELWISE, ANY_BUILD, {SINGLE, access_evenly, {0}, {36}}},
    {LAYER_REQUANT, ANY_BUILD, {SINGLE, access_evenly, {0}, {36}}},
    {LAYER_DMA, ANY_BUILD, {SINGLE, access_evenly, {0}, {1024}}},
    {LAYER_CONCAT, ANY_BUILD, {CONCATENATED, NULL, {0}, {4}}},
    {LAYER_SPLIT, ANY_BUILD, {SPLIT, NULL, {0}, {4}}},
    {LAYER_LAST_MARKER, ANY_BUILD, {ELEMENTWISE, access_converting, {0}, {16}, 2}},
    {LAYER_CHECKSUM, ANY_BUILD, {ELEMENTWISE, access_converting, {0}, {16}, 2}},
};

static enum build build_of(const struct node *node)
{
    enum layer_form form = layer_form(node);
    int64_t in = layer_integer(node, "inWidth", 0), out = layer_integer(node, "outWidth", 0);
    if (layer_has_weights(node) && !node->incomplete && node->inputs.items[WEIGHTS].derivation)
        return STREAMED;
    if (layer_is(node, LAYER_CONVERTER) && in > 0 && out > 0 && in % out && out % in)
        return GATHERING;
    if (form == FORM_HLS || form == FORM_OLD_HLS)
        return IN_HLS;
    bool is_vendors = str_in_words(layer_word(node, "impl_style", ""), "vivado hls");
    return form == FORM_RTL && !is_vendors ? IN_RTL : ANY_BUILD;
}

static const struct library_schedule *schedule_for(const struct node *node)
{
    static const struct library_schedule bare = {WIRES, access_evenly};
    if (fifo_will_be_removed(node))
        return &bare;
    enum build build = build_of(node);
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (layer_is(node, row->kind) && (row->build == ANY_BUILD || row->build == build))
            return &row->schedule;
    return NULL;
}

/* A figure for each axis, from a list or one number. It leaves the pair alone if there is none. */
static void read_pair(const struct node *node, const char *name, int64_t pair[2])
{
    const struct setting *setting = layer_setting(node, name);
    for (uint32_t axis = DOWN; setting && setting->value.kind != VALUE_NULL && axis <= ACROSS;
         axis++) {
        const struct value *item = &setting->value;
        if (item->kind == VALUE_LIST && item->count)
            item = &item->items[axis < item->count ? axis : 0];
        bool is_usable =
            item->kind == VALUE_INTEGER && item->integer >= 0 && item->integer <= INT32_MAX;
        pair[axis] = is_usable ? item->integer : UNKNOWN;
    }
}

static void read_padding(const struct node *node, int64_t margin[2])
{
    const struct setting *sides = layer_setting(node, "Padding");
    const struct port *input = node_input(node), *output = node_output(node);
    margin[DOWN] = margin[ACROSS] = UNKNOWN;
    read_pair(node, "Padding", margin);
    if (!sides || (sides->value.kind == VALUE_LIST && sides->value.count > 1) || !input ||
        !output || !input->shape.dims || !output->shape.dims)
        return;
    /* One number that is both sides' sum puts the odd pixel first. */
    for (size_t axis = DOWN; axis <= ACROSS; axis++)
        if (margin[axis] ==
            shape_axis(&output->shape, 2 - axis) - shape_axis(&input->shape, 2 - axis))
            margin[axis] = (margin[axis] + 1) / 2;
}

static struct image_window window_of(const struct node *node)
{
    struct image_window window = {
        {1, 1},
        {1, 1},
        {1, 1},
        {layer_integer(node, "CropNorth", 0), layer_integer(node, "CropWest", 0)},
        layer_integer(node, "depthwise", 0) != 0};
    read_pair(node, "ConvKernelDim", window.kernel);
    read_pair(node, "Stride", window.stride);
    read_pair(node, "Dilation", window.dilation);
    if (layer_is(node, LAYER_PADDING))
        read_padding(node, window.margin);
    return window;
}

/* A virtual FIFO only counts beats, up to a limit that the host sets. */
static int64_t built_depth(const struct node *node)
{
    if (fifo_is_virtual(node) && node_input(node))
        return port_beats(node_input(node));
    return smaller_of(fifo_built_depth(node), MAX_BEATS);
}

static int64_t cycles_of_layer(const struct node *node)
{
    const struct library_schedule *known = node->hardware.schedule;
    const struct port *input = node_input(node), *output = node_output(node);
    if (!known || !input || !output)
        return UNKNOWN;
    if (layer_is_plumbing(node))
        return 0;
    struct frame frame = {node, input, output, port_beats(input), port_beats(output), known};
    if (frame.in == UNKNOWN || frame.out == UNKNOWN)
        return UNKNOWN;
    return larger_of(larger_of(frame.in, frame.out),
                     known->access ? known->access(&frame).cycles : 0);
}

/* FINN's own estimate: in each iteration, the layers of the slowest path run one after another. */
static int64_t cycles_of_loop(struct arena *arena, const struct loop_body *body)
{
    int64_t *ends = NEW_ARRAY(arena, int64_t, body->graph->nodes.count), longest = 0;
    EACH_NODE (node, body->graph) {
        if (!node_is_hardware(node))
            continue;
        EACH_INPUT (input, node)
            if (input->producer)
                ends[node->id] = larger_of(ends[node->id], ends[input->producer->node->id]);
        ends[node->id] = count_add(ends[node->id], cycles_of_layer(node));
        if (ends[node->id] == UNKNOWN)
            return UNKNOWN;
        longest = larger_of(longest, ends[node->id]);
    }
    int64_t cycles = count_mul(count_add(longest, LOOP_OVERHEAD), body->iterations);
    return cycles > MAX_BEATS ? UNKNOWN : cycles;
}

/* FINN makes its FIFOs from these lists, which afterwards only mirror them. */
static int64_t listed_depth(const struct port *port)
{
    const struct setting *list =
        layer_setting(port->node, port->is_output ? "outFIFODepths" : "inFIFODepths");
    if (!list)
        list = layer_setting(port->node, port->is_output ? "outFIFODepth" : "inFIFODepth");
    const struct value *value = list ? &list->value : NULL;
    if (value && value->kind == VALUE_LIST)
        value = (uint32_t)port->index < value->count ? &value->items[port->index] : NULL;
    bool is_built =
        value && value->kind == VALUE_INTEGER && value->integer >= SHALLOWEST_INSERTED_FIFO;
    return is_built ? value->integer : 0;
}

void finn_derive_schedule(struct arena *arena, struct node *node)
{
    EACH_PORT (port, node)
        if (port->derivation)
            port->derivation->planned_depth = listed_depth(port);
    EACH_INPUT (input, node)
        if (input->derivation && !layer_is_plumbing(node))
            input->derivation->depth_key =
                str_format(arena, "inFIFODepths[%td]", input - node->inputs.items);
    const struct library_schedule *row = schedule_for(node);
    if (!row)
        return;
    struct loop_schedule *own = NEW(arena, struct loop_schedule);
    own->schedule = *row;
    own->schedule.depth = built_depth(node);
    own->schedule.axis = layer_integer(node, "axis", -1);
    own->schedule.window = window_of(node);
    own->cycles = node->hardware.body ? cycles_of_loop(arena, node->hardware.body) : UNKNOWN;
    node->hardware.schedule = &own->schedule;
}
