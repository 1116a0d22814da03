/* A check from end to end: read, rules, flow, cross-check. */
#include <stdio.h>
#include <stdlib.h>

#include "api/flow.h"
#include "api/options.h"
#include "base/file.h"
#include "flow/flow.h"
#include "read/read.h"
#include "report/result.h"
#include "rules/rules.h"

/* The graphs that are checked together. */
struct run {
    const hwgate_options *options;
    struct waiver_record waivers;
    bool in_trouble;
};

struct check {
    hwgate_result *result;
    const hwgate_options *options;
    const char *name;
    const struct bytes *content; /* NULL to read the file */
    struct findings findings;
    struct judge judge;
    size_t rtl_checked_in_part;
    bool is_loaded, reports_stale_waivers;
};

static void run_cross_check(struct check *check, const struct graph *graph)
{
    const hwgate_options *options = check->options;
    struct cross_check_request request = {options_verilator(options), options->rtl.items,
                                          options->rtl.count, options->top_file,
                                          &check->result->inputs};

    struct cross_check_counts counts = cross_check(&check->findings, graph, &request);
    struct hwgate_summary *summary = &check->result->summary;
    check->rtl_checked_in_part = counts.nodes_in_part;
    summary->rtl_checked = counts.nodes;
    summary->rtl_skipped -= counts.nodes;
    summary->unchecked_edges -= counts.edges_by_port < summary->unchecked_edges
                                    ? counts.edges_by_port
                                    : summary->unchecked_edges;
}

static void note_inputs(const struct check *check)
{
    const hwgate_options *options = check->options;
    const char *paths[] = {check->content ? NULL : check->name, options->folding_file,
                           options->top_file};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && !str_equal(paths[i], "-"))
            inputs_note(&check->result->inputs, paths[i]);
    inputs_add_all(&check->result->inputs, &options->inputs);
}

static bool allows_flow(const struct check *check)
{
    EACH (finding, check->findings.list)
        if ((*finding)->severity == SEVERITY_ERROR &&
            !(flow_is_spared_by((*finding)->rule) && judge_accepts(&check->judge, *finding)))
            return false;
    return check->findings.passes & PASS_HARDWARE;
}

static bool accepts(const void *judge, const struct finding *finding)
{
    return judge_accepts(judge, finding);
}

static void run_check(void *context)
{
    struct check *check = context;
    const hwgate_options *options = check->options;
    struct arena *arena = &check->result->arena;
    struct hwgate_summary *summary = &check->result->summary;
    bool is_input = !check->content && str_equal(check->name, "-");
    summary->file = is_input ? "<stdin>" : str_format(arena, "%s", check->name);
    check->judge.graph_path = waivers_graph_path(arena, summary->file);
    if (options->verilator.cancelled && *options->verilator.cancelled)
        guard_fail(arena->guard, "interrupted");
    note_inputs(check);

    struct bytes content =
        check->content ? (struct bytes){str_copy(arena, check->content->data, check->content->size),
                                        check->content->size}
                       : file_read(arena, check->name);
    findings_init(&check->findings, arena, options->passes ? options->passes : PASS_ALL);
    check->findings.policy.accepts = accepts;
    check->findings.policy.context = &check->judge;
    check->findings.sources.first_is_on_disk =
        !check->content && !is_input && file_is_regular(check->name);
    struct graph *graph =
        read_graph(&check->findings, summary->file, content, options->folding_file);
    struct unchecked unchecked = rules_run(&check->findings, graph, options->profiles);

    summary->nodes = graph->model->node_count;
    summary->unchecked_nodes = unchecked.nodes;
    summary->inferred_nodes = unchecked.inferred_nodes;
    summary->unchecked_edges = unchecked.edges;
    EACH (each, graph->model->graphs) {
        summary->edges += (*each)->edge_count;
        summary->has_hardware |= (*each)->has_hardware;
        EACH_NODE (node, *each)
            summary->rtl_skipped += node_is_hardware(node);
    }
    check->is_loaded = true;
    check->result->graph = graph;
    check->result->allows_flow = allows_flow(check);
    run_flow_tasks(check->result, &check->findings, graph, options);

    if (options->skips_cross_check || !(check->findings.passes & PASS_HARDWARE)) {
        if (options->top_file)
            guard_fail(arena->guard, "%s: a top level needs the hardware pass and the cross-check",
                       options->top_file);
        return;
    }
    if (!graph->has_hardware && options->top_file)
        guard_fail(arena->guard, "%s: has no hardware metadata to hold %s against", summary->file,
                   options->top_file);
    run_cross_check(check, graph);
}

