/* What the run of the top level shows: a hang and where it is, wrong results, and figures. */
#include "diag/unchecked.h"
#include "flow/model/schedule.h"
#include "ir/measurements.h"
#include "sim/measure/measure.h"
#include "sim/measure/top_run.h"

/* Of a watched stream, at the end of the run. */
struct stream_state {
    int64_t moved, peak;
    bool is_known, is_valid, is_ready;
    int64_t checksum;
};

/* With a state that is not known at index -1. */
static const struct stream_state *read_states(struct arena *arena, const struct trial *trial)
{
    struct stream_state *states =
        NEW_ARRAY(arena, struct stream_state, trial->design.streams.count + 1) + 1;
    EACH (fact, trial->facts) {
        if (fact->stream >= trial->design.streams.count)
            continue;
        struct stream_state *state = &states[fact->stream];
        if (fact->kind == FACT_STATE)
            *state = (struct stream_state){figure_of(fact, 0), figure_of(fact, 3), true,
                                           figure_of(fact, 1), figure_of(fact, 2)};
        if (fact->kind == FACT_PEAK) {
            state->peak = figure_of(fact, 0);
            state->checksum = figure_of(fact, 1);
            state->moved = figure_of(fact, 2);
        }
    }
    return states;
}

static bool is_full(const struct stream_state *states, const struct watched_link *watched)
{
    const struct stream_state *writer = &states[watched->writer],
                              *reader = &states[watched->reader];
    return writer->is_known && !writer->is_ready && (reader->is_valid || writer->is_valid);
}

static bool is_empty(const struct stream_state *states, const struct watched_link *watched)
{
    return states[watched->reader].is_known && !states[watched->reader].is_valid;
}

static const char *edge_text(struct arena *arena, const struct port *input)
{
    return str_format(arena, "'%s' to '%s' of '%s'", input->origin->node->label, input->name,
                      input->node->label);
}

/* A deeper buffer helps only where the full edge holds up a fork that feeds the empty one. */
static const char *advice_for_join(const struct port *full, const struct port *empty)
{
    if (port_closes_loop(empty))
        return "the empty edge closes a loop, so see that its 'initial_beats' are there after "
               "reset";
    return fork_before(full) ? "deepen the buffer on the full edge; 'hwgate fifo' gives the depth"
                             : "find which block before the empty edge has stopped";
}

/* Names the first join that has a full input beside an empty one. Returns whether there is one. */
static bool blame_join(struct comparison *c, const struct top_run *run,
                       const struct stream_state *states, struct finding *finding)
{
    const struct port **empty_inputs =
        NEW_ARRAY(c->arena, const struct port *, c->graph->nodes.count);
    EACH (watched, run->links)
        if (is_empty(states, watched))
            empty_inputs[watched->link->input->node->id] = watched->link->input;
    EACH (watched, run->links) {
        const struct port *full = watched->link->input, *empty = empty_inputs[full->node->id];
        if (!empty || !states[watched->reader].is_valid || !is_full(states, watched))
            continue;
        finding->loc = full->from.loc;
        finding->message = str_format(
            c->arena,
            "%s; the join '%s' waits on the empty edge from %s, while the edge from %s is full",
            finding->message, full->node->label, edge_text(c->arena, empty),
            edge_text(c->arena, full));
        finding_add_node(finding, full->node);
        finding_mark_edge(finding, full);
        finding_help(finding, "%s%s", advice_for_join(full, empty), strchr(finding->help, ';'));
        return true;
    }
    return false;
}

static void locate_fault(struct comparison *c, const struct top_run *run,
                         const struct stream_state *states, struct finding *finding)
{
    if (finding->rule == RULE_RTL_HANG && blame_join(c, run, states, finding))
        return;
    /* Beats pile up before the node that has stopped, and none come after it. */
    const struct port *last_full = NULL;
    EACH (watched, run->links)
        if (finding->rule == RULE_RTL_HANG && is_full(states, watched) &&
            (!last_full || watched->link->input->node->id > last_full->node->id))
            last_full = watched->link->input;
    if (last_full) {
        finding->loc = last_full->from.loc;
        finding_add_node(finding, last_full->origin->node);
        finding_add_node(finding, last_full->node);
        finding_mark_edge(finding, last_full);
        finding_note(finding, last_full->from.loc, "the last full edge is that from %s",
                     edge_text(c->arena, last_full));
        return;
    }
    /* Beats go astray on an edge whose ends counted differently, though it holds none. */
    EACH (watched, run->links) {
        const struct stream_state *writer = &states[watched->writer],
                                  *reader = &states[watched->reader];
        const struct port *input = watched->link->input;
        if (!writer->is_known || !reader->is_known || writer->moved == reader->moved ||
            watched->link->buffers.count)
            continue;
        finding_add_node(finding, input->origin->node);
        finding_add_node(finding, input->node);
        finding_note(finding, input->from.loc,
                     "%" PRId64 " beats left and %" PRId64 " arrived on the edge from %s",
                     writer->moved, reader->moved, edge_text(c->arena, input));
    }
    EACH (stream, run->trial->design.streams)
        if (!finding->subjects.count && stream->planned.kind == STREAM_OUTPUT)
            finding_add_node(finding, stream->terminal);
}

