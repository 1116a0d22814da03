#include "flow/model/network.h"

#include "flow/model/motions.h"

/* What is known of one output port while the network is built. */
struct outlet {
    int64_t beats;
    bool is_read;
    const struct tap *tap;
};

struct member {
    struct schedule *schedule; /* NULL if no stream passes through the node */
    struct outlet *outlets;
    uint32_t hub;
};

struct builder {
    struct arena *arena;
    const struct graph *graph;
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

static int64_t listed_depth(const struct port *port, const char *names)
{
    const struct value *value = stated_value(port->node, names);
    if (value && value->kind == VALUE_LIST)
        value = (uint32_t)port->index < value->count ? &value->items[port->index] : NULL;
    return value && value->kind == VALUE_INTEGER ? value->integer : 0;
}

int64_t stated_depth(const struct graph *graph, const struct port *input)
{
    enum {
        SHALLOWEST_FINN_FIFO = 3
    };
    if (input->interface && input->interface->fifo_depth)
        return input->interface->fifo_depth;
    /* FINN makes its FIFOs from these lists, which afterwards only mirror them. */
    if (graph->stage == STAGE_FINISHED || !input->origin)
        return 0;
    int64_t depth = larger_of(listed_depth(input, "inFIFODepths inFIFODepth"),
                              listed_depth(input->origin, "outFIFODepths outFIFODepth"));
    return depth < SHALLOWEST_FINN_FIFO ? 0 : depth;
}

/* NULL if the port's stream starts outside the hardware. */
static struct outlet *outlet_of(const struct builder *b, const struct port *output)
{
    const struct member *member = output ? &b->members[output->node->id] : NULL;
    return member && member->schedule ? &member->outlets[output - output->node->outputs.items]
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
        if (outlet_of(b, input->origin))
            return true;
    return false;
}

static void enlist(struct builder *b, const struct node *node)
{
    struct member *member = &b->members[node->id];
    member->schedule = NEW(b->arena, struct schedule);
    member->schedule->node = node;
    member->outlets = NEW_ARRAY(b->arena, struct outlet, node->outputs.count);
    for (size_t i = 0; i < node->outputs.count; i++)
        member->outlets[i].beats = port_beats(&node->outputs.items[i]);
    member->hub = (uint32_t)b->network->hubs.count;
    PUSH(b->arena, b->network->hubs, (struct hub){member->schedule});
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
        struct outlet *outlet = outlet_of(b, input->origin);
        if (outlet && outlet->beats == UNKNOWN)
            outlet->beats = port_beats(input);
        if (outlet)
            outlet->is_read = true;
    }
}

static int64_t input_beats(const struct builder *b, const struct port *input)
{
    const struct outlet *outlet = outlet_of(b, input->origin);
    int64_t beats = port_beats(input);
    return beats == UNKNOWN && outlet ? outlet->beats : beats;
}

/* An operand from outside is always there, so it counts only if it sets the pace. */
static void list_taps(struct builder *b, struct member *member)
{
    struct schedule *schedule = member->schedule;
    const struct node *node = schedule->node;
    const struct port *first = node_input(node), *result = node_output(node);
    size_t streamed = 0;
    EACH_INPUT (input, node)
        streamed += outlet_of(b, input->origin) != NULL;
    bool leads = first && (!streamed || (first->origin && !node_has(node, OP_ELEMENTWISE) &&
                                         !node_is(first->origin->node, OP_CONSTANT)));
    schedule->inputs.items = NEW_ARRAY(b->arena, struct tap, streamed + 1);
    EACH_INPUT (input, node)
        if (outlet_of(b, input->origin) || (input == first && leads))
            schedule->inputs.items[schedule->inputs.count++] =
                (struct tap){input, input_beats(b, input)};

    bool keeps_beats = schedule->inputs.count && node_has(node, OP_ELEMENTWISE);
    schedule->outputs.items = NEW_ARRAY(b->arena, struct tap, node->outputs.count);
    EACH_OUTPUT (output, node) {
        struct outlet *outlet = outlet_of(b, output);
        if (!outlet->is_read && output != result)
            continue;
        if (outlet->beats == UNKNOWN && keeps_beats)
            outlet->beats = schedule->inputs.items->beats;
        outlet->tap = &schedule->outputs.items[schedule->outputs.count];
        schedule->outputs.items[schedule->outputs.count++] = (struct tap){output, outlet->beats};
    }
    /* And so back to an input that comes from outside. */
    if (keeps_beats && !streamed && schedule->inputs.items->beats == UNKNOWN &&
        schedule->outputs.count)
        schedule->inputs.items->beats = schedule->outputs.items->beats;
}

static uint32_t add_boundary(struct builder *b, int64_t beats)
{
    PUSH(b->arena, b->network->hubs, (struct hub){.beats = larger_of(beats, 0)});
    return (uint32_t)b->network->hubs.count - 1;
}