/* A set of enum pass and enum need, for a check that has run to its end. */
static unsigned work_done(const struct check *check)
{
    const hwgate_options *options = check->options;
    return check->findings.passes | options->profiles * NEEDS_MASE_2023 |
           (options->folding_file ? NEEDS_FOLDING : 0U) |
           (check->result->allows_flow && !options->skips_deadlocks ? NEEDS_FLOW : 0U) |
           (check->result->simulation ? NEEDS_SIMULATION : 0U) |
           (options->skips_cross_check ? 0U : NEEDS_RTL) | (options->top_file ? NEEDS_TOP : 0U);
}

/* Figures need a sound graph, and their absence must not pass for success. */
static void insist_on_figures(const struct check *check)
{
    hwgate_result *result = check->result;
    if ((check->options->sizes_fifos || check->options->simulates) && !result->sizing &&
        !result->simulation && hwgate_result_status(result) == HWGATE_PASSED)
        guard_fail(&result->guard,
                   "%s: has errors that leave its streams in doubt, though they are accepted",
                   result->summary.file);
}

/* If the errors that held off some of a node's checks are accepted, the pass must not claim them.
 */
static void own_up_to_partial_checks(const struct check *check)
{
    struct hwgate_summary *summary = &check->result->summary;
    if (summary->errors == 0) {
        summary->rtl_checked -= check->rtl_checked_in_part;
        summary->rtl_skipped += check->rtl_checked_in_part;
    }
}

static void publish(void *context)
{
    struct check *check = context;
    judge_findings(&check->judge, &check->findings, &check->result->summary);
    judge_note_rules_run(&check->judge, work_done(check));
    if (check->reports_stale_waivers && !check->result->in_trouble)
        judge_report_stale(&check->judge, &check->findings);
    result_publish(check->result, &check->findings);
    own_up_to_partial_checks(check);
    insist_on_figures(check);
}

static hwgate_result *check_graph(const struct run *run, const char *name,
                                  const struct bytes *content, bool is_last)
{
    hwgate_result *result = calloc(1, sizeof *result);
    if (!result)
        return NULL;
    result->arena.guard = &result->guard;
    result->inputs.paths.arena = &result->arena;
    result->summary.file = "";

    struct check check = {.result = result,
                          .options = run->options,
                          .name = name,
                          .content = content,
                          .judge = {.policy = &run->options->policy, .record = run->waivers},
                          .reports_stale_waivers = is_last && !run->in_trouble};
    result->in_trouble = !guard_try(&result->guard, run_check, &check);
    if (check.is_loaded && !guard_try(&result->guard, publish, &check))
        result->in_trouble = true;
    if (result->in_trouble && guard_ran_out_of_memory(&result->guard))
        snprintf(result->guard.message, sizeof result->guard.message, "%s: out of memory", name);
    return result;
}

static void check_graphs(const char *const *names, const struct bytes *content, size_t count,
                         const hwgate_options *options, hwgate_result **results)
{
    static const hwgate_options defaults;
    struct run run = {options ? options : &defaults};
    size_t waiver_count = run.options->policy.waivers.list.count;
    bool *marks = calloc(2 * waiver_count + 1, sizeof *marks);
    if (marks)
        run.waivers = (struct waiver_record){marks, marks + waiver_count};
    for (size_t i = 0; i < count; i++) {
        results[i] = marks ? check_graph(&run, names[i], content, i + 1 == count) : NULL;
        run.in_trouble |= hwgate_result_status(results[i]) == HWGATE_UNCHECKED;
    }
    free(marks);
}

void hwgate_check_files(const char *const *paths, size_t count, const hwgate_options *options,
                        hwgate_result **results)
{
    check_graphs(paths, NULL, count, options, results);
}

hwgate_result *hwgate_check_file(const char *path, const hwgate_options *options)
{
    hwgate_result *result;
    check_graphs(&path, NULL, 1, options, &result);
    return result;
}

hwgate_result *hwgate_check_memory(const char *name, const void *data, size_t size,
                                   const hwgate_options *options)
{
    hwgate_result *result;
    name = name ? name : "<memory>";
    check_graphs(&name, &(struct bytes){data, size}, 1, options, &result);
    return result;
}
