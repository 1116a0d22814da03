#include "flow/model/network.h"

#include "flow/model/frames.h"

/* What is known of one output port while the network is built. */
struct result {
    int64_t beats;
    bool is_read, is_nominal;
    const struct endpoint *endpoint;
};

struct member {
    struct schedule *schedule; /* NULL if no stream passes through the node */
    struct result *results;
    uint32_t actor;
};

struct builder {
    struct arena *arena;
    const struct graph *graph;
    const struct measurements *measured;
    struct network *network;
    route_choices route;
    struct member *members; /* by node */
};

bool graph_has_fork(const struct graph *graph)
{
    EACH_NODE (node, graph) {
        const struct port *output = node_output(node);
        if (!node_has(node, OP_BOUNDARY) && output &&
            (node->outputs.count > 1 || output->readers > 1))
            return true;
        EACH_INPUT (input, node)
            if (port_closes_loop(input))
                return true;
    }
    return false;
}

const struct schedule *network_slowest(const struct network *network)
{
    const struct schedule *slowest = NULL;
    EACH (each, network->schedules) {
        const struct schedule *schedule = *each;
        if (slowest ? schedule->cycles > slowest->cycles ||
                          (schedule->cycles == slowest->cycles && only_passes_on(slowest->node))
                    : schedule->cycles > 0)
            slowest = schedule;
    }
    return slowest;
}

static int64_t planned_depth(const struct port *port)
{
    return port && port->derivation ? port->derivation->planned_depth : 0;
}

int64_t stated_depth(const struct graph *graph, const struct port *input)
{
    if (input->interface && input->interface->fifo_depth)
        return input->interface->fifo_depth;
    if (graph->stage == STAGE_FINISHED || !input->origin)
        return 0;
    /* The writer's FIFO lies before a converter, and is counted with that. */
    return counts_differ(stream_lanes(&input->stream), stream_lanes(&input->origin->stream))
               ? planned_depth(input)
               : larger_of(planned_depth(input), planned_depth(input->origin));
}

/* NULL if the port's stream starts outside the hardware, or is off the route. */
static struct result *result_of(const struct builder *b, const struct port *output)
{
    const struct member *member =
        output && route_passes(b->route, output) ? &b->members[output->node->id] : NULL;
    return member && member->schedule ? &member->results[output - output->node->outputs.items]
                                      : NULL;
}

/* An implicit node is passed over as wires, unless it hides where its streams go. */
static bool carries_streams(const struct builder *b, const struct node *node)
{
    if (b->route && !b->route[node->id])
        return false;
    if (node_is_hardware(node))
        return true;
    const struct port *output = node_output(node);
    if (node->software || node_has(node, OP_BOUNDARY) || node_has(node, OP_READS_NO_DATA) ||
        !output || output->origin != output)
        return false;
    EACH_INPUT (input, node)
        if (result_of(b, input->origin))
            return true;
    return false;
}

static void enlist(struct builder *b, const struct node *node)
{
    struct member *member = &b->members[node->id];
    member->schedule = NEW(b->arena, struct schedule);
    member->schedule->node = node;
    member->results = NEW_ARRAY(b->arena, struct result, node->outputs.count);
    for (size_t i = 0; i < node->outputs.count; i++)
        member->results[i].beats = port_beats(&node->outputs.items[i]);
    member->actor = (uint32_t)b->network->actors.count;
    PUSH(b->arena, b->network->actors, (struct actor){member->schedule});
    PUSH(b->arena, b->network->schedules, member->schedule);
}

static bool reads_streams(const struct builder *b, const struct node *node)
{
    return b->members[node->id].schedule || node->software || node_is(node, OP_OUTPUT);
}

/* An end that states no lanes has those of the other end. */
static void note_readers(struct builder *b, const struct node *node)
{
    EACH_INPUT (input, node) {
        struct result *result = result_of(b, input->origin);
        if (result && result->beats == UNKNOWN)
            result->beats = port_beats(input);
        if (result)
            result->is_read = true;
    }
}

