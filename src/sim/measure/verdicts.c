/* From the test bench's facts to findings. */
#include "diag/unchecked.h"
#include "sim/measure/trial.h"

static const char *const circumstances[] = {[DISTURB_NOT] = "with no stall",
                                            [DISTURB_STALLS] = "when its output is stalled",
                                            [DISTURB_GAPS] = "when its input has gaps",
                                            [DISTURB_BOTH] = "under stalls and gaps",
                                            [DISTURB_LONG_STALL] =
                                                "when its output is stalled until it is full"};

struct finding *trial_report(struct comparison *c, const struct trial *trial, enum rule rule,
                             const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct finding *finding = findings_vadd(c->findings, rule, trial->loc, format, args);
    va_end(args);
    EACH (node, trial->nodes)
        finding_add_node(finding, *node);
    note_rtl(c, finding, trial->place, "the module is here");
    return finding;
}

/* The cycle is in the help, so that a waiver's message outlasts a change of timing. */
static struct finding *with_help(struct finding *finding, const struct trial *trial,
                                 const struct reported *fact, const char *advice)
{
    finding_help(finding,
                 "%s; it shows at cycle %" PRId64
                 " after reset, and --trace %s%sFILE.vcd writes the waveform",
                 advice, fact->cycle, trial->name ? trial->name : "", trial->name ? "=" : "");
    return finding;
}

void trial_unchecked(struct comparison *c, const struct trial *trial, enum check_kind check,
                     const char *reason)
{
    struct finding *entry = UNCHECKED(c, check, NULL, trial->loc, "%s %s", trial->title, reason);
    EACH (node, trial->nodes)
        finding_add_node(entry, *node);
}

static const struct bench_stream *stream_of(const struct trial *trial, const struct reported *fact)
{
    return &trial->design.streams
                .items[fact->stream < trial->design.streams.count ? fact->stream : 0];
}

static const struct reported *fault_of(const struct trial *trial)
{
    EACH (fact, trial->facts)
        if (fact->kind <= FACT_NO_COPY)
            return fact;
    return NULL;
}

const char *trial_obstacle(struct arena *arena, const struct trial *trial)
{
    const struct reported *fault = fault_of(trial), *fact;
    if (trial->design.job.refusal)
        return str_format(arena, "was not run: it %s", trial->design.job.refusal);
    if (fault)
        return fault->disturbance == DISTURB_NOT && fault->kind != FACT_NO_COPY ? trial->caveat
                                                                                : NULL;
    if (facts_find(trial->facts, FACT_HANDSHAKE_DONE))
        return NULL;
    if (facts_find(trial->facts, FACT_DEPENDS_ON_DATA))
        return "has a timing that depends on its data";
    if (facts_find(trial->facts, FACT_NEEDS_CONTROL))
        return str_format(arena, "survives stalls only with its control pin '%s' high; %s",
                          trial->control_pin, trial_tie_advice(trial));
    if ((fact = facts_find(trial->facts, FACT_STOPPED)))
        return str_format(arena, "ended its run with %s", fact->text);
    if (facts_find(trial->facts, FACT_OUT_OF_TIME))
        return str_format(arena, "did not finish its runs within the bound of %" PRId64 " s",
                          trial->design.seconds);
    if (trial->caveat)
        return trial->caveat;
    if ((fact = facts_find(trial->facts, FACT_STAYS_BUSY)))
        return str_format(arena,
                          "was still busy after %" PRId64
                          " cycles with no beat; if it is that slow, state its 'cycles'",
                          fact->cycle);
    return facts_find(trial->facts, FACT_GIVES_NOTHING)
               ? "gives nothing for generic frames"
               : "crashed in simulation, or ran out of memory";
}

