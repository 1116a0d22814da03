#include "flow/solve/execution.h"

enum {
    FEWEST_FRAMES = 3, /* the last interval is then past the start, as in the simulation */
    USUAL_FRAMES = 12,
    MOST_FRAMES = 240,
    MOST_QUEUED = 1 << 23 /* cycles that one queue may keep */
};

#define MOST_CYCLES (INT64_C(1) << 61)

/* The cycles in which beats moved, by their number from 1. Only the latest are kept. */
struct history {
    int64_t *cycles;
    int64_t mask;
};

/* Walks a dependence output by output, with no division while it runs straight. */
struct cursor {
    const struct dependence *dependence;
    bool is_capped;
    int64_t at, beats;
    struct run_of_beats run;
};

/* A store or a buffer, between two junctions. */
struct segment {
    struct junction *from, *to;
    struct history arrivals, departures;
    struct cursor need; /* of its next output */
    struct cursor room; /* once room.at outputs have gone */
    int64_t initial, holds, latency;
    bool takes_what_it_needs; /* whatever its room is, as a stub with a register does */
    int64_t limit, ready;     /* it takes so many beats from this cycle on */

    /* A cycle earns `earns` and an output costs `cost`, which spreads a frame over its cycles. */
    int64_t earns, cost, most_credit, credit, earned_until, affordable;

    bool *is_stalled;
};

/* Actors with only wires between them, or the point between two segments. */
struct junction {
    int64_t beats, total; /* per frame, and in the run */
    int64_t moved, cycle; /* the beats so far, and the cycle of the last */
    int64_t marked, mark; /* the beat from which the rate is taken, and its cycle */
    LIST(struct segment *) inputs, outputs;
    bool is_queued;
};

struct runner {
    struct arena *arena;
    struct execution *execution;
    LIST(struct junction *) junctions, queue;
    bool has_overflowed;
};

static void cursor_seek(struct cursor *cursor)
{
    cursor->beats = dependence_at(cursor->dependence, cursor->at, cursor->is_capped);
    cursor->run = dependence_run(cursor->dependence, cursor->at, cursor->is_capped);
}

static inline void cursor_step(struct cursor *cursor)
{
    cursor->at++;
    if (cursor->run.steps-- > 0)
        cursor->beats += cursor->run.stride;
    else
        cursor_seek(cursor);
}

static void widen(struct runner *r, struct history *history, int64_t beat)
{
    int64_t size = 2 * (history->mask + 1);
    r->has_overflowed |= size > MOST_QUEUED;
    if (r->has_overflowed)
        return;
    struct history wider = {NEW_ARRAY(r->arena, int64_t, (size_t)size), size - 1};
    for (int64_t kept = larger_of(beat - history->mask - 1, 0); kept < beat; kept++)
        wider.cycles[kept & wider.mask] = history->cycles[kept & history->mask];
    *history = wider;
}

static inline void record(struct runner *r, struct history *history, int64_t beat, int64_t cycle,
                          int64_t oldest_wanted)
{
    if (beat - oldest_wanted > history->mask)
        widen(r, history, beat);
    history->cycles[beat & history->mask] = cycle;
}

static inline void set_limit(struct segment *segment)
{
    segment->limit = segment->room.beats + segment->holds - segment->initial;
    if (segment->takes_what_it_needs)
        segment->limit = larger_of(segment->limit,
                                   dependence_at(segment->need.dependence, segment->room.at, true));
}

/* The cycle from which the segment offers its next output, or UNKNOWN if it lacks the beats so far.
 */
static inline int64_t offered_from(const struct segment *segment)
{
    int64_t need = segment->need.beats - segment->initial;
    if (need > segment->from->moved)
        return UNKNOWN;
    int64_t cycle =
        need > 0 ? segment->arrivals.cycles[need & segment->arrivals.mask] + segment->latency : 0;
    return larger_of(cycle, segment->affordable);
}

/* The cycle from which it takes that input beat, or UNKNOWN if it has no room so far. */
static inline int64_t taken_from(struct segment *segment, int64_t beat)
{
    while (beat > segment->limit) {
        if (segment->room.at == segment->to->moved)
            return UNKNOWN;
        cursor_step(&segment->room);
        set_limit(segment);
        segment->ready = segment->departures.cycles[segment->room.at & segment->departures.mask];
    }
    return segment->ready;
}

static inline void pay_for_output(struct segment *segment, int64_t cycle)
{
    int64_t earned, room = segment->most_credit - segment->credit;
    if (__builtin_mul_overflow(cycle - segment->earned_until, segment->earns, &earned) ||
        earned > room)
        earned = room;
    segment->credit += earned + segment->earns - segment->cost;
    segment->earned_until = segment->affordable = cycle + 1;
    if (segment->credit < segment->cost)
        segment->affordable += divide_up(segment->cost - segment->credit, segment->earns);
}