static void add_input(const struct builder *b, struct schedule *schedule, const struct port *input)
{
    const struct result *result = result_of(b, input->origin);
    int64_t beats = port_beats(input);
    if (beats == UNKNOWN && result) {
        beats = result->beats;
        schedule->is_nominal |= result->is_nominal;
    }
    schedule->inputs.items[schedule->inputs.count++] = (struct endpoint){input, beats};
}

/* An operand from outside is always there, so it counts only if it sets the rate. */
static size_t list_inputs(const struct builder *b, struct schedule *schedule)
{
    const struct node *node = schedule->node;
    const struct port *first = node_input(node);
    size_t streamed = 0;
    EACH_INPUT (input, node)
        streamed += result_of(b, input->origin) != NULL;
    bool leads = first && route_passes(b->route, first->origin) &&
                 (!streamed || (first->origin && !node_has(node, OP_ELEMENTWISE) &&
                                !node_selects(node) && !node_is(first->origin->node, OP_CONSTANT)));
    schedule->inputs.items = NEW_ARRAY(b->arena, struct endpoint, streamed + 1);
    EACH_INPUT (input, node)
        if (result_of(b, input->origin) || (input == first && leads))
            add_input(b, schedule, input);
    return streamed;
}

static void list_endpoints(struct builder *b, struct schedule *schedule)
{
    const struct node *node = schedule->node;
    bool is_streamed = list_inputs(b, schedule) > 0;
    bool keeps_beats = schedule->inputs.count && node_has(node, OP_ELEMENTWISE);
    schedule->outputs.items = NEW_ARRAY(b->arena, struct endpoint, node->outputs.count);
    EACH_OUTPUT (output, node) {
        struct result *result = result_of(b, output);
        if (!result || (!result->is_read && output != node_output(node) && !node_routes(node)))
            continue;
        bool follows = result->beats == UNKNOWN && keeps_beats;
        result->endpoint = &schedule->outputs.items[schedule->outputs.count];
        schedule->outputs.items[schedule->outputs.count++] =
            (struct endpoint){output, follows ? schedule->inputs.items->beats : result->beats};
    }
    /* And so back to an input that comes from outside. */
    if (keeps_beats && !is_streamed && schedule->inputs.items->beats == UNKNOWN &&
        schedule->outputs.count)
        schedule->inputs.items->beats = schedule->outputs.items->beats;

    frames_assume_beats(schedule);
    EACH (output, schedule->outputs) {
        struct result *result = result_of(b, output->port);
        result->is_nominal = result->beats == UNKNOWN && schedule->is_nominal;
        result->beats = output->beats;
    }
}

static uint32_t add_boundary(struct builder *b, int64_t beats)
{
    PUSH(b->arena, b->network->actors, (struct actor){.beats = larger_of(beats, 0)});
    return (uint32_t)b->network->actors.count - 1;
}

static void set_buffer(const struct builder *b, struct channel *channel)
{
    const struct built_buffer *built = channel->to ? built_buffer(b->measured, channel->to) : NULL;
    channel->depth = channel->to ? stated_depth(b->graph, channel->to) : 0;
    channel->has_initial = channel->to && port_closes_loop(channel->to);
    channel->initial =
        channel->has_initial ? smaller_of(channel->to->interface->initial_beats, MAX_BEATS) : 0;
    channel->latency = built ? built->latency : UNKNOWN;
    if (built && built->capacity == UNKNOWN) {
        channel->unread = built;
        channel->depth = larger_of(channel->initial, 1);
        channel->unstated += larger_of(channel->beats, 0);
    } else if (built && (built->is_measured || built->capacity > channel->depth)) {
        /* Parameters that give less than the graph does are the top level's own finding. */
        channel->depth = built->capacity;
    }
}