/* A join that reads one input faster than the graph says runs out of it. */
static const char *advice_for_hang(struct arena *arena, const struct trial *trial,
                                   const struct reported *hang)
{
    bool may_run_out = trial->design.subject == SUBJECT_MODULE && hang->disturbance == DISTURB_NOT;
    EACH (fact, trial->facts) {
        const struct bench_stream *stream = stream_of(trial, fact);
        if (may_run_out && fact->kind == FACT_STATE && stream->planned.kind == STREAM_INPUT &&
            figure_of(fact, 0) == stream->planned.beats * figure_of(hang, 2))
            return str_format(arena,
                              "it has used up %s, so see whether it takes more than the graph's "
                              "%" PRId64 " beat%s in a frame",
                              stream->name, stream->planned.beats, plural(stream->planned.beats));
    }
    return "check its parameters, and what it waits for";
}

static struct finding *report_count(struct comparison *c, const struct trial *trial,
                                    const struct reported *fact)
{
    int64_t moved = figure_of(fact, 0), due = figure_of(fact, 1), frames = figure_of(fact, 2);
    const struct bench_stream *stream = stream_of(trial, fact);
    const char *verb = stream->planned.kind == STREAM_OUTPUT ? "gives" : "takes";
    if (fact->kind == FACT_HANG)
        return with_help(trial_report(c, trial, RULE_RTL_HANG,
                                      "%s hangs %s: %s stops in frame %" PRId64 ", after %" PRId64
                                      " beat%s",
                                      trial->title, circumstances[fact->disturbance], stream->name,
                                      (moved / larger_of(due / larger_of(frames, 1), 1)) + 1, moved,
                                      plural(moved)),
                         trial, fact, advice_for_hang(c->arena, trial, fact));
    const char *advice = "make the module's sizes and the graph's shapes agree";
    /* A filter or a window with no flush is short by the same few beats however many frames come.
     */
    if (stream->planned.kind == STREAM_OUTPUT && moved < due && due - moved < stream->planned.beats)
        advice = str_format(c->arena,
                            "%s, or flush it if it keeps its last %" PRId64
                            " beat%s until more input comes",
                            advice, due - moved, plural(due - moved));
    return with_help(trial_report(c, trial, RULE_RTL_BEAT_COUNT,
                                  "%s %s %s%" PRId64 " beat%s on %s in %" PRId64
                                  " frames, but the graph has %" PRId64 " in each",
                                  trial->title, verb, moved > 4 * due ? "at least " : "", moved,
                                  plural(moved), stream->name, frames, stream->planned.beats),
                     trial, fact, advice);
}

static const char *advice_for(const struct trial *trial, const struct reported *fact)
{
    int64_t inputs = 0, beats = 0;
    EACH (stream, trial->design.streams) {
        inputs += stream->planned.kind == STREAM_INPUT;
        beats += stream->planned.kind == STREAM_INPUT ? stream->planned.beats : 0;
    }
    if (fact->kind == FACT_CHANGED && inputs > 1 && beats == stream_of(trial, fact)->planned.beats)
        return "take the inputs in a fixed order, or for an arbiter say 'inputs: one_of' under "
               "'stream'";
    return fact->disturbance == DISTURB_GAPS ? "take a beat only when valid and ready are both high"
                                             : "hold each beat until it is taken";
}

struct finding *report_fault(struct comparison *c, const struct trial *trial)
{
    const struct reported *fact = fault_of(trial);
    if (!fact)
        return NULL;
    if (fact->kind == FACT_HANG || fact->kind == FACT_COUNT)
        return report_count(c, trial, fact);
    const char *stream = stream_of(trial, fact)->name;
    if (fact->kind == FACT_NO_COPY)
        return with_help(trial_report(c, trial, RULE_RTL_NOT_A_COPY,
                                      "%s is to copy its input, but beat %" PRId64
                                      " of %s differs from it",
                                      trial->title, figure_of(fact, 0), stream),
                         trial, fact, "pass every bit on, the lowest lane first");
    bool is_changed = fact->kind == FACT_CHANGED;
    const char *extent = is_changed
                             ? str_format(c->arena, "%" PRId64 " of %" PRId64 " beats differ",
                                          figure_of(fact, 1), figure_of(fact, 2))
                             : str_format(c->arena, "%" PRId64 " beats came for %" PRId64,
                                          figure_of(fact, 0), figure_of(fact, 1));
    return with_help(trial_report(c, trial, RULE_RTL_STALL_CORRUPTION, "%s %s beats on %s %s",
                                  trial->title,
                                  is_changed                ? "changes"
                                  : fact->kind == FACT_LOST ? "loses"
                                                            : "adds",
                                  stream, circumstances[fact->disturbance]),
                     trial, fact, str_format(c->arena, "%s: %s", extent, advice_for(trial, fact)));
}

