/* FIFO depths and simulations as tables. */
#include <inttypes.h>

#include "base/arith.h"
#include "base/characters.h"
#include "hwgate/flow.h"
#include "report/formats.h"

enum {
    MOST_COLUMNS = 4,
    WIDEST_NAMES = 72 /* a longer first cell pushes only its own row to the right */
};

struct row {
    const char *cells[MOST_COLUMNS]; /* a name, and then figures; NULL after the last */
    const char *remark;
};

struct table {
    struct row *items;
    size_t count, capacity;
};

/* Prints nothing if there is only the heading. */
static void add_table(struct text *out, const struct table *table)
{
    if (table->count < 2)
        return;
    size_t widths[MOST_COLUMNS] = {0};
    struct text scrap = {.arena = out->arena};
    EACH (row, *table) {
        for (size_t i = 0; i < MOST_COLUMNS && row->cells[i]; i++) {
            scrap.size = 0;
            size_t width = text_add_escaped(&scrap, row->cells[i]);
            widths[i] = width > widths[i] && width <= WIDEST_NAMES ? width : widths[i];
        }
    }
    text_add(out, "\n");
    EACH (row, *table) {
        size_t width = text_add_escaped(out, row->cells[0]);
        text_addf(out, "%*s", (int)(width < widths[0] ? widths[0] - width : 0), "");
        for (size_t i = 1; i < MOST_COLUMNS && row->cells[i]; i++)
            text_addf(out, "  %*s", (int)widths[i], row->cells[i]);
        text_addf(out, "%s%s\n", row->remark ? "  " : "", row->remark ? row->remark : "");
    }
}

static const char *figure(struct arena *arena, int64_t value)
{
    return value == HWGATE_UNKNOWN ? "?" : str_format(arena, "%" PRId64, value);
}

static const char *label(struct arena *arena, const char *name, size_t id)
{
    return *name || id == HWGATE_NO_NODE ? name : str_format(arena, "#%zu", id);
}

static const char *edge_label(struct arena *arena, const struct hwgate_edge *edge)
{
    return str_format(arena, "%s -> %s.%s", label(arena, edge->from, edge->from_id),
                      label(arena, edge->to, edge->to_id), edge->to_port);
}

static void add_unknowns(struct text *out, const struct hwgate_unknown_schedule *const *unknowns,
                         size_t count, const char *heading)
{
    if (count)
        text_addf(out, "\n%s\n", heading);
    for (size_t i = 0; i < count; i++) {
        text_add(out, "  ");
        text_add_escaped(out, label(out->arena, unknowns[i]->node, unknowns[i]->node_id));
        text_addf(out, ": %s\n", unknowns[i]->reason);
    }
}

static void add_bypasses(struct text *out, const struct hwgate_sizing *sizing)
{
    struct arena *arena = out->arena;
    struct table table = {0};
    PUSH(arena, table, (struct row){{"Bypass (in elements)", "needs", "has"}});
    for (size_t i = 0; i < sizing->bypass_count; i++) {
        const struct hwgate_bypass *bypass = sizing->bypasses[i];
        const char *name =
            str_format(arena, "%s ... %s.%s", label(arena, bypass->fork, bypass->fork_id),
                       label(arena, bypass->join, bypass->join_id), bypass->last_edge->to_port);
        PUSH(arena, table,
             (struct row){{name, figure(arena, bypass->needs), figure(arena, bypass->has)}});
    }
    add_table(out, &table);
}

static const char *depth_remark(const struct hwgate_sized_edge *sized)
{
    if (sized->min_depth == HWGATE_UNKNOWN)
        return "unchecked";
    if (sized->holds_back_rate)
        return "holds the rate back";
    return sized->is_exact ? NULL : "enough, but less may do";
}

static void add_depths(struct text *out, const struct hwgate_sizing *sizing)
{
    struct arena *arena = out->arena;
    struct table table = {0};
    PUSH(arena, table, (struct row){{"Edge (in beats)", "depth", "least safe", "full rate"}});
    for (size_t i = 0; i < sizing->edge_count; i++) {
        const struct hwgate_sized_edge *sized = sizing->edges[i];
        if (sized->edge->depth || sized->full_rate_depth)
            PUSH(arena, table,
                 (struct row){{edge_label(arena, sized->edge), figure(arena, sized->edge->depth),
                               figure(arena, sized->min_depth),
                               figure(arena, sized->full_rate_depth)},
                              depth_remark(sized)});
    }
    add_table(out, &table);
    size_t others = sizing->edge_count - (table.count - 1);
    if (table.count == 1)
        text_add(out, "\nNo edge needs a buffer.\n");
    else if (others)
        text_addf(out, "%zu other edge%s no buffer.\n", others, others == 1 ? " needs" : "s need");
    if (table.count > 1 && !sizing->has_tight_depths)
        text_add(out, "The depths for full rate are generous estimates.\n");
}

