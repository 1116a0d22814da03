#include "api/draft.h"

#include "api/guarded.h"
#include "write/draft.h"

/* Checking any graph against a top level that does not elaborate reports that. */
static const char least_graph[] =
    "{version: 1, draft: true, nodes: [{name: top, common: {op: custom}, "
    "hardware: {is_implicit: true}}]}\n";

static struct draft draft_of(struct arena *arena, const hwgate_options *options,
                             struct rtl_sources *sources, struct inputs *inputs)
{
    if (!options->top_file)
        guard_fail(arena->guard, "a graph is drafted from a top level, and none was given");
    struct verilator verilator = options_verilator(options);
    verilator.arena = arena;
    return draft_top(rtl_build_new(&verilator, sources, inputs), options->top_file);
}

const char *draft_graph(struct arena *arena, const hwgate_options *options,
                        struct rtl_sources *sources, struct inputs *inputs)
{
    struct draft draft = draft_of(arena, options, sources, inputs);
    return draft.fault ? least_graph : draft_to_native(arena, &draft);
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
    struct draft draft = draft_of(
        arena, options, rtl_sources_read(arena, options->rtl.items, options->rtl.count), &inputs);
    if (draft.fault)
        guard_fail(arena->guard, "%s", draft.fault);
    drafting->yaml = strdup(draft_to_native(arena, &draft));
}

char *hwgate_draft(const hwgate_options *options, char **trouble)
{
    static const hwgate_options defaults;
    struct drafting drafting = {options ? options : &defaults};
    run_guarded(run_drafting, &drafting, trouble);
    return drafting.yaml;
}