static void give(struct runner *r, struct segment *segment, int64_t beat, int64_t cycle,
                 int64_t earliest)
{
    if (segment->is_stalled && cycle > larger_of(offered_from(segment), earliest))
        *segment->is_stalled = true;
    record(r, &segment->departures, beat, cycle, segment->room.at + 1);
    cursor_step(&segment->need);
    if (segment->cost)
        pay_for_output(segment, cycle);
}

/* Moves as many beats as the junction's neighbours allow so far. Returns whether there were any. */
static bool advance(struct runner *r, struct junction *junction)
{
    int64_t before = junction->moved;
    while (junction->moved < junction->total && !r->has_overflowed) {
        int64_t beat = junction->moved + 1, earliest = junction->cycle + 1, cycle = earliest;
        EACH (input, junction->inputs) {
            int64_t offered = offered_from(*input);
            if (offered == UNKNOWN)
                return junction->moved > before;
            cycle = larger_of(cycle, offered);
        }
        EACH (output, junction->outputs) {
            int64_t taken = taken_from(*output, beat);
            if (taken == UNKNOWN)
                return junction->moved > before;
            cycle = larger_of(cycle, taken);
        }
        EACH (input, junction->inputs)
            give(r, *input, beat, cycle, earliest);
        EACH (output, junction->outputs)
            record(r, &(*output)->arrivals, beat, cycle,
                   (*output)->need.beats - (*output)->initial);
        junction->moved = beat;
        junction->cycle = cycle;
        if (beat == junction->marked)
            junction->mark = cycle;
    }
    return junction->moved > before;
}

static void wake(struct runner *r, struct junction *junction)
{
    if (!junction->is_queued)
        r->queue.items[r->queue.count++] = junction;
    junction->is_queued = true;
}

static void run_to_end(struct runner *r)
{
    r->queue.items = NEW_ARRAY(r->arena, struct junction *, r->junctions.count);
    EACH (junction, r->junctions)
        wake(r, *junction);
    while (r->queue.count) {
        struct junction *junction = r->queue.items[--r->queue.count];
        junction->is_queued = false;
        if (!advance(r, junction))
            continue;
        EACH (input, junction->inputs)
            wake(r, (*input)->from);
        EACH (output, junction->outputs)
            wake(r, (*output)->to);
    }
}

static struct junction *add_junction(struct runner *r, int64_t beats)
{
    struct junction *junction = NEW(r->arena, struct junction);
    *junction = (struct junction){beats, .cycle = -1};
    PUSH(r->arena, r->junctions, junction);
    return junction;
}

static struct segment *new_segment(struct runner *r, const struct dependence *need,
                                   const struct dependence *room, int64_t holds, int64_t initial)
{
    enum {
        FIRST_HISTORY = 4
    };
    struct segment *segment = NEW(r->arena, struct segment);
    *segment = (struct segment){
        .arrivals = {NEW_ARRAY(r->arena, int64_t, FIRST_HISTORY), FIRST_HISTORY - 1},
        .departures = {NEW_ARRAY(r->arena, int64_t, FIRST_HISTORY), FIRST_HISTORY - 1},
        {need, true},
        {room, false},
        initial,
        holds,
        .takes_what_it_needs = holds < 0 || room->table};
    cursor_seek(&segment->need);
    cursor_seek(&segment->room);
    set_limit(segment);
    return segment;
}

static struct segment *store_segment(struct runner *r, const struct store *store)
{
    enum storage storage = r->execution->storage;
    const struct dependence *need =
        storage == LEAST_STORAGE ? store_need(store) : store->needs[storage];
    struct segment *segment = new_segment(r, need, store->rooms[storage], store->holds[storage], 0);
    segment->latency = larger_of(store->latency, !store->is_combinational[storage]);
    int64_t cycles = store->cycles - (storage == MOST_STORAGE ? store->stalls : 0);
    if (cycles > need->out) {
        segment->earns = need->out;
        segment->cost = segment->credit = cycles;
        /* The cycles that it spends on fetching an output's beats count towards its time. */
        segment->most_credit = cycles + dependence_deviation(need).jump * need->out - 1;
    }
    return segment;
}

static int64_t buffer_depth(const struct execution *execution, const struct channel *channel)
{
    int64_t depth =
        smaller_of(larger_of(execution->depths[channel->id], channel->initial), MAX_BEATS);
    return depth + (execution->storage == MOST_STORAGE ? channel->hidden + channel->unstated : 0);
}

