/* Throughput, bypasses and the depth of every edge. */
#include "flow/flow.h"
#include "flow/model/listing.h"
#include "flow/solve/rate.h"
#include "flow/solve/verdict.h"

/* The FIFOs on the way to an actor since the last join. */
struct buffering {
    uint32_t root;
    real frames;
};

struct survey {
    struct arena *arena;
    const struct network *network;
    struct verdict verdict;
    const struct size *safe, *at_best, *unbuffered;
    struct rates rates;
    struct buffering *buffering; /* by actor */
};

/* Sizes the network in each way that the report needs, once for those that come to the same. */
static void size_all_ways(struct survey *s)
{
    bool has_depths = false, has_fifos = false, has_ranges = false;
    EACH (channel, s->network->channels) {
        has_depths |= channel->depth > 0 || channel->initial > 0;
        has_ranges |= channel->hidden > 0 || channel->unstated > 0;
        for (enum place place = AT_PRODUCER; place < PLACE_COUNT; place++) {
            const struct store *store = channel->stores[place];
            has_fifos |= store && store->is_fifo;
            has_ranges |= store && (store->holds[LEAST_STORAGE] != store->holds[MOST_STORAGE] ||
                                    store->needs[LEAST_STORAGE] != store->needs[MOST_STORAGE]);
        }
    }
    const struct blocks *blocks = &s->verdict.blocks;
    s->safe = has_depths ? size_channels(s->arena, s->network, blocks,
                                         (struct scenario){.baseline = WITHOUT_EDGE_BUFFERS})
                         : s->verdict.sizes;
    s->at_best =
        has_ranges
            ? size_channels(s->arena, s->network, blocks,
                            (struct scenario){MOST_STORAGE, MOST_STORAGE, WITHOUT_EDGE_BUFFERS})
            : s->safe;
    s->unbuffered = has_fifos ? size_channels(s->arena, s->network, blocks,
                                              (struct scenario){.baseline = WITHOUT_ANY_FIFO})
                              : s->safe;
}

static real frames_buffered(const struct channel *channel)
{
    const struct store *store = channel->stores[AT_CONSUMER];
    int64_t in_node = store && store->is_fifo ? store->holds[LEAST_STORAGE] + 1 : 0;
    return ((real)channel->depth + in_node) / larger_of(channel->beats, 1);
}

static void add_up_buffering(struct survey *s)
{
    s->buffering = NEW_ARRAY(s->arena, struct buffering, s->network->actors.count);
    for (uint32_t id = 0; id < s->network->actors.count; id++) {
        const struct actor *actor = &s->network->actors.items[id];
        s->buffering[id].root = id;
        if (actor->input_count == 1) {
            s->buffering[id] = s->buffering[actor->inputs[0]->source];
            s->buffering[id].frames += frames_buffered(actor->inputs[0]);
        }
    }
}

static int64_t elements_in(const struct channel *channel, real frames)
{
    int64_t elements = shape_count_from(&channel->to->shape, 0);
    if (elements == UNKNOWN)
        elements = larger_of(shape_count_from(&channel->from->shape, 0), channel->beats);
    real count = frames * elements + 0.5L;
    return count < INT64_MAX ? (int64_t)count : INT64_MAX;
}

static const struct hwgate_bypass *
new_bypass(const struct survey *s, const struct listed_edge *last, const struct channel *channel)
{
    const struct size *size = &s->unbuffered[channel->id];
    const struct buffering *at_end = &s->buffering[channel->source];
    const struct buffering *at_fork = &s->buffering[size->fork];
    real frames = frames_buffered(channel) + at_end->frames -
                  (at_fork->root == at_end->root ? at_fork->frames : 0);
    const struct node *fork = actor_node(s->network, size->fork), *join = channel->to->node;
    /* Before a change of rate, a FIFO can be worth more or less than its share of the frame. */
    const struct size *stated = &s->verdict.sizes[channel->id];
    int64_t lacking = stated->depth - (stated->is_bound ? 0 : stated->spare) - channel->depth;
    real needed = frames + (real)lacking / channel->beats,
         bare = (real)size->depth / channel->beats;
    needed = lacking > 0 || (needed > 0 && needed < bare) ? needed : bare;
    struct hwgate_bypass bypass = {fork->name.text,
                                   join->name.text,
                                   public_id(fork),
                                   public_id(join),
                                   last->edge,
                                   elements_in(channel, needed),
                                   elements_in(channel, frames)};
    return arena_copy(s->arena, &bypass, 1, sizeof bypass);
}

