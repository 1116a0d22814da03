#include "dialects/finn/fold/depths.h"

#include "flow/flow.h"
#include "flow/solve/rate.h"
#include "ir/edits.h"

enum {
    SHALLOWEST_KEPT_FIFO = 3 /* FINN may leave out a shallower one */
};

void forget_depths(struct graph *graph)
{
    EACH_NODE (node, graph)
        EACH_PORT (port, node)
            if (port->derivation)
                port->derivation->planned_depth = 0;
}

bool depths_keep_rate(struct arena *arena, const struct graph *graph)
{
    const struct hwgate_sizing *sizing = flow_size(arena, graph, NULL, FLOW_QUICK_BUDGET);
    return !sizing || (sizing->verdict == HWGATE_RUNS && !sizing->is_loop_bound &&
                       sizing->cycles_at_depths == sizing->cycles_per_frame);
}

static void deepen(const struct port *port, int64_t depth)
{
    int64_t *planned = &port->derivation->planned_depth;
    *planned = larger_of(*planned, larger_of(depth, SHALLOWEST_KEPT_FIFO));
}

/* A converter to fewer lanes takes a beat only every few cycles. That holds up a writer which
 * pauses and then gives a burst, as a window does between lines, however deep the FIFO after the
 * converter. So one before it must last through the longest pause. */
static void cover_pauses(const struct channel *channel, const struct store *writer, int64_t cycles)
{
    const struct dependence *need = store_need(writer);
    int64_t pause = dependence_deviation(need).jump;
    bool is_held_up = count_add(channel->beats, need->in) - need->out > cycles;
    if (channel->beats > need->out && is_held_up && pause > count_ceil_div(cycles, need->out))
        deepen(channel->from, count_add(count_ceil_div(count_mul(pause, need->out), cycles), 2));
}

static void deepen_writers(struct arena *arena, const struct graph *graph)
{
    const struct network *network = network_build(arena, graph, NULL, NULL);
    const struct schedule *slowest = network ? network_slowest(network) : NULL;
    if (!slowest)
        return;
    EACH (channel, network->channels) {
        const struct actor *actor = &network->actors.items[channel->source];
        const struct store *store =
            actor->input_count == 1 ? actor->inputs[0]->stores[AT_CONSUMER] : NULL;
        if (channel->stores[AT_CONVERTER] && channel->from->derivation && store)
            cover_pauses(channel, store, slowest->cycles);
    }
}

static void deepen_readers(struct arena *arena, const struct graph *graph)
{
    const struct hwgate_sizing *sizing = flow_size(arena, graph, NULL, FLOW_QUICK_BUDGET);
    const struct node **by_position =
        NEW_ARRAY(arena, const struct node *, graph->model->node_count);
    EACH_NODE (node, graph)
        if (node->position != NO_POSITION)
            by_position[node->position] = node;
    for (size_t i = 0; sizing && i < sizing->edge_count; i++) {
        const struct hwgate_sized_edge *sized = sizing->edges[i];
        if (sized->edge->to_id == HWGATE_NO_NODE || sized->full_rate_depth <= sized->edge->depth)
            continue;
        EACH_INPUT (input, by_position[sized->edge->to_id])
            if (input->derivation && str_equal(input->name, sized->edge->to_port))
                deepen(input, sized->full_rate_depth);
    }
}

void deepen_fifos(struct arena *arena, struct graph *graph)
{
    deepen_writers(arena, graph);
    deepen_readers(arena, graph);
}

void cover_depths(const struct node *node, const struct node *other)
{
    EACH_PORT (port, node) {
        const struct ports *own = port->is_output ? &node->outputs : &node->inputs;
        const struct ports *side = port->is_output ? &other->outputs : &other->inputs;
        size_t index = (size_t)(port - own->items);
        const struct derivation *needed =
            index < side->count ? side->items[index].derivation : NULL;
        if (port->derivation && needed && needed->planned_depth)
            deepen(port, needed->planned_depth);
    }
}

int64_t cycles_at_depths(struct arena *arena, const struct graph *graph)
{
    const struct network *network = network_build(arena, graph, NULL, NULL);
    const struct schedule *slowest = network ? network_slowest(network) : NULL;
    return slowest
               ? rate_at_depths(arena, network, slowest->cycles, LEAST_STORAGE, FLOW_QUICK_BUDGET)
               : UNKNOWN;
}

/* It has a depth for each port up to the last that carries a stream. */
static void edit_list(struct finding *holder, const struct node *node, const char *name,
                      const struct ports *ports, bool states_all)
{
    const struct setting *stated = layer_setting(node, name);
    size_t count = 1, listed = stated && stated->value.kind == VALUE_LIST ? stated->value.count : 0;
    for (size_t i = 0; i < ports->count; i++)
        count = ports->items[i].derivation ? i + 1 : count;
    struct text text = {.arena = holder->arena};
    bool is_outgrown = false;
    for (size_t i = 0; i < count; i++) {
        const struct derivation *port = i < ports->count ? ports->items[i].derivation : NULL;
        int64_t depth = port ? port->planned_depth : 0;
        is_outgrown |= depth > (i < listed ? stated->value.items[i].integer : 0);
        text_addf(&text, "%s%" PRId64, i ? ", " : "", larger_of(depth, SHALLOWEST_FIFO));
    }
    if (states_all || is_outgrown)
        edit_parameter(holder, node, name, "[%s]", text_string(&text));
}

void edit_depths(struct finding *holder, const struct node *node, bool states_all)
{
    edit_list(holder, node, "inFIFODepths", &node->inputs, states_all);
    edit_list(holder, node, "outFIFODepths", &node->outputs, states_all);
}
