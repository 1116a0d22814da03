/* When a hardware node takes and gives its beats. docs/flow-design.md defines the terms.
 *
 * A node's actor is the point at which its ports move together. A port may have a store between it
 * and the actor; a port with none is only wires to it.
 */
#ifndef HWGATE_FLOW_MODEL_SCHEDULE_H
#define HWGATE_FLOW_MODEL_SCHEDULE_H

#include "flow/model/dependence.h"
#include "ir/measurements.h"
#include "ir/report.h"

/* Real blocks hide some storage, so every figure has a worst and a best case. */
enum storage {
    LEAST_STORAGE,
    MOST_STORAGE
};

/* It offers output k once it has the beats that `needs` gives for k. While that output is stalled
 * it takes the beats that `rooms` gives for k, and `holds` more. The arrays are by storage. */
struct store {
    const struct dependence *needs[2], *rooms[2];
    const struct dependence *nominal; /* may be NULL; see store_need */
    int64_t holds[2];         /* below 0 if it offers a beat before it has taken what that needs */
    bool is_combinational[2]; /* a beat can leave in the cycle that the last it needs arrives */
    bool is_fifo;
    bool starves_with_least; /* while its join waits for another input, it has the least storage */
    bool is_guess;           /* the two cases bound what nothing states, and are no library's */
    int64_t cycles;          /* per frame */
    int64_t stalls;          /* those of its cycles that it would not need with the most storage */
    int64_t latency;         /* in cycles, where it is more than one */
};

/* The need that rates are worked out with. A block of which nothing is known counts as a register.
 */
static inline const struct dependence *store_need(const struct store *store)
{
    return store->nominal ? store->nominal : store->needs[LEAST_STORAGE];
}

/* A port that carries a stream. */
struct endpoint {
    const struct port *port;
    int64_t beats;             /* per frame, or UNKNOWN */
    const struct store *store; /* may be NULL */
    int64_t hidden, unstated;  /* beats that it may buffer besides: a library's, and a user's */
};

struct endpoints {
    struct endpoint *items;
    size_t count, capacity;
};

struct schedule {
    const struct node *node;
    struct endpoints inputs, outputs;
    int64_t beats;                 /* per frame, of its actor; 0 if they are not known */
    int64_t cycles, fewest_cycles; /* per frame, with the least storage and the most */

    const char *unknown;    /* why its stores are guesses, or it has no beats; or NULL */
    const char *assumption; /* that its beats rest on, or NULL */
    bool is_nominal;        /* its beats only stand for those of a frame, so it has no cycles */
    bool is_faulty;         /* it is unknown because an error names the node */
};

/* Takes a schedule with its node, is_faulty, and its ports and their beats, and fills in the rest.
 * What is measured, which may be NULL, beats what is stated, which beats a library's figures. */
void schedule_complete(struct arena *arena, struct schedule *schedule,
                       const struct measured_node *measured);

/* The width converter that a compiler has still to put between two ends, with so many beats of FIFO
 * before it. */
const struct store *converter_store(struct arena *arena, int64_t in, int64_t out, int64_t buffered);

/* Beats per frame by the port's own shape and lanes, or UNKNOWN. */
int64_t port_beats(const struct port *port);

/* The beats that a node is said to hold if it is a FIFO, or UNKNOWN. */
int64_t fifo_node_depth(const struct node *node);

#endif
