/* What one run has learnt from the real RTL, in a table beside the const graph. It replaces the
 * stated and assumed figures in the flow analysis and the simulation of stubs.
 *
 * Beats count from reset. "Offered" means that valid is high for a beat, taken or not. Unless a
 * field says otherwise, every other input is offered without end and every other output is ready.
 */
#ifndef HWGATE_IR_MEASUREMENTS_H
#define HWGATE_IR_MEASUREMENTS_H

#include "ir/graph.h"

/* From one input of a module to one of its outputs. Each table has an entry for every beat of the
 * output's frame, and never falls. */
struct measured_path {
    const struct port *input, *output;
    int64_t input_beats, output_beats; /* per frame */

    /* needs[k]: the beats that must be offered on the input before output beat k is. */
    const int64_t *needs;
    /* accepts[n]: the beats that the input takes if this output is stalled after n beats. */
    const int64_t *accepts;
    /* Of a join, else NULL. accepts_starved[n]: the beats that the input takes if every other input
     * offers only what output beats 0 to n - 1 need, which for n = 0 is nothing. */
    const int64_t *accepts_starved;
    /* Of a fork: the beats that this output gives if no other output is ever ready. */
    int64_t gives_alone;
    /* In a free run, the cycles from the last beat that output beat 0 needs to that beat. */
    int64_t latency;
    int64_t first_beat_cycle; /* counted from when the first input beat is offered */
};

struct measured_node {
    LIST(struct measured_path) paths; /* weights may be left out */
    int64_t cycles;                   /* per frame, in a free run */
};

/* All the buffers that a top level has on one edge, added up. */
struct built_buffer {
    int64_t capacity; /* the beats taken while nothing leaves: 0 if there is none, or UNKNOWN */
    int64_t latency;  /* in cycles, 0 if a beat falls through; or UNKNOWN */
    bool is_measured; /* else the capacity is read from parameters */
    const char *name; /* of the instance, for messages; may be NULL */
    struct loc loc;
};

struct measurements {
    struct map nodes, buffers;
    bool top_level_ran; /* it delivered every frame, which settles what is still unknown */
};

struct measurements *measurements_new(struct arena *arena);

/* Each returns the entry to fill in: a zeroed one, or that of an earlier call. */
struct measured_node *measurements_add_node(struct measurements *all, const struct node *node);
struct built_buffer *measurements_add_buffer(struct measurements *all, const struct port *input);

/* NULL if there is no entry, or no table. */
const struct measured_node *measured_node(const struct measurements *all, const struct node *node);
const struct built_buffer *built_buffer(const struct measurements *all, const struct port *input);

#endif
