#include "sim/hang.h"

enum {
    EDGES_NAMED = 6
};

struct inquest {
    struct findings *findings;
    const struct network *network;
    const struct circuit *circuit;
    const struct channel **awaited; /* by actor; NULL if it has finished */
    bool *is_full;                  /* by channel */
    struct map *reported;
};

bool stub_has_finished(const struct stub *stub, uint32_t frames)
{
    return stub->state.taken >= stub->in * frames && stub->state.given >= stub->out * frames;
}

/* Whether a stub of the channel keeps the actor from a beat that it has still to move. */
static bool is_held_by(const struct circuit *circuit, const struct channel *channel, uint32_t actor,
                       uint32_t frames)
{
    struct stubs stubs = circuit_stubs_of(circuit, channel);
    if (!stubs.count)
        return false;
    const struct stub *first = stubs.items, *last = first + stubs.count - 1;
    return channel->source == actor
               ? !first->state.is_ready && first->state.taken < first->in * frames
               : !last->state.is_valid && last->state.given < last->out * frames;
}

/* An actor that no stub holds up waits, along wires, for the nearest actor that one does. */
static void find_awaited(struct inquest *q, struct arena *scratch, uint32_t frames)
{
    const struct actor *actors = q->network->actors.items;
    uint32_t *queue = NEW_ARRAY(scratch, uint32_t, q->network->actors.count);
    size_t count = 0;
    for (uint32_t actor = 0; actor < q->network->actors.count; actor++) {
        for (uint32_t i = 0; i < actors[actor].input_count + actors[actor].output_count; i++)
            if (!q->awaited[actor] &&
                is_held_by(q->circuit, actors[actor].inputs[i], actor, frames))
                q->awaited[actor] = actors[actor].inputs[i];
        if (q->awaited[actor])
            queue[count++] = actor;
    }
    for (size_t next = 0; next < count; next++) {
        uint32_t actor = queue[next];
        for (uint32_t i = 0; i < actors[actor].input_count + actors[actor].output_count; i++) {
            const struct channel *channel = actors[actor].inputs[i];
            uint32_t other = far_end(channel, actor);
            if (q->awaited[other] || circuit_stubs_of(q->circuit, channel).count)
                continue;
            q->awaited[other] = channel;
            queue[count++] = other;
        }
    }
}

static uint32_t next_in_ring(const struct inquest *q, uint32_t actor)
{
    return far_end(q->awaited[actor], actor);
}

static bool is_blocked(const struct inquest *q, uint32_t actor)
{
    return q->awaited[actor]->source == actor;
}

/* The channel into the ring's last join, which has a beat for it while another input has none. */
static const struct channel *find_stuck_input(const struct inquest *q, uint32_t start)
{
    const struct channel *stuck = NULL;
    uint32_t actor = start;
    do {
        uint32_t next = next_in_ring(q, actor);
        if (is_blocked(q, actor) && !is_blocked(q, next) && (!stuck || next > stuck->target))
            stuck = q->awaited[actor];
        actor = next;
    } while (actor != start);
    return stuck;
}

static void report_ring(const struct inquest *q, const struct channel *stuck)
{
    struct text edges = {.arena = q->findings->arena};
    size_t full_count = 0;
    uint32_t fork = stuck->source, actor = stuck->target;
    do {
        const struct channel *channel = q->awaited[actor];
        uint32_t next = next_in_ring(q, actor);
        if (!is_blocked(q, actor) && is_blocked(q, next))
            fork = next;
        q->is_full[channel->id] |= is_blocked(q, actor) && !stuck->is_tie;
        if (is_blocked(q, actor) && (full_count++ < EDGES_NAMED || channel == stuck))
            text_addf(&edges, "%s'%s' -> '%s'",
                      full_count > EDGES_NAMED + 1 ? ", ..., "
                      : edges.size                 ? ", "
                                                   : "",
                      channel->from->node->label, channel->to->node->label);
        actor = next;
    } while (actor != stuck->target);

    const struct node *join = stuck->to->node, *forker = actor_node(q->network, fork);
    if (!is_first_mention(q->reported, stuck->to))
        return;
    if (stuck->is_tie || stuck->has_initial) {
        struct finding *finding =
            node_report(q->findings, RULE_SIMULATION_HANG, join, channel_loc(stuck),
                        "the simulation hangs: the loop into '%s' of '%s' %s", stuck->to->name,
                        join->label, stuck->is_tie ? "has run out of beats" : "is full");
        finding_mark_edge(finding, stuck->to);
        finding_help(finding, "'hwgate check' gives the %s that it needs",
                     stuck->is_tie ? "'initial_beats'" : "depth");
        return;
    }
    struct finding *finding = node_report(
        q->findings, RULE_SIMULATION_HANG, forker, channel_loc(stuck),
        "the simulation hangs: '%s' waits for '%s' while %s %s full", join->label,
        q->awaited[stuck->target]->to->name, text_string(&edges), full_count > 1 ? "are" : "is");
    finding_add_node(finding, join);
    finding_mark_edge(finding, stuck->to);
    finding_note(finding, forker->name.loc, "the stream forks at '%s'", forker->label);
    finding_help(finding, "deepen a full edge; 'hwgate fifo' gives the depths");
}

const bool *report_hangs(struct findings *findings, struct arena *scratch,
                         const struct network *network, const struct circuit *circuit,
                         uint32_t frames)
{
    size_t actor_count = network->actors.count, rings = 0;
    struct inquest q = {findings,
                        network,
                        circuit,
                        NEW_ARRAY(scratch, const struct channel *, actor_count),
                        NEW_ARRAY(scratch, bool, network->channels.count),
                        &(struct map){.arena = scratch}};
    find_awaited(&q, scratch, frames);
    uint32_t *walked_from = NEW_ARRAY(scratch, uint32_t, actor_count);
    for (uint32_t start = 0; start < actor_count; start++) {
        uint32_t actor = start;
        for (; q.awaited[actor] && !walked_from[actor]; actor = next_in_ring(&q, actor))
            walked_from[actor] = start + 1;
        const struct channel *stuck =
            walked_from[actor] == start + 1 ? find_stuck_input(&q, actor) : NULL;
        if (stuck)
            report_ring(&q, stuck);
        rings += stuck != NULL;
    }
    if (!rings)
        guard_fail(scratch->guard, "the simulation stopped early, but no fork and join are stuck");
    return q.is_full;
}