const struct node *fork_before(const struct port *input)
{
    while (input && input->origin) {
        const struct node *node = input->origin->node;
        size_t readers = 0;
        EACH_OUTPUT (output, node)
            readers += output->readers;
        if (readers > 1 && node_is_hardware(node))
            return node;
        input = node_input(node);
        if (input && input->origin && input->origin->node->id >= node->id)
            break;
    }
    return NULL;
}

static void judge_untaken_input(struct comparison *c, const struct trial *trial,
                                const struct reported *fact)
{
    const struct bench_stream *stream = stream_of(trial, fact);
    const struct node *fork = fork_before(stream->port);
    if (!fork || trial->caveat) {
        trial_unchecked(c, trial, CHECK_HANDSHAKE,
                        str_format(c->arena, "never takes %s", stream->name));
        return;
    }
    struct finding *finding =
        trial_report(c, trial, RULE_RTL_INPUT_NEVER_TAKEN, "%s never takes %s, which stalls '%s'",
                     trial->title, stream->name, fork->label);
    finding_add_node(finding, fork);
    finding_mark_edge(finding, stream->port);
    with_help(finding, trial, fact,
              "hold its ready high, so that the beats are dropped, or remove the edge");
}

/* A packet is a frame, or the part of one that the inner axes make up. */
static bool is_packet_length(const struct bench_stream *stream, int64_t beats)
{
    int64_t frame = stream->planned.beats;
    if (beats == 1 || (!frame && beats))
        return true;
    for (size_t axis = 1; stream->port && beats && axis <= stream->port->shape.rank; axis++)
        if (count_mul(shape_count_from(&stream->port->shape, axis), beats) == frame)
            return true;
    return frame && beats == frame;
}

/* Libraries tie off the flags that a parameter disables. Whether a reader needs one is for the
 * graph or the top level to say. */
static void judge_dropped_flag(struct comparison *c, const struct trial *trial,
                               const struct reported *fact, const char *flag, bool is_stated)
{
    const char *stream = stream_of(trial, fact)->name;
    if (is_stated)
        with_help(trial_report(c, trial, RULE_RTL_NOT_A_COPY, "%s loses the '%s' flag on %s",
                               trial->title, flag, stream),
                  trial, fact,
                  str_format(c->arena, "pass the flag on with its beat, or say '%s: none'", flag));
    else if (!c->top)
        trial_unchecked(
            c, trial, CHECK_HANDSHAKE,
            str_format(c->arena, "does not pass '%s' on to %s; say '%s: none' if nothing needs it",
                       flag, stream, flag));
}

static bool takes_flag(const struct trial *trial, enum pin_role role)
{
    EACH (stream, trial->design.streams)
        if (stream->planned.kind == STREAM_INPUT && stream->pins[role].name)
            return true;
    return false;
}

/* Whether the flag has a say in the top level's outputs by way of a reader of this stream. */
static bool is_read(const struct comparison *c, const struct bench_stream *stream,
                    enum wire_role role)
{
    if (!c->top || !stream->port)
        return false;
    EACH (each, c->top->links) {
        const struct top_link *link = *each;
        if (!link->input || !link->reader || !link->writer ||
            (link->input->origin != stream->port && link->input != stream->port))
            continue;
        const struct net *given = link->writer->wires[role].net,
                         *taken = link->reader->wires[role].net;
        if (given && given->is_live && taken && taken->is_live)
            return true;
    }
    return false;
}

