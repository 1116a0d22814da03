#include "sim/measure/measure.h"

#include "ir/measurements.h"
#include "sim/bench/run.h"
#include "sim/measure/top_run.h"

struct link_trials {
    const struct top_link *link;
    struct trial **trials; /* by buffer; NULL for one with no source */
};

struct session {
    struct comparison *c;
    LIST(struct trial *) all, of_nodes;
    LIST(struct link_trials) of_links;
    bool *is_faulty;   /* by position in the file: an error that stands names the node */
    bool *starts_loop; /* by id */
};

static void note_faulty_nodes(struct session *s)
{
    const struct findings *findings = s->c->findings;
    s->is_faulty = NEW_ARRAY(s->c->arena, bool, s->c->graph->model->node_count);
    EACH (finding, findings->list)
        EACH (subject, (*finding)->subjects)
            if (subject->id < s->c->graph->model->node_count && finding_stands(findings, *finding))
                s->is_faulty[subject->id] = true;
}

/* The beats that wait in a loop after reset may be this node's own, on top of its frames. */
static void note_loop_starts(struct session *s)
{
    s->starts_loop = NEW_ARRAY(s->c->arena, bool, s->c->graph->nodes.count);
    EACH_NODE (node, s->c->graph)
        EACH_INPUT (input, node)
            if (port_closes_loop(input) && input->origin)
                s->starts_loop[input->origin->node->id] = s->starts_loop[node->id] = true;
}

static void add_node(struct session *s, const struct node *node)
{
    struct comparison *c = s->c;
    const struct probe_instance *instance = c->instances[node->id];
    if (!instance || !instance->module || instance->file->is_stub) {
        UNCHECKED(c, CHECK_HANDSHAKE, node, node->hardware.module.loc, "there is no RTL to run");
    } else if (instance->has_only_ports) {
        UNCHECKED(c, CHECK_HANDSHAKE, node, node->hardware.module.loc,
                  "a module that has only ports cannot be run");
    } else if (s->is_faulty[node->position] || instance->error) {
        UNCHECKED(c, CHECK_HANDSHAKE, node, node->hardware.module.loc,
                  "a module is not run until its node's errors are mended");
    } else {
        struct trial *trial = trial_of_node(c, node);
        if (trial) {
            if (s->starts_loop[node->id])
                trial->caveat = "may hold the initial beats of a loop";
            PUSH(c->arena, s->of_nodes, trial);
            PUSH(c->arena, s->all, trial);
        }
    }
}

static void add_buffers(struct session *s, const struct top_link *link)
{
    struct arena *arena = s->c->arena;
    struct link_trials added = {link, NEW_ARRAY(arena, struct trial *, link->buffers.count)};
    for (size_t i = 0; i < link->buffers.count; i++) {
        const struct top_buffer *buffer = &link->buffers.items[i];
        if (buffer->in->owner->is_opaque) {
            UNCHECKED(s->c, CHECK_HANDSHAKE, link->input->node, link->input->from.loc,
                      "there is no RTL to run");
            continue;
        }
        added.trials[i] = trial_of_buffer(s->c, link, buffer);
        if (port_closes_loop(link->input))
            added.trials[i]->caveat = "may hold the initial beats of a loop";
        PUSH(arena, s->all, added.trials[i]);
    }
    PUSH(arena, s->of_links, added);
}

static const char *why_no_tables(struct arena *arena, const struct trial *trial)
{
    if (facts_find(trial->facts, FACT_TABLES_DONE))
        return NULL;
    EACH (stream, trial->design.streams)
        if (!stream->planned.has_ready)
            return "has a stream with no ready, so its schedule was not measured";
    if (facts_find(trial->facts, FACT_DEPENDS_ON_CONTROL))
        return "has a timing that its control pins change; give their values under 'tied'";
    return trial->design.knows_frames
               ? str_format(arena, "was not measured within the bound of %" PRId64 " s",
                            trial->design.seconds)
               : "has frames whose length is not known, so its schedule was not measured";
}

static void record_schedule(struct comparison *c, const struct trial *trial)
{
    struct measured_node *measured = measurements_add_node(c->measurements, trial->nodes.items[0]);
    const struct bench_stream *streams = trial->design.streams.items;
    struct measured_path *path = NULL;
    EACH (fact, trial->facts) {
        if (fact->kind == FACT_CYCLES) {
            /* The real value of a control pin may slow it down, as a rate limiter's does. */
            measured->cycles =
                larger_of(figure_of(fact, 0), trial->control_pin ? trial->design.stated_cycles : 0);
        } else if (fact->kind == FACT_PATH) {
            const struct bench_stream *input = &streams[fact->stream],
                                      *output = &streams[figure_of(fact, 0)];
            PUSH(c->arena, measured->paths,
                 (struct measured_path){input->port, output->port, input->planned.beats,
                                        output->planned.beats, .gives_alone = figure_of(fact, 2),
                                        .latency = figure_of(fact, 1),
                                        .first_beat_cycle = figure_of(fact, 3)});
            path = &measured->paths.items[measured->paths.count - 1];
        } else if (path && fact->kind >= FACT_NEEDS && fact->kind <= FACT_ACCEPTS_STARVED) {
            *(fact->kind == FACT_NEEDS     ? &path->needs
              : fact->kind == FACT_ACCEPTS ? &path->accepts
                                           : &path->accepts_starved) = fact->figures.items;
        }
    }
}

