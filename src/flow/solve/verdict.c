#include "flow/solve/verdict.h"

#include "flow/model/frames.h"

struct judge {
    struct arena *arena;
    const struct network *network;
    struct verdict verdict;
    /* With the most storage everywhere, and in a library's blocks only. NULL if no arm is short. */
    const struct size *at_best, *with_worst_unknowns;
    uint32_t *noted_in; /* by actor: the last block that listed it, from 1 */
};

static bool has_guess(const struct channel *channel)
{
    for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++)
        if (channel->stores[place] && channel->stores[place]->is_guess)
            return true;
    return false;
}

static bool has_unknown_store(const struct channel *channel)
{
    for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++)
        if (channel->stores[place] && channel->stores[place]->nominal)
            return true;
    return false;
}

static const struct size *size_as_stated(const struct judge *j, enum storage storage,
                                         enum storage unknown)
{
    return size_channels(j->arena, j->network, &j->verdict.blocks,
                         (struct scenario){storage, unknown, AS_STATED});
}

static void note_actor(struct judge *j, struct gap *gap, uint32_t actor, uint32_t block)
{
    const struct schedule *schedule = j->network->actors.items[actor].schedule;
    if (schedule && (schedule->unknown || schedule->assumption) && j->noted_in[actor] != block)
        PUSH(j->arena, gap->unknowns, schedule);
    j->noted_in[actor] = block;
}

bool depends_on_length(const struct channel *channel, int64_t depth)
{
    enum {
        MOST_LANES = 64
    };
    return channel->is_nominal && depth >= NOMINAL_LENGTH / MOST_LANES;
}

static void judge_arm(struct judge *j, struct gap *gap, const struct channel *channel)
{
    const struct size *worst = &j->verdict.sizes[channel->id], *best = &j->at_best[channel->id];
    if (channel_overflows(channel))
        return;
    bool is_certain = best->depth > channel->depth;
    /* The best case can ask for more here, having deepened an earlier arm less. */
    if (!is_certain && worst->depth <= channel->depth)
        return;
    struct shortfall shortfall = {channel, (is_certain ? best : worst)->fork,
                                  larger_of(worst->depth, best->depth), is_certain,
                                  worst->is_bound};
    if (depends_on_length(channel, shortfall.depth) ||
        (!is_certain && j->with_worst_unknowns[channel->id].depth > channel->depth))
        PUSH(j->arena, gap->shortfalls, shortfall);
    else
        PUSH(j->arena, j->verdict.shortfalls, shortfall);
}

static void judge_block(struct judge *j, const struct block *block, uint32_t number)
{
    struct gap gap = {0};
    for (size_t done = 0; done < block->count;) {
        struct block inputs = channels_to_one_actor(block, done);
        done += inputs.count;
        EACH (input, inputs) {
            const struct channel *channel = *input;
            note_actor(j, &gap, channel->source, number);
            note_actor(j, &gap, channel->target, number);
            gap.decides |= !channel->is_known;
            gap.is_on_arm |= !channel->is_known || has_unknown_store(channel);
            gap.is_tangled |= channel->has_initial && j->verdict.sizes[channel->id].is_bound;
            if (channel->unread)
                PUSH(j->arena, gap.unread, channel);
            if (j->at_best)
                judge_arm(j, &gap, channel);
        }
        for (size_t i = 0; inputs.count > 1 && i < inputs.count; i++) {
            j->verdict.is_unchecked[inputs.items[i]->id] =
                gap.is_on_arm ||
                depends_on_length(inputs.items[i], j->verdict.sizes[inputs.items[i]->id].depth);
            PUSH(j->arena, gap.closing, inputs.items[i]);
        }
    }
    gap.decides |= gap.shortfalls.count > 0 || gap.is_tangled;
    if (gap.decides || gap.unknowns.count)
        PUSH(j->arena, j->verdict.gaps, gap);
}

struct verdict flow_judge(struct arena *arena, const struct network *network)
{
    struct judge j = {arena, network,
                      .verdict = {network_blocks(arena, network, true),
                                  .is_unchecked = NEW_ARRAY(arena, bool, network->channels.count)},
                      .noted_in = NEW_ARRAY(arena, uint32_t, network->actors.count)};
    j.verdict.sizes = size_channels(arena, network, &j.verdict.blocks, (struct scenario){0});
    bool is_short = false, has_guesses = false, has_all_beats = true;
    EACH (channel, network->channels) {
        is_short |= j.verdict.sizes[channel->id].depth > channel->depth;
        has_guesses |= channel->unstated || has_guess(channel);
        has_all_beats &= channel->is_known;
    }
    if (is_short) {
        j.at_best = size_as_stated(&j, MOST_STORAGE, MOST_STORAGE);
        j.with_worst_unknowns =
            has_guesses ? size_as_stated(&j, MOST_STORAGE, LEAST_STORAGE) : j.at_best;
    }
    EACH (channel, network->channels)
        if (channel_overflows(channel))
            PUSH(arena, j.verdict.shortfalls,
                 (struct shortfall){channel, channel->source,
                                    larger_of(channel->initial, j.verdict.sizes[channel->id].depth),
                                    true});
    struct blocks blocks = has_all_beats ? j.verdict.blocks : network_blocks(arena, network, false);
    for (uint32_t i = 0; i < blocks.count; i++)
        judge_block(&j, &blocks.items[i], i + 1);
    return j.verdict;
}
