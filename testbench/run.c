/* One run of the model: drives its streams cycle by cycle, and records what moves. */
#include <stdlib.h>
#include <string.h>

#include "bench.h"

enum {
    RESET_CYCLES = 16,
    CYCLES_AFTER_RESET = 16, /* for a reset that goes through a synchroniser */
    LEAST_PATIENCE = 64,
    HANG_CYCLES = 200000,
    STATE_BYTES_PER_CYCLE = 2048, /* comparing so many costs less than one cycle does */
    LONGEST_PAUSE = 40,
    ACTIVITY_CYCLES = 256,
    MOST_ACTIVITY_BYTES = 1 << 16
};

/* In ticks. Several clocks get periods that have little in common. */
static int64_t period_of(int64_t clock)
{
    static const int64_t periods[] = {3, 4, 5, 7};
    return plan->clock_count > 1 ? periods[clock % 4] : 1;
}

static int64_t longest_period(void)
{
    return period_of(clamped(plan->clock_count - 1, 0, 3));
}

static uint64_t scrambled(uint64_t x)
{
    for (int round = 0; round < 3; round++)
        x = (x ^ x >> 29) * UINT64_C(0x9E3779B97F4A7C15) + 1;
    return x >> 32;
}

static uint32_t draw(struct run *run)
{
    return (uint32_t)scrambled(run->random++);
}

static uint32_t mask_of(const struct planned_stream *stream, int64_t word)
{
    int64_t left = stream->bits - word * WORD_BITS;
    return left >= WORD_BITS ? UINT32_MAX : (UINT32_C(1) << left) - 1;
}

uint32_t input_word(const struct stimulus *stimulus, const struct planned_stream *stream,
                    int64_t beat, int64_t word)
{
    if (stream->given_frames)
        return given_beat(stream, beat)[word];
    if (stimulus->pattern >= DATA_ZEROS)
        return stimulus->pattern == DATA_ONES ? mask_of(stream, word) : 0;
    uint64_t place = (uint64_t)(beat << 28 ^ (stream->word + word) << 1 ^ stimulus->pattern);
    return (uint32_t)scrambled(place) & mask_of(stream, word);
}

static uint32_t input_flags(const struct stimulus *stimulus, const struct planned_stream *stream,
                            int64_t beat)
{
    int64_t packet = stimulus->last_ends_rows ? stream->row_beats : stream->beats;
    int64_t flagged = stimulus->user == USER_ON_FIRST ? 0 : stream->beats - 1;
    bool user = stimulus->user != USER_LOW && beat % stream->beats == flagged;
    return 1U << FLAG_VALID | (uint32_t)((beat + 1) % packet == 0) << FLAG_LAST |
           (uint32_t)user << FLAG_USER;
}

/* Disturbances end when nothing has moved for long, so that a hang can come to rest. */
static bool is_disturbed(const struct run *run)
{
    enum disturbance disturbance = run->stimulus.disturbance;
    return disturbance != DISTURB_NOT && disturbance != DISTURB_LONG_STALL &&
           run->idle < 2 * run->longest_idle + 4 * (int64_t)LONGEST_PAUSE;
}

/* Half of the cycles. With an odd seed, a pause is now and then a long one. */
static bool pauses(struct run *run, struct traffic *traffic, enum disturbance kind)
{
    if (!is_disturbed(run) ||
        (run->stimulus.disturbance != kind && run->stimulus.disturbance != DISTURB_BOTH))
        return false;
    if (!traffic->pause && draw(run) % 2)
        traffic->pause = run->stimulus.seed % 2 && draw(run) % 16 == 0 ? LONGEST_PAUSE : 1;
    return traffic->pause && traffic->pause--;
}

