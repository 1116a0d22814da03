/* Sorting a network, and grouping its actors. */
#include "flow/model/network.h"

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

bool network_sort(struct arena *arena, struct network *network)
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

const uint32_t *network_wired_groups(struct arena *arena, const struct network *network,
                                     bool (*is_wires)(const void *context, const struct channel *),
                                     const void *context, uint32_t *count)
{
    uint32_t *groups = NEW_ARRAY(arena, uint32_t, network->actors.count);
    uint32_t *stack = NEW_ARRAY(arena, uint32_t, network->actors.count);
    for (size_t actor = 0; actor < network->actors.count; actor++)
        groups[actor] = NO_ACTOR;
    for (uint32_t start = 0; start < network->actors.count; start++) {
        if (groups[start] != NO_ACTOR)
            continue;
        size_t top = 0;
        stack[top++] = start;
        groups[start] = (*count)++;
        while (top) {
            uint32_t at = stack[--top];
            const struct actor *actor = &network->actors.items[at];
            for (uint32_t i = 0; i < actor->input_count + actor->output_count; i++) {
                uint32_t other = far_end(actor->inputs[i], at);
                if (is_wires(context, actor->inputs[i]) && groups[other] == NO_ACTOR) {
                    groups[other] = groups[at];
                    stack[top++] = other;
                }
            }
        }
    }
    return groups;
}
