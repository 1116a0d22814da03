#include "flow/solve/timetable.h"

/* In beats: more than the rounding of the sums below, and less than any real difference. */
#define TOLERANCE 1e-6L

/* Times are in frames. An actor cannot start before `early`, and the storage on the way to it lets
 * it wait until `late`. */
struct slot {
    real early, late;
    real stall; /* how far its own input may put it behind its even rate */
    real rigid; /* the part of that storage that cannot be given in a burst */
};

struct timetable {
    const struct network *network;
    struct slot *slots;
};

struct timetable *timetable_new(struct arena *arena, const struct network *network)
{
    struct timetable timetable = {network, NEW_ARRAY(arena, struct slot, network->actors.count)};
    return arena_copy(arena, &timetable, 1, sizeof timetable);
}

static void clear_slots(struct timetable *timetable, const struct block *block)
{
    EACH (channel, *block)
        timetable->slots[(*channel)->source] = timetable->slots[(*channel)->target] =
            (struct slot){0};
}

/* When the channel's beats arrive, if a cycle is this part of a frame. */
static struct slot arrival(const struct timetable *timetable, const struct channel *channel,
                           struct scenario scenario, real cycle)
{
    struct slot slot = timetable->slots[channel->source];
    /* A fork cannot wait for one arm without starving the others. */
    if (timetable->network->actors.items[channel->source].output_count > 1 &&
        slot.late > slot.early)
        slot = (struct slot){slot.early, slot.early, slot.stall};
    for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++) {
        const struct store *store = given_store(channel, place, scenario);
        if (!store)
            continue;
        const struct dependence *need =
            cycle != 0 ? store_need(store) : store->needs[LEAST_STORAGE];
        struct deviation deviation = dependence_deviation(need);
        int64_t holds = store->holds[LEAST_STORAGE];
        slot.early += slot.stall + deviation.ahead / need->in + cycle;
        slot.late +=
            (dependence_deviation(store->rooms[LEAST_STORAGE]).behind + holds + 1) / need->in;
        /* It takes at most a beat per cycle, and gives none while it fetches what the next needs.
         */
        slot.stall = (deviation.jump - holds) * cycle - 1.0L / need->out;
        slot.stall = slot.stall > 0 ? slot.stall : 0;
    }
    return slot;
}

static real latest_start(const struct timetable *timetable, struct block inputs,
                         struct scenario scenario, real cycle)
{
    real start = 0;
    for (size_t i = 0; i < inputs.count; i++) {
        struct slot slot = arrival(timetable, inputs.items[i], scenario, cycle);
        if (i == 0 || slot.early + slot.stall > start)
            start = slot.early + slot.stall;
    }
    return start;
}

/* The least whole number above this many beats, but no more than those of `frames` frames. */
static int64_t beats_above(real beats, const struct channel *channel, int64_t frames)
{
    int64_t most = frames * channel->beats;
    return beats < 0 ? 0 : beats >= most ? most : (int64_t)beats + 1;
}

void timetable_safe_depths(struct timetable *timetable, const struct block *block,
                           struct scenario scenario, struct size *sizes)
{
    clear_slots(timetable, block);
    for (size_t done = 0; done < block->count;) {
        struct block inputs = channels_to_one_actor(block, done);
        done += inputs.count;
        real start = latest_start(timetable, inputs, scenario, 0);
        struct slot slot = {start, start};
        EACH (input, inputs) {
            const struct channel *channel = *input;
            real late = arrival(timetable, channel, scenario, 0).late;
            if (inputs.count == 1)
                slot.late = late + (real)given_depth(channel, scenario) / channel->beats;
            else
                sizes[channel->id].depth =
                    beats_above((start - late) * channel->beats + TOLERANCE, channel, 1);
        }
        timetable->slots[inputs.items[0]->target] = slot;
    }
}

/* A buffer delays its beats by a cycle, which it must cover too. */
static int64_t depth_for(const struct channel *channel, real wait, real cycle)
{
    enum {
        MOST_FRAMES = 1 << 20
    };
    return wait * channel->beats <= TOLERANCE
               ? 0
               : beats_above((wait + cycle) * channel->beats - TOLERANCE, channel, MOST_FRAMES);
}

/* Whether a block on it takes more than a cycle for each beat that it gives. */
static bool is_throttled(const struct channel *channel)
{
    for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++) {
        const struct store *store = channel->stores[place];
        if (store && store->cycles > store->needs[LEAST_STORAGE]->out)
            return true;
    }
    return false;
}

static void time_inputs(struct timetable *timetable, struct block inputs, real cycle,
                        int64_t *depths)
{
    static const struct scenario bare = {.baseline = WITHOUT_EDGE_BUFFERS};
    struct slot joined = {0};
    for (size_t i = 0; i < inputs.count; i++) {
        const struct channel *channel = inputs.items[i];
        struct slot slot = arrival(timetable, channel, bare, cycle);
        depths[channel->id] = depth_for(channel, slot.early - slot.late + slot.rigid, cycle);
        if (depths[channel->id])
            slot.late = slot.early + slot.rigid + cycle;
        slot.early += depths[channel->id] || channel->depth ? cycle : 0;
        if (is_throttled(channel) && slot.late > slot.early)
            slot.rigid = slot.late - slot.early;
        if (inputs.count > 1)
            slot = (struct slot){slot.early + slot.stall, slot.early + slot.stall};
        if (i == 0 || slot.early > joined.early)
            joined = slot;
    }
    for (size_t i = 0; inputs.count > 1 && i < inputs.count; i++) {
        const struct channel *channel = inputs.items[i];
        real wait = joined.early - arrival(timetable, channel, bare, cycle).late;
        depths[channel->id] = larger_of(depths[channel->id], depth_for(channel, wait, cycle));
    }
    timetable->slots[inputs.items[0]->target] = joined;
}

int64_t *timetable_full_rate_depths(struct arena *arena, const struct network *network,
                                    int64_t cycles)
{
    struct timetable *timetable = timetable_new(arena, network);
    struct blocks blocks = network_blocks(arena, network, false);
    int64_t *depths = NEW_ARRAY(arena, int64_t, network->channels.count);
    real cycle = 1.0L / larger_of(cycles, 1);

    /* Streams that meet but never parted need not wait for each other, and the outside never waits.
     */
    EACH (channel, blocks.loose)
        if (actor_node(network, (*channel)->source) && actor_node(network, (*channel)->target) &&
            (*channel)->beats != UNKNOWN)
            time_inputs(timetable, (struct block){channel, 1}, cycle, depths);
    EACH (block, blocks) {
        bool has_beats = true;
        EACH (channel, *block)
            has_beats &= (*channel)->beats != UNKNOWN;
        clear_slots(timetable, block);
        for (size_t done = 0; has_beats && done < block->count;) {
            struct block inputs = channels_to_one_actor(block, done);
            done += inputs.count;
            time_inputs(timetable, inputs, cycle, depths);
        }
    }
    return depths;
}
