#include "sim/circuit.h"

/* The beats that wait on an edge after reset need a buffer, stated or not. */
static int64_t depth_of(const struct channel *channel)
{
    return larger_of(channel->depth, channel->initial);
}

static bool is_wires(const void *unused, const struct channel *channel)
{
    (void)unused;
    return !depth_of(channel) && channel_has_no_store(channel);
}

static void add_channel(struct arena *arena, struct circuit *circuit, const struct channel *channel,
                        uint32_t from, uint32_t to)
{
    size_t first = circuit->stubs.count;
    for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++) {
        const struct store *store = channel->stores[place];
        if (place == AT_CONSUMER && depth_of(channel))
            PUSH(arena, circuit->stubs,
                 (struct stub){STUB_FIFO, channel->beats, channel->beats, depth_of(channel),
                               channel->initial});
        if (store)
            PUSH(arena, circuit->stubs,
                 (struct stub){STUB_BLOCK, store_need(store)->in, store_need(store)->out,
                               .store = store});
    }
    for (size_t i = first; i < circuit->stubs.count; i++) {
        circuit->stubs.items[i].from = from;
        from = i + 1 < circuit->stubs.count ? circuit->junction_count++ : to;
        circuit->stubs.items[i].to = from;
    }
    circuit->first_stub[channel->id + 1] = circuit->stubs.count;
}

struct circuit circuit_build(struct arena *arena, const struct network *network)
{
    struct circuit circuit = {.first_stub = NEW_ARRAY(arena, size_t, network->channels.count + 1)};
    const uint32_t *junctions =
        network_wired_groups(arena, network, is_wires, NULL, &circuit.junction_count);
    EACH (channel, network->channels)
        add_channel(arena, &circuit, channel, junctions[channel->source],
                    junctions[channel->target]);
    for (uint32_t id = 0; id < network->actors.count; id++) {
        const struct actor *actor = &network->actors.items[id];
        if (!actor->input_count)
            PUSH(arena, circuit.stubs,
                 (struct stub){STUB_SOURCE, .out = actor->beats, .from = NO_JUNCTION,
                               .to = junctions[id]});
        if (!actor->output_count)
            PUSH(arena, circuit.stubs,
                 (struct stub){STUB_SINK, actor->beats, .from = junctions[id], .to = NO_JUNCTION});
    }
    return circuit;
}
