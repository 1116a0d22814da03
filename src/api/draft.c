#include "api/draft.h"

#include "api/guarded.h"
#include "write/draft.h"

const char *draft_graph(struct arena *arena, const hwgate_options *options,
                        struct rtl_sources *sources, struct inputs *inputs)
{
    if (!options->top_file)
        guard_fail(arena->guard, "a graph is drafted from a top level, and none was given");
    struct verilator verilator = options_verilator(options);
    verilator.arena = arena;
    struct draft draft = draft_top(rtl_build_new(&verilator, sources, inputs), options->top_file);
    return draft_to_native(arena, &draft);
}

struct drafting {
    const hwgate_options *options;
    char *yaml;
};

static void run_drafting(struct arena *arena, void *context)
{
    struct drafting *drafting = context;
    const hwgate_options *options = drafting->options;
    struct inputs inputs = {.paths = {.arena = arena}};
    drafting->yaml = strdup(draft_graph(
        arena, options, rtl_sources_read(arena, options->rtl.items, options->rtl.count), &inputs));
}

char *hwgate_draft(const hwgate_options *options, char **trouble)
{
    static const hwgate_options defaults;
    struct drafting drafting = {options ? options : &defaults};
    run_guarded(run_drafting, &drafting, trouble);
    return drafting.yaml;
}
