#include "flow/solve/verdict.h"

static void note_unknown(struct arena *arena, struct verdict *verdict,
                         const struct network *network, uint32_t hub, bool *is_noted)
{
    const struct schedule *schedule = network->hubs.items[hub].schedule;
    if (schedule->unknown && !is_noted[hub])
        PUSH(arena, verdict->unknowns, schedule);
    is_noted[hub] = true;
}

static void find_unchecked(struct arena *arena, struct verdict *verdict,
                           const struct network *network)
{
    bool *is_noted = NEW_ARRAY(arena, bool, network->hubs.count);
    struct blocks blocks = network_blocks(arena, network, false);
    EACH (block, blocks) {
        bool is_in_doubt = false;
        for (size_t done = 0; done < block->count;) {
            struct block inputs = channels_to_one_hub(block, done);
            done += inputs.count;
            EACH (input, inputs) {
                is_in_doubt |= !(*input)->is_known;
                note_unknown(arena, verdict, network, (*input)->source, is_noted);
                note_unknown(arena, verdict, network, (*input)->target, is_noted);
            }
            EACH (input, inputs)
                verdict->is_unchecked[(*input)->id] = is_in_doubt && inputs.count > 1;
        }
    }
}

struct verdict flow_judge(struct arena *arena, const struct network *network)
{
    struct verdict verdict = {network_blocks(arena, network, true),
                              .is_unchecked = NEW_ARRAY(arena, bool, network->channels.count)};
    verdict.sizes =
        size_channels(arena, network, &verdict.blocks, (struct scenario){LEAST_STORAGE, AS_STATED});
    bool is_short = false, has_unknown = false;
    EACH (channel, network->channels) {
        is_short |= verdict.sizes[channel->id].depth > channel->depth;
        has_unknown |= !channel->is_known;
    }
    if (has_unknown)
        find_unchecked(arena, &verdict, network);
    if (!is_short)
        return verdict;

    const struct size *at_best =
        size_channels(arena, network, &verdict.blocks, (struct scenario){MOST_STORAGE, AS_STATED});
    EACH (channel, network->channels) {
        const struct size *worst = &verdict.sizes[channel->id], *best = &at_best[channel->id];
        bool is_certain = best->depth > channel->depth;
        /* The best case can ask for more here, having deepened an earlier arm less. */
        if (is_certain || worst->depth > channel->depth)
            PUSH(arena, verdict.shortfalls,
                 (struct shortfall){channel, (is_certain ? best : worst)->fork,
                                    larger_of(worst->depth, best->depth), is_certain,
                                    worst->is_bound});
    }
    return verdict;
}
