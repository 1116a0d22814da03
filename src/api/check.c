/* A check from end to end: read, rules, flow, cross-check. */
#include "api/check.h"

#include <stdio.h>

#include "api/draft.h"
#include "api/flow.h"
#include "api/skipped.h"
#include "diag/result.h"
#include "dialects/table.h"
#include "fix/settings.h"
#include "infer/derive.h"
#include "ir/copy.h"
#include "ir/measurements.h"
#include "rules/rules.h"

struct check {
    hwgate_result *result;
    const hwgate_options *options;
    const char *name;
    const struct bytes *content; /* NULL to read the file */
    const hwgate_graph *loaded;
    struct shared_rtl *rtl;
    const struct bytes *folding;
    struct memo *memo;
    bool is_trial;
    struct findings findings;
    struct run run;
    struct judge judge;
    bool drafts, is_loaded, reports_stale_waivers;
};

/* Graphs with different configuration files may name different RTL. */
static struct rtl_sources *sources_for(const struct check *check)
{
    const hwgate_options *options = check->options;
    struct shared_rtl *rtl = check->rtl;
    struct text inputs = {.arena = &check->result->arena};
    EACH (input, options->rtl)
        text_addf(&inputs, "%d %zu %s %s\n", input->kind, strlen(input->text), input->text,
                  input->working_folder ? input->working_folder : "");
    if (!str_equal(rtl->inputs, text_string(&inputs))) {
        arena_free(&rtl->arena);
        *rtl = (struct shared_rtl){0};
    }
    rtl->arena.guard = &check->result->guard;
    if (!rtl->sources) {
        rtl->sources = rtl_sources_read(&rtl->arena, options->rtl.items, options->rtl.count);
        rtl->inputs = str_format(&rtl->arena, "%s", text_string(&inputs));
    }
    return rtl->sources;
}

static struct comparison *run_cross_check(struct check *check, const struct graph *graph)
{
    const hwgate_options *options = check->options;
    struct cross_check_request request = {options_verilator(options), sources_for(check),
                                          options->top_file, &check->result->inputs};

    struct comparison *comparison = cross_check(&check->run, graph, &request);
    check->result->summary.rtl_checked += comparison->nodes_checked;
    if (graph->has_hardware)
        check->findings.checks_run |= CHECK_BIT(CHECK_RTL);
    if (options->top_file)
        check->findings.checks_run |= CHECK_BIT(CHECK_WIRING) | CHECK_BIT(CHECK_CLOCKS);
    return comparison;
}

/* It needs no tool, so --no-rtl leaves it on. A run for figures alone has no use for it. */
static void check_generated_code(struct check *check, const struct model *model)
{
    const hwgate_options *options = check->options;
    if (options->sizes_fifos || options->simulates)
        return;
    if (model->dialect->check_generated && check->findings.passes & PASS_HARDWARE)
        check->result->summary.rtl_checked += model->dialect->check_generated(
            &check->run, model, options->generated_folder, &check->result->inputs);
    else if (options->generated_folder)
        guard_fail(&check->result->guard,
                   "%s: generated code needs the hardware pass, and a model with FINN's layers",
                   options->generated_folder);
}

static void note_inputs(const struct check *check)
{
    const hwgate_options *options = check->options;
    const char *paths[] = {options->folding_file, options->top_file};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        if (paths[i] && !str_equal(paths[i], "-"))
            inputs_note(&check->result->inputs, paths[i]);
    inputs_add_all(&check->result->inputs, &options->inputs);
}

static bool accepts(const void *judge, const struct finding *finding)
{
    return judge_accepts(judge, finding);
}

static struct model *model_to_check(struct check *check)
{
    const hwgate_graph *loaded = check->loaded;
    if (check->drafts) {
        const char *draft = draft_graph(&check->result->arena, check->options, sources_for(check),
                                        &check->result->inputs);
        return load_model(&check->findings, check->name, &(struct bytes){draft, strlen(draft)},
                          NULL);
    }
    if (!loaded)
        return load_model(&check->findings, check->name, check->content, &check->result->inputs);
    inputs_add_all(&check->result->inputs, &loaded->inputs);
    findings_import(&check->findings, &loaded->findings);
    return model_copy(&check->result->arena, loaded->model);
}

static bool has_ranges(const struct model *model)
{
    EACH (graph, model->graphs)
        EACH_NODE (node, *graph)
            if (node->ranges)
                return true;
    return false;
}

