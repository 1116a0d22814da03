#include "flow/model/network.h"

/* What is known of one output port while the network is built. */
struct result {
    int64_t beats;
    bool is_read;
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
    struct member *members; /* by node */
};

bool graph_has_fork(const struct graph *graph)
{
    EACH_NODE (node, graph) {
        const struct port *output = node_output(node);
        if (!node_has(node, OP_BOUNDARY) && output &&
            (node->outputs.count > 1 || output->readers > 1))
            return true;
    }
    return false;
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
    return larger_of(planned_depth(input), planned_depth(input->origin));
}

/* NULL if the port's stream starts outside the hardware. */
static struct result *result_of(const struct builder *b, const struct port *output)
{
    const struct member *member = output ? &b->members[output->node->id] : NULL;
    return member && member->schedule ? &member->results[output - output->node->outputs.items]
                                      : NULL;
}

/* An implicit node is passed over as wires, unless it hides where its streams go. */
static bool carries_streams(const struct builder *b, const struct node *node)
{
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

static int64_t input_beats(const struct builder *b, const struct port *input)
{
    const struct result *result = result_of(b, input->origin);
    int64_t beats = port_beats(input);
    return beats == UNKNOWN && result ? result->beats : beats;
}

/* An operand from outside is always there, so it counts only if it sets the rate. */
static void list_endpoints(struct builder *b, struct member *member)
{
    struct schedule *schedule = member->schedule;
    const struct node *node = schedule->node;
    const struct port *first = node_input(node), *main_output = node_output(node);
    size_t streamed = 0;
    EACH_INPUT (input, node)
        streamed += result_of(b, input->origin) != NULL;
    bool leads = first && (!streamed || (first->origin && !node_has(node, OP_ELEMENTWISE) &&
                                         !node_is(first->origin->node, OP_CONSTANT)));
    schedule->inputs.items = NEW_ARRAY(b->arena, struct endpoint, streamed + 1);
    EACH_INPUT (input, node)
        if (result_of(b, input->origin) || (input == first && leads))
            schedule->inputs.items[schedule->inputs.count++] =
                (struct endpoint){input, input_beats(b, input)};

    bool keeps_beats = schedule->inputs.count && node_has(node, OP_ELEMENTWISE);
    schedule->outputs.items = NEW_ARRAY(b->arena, struct endpoint, node->outputs.count);
    EACH_OUTPUT (output, node) {
        struct result *result = result_of(b, output);
        if (!result->is_read && output != main_output)
            continue;
        if (result->beats == UNKNOWN && keeps_beats)
            result->beats = schedule->inputs.items->beats;
        result->endpoint = &schedule->outputs.items[schedule->outputs.count];
        schedule->outputs.items[schedule->outputs.count++] =
            (struct endpoint){output, result->beats};
    }
    /* And so back to an input that comes from outside. */
    if (keeps_beats && !streamed && schedule->inputs.items->beats == UNKNOWN &&
        schedule->outputs.count)
        schedule->inputs.items->beats = schedule->outputs.items->beats;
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
    channel->latency = built ? built->latency : UNKNOWN;
    if (built && built->capacity == UNKNOWN) {
        channel->unread = built;
        channel->depth = 1;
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
        channel.stores[AT_CONVERTER] = converter_store(b->arena, from->beats, channel.beats);
    channel.hidden = (from ? from->hidden : 0) + (to ? to->hidden : 0);
    channel.unstated = to ? to->unstated : 0;
    set_buffer(b, &channel);
    channel.is_known =
        !(producer && !producer->schedule->beats) && !(consumer && !consumer->schedule->beats);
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

static void index_channels(struct arena *arena, struct network *network)
{
    struct actor *actors = network->actors.items;
    EACH (actor, network->actors)
        actor->input_count = actor->output_count = 0;
    EACH (channel, network->channels) {
        actors[channel->source].output_count++;
        actors[channel->target].input_count++;
    }
    struct channel **slots = NEW_ARRAY(arena, struct channel *, 2 * network->channels.count);
    EACH (actor, network->actors) {
        actor->inputs = slots;
        actor->outputs = slots + actor->input_count;
        slots = actor->outputs + actor->output_count;
        actor->input_count = actor->output_count = 0;
    }
    EACH (channel, network->channels) {
        channel->id = (uint32_t)(channel - network->channels.items);
        actors[channel->source].outputs[actors[channel->source].output_count++] = channel;
        actors[channel->target].inputs[actors[channel->target].input_count++] = channel;
    }
}

/* Forks wait their turn while anything else can go, so that arms are joined as soon as they can be
 * and few are open at once. The forks queue from the start of `ready`, the rest pile up from its
 * end.
 */
static uint32_t *order_actors(struct arena *arena, const struct network *network)
{
    size_t count = network->actors.count, next_fork = 0, forks = 0, top = count, ranked = 0;
    uint32_t *ready = NEW_ARRAY(arena, uint32_t, count), *order = NEW_ARRAY(arena, uint32_t, count);
    uint32_t *waiting = NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t actor = 0; actor < count; actor++) {
        waiting[actor] = network->actors.items[actor].input_count;
        if (!waiting[actor])
            ready[forks++] = actor;
    }
    while (top < count || next_fork < forks) {
        order[ranked] = top < count ? ready[top++] : ready[next_fork++];
        const struct actor *actor = &network->actors.items[order[ranked++]];
        for (uint32_t i = 0; i < actor->output_count; i++) {
            uint32_t target = actor->outputs[i]->target;
            const struct actor *next = &network->actors.items[target];
            if (--waiting[target] == 0)
                ready[next->output_count > 1 && next->input_count == 1 ? forks++ : --top] = target;
        }
    }
    return ranked == count ? order : NULL;
}

static bool sort_network(struct arena *arena, struct network *network)
{
    index_channels(arena, network);
    const uint32_t *order = order_actors(arena, network);
    if (!order)
        return false;
    struct actor *actors = NEW_ARRAY(arena, struct actor, network->actors.count);
    struct channel *channels = NEW_ARRAY(arena, struct channel, network->channels.count);
    uint32_t *ranks = NEW_ARRAY(arena, uint32_t, network->actors.count);
    struct channel *next = channels;
    for (uint32_t rank = 0; rank < network->actors.count; rank++) {
        ranks[order[rank]] = rank;
        actors[rank] = network->actors.items[order[rank]];
        for (uint32_t i = 0; i < actors[rank].input_count; i++, next++) {
            *next = *actors[rank].inputs[i];
            next->source = ranks[next->source];
            next->target = rank;
        }
    }
    network->actors.items = actors;
    network->channels.items = channels;
    index_channels(arena, network);
    return true;
}

/* Growing the two large lists would leave as much again behind in the arena. */
static void reserve(struct builder *b)
{
    struct network *network = b->network;
    size_t ends = 0;
    EACH_NODE (node, b->graph)
        ends += node->inputs.count + node->outputs.count;
    network->channels.items = NEW_ARRAY(b->arena, struct channel, ends);
    network->channels.capacity = ends;
    network->actors.items = NEW_ARRAY(b->arena, struct actor, ends);
    network->actors.capacity = ends;
}

struct network *network_build(struct arena *arena, const struct graph *graph,
                              const struct measurements *measured, const bool *is_faulty)
{
    struct builder b = {arena, graph, measured, NEW(arena, struct network),
                        NEW_ARRAY(arena, struct member, graph->nodes.count)};
    reserve(&b);
    EACH_NODE (node, graph)
        if (carries_streams(&b, node))
            enlist(&b, node);
    EACH_NODE (node, graph)
        if (reads_streams(&b, node))
            note_readers(&b, node);
    EACH (schedule, b.network->schedules) {
        const struct node *node = (*schedule)->node;
        struct member *member = &b.members[node->id];
        (*schedule)->is_faulty =
            is_faulty && node->position != NO_POSITION && is_faulty[node->position];
        list_endpoints(&b, member);
        schedule_complete(arena, *schedule, measured_node(measured, node));
        b.network->actors.items[member->actor].beats = (*schedule)->beats;
    }
    EACH_NODE (node, graph)
        if (reads_streams(&b, node))
            connect_node(&b, node);
    return sort_network(arena, b.network) ? b.network : NULL;
}
