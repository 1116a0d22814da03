/* The graphs that are checked together: each has its own configuration, and they share waivers. */
#include "api/check.h"

#include <limits.h>
#include <stdio.h>

struct batch {
    const hwgate_options *given;
    hwgate_options *workspace; /* owns all that the run reads, and has its guard */
    struct map configured;     /* options, by the path of their configuration file */
    struct waiver_record waivers;
    struct check_request request; /* of the graph whose turn it is */
};

/* The caller's options may be shared between threads, so the file is applied to a copy. */
static const hwgate_options *configured_copy(struct batch *batch, const char *path)
{
    hwgate_options *workspace = batch->workspace, copy = *batch->given;
    copy.guard = workspace->guard;
    copy.arena = workspace->arena;
    copy.waiver_files_read = workspace->waiver_files_read;
    copy.rtl.capacity = copy.rtl.count; /* so that adding to it moves it */
    copy.inputs = (struct inputs){.paths = {.arena = &workspace->arena}};
    *workspace = copy;
    inputs_add_all(&workspace->inputs, &batch->given->inputs);
    configuration_apply(workspace, path);
    return arena_copy(&workspace->arena, workspace, 1, sizeof *workspace);
}

static void settle_request(void *context)
{
    struct batch *batch = context;
    const hwgate_options *options = batch->given;
    const char *graph = options->graph_path ? options->graph_path : batch->request.name;
    const char *path =
        options->finds_configuration ? configuration_find(&batch->workspace->arena, graph) : NULL;
    if (path) {
        if (!map_get(&batch->configured, path))
            map_add(&batch->configured, path, configured_copy(batch, path));
        options = map_get(&batch->configured, path);
    }
    waiver_record_include(&batch->waivers, &options->policy);
    batch->request.options = options;
    batch->request.judge = (struct judge){&options->policy, &batch->waivers, options->graph_path};
}

static hwgate_result *check_next(struct batch *batch)
{
    struct guard *guard = &batch->workspace->guard;
    if (guard_try(guard, settle_request, batch))
        return check_graph(&batch->request);
    return hwgate_result_of_trouble(batch->request.name, guard->message);
}

static void check_graphs(const char *const *names, size_t count, struct check_request request,
                         const hwgate_options *options, hwgate_result **results)
{
    static const hwgate_options defaults;
    struct batch batch = {options ? options : &defaults, hwgate_options_new()};
    if (batch.workspace)
        batch.configured.arena = batch.waivers.by_path.arena = &batch.workspace->arena;
    struct shared_rtl rtl = {0};
    bool in_trouble = false;
    request.rtl = &rtl;
    for (size_t i = 0; i < count; i++) {
        batch.request = request;
        batch.request.name = names[i];
        batch.request.reports_stale_waivers = i + 1 == count && !in_trouble;
        results[i] = batch.workspace ? check_next(&batch) : NULL;
        in_trouble |= hwgate_result_status(results[i]) == HWGATE_UNCHECKED;
    }
    arena_free(&rtl.arena);
    hwgate_options_free(batch.workspace);
}

hwgate_result *check_one(struct check_request request, const hwgate_options *options)
{
    hwgate_result *result;
    check_graphs(&request.name, 1, request, options, &result);
    return result;
}

void hwgate_check_files(const char *const *paths, size_t count, const hwgate_options *options,
                        hwgate_result **results)
{
    check_graphs(paths, count, (struct check_request){0}, options, results);
}

hwgate_result *hwgate_check_file(const char *path, const hwgate_options *options)
{
    hwgate_result *result;
    check_graphs(&path, 1, (struct check_request){0}, options, &result);
    return result;
}

hwgate_result *hwgate_check_memory(const char *name, const void *data, size_t size,
                                   const hwgate_options *options)
{
    hwgate_result *result;
    name = name ? name : "<memory>";
    check_graphs(&name, 1, (struct check_request){.content = &(struct bytes){data, size}}, options,
                 &result);
    return result;
}

hwgate_result *hwgate_check_top(const hwgate_options *options)
{
    hwgate_result *result;
    char name[PATH_MAX];
    snprintf(name, sizeof name, "%s (draft)",
             options && options->top_file ? options->top_file : "top");
    check_graphs(&(const char *){name}, 1,
                 (struct check_request){.content = &(struct bytes){0}, .drafts = true}, options,
                 &result);
    return result;
}

hwgate_result *hwgate_check_graph(const hwgate_graph *graph, const hwgate_options *options)
{
    static const struct bytes already_read;
    hwgate_result *result;
    struct check_request request = {.content = graph->is_from_memory ? &already_read : NULL,
                                    .loaded = graph};
    check_graphs(&graph->name, 1, request, options, &result);
    return result;
}
