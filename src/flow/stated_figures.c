/* What the graph states of schedules and depths, against what the real RTL does. */
#include "flow/rules.h"

/* A figure that only understates what the RTL can do misleads no one about a deadlock. */
static void report_figure(const struct flow_checker *c, const struct node *node, struct loc loc,
                          bool is_cautious, const char *key, int64_t stated, const char *truth)
{
    struct finding *finding =
        REPORT(c, RULE_SCHEDULE_MISMATCH, node, loc, "'%s' states '%s: %" PRId64 "', but %s",
               node->label, key, stated, truth);
    finding_help(finding, "the measured figure is used; correct '%s' for the checks without RTL",
                 key);
    if (is_cautious)
        finding->severity = SEVERITY_NOTE;
}

/* Each returns whether it reported. */

static bool compare_lookahead(const struct flow_checker *c, const struct stream_schedule *stated,
                              const struct measured_path *path)
{
    struct dependence need = {path->input_beats, path->output_beats,
                              smaller_of(stated->lookahead, path->input_beats)};
    for (int64_t k = 0; stated->lookahead != UNKNOWN && k < path->output_beats; k++) {
        if (k ? path->needs[k] <= dependence_at(&need, k, true) : path->needs[0] == need.first)
            continue;
        report_figure(c, path->input->node, stated->loc, false, "lookahead", stated->lookahead,
                      str_format(c->findings->arena,
                                 "its RTL needs %" PRId64
                                 " beat%s on '%s' for output beat %" PRId64,
                                 path->needs[k], plural(path->needs[k]), path->input->name, k));
        return true;
    }
    return false;
}

static bool compare_holds(const struct flow_checker *c, const struct stream_schedule *stated,
                          const struct measured_path *path)
{
    int64_t holds = INT64_MAX;
    for (int64_t k = 0; k < path->output_beats; k++)
        holds = smaller_of(holds, larger_of(path->accepts[k] - path->needs[k], 0));
    if (!counts_differ(stated->holds, holds))
        return false;
    report_figure(c, path->input->node, stated->loc, stated->holds < holds, "holds", stated->holds,
                  str_format(c->findings->arena,
                             "in a stall its RTL takes %" PRId64
                             " beat%s on '%s' beyond those that it needs",
                             holds, plural(holds), path->input->name));
    return true;
}

static void compare_schedule(const struct flow_checker *c, const struct node *node,
                             const struct measured_node *measured)
{
    enum {
        ONE_PART_IN = 20 /* a rate is measured over few frames */
    };
    const struct stream_schedule *stated = node->hardware.stream;
    EACH (path, measured->paths) {
        /* A selector drops the input that it has not chosen, and no figure is about that one. */
        if (!path->needs[path->output_beats - 1])
            continue;
        const struct stream_schedule *own = stream_schedule_of(stated, path->input);
        if (compare_lookahead(c, own ? own : stated, path) ||
            compare_holds(c, own ? own : stated, path))
            break;
    }
    int64_t cycles = measured->cycles, margin = cycles / ONE_PART_IN;
    if (stated->cycles != UNKNOWN && cycles > 0 &&
        (stated->cycles < cycles - margin || stated->cycles > cycles + margin))
        report_figure(
            c, node, stated->loc, stated->cycles > cycles, "cycles", stated->cycles,
            str_format(c->findings->arena, "its RTL takes %" PRId64 " cycles per frame", cycles));
}

static void compare_buffer(const struct flow_checker *c, const struct port *input,
                           const struct built_buffer *built)
{
    int64_t stated = stated_depth(c->graph, input);
    const char *name =
        built->name ? str_format(c->findings->arena, "'%s'", built->name) : "the buffer";
    struct finding *finding;
    if (stated && built->capacity == UNKNOWN && !c->measured->top_level_ran) {
        finding = UNCHECKED(c, CHECK_DEPTH, input->origin->node, built->loc,
                            "nothing gives the depth of %s, before '%s'", name, input->node->label);
    } else if (built->is_measured && built->capacity != UNKNOWN && built->capacity < stated) {
        finding =
            REPORT(c, RULE_SCHEDULE_MISMATCH, input->origin->node, input->interface->depth_loc,
                   "the edge into '%s' of '%s' states 'fifo_depth: %" PRId64
                   "', but %s holds %" PRId64 " beat%s",
                   input->name, input->node->label, stated, name, built->capacity,
                   plural(built->capacity));
        if (built->loc.line)
            finding_note(finding, built->loc, "%s is here", name);
        finding_help(finding, "its depth may count bytes or address bits, and not beats");
    } else {
        return;
    }
    finding_add_node(finding, input->node);
    finding_mark_edge(finding, input);
}

void check_stated_figures(const struct flow_checker *c)
{
    if (!c->measured->nodes.count && !c->measured->buffers.count)
        return;
    EACH_NODE (node, c->graph) {
        const struct measured_node *measured = measured_node(c->measured, node);
        if (measured && node->hardware.stream)
            compare_schedule(c, node, measured);
        EACH_INPUT (input, node)
            if (input->origin && input->interface && built_buffer(c->measured, input))
                compare_buffer(c, input, built_buffer(c->measured, input));
    }
}