/* The channel of the route on which the edge ends the arm that must wait longest, or NULL. */
static const struct channel *longest_bypass(const struct survey *s,
                                            const struct listed_edge *listed)
{
    const struct channel *longest = NULL;
    EACH (each, listed->channels) {
        const struct channel *channel = *each;
        if (!channel->has_initial && !s->verdict.is_unchecked[channel->id] &&
            s->unbuffered[channel->id].depth > (longest ? s->unbuffered[longest->id].depth : 0))
            longest = channel;
    }
    return longest;
}

static int64_t safe_depth(const struct survey *s, const struct channel *channel)
{
    return channel->is_tie ? 0 : larger_of(s->safe[channel->id].depth, channel->initial);
}

static const struct hwgate_sized_edge *new_sized_edge(const struct survey *s,
                                                      const struct listed_edge *listed)
{
    struct hwgate_sized_edge *sized = NEW(s->arena, struct hwgate_sized_edge);
    *sized = (struct hwgate_sized_edge){listed->edge};
    int64_t needed = 0;
    EACH (each, listed->channels) {
        const struct channel *channel = *each;
        uint32_t id = channel->id;
        if (s->verdict.is_unchecked[id]) {
            *sized = (struct hwgate_sized_edge){listed->edge, HWGATE_UNKNOWN, HWGATE_UNKNOWN};
            return sized;
        }
        sized->min_depth = larger_of(sized->min_depth, safe_depth(s, channel));
        sized->full_rate_depth = larger_of(sized->full_rate_depth, s->rates.full_rate[id]);
        sized->holds_back_rate |= s->rates.holds_back[id];
        if (!s->safe[id].is_bound)
            needed = larger_of(needed, larger_of(s->at_best[id].depth, channel->initial));
    }
    sized->is_exact = needed >= sized->min_depth;
    return sized;
}

static enum hwgate_verdict sum_up(const struct verdict *verdict)
{
    EACH (shortfall, verdict->shortfalls)
        if (shortfall->is_certain)
            return HWGATE_HANGS;
    if (verdict->shortfalls.count)
        return HWGATE_MAY_HANG;
    EACH (gap, verdict->gaps)
        if (gap->decides)
            return HWGATE_NOT_KNOWN;
    return HWGATE_RUNS;
}

static void list_paths(struct arena *arena, const struct measured_node *measured,
                       struct hwgate_sized_node *sized)
{
    LIST(const struct hwgate_measured_path *) paths = {0};
    EACH (path, measured->paths) {
        struct hwgate_measured_path listed = {
            path->input->name,          path->output->name, path->first_beat_cycle,
            (size_t)path->output_beats, path->needs,        path->accepts};
        PUSH(arena, paths, arena_copy(arena, &listed, 1, sizeof listed));
    }
    sized->paths = paths.items;
    sized->path_count = paths.count;
}