/* Either tap is NULL where the stream crosses the boundary. */
static void connect(struct builder *b, const struct tap *from, const struct tap *to,
                    const struct port *reader)
{
    assert(to || from);
    const struct member *producer = from ? &b->members[from->port->node->id] : NULL;
    const struct member *consumer = to ? &b->members[to->port->node->id] : NULL;
    struct channel channel = {.from = from ? from->port : reader->origin, .to = reader};
    channel.beats = (to ? to : from)->beats;
    channel.source = producer ? producer->hub : add_boundary(b, channel.beats);
    channel.target = consumer ? consumer->hub : add_boundary(b, channel.beats);
    channel.stores[AT_PRODUCER] = from ? from->store : NULL;
    channel.stores[AT_CONSUMER] = to ? to->store : NULL;
    if (from && from->beats != UNKNOWN && counts_differ(from->beats, channel.beats))
        channel.stores[AT_CONVERTER] = converter_store(b->arena, from->beats, channel.beats);
    channel.depth = reader ? stated_depth(b->graph, reader) : 0;
    channel.hidden = (from ? from->hidden : 0) + (to ? to->hidden : 0);
    channel.is_known =
        !(producer && producer->schedule->unknown) && !(consumer && consumer->schedule->unknown);
    PUSH(b->arena, b->network->channels, channel);
}

static void connect_node(struct builder *b, const struct node *node)
{
    const struct schedule *schedule = b->members[node->id].schedule;
    if (!schedule) {
        EACH_INPUT (input, node)
            if (outlet_of(b, input->origin))
                connect(b, outlet_of(b, input->origin)->tap, NULL, input);
        return;
    }
    EACH (tap, schedule->inputs) {
        const struct outlet *outlet = outlet_of(b, tap->port->origin);
        connect(b, outlet ? outlet->tap : NULL, tap, tap->port);
    }
    EACH (tap, schedule->outputs)
        if (!outlet_of(b, tap->port)->is_read)
            connect(b, tap, NULL, NULL);
}

static void index_channels(struct arena *arena, struct network *network)
{
    struct hub *hubs = network->hubs.items;
    EACH (hub, network->hubs)
        hub->input_count = hub->output_count = 0;
    EACH (channel, network->channels) {
        hubs[channel->source].output_count++;
        hubs[channel->target].input_count++;
    }
    struct channel **slots = NEW_ARRAY(arena, struct channel *, 2 * network->channels.count);
    EACH (hub, network->hubs) {
        hub->inputs = slots;
        hub->outputs = slots + hub->input_count;
        slots = hub->outputs + hub->output_count;
        hub->input_count = hub->output_count = 0;
    }
    EACH (channel, network->channels) {
        channel->id = (uint32_t)(channel - network->channels.items);
        hubs[channel->source].outputs[hubs[channel->source].output_count++] = channel;
        hubs[channel->target].inputs[hubs[channel->target].input_count++] = channel;
    }
}

/* Forks wait their turn while anything else can go, so that arms are joined as soon as they can be
 * and few are open at once. The forks queue from the start of `ready`, the rest pile up from its
 * end.
 */
static uint32_t *order_hubs(struct arena *arena, const struct network *network)
{
    size_t count = network->hubs.count, next_fork = 0, forks = 0, top = count, ranked = 0;
    uint32_t *ready = NEW_ARRAY(arena, uint32_t, count), *order = NEW_ARRAY(arena, uint32_t, count);
    uint32_t *waiting = NEW_ARRAY(arena, uint32_t, count);
    for (uint32_t hub = 0; hub < count; hub++) {
        waiting[hub] = network->hubs.items[hub].input_count;
        if (!waiting[hub])
            ready[forks++] = hub;
    }
    while (top < count || next_fork < forks) {
        order[ranked] = top < count ? ready[top++] : ready[next_fork++];
        const struct hub *hub = &network->hubs.items[order[ranked++]];
        for (uint32_t i = 0; i < hub->output_count; i++) {
            uint32_t target = hub->outputs[i]->target;
            const struct hub *next = &network->hubs.items[target];
            if (--waiting[target] == 0)
                ready[next->output_count > 1 && next->input_count == 1 ? forks++ : --top] = target;
        }
    }
    return ranked == count ? order : NULL;
}

static bool sort_network(struct arena *arena, struct network *network)
{
    index_channels(arena, network);
    const uint32_t *order = order_hubs(arena, network);
    if (!order)
        return false;
    struct hub *hubs = NEW_ARRAY(arena, struct hub, network->hubs.count);
    struct channel *channels = NEW_ARRAY(arena, struct channel, network->channels.count);
    uint32_t *ranks = NEW_ARRAY(arena, uint32_t, network->hubs.count);
    struct channel *next = channels;
    for (uint32_t rank = 0; rank < network->hubs.count; rank++) {
        ranks[order[rank]] = rank;
        hubs[rank] = network->hubs.items[order[rank]];
        for (uint32_t i = 0; i < hubs[rank].input_count; i++, next++) {
            *next = *hubs[rank].inputs[i];
            next->source = ranks[next->source];
            next->target = rank;
        }
    }
    network->hubs.items = hubs;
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
    network->hubs.items = NEW_ARRAY(b->arena, struct hub, ends);
    network->hubs.capacity = ends;
}

struct network *network_build(struct arena *arena, const struct graph *graph, const bool *is_faulty)
{
    struct builder b = {arena, graph, NEW(arena, struct network),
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
        list_taps(&b, member);
        schedule_complete(arena, *schedule);
        b.network->hubs.items[member->hub].beats = (*schedule)->beats;
    }
    EACH_NODE (node, graph)
        if (reads_streams(&b, node))
            connect_node(&b, node);
    return sort_network(arena, b.network) ? b.network : NULL;
}
