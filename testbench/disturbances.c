/* Stalls and gaps must change when beats come out, and nothing else. */
#include <string.h>

#include "bench.h"

enum {
    MOST_SEEDS = 4,
    CYCLES_FOR_SEEDS = 50000,
    DELAY = 37
};

/* A `user` pin may also report on stalls or tell the time, and then it marks no frame. */
static bool starts_frame(const struct traffic *output, int64_t beat)
{
    return output->stream->beats > 1 && beat % output->stream->beats == 0 &&
           beat + 1 < output->moved && has_flag(*beat_of(output, beat), FLAG_USER) &&
           !has_flag(*beat_of(output, beat + 1), FLAG_USER);
}

static bool is_same_beat(const struct traffic *output, const struct traffic *reference,
                         int64_t beat)
{
    const uint32_t *got = beat_of(output, beat), *due = beat_of(reference, beat);
    bool compares_user = plan->subject == SUBJECT_COPIER || starts_frame(reference, beat);
    uint32_t flags = 1U << FLAG_LAST | 1U << FLAG_PARTIAL | (uint32_t)compares_user << FLAG_USER;
    return !((*got ^ *due) & flags) &&
           memcmp(got + 1, due + 1, (size_t)words_of(output->stream) * sizeof *got) == 0;
}

struct difference {
    int64_t first, count;
};

static struct difference compare(const struct traffic *output, const struct traffic *reference)
{
    int64_t shared = output->moved < reference->moved ? output->moved : reference->moved;
    struct difference difference = {shared};
    for (int64_t beat = shared; beat--;)
        if (!is_same_beat(output, reference, beat))
            difference = (struct difference){beat, difference.count + 1};
    return difference;
}

static bool has_same_counts(const struct run *run, const struct run *reference)
{
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    if (output->moved != traffic_on(reference, output->stream)->moved)
        return false;
    return true;
}

static bool has_input_left(const struct run *run)
{
    EACH_OF_KIND(input, run, STREAM_INPUT)
    if (input->moved < input->due)
        return true;
    return false;
}

static void report_difference(const struct run *run, const struct run *reference,
                              bool compares_data)
{
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    {
        struct difference difference = compare(output, traffic_on(reference, output->stream));
        int64_t cycle = difference.first < output->moved ? output->cycles[difference.first]
                        : output->moved                  ? output->cycles[output->moved - 1]
                                                         : 0;
        enum fact fact = output->moved > output->due ? FACT_REPEATED
                         : has_input_left(run)       ? FACT_HANG
                                                     : FACT_LOST;
        if (output->moved != output->due) {
            report_state(run);
            report(fact, run, output, cycle,
                   FIGURES(output->moved, output->due, run->stimulus.frames));
            return;
        }
        if (compares_data && difference.count) {
            report(FACT_CHANGED, run, output, cycle,
                   FIGURES(difference.first, difference.count, output->due));
            return;
        }
    }
    EACH_OF_KIND(input, run, STREAM_INPUT)
    {
        if (input->moved < input->due) {
            report_state(run);
            report(FACT_HANG, run, input, input->moved ? input->cycles[input->moved - 1] : 0,
                   FIGURES(input->moved, input->due, run->stimulus.frames));
            return;
        }
    }
}

static bool is_unharmed(const struct run *run, const struct run *reference, bool compares_data)
{
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    if (output->moved != output->due ||
        (compares_data && compare(output, traffic_on(reference, output->stream)).count))
        return false;
    return !has_input_left(run);
}

/* The level of a control pin is a guess, and low may mean a reset or a mode that drops beats. */
static bool needs_control_high(const struct run *reference, struct stimulus disturbed,
                               bool compares_data)
{
    struct stimulus stimulus = reference->stimulus;
    if (!plan->has_control || stimulus.control_is_high)
        return false;
    stimulus.control_is_high = disturbed.control_is_high = true;
    struct run *calm = run_whole(stimulus, NULL, NULL),
               *run = run_whole(disturbed, reference, NULL);
    bool needs = has_same_counts(calm, reference) && is_unharmed(run, calm, compares_data);
    if (needs)
        report(FACT_NEEDS_CONTROL, NULL, NULL, 0, NULL, 0);
    run_free(run);
    run_free(calm);
    return needs;
}

static bool survives(const struct run *reference, enum disturbance disturbance, uint64_t seed,
                     bool compares_data)
{
    struct stimulus stimulus = reference->stimulus;
    stimulus.disturbance = disturbance;
    stimulus.seed = seed;
    struct run *run = run_whole(stimulus, reference, NULL);
    bool has_survived = is_unharmed(run, reference, compares_data);
    if (!has_survived) {
        choose_for_waveform(stimulus);
        if (!needs_control_high(reference, stimulus, compares_data))
            report_difference(run, reference, compares_data);
    }
    run_free(run);
    return has_survived;
}