static void list_nodes(struct arena *arena, const struct graph *graph,
                       const struct measurements *measurements, const struct network *network,
                       struct hwgate_sizing *sizing)
{
    struct hwgate_sized_node **by_id =
        NEW_ARRAY(arena, struct hwgate_sized_node *, graph->nodes.count);
    EACH (each, network->schedules) {
        const struct schedule *schedule = *each;
        const struct node *node = schedule->node;
        struct hwgate_sized_node sized = {node->name.text, public_id(node), HWGATE_UNKNOWN};
        if (!by_id[node->id])
            by_id[node->id] = arena_copy(arena, &sized, 1, sizeof sized);
        if (schedule->cycles && !schedule->unknown)
            by_id[node->id]->cycles = larger_of(by_id[node->id]->cycles, schedule->cycles);
    }
    EACH_NODE (node, graph) {
        if (by_id[node->id] && measured_node(measurements, node))
            list_paths(arena, measured_node(measurements, node), by_id[node->id]);
        if (by_id[node->id])
            by_id[sizing->node_count++] = by_id[node->id];
    }
    sizing->nodes = (const struct hwgate_sized_node *const *)by_id;
}

/* The node at which a feedback loop closes, or NULL. */
static const struct node *first_loop(const struct network *network)
{
    EACH (channel, network->channels)
        if (channel->is_tie)
            return channel->to->node;
    return NULL;
}

static void find_rates(struct survey *s, struct hwgate_sizing *sizing, int64_t budget)
{
    const struct schedule *slowest = network_slowest(s->network);
    int64_t *safe = NEW_ARRAY(s->arena, int64_t, s->network->channels.count);
    EACH (channel, s->network->channels)
        safe[channel->id] =
            s->verdict.is_unchecked[channel->id] ? channel->depth : safe_depth(s, channel);
    s->rates = rates_find(s->arena, s->network, slowest ? slowest->cycles : 0, safe, budget);

    const struct node *loop =
        slowest && s->rates.best > slowest->cycles ? first_loop(s->network) : NULL;
    const struct node *bottleneck = loop ? loop : slowest ? slowest->node : NULL;
    sizing->is_loop_bound = loop != NULL;
    sizing->cycles_per_frame = loop ? s->rates.best : slowest ? slowest->cycles : HWGATE_UNKNOWN;
    sizing->bottleneck = bottleneck ? bottleneck->name.text : NULL;
    sizing->bottleneck_id = public_id(bottleneck);
    sizing->cycles_at_depths =
        slowest && sizing->verdict != HWGATE_HANGS ? s->rates.at_depths : HWGATE_UNKNOWN;
    sizing->has_tight_depths = s->rates.is_tight;
}

const struct hwgate_sizing *flow_size(struct arena *arena, const struct graph *graph,
                                      const struct measurements *measured, int64_t budget)
{
    struct survey s = {arena, network_build(arena, graph, measured, NULL)};
    if (!s.network)
        return NULL;
    struct hwgate_sizing *sizing = NEW(arena, struct hwgate_sizing);
    s.verdict = flow_judge(arena, s.network);
    sizing->verdict = sum_up(&s.verdict);
    bool has_doubts = graph->unlinked;
    EACH (starved, s.network->routes.starved)
        has_doubts |= starved->stalls_a_fork || !starved->is_ever_fed;
    if (has_doubts && sizing->verdict == HWGATE_RUNS)
        sizing->verdict = HWGATE_NOT_KNOWN;
    size_all_ways(&s);
    add_up_buffering(&s);
    find_rates(&s, sizing, budget);
    list_nodes(arena, graph, measured, s.network, sizing);

    struct listing listing = network_list(arena, graph, s.network);
    LIST(const struct hwgate_sized_edge *) edges = {0};
    LIST(const struct hwgate_bypass *) bypasses = {0};
    EACH (listed, listing.edges) {
        PUSH(arena, edges, new_sized_edge(&s, listed));
        const struct channel *bypass = longest_bypass(&s, listed);
        if (bypass)
            PUSH(arena, bypasses, new_bypass(&s, listed, bypass));
    }
    sizing->edges = edges.items;
    sizing->edge_count = edges.count;
    sizing->bypasses = bypasses.items;
    sizing->bypass_count = bypasses.count;
    sizing->unknowns = listing.unknowns.items;
    sizing->unknown_count = listing.unknowns.count;
    return sizing;
}
