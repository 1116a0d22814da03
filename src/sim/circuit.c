#include "sim/circuit.h"

static bool is_wires(const struct channel *channel)
{
    return !channel->depth && !channel->stores[AT_PRODUCER] && !channel->stores[AT_CONVERTER] &&
           !channel->stores[AT_CONSUMER];
}

/* By actor. Those with only wires between them move in the same cycle, and so share a junction. */
static uint32_t *find_junctions(struct arena *arena, const struct network *network, uint32_t *count)
{
    uint32_t *junctions = NEW_ARRAY(arena, uint32_t, network->actors.count);
    uint32_t *stack = NEW_ARRAY(arena, uint32_t, network->actors.count);
    for (size_t actor = 0; actor < network->actors.count; actor++)
        junctions[actor] = NO_JUNCTION;
    for (uint32_t start = 0; start < network->actors.count; start++) {
        if (junctions[start] != NO_JUNCTION)
            continue;
        size_t top = 0;
        stack[top++] = start;
        junctions[start] = (*count)++;
        while (top) {
            uint32_t at = stack[--top];
            const struct actor *actor = &network->actors.items[at];
            for (uint32_t i = 0; i < actor->input_count + actor->output_count; i++) {
                uint32_t other = far_end(actor->inputs[i], at);
                if (is_wires(actor->inputs[i]) && junctions[other] == NO_JUNCTION) {
                    junctions[other] = junctions[at];
                    stack[top++] = other;
                }
            }
        }
    }
    return junctions;
}

static void add_channel(struct arena *arena, struct circuit *circuit, const struct channel *channel,
                        uint32_t from, uint32_t to)
{
    size_t first = circuit->stubs.count;
    for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++) {
        const struct store *store = channel->stores[place];
        if (place == AT_CONSUMER && channel->depth)
            PUSH(arena, circuit->stubs,
                 (struct stub){STUB_FIFO, channel->beats, channel->beats, channel->depth});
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
    const uint32_t *junctions = find_junctions(arena, network, &circuit.junction_count);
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
