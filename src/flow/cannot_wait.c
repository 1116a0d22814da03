/* Streams that lose beats when their reader is not ready. */
#include "flow/model/access.h"
#include "flow/rules.h"
#include "flow/solve/execution.h"

/* Whether it takes a beat in every cycle for as long as its outputs are taken. */
static bool keeps_up(const struct schedule *schedule)
{
    if (schedule->unknown || schedule->inputs.count != 1)
        return false;
    int64_t beats = schedule->inputs.items->beats;
    EACH (output, schedule->outputs)
        if (output->beats > beats)
            return false;
    const struct store *store = schedule->inputs.items->store;
    return (schedule->is_nominal || schedule->cycles <= beats) &&
           (!store || (store->cycles <= beats && !store_need(store)->loop_count));
}

/* By channel: whether its reader's ready can ever be low. */
static const bool *find_stalling(const struct flow_checker *c)
{
    const struct network *network = c->network;
    bool *can_stall = NEW_ARRAY(c->scratch, bool, network->channels.count);
    for (size_t id = network->channels.count; id-- > 0;) {
        const struct channel *channel = &network->channels.items[id];
        const struct actor *reader = &network->actors.items[channel->target];
        if (channel->to && port_lacks(channel->to, PIN_READY))
            continue;
        can_stall[id] = !reader->schedule || !keeps_up(reader->schedule) || !reader->output_count;
        for (uint32_t i = 0; i < reader->output_count; i++) {
            const struct channel *next = reader->outputs[i];
            can_stall[id] |= can_stall[next->id] && !port_lacks(next->from, PIN_READY);
        }
    }
    return can_stall;
}

static void report_missing_ready(const struct flow_checker *c, const struct channel *channel)
{
    const struct node *writer = channel->from->node, *reader = channel->to->node;
    struct finding *finding =
        REPORT(c, RULE_CANNOT_WAIT, writer, channel->to->from.loc,
               "'%s' of '%s' has no ready, so its beats are lost whenever '%s' stalls",
               channel->from->name, writer->label, reader->label);
    finding_add_node(finding, reader);
    finding_mark_edge(finding, channel->to);
    if (c->graph->model->is_draft)
        finding->severity = SEVERITY_WARNING; /* whether the reader ever stalls is not known */
    if (channel->depth || fifo_node_depth(reader) != UNKNOWN) {
        finding->severity = SEVERITY_WARNING;
        finding_help(
            finding,
            "the FIFO covers a stall only until it is full; waive this if none is that long");
    } else {
        finding_help(
            finding,
            "put a FIFO between them, or state 'ready: none' on '%s' if it is always ready",
            channel->to->name);
    }
}

static void check_missing_ready(const struct flow_checker *c)
{
    const bool *can_stall = find_stalling(c);
    struct map reported = {.arena = c->scratch};
    EACH (channel, c->network->channels)
        if (!channel->is_tie && channel->from && channel->to &&
            port_lacks(channel->from, PIN_READY) && node_is_hardware(channel->to->node) &&
            can_stall[channel->id] && is_first_mention(&reported, channel->to))
            report_missing_ready(c, channel);
}

/* What is measured on its RTL beats what is known of the library. */
static const char *harm_of_stall(const struct measurements *measured, const struct node *node)
{
    return node->hardware.schedule && !measured_node(measured, node)
               ? node->hardware.schedule->if_stalled
               : NULL;
}

/* By channel. NULL if the network cannot be run. */
static const bool *find_stalled(const struct flow_checker *c, enum storage storage)
{
    enum {
        BUDGET = 1 << 24,
        USUAL_WORK = 1 << 18
    };
    int64_t *depths = NEW_ARRAY(c->scratch, int64_t, c->network->channels.count);
    EACH (channel, c->network->channels)
        depths[channel->id] = channel->depth;
    bool *is_stalled = NEW_ARRAY(c->scratch, bool, c->network->channels.count);
    struct execution execution = {c->network, depths, storage, BUDGET, USUAL_WORK, is_stalled};
    return execution_run(c->scratch->guard, &execution) == UNKNOWN ? NULL : is_stalled;
}

static void report_stall(const struct flow_checker *c, const struct actor *actor, bool is_certain)
{
    const struct node *node = actor->schedule->node;
    const struct port *read = actor->output_count ? actor->outputs[0]->to : NULL;
    struct finding *finding = REPORT(c, RULE_CANNOT_WAIT, node, node->hardware.module.loc,
                                     "what follows '%s' %s it, and its module '%s' then %s",
                                     node->label, is_certain ? "stalls" : "may stall",
                                     node->hardware.module.text, harm_of_stall(c->measured, node));
    if (!is_certain)
        finding->severity = SEVERITY_WARNING;
    if (read)
        finding_mark_edge(finding, read);
    finding_help(finding, "make what follows it at least as fast as what feeds it, with a FIFO for "
                          "bursts; or use a module that can be stalled");
}

static void check_fragile_modules(const struct flow_checker *c)
{
    const bool *at_worst = NULL, *at_best = NULL;
    struct map reported = {.arena = c->scratch};
    EACH (actor, c->network->actors) {
        const struct node *node = actor->schedule ? actor->schedule->node : NULL;
        if (!node || !harm_of_stall(c->measured, node) || !actor->input_count)
            continue;
        if (!reported.count) {
            is_first_mention(&reported, c);
            at_worst = find_stalled(c, LEAST_STORAGE);
            at_best = at_worst ? find_stalled(c, MOST_STORAGE) : NULL;
        }
        uint32_t input = actor->inputs[0]->id;
        if (at_worst && at_worst[input] && is_first_mention(&reported, node))
            report_stall(c, actor, at_best && at_best[input]);
        else if (!at_worst || !at_worst[input])
            UNCHECKED(c, CHECK_HANDSHAKE, node, node->name.loc,
                      "its module must not be stalled, and %s",
                      at_worst ? "the graph's outputs are taken to be always ready"
                               : "whether the graph does so could not be worked out");
    }
}

bool graph_has_stream_that_cannot_wait(const struct graph *graph)
{
    EACH_NODE (node, graph) {
        if (harm_of_stall(NULL, node))
            return true;
        EACH_OUTPUT (output, node)
            if (port_lacks(output, PIN_READY))
                return true;
    }
    return false;
}

void check_streams_that_cannot_wait(const struct flow_checker *c)
{
    check_missing_ready(c);
    check_fragile_modules(c);
}
