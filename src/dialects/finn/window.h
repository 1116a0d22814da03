/* The geometry of a sliding window, and the numbers that FINN's RTL generator is built from. */
#ifndef HWGATE_DIALECTS_FINN_WINDOW_H
#define HWGATE_DIALECTS_FINN_WINDOW_H

#include "dialects/finn/layer.h"

struct window_axis {
    int64_t size, kernel, stride;
    int64_t reach;     /* of the dilated kernel */
    int64_t positions; /* of the window */
};

/* Distances are in beats of the input. */
struct window_geometry {
    struct window_axis rows, columns;
    int64_t folds;    /* beats in a pixel */
    bool is_parallel; /* a beat of the output holds every tap */
    int64_t span;     /* from a window's first beat to its last, both included */
    int64_t buffer;
    int64_t beats, last_used;
    bool by_channel; /* it gives every tap of one fold before the next fold */
    /* From the last beat of a window to the first of the next, in its row and in the next row. */
    int64_t step_across, step_down;
};

/* Returns false if an attribute is unknown, or the sizes are beyond any device. */
bool window_geometry_of(const struct node *node, struct window_geometry *window);

/* FINN takes the pixels that no window covers as a remainder, which is wrong if they are as many as
 * the covered ones. */
bool window_is_miscounted(const struct window_geometry *window);

/* Per frame, of the form that is not parallel, if neither stream waits. */
int64_t window_cycles(const struct window_geometry *window);

#endif
