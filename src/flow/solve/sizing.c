/* Joins are sized in order. Every loop of waits has a last join, and enters it along one of its
 * arms; so the depth that breaks all the loops through that arm is the least that is safe, and
 * nothing sized later can change it. */
#include "flow/solve/sizing.h"

#include "base/memo.h"
#include "flow/solve/block_key.h"
#include "flow/solve/frontier.h"
#include "flow/solve/timetable.h"

enum {
    STEPS = 1500000, /* of arithmetic */
    STEPS_PER_CHANNEL = 150
};

/* A run of channels with no fork or join between them. */
struct arm {
    struct vertex *source;
    struct wait starved, blocked; /* between its two ends */
};

struct site {
    uint32_t outputs; /* in this block */
    uint32_t fork;    /* the nearest at or before it */
    struct arm *arm;  /* that ends here; of no length, if the actor is a vertex */
};

struct sizer {
    const struct network *network;
    struct scenario scenario;
    struct budget budget;
    struct frontier frontier;
    struct site *sites; /* by actor */
    struct size *sizes;
    bool has_initial; /* in this block */
};

static struct arm *start_arm(struct sizer *s, uint32_t actor)
{
    struct site *site = &s->sites[actor];
    struct vertex *vertex = NEW(s->budget.arena, struct vertex);
    *vertex = (struct vertex){actor, site->outputs > 1, site->outputs};
    site->arm = NEW(s->budget.arena, struct arm);
    *site->arm = (struct arm){vertex, wait_on_wires(false), wait_on_wires(true)};
    return site->arm;
}

static struct wait then(struct sizer *s, struct wait first, struct wait second)
{
    return wait_then(&s->budget, first, second, NO_ACTOR);
}

static struct wait room_in(struct sizer *s, const struct channel *channel, enum place place)
{
    const struct store *store = given_store(channel, place, s->scenario);
    return wait_for_output(&s->budget, store, storage_of(store, s->scenario));
}

/* A buffer delays every beat alike, so its place along the arm does not matter. */
static void delay_by_buffer(struct sizer *s, struct arm *arm, const struct channel *channel,
                            int64_t depth)
{
    bool falls_through = channel->latency == UNKNOWN || !channel->depth
                             ? s->scenario.storage == MOST_STORAGE
                             : channel->latency == 0;
    arm->starved = then(s, wait_for_buffered_beat(!depth || falls_through), arm->starved);
}

/* The arm through a channel, but blocked only as far as the channel's buffer. */
static struct arm arm_to_buffer(struct sizer *s, const struct channel *channel)
{
    struct arm *before = s->sites[channel->source].arm;
    struct arm arm = *(before ? before : start_arm(s, channel->source));
    for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++) {
        const struct store *store = given_store(channel, place, s->scenario);
        if (place == AT_CONSUMER && channel->has_initial) {
            arm.starved = then(s, wait_for_later_beat(channel->initial), arm.starved);
            arm.blocked = then(s, arm.blocked, wait_for_buffer(-channel->initial));
        }
        if (!store)
            continue;
        arm.starved =
            then(s, wait_for_input(&s->budget, store, storage_of(store, s->scenario)), arm.starved);
        if (place != AT_CONSUMER)
            arm.blocked = then(s, arm.blocked, room_in(s, channel, place));
    }
    delay_by_buffer(s, &arm, channel, given_depth(channel, s->scenario));
    return arm;
}

/* Where there is no buffer, a register is taken to hold the first of the initial beats. */
static bool has_register(const struct sizer *s, const struct channel *channel)
{
    return channel->initial && !given_depth(channel, s->scenario) && !s->sizes[channel->id].depth;
}

static int64_t hidden_depth(const struct sizer *s, const struct channel *channel)
{
    return has_register(s, channel) + (s->scenario.storage == MOST_STORAGE ? channel->hidden : 0) +
           (s->scenario.unknown == MOST_STORAGE ? channel->unstated : 0);
}

static void finish_arm(struct sizer *s, struct arm *arm, const struct channel *channel)
{
    int64_t depth = larger_of(given_depth(channel, s->scenario), s->sizes[channel->id].depth);
    delay_by_buffer(s, arm, channel, depth);
    /* Unless beats are there from the start, no deadlock spans two frames. */
    depth =
        smaller_of(depth + hidden_depth(s, channel), s->has_initial ? MAX_BEATS : channel->beats);
    arm->blocked =
        then(s, then(s, arm->blocked, wait_for_buffer(depth)), room_in(s, channel, AT_CONSUMER));
}

static struct wait room_at_waiting_join(struct sizer *s, const struct channel *channel)
{
    const struct store *store = channel->stores[AT_CONSUMER];
    return store && store->starves_with_least ? wait_for_output(&s->budget, store, LEAST_STORAGE)
                                              : room_in(s, channel, AT_CONSUMER);
}

static void size_join(struct sizer *s, struct block inputs, const struct arm *arms)
{
    frontier_begin_search(&s->frontier);
    for (size_t i = 0; i < inputs.count; i++)
        frontier_reach(&s->frontier, arms[i].source, &arms[i], arms[i].starved);
    frontier_finish_search(&s->frontier);

    for (size_t i = 0; i < inputs.count; i++) {
        const struct channel *channel = inputs.items[i];
        const struct vertex *source = arms[i].source;
        struct wait reached = frontier_reached(&s->frontier, source, &arms[i]);
        if (!reached.curve.pattern)
            continue;
        struct wait around = wait_then(&s->budget, reached, arms[i].blocked,
                                       source->is_fork ? source->actor : NO_ACTOR);
        struct wait loop = then(s, room_at_waiting_join(s, channel), around);
        int64_t depth = wait_depth_needed(&s->budget, loop) - hidden_depth(s, channel);
        /* A buffer takes the register's place, and must hold all of the initial beats. */
        if (depth > 0 && has_register(s, channel))
            depth = larger_of(smaller_of(depth, MAX_BEATS) + 1, channel->initial);
        s->sizes[channel->id] =
            (struct size){larger_of(depth, 0), larger_of(-depth, 0),
                          around.fork == NO_ACTOR ? s->sites[source->actor].fork : around.fork};
    }
}

