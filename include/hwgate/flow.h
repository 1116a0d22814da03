/* libhwgate: throughput, FIFO depths and simulation. The conventions are those of hwgate.h. */
#ifndef HWGATE_FLOW_H
#define HWGATE_FLOW_H

#include <stdint.h>

#include "hwgate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A figure that cannot be given, and a node that is not there. */
#define HWGATE_UNKNOWN INT64_C(-1)
#define HWGATE_NO_NODE SIZE_MAX

/* What a check does about flow. A graph is neither sized nor simulated while it has an error that
 * could change the figures. */
enum hwgate_flow_task {
    HWGATE_FIND_DEADLOCKS = 1, /* as findings. The default */
    HWGATE_SIZE_FIFOS = 2,     /* for hwgate_result_sizing */
    HWGATE_SIMULATE = 4        /* for hwgate_result_simulation; a hang is also a finding */
};

/* Takes any sum of the tasks. */
HWGATE_API void hwgate_options_flow(hwgate_options *options, unsigned tasks);

/* The frames to simulate. Fewer than two cannot show a rate, and select the default of three. */
HWGATE_API void hwgate_options_frames(hwgate_options *options, uint32_t frames);

/* A stream between the two nodes that really drive and read it, past any implicit ones. */
struct hwgate_edge {
    const char *from, *from_port, *to, *to_port;
    size_t from_id, to_id; /* the nodes by position in the file */
    int64_t depth;         /* of its buffer, in beats, as stated */
};

/* Sizing */

struct hwgate_sized_edge {
    const struct hwgate_edge *edge;
    int64_t min_depth;       /* with every edge at this depth, the design runs */
    int64_t full_rate_depth; /* with every edge at this depth, a frame takes cycles_per_frame */
    bool is_exact;           /* one beat less than min_depth is sure to hang, or it is 0 */
    bool holds_back_rate; /* it is one of the edges to deepen, to bring the rate up to the best */
};

/* What was measured on a node's RTL, from one input to one output. Each table has an entry for
 * every beat of the output's frame. */
struct hwgate_measured_path {
    const char *input, *output;
    int64_t latency; /* the cycles from the first input beat to the first output beat */
    size_t beats;
    const int64_t *needs;   /* the input beats that are offered before this beat is */
    const int64_t *accepts; /* the input beats that are taken while this beat is refused */
};

struct hwgate_sized_node {
    const char *node;
    size_t node_id;
    int64_t cycles;    /* per frame, on its own */
    size_t path_count; /* 0 unless it was measured */
    const struct hwgate_measured_path *const *paths;
};

/* An arm that must wait for another. Its figures are in elements. */
struct hwgate_bypass {
    const char *fork, *join;
    size_t fork_id, join_id;
    const struct hwgate_edge *last_edge;
    int64_t needs, has;
};

enum hwgate_verdict {
    HWGATE_RUNS,
    HWGATE_NOT_KNOWN, /* whether it hangs turns on a schedule or a depth that is not known */
    HWGATE_MAY_HANG,
    HWGATE_HANGS
};

struct hwgate_unknown_schedule {
    const char *node;
    size_t node_id;
    const char *reason;
};

struct hwgate_sizing {
    enum hwgate_verdict verdict; /* at the stated depths */
    int64_t cycles_per_frame;    /* at best */
    const char *bottleneck;      /* NULL if no node has known cycles */
    size_t bottleneck_id;
    size_t edge_count, bypass_count, unknown_count;
    const struct hwgate_sized_edge *const *edges; /* in file order */
    const struct hwgate_bypass *const *bypasses;
    const struct hwgate_unknown_schedule *const *unknowns;

    int64_t cycles_at_depths; /* per frame, at the stated depths */
    bool is_loop_bound;       /* the bottleneck is a feedback loop, which closes at that node */
    bool has_tight_depths;    /* else the depths for full rate are generous estimates */
    size_t node_count;
    const struct hwgate_sized_node *const *nodes; /* in file order */
};

/* NULL unless it was asked for and done. */
HWGATE_API const struct hwgate_sizing *hwgate_result_sizing(const hwgate_result *result);

/* Simulation */

struct hwgate_simulated_edge {
    const struct hwgate_edge *edge;
    int64_t peak; /* the most beats in its buffer at once */
    bool is_full; /* it is one of those that cause a hang */
};

/* A node that is a FIFO. */
struct hwgate_simulated_fifo {
    const char *node;
    size_t node_id;
    int64_t depth, peak;
};

struct hwgate_simulation {
    bool has_completed;
    uint32_t frames;
    int64_t cycles;           /* until the last beat moved */
    int64_t cycles_per_frame; /* between the last two frames; unknown after a hang */
    size_t edge_count, fifo_count, unknown_count;
    const struct hwgate_simulated_edge *const *edges; /* in file order */
    const struct hwgate_simulated_fifo *const *fifos;
    const struct hwgate_unknown_schedule *const *unknowns; /* which ran by the default schedule */
};

/* NULL unless it was asked for and done. */
HWGATE_API const struct hwgate_simulation *hwgate_result_simulation(const hwgate_result *result);

#ifdef __cplusplus
}
#endif

#endif
