/* What the beats of an undisturbed run hold: the input's data if it is copied, and the flags. */
#include "bench.h"

static const struct traffic *only_input(const struct run *run)
{
    const struct traffic *only = NULL;
    EACH_OF_KIND(input, run, STREAM_INPUT)
    {
        if (only)
            return NULL;
        only = input;
    }
    return only;
}

/* The first beat that is not the input's next bits, lowest first; or -1. */
static int64_t first_uncopied(const struct run *run, const struct traffic *input,
                              const struct traffic *output)
{
    int64_t in_bits = input->stream->bits, out_bits = output->stream->bits;
    int64_t beats = clamped(output->moved, 0, 1 + (INT64_C(1) << 22) / larger(out_bits, 1));
    for (int64_t at = 0; in_bits && at < beats * out_bits; at++) {
        int64_t in = at % in_bits, out = at % out_bits;
        uint32_t given = input_word(&run->stimulus, input->stream, at / in_bits, in / WORD_BITS);
        uint32_t got = beat_of(output, at / out_bits)[1 + out / WORD_BITS];
        if ((given >> in % WORD_BITS ^ got >> out % WORD_BITS) & 1)
            return at / out_bits;
    }
    return -1;
}

static void report_last(const struct run *run, const struct traffic *output)
{
    int64_t period = 0, beat = 0;
    while (period < output->moved && !has_flag(*beat_of(output, period++), FLAG_LAST))
        continue;
    for (; period && beat < output->moved; beat++)
        if (has_flag(*beat_of(output, beat), FLAG_LAST) != ((beat + 1) % period == 0))
            break;
    bool is_periodic = beat == output->moved, is_never = period == output->moved && !is_periodic;
    int64_t frame = output->stream->beats;
    int64_t shown = frame && period && frame % period ? clamped(period, 1, frame) - 1
                    : is_periodic                     ? period - 1
                                                      : beat;
    if (output->moved)
        report(FACT_LAST, run, output, output->cycles[shown],
               FIGURES(is_periodic ? period : 0, is_never ? -1 : shown));
}

/* The inputs' `keep` is all ones, and the frames are whole beats. */
static void report_partial(const struct run *run, const struct traffic *output)
{
    int64_t first = 0, count = 0;
    for (int64_t beat = output->moved; beat--;) {
        if (has_flag(*beat_of(output, beat), FLAG_PARTIAL)) {
            first = beat;
            count++;
        }
    }
    if (count)
        report(FACT_PARTIAL, run, output, output->cycles[first],
               FIGURES(first, count == output->moved));
}

/* A narrower output may flag each of the beats that the flagged one is split into. */
static bool carries_user(const struct run *reference, const struct traffic *input,
                         const struct planned_stream *stream, enum user_flag flag, bool *shows)
{
    struct stimulus stimulus = reference->stimulus;
    stimulus.user = flag;
    struct run *run = run_whole(stimulus, NULL, NULL);
    const struct traffic *output = traffic_on(run, stream);
    int64_t beats = traffic_on(reference, stream)->moved / stimulus.frames;
    int64_t span = (beats + input->stream->beats - 1) / input->stream->beats;
    /* A FIFO may drop the frames that are flagged as bad. */
    bool is_carried = beats > 0;
    for (int64_t beat = 0; beats > 0 && beat < output->moved; beat++) {
        int64_t distance = flag == USER_ON_FIRST ? beat % beats : beats - 1 - beat % beats;
        bool is_set = has_flag(*beat_of(output, beat), FLAG_USER);
        *shows |= is_set;
        is_carried &= distance == 0 ? is_set : distance < span || !is_set;
    }
    run_free(run);
    return is_carried;
}

static void report_user(const struct run *reference, const struct traffic *input,
                        const struct traffic *output, bool is_copy)
{
    bool shows = false;
    bool on_first = carries_user(reference, input, output->stream, USER_ON_FIRST, &shows);
    bool on_last = carries_user(reference, input, output->stream, USER_ON_LAST, &shows);
    report(FACT_USER, reference, output,
           output->cycles[on_first ? output->moved / reference->stimulus.frames - 1 : 0],
           FIGURES(on_first, on_last, shows, is_copy));
    struct stimulus stimulus = reference->stimulus;
    stimulus.user = on_first ? USER_ON_LAST : USER_ON_FIRST;
    if (shows && !(on_first && on_last))
        choose_for_waveform(stimulus);
}

bool check_contents(const struct run *reference)
{
    const struct traffic *input = only_input(reference);
    EACH_OF_KIND(output, reference, STREAM_OUTPUT)
    {
        int64_t uncopied = input && output->moved ? first_uncopied(reference, input, output) : 0;
        if (input && output->moved && uncopied >= 0 && plan->subject == SUBJECT_COPIER) {
            report(FACT_NO_COPY, reference, output, output->cycles[uncopied], FIGURES(uncopied));
            return false;
        }
        if (output->stream->has_last)
            report_last(reference, output);
        if (plan->knows_frames)
            report_partial(reference, output);
        if (!input || !input->stream->has_user || !output->stream->has_user)
            continue;
        /* Whatever repacks its input is a width converter, though the graph may call it custom. */
        bool is_copy = uncopied < 0 && (plan->subject == SUBJECT_COPIER ||
                                        input->stream->bits != output->stream->bits);
        if (is_copy || output->stream->beats > 1)
            report_user(reference, input, output, is_copy);
    }
    return true;
}
