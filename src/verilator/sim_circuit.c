#include "verilator/sim_circuit.h"

static bool has_store(const struct channel *channel)
{
    return channel->stores[AT_PRODUCER] || channel->stores[AT_CONVERTER] ||
           channel->stores[AT_CONSUMER];
}

/* The hub that can be no further on than this one because of the channel, or NO_HUB; reversed, the
 * one that this is no further on than. Wires bind both ways, and a buffer one way. */
static uint32_t bound_hub(const struct channel *channel, uint32_t hub, bool reversed)
{
    bool is_source = channel->source == hub;
    if (has_store(channel) || (channel->depth && is_source == reversed))
        return NO_HUB;
    return is_source ? channel->target : channel->source;
}

struct search {
    const struct network *network;
    uint32_t *stack, *next, *marks;
    uint32_t *finished, finished_count; /* in the order that the first pass left them */
};

static void mark_from(struct search *s, uint32_t start, uint32_t mark, bool reversed)
{
    size_t top = 0;
    s->stack[top++] = start;
    s->marks[start] = mark;
    while (top) {
        uint32_t at = s->stack[top - 1];
        const struct hub *hub = &s->network->hubs.items[at];
        if (s->next[at] == hub->input_count + hub->output_count) {
            if (!reversed)
                s->finished[s->finished_count++] = at;
            top--;
            continue;
        }
        uint32_t other = bound_hub(hub->inputs[s->next[at]++], at, reversed);
        if (other != NO_HUB && !s->marks[other]) {
            s->marks[other] = mark;
            s->stack[top++] = other;
        }
    }
}

/* Hubs that bind each other move in the same cycle, and so share a junction; a buffer between two
 * of them never has a beat left in it. These are strong components, by Kosaraju's two passes. */
static uint32_t *find_junctions(struct arena *arena, const struct network *network, uint32_t *count)
{
    size_t hubs = network->hubs.count;
    struct search s = {network, NEW_ARRAY(arena, uint32_t, hubs), NEW_ARRAY(arena, uint32_t, hubs),
                       NEW_ARRAY(arena, uint32_t, hubs), NEW_ARRAY(arena, uint32_t, hubs)};
    for (uint32_t hub = 0; hub < hubs; hub++)
        if (!s.marks[hub])
            mark_from(&s, hub, 1, false);
    s.next = NEW_ARRAY(arena, uint32_t, hubs);
    s.marks = NEW_ARRAY(arena, uint32_t, hubs);
    for (size_t i = hubs; i-- > 0;)
        if (!s.marks[s.finished[i]])
            mark_from(&s, s.finished[i], ++*count, true);
    for (size_t hub = 0; hub < hubs; hub++)
        s.marks[hub]--;
    return s.marks;
}

static void add_channel(struct arena *arena, struct circuit *circuit, const struct channel *channel,
                        uint32_t from, uint32_t to)
{
    size_t first = circuit->stubs.count;
    for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++) {
        const struct store *store = channel->stores[place];
        if (place == AT_CONSUMER && channel->depth && (from != to || has_store(channel)))
            PUSH(arena, circuit->stubs,
                 (struct stub){STUB_FIFO, channel->beats, channel->beats, channel->depth});
        if (store)
            PUSH(arena, circuit->stubs,
                 (struct stub){STUB_BLOCK, store->paces[LEAST_STORAGE]->in,
                               store->paces[LEAST_STORAGE]->out, .store = store});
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
    for (uint32_t id = 0; id < network->hubs.count; id++) {
        const struct hub *hub = &network->hubs.items[id];
        if (!hub->input_count)
            PUSH(arena, circuit.stubs,
                 (struct stub){STUB_SOURCE, .out = hub->beats, .from = NO_JUNCTION,
                               .to = junctions[id]});
        if (!hub->output_count)
            PUSH(arena, circuit.stubs,
                 (struct stub){STUB_SINK, hub->beats, .from = junctions[id], .to = NO_JUNCTION});
    }
    return circuit;
}
