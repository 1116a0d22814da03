#include "flow/solve/block_key.h"

#define ADD_FIGURES(key, ...)                                                                      \
    text_add_bytes(key, (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}))

static void add_dependence(struct text *key, const struct dependence *need)
{
    ADD_FIGURES(key, need->in, need->out, need->first, (int64_t)need->loop_count,
                need->table != NULL);
    text_add_bytes(key, need->loops, need->loop_count * sizeof need->loops[0]);
    if (need->table)
        text_add_bytes(key, need->table, (size_t)need->out * sizeof *need->table);
}

static void add_store(struct text *key, const struct store *store)
{
    ADD_FIGURES(key, store->is_fifo, store->starves_with_least, store->is_guess);
    for (enum storage storage = LEAST_STORAGE; storage <= MOST_STORAGE; storage++) {
        ADD_FIGURES(key, store->holds[storage], store->is_combinational[storage],
                    store->needs[storage] == store->rooms[storage]);
        add_dependence(key, store->needs[storage]);
        if (store->needs[storage] != store->rooms[storage])
            add_dependence(key, store->rooms[storage]);
    }
}

struct bytes block_key(struct arena *arena, const struct block *block, struct scenario scenario)
{
    struct text key = {.arena = arena};
    ADD_FIGURES(&key, scenario.storage, scenario.unknown, scenario.baseline);
    EACH (each, *block) {
        const struct channel *channel = *each;
        ADD_FIGURES(&key, channel->source, channel->target, channel->beats, channel->depth,
                    channel->latency, channel->hidden, channel->unstated, channel->initial,
                    channel->has_initial, channel->is_tie);
        for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++) {
            ADD_FIGURES(&key, channel->stores[place] != NULL);
            if (channel->stores[place])
                add_store(&key, channel->stores[place]);
        }
    }
    return (struct bytes){key.data, key.size};
}
