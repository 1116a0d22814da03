/* A check from end to end: read, rules, flow, cross-check. */
#include <stdlib.h>

#include "api/flow.h"
#include "api/options.h"
#include "base/file.h"
#include "read/read.h"
#include "report/result.h"
#include "rules/rules.h"

struct check {
    hwgate_result *result;
    const hwgate_options *options;
    const char *name;
    const struct bytes *content; /* NULL to read the file */
    struct findings findings;
    bool is_loaded;
};

static void run_cross_check(struct check *check, const struct graph *graph)
{
    const hwgate_options *options = check->options;
    struct cross_check_request request = {options_verilator(options), options->rtl.items,
                                          options->rtl.count, options->top_file};

    struct cross_check_counts counts = cross_check(&check->findings, graph, &request);
    struct hwgate_summary *summary = &check->result->summary;
    summary->rtl_checked = counts.nodes;
    summary->rtl_skipped -= counts.nodes;
    summary->unchecked_edges -= counts.edges_by_port < summary->unchecked_edges
                                    ? counts.edges_by_port
                                    : summary->unchecked_edges;
}

static void run_check(void *context)
{
    struct check *check = context;
    const hwgate_options *options = check->options;
    struct arena *arena = &check->result->arena;
    struct hwgate_summary *summary = &check->result->summary;
    bool is_input = !check->content && str_equal(check->name, "-");
    summary->file = is_input ? "<stdin>" : str_format(arena, "%s", check->name);

    struct bytes content =
        check->content ? (struct bytes){str_copy(arena, check->content->data, check->content->size),
                                        check->content->size}
                       : file_read(arena, check->name);
    findings_init(&check->findings, arena, options->passes ? options->passes : PASS_ALL);
    struct graph *graph =
        read_graph(&check->findings, summary->file, content, options->folding_file);
    struct unchecked unchecked = rules_run(&check->findings, graph, options->profiles);

    summary->nodes = graph->model->node_count;
    summary->unchecked_nodes = unchecked.nodes;
    summary->unchecked_edges = unchecked.edges;
    EACH (each, graph->model->graphs) {
        summary->edges += (*each)->edge_count;
        summary->has_hardware |= (*each)->has_hardware;
        EACH_NODE (node, *each)
            summary->rtl_skipped += node_is_hardware(node);
    }
    check->is_loaded = true;
    check->result->graph = graph;
    check->result->allows_flow =
        (check->findings.passes & PASS_HARDWARE) && !findings_have_errors(&check->findings);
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

static void publish(void *context)
{
    struct check *check = context;
    result_publish(check->result, &check->findings);
}

static hwgate_result *check_graph(const char *name, const struct bytes *content,
                                  const hwgate_options *options)
{
    static const hwgate_options defaults;
    hwgate_result *result = calloc(1, sizeof *result);
    if (!result)
        return NULL;
    result->arena.guard = &result->guard;
    result->summary.file = "";

    struct check check = {.result = result,
                          .options = options ? options : &defaults,
                          .name = name,
                          .content = content};
    result->in_trouble = !guard_try(&result->guard, run_check, &check);
    if (check.is_loaded && !guard_try(&result->guard, publish, &check))
        result->in_trouble = true;
    return result;
}

hwgate_result *hwgate_check_file(const char *path, const hwgate_options *options)
{
    return check_graph(path, NULL, options);
}

hwgate_result *hwgate_check_memory(const char *name, const void *data, size_t size,
                                   const hwgate_options *options)
{
    return check_graph(name ? name : "<memory>", &(struct bytes){data, size}, options);
}
