/* What hwgate and the test bench agree on. hwgate writes a plan, which is these structures as they
 * lie in memory, and a wrapper module. The bench answers with a report: a line for each fact, which
 * is its number and then its figures. */
#ifndef HWGATE_TESTBENCH_PROTOCOL_H
#define HWGATE_TESTBENCH_PROTOCOL_H

#include <stdint.h>

/* The wrapper has the ports `clocks`, `driven` and `seen`. Each stream has one word of these flags
 * in both vectors, and then its data. The bench reads every handshake from `seen`. */
enum stream_flag {
    FLAG_VALID,
    FLAG_READY,
    FLAG_LAST,
    FLAG_USER,
    FLAG_PARTIAL /* some bit of `keep` is low; only seen */
};

/* The bits of the first word of `driven`. */
enum {
    DRIVEN_RESET,
    DRIVEN_CONTROL, /* the level of each control pin whose value is not known */
    WORD_BITS = 32,
    MOST_CLOCKS = 32
};

enum stream_kind {
    STREAM_INPUT,
    STREAM_WEIGHTS, /* an input that is offered without end */
    STREAM_OUTPUT,
    STREAM_WATCHED /* inside a top level */
};

struct planned_stream {
    int64_t kind, word, clock;
    int64_t bits;
    int64_t beats;     /* per frame; 0 for an output where that is not known */
    int64_t row_beats; /* the other place where a module may expect `last` */
    int64_t has_ready, has_last, has_user;
    int64_t buffer_input; /* of a watched stream that leaves a buffer: the one that enters; or -1 */
    int64_t given_frames; /* of the user's, in the file that is named by the stream's number */
    int64_t is_dumped;
    int64_t is_endless; /* an output that no input feeds */
};

enum subject_kind {
    SUBJECT_MODULE,
    SUBJECT_COPIER, /* a FIFO, a fork or a width converter */
    SUBJECT_TOP_LEVEL
};

struct plan {
    int64_t subject, stream_count, clock_count;
    int64_t has_reset, has_control;
    int64_t knows_frames; /* else the inputs' beats are made up, and no count is judged */
    int64_t frames;       /* for a top level */
    int64_t stated_cycles;
    int64_t seconds, is_traced;
    struct planned_stream streams[];
};

/* Each is followed by a stream's number, a cycle, a disturbance, and the figures that are named. */
enum fact {
    /* Faults. The report has at most one. */
    FACT_HANG,     /* beats moved, beats due; frames */
    FACT_COUNT,    /* the same */
    FACT_LOST,     /* the same */
    FACT_REPEATED, /* the same */
    FACT_CHANGED,  /* the first beat that differs, how many do, beats due */
    FACT_NO_COPY,  /* the first beat that differs */
    /* Why nothing can be said. */
    FACT_DEPENDS_ON_DATA,
    FACT_NEEDS_CONTROL, /* pauses harm it with its control pins low, and not with them high */
    FACT_GIVES_NOTHING,
    FACT_STAYS_BUSY,
    FACT_STOPPED, /* the RTL ended the run; its message follows a tab */
    /* The rest. */
    FACT_CHECK_FAILED, /* at time 0: its line; its file follows a tab */
    FACT_NEVER_TAKEN,
    FACT_DEPENDS_ON_TIME,    /* so only the counts of beats were compared */
    FACT_DEPENDS_ON_CONTROL, /* so there are no tables */
    FACT_LAST, /* its period in beats, or 0; the first beat that breaks or sets that */
    FACT_USER, /* whether it survives on a frame's first beat, and on its last; whether it shows at
                  all; whether the data is a copy */
    FACT_PARTIAL, /* the first beat whose `keep` has a low bit; whether every beat's has */
    FACT_VALID_WITHDRAWN,
    FACT_VALID_WAITS,
    FACT_HANDSHAKE_DONE,
    FACT_CYCLES,   /* per frame; in all */
    FACT_STATE,    /* at the end of a run: beats moved, valid, ready, peak */
    FACT_PEAK,     /* beats in the buffer; a checksum of the data; beats moved */
    FACT_BEAT,     /* its words */
    FACT_CAPACITY, /* beats taken while nothing leaves, or -1 for no limit; latency */
    FACT_PATH,     /* the output's number, latency, beats given alone, its first beat's cycle. Its
                      tables follow */
    FACT_NEEDS,
    FACT_ACCEPTS,
    FACT_ACCEPTS_STARVED,
    FACT_TABLES_DONE,
    FACT_FILE_READ,   /* its path follows a tab */
    FACT_OUT_OF_TIME, /* or of cycles */
    FACT_CRASHED
};

enum disturbance {
    DISTURB_NOT,
    DISTURB_STALLS,
    DISTURB_GAPS,
    DISTURB_BOTH,
    DISTURB_LONG_STALL
};

#endif