static void judge_unset_last(struct comparison *c, const struct trial *trial,
                             const struct reported *fact)
{
    const struct bench_stream *stream = stream_of(trial, fact);
    if (stream->states_last ||
        (is_read(c, stream, WIRE_LAST) && !trial->caveat && trial->design.knows_frames))
        with_help(trial_report(c, trial, RULE_RTL_MISPLACED_LAST, "%s never sets 'last' on %s",
                               trial->title, stream->name),
                  trial, fact, "set it on each frame's final beat, or say 'last: none'")
            ->severity = SEVERITY_WARNING;
    else if (!c->top || is_read(c, stream, WIRE_LAST))
        trial_unchecked(c, trial, CHECK_HANDSHAKE,
                        str_format(c->arena,
                                   "never sets 'last' on %s; say 'last: none' if nothing needs it",
                                   stream->name));
}

static void judge_last(struct comparison *c, const struct trial *trial, const struct reported *fact)
{
    const struct bench_stream *stream = stream_of(trial, fact);
    int64_t beat = figure_of(fact, 1), frame = stream->planned.beats;
    bool is_constant = beat < 0 || (figure_of(fact, 0) == 1 && frame != 1);
    if (is_constant && trial->design.subject == SUBJECT_COPIER && takes_flag(trial, PIN_LAST)) {
        judge_dropped_flag(c, trial, fact, "last", stream->states_last);
        return;
    }
    if (is_packet_length(stream, figure_of(fact, 0)))
        return;
    if (beat < 0 && (frame || !stream->states_last)) {
        judge_unset_last(c, trial, fact);
    } else if (!frame || trial->caveat) {
        trial_unchecked(c, trial, CHECK_HANDSHAKE,
                        str_format(c->arena,
                                   "sets 'last' on %s at places that the graph does not explain",
                                   stream->name));
    } else {
        with_help(trial_report(c, trial, RULE_RTL_MISPLACED_LAST,
                               "%s has 'last' wrong on beat %" PRId64 " of frame %" PRId64
                               " of %s, whose frames have %" PRId64 " beats",
                               trial->title, (beat % frame) + 1, (beat / frame) + 1, stream->name,
                               frame),
                  trial, fact, "set it on each frame's final beat, or on each row's");
    }
}

/* A `keep` that is never whole may be tied off, and a block that computes may mean to pad. */
static void judge_partial_beat(struct comparison *c, const struct trial *trial,
                               const struct reported *fact)
{
    const struct bench_stream *stream = stream_of(trial, fact);
    if (c->top && !is_read(c, stream, WIRE_KEEP))
        return;
    if (trial->design.subject == SUBJECT_COPIER && takes_flag(trial, PIN_KEEP) &&
        (c->top || !figure_of(fact, 1)))
        with_help(trial_report(c, trial, RULE_RTL_NOT_A_COPY,
                               "%s is to copy its input, but 'keep' marks bytes of beat %" PRId64
                               " of %s as absent",
                               trial->title, figure_of(fact, 0), stream->name),
                  trial, fact, "set 'keep' for each byte that it passes on");
    else
        trial_unchecked(c, trial, CHECK_HANDSHAKE,
                        str_format(c->arena,
                                   "marks bytes on %s as absent, though the graph has whole beats; "
                                   "say 'keep: none' if nothing needs it",
                                   stream->name));
}

/* A block that computes may give `user` a meaning of its own, so this is never an error. */
static void judge_computed_user(struct comparison *c, const struct trial *trial,
                                const struct reported *fact)
{
    const struct bench_stream *stream = stream_of(trial, fact);
    const char *fault = str_format(
        c->arena, "does not keep 'user' on just a frame's first beat on %s", stream->name);
    if (stream->states_user)
        with_help(trial_report(c, trial, RULE_RTL_NOT_A_COPY, "%s %s", trial->title, fault), trial,
                  fact, "if it starts a frame, set it on the first beat that the block gives")
            ->severity = SEVERITY_WARNING;
    else if (!c->top || is_read(c, stream, WIRE_USER))
        trial_unchecked(
            c, trial, CHECK_HANDSHAKE,
            str_format(c->arena, "%s; name the pin under 'user' if it starts a frame", fault));
}