static void drive_input(struct run *run, struct traffic *input, uint32_t *driven)
{
    const struct planned_stream *stream = input->stream;
    if (input->was_refused)
        return;
    bool offers = run->cycle >= 0 && input->moved < input->allowed &&
                  (stream->kind == STREAM_WEIGHTS || !pauses(run, input, DISTURB_GAPS));
    /* Noise between beats shows a module that samples its input while valid is low. */
    bool is_noise = !offers && run->cycle >= 0 && is_disturbed(run) &&
                    run->stimulus.disturbance != DISTURB_STALLS;
    driven[0] = offers     ? input_flags(&run->stimulus, stream, input->moved)
                : is_noise ? draw(run) & (1U << FLAG_LAST | 1U << FLAG_USER)
                           : 0;
    for (int64_t word = 0; (offers || is_noise) && word < words_of(stream); word++)
        driven[1 + word] = offers ? input_word(&run->stimulus, stream, input->moved, word)
                                  : draw(run) & mask_of(stream, word);
}

static void drive(struct run *run, struct traffic *traffic)
{
    const struct planned_stream *stream = traffic->stream;
    uint32_t *driven = run->model->driven + stream->word;
    if (stream->kind == STREAM_OUTPUT) {
        bool is_ready = traffic->moved < traffic->allowed &&
                        !pauses(run, traffic, DISTURB_STALLS) &&
                        (run->stimulus.ready_after_valid != stream || traffic->was_refused);
        driven[0] = (uint32_t)is_ready << FLAG_READY;
    } else if (stream->kind != STREAM_WATCHED) {
        drive_input(run, traffic, driven);
    }
}

static void copy_beat(const struct planned_stream *stream, uint32_t *to, const uint32_t *seen)
{
    to[0] = seen[0] & ~(1U << FLAG_READY);
    for (int64_t word = 0; word < words_of(stream); word++)
        to[1 + word] = seen[1 + word] & mask_of(stream, word);
}

static void *enlarged(void *items, int64_t count, int64_t room, size_t size)
{
    void *moved = allocate(room, size);
    if (items)
        memcpy(moved, items, (size_t)count * size);
    free(items);
    return moved;
}

static void record(struct run *run, struct traffic *traffic, const uint32_t *seen)
{
    const struct planned_stream *stream = traffic->stream;
    int64_t words = 1 + words_of(stream);
    if (traffic->moved == traffic->room) {
        traffic->room = 2 * traffic->room + 64;
        traffic->cycles = enlarged(traffic->cycles, traffic->moved, traffic->room, sizeof(int64_t));
        if (stream->kind == STREAM_OUTPUT)
            traffic->beats = enlarged(traffic->beats, traffic->moved, traffic->room,
                                      (size_t)words * sizeof(uint32_t));
    }
    traffic->cycles[traffic->moved] = run->cycle;
    if (stream->kind == STREAM_OUTPUT)
        copy_beat(stream, traffic->beats + traffic->moved * words, seen);
}

static void watch_for_withdrawal(struct run *run, struct traffic *output, const uint32_t *seen)
{
    size_t size = (size_t)(1 + words_of(output->stream)) * sizeof *seen;
    uint32_t *now = output->waiting + 1 + words_of(output->stream);
    copy_beat(output->stream, now, seen);
    if (output->was_refused && !output->withdrawn_at && memcmp(now, output->waiting, size) != 0)
        output->withdrawn_at = larger(run->cycle, 1);
    memcpy(output->waiting, now, size);
}

/* Returns whether a beat moved that counts as progress. */
static bool sample(struct run *run, struct traffic *traffic)
{
    const struct planned_stream *stream = traffic->stream;
    const uint32_t *seen = run->model->seen + stream->word;
    bool is_valid = has_flag(*seen, FLAG_VALID), moves = is_valid && has_flag(*seen, FLAG_READY);
    if (stream->kind == STREAM_OUTPUT && run->stimulus.disturbance == DISTURB_STALLS)
        watch_for_withdrawal(run, traffic, seen);
    traffic->was_refused = is_valid && !moves;
    if (!moves || traffic->moved >= traffic->allowed)
        return false;
    bool is_outer = stream->kind == STREAM_INPUT || stream->kind == STREAM_OUTPUT;
    if (is_outer)
        record(run, traffic, seen);
    for (int64_t word = 0; stream->kind == STREAM_WATCHED && word < words_of(stream); word++)
        traffic->checksum = (uint32_t)scrambled((uint64_t)traffic->checksum << WORD_BITS |
                                                (seen[1 + word] & mask_of(stream, word)));
    traffic->moved++;
    return is_outer;
}

