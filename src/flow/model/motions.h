/* The ways in which operators move data. The table in schedules.def names one for each. */
#ifndef HWGATE_FLOW_MODEL_MOTIONS_H
#define HWGATE_FLOW_MODEL_MOTIONS_H

#include "flow/model/schedule.h"

/* The frame of a block with one stream in and one out. */
struct frame {
    const struct node *node;
    const struct port *input, *output;
    int64_t in, out; /* beats */
};

struct motion {
    struct pace pace;
    struct pace best; /* where the block may need less than that; else it has no beats */
    int64_t unit;     /* the input beats that its storage is counted in, such as a row */
    int64_t cycles;   /* per frame, where that is more than the beats */
};

/* Returns a pace with no beats if the node does not state what it takes to work that out. */
typedef struct motion mover(const struct frame *frame);

struct pace pace_even(int64_t in, int64_t out);
struct pace pace_in_rows(int64_t in, int64_t out, int64_t rows);

/* A setting under any of these space-separated names, as a parameter or an attribute. */
const struct value *stated_value(const struct node *node, const char *names);
int64_t stated_integer(const struct node *node, const char *names, int64_t fallback);

/* motions.c */
mover move_evenly, move_through_fifo, move_through_row_fifo, move_through_matrix_fifo,
    move_converting, move_by_rows, move_multiplying, move_by_batch, move_normalising,
    move_reordering, move_broadcasting;

/* image_motions.c */
mover move_sliding, move_sliding_in_rtl, move_sliding_by_lines, move_padding, move_resampling,
    move_pooling_lines, move_convolving;

#endif
