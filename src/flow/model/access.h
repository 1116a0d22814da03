/* How the blocks of a flow's own library read their input. A dialect's derive gives each such node
 * a struct library_schedule, which names one of these access patterns or one of its own. */
#ifndef HWGATE_FLOW_MODEL_ACCESS_H
#define HWGATE_FLOW_MODEL_ACCESS_H

#include "flow/model/dependence.h"
#include "ir/graph.h"

/* The frame of a block with one stream in and one out. */
struct frame {
    const struct node *node;
    const struct port *input, *output;
    int64_t in, out; /* beats */
    const struct library_schedule *known;
};

struct access {
    struct dependence need;
    struct dependence best; /* where the block may need less than that; else it has no beats */
    int64_t unit;           /* the input beats that its storage is counted in, such as a row */
    int64_t cycles;         /* per frame, where that is more than the beats */
};

/* Returns a need with no beats if the node does not state what it takes to work that out. */
typedef struct access access_pattern(const struct frame *frame);

/* Where a node's stores lie. */
enum layout {
    WIRES,        /* it has none */
    SINGLE,       /* one stream in, through a store */
    FIFO,         /* the same, and the store is there only to buffer */
    JOINED,       /* the inputs move together, into a store on each output */
    ELEMENTWISE,  /* the same, but it may have no registers at all */
    SEPARATE,     /* each input has a store of its own, and its own beats in a frame */
    GATHERED,     /* all of the first input and then the second, into one result */
    CONCATENATED, /* the inputs take turns */
    SPLIT         /* the outputs do */
};

/* So many beats, and so many of the access pattern's units. */
struct amount {
    int64_t beats, units;
};

enum image_axis {
    DOWN,
    ACROSS
};

/* By axis. A figure that is unusable is UNKNOWN. */
struct image_window {
    int64_t kernel[2], stride[2], dilation[2];
    int64_t margin[2]; /* the pixels that are added or cropped above and to the left */
    bool is_depthwise;
};

struct library_schedule {
    enum layout layout;
    access_pattern *access;    /* NULL for the two layouts that take turns */
    struct amount least, most; /* that it holds beyond the needs of a stalled output */
    int64_t hidden;            /* beats that each port of a fork or join may buffer besides */

    int64_t depth; /* of a FIFO, in beats */
    int64_t axis;  /* that it works or takes turns along; from the last if negative */
    struct image_window window;
    const char *if_stalled; /* what goes wrong if its output is not taken at once; usually NULL */
    bool broadcasts;        /* it keeps an operand that has fewer beats than its result */
};

/* The beats in which the input covers its last `axes` axes. */
int64_t beats_across(const struct frame *frame, size_t axes);

access_pattern access_evenly, access_through_fifo, access_converting, access_by_rows,
    access_multiplying, access_by_batch, access_normalising, access_reordering, access_broadcasting;

/* Images, which stream pixel by pixel with the channels innermost. */

/* With sizes of 0 if the port is no image, or a beat holds parts of two pixels. */
struct image {
    int64_t batch, size[2];
    int64_t pixel, line; /* beats */
};

struct image image_in(int64_t beats, int64_t batch, int64_t height, int64_t width);
struct image channels_last(const struct port *port, int64_t beats);

/* From the window's first pixel to its last. */
static inline int64_t window_reach(const struct image_window *window, enum image_axis axis)
{
    return count_mul(window->kernel[axis] - 1, window->dilation[axis]);
}

/* Each of a window's `groups` of channels waits for its own beats of the window's last pixel. */
struct access access_windows(const struct frame *frame, struct image in, struct image out,
                             const struct image_window *window, int64_t groups);

access_pattern access_sliding, access_padding, access_upsampling, access_cropping,
    access_pooling_lines;

#endif