/* Either endpoint is NULL where the stream crosses the boundary. */
static void connect(struct builder *b, const struct endpoint *from, const struct endpoint *to,
                    const struct port *reader)
{
    assert(to || from);
    const struct member *producer = from ? &b->members[from->port->node->id] : NULL;
    const struct member *consumer = to ? &b->members[to->port->node->id] : NULL;
    struct channel channel = {.from = from ? from->port : reader->origin, .to = reader};
    channel.beats = (to ? to : from)->beats;
    channel.source = producer ? producer->actor : add_boundary(b, channel.beats);
    channel.target = consumer ? consumer->actor : add_boundary(b, channel.beats);
    channel.stores[AT_PRODUCER] = from ? from->store : NULL;
    channel.stores[AT_CONSUMER] = to ? to->store : NULL;
    if (from && from->beats != UNKNOWN && counts_differ(from->beats, channel.beats))
        channel.stores[AT_CONVERTER] =
            converter_store(b->arena, from->beats, channel.beats,
                            b->graph->stage == STAGE_FINISHED ? 0 : planned_depth(from->port));
    channel.hidden = (from ? from->hidden : 0) + (to ? to->hidden : 0);
    channel.unstated = to ? to->unstated : 0;
    set_buffer(b, &channel);
    channel.is_known =
        !(producer && !producer->schedule->beats) && !(consumer && !consumer->schedule->beats);
    channel.is_nominal = (producer && producer->schedule->is_nominal) ||
                         (consumer && consumer->schedule->is_nominal);
    if (channel.has_initial && producer && consumer && producer->actor >= consumer->actor) {
        struct channel tie = {.source = channel.target,
                              .from = channel.from,
                              .to = reader,
                              .beats = consumer->schedule->beats,
                              .latency = UNKNOWN,
                              .is_tie = true,
                              .is_known = channel.is_known};
        channel.target = tie.target = add_boundary(b, tie.beats);
        PUSH(b->arena, b->network->channels, tie);
    }
    PUSH(b->arena, b->network->channels, channel);
}

static void connect_node(struct builder *b, const struct node *node)
{
    const struct schedule *schedule = b->members[node->id].schedule;
    if (!schedule) {
        EACH_INPUT (input, node)
            if (result_of(b, input->origin))
                connect(b, result_of(b, input->origin)->endpoint, NULL, input);
        return;
    }
    EACH (endpoint, schedule->inputs) {
        const struct result *result = result_of(b, endpoint->port->origin);
        connect(b, result ? result->endpoint : NULL, endpoint, endpoint->port);
    }
    EACH (endpoint, schedule->outputs)
        if (!result_of(b, endpoint->port)->is_read)
            connect(b, endpoint, NULL, NULL);
}

/* Growing the two large lists would leave as much again behind in the arena. */
static void reserve(struct builder *b)
{
    struct network *network = b->network;
    size_t ends = 0;
    EACH_NODE (node, b->graph)
        ends += (node->inputs.count + node->outputs.count) * network->routes.list.count;
    network->channels.items = NEW_ARRAY(b->arena, struct channel, ends);
    network->channels.capacity = ends;
    network->actors.items = NEW_ARRAY(b->arena, struct actor, ends);
    network->actors.capacity = ends;
}

static void add_route(struct builder *b, const bool *is_faulty)
{
    b->members = NEW_ARRAY(b->arena, struct member, b->graph->nodes.count);
    EACH_NODE (node, b->graph)
        if (carries_streams(b, node))
            enlist(b, node);
    EACH_NODE (node, b->graph)
        if (reads_streams(b, node))
            note_readers(b, node);
    EACH_NODE (node, b->graph) {
        struct schedule *schedule = b->members[node->id].schedule;
        if (!schedule)
            continue;
        schedule->is_faulty =
            is_faulty && node->position != NO_POSITION && is_faulty[node->position];
        list_endpoints(b, schedule);
        schedule_complete(b->arena, schedule, measured_node(b->measured, node));
        b->network->actors.items[b->members[node->id].actor].beats = schedule->beats;
    }
    EACH_NODE (node, b->graph)
        if (reads_streams(b, node))
            connect_node(b, node);
}

struct network *network_build(struct arena *arena, const struct graph *graph,
                              const struct measurements *measured, const bool *is_faulty)
{
    struct builder b = {arena, graph, measured, NEW(arena, struct network)};
    b.network->routes = routes_find(arena, graph);
    reserve(&b);
    EACH (each, b.network->routes.list) {
        b.route = *each;
        add_route(&b, is_faulty);
    }
    return network_sort(arena, b.network) ? b.network : NULL;
}
