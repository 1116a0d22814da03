/* The module's schedule. Each table comes from one run, in which one more beat is allowed whenever
 * the module has settled. */
#include <stdlib.h>

#include "bench.h"

enum {
    MOST_MODULE_CAPACITY = 1 << 16,
    MOST_COPIER_CAPACITY = 1 << 21
};

static int64_t most_input(const struct run *run)
{
    int64_t beats = 1;
    EACH_OF_KIND(input, run, STREAM_INPUT)
    beats = larger(beats, input->stream->beats);
    return beats;
}

/* Its inputs are offered more than any storage holds. */
static struct run *start_flooded(struct stimulus stimulus)
{
    struct run *run = run_start(stimulus, NULL);
    int64_t most = plan->subject == SUBJECT_COPIER ? MOST_COPIER_CAPACITY : MOST_MODULE_CAPACITY;
    int64_t frames = 4 + most / most_input(run);
    EACH_OF_KIND(input, run, STREAM_INPUT)
    input->allowed = frames * input->stream->beats;
    return run;
}

int64_t frames_to_fill(struct stimulus stimulus, int64_t patience, int64_t *capacity)
{
    struct run *run = start_flooded(stimulus);
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    output->allowed = 0;
    run_settle(run, patience);
    int64_t frames = 0;
    *capacity = 0;
    EACH_OF_KIND(input, run, STREAM_INPUT)
    {
        frames = larger(frames, input->moved / input->stream->beats + 2);
        *capacity = input->moved < input->allowed ? input->moved : -1;
    }
    run_free(run);
    return frames;
}

struct tables {
    const struct run *reference;
    int64_t patience;
    int64_t **needs; /* by input and output */
};

static int64_t **needs_of(const struct tables *t, const struct traffic *input,
                          const struct traffic *output)
{
    return &t->needs[(input->stream - plan->streams) * plan->stream_count +
                     (output->stream - plan->streams)];
}

static void measure_needs(const struct tables *t, const struct planned_stream *stream)
{
    struct run *run = run_start(t->reference->stimulus, NULL);
    struct traffic *input = traffic_on(run, stream);
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    *needs_of(t, input, output) = allocate(output->stream->beats, sizeof(int64_t));
    int64_t *filled = allocate(plan->stream_count, sizeof *filled);
    bool is_done = false;
    for (input->allowed = 0; !is_done; input->allowed++) {
        run_settle(run, t->patience);
        is_done = true;
        EACH_OF_KIND(output, run, STREAM_OUTPUT)
        {
            int64_t *next = &filled[output - run->traffic];
            while (*next < output->stream->beats &&
                   (*next < output->moved || input->allowed == input->due))
                (*needs_of(t, input, output))[(*next)++] = input->allowed;
            is_done &= *next == output->stream->beats;
        }
    }
    free(filled);
    run_free(run);
}

static void report_accepts(const struct tables *t, const struct traffic *in,
                           const struct traffic *out, bool is_starved)
{
    struct run *run = start_flooded(t->reference->stimulus);
    struct traffic *input = traffic_on(run, in->stream), *output = traffic_on(run, out->stream);
    int64_t beats = out->stream->beats, *table = allocate(beats, sizeof *table);
    EACH_OF_KIND(other, run, STREAM_OUTPUT)
    other->allowed = INT64_MAX;
    for (int64_t n = 0; n < beats; n++) {
        EACH_OF_KIND(other, run, STREAM_INPUT)
        if (is_starved && other != input)
            other->allowed = n ? (*needs_of(t, other, output))[n - 1] : 0;
        output->allowed = is_starved ? 2 * beats : n;
        run_settle(run, t->patience);
        table[n] = input->moved;
    }
    report(is_starved ? FACT_ACCEPTS_STARVED : FACT_ACCEPTS, NULL, input, 0, table, beats);
    free(table);
    run_free(run);
}

static int64_t gives_alone(const struct tables *t, const struct traffic *out)
{
    struct run *run = start_flooded(t->reference->stimulus);
    EACH_OF_KIND(output, run, STREAM_OUTPUT)
    output->allowed = output->stream == out->stream ? MOST_COPIER_CAPACITY : 0;
    run_settle(run, t->patience);
    int64_t beats = traffic_on(run, out->stream)->moved;
    run_free(run);
    return beats;
}

static int64_t latency_of(const struct traffic *input, const struct traffic *output, int64_t need)
{
    return need && need <= input->moved ? larger(output->cycles[0] - input->cycles[need - 1], 0)
                                        : 0;
}

static void report_path(const struct tables *t, const struct traffic *input,
                        const struct traffic *output)
{
    int64_t inputs = 0, outputs = 0, *needs = *needs_of(t, input, output);
    EACH_TRAFFIC(each, t->reference)
    {
        inputs += each->stream->kind == STREAM_INPUT;
        outputs += each->stream->kind == STREAM_OUTPUT;
    }
    int64_t latency = latency_of(input, output, needs[0]), capacity;
    if (inputs == 1 && outputs == 1 && plan->subject == SUBJECT_COPIER) {
        frames_to_fill(t->reference->stimulus, t->patience, &capacity);
        report(FACT_CAPACITY, NULL, input, 0, FIGURES(capacity, latency));
    }
    report(FACT_PATH, NULL, input, 0,
           FIGURES(output->stream - plan->streams, latency,
                   outputs > 1 ? gives_alone(t, output) : 0, output->cycles[0]));
    report(FACT_NEEDS, NULL, input, 0, needs, output->stream->beats);
    report_accepts(t, input, output, false);
    if (inputs > 1)
        report_accepts(t, input, output, true);
}

void report_tables(const struct run *reference)
{
    struct tables t = {reference, run_patience(reference),
                       allocate(plan->stream_count * plan->stream_count, sizeof(int64_t *))};
    EACH_OF_KIND(input, reference, STREAM_INPUT)
    measure_needs(&t, input->stream);
    EACH_OF_KIND(input, reference, STREAM_INPUT)
    EACH_OF_KIND(output, reference, STREAM_OUTPUT)
    if (output->due)
        report_path(&t, input, output);
    report(FACT_TABLES_DONE, NULL, NULL, 0, NULL, 0);
    for (int64_t i = 0; i < plan->stream_count * plan->stream_count; i++)
        free(t.needs[i]);
    free(t.needs);
}