/* Video flags a frame's first beat. A packet stream flags a bad packet on its last, and a converter
 * for those need keep no more. */
static void judge_user(struct comparison *c, const struct trial *trial, const struct reported *fact)
{
    const struct bench_stream *stream = stream_of(trial, fact);
    bool on_first = figure_of(fact, 0), on_last = figure_of(fact, 1), shows = figure_of(fact, 2);
    if (on_first)
        return;
    if (!figure_of(fact, 3)) {
        judge_computed_user(c, trial, fact);
        return;
    }
    if (!shows) {
        judge_dropped_flag(c, trial, fact, "user", stream->states_user);
        return;
    }
    if (on_last && stream->planned.has_last && !stream->states_user) {
        trial_unchecked(c, trial, CHECK_HANDSHAKE,
                        "keeps 'user' from a packet's last beat but not from its first; name the "
                        "pin under 'user' if it starts a frame");
        return;
    }
    with_help(trial_report(c, trial, RULE_RTL_NOT_A_COPY,
                           "%s loses the 'user' flag of a frame's first beat on %s", trial->title,
                           stream->name),
              trial, fact, "pass the flag on with its beat, or say 'user: none'");
}

/* A FIFO's write enable is meant to wait until it is not full, and `full` waits for nothing. */
static bool writes_to_fifo(const struct bench_stream *stream)
{
    const char *ready = stream->pins[PIN_READY].name;
    return ready && strcasestr(ready, stream->pins[PIN_READY].is_active_low ? "full" : "full_n");
}

static void judge_fact(struct comparison *c, const struct trial *trial, const struct reported *fact)
{
    const char *stream = stream_of(trial, fact)->name;
    switch (fact->kind) {
    case FACT_NEVER_TAKEN:
        judge_untaken_input(c, trial, fact);
        break;
    case FACT_LAST:
        judge_last(c, trial, fact);
        break;
    case FACT_USER:
        judge_user(c, trial, fact);
        break;
    case FACT_PARTIAL:
        judge_partial_beat(c, trial, fact);
        break;
    case FACT_DEPENDS_ON_TIME:
        trial_unchecked(c, trial, CHECK_HANDSHAKE,
                        "gives data that depends on the time, so only its beats were counted");
        break;
    case FACT_VALID_WITHDRAWN:
        with_help(trial_report(c, trial, RULE_RTL_VALID_WITHDRAWN,
                               "%s takes back or changes a beat on %s before it is taken",
                               trial->title, stream),
                  trial, fact, "keep valid and the data steady until ready is high");
        break;
    case FACT_VALID_WAITS:
        if (writes_to_fifo(stream_of(trial, fact)))
            break;
        with_help(trial_report(c, trial, RULE_RTL_VALID_WAITS,
                               "%s offers no beat on %s until it is ready", trial->title, stream),
                  trial, fact, "raise valid whatever ready is");
        break;
    default:
        break;
    }
}

bool judge_module(struct comparison *c, struct trial *trial)
{
    const char *obstacle = trial_obstacle(c->arena, trial);
    if (obstacle) {
        trial_unchecked(c, trial, CHECK_HANDSHAKE, obstacle);
        return false;
    }
    if (report_fault(c, trial)) {
        trial_unchecked(c, trial, CHECK_HANDSHAKE, "was not run past its first fault");
        return false;
    }
    EACH (fact, trial->facts)
        judge_fact(c, trial, fact);
    if (!trial->design.knows_frames)
        trial_unchecked(c, trial, CHECK_HANDSHAKE,
                        "has frames whose length is not known, so its beats were not counted");
    return true;
}