static uint32_t rising_clocks(const struct run *run)
{
    uint32_t clocks = 0;
    for (int64_t clock = 0; clock < larger(plan->clock_count, 1); clock++)
        clocks |= (uint32_t)(run->ticks % period_of(clock) == 0) << clock;
    return clocks;
}

static void pulse(struct run *run, uint32_t clocks)
{
    *run->model->clocks = clocks;
    run->model->eval(run->model);
}

/* It starts and ends with the clocks low and the logic settled. */
static void tick(struct run *run, bool is_in_reset)
{
    count_cycle();
    uint32_t clocks = rising_clocks(run);
    bool has_moved = false;
    EACH_TRAFFIC(traffic, run)
    if (!is_in_reset && clocks >> traffic->stream->clock & 1)
        has_moved |= sample(run, traffic);
    EACH_OF_KIND(output, run, STREAM_WATCHED)
    if (output->stream->buffer_input >= 0)
        output->peak =
            larger(output->peak, run->traffic[output->stream->buffer_input].moved - output->moved);
    pulse(run, clocks);
    run->ticks++;
    run->cycle += clocks & 1;
    if (has_moved)
        run->longest_idle = larger(run->longest_idle, run->idle);
    run->idle = has_moved || run->cycle <= 0 ? 0 : run->idle + 1;
    EACH_TRAFFIC(traffic, run)
    if (clocks >> traffic->stream->clock & 1)
        drive(run, traffic);
    pulse(run, 0);
}

static void set_reset(struct run *run, bool is_active)
{
    run->model->driven[0] = (uint32_t)(is_active != run->stimulus.reset_is_inverted)
                                << DRIVEN_RESET |
                            (uint32_t)run->stimulus.control_is_high << DRIVEN_CONTROL;
    pulse(run, 0);
}

struct run *run_start(struct stimulus stimulus, const char *trace)
{
    struct run *run = allocate(1, sizeof *run);
    int64_t reset_ticks = RESET_CYCLES * longest_period();
    *run = (struct run){
        stimulus, model_create(job, trace), allocate(plan->stream_count, sizeof(struct traffic)),
        .cycle = -reset_ticks - CYCLES_AFTER_RESET * longest_period() - stimulus.delay,
        .random = stimulus.seed << 40};
    int64_t most_due = 0;
    EACH_TRAFFIC(traffic, run)
    {
        const struct planned_stream *stream = &plan->streams[traffic - run->traffic];
        *traffic =
            (struct traffic){stream, INT64_MAX, stimulus.frames * stream->beats,
                             .waiting = allocate(2 + 2 * words_of(stream), sizeof(uint32_t))};
        most_due = larger(most_due, traffic->due);
    }
    EACH_OF_KIND(input, run, STREAM_INPUT)
    input->allowed = input->due;
    /* A source never ends, and any other module that goes on like one is cut off. */
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    output->allowed = output->stream->is_endless
                          ? output->due
                          : 4 * (output->due ? output->due : 16 * most_due) + 64;
    set_reset(run, true);
    while (run->ticks < reset_ticks)
        tick(run, true);
    set_reset(run, false);
    return run;
}

static bool is_complete(const struct run *run)
{
    EACH_TRAFFIC(traffic, run)
    if ((traffic->stream->kind == STREAM_INPUT || traffic->stream->kind == STREAM_OUTPUT) &&
        traffic->moved < traffic->due)
        return false;
    return true;
}

/* With steady inputs, a state that comes back after every clock has ticked stays for ever. */
static bool comes_to_rest(struct run *run)
{
    const struct model *model = run->model;
    if (is_disturbed(run) || run->idle & (run->idle - 1) ||
        run->idle < larger(longest_period(), (int64_t)model->state_size / STATE_BYTES_PER_CYCLE))
        return false;
    if (!run->snapshot)
        run->snapshot = allocate(1, model->state_size);
    memcpy(run->snapshot, model->state, model->state_size);
    for (int64_t i = 0; i < 2 * longest_period() - 1; i++) {
        tick(run, false);
        if (!run->idle || memcmp(run->snapshot, model->state, model->state_size) != 0)
            return false;
    }
    return true;
}

