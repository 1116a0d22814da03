/* A design's pins as the test bench drives them, and the wrapper and the plan that follow. */
#ifndef HWGATE_SIM_BENCH_WRAPPER_H
#define HWGATE_SIM_BENCH_WRAPPER_H

#include "ir/interface.h"
#include "rtl/netlist/types.h"
#include "sim/bench/job.h"

/* Some bits, by their hierarchical name in the wrapper. The name is NULL if there are none. */
struct wire {
    const char *name;
    int64_t bits;
    bool is_active_low;
};

struct wires {
    struct wire *items;
    size_t count, capacity;
};

struct bench_stream {
    struct planned_stream planned; /* the wrapper sets its word and what it has */
    struct wires data;             /* from the least significant */
    struct wire pins[PIN_ROLE_COUNT];
    const char *name;            /* for messages */
    const struct port *port;     /* may be NULL */
    const struct node *terminal; /* the graph's input or output that it is; may be NULL */
    bool states_last, states_user;
};

struct side_pin {
    enum {
        SIDE_CLOCK,
        SIDE_RESET,
        SIDE_CONTROL,
        SIDE_TIED
    } kind;
    struct wires wires;
    int64_t value; /* the number of a clock, or what it is tied to */
};

struct bench_design {
    const char *instance; /* the statements that instantiate it, with no pin connected */
    const struct rtl_file
        *beside; /* the top level's file, to which the wrapper is added; or NULL */
    LIST(struct bench_stream) streams;
    LIST(struct side_pin) side_pins;
    enum subject_kind subject;
    bool knows_frames;
    int64_t frames, stated_cycles, seconds;
    struct bench_job job; /* the caller fills in where its sources are */
};

/* A pin's parts in the order of its lanes. The type is NULL for a plain range of so many bits. */
void wires_add(struct arena *arena, struct wires *wires, const struct netlist *netlist,
               const char *name, const struct element *type, int64_t bits);

/* Completes design->job. */
void wrap_design(struct arena *arena, struct bench_design *design, bool is_traced);

#endif
