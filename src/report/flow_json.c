/* FIFO depths and simulations as JSON. */
#include "hwgate/flow.h"
#include "report/json_writer.h"

static void put_figure(yajl_gen json, const char *key, int64_t figure)
{
    put_string(json, key);
    if (figure == HWGATE_UNKNOWN)
        yajl_gen_null(json);
    else
        yajl_gen_integer(json, figure);
}

static void put_id(yajl_gen json, const char *key, size_t id)
{
    put_figure(json, key, id == HWGATE_NO_NODE ? HWGATE_UNKNOWN : (int64_t)id);
}

static void put_edge(yajl_gen json, const struct hwgate_edge *edge)
{
    put_text(json, "from", edge->from);
    put_text(json, "from_port", edge->from_port);
    put_text(json, "to", edge->to);
    put_text(json, "to_port", edge->to_port);
    put_id(json, "from_id", edge->from_id);
    put_id(json, "to_id", edge->to_id);
    put_figure(json, "depth", edge->depth);
}

static void put_unknowns(yajl_gen json, const struct hwgate_unknown_schedule *const *unknowns,
                         size_t count)
{
    open_list(json, "unknown_schedules");
    for (size_t i = 0; i < count; i++) {
        yajl_gen_map_open(json);
        put_text(json, "node", unknowns[i]->node);
        put_id(json, "node_id", unknowns[i]->node_id);
        put_text(json, "reason", unknowns[i]->reason);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

static void put_bypass(yajl_gen json, const struct hwgate_bypass *bypass)
{
    yajl_gen_map_open(json);
    put_text(json, "fork", bypass->fork);
    put_text(json, "join", bypass->join);
    put_text(json, "join_port", bypass->last_edge->to_port);
    put_id(json, "fork_id", bypass->fork_id);
    put_id(json, "join_id", bypass->join_id);
    put_figure(json, "needs", bypass->needs);
    put_figure(json, "has", bypass->has);
    yajl_gen_map_close(json);
}

static void put_table(yajl_gen json, const char *key, const int64_t *table, size_t count)
{
    open_list(json, key);
    for (size_t i = 0; i < count; i++)
        yajl_gen_integer(json, table[i]);
    yajl_gen_array_close(json);
}

static void put_measured(yajl_gen json, const struct hwgate_sized_node *node)
{
    open_list(json, "measured");
    for (size_t i = 0; i < node->path_count; i++) {
        const struct hwgate_measured_path *path = node->paths[i];
        yajl_gen_map_open(json);
        put_text(json, "input", path->input);
        put_text(json, "output", path->output);
        put_figure(json, "latency", path->latency);
        put_table(json, "needs", path->needs, path->beats);
        put_table(json, "accepts", path->accepts, path->beats);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

static void put_sizing(yajl_gen json, const struct hwgate_sizing *sizing)
{
    static const char *const verdicts[] = {"runs", "not-known", "may-hang", "hangs"};
    put_text(json, "verdict", verdicts[sizing->verdict]);
    put_figure(json, "cycles_per_frame", sizing->cycles_per_frame);
    put_figure(json, "cycles_at_depths", sizing->cycles_at_depths);
    put_text(json, "bottleneck", sizing->bottleneck);
    put_id(json, "bottleneck_id", sizing->bottleneck_id);
    put_truth(json, "loop_bound", sizing->is_loop_bound);
    put_truth(json, "tight", sizing->has_tight_depths);
    open_list(json, "nodes");
    for (size_t i = 0; i < sizing->node_count; i++) {
        yajl_gen_map_open(json);
        put_text(json, "node", sizing->nodes[i]->node);
        put_id(json, "node_id", sizing->nodes[i]->node_id);
        put_figure(json, "cycles", sizing->nodes[i]->cycles);
        put_measured(json, sizing->nodes[i]);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    open_list(json, "bypasses");
    for (size_t i = 0; i < sizing->bypass_count; i++)
        put_bypass(json, sizing->bypasses[i]);
    yajl_gen_array_close(json);
    open_list(json, "edges");
    for (size_t i = 0; i < sizing->edge_count; i++) {
        const struct hwgate_sized_edge *sized = sizing->edges[i];
        yajl_gen_map_open(json);
        put_edge(json, sized->edge);
        put_figure(json, "min_depth", sized->min_depth);
        put_figure(json, "full_rate_depth", sized->full_rate_depth);
        put_truth(json, "exact", sized->is_exact);
        put_truth(json, "holds_back_rate", sized->holds_back_rate);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    put_unknowns(json, sizing->unknowns, sizing->unknown_count);
}

static void put_simulation(yajl_gen json, const struct hwgate_simulation *simulation)
{
    put_truth(json, "completed", simulation->has_completed);
    put_figure(json, "frames", simulation->frames);
    put_figure(json, "cycles", simulation->cycles);
    put_figure(json, "cycles_per_frame", simulation->cycles_per_frame);
    open_list(json, "edges");
    for (size_t i = 0; i < simulation->edge_count; i++) {
        yajl_gen_map_open(json);
        put_edge(json, simulation->edges[i]->edge);
        put_figure(json, "peak", simulation->edges[i]->peak);
        put_truth(json, "full", simulation->edges[i]->is_full);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    open_list(json, "fifos");
    for (size_t i = 0; i < simulation->fifo_count; i++) {
        const struct hwgate_simulated_fifo *fifo = simulation->fifos[i];
        yajl_gen_map_open(json);
        put_text(json, "node", fifo->node);
        put_id(json, "node_id", fifo->node_id);
        put_figure(json, "depth", fifo->depth);
        put_figure(json, "peak", fifo->peak);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    put_unknowns(json, simulation->unknowns, simulation->unknown_count);
}

void put_flow(yajl_gen json, const hwgate_result *result)
{
    const struct hwgate_sizing *sizing = hwgate_result_sizing(result);
    const struct hwgate_simulation *simulation = hwgate_result_simulation(result);
    if (sizing)
        put_sizing(json, sizing);
    if (simulation && !sizing)
        put_simulation(json, simulation);
    if (simulation && sizing) {
        put_string(json, "simulation");
        yajl_gen_map_open(json);
        put_simulation(json, simulation);
        yajl_gen_map_close(json);
    }
}