static void size_inputs(struct sizer *s, struct block inputs, bool is_last)
{
    uint32_t actor = inputs.items[0]->target;
    struct arm *arms = NEW_ARRAY(s->budget.arena, struct arm, inputs.count);
    for (size_t i = 0; i < inputs.count; i++)
        arms[i] = arm_to_buffer(s, inputs.items[i]);
    if (inputs.count > 1)
        size_join(s, inputs, arms);
    if (is_last)
        return;
    for (size_t i = 0; i < inputs.count; i++)
        finish_arm(s, &arms[i], inputs.items[i]);
    if (inputs.count == 1 && s->sites[actor].outputs == 1) {
        s->sites[actor].arm = arms;
        return;
    }

    struct vertex *vertex = start_arm(s, actor)->source;
    for (size_t i = 0; i < inputs.count; i++) {
        frontier_link(&s->frontier, arms[i].source, vertex, arms[i].starved, arms[i].blocked);
        arms[i].source->pending--;
    }
    for (size_t i = 0; i < inputs.count; i++)
        frontier_shrink(&s->frontier, arms[i].source);
    frontier_shrink(&s->frontier, vertex);
}

static bool may_need_more_than_it_takes(const struct channel *channel, struct scenario scenario)
{
    for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++) {
        const struct store *store = channel->stores[place];
        enum storage storage =
            store && store->starves_with_least ? LEAST_STORAGE : storage_of(store, scenario);
        if (store && (store->needs[storage] != store->rooms[storage] || store->holds[storage] < 0))
            return true;
    }
    return channel->has_initial;
}

static void size_block(struct sizer *s, const struct block *block)
{
    arena_reset(s->budget.arena);
    s->budget.is_cut_short = s->has_initial = false;
    s->frontier = (struct frontier){.budget = &s->budget};
    EACH (channel, *block)
        s->sites[(*channel)->source] = s->sites[(*channel)->target] = (struct site){0};
    EACH (channel, *block) {
        s->sites[(*channel)->source].outputs++;
        s->has_initial |= (*channel)->has_initial;
        s->frontier.avoids_turning_back |= may_need_more_than_it_takes(*channel, s->scenario);
    }
    EACH (channel, *block) {
        struct site *source = &s->sites[(*channel)->source];
        source->fork = source->outputs > 1 ? (*channel)->source : source->fork;
        s->sites[(*channel)->target].fork = source->fork;
    }

    for (size_t done = 0; done < block->count;) {
        struct block inputs = channels_to_one_actor(block, done);
        done += inputs.count;
        size_inputs(s, inputs, done == block->count);
    }
}

struct sized_block {
    int64_t steps; /* that it took */
    struct size sizes[];
};

/* After an edit, most blocks are as they were in the last check. */
static void size_or_recall(struct arena *arena, struct sizer *s, const struct block *block)
{
    struct memo *memo = s->network->memo;
    struct bytes key = memo ? block_key(arena, block, s->scenario) : (struct bytes){0};
    const struct sized_block *known = memo ? memo_find(memo, key) : NULL;
    int64_t steps = s->budget.steps;
    if (known && known->steps < steps) {
        s->budget.steps -= known->steps;
        s->budget.is_cut_short = false;
        for (size_t i = 0; i < block->count; i++)
            s->sizes[block->items[i]->id] = known->sizes[i];
        return;
    }
    size_block(s, block);
    if (!memo || s->budget.is_cut_short || s->budget.steps <= 0)
        return;
    size_t size = sizeof(struct sized_block) + block->count * sizeof(struct size);
    struct sized_block *sized = arena_alloc(arena, 1, size);
    sized->steps = steps - s->budget.steps;
    for (size_t i = 0; i < block->count; i++)
        sized->sizes[i] = s->sizes[block->items[i]->id];
    memo_store(memo, key, sized, size);
}

struct size *size_channels(struct arena *arena, const struct network *network,
                           const struct blocks *blocks, struct scenario scenario)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, arena->guard);
    int64_t steps = STEPS + STEPS_PER_CHANNEL * (int64_t)network->channels.count;
    struct sizer s = {network,
                      scenario,
                      {&scratch, steps},
                      .sites = NEW_ARRAY(arena, struct site, network->actors.count),
                      .sizes = NEW_ARRAY(arena, struct size, network->channels.count)};
    struct timetable *timetable = NULL;
    EACH (block, *blocks) {
        size_or_recall(arena, &s, block);
        if (!s.budget.is_cut_short)
            continue;
        /* What was found is needed, but may not be enough. */
        EACH (channel, *block)
            s.sizes[(*channel)->id].is_bound = true;
        if (scenario.storage == LEAST_STORAGE && scenario.unknown == LEAST_STORAGE &&
            !s.has_initial) {
            timetable = timetable ? timetable : timetable_new(arena, network);
            timetable_safe_depths(timetable, block, scenario, s.sizes);
        }
    }
    guard_release(arena->guard);
    return s.sizes;
}