void text_add_throughput(struct text *out, const struct hwgate_sizing *sizing)
{
    static const char *const verdicts[] = {"runs", "is not fully checked", "may hang", "hangs"};
    if (sizing->bottleneck) {
        text_addf(out, "%" PRId64 " cycle%s per frame at best, set by %s'",
                  sizing->cycles_per_frame, plural(sizing->cycles_per_frame),
                  sizing->is_loop_bound ? "the loop through " : "");
        text_add_escaped(out, label(out->arena, sizing->bottleneck, sizing->bottleneck_id));
        text_add(out, "'; ");
    }
    text_addf(out, "at its stated depths the design %s", verdicts[sizing->verdict]);
    if (sizing->verdict != HWGATE_RUNS)
        return;
    if (sizing->cycles_at_depths == HWGATE_UNKNOWN)
        text_add(out, ", at a rate that is not known");
    else if (sizing->cycles_at_depths == sizing->cycles_per_frame)
        text_add(out, " at that rate");
    else
        text_addf(out, " at %" PRId64 " cycles per frame", sizing->cycles_at_depths);
}

/* In the terms of 'stream', over all of its paths. */
static const char *measured_remark(struct arena *arena, const struct hwgate_sized_node *node)
{
    int64_t lookahead = 0, latency = 0, least = INT64_MAX, most = INT64_MIN;
    for (size_t i = 0; i < node->path_count; i++) {
        const struct hwgate_measured_path *path = node->paths[i];
        lookahead = larger_of(lookahead, path->needs[0]);
        latency = larger_of(latency, path->latency);
        for (size_t beat = 0; beat < path->beats; beat++) {
            least = smaller_of(least, path->accepts[beat] - path->needs[beat]);
            most = larger_of(most, path->accepts[beat] - path->needs[beat]);
        }
    }
    if (!node->path_count)
        return NULL;
    return str_format(
        arena, "measured: lookahead %" PRId64 ", holds %" PRId64 "%s, latency %" PRId64, lookahead,
        least, most > least ? str_format(arena, " to %" PRId64, most) : "", latency);
}

static void add_nodes(struct text *out, const struct hwgate_sizing *sizing)
{
    struct arena *arena = out->arena;
    struct table table = {0};
    PUSH(arena, table, (struct row){{"Node", "cycles per frame"}});
    for (size_t i = 0; i < sizing->node_count; i++) {
        const struct hwgate_sized_node *node = sizing->nodes[i];
        PUSH(arena, table,
             (struct row){{label(arena, node->node, node->node_id), figure(arena, node->cycles)},
                          measured_remark(arena, node)});
    }
    add_table(out, &table);
}

static void add_sizing(struct text *out, const struct hwgate_sizing *sizing)
{
    text_add_throughput(out, sizing);
    text_add(out, "\n");
    add_nodes(out, sizing);
    add_bypasses(out, sizing);
    add_depths(out, sizing);
    add_unknowns(out, sizing->unknowns, sizing->unknown_count,
                 "Unchecked, and perhaps slower than counted:");
}

static void add_simulation(struct text *out, const struct hwgate_simulation *simulation)
{
    struct arena *arena = out->arena;
    if (simulation->has_completed)
        text_addf(out, "%" PRIu32 " frames in %" PRId64 " cycles; %" PRId64 " cycle%s per frame\n",
                  simulation->frames, simulation->cycles, simulation->cycles_per_frame,
                  plural(simulation->cycles_per_frame));
    else
        text_addf(out, "hung after %" PRId64 " cycle%s\n", simulation->cycles,
                  plural(simulation->cycles));

    struct table table = {0};
    PUSH(arena, table, (struct row){{"FIFO (in beats)", "depth", "peak"}});
    for (size_t i = 0; i < simulation->edge_count; i++) {
        const struct hwgate_simulated_edge *seen = simulation->edges[i];
        if (seen->edge->depth || seen->is_full)
            PUSH(arena, table,
                 (struct row){{edge_label(arena, seen->edge), figure(arena, seen->edge->depth),
                               figure(arena, seen->peak)},
                              seen->is_full ? "full" : NULL});
    }
    for (size_t i = 0; i < simulation->fifo_count; i++) {
        const struct hwgate_simulated_fifo *fifo = simulation->fifos[i];
        PUSH(arena, table,
             (struct row){{label(arena, fifo->node, fifo->node_id), figure(arena, fifo->depth),
                           figure(arena, fifo->peak)}});
    }
    add_table(out, &table);
    add_unknowns(out, simulation->unknowns, simulation->unknown_count,
                 "Run by the default schedule, so the cycles are a guess:");
}

bool render_flow_text(struct text *out, const hwgate_result *result)
{
    const struct hwgate_sizing *sizing = hwgate_result_sizing(result);
    const struct hwgate_simulation *simulation = hwgate_result_simulation(result);
    if (sizing) {
        text_add_escaped(out, hwgate_result_summary(result)->file);
        text_add(out, ": ");
        add_sizing(out, sizing);
    }
    if (simulation) {
        text_add_escaped(out, hwgate_result_summary(result)->file);
        text_add(out, ": ");
        add_simulation(out, simulation);
    }
    return sizing || simulation;
}
