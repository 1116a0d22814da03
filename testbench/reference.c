/* The undisturbed run that the others are compared with, and whether its counts are right. */
#include <string.h>

#include "bench.h"

enum {
    LEAST_FRAMES = 3,
    MOST_FRAMES = 300, /* past where a counter of 8 bits wraps */
    LONG_RUN_CYCLES = 20000,
    REFERENCE_BEATS = 256,
    BEATS_TO_PROVOKE_OUTPUT = 8192,
    LONGEST_START = 300000, /* cycles */
    ASSUMED_START = 70000   /* past where a counter of 16 bits wraps */
};

static int64_t total(const struct run *run, enum stream_kind kind, bool due)
{
    int64_t sum = 0;
    EACH_OF_KIND(traffic, run, kind)
    sum += due ? traffic->due : traffic->moved;
    return sum;
}

static bool has_output(void)
{
    for (int64_t i = 0; i < plan->stream_count; i++)
        if (plan->streams[i].kind == STREAM_OUTPUT)
            return true;
    return false;
}

static bool gives_nothing(const struct run *run)
{
    return !total(run, has_output() ? STREAM_OUTPUT : STREAM_INPUT, false);
}

/* An input that a module ignores is no fault of the module's. */
static struct traffic *first_miscounted(const struct run *run)
{
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    if (output->due && output->moved != output->due)
        return output;
    EACH_OF_KIND(input, run, STREAM_INPUT)
    if (input->moved != input->due &&
        (input->moved || gives_nothing(run) || plan->subject == SUBJECT_TOP_LEVEL))
        return input;
    return NULL;
}

static bool is_right(const struct run *run)
{
    return !gives_nothing(run) && !first_miscounted(run);
}

static bool keeps_time_with(const struct run *run, const struct run *other)
{
    EACH_TRAFFIC(a, run)
    {
        const struct traffic *b = traffic_on(other, a->stream);
        if (a->cycles ? a->moved != b->moved ||
                            memcmp(a->cycles, b->cycles, (size_t)a->moved * sizeof *a->cycles) != 0
                      : b->cycles != NULL)
            return false;
    }
    return true;
}

static bool depends_on_data(const struct run *run)
{
    bool depends = false;
    struct stimulus stimulus = run->stimulus;
    while (!depends && ++stimulus.pattern < PATTERN_COUNT) {
        struct run *other = run_whole(stimulus, NULL, NULL);
        depends = !keeps_time_with(run, other);
        run_free(other);
    }
    if (depends)
        report(FACT_DEPENDS_ON_DATA, NULL, NULL, 0, NULL, 0);
    return depends;
}

bool depends_on_control(const struct run *reference)
{
    struct stimulus stimulus = reference->stimulus;
    if (!plan->has_control || stimulus.control_is_high)
        return false;
    stimulus.control_is_high = true;
    struct run *other = run_whole(stimulus, NULL, NULL);
    bool depends = is_right(other) && !keeps_time_with(reference, other);
    run_free(other);
    if (depends)
        report(FACT_DEPENDS_ON_CONTROL, NULL, NULL, 0, NULL, 0);
    return depends;
}

void report_state(const struct run *run)
{
    EACH_TRAFFIC(traffic, run)
    {
        uint32_t flags = run->model->seen[traffic->stream->word];
        report(FACT_STATE, run, traffic, run->cycle,
               FIGURES(traffic->moved, has_flag(flags, FLAG_VALID), has_flag(flags, FLAG_READY),
                       traffic->peak));
    }
}

static void report_miscount(const struct run *run)
{
    const struct traffic *wrong = first_miscounted(run);
    bool is_starved = total(run, STREAM_INPUT, false) < total(run, STREAM_INPUT, true);
    bool is_short = wrong && wrong->stream->kind == STREAM_OUTPUT && wrong->moved < wrong->due;
    bool is_sure = plan->subject != SUBJECT_MODULE || is_starved || !gives_nothing(run);
    choose_for_waveform(run->stimulus);
    /* It may only be slow, unless it has shown how long a frame takes. */
    if (wrong && wrong->moved < wrong->due && wrong->moved < wrong->stream->beats &&
        !run->is_at_rest) {
        report(FACT_STAYS_BUSY, run, wrong, run->idle, NULL, 0);
    } else if (!wrong || !is_sure || !plan->knows_frames) {
        report(FACT_GIVES_NOTHING, run, wrong, run->cycle, NULL, 0);
    } else {
        bool hangs = is_short ? is_starved || plan->subject == SUBJECT_TOP_LEVEL : !has_output();
        report_state(run);
        report(hangs ? FACT_HANG : FACT_COUNT, run, wrong,
               run->cycle - run->idle / larger(run->ticks / larger(run->cycle, 1), 1),
               FIGURES(wrong->moved, wrong->due, run->stimulus.frames));
    }
}

/* The other ways to drive it, by number. Returns false for one that would change nothing. */
static bool vary(struct stimulus *stimulus, int way, bool may_invert_reset)
{
    bool has_rows = false, has_user = false;
    for (const struct planned_stream *s = plan->streams; s < plan->streams + plan->stream_count;
         s++) {
        has_rows |= s->kind == STREAM_INPUT && s->has_last && s->row_beats != s->beats;
        has_user |= s->kind == STREAM_INPUT && s->has_user;
    }
    stimulus->control_is_high = way & 1;
    stimulus->last_ends_rows = way & 2;
    stimulus->user = way & 4 ? USER_ON_FIRST : USER_LOW;
    stimulus->reset_is_inverted = way & 8;
    return (plan->has_control || !(way & 1)) && (has_rows || !(way & 2)) &&
           (has_user || !(way & 4)) && (may_invert_reset || !(way & 8));
}

