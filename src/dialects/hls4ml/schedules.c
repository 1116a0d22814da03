/* When each layer reads and writes its streams, from the loops in hls4ml's nnet_*_stream.h. Those
 * give the least storage. What pipelining adds is assumed, since only the vendor's HLS can tell. */
#include "dialects/hls4ml/dialect.h"

enum {
    MOVING_STAGES = 4,
    COMPUTING_STAGES = 16
};

/* A product takes at least its reuse factor in cycles. */
static int64_t least_cycles(const struct frame *frame)
{
    int64_t rounds = frame->out == 1 ? hls_count(frame->node, "n_partitions", 1) : frame->out;
    return hls_multiplies(frame->node)
               ? smaller_of(
                     larger_of(count_mul(rounds, hls_count(frame->node, "reuse_factor", 1)), 0),
                     MAX_BEATS)
               : 0;
}

static struct access whole_frame(const struct frame *frame)
{
    return (struct access){dependence_in_rows(frame->in, frame->out, 1),
                           .cycles = least_cycles(frame)};
}

/* It takes no pixel while a result waits. */
static struct access line_buffer(const struct frame *frame)
{
    struct access access =
        access_windows(frame, channels_last(frame->input, frame->in),
                       channels_last(frame->output, frame->out), &frame->known->window, 1);
    access.cycles = least_cycles(frame);
    return access;
}

static struct access repacking(const struct frame *frame)
{
    return (struct access){
        dependence_in_rows(frame->in, frame->out, smaller_of(frame->in, frame->out))};
}

static const struct library_schedule schedules[] = {
    [HLS_DENSE] = {SINGLE, whole_frame, {0}, {COMPUTING_STAGES}},
    [HLS_CONVOLUTION] = {SINGLE, line_buffer, {0}, {COMPUTING_STAGES}},
    [HLS_DEPTHWISE] = {SINGLE, line_buffer, {0}, {COMPUTING_STAGES}},
    [HLS_POOL] = {SINGLE, line_buffer, {0}, {COMPUTING_STAGES}},
    [HLS_GLOBAL_POOL] = {SINGLE, whole_frame, {0}, {COMPUTING_STAGES}},
    [HLS_PADDING] = {SINGLE, access_padding, {0}, {MOVING_STAGES}},
    [HLS_ACTIVATION] = {SINGLE, access_evenly, {0}, {MOVING_STAGES}},
    [HLS_SOFTMAX] = {SINGLE, access_evenly, {0}, {COMPUTING_STAGES}},
    [HLS_NORMALISATION] = {SINGLE, access_evenly, {0}, {COMPUTING_STAGES}},
    [HLS_MERGE] = {JOINED, access_evenly, {0}, {MOVING_STAGES}, 1},
    [HLS_CONCATENATE] = {CONCATENATED, NULL, {0}, {MOVING_STAGES}, 2},
    [HLS_CLONE] = {JOINED, access_evenly, {0}, {2}, 1},
    [HLS_REPACK] = {SINGLE, repacking, {0}, {MOVING_STAGES}},
    [HLS_TRANSPOSE] = {SINGLE, whole_frame, {0}, {MOVING_STAGES}},
    [HLS_RESIZE] = {SINGLE, access_reordering, {0}, {MOVING_STAGES, 1}},
    [HLS_CROP] = {SINGLE, access_cropping, {0}, {MOVING_STAGES}},
    [HLS_BROADCAST] = {SINGLE, repacking, {0}, {MOVING_STAGES}},
};

const struct library_schedule *hls_schedule(struct arena *arena, const struct node *node,
                                            bool has_streams)
{
    static const struct library_schedule on_arrays = {JOINED, whole_frame};
    if (!node_is_hardware(node))
        return NULL;
    if (!has_streams)
        return &on_arrays;
    struct library_schedule schedule = schedules[hls_kind_of(node)];
    schedule.window = hls_window(node);
    schedule.axis = setting_integer(hls_setting(node, "axis"), -1);
    if (hls_kind_of(node) == HLS_CROP) {
        schedule.window.margin[DOWN] = hls_count(node, "crop_top", 0);
        schedule.window.margin[ACROSS] = hls_count(node, "crop_left", 0);
    }
    if (hls_kind_of(node) == HLS_CONCATENATE && node_output(node)->shape.rank == 2)
        schedule.layout = GATHERED;
    return arena_copy(arena, &schedule, 1, sizeof schedule);
}