static void run_check(void *context)
{
    struct check *check = context;
    const hwgate_options *options = check->options;
    struct arena *arena = &check->result->arena;
    struct hwgate_summary *summary = &check->result->summary;
    summary->file = str_format(arena, "%s", name_shown(check->name, check->content));
    if (options->configuration)
        summary->configuration = str_format(arena, "%s", options->configuration);
    judge_set_graph(&check->judge, arena, check->name);
    if (options->verilator.cancelled && *options->verilator.cancelled)
        guard_fail(arena->guard, "interrupted");

    findings_init(&check->findings, arena, options_passes(options));
    check->findings.policy.accepts = accepts;
    check->findings.policy.context = &check->judge;
    check->run = (struct run){arena,
                              &check->findings,
                              doubts_new(&check->findings, NULL),
                              options->profiles,
                              measurements_new(arena),
                              check->memo};
    struct model *stated = model_to_check(check);
    stated->target = options->target;
    note_inputs(check);
    if (options->folding_file)
        edit_by_folding(&check->findings, stated, options->folding_file, check->folding);
    for (size_t i = options->input_ranges.count; i-- > 0;) /* so a flag beats the configuration */
        edit_input_range(&check->findings, stated, &options->input_ranges.items[i]);
    const struct model *model = derive_model(&check->run, all_dialects, stated);
    const struct graph *graph = model->graphs.items[0];
    if (options->folding_file)
        check->result->folding_file = str_format(arena, "%s", options->folding_file);
    check->result->target_cycles = options_target_cycles(arena->guard, options);
    if (!options->only_derives)
        rules_run(&check->run, all_dialects, model);

    summary->nodes = graph->model->node_count;
    summary->inferred_nodes = model->inferred_nodes;
    EACH (each, graph->model->graphs) {
        summary->edges += (*each)->edge_count;
        summary->has_hardware |= (*each)->has_hardware;
    }
    if (check->findings.passes & PASS_COMMON)
        check->findings.checks_run |= CHECK_BIT(CHECK_SHAPES);
    if (check->findings.passes & PASS_HARDWARE && summary->has_hardware)
        check->findings.checks_run |=
            CHECK_BIT(CHECK_LANES) | (has_ranges(model) ? CHECK_BIT(CHECK_RANGES) : 0U);
    check->is_loaded = true;
    check->result->graph = graph;
    if (check->is_trial) {
        if (!options->only_derives)
            run_flow_tasks(check->result, &check->run, graph, options, NULL);
        return;
    }
    check_generated_code(check, model);

    bool cross_checks = options_cross_check(options);
    if (options->top_file && !cross_checks)
        guard_fail(arena->guard, "%s: a top level needs the hardware pass and the cross-check",
                   options->top_file);
    if (options->top_file && !graph->has_hardware)
        guard_fail(arena->guard, "%s: has no hardware metadata to hold %s against", summary->file,
                   options->top_file);
    run_flow_tasks(check->result, &check->run, graph, options,
                   cross_checks ? run_cross_check(check, graph) : NULL);
}

/* A set of enum pass and enum need, for a check that has run to its end. */
static unsigned work_done(const struct check *check)
{
    const hwgate_options *options = check->options;
    return check->findings.passes | options->profiles * NEEDS_MASE_2023 |
           (options->folding_file ? NEEDS_FOLDING : 0U) |
           (check->result->allows_flow && !options->skips_deadlocks ? NEEDS_FLOW : 0U) |
           (check->result->simulation ? NEEDS_SIMULATION : 0U) |
           (options_measure(options) ? NEEDS_MEASUREMENT : 0U) |
           (options_cross_check(options) ? NEEDS_RTL : 0U) | (options->top_file ? NEEDS_TOP : 0U);
}

static void publish(void *context)
{
    struct check *check = context;
    if (!check->result->in_trouble) {
        doubts_close(check->run.doubts);
        list_skipped_checks(&check->findings, check->result->graph, check->options);
        /* What a draft does not know was never given, so it misleads nobody. */
        if (check->result->graph->model->is_draft)
            EACH (entry, check->findings.unchecked)
                (*entry)->severity = SEVERITY_NOTE;
        judge_unchecked(&check->judge, &check->findings);
    }
    judge_findings(&check->judge, &check->findings, check->result);
    judge_note_rules_run(&check->judge, work_done(check));
    if (check->reports_stale_waivers && !check->result->in_trouble)
        judge_report_stale(&check->judge, &check->findings);
    result_publish(check->result, &check->findings);
}

hwgate_result *check_graph(const struct check_request *request)
{
    hwgate_result *result = result_new();
    if (!result)
        return NULL;
    struct shared_rtl own_rtl = {0};
    struct check check = {.result = result,
                          .rtl = request->rtl ? request->rtl : &own_rtl,
                          .options = request->options,
                          .name = request->name,
                          .content = request->content,
                          .loaded = request->loaded,
                          .folding = request->folding,
                          .is_trial = request->is_trial,
                          .drafts = request->drafts,
                          .judge = request->judge,
                          .reports_stale_waivers =
                              request->reports_stale_waivers && !request->is_trial};
    check.memo = request->loaded ? memo_take(request->loaded->memo, &result->guard) : NULL;
    result->in_trouble = !guard_try(&result->guard, run_check, &check);
    memo_give_back(check.memo);
    if (check.is_loaded && !guard_try(&result->guard, publish, &check))
        result->in_trouble = true;
    /* Trouble may have left the sources half read. */
    if (result->in_trouble || !request->rtl) {
        arena_free(&check.rtl->arena);
        *check.rtl = (struct shared_rtl){0};
    }
    if (result->in_trouble && guard_ran_out_of_memory(&result->guard))
        snprintf(result->guard.message, sizeof result->guard.message, "%s: out of memory",
                 request->name);
    return result;
}