static void advance(struct run *run, int64_t patience, bool ends_when_complete)
{
    run->idle = 0;
    run->is_at_rest = false;
    /* The caller may have changed what is allowed. The first tick drives that, which is too late
     * for an output that is to be stalled and has a beat already. */
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    if (output->moved >= output->allowed && run->model->driven[output->stream->word]) {
        drive(run, output);
        pulse(run, 0);
    }
    for (int64_t i = 0; i < longest_period(); i++)
        tick(run, false);
    run->idle = 0;
    while (run->idle < patience && !run->is_at_rest && !(ends_when_complete && is_complete(run))) {
        tick(run, false);
        run->is_at_rest = comes_to_rest(run);
    }
}

void run_settle(struct run *run, int64_t patience)
{
    advance(run, patience, false);
}

int64_t run_patience(const struct run *run)
{
    /* A pipeline is no deeper than the wait for its first beat, nor than that for its last. */
    int64_t depth = 0, last_input = 0;
    EACH_OF_KIND(input, run, STREAM_INPUT)
    last_input = larger(last_input, input->moved ? input->cycles[input->moved - 1] : 0);
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    if (output->moved)
        depth = larger(
            depth, clamped(output->cycles[output->moved - 1] - last_input, 0, output->cycles[0]));
    return 2 * larger(run->longest_idle, depth * period_of(0)) + LEAST_PATIENCE * longest_period();
}

static void stall_until_full(struct run *run, int64_t patience)
{
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    output->allowed = -output->allowed;
    run_settle(run, patience);
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    output->allowed = -output->allowed;
}

struct run *run_whole(struct stimulus stimulus, const struct run *reference, const char *trace)
{
    struct run *run = run_start(stimulus, trace);
    if (reference) {
        run->longest_idle = reference->longest_idle;
        EACH_TRAFFIC(traffic, run)
        traffic->due = traffic_on(reference, traffic->stream)->moved;
        if (stimulus.disturbance == DISTURB_LONG_STALL)
            stall_until_full(run, run_patience(reference));
    }
    int64_t patience = larger(HANG_CYCLES, 4 * plan->stated_cycles) * period_of(0);
    bool is_due_known = reference || plan->knows_frames;
    advance(run, is_due_known ? larger(patience, 16 * run->longest_idle) : patience / 64,
            is_due_known);
    if (is_complete(run) && !run->is_at_rest)
        run_settle(run, run_patience(reference ? reference : run) + 4 * (int64_t)LONGEST_PAUSE);
    return run;
}

int64_t run_activity(struct stimulus stimulus)
{
    stimulus.disturbance = DISTURB_BOTH;
    stimulus.frames = ACTIVITY_CYCLES;
    struct run *run = run_start(stimulus, NULL);
    size_t size = run->model->state_size <= MOST_ACTIVITY_BYTES ? run->model->state_size : 0;
    const unsigned char *state = run->model->state;
    unsigned char *first = allocate(1, size + 1);
    bool *has_changed = allocate((int64_t)size, sizeof(bool));
    int64_t changed = 0, beats = 0;
    while (run->cycle < 0)
        tick(run, false);
    memcpy(first, state, size);
    while (size && run->cycle < ACTIVITY_CYCLES) {
        tick(run, false);
        for (size_t i = 0; i < size; i++) {
            changed += !has_changed[i] && state[i] != first[i];
            has_changed[i] |= state[i] != first[i];
        }
    }
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    beats += output->moved;
    free(has_changed);
    free(first);
    run_free(run);
    return beats >= ACTIVITY_CYCLES / 16 ? changed : 0;
}

void run_free(struct run *run)
{
    EACH_TRAFFIC(traffic, run)
    {
        free(traffic->cycles);
        free(traffic->beats);
        free(traffic->waiting);
    }
    run->model->destroy(run->model);
    free(run->traffic);
    free(run->snapshot);
    free(run);
}
