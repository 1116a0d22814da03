/* The test bench. It is built into the library as text, and compiled beside the user's RTL. */
#ifndef HWGATE_TESTBENCH_BENCH_H
#define HWGATE_TESTBENCH_BENCH_H

#include <stdbool.h>

#include "model.h"
#include "protocol.h"

enum pattern {
    DATA_RANDOM,
    DATA_OTHER_RANDOM,
    DATA_ZEROS,
    DATA_ONES,
    PATTERN_COUNT
};

enum user_flag {
    USER_LOW,
    USER_ON_FIRST, /* beat of a frame, as in video */
    USER_ON_LAST
};

/* All that decides a run, so the same one gives the same run again. */
struct stimulus {
    int64_t frames;
    enum pattern pattern;
    enum disturbance disturbance;
    uint64_t seed;
    int64_t delay; /* further cycles between the reset and the first beat */
    const struct planned_stream *ready_after_valid;

    /* What the module may need in order to work at all. */
    bool control_is_high, last_ends_rows, reset_is_inverted;
    enum user_flag user;
};

/* What has happened on one stream. */
struct traffic {
    const struct planned_stream *stream;
    int64_t allowed; /* the beats that may be offered to an input, or taken from an output */
    int64_t due, moved, room;
    int64_t *cycles;   /* of each beat */
    uint32_t *beats;   /* of an output: the flags and the data of each */
    uint32_t *waiting; /* the beat that was on offer at the last edge, if `was_refused` */
    bool was_refused;
    int64_t withdrawn_at; /* or 0 */
    int64_t pause, peak;
    uint32_t checksum; /* of a watched stream's data */
};

struct run {
    struct stimulus stimulus;
    struct model *model;
    struct traffic *traffic;
    int64_t ticks, cycle, idle, longest_idle;
    uint64_t random;
    bool is_at_rest; /* no register changes, so nothing more will ever happen */
    void *snapshot;
};

/* main.c */

extern const struct plan *plan;
extern const char *job;

// NOLINTBEGIN(bugprone-macro-parentheses): `each` is the name of a variable
#define EACH_TRAFFIC(each, run)                                                                    \
    for (struct traffic *each = (run)->traffic; each < (run)->traffic + plan->stream_count; each++)
#define EACH_OF_KIND(each, run, kind_) EACH_TRAFFIC(each, run) if (each->stream->kind == (kind_))
// NOLINTEND(bugprone-macro-parentheses)

void *allocate(int64_t count, size_t size);
const uint32_t *given_beat(const struct planned_stream *stream, int64_t beat);

/* The traffic and the run may be NULL. */
void report(enum fact fact, const struct run *run, const struct traffic *traffic, int64_t cycle,
            const int64_t *figures, int64_t count);
#define FIGURES(...) (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)

/* The waveform will be of the first run that this is called with. */
void choose_for_waveform(struct stimulus stimulus);

void count_cycle(void);

/* run.c */

static inline int64_t words_of(const struct planned_stream *stream)
{
    return (stream->bits + WORD_BITS - 1) / WORD_BITS;
}

static inline bool has_flag(uint32_t flags, enum stream_flag flag)
{
    return flags >> flag & 1;
}

static inline const uint32_t *beat_of(const struct traffic *output, int64_t beat)
{
    return output->beats + beat * (1 + words_of(output->stream));
}

static inline struct traffic *traffic_on(const struct run *run, const struct planned_stream *stream)
{
    return &run->traffic[stream - plan->streams];
}

static inline int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t clamped(int64_t value, int64_t least, int64_t most)
{
    return larger(least, value < most ? value : most);
}

uint32_t input_word(const struct stimulus *stimulus, const struct planned_stream *stream,
                    int64_t beat, int64_t word);

/* Resets the model. All of the stimulus's frames are allowed, until the caller says otherwise. */
struct run *run_start(struct stimulus stimulus, const char *trace);
/* Goes on until the model is at rest, or no beat has moved for so many cycles. */
void run_settle(struct run *run, int64_t patience);
/* Starts a run and takes it to its end. The reference, which may be NULL, says what is due. */
struct run *run_whole(struct stimulus stimulus, const struct run *reference, const char *trace);
/* Long enough to see what one more beat leads to, going by an undisturbed run. */
int64_t run_patience(const struct run *run);
/* How many bytes of the model change in a short run under pauses. 0 if few beats come out, or if
 * the model is large. */
int64_t run_activity(struct stimulus stimulus);
void run_free(struct run *run);

/* reference.c. Finds how the module wants to be driven, and returns an undisturbed run with the
 * right counts. If there is none, it reports why and returns NULL. */
struct run *find_reference(void);
bool depends_on_control(const struct run *reference);
void report_state(const struct run *run);

/* disturbances.c. Returns false after a fault. */
bool try_disturbances(const struct run *reference);
void try_handshake(const struct run *reference);

/* A stream with no ready cannot wait, and neither can what it feeds or is fed by. */
bool can_stall(void);

/* contents.c. Returns false after a fault. */
bool check_contents(const struct run *reference);

/* tables.c */

int64_t frames_to_fill(struct stimulus stimulus, int64_t patience, int64_t *capacity);
void report_tables(const struct run *reference);

#endif
