/* The figures of the flow analysis, put on the boxes and links that they are about. */
#include "flow/flow.h"
#include "picture/scene.h"
#include "report/formats.h"

static struct link *link_of(const struct scene *scene, const struct hwgate_edge *edge)
{
    const struct box *to = scene_box_at(scene, edge->to_id);
    return to ? scene_link(scene, ports_find(&to->node->inputs, edge->to_port)) : NULL;
}

static void add_cycles(struct scene *scene, const struct hwgate_sizing *sizing)
{
    for (size_t i = 0; i < sizing->node_count; i++) {
        struct box *box = scene_box_at(scene, sizing->nodes[i]->node_id);
        if (box && sizing->nodes[i]->cycles != HWGATE_UNKNOWN)
            box->cycles = sizing->nodes[i]->cycles;
    }
}

static void add_depths(struct scene *scene, const struct hwgate_sizing *sizing)
{
    for (size_t i = 0; i < sizing->edge_count; i++) {
        struct link *link = link_of(scene, sizing->edges[i]->edge);
        if (link)
            link->sized = sizing->edges[i];
    }
    for (size_t i = 0; i < sizing->bypass_count; i++) {
        struct link *link = link_of(scene, sizing->bypasses[i]->last_edge);
        if (link)
            link->bypass = sizing->bypasses[i];
    }
}

static void analyse(void *context)
{
    struct scene *scene = context;
    const struct hwgate_sizing *sizing = flow_size(scene->arena, scene->result->graph,
                                                   scene->result->measurements, FLOW_QUICK_BUDGET);
    if (!sizing)
        guard_fail(scene->arena->guard, "its streams run in a loop");
    add_cycles(scene, sizing);
    add_depths(scene, sizing);

    struct box *bottleneck = scene_box_at(scene, sizing->bottleneck_id);
    if (bottleneck)
        bottleneck->cycles = sizing->cycles_per_frame;
    struct text sentence = {.arena = scene->arena};
    text_add_throughput(&sentence, sizing);
    scene->bottleneck = bottleneck;
    scene->throughput = text_string(&sentence);
}

void scene_add_flow(struct scene *scene)
{
    struct guard *guard = scene->arena->guard;
    if (!scene->result->graph->has_hardware)
        return;
    /* The findings are still worth a picture when the figures cannot be had. */
    if (!scene->result->allows_flow)
        scene->throughput =
            scene->result->summary.errors
                ? "Throughput and FIFO sizes are worked out once the errors are fixed"
                : "Throughput and FIFO sizes need the hardware pass";
    else if (!guard_try(guard, analyse, scene)) {
        if (guard_ran_out_of_memory(guard))
            guard_rethrow(guard);
        scene->throughput = str_format(scene->arena, "No throughput: %s", guard->message);
    }
}
