/* bench JOB FOLDER...: follows the plan in the working folder, and writes a report there. The
 * folders are where a $readmemh or $fopen with a relative path looks. */

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench.h"

enum {
    MOST_CYCLES_PER_SECOND = 1000000,
    MOST_FILES = 4096,
    MOST_MEMORY_MIB = 4096,
    MOST_OUTPUT_MIB = 256,
    MOST_WAVEFORM_MIB = 2048
};

const struct plan *plan;
const char *job;

static FILE *report_file;
static char **search_folders;
static uint32_t **given;
static int64_t cycles;
static bool is_replaying;
static struct stimulus for_waveform;

/* The linker's --wrap sends every other call of fopen to the second. */
FILE *real_fopen(const char *path, const char *mode) __asm__("__real_fopen");
FILE *guarded_fopen(const char *path, const char *mode) __asm__("__wrap_fopen");

void *allocate(int64_t count, size_t size)
{
    void *memory = calloc((size_t)larger(count, 1), size);
    if (!memory)
        abort();
    return memory;
}

void report(enum fact fact, const struct run *run, const struct traffic *traffic, int64_t cycle,
            const int64_t *figures, int64_t count)
{
    fprintf(report_file, "%d %td %" PRId64 " %d", fact,
            traffic ? traffic->stream - plan->streams : 0, cycle,
            run ? run->stimulus.disturbance : DISTURB_NOT);
    for (int64_t i = 0; i < count; i++)
        fprintf(report_file, " %" PRId64, figures[i]);
    fputc('\n', report_file);
    fflush(report_file);
}

static void report_text(enum fact fact, int64_t figure, const char *text)
{
    fprintf(report_file, "%d 0 0 0 %" PRId64 "\t%.*s\n", fact, figure, (int)strcspn(text, "\n"),
            text);
    fflush(report_file);
}

void bench_stop(const char *file, int line, const char *message)
{
    char text[1024];
    snprintf(text, sizeof text, line ? "%s at %s:%d" : "%s %s", message, file, line);
    if (!is_replaying)
        report_text(FACT_STOPPED, 0, text);
    _exit(0);
}

void bench_note_failed_check(const char *file, int line)
{
    if (!cycles && !is_replaying)
        report_text(FACT_CHECK_FAILED, line, file);
}

/* The cache and the depfile need each path, however late in a run it is sought. */
static void note_sought(const char *path)
{
    static char *sought[MOST_FILES];
    for (char **known = sought; known < sought + MOST_FILES; known++) {
        if (!*known) {
            *known = strdup(path);
            report_text(FACT_FILE_READ, 0, path);
        }
        if (*known && strcmp(*known, path) == 0)
            return;
    }
    bench_stop(path, 0, "too many files read, the last being");
}

FILE *guarded_fopen(const char *path, const char *mode)
{
    if (strcmp(mode, "r") != 0 && strcmp(mode, "rb") != 0)
        bench_stop(path, 0, "an attempt to write");
    for (char **folder = search_folders; *folder; folder++) {
        char whole[2 * PATH_MAX];
        snprintf(whole, sizeof whole, "%s/%s", *path == '/' ? "" : *folder, path + (*path == '/'));
        struct stat status;
        if (stat(whole, &status) == 0 && !S_ISREG(status.st_mode))
            bench_stop(path, 0, "an attempt to read a pipe, a device or a folder,");
        note_sought(whole);
        FILE *file = real_fopen(whole, "r");
        if (file)
            return file;
    }
    bench_stop(path, 0, "an attempt to read the missing file");
}

void count_cycle(void)
{
    if (++cycles > plan->seconds * MOST_CYCLES_PER_SECOND) {
        report(FACT_OUT_OF_TIME, NULL, NULL, cycles - 1, NULL, 0);
        _exit(0);
    }
}

void choose_for_waveform(struct stimulus stimulus)
{
    if (!for_waveform.frames)
        for_waveform = stimulus;
}

static void *read_file(const char *path)
{
    FILE *file = real_fopen(path, "r");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *content = allocate(size, 1);
    if (size < 0 || fseek(file, 0, SEEK_SET) != 0 ||
        fread(content, 1, (size_t)size, file) != (size_t)size)
        abort();
    fclose(file);
    return content;
}

const uint32_t *given_beat(const struct planned_stream *stream, int64_t beat)
{
    uint32_t **words = &given[stream - plan->streams];
    if (!*words) {
        char name[32];
        snprintf(name, sizeof name, "%td", stream - plan->streams);
        *words = read_file(name);
    }
    return *words + beat % (stream->given_frames * stream->beats) * words_of(stream);
}

static void limit(int resource, int64_t most)
{
    struct rlimit now;
    if (getrlimit(resource, &now) == 0 && now.rlim_cur > (rlim_t)most)
        setrlimit(resource, &(struct rlimit){(rlim_t)most, now.rlim_max});
}

static void report_beats(const struct run *run)
{
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    {
        int64_t words = words_of(output->stream), *figures = allocate(words, sizeof *figures);
        for (int64_t beat = 0; output->stream->is_dumped && beat < output->moved; beat++) {
            for (int64_t word = 0; word < words; word++)
                figures[word] = beat_of(output, beat)[1 + word];
            report(FACT_BEAT, run, output, output->cycles[beat], figures, words);
        }
        free(figures);
    }
}

static void run_trials(const struct run *reference)
{
    bool is_module = plan->subject != SUBJECT_TOP_LEVEL;
    report_beats(reference);
    if ((is_module && !check_contents(reference)) || !try_disturbances(reference))
        return;
    if (is_module)
        try_handshake(reference);
    report(FACT_HANDSHAKE_DONE, NULL, NULL, 0, NULL, 0);
    if (is_module && plan->knows_frames && can_stall() && !depends_on_control(reference))
        report_tables(reference);
}

static void write_waveform(void)
{
    is_replaying = true;
    cycles = 0;
    struct stimulus undisturbed = for_waveform;
    undisturbed.disturbance = DISTURB_NOT;
    undisturbed.ready_after_valid = NULL;
    struct run *reference = for_waveform.disturbance ? run_whole(undisturbed, NULL, NULL) : NULL;
    run_free(run_whole(for_waveform, reference, "waveform"));
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    job = argv[1];
    search_folders = argv + 2;
    plan = read_file("plan");
    given = allocate(plan->stream_count, sizeof *given);
    report_file = real_fopen("report", "w");
    /* The copy keeps the pipe open, by whose closing hwgate learns of the end. */
    if (!report_file || dup(STDOUT_FILENO) < 0 || !freopen("/dev/null", "w", stdout) ||
        !freopen("/dev/null", "w", stderr))
        return 2;
    limit(RLIMIT_CPU, plan->seconds);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_AS, (int64_t)MOST_MEMORY_MIB << 20);
    limit(RLIMIT_FSIZE, (int64_t)(plan->is_traced ? MOST_WAVEFORM_MIB : MOST_OUTPUT_MIB) << 20);

    struct run *reference = find_reference();
    if (reference) {
        run_trials(reference);
        choose_for_waveform(reference->stimulus);
    }
    if (plan->is_traced && for_waveform.frames)
        write_waveform();
    _exit(0);
}