/* A time stamp or dither differs between two sound runs. A later start shows that. */
static bool depends_on_time(const struct run *reference)
{
    struct stimulus stimulus = reference->stimulus;
    stimulus.delay += DELAY;
    struct run *run = run_whole(stimulus, reference, NULL);
    bool depends = false;
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    depends |= compare(output, traffic_on(reference, output->stream)).count > 0;
    run_free(run);
    if (depends)
        report(FACT_DEPENDS_ON_TIME, NULL, NULL, 0, NULL, 0);
    return depends;
}

bool can_stall(void)
{
    for (int64_t i = 0; i < plan->stream_count; i++)
        if (!plan->streams[i].has_ready)
            return false;
    return true;
}

/* With enough frames to fill it, which random stalls never do to a deep FIFO. */
static bool survives_long_stall(const struct run *reference, bool compares_data)
{
    struct stimulus stimulus = reference->stimulus;
    int64_t capacity;
    stimulus.frames =
        larger(stimulus.frames, frames_to_fill(stimulus, run_patience(reference), &capacity));
    struct run *longer = run_whole(stimulus, NULL, NULL);
    bool has_survived = survives(longer, DISTURB_LONG_STALL, 0, compares_data);
    run_free(longer);
    return has_survived;
}

static bool survives_random_pauses(const struct run *reference, bool compares_data)
{
    int64_t seeds = clamped(CYCLES_FOR_SEEDS / larger(reference->ticks, 1), 1, MOST_SEEDS);
    for (enum disturbance kind = DISTURB_STALLS; kind <= DISTURB_BOTH; kind++)
        for (int64_t seed = 1; seed <= seeds && (kind == DISTURB_GAPS || can_stall()); seed++)
            if (!survives(reference, kind, (uint64_t)seed, compares_data))
                return false;
    return true;
}

static bool has_user(const struct run *run, enum stream_kind kind)
{
    EACH_OF_KIND(traffic, run, kind)
    if (traffic->stream->has_user)
        return true;
    return false;
}

/* The reference holds `user` low if it can, which hides a flag that strays from its beat. */
static bool survives_with_user(const struct run *reference)
{
    struct stimulus stimulus = reference->stimulus;
    if (stimulus.user != USER_LOW || !has_user(reference, STREAM_INPUT) ||
        !has_user(reference, STREAM_OUTPUT))
        return true;
    stimulus.user = USER_ON_FIRST;
    struct run *flagged = run_whole(stimulus, NULL, NULL);
    bool has_survived = !has_same_counts(flagged, reference) || depends_on_time(flagged) ||
                        survives_random_pauses(flagged, true);
    run_free(flagged);
    return has_survived;
}

bool try_disturbances(const struct run *reference)
{
    bool compares_data = plan->subject == SUBJECT_COPIER || !depends_on_time(reference);
    if (!survives_random_pauses(reference, compares_data))
        return false;
    if (plan->subject == SUBJECT_TOP_LEVEL)
        return !can_stall() || survives(reference, DISTURB_LONG_STALL, 0, compares_data);
    return (!compares_data || survives_with_user(reference)) &&
           (!can_stall() || survives_long_stall(reference, compares_data));
}

static void try_ready_after_valid(const struct run *reference, const struct traffic *output)
{
    struct stimulus stimulus = reference->stimulus;
    stimulus.ready_after_valid = output->stream;
    struct run *run = run_start(stimulus, NULL);
    run_settle(run, run_patience(reference));
    struct traffic *waiting = traffic_on(run, output->stream);
    if (waiting->moved < output->moved && !waiting->was_refused) {
        report(FACT_VALID_WAITS, run, waiting,
               waiting->moved ? waiting->cycles[waiting->moved - 1] : 0, NULL, 0);
        choose_for_waveform(stimulus);
    }
    run_free(run);
}

void try_handshake(const struct run *reference)
{
    if (!can_stall())
        return;
    struct stimulus stimulus = reference->stimulus;
    stimulus.disturbance = DISTURB_STALLS;
    struct run *run = run_whole(stimulus, reference, NULL);
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    {
        if (output->withdrawn_at) {
            report(FACT_VALID_WITHDRAWN, run, output, output->withdrawn_at, NULL, 0);
            choose_for_waveform(stimulus);
            break;
        }
    }
    run_free(run);
    EACH_OF_KIND(output, reference, STREAM_OUTPUT)
    try_ready_after_valid(reference, output);
}
