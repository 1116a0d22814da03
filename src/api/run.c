/* The graphs that are checked together: each has its own configuration, and they share waivers. */
#include "api/check.h"

struct run {
    const hwgate_options *given;
    hwgate_options *workspace; /* owns all that the run reads, and has its guard */
    struct map configured;     /* options, by the path of their configuration file */
    struct waiver_record waivers;
    struct check_request request; /* of the graph whose turn it is */
};

/* The caller's options may be shared between threads, so the file is applied to a copy. */
static const hwgate_options *configured_copy(struct run *run, const char *path)
{
    hwgate_options *workspace = run->workspace, copy = *run->given;
    copy.guard = workspace->guard;
    copy.arena = workspace->arena;
    copy.waiver_files_read = workspace->waiver_files_read;
    copy.rtl.capacity = copy.rtl.count; /* so that adding to it moves it */
    copy.inputs = (struct inputs){.paths = {.arena = &workspace->arena}};
    *workspace = copy;
    inputs_add_all(&workspace->inputs, &run->given->inputs);
    configuration_apply(workspace, path);
    return arena_copy(&workspace->arena, workspace, 1, sizeof *workspace);
}

static void settle_request(void *context)
{
    struct run *run = context;
    const hwgate_options *options = run->given;
    const char *graph = options->graph_path ? options->graph_path : run->request.name;
    const char *path =
        options->finds_configuration ? configuration_find(&run->workspace->arena, graph) : NULL;
    if (path) {
        if (!map_get(&run->configured, path))
            map_add(&run->configured, path, configured_copy(run, path));
        options = map_get(&run->configured, path);
    }
    waiver_record_include(&run->waivers, &options->policy);
    run->request.options = options;
    run->request.judge = (struct judge){&options->policy, &run->waivers, options->graph_path};
}

struct refusal {
    hwgate_result *result;
    const char *graph, *cause;
};

static void refuse(void *context)
{
    const struct refusal *refusal = context;
    hwgate_result *result = refusal->result;
    result->summary.file = str_format(&result->arena, "%s", refusal->graph);
    guard_fail(&result->guard, "%s", refusal->cause);
}

static hwgate_result *check_next(struct run *run)
{
    struct guard *guard = &run->workspace->guard;
    if (guard_try(guard, settle_request, run))
        return check_graph(&run->request);
    hwgate_result *result = result_new();
    if (result)
        result->in_trouble = !guard_try(
            &result->guard, refuse, &(struct refusal){result, run->request.name, guard->message});
    return result;
}

static void check_graphs(const char *const *names, const struct bytes *content, size_t count,
                         const hwgate_options *options, hwgate_result **results)
{
    static const hwgate_options defaults;
    struct run run = {options ? options : &defaults, hwgate_options_new()};
    if (run.workspace)
        run.configured.arena = run.waivers.by_path.arena = &run.workspace->arena;
    bool in_trouble = false;
    for (size_t i = 0; i < count; i++) {
        run.request =
            (struct check_request){.name = names[i],
                                   .content = content,
                                   .reports_stale_waivers = i + 1 == count && !in_trouble};
        results[i] = run.workspace ? check_next(&run) : NULL;
        in_trouble |= hwgate_result_status(results[i]) == HWGATE_UNCHECKED;
    }
    hwgate_options_free(run.workspace);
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