/* Logic may fail a check before its reset. What runs once, at time 0, fails for the parameters. */
static const struct element *initial_check_at(struct arena *arena,
                                              const struct probe_instance *instance,
                                              const struct reported *stop)
{
    struct elements modules = modules_from(arena, instance->netlist, instance->module);
    EACH (module, modules) {
        for (const struct element *at = (*module)->first; at;
             at = element_after(at, *module, true)) {
            struct rtl_place place = netlist_place(instance->netlist, at);
            if (!element_is(at, "stop") || place.line != figure_of(stop, 0) ||
                !str_equal(stop->text, place.file))
                continue;
            for (const struct element *around = at; around; around = around->parent)
                if (element_is_any(around, "initial"))
                    return at;
        }
    }
    return NULL;
}

static bool report_initial_check(struct comparison *c, const struct trial *trial)
{
    const struct probe_instance *instance = c->instances[trial->nodes.items[0]->id];
    EACH (fact, trial->facts) {
        const struct element *check =
            fact->kind == FACT_CHECK_FAILED ? initial_check_at(c->arena, instance, fact) : NULL;
        if (!check)
            continue;
        struct finding *finding = trial_report(c, trial, RULE_RTL_ASSERTION,
                                               "a check fails in %s at time 0", trial->title);
        note_rtl(c, finding, netlist_place(instance->netlist, check), "the check is here");
        finding_help(finding, "the module does not work with these parameters");
        trial_unchecked(c, trial, CHECK_HANDSHAKE, "was not run past its first fault");
        return true;
    }
    return false;
}

static void judge_node(struct comparison *c, struct trial *trial)
{
    if (report_initial_check(c, trial) || !judge_module(c, trial))
        return;
    if (c->instances[trial->nodes.items[0]->id]->has_black_box)
        trial_unchecked(c, trial, CHECK_HANDSHAKE,
                        "has a black box inside, so only its beats were counted");
    const char *obstacle = why_no_tables(c->arena, trial);
    if (obstacle)
        trial_unchecked(c, trial, CHECK_SCHEDULE, obstacle);
    else if (!facts_find(trial->facts, FACT_NEVER_TAKEN))
        record_schedule(c, trial);
}

static void judge_link(struct comparison *c, const struct link_trials *buffers)
{
    int64_t capacity = 0, latency = 0;
    for (size_t i = 0; i < buffers->link->buffers.count; i++) {
        struct trial *trial = buffers->trials[i];
        const struct reported *measured =
            trial && judge_module(c, trial) ? facts_find(trial->facts, FACT_CAPACITY) : NULL;
        capacity = count_add(capacity, measured ? figure_of(measured, 0) : UNKNOWN);
        latency += measured ? figure_of(measured, 1) : 0;
    }
    if (capacity == UNKNOWN)
        return;
    struct built_buffer *built = measurements_add_buffer(c->measurements, buffers->link->input);
    *built = (struct built_buffer){capacity, latency, true, built->name, built->loc};
}

static void run_trials(struct comparison *c, struct trial *const *trials, size_t count)
{
    LIST(struct bench_job *) jobs = {0};
    for (size_t i = 0; i < count; i++) {
        wrap_design(c->arena, &trials[i]->design, false);
        PUSH(c->arena, jobs, &trials[i]->design.job);
    }
    bench_run(c->build, jobs.items, jobs.count);
    for (size_t i = 0; i < count; i++)
        trials[i]->facts = facts_read(c->arena, trials[i]->design.job.report);
}

static void write_waveform(struct session *s, struct node_file trace)
{
    struct arena *arena = s->c->arena;
    LIST(const char *) names = {0};
    EACH (trial, s->all) {
        if (str_equal((*trial)->name, trace.node)) {
            struct bench_design design = (*trial)->design;
            wrap_design(arena, &design, true);
            bench_trace(s->c->build, &design.job, trace.path);
            return;
        }
        if ((*trial)->name)
            PUSH(arena, names, (*trial)->name);
    }
    bool has_any = names.count;
    PUSH(arena, names, NULL);
    guard_fail(arena->guard, "%s: there is no waveform, since %s was not run%s%s", trace.path,
               trace.node ? str_format(arena, "'%s'", trace.node) : "a top level",
               has_any ? "; --trace NODE=FILE takes " : "",
               has_any ? str_alternatives(arena, names.items) : "");
}

/* Verilator may refuse a name inside the top level, which is only there to explain a hang. */
static struct top_run *without_watches(struct comparison *c, const struct measure_request *request,
                                       struct top_run *run)
{
    if (!str_after(run->trial->design.job.refusal, "cannot be built by"))
        return run;
    struct top_run *plain = top_run_prepare(c, request, false);
    run_trials(c, &plain->trial, 1);
    *run->trial = *plain->trial;
    plain->trial = run->trial;
    return plain;
}

struct top_run *measure_design(struct comparison *c, const struct measure_request *request)
{
    struct session s = {c};
    if (c->graph->model->is_draft && !request->frames) {
        UNCHECKED(c, CHECK_HANDSHAKE, NULL, (struct loc){0},
                  "a draft does not say what frames to send, so nothing was run");
        return NULL;
    }
    note_faulty_nodes(&s);
    note_loop_starts(&s);
    EACH_NODE (node, c->graph)
        if (request->measures_modules && node_is_hardware(node))
            add_node(&s, node);
    if (request->measures_modules && c->top)
        EACH (link, c->top->links)
            if ((*link)->input && (*link)->reader && (*link)->buffers.count)
                add_buffers(&s, *link);
    struct top_run *run = c->top ? top_run_prepare(c, request, true) : NULL;
    if (run && !run->obstacle)
        PUSH(c->arena, s.all, run->trial);

    run_trials(c, s.all.items, s.all.count);
    EACH (trial, s.of_nodes)
        judge_node(c, *trial);
    EACH (buffers, s.of_links)
        judge_link(c, buffers);
    if (run) {
        run = without_watches(c, request, run);
        top_run_settle(c, run);
    }
    EACH (trace, request->traces)
        write_waveform(&s, *trace);
    return run;
}
