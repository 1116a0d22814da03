/* When a hardware node takes and gives its beats.
 *
 * A node has one point at which its ports move together. A port may have a store between it and
 * that point; a port with none is only wires to it.
 */
#ifndef HWGATE_FLOW_MODEL_SCHEDULE_H
#define HWGATE_FLOW_MODEL_SCHEDULE_H

#include "flow/model/pace.h"
#include "ir/report.h"

/* Real blocks hide some storage, so every figure has a worst and a best case. */
enum storage {
    LEAST_STORAGE,
    MOST_STORAGE
};

/* Gives a beat no sooner than a cycle after taking the last one that it needs. While its output
 * is stalled it takes `holds` beats more than that output needs. */
struct store {
    const struct pace *paces[2]; /* by storage */
    int64_t holds[2];
    int64_t cycles; /* per frame */
    bool is_fifo;
    bool may_be_wires; /* with the most storage, it is a buffer that delays nothing */
};

/* A port that carries a stream. */
struct tap {
    const struct port *port;
    int64_t beats;             /* per frame, or UNKNOWN */
    const struct store *store; /* may be NULL */
    int64_t hidden;            /* beats that it may buffer besides, with the most storage */
};

struct taps {
    struct tap *items;
    size_t count, capacity;
};

struct schedule {
    const struct node *node;
    struct taps inputs, outputs;
    int64_t beats;  /* per frame, of the point where its ports move together */
    int64_t cycles; /* per frame */

    /* Why it is unknown, or NULL. An unknown node has the default schedule of a user's block, or no
     * beats and no cycles if even that cannot be had. */
    const char *unknown;
    bool is_faulty; /* it is unknown because an error names the node */
};

/* Takes a schedule with its node, is_faulty, and its ports and their beats, and fills in the rest.
 */
void schedule_complete(struct arena *arena, struct schedule *schedule);

/* The width converter that a compiler has still to put between two ends. */
const struct store *converter_store(struct arena *arena, int64_t in, int64_t out);

/* Beats per frame by the port's own shape and lanes, or UNKNOWN. */
int64_t port_beats(const struct port *port);

#endif
