/* A network as stubs, and the junctions where their handshakes meet. */
#ifndef HWGATE_SIM_CIRCUIT_H
#define HWGATE_SIM_CIRCUIT_H

#include "flow/model/network.h"

#define NO_JUNCTION UINT32_MAX

enum stub_kind {
    STUB_SOURCE,
    STUB_SINK,
    STUB_FIFO,
    STUB_BLOCK
};

/* How a stub stood once nothing moved. */
struct stub_state {
    int64_t taken, given, peak, frame_cycles;
    bool is_ready, is_valid;
};

struct stub {
    enum stub_kind kind;
    int64_t in, out;           /* beats per frame */
    int64_t depth, initial;    /* of a FIFO */
    const struct store *store; /* of a block */
    uint32_t from, to;         /* junctions */
    struct stub_state state;
};

struct stubs {
    struct stub *items;
    size_t count, capacity;
};

struct circuit {
    struct stubs stubs;
    uint32_t junction_count;
    size_t *first_stub; /* by channel, and one more */
};

struct circuit circuit_build(struct arena *arena, const struct network *network);

/* In the order that a beat passes them. None if the channel is only wires. */
static inline struct stubs circuit_stubs_of(const struct circuit *circuit,
                                            const struct channel *channel)
{
    const size_t *first = &circuit->first_stub[channel->id];
    return (struct stubs){circuit->stubs.items + first[0], first[1] - first[0]};
}

/* The top module, which depends on the wiring alone; and the figures that it reads as it starts. */
struct bytes circuit_verilog(struct arena *arena, const struct circuit *circuit);
struct bytes circuit_figures(struct arena *arena, const struct circuit *circuit, uint32_t frames);

#endif
