/* The checks that did not run at all, and why. */
#include "api/skipped.h"

#include "diag/unchecked.h"
#include "ir/report.h"

/* These are listed only for a user who requires them. The entry for wiring speaks for clocks, and a
 * flow that generates code lists that itself. */
#define UNLISTED_CHECKS (CHECK_BIT(CHECK_CLOCKS) | CHECK_BIT(CHECK_GENERATED))

struct skip {
    const char *reason, *remedy; /* with no remedy, the check's usual help applies */
};

static struct skip skip_of(enum check_kind check, const hwgate_options *options, bool has_hardware)
{
    if (check == CHECK_GENERATED)
        return (struct skip){"only the hardware pass on a FINN model reads generated code",
                             "do not require it"};

    if (check == CHECK_SHAPES)
        return (struct skip){"the common pass was not asked for", "add --pass common"};
    if (!has_hardware)
        return (struct skip){"the graph has no hardware metadata",
                             "check the graph after its hardware metadata is added"};
    if (!(options_passes(options) & PASS_HARDWARE))
        return (struct skip){"the hardware pass was not asked for", "add --pass hardware"};
    if (check == CHECK_RANGES)
        return (struct skip){"the graph has no input range and no weights to start from",
                             "state an input's 'range', or the 'data' of the weights"};
    if (check == CHECK_WIRING || check == CHECK_CLOCKS)
        return (struct skip){"no top level was given"};
    if (check == CHECK_HANDSHAKE && !options_have_rtl(options))
        return (struct skip){"no RTL was given to run"};
    if (check == CHECK_HANDSHAKE && options_cross_check(options))
        return (struct skip){"the RTL was not run, because of --no-measure",
                             "drop --no-measure, or undo 'no_measure' with --measure"};
    if (check == CHECK_RTL || check == CHECK_HANDSHAKE)
        return (struct skip){"the cross-check is turned off",
                             "drop --no-rtl, or undo 'no_rtl' with --cross-check"};
    return (struct skip){"the search for deadlocks was not asked for", "ask for it"};
}

static bool has_hardware_anywhere(const struct model *model)
{
    EACH (graph, model->graphs)
        if ((*graph)->has_hardware)
            return true;
    return false;
}

static void name_hardware_nodes(struct finding *entry, const struct model *model)
{
    EACH (graph, model->graphs)
        EACH_NODE (node, *graph)
            if (node_is_hardware(node))
                finding_add_node(entry, node);
}

void list_skipped_checks(struct findings *findings, const struct graph *graph,
                         const hwgate_options *options)
{
    /* A run for figures alone gives no verdict on the RTL, whatever the project requires. */
    if ((options->sizes_fifos || options->simulates) && !options_cross_check(options))
        return;
    bool has_hardware = has_hardware_anywhere(graph->model);
    bool lacks_hardware = !has_hardware && options->passes & PASS_HARDWARE;
    /* Most native graphs give no values, and so ask for no ranges. */
    unsigned unlisted =
        UNLISTED_CHECKS | (findings->passes & PASS_HARDWARE ? CHECK_BIT(CHECK_RANGES) : 0U);
    unsigned wanted = options->policy.required_checks | CHECK_BIT(CHECK_SHAPES) |
                      (has_hardware ? ~unlisted : 0U) |
                      (lacks_hardware ? CHECK_BIT(CHECK_LANES) : 0U);

    for (enum check_kind check = 0; check < CHECK_COUNT; check++) {
        if (!(wanted & ~findings->checks_run & CHECK_BIT(check)))
            continue;
        struct skip skip = skip_of(check, options, has_hardware);
        struct finding *entry = unchecked_add_skipped(findings, check, skip.reason);
        if (skip.remedy)
            finding_help(entry, "%s, or waive this error", skip.remedy);
        if (check == CHECK_RTL || check == CHECK_HANDSHAKE)
            name_hardware_nodes(entry, graph->model);
        if (check == CHECK_LANES && lacks_hardware)
            unchecked_misleads(entry);
    }
}