static struct segment *buffer_segment(struct runner *r, const struct channel *channel)
{
    static const struct dependence in_step = {1, 1, 1};
    int64_t depth = buffer_depth(r->execution, channel);
    struct segment *segment = new_segment(r, &in_step, &in_step, depth - 1, channel->initial);
    bool is_built = channel->depth && channel->latency != UNKNOWN;
    segment->latency =
        is_built ? channel->latency : r->execution->depths[channel->id] || channel->initial;
    return segment;
}

static void add_channel(struct runner *r, const struct channel *channel, struct junction *from,
                        struct junction *to)
{
    struct segment *segments[PLACE_COUNT + 1];
    int64_t beats_out[PLACE_COUNT + 1];
    size_t count = 0;
    for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++) {
        const struct store *store = channel->stores[place];
        if (place == AT_CONSUMER && buffer_depth(r->execution, channel)) {
            beats_out[count] = channel->beats;
            segments[count++] = buffer_segment(r, channel);
        }
        if (!store)
            continue;
        beats_out[count] = store_need(store)->out;
        segments[count++] = store_segment(r, store);
        if (place == AT_CONSUMER && r->execution->is_stalled)
            segments[count - 1]->is_stalled = &r->execution->is_stalled[channel->id];
    }
    for (size_t i = 0; i < count; i++) {
        segments[i]->from = from;
        segments[i]->to = from = i + 1 < count ? add_junction(r, beats_out[i]) : to;
        PUSH(r->arena, segments[i]->from->outputs, segments[i]);
        PUSH(r->arena, segments[i]->to->inputs, segments[i]);
    }
}

static bool is_wires(const void *execution, const struct channel *channel)
{
    return channel_has_no_store(channel) && !buffer_depth(execution, channel);
}

static void build(struct runner *r)
{
    const struct network *network = r->execution->network;
    uint32_t count = 0;
    const uint32_t *groups =
        network_wired_groups(r->arena, network, is_wires, r->execution, &count);
    for (uint32_t id = 0; id < network->actors.count; id++)
        if (groups[id] == r->junctions.count)
            add_junction(r, network->actors.items[id].beats);
    EACH (channel, network->channels)
        add_channel(r, channel, r->junctions.items[groups[channel->source]],
                    r->junctions.items[groups[channel->target]]);
}

int64_t execution_least_work(const struct network *network)
{
    enum {
        MOST_BEATS = INT32_MAX /* a product of two counts of beats must fit */
    };
    int64_t work = 0, cycles = 0;
    EACH (schedule, network->schedules) {
        if (!(*schedule)->beats || (*schedule)->beats > MOST_BEATS || (*schedule)->is_nominal)
            return UNKNOWN;
        work = count_add(work, (*schedule)->beats);
        cycles = count_add(cycles, (*schedule)->cycles);
    }
    EACH (channel, network->channels)
        if (channel->beats > MOST_BEATS)
            return UNKNOWN;
    cycles = count_mul(cycles, MOST_FRAMES);
    return cycles == UNKNOWN || cycles > MOST_CYCLES ? UNKNOWN : count_mul(work, FEWEST_FRAMES);
}

/* A rate settles only once the buffers have filled, which for short frames takes many. */
static int64_t frames_to_run(const struct runner *r, int64_t beats)
{
    real stored = 0;
    EACH (junction, r->junctions)
        EACH (segment, (*junction)->outputs)
            stored += (real)(larger_of((*segment)->holds, 0) + 1) / (*junction)->beats;
    int64_t frames = stored < MOST_FRAMES ? USUAL_FRAMES * (1 + (int64_t)stored / 6) : MOST_FRAMES;
    return larger_of(smaller_of(smaller_of(frames, MOST_FRAMES), r->execution->usual / beats),
                     FEWEST_FRAMES);
}

static int64_t run(struct runner *r)
{
    build(r);
    int64_t beats = 1, cycles = 0;
    EACH (junction, r->junctions)
        beats += (*junction)->beats;
    int64_t frames = frames_to_run(r, beats), timed = frames / 2;
    if (beats > r->execution->budget / frames)
        return UNKNOWN;
    r->execution->budget -= beats * frames;
    EACH (junction, r->junctions) {
        (*junction)->total = (*junction)->beats * frames;
        (*junction)->marked = (*junction)->beats * (frames - timed);
    }
    run_to_end(r);
    EACH (junction, r->junctions) {
        if ((*junction)->moved < (*junction)->total)
            return UNKNOWN;
        cycles = larger_of(cycles, ((*junction)->cycle - (*junction)->mark + timed / 2) / timed);
    }
    return cycles;
}

int64_t execution_run(struct guard *guard, struct execution *execution)
{
    int64_t work = execution_least_work(execution->network);
    if (work == UNKNOWN || work > execution->budget)
        return UNKNOWN;
    struct arena scratch;
    arena_begin_scratch(&scratch, guard);
    int64_t cycles = run(&(struct runner){&scratch, execution});
    guard_release(guard);
    return cycles;
}