/* The first that is right, or else the one that got furthest. */
static struct run *best_way(int64_t frames)
{
    struct run *best = run_whole((struct stimulus){frames}, NULL, NULL);
    /* A module that is held in reset may still pass beats through, so that comes last. */
    for (int way = 1; way < 16 && !is_right(best); way++) {
        struct stimulus stimulus = {frames};
        if (!vary(&stimulus, way, plan->has_reset && gives_nothing(best)))
            continue;
        struct run *run = run_whole(stimulus, NULL, NULL);
        bool is_better = is_right(run) || (gives_nothing(best) && !gives_nothing(run) &&
                                           !stimulus.reset_is_inverted);
        run_free(is_better ? best : run);
        best = is_better ? run : best;
    }
    return best;
}

static struct run *replace_if_right(struct run *run, struct stimulus stimulus)
{
    struct run *other = run_whole(stimulus, NULL, NULL);
    bool is_better = is_right(other);
    run_free(is_better ? run : other);
    return is_better ? other : run;
}

/* A module whose handshake is wires gives the right beats even while it is held in reset. Its
 * registers then stand still. */
static struct run *out_of_reset(struct run *run)
{
    struct stimulus inverted = run->stimulus;
    inverted.reset_is_inverted = !inverted.reset_is_inverted;
    int64_t activity = plan->has_reset && is_right(run) ? run_activity(inverted) : 0;
    int64_t so_far = activity ? run_activity(run->stimulus) : 0;
    return so_far && activity > so_far ? replace_if_right(run, inverted) : run;
}

static struct run *again_with(struct run *run, int64_t frames)
{
    struct stimulus stimulus = run->stimulus;
    if (frames == stimulus.frames)
        return run;
    stimulus.frames = frames;
    run_free(run);
    return run_whole(stimulus, NULL, NULL);
}

/* Over the second half of the frames, at the stream that is slowest. */
static void report_cycles(const struct run *run)
{
    int64_t frames = run->stimulus.frames, timed = frames / 2, cycles = 0, end = 0;
    EACH_OF_KIND(traffic, run, has_output() ? STREAM_OUTPUT : STREAM_INPUT)
    {
        if (!traffic->moved)
            continue;
        int64_t last = traffic->cycles[traffic->moved - 1];
        end = larger(end, last + 1);
        if (timed && traffic->moved == traffic->due)
            cycles = larger(
                cycles, (last - traffic->cycles[traffic->due - 1 - timed * traffic->stream->beats] +
                         timed / 2) /
                            timed);
    }
    report(FACT_CYCLES, run, NULL, 0, FIGURES(timed ? cycles : end, end));
}

static void report_peaks(const struct run *run)
{
    EACH_OF_KIND(watched, run, STREAM_WATCHED)
    report(FACT_PEAK, run, watched, 0, FIGURES(watched->peak, watched->checksum, watched->moved));
}

static bool uses_given_data(void)
{
    for (int64_t i = 0; i < plan->stream_count; i++)
        if (plan->streams[i].kind == STREAM_INPUT && !plan->streams[i].given_frames)
            return false;
    return true;
}

/* How long it stays busy after the reset when it is sent nothing. */
static int64_t start_up_cycles(struct stimulus stimulus)
{
    stimulus.frames = 0;
    struct run *run = run_start(stimulus, NULL);
    run_settle(run, LONGEST_START);
    int64_t cycles = run->is_at_rest ? run->cycle : ASSUMED_START;
    run_free(run);
    return cycles;
}

static struct run *top_level_reference(void)
{
    struct run *run = best_way(plan->frames);
    /* It may stretch its reset or make its own, and its blocks lose the beats that come before. */
    struct stimulus later = run->stimulus;
    later.delay = is_right(run) ? 0 : start_up_cycles(later);
    if (later.delay)
        run = replace_if_right(run, later);
    if (is_right(run)) {
        report_cycles(run);
        report_peaks(run);
        return run;
    }
    if (uses_given_data() || !depends_on_data(run))
        report_miscount(run);
    return NULL;
}

struct run *find_reference(void)
{
    if (plan->subject == SUBJECT_TOP_LEVEL)
        return top_level_reference();
    struct run *run = out_of_reset(best_way(LEAST_FRAMES));
    int64_t beats =
        larger(total(run, STREAM_INPUT, true), total(run, STREAM_OUTPUT, true)) / LEAST_FRAMES;
    beats = larger(beats, 1);
    if (gives_nothing(run) && total(run, STREAM_INPUT, false) == total(run, STREAM_INPUT, true))
        run = again_with(run, LEAST_FRAMES + BEATS_TO_PROVOKE_OUTPUT / beats);
    /* Many frames, since some modules hang only in a later one. */
    int64_t most_frames = LEAST_FRAMES;
    if (is_right(run) && plan->knows_frames) {
        most_frames = clamped(LEAST_FRAMES * (int64_t)LONG_RUN_CYCLES / larger(run->cycle, 1),
                              LEAST_FRAMES, MOST_FRAMES);
        run = again_with(run, most_frames);
    }
    if (is_right(run)) {
        report_cycles(run);
        run = again_with(run, clamped(REFERENCE_BEATS / beats, LEAST_FRAMES, most_frames));
    }
    if (depends_on_data(run))
        return NULL;
    if (!is_right(run)) {
        report_miscount(run);
        return NULL;
    }
    EACH_OF_KIND(input, run, STREAM_INPUT)
    if (!input->moved)
        report(FACT_NEVER_TAKEN, run, input, run->cycle, NULL, 0);
    return run;
}