/* A warning, since the logic may be meant to compute. */
static void report_changed_data(struct comparison *c, const struct top_run *run,
                                const struct stream_state *states)
{
    EACH (watched, run->links) {
        const struct port *input = watched->link->input;
        if (watched->writer < 0 || watched->reader < 0 ||
            states[watched->writer].moved != states[watched->reader].moved ||
            states[watched->writer].checksum == states[watched->reader].checksum)
            continue;
        struct finding *finding =
            REPORT(c, RULE_TOP_MISWIRED, input->node, input->from.loc,
                   "the top level's logic changes the data on the edge from %s",
                   edge_text(c->arena, input));
        finding_add_node(finding, input->origin->node);
        finding_mark_edge(finding, input);
        finding_help(finding, "pass every bit on, or give the logic a module and a node of its "
                              "own; --trace FILE.vcd writes the waveform");
        finding->severity = SEVERITY_WARNING;
    }
}

static const struct hwgate_edge *edge_of(struct comparison *c, const struct port *input)
{
    const struct port *origin = input->origin;
    const struct built_buffer *buffer = built_buffer(c->measurements, input);
    struct hwgate_edge edge = {.from = origin->node->name.text,
                               .from_port = origin->name,
                               .to = input->node->name.text,
                               .to_port = input->name,
                               .from_id = origin->node->position,
                               .to_id = input->node->position,
                               .depth = buffer ? buffer->capacity : 0};
    return arena_copy(c->arena, &edge, 1, sizeof edge);
}

static const struct hwgate_simulation *figures_of(struct comparison *c, const struct top_run *run,
                                                  const struct stream_state *states)
{
    struct arena *arena = c->arena;
    const struct reported *hang = facts_find(run->trial->facts, FACT_HANG),
                          *cycles = facts_find(run->trial->facts, FACT_CYCLES);
    LIST(const struct hwgate_simulated_edge *) edges = {0};
    LIST(const struct hwgate_simulated_fifo *) fifos = {0};
    EACH (watched, run->links) {
        const struct node *writer = watched->link->input->origin->node;
        struct hwgate_simulated_edge edge = {edge_of(c, watched->link->input),
                                             watched->reader < 0 ? HWGATE_UNKNOWN
                                                                 : states[watched->reader].peak,
                                             hang && is_full(states, watched)};
        PUSH(arena, edges, arena_copy(arena, &edge, 1, sizeof edge));
        const struct measured_node *measured =
            node_is_fifo(writer) ? measured_node(c->measurements, writer) : NULL;
        struct hwgate_simulated_fifo fifo = {
            writer->name.text, writer->position,
            measured && measured->paths.count ? measured->paths.items->accepts[0] : HWGATE_UNKNOWN,
            states[watched->writer].peak};
        if (node_is_fifo(writer))
            PUSH(arena, fifos, arena_copy(arena, &fifo, 1, sizeof fifo));
    }
    struct hwgate_simulation simulation = {
        .has_completed = !hang && cycles,
        .frames = (uint32_t)run->trial->design.frames,
        .cycles = hang     ? hang->cycle
                  : cycles ? figure_of(cycles, 1)
                           : 0,
        .cycles_per_frame = cycles && !hang ? figure_of(cycles, 0) : HWGATE_UNKNOWN,
        .edge_count = edges.count,
        .fifo_count = fifos.count,
        .edges = edges.items,
        .fifos = fifos.items};
    return hang || cycles ? arena_copy(arena, &simulation, 1, sizeof simulation) : NULL;
}

void top_run_settle(struct comparison *c, struct top_run *run)
{
    struct trial *trial = run->trial;
    run->obstacle = run->obstacle ? run->obstacle : trial_obstacle(c->arena, trial);
    if (run->obstacle || !facts_find(trial->facts, FACT_HANDSHAKE_DONE))
        return;
    c->measurements->top_level_ran = true;
    size_t kept = 0;
    EACH (entry, c->findings->unchecked)
        if ((*entry)->check != CHECK_WIRING || (*entry)->severity != SEVERITY_ERROR)
            c->findings->unchecked.items[kept++] = *entry;
    c->findings->unchecked.count = kept;
}

static bool has_standing_error(const struct findings *findings)
{
    EACH (finding, findings->list)
        if (finding_stands(findings, *finding))
            return true;
    return false;
}

const struct hwgate_simulation *conclude_top_run(struct comparison *c, struct top_run *run)
{
    const struct trial *trial = run->trial;
    bool is_explained = has_standing_error(c->findings);
    if (run->obstacle && run->is_asked_for && !is_explained)
        guard_fail(c->arena->guard, "%s: the top level %s", c->top->target.file->path,
                   run->obstacle);
    if (run->obstacle) {
        trial_unchecked(c, trial, CHECK_HANDSHAKE, run->obstacle);
        return NULL;
    }
    const struct stream_state *states = read_states(c->arena, trial);
    bool has_failed = !c->measurements->top_level_ran;
    if (has_failed && is_explained && !run->is_asked_for)
        trial_unchecked(c, trial, CHECK_HANDSHAKE,
                        "does not deliver its frames, which the errors may explain");
    else if (has_failed)
        locate_fault(c, run, states, report_fault(c, trial));
    else
        report_changed_data(c, run, states);
    if (facts_find(trial->facts, FACT_DEPENDS_ON_TIME))
        trial_unchecked(c, trial, CHECK_HANDSHAKE,
                        "gives data that depends on the time, so only its beats were counted");
    EACH (expectation, run->expectations)
        frames_compare(c, &expectation->frames, trial, expectation->stream);
    return figures_of(c, run, states);
}
