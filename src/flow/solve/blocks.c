/* Biconnected components, by Hopcroft and Tarjan's depth-first search. */
#include "flow/model/network.h"

#define LOOSE UINT32_C(1) /* blocks are numbered from the next; 0 is a channel left out */

struct visit {
    uint32_t number, low; /* in the order found, from 1; the least that its subtree reaches */
    uint32_t next;        /* of its inputs, and then its outputs */
    const struct channel *entry;
};

struct search {
    const struct network *network;
    bool known_only;
    struct visit *visits;
    uint32_t *open, *block_of; /* channels */
    uint32_t found, open_count, last_block;
};

static void close_block(struct search *s, const struct channel *entry)
{
    uint32_t block = s->open[s->open_count - 1] == entry->id ? LOOSE : ++s->last_block;
    do
        s->block_of[s->open[--s->open_count]] = block;
    while (s->open[s->open_count] != entry->id);
}

/* Follows the actor's next channel. Returns the actor to go on from. */
static uint32_t advance(struct search *s, uint32_t at)
{
    struct visit *visit = &s->visits[at];
    const struct channel *channel = s->network->actors.items[at].inputs[visit->next++];
    uint32_t other = far_end(channel, at);
    struct visit *seen = &s->visits[other];
    if ((s->known_only && !channel->is_known) || channel == visit->entry ||
        seen->number > visit->number)
        return at;
    s->open[s->open_count++] = channel->id;
    if (seen->number) {
        visit->low = seen->number < visit->low ? seen->number : visit->low;
        return at;
    }
    s->found++;
    *seen = (struct visit){s->found, s->found, .entry = channel};
    return other;
}

static void search_from(struct search *s, uint32_t at)
{
    s->found++;
    s->visits[at] = (struct visit){s->found, s->found};
    for (;;) {
        const struct actor *actor = &s->network->actors.items[at];
        const struct visit *visit = &s->visits[at];
        if (visit->next < actor->input_count + actor->output_count) {
            at = advance(s, at);
            continue;
        }
        if (!visit->entry)
            return;
        at = far_end(visit->entry, at);
        if (visit->low >= s->visits[at].number)
            close_block(s, visit->entry);
        else if (visit->low < s->visits[at].low)
            s->visits[at].low = visit->low;
    }
}

struct blocks network_blocks(struct arena *arena, const struct network *network, bool known_only)
{
    size_t channel_count = network->channels.count;
    struct search s = {network,
                       known_only,
                       NEW_ARRAY(arena, struct visit, network->actors.count),
                       NEW_ARRAY(arena, uint32_t, channel_count),
                       NEW_ARRAY(arena, uint32_t, channel_count),
                       .last_block = LOOSE};
    for (uint32_t actor = 0; actor < network->actors.count; actor++)
        if (!s.visits[actor].number)
            search_from(&s, actor);

    struct block *all = NEW_ARRAY(arena, struct block, s.last_block + 1);
    struct channel **slots = NEW_ARRAY(arena, struct channel *, channel_count);
    EACH (channel, network->channels)
        all[s.block_of[channel->id]].count++;
    for (struct block *block = all; block <= all + s.last_block; block++) {
        block->items = slots;
        slots += block->count;
        block->count = 0;
    }
    EACH (channel, network->channels) {
        struct block *block = &all[s.block_of[channel->id]];
        block->items[block->count++] = channel;
    }
    return (struct blocks){all + LOOSE + 1, s.last_block - LOOSE, all[LOOSE]};
}
