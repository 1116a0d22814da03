#include "flow/model/sources.h"

#include "flow/model/access.h"
#include "flow/model/routes.h"

int64_t port_beats(const struct port *port)
{
    if (module_has(port->node, MODULE_TAKES_BITS))
        return 1;
    int64_t elements = shape_count_from(&port->shape, 0), lanes = stream_lanes(&port->stream);
    if (elements < 1 || lanes < 1 || elements % lanes || elements / lanes > MAX_BEATS)
        return UNKNOWN;
    return elements / lanes;
}

int64_t fifo_node_depth(const struct node *node)
{
    const struct library_schedule *known = node->hardware.schedule;
    if (known)
        return known->layout == FIFO && known->depth ? known->depth : UNKNOWN;
    const struct depth_parameter *stated = &node->hardware.facts.depth;
    if (stated->name.text && node_input(node)) {
        const struct setting *value = settings_find(&node->hardware.parameters, stated->name.text);
        return value && value->value.kind == VALUE_INTEGER
                   ? depth_in_beats(stated->unit, value->value.integer,
                                    port_width(node_input(node)))
                   : UNKNOWN;
    }
    const struct setting *depth = settings_find(&node->attributes, "depth");
    return node_is(node, OP_FIFO) && depth && value_is_count(&depth->value) ? depth->value.integer
                                                                            : UNKNOWN;
}

int64_t cycles_with_stalls(const struct dependence *need, int64_t holds)
{
    int64_t stall = need->loop_count == 2 ? larger_of(need->loops[0].stride - 1 - holds, 0) : 0;
    return larger_of(need->in, need->out + stall * need->loops[0].count);
}

struct store *store_new(struct arena *arena, struct dependence need, int64_t holds)
{
    if (!dependence_is_sound(&need))
        return NULL;
    const struct dependence *kept = arena_copy(arena, &need, 1, sizeof need);
    struct store store = {{kept, kept},
                          {kept, kept},
                          .holds = {holds, holds},
                          .cycles = cycles_with_stalls(kept, holds)};
    return arena_copy(arena, &store, 1, sizeof store);
}

struct store *store_of_capacity(struct arena *arena, int64_t beats, int64_t capacity)
{
    return store_new(arena, dependence_even(beats, beats), smaller_of(capacity, MAX_BEATS) - 1);
}

int64_t common_beats(const struct endpoints *endpoints)
{
    EACH (endpoint, *endpoints)
        if (endpoint->beats != endpoints->items->beats)
            return UNKNOWN;
    return endpoints->count ? endpoints->items->beats : UNKNOWN;
}

/* At worst it gives nothing until it has the whole frame, and yet holds no more than a register
 * would. At best it holds the frame, and gives its first beat at once. */
static const struct store *unknown_store(struct arena *arena, int64_t in, int64_t out)
{
    struct store *store = store_new(arena, dependence_even(in, out), 0);
    struct dependence *needs = NEW_ARRAY(arena, struct dependence, 2);
    needs[LEAST_STORAGE] = dependence_in_rows(in, out, 1);
    needs[MOST_STORAGE] = (struct dependence){in, out, 1};
    store->needs[LEAST_STORAGE] = &needs[LEAST_STORAGE];
    store->needs[MOST_STORAGE] = &needs[MOST_STORAGE];
    store->nominal = store->rooms[LEAST_STORAGE];
    store->holds[MOST_STORAGE] = in;
    store->is_combinational[MOST_STORAGE] = store->is_guess = true;
    return store;
}

static void guess_schedule(struct arena *arena, struct schedule *schedule)
{
    struct endpoints *inputs = &schedule->inputs, *outputs = &schedule->outputs;
    /* Element k of the result is made from element k of each operand, whenever that may be. */
    bool is_in_step = inputs->count > 1 && node_has(schedule->node, OP_ELEMENTWISE) &&
                      common_beats(inputs) != UNKNOWN;
    schedule->beats = (is_in_step || !outputs->count ? inputs : outputs)->items->beats;
    EACH (input, *inputs) {
        input->unstated = is_in_step ? input->beats : 0;
        if (!is_in_step)
            input->store = unknown_store(arena, input->beats, schedule->beats);
    }
    EACH (output, *outputs)
        if (is_in_step || outputs->count > 1 || !inputs->count)
            output->store = unknown_store(arena, schedule->beats, output->beats);
}

static bool has_all_beats(const struct schedule *schedule)
{
    EACH (endpoint, schedule->inputs)
        if (endpoint->beats == UNKNOWN)
            return false;
    EACH (endpoint, schedule->outputs)
        if (endpoint->beats == UNKNOWN)
            return false;
    return schedule->inputs.count + schedule->outputs.count > 0;
}

static const char *follow_graph(struct arena *arena, struct schedule *schedule)
{
    const struct node *node = schedule->node;
    if (!node_is_hardware(node))
        return "it is implicit, yet it merges or splits streams";
    if (node_selects(node) && schedule->inputs.count > 1)
        return "it takes one input at a time, in an order that is not known";
    if (node->hardware.stream)
        return schedule_as_stated(arena, schedule, node->hardware.stream);
    if (node->hardware.schedule)
        return schedule_from_library(arena, schedule, node->hardware.schedule);
    /* These two are statements in the format's own terms, and no guess from a name. */
    if (node_is(node, OP_FORK))
        return schedule_from_library(arena, schedule,
                                     &(struct library_schedule){WIRES, access_evenly});
    struct library_schedule fifo = {FIFO, access_through_fifo, {-1, 1}, {-1, 1}};
    fifo.depth = fifo_node_depth(node);
    if (fifo.depth == UNKNOWN && node->hardware.facts.depth.name.text)
        return "it does not set its depth parameter to a number";
    return fifo.depth == UNKNOWN ? "it states no schedule"
                                 : schedule_from_library(arena, schedule, &fifo);
}

static void forget_stores(struct endpoints *endpoints)
{
    EACH (endpoint, *endpoints)
        *endpoint = (struct endpoint){endpoint->port, endpoint->beats};
}

static void add_output_depth(struct arena *arena, struct endpoint *output, int64_t depth)
{
    if (!output->store) {
        output->store = store_of_capacity(arena, output->beats, depth);
        return;
    }
    struct store *store = arena_copy(arena, output->store, 1, sizeof *store);
    real inputs = (real)smaller_of(depth, output->beats) * store_need(store)->in / output->beats;
    store->holds[LEAST_STORAGE] += (int64_t)inputs;
    store->holds[MOST_STORAGE] += (int64_t)inputs;
    output->store = store;
}

static void count_cycles(struct schedule *schedule, const struct endpoints *endpoints)
{
    EACH (endpoint, *endpoints) {
        const struct store *store = endpoint->store;
        int64_t cycles = store ? store->cycles : endpoint->beats;
        schedule->cycles = larger_of(schedule->cycles, cycles);
        schedule->fewest_cycles =
            larger_of(schedule->fewest_cycles, cycles - (store ? store->stalls : 0));
    }
}

void schedule_complete(struct arena *arena, struct schedule *schedule,
                       const struct measured_node *measured)
{
    if (schedule->is_faulty || !has_all_beats(schedule)) {
        schedule->unknown = schedule->is_faulty
                                ? "it has an error"
                                : "its shapes and lanes do not give the beats in a frame";
        return;
    }
    if (!measured || !schedule_as_measured(arena, schedule, measured)) {
        schedule->unknown = follow_graph(arena, schedule);
        if (schedule->unknown) {
            forget_stores(&schedule->inputs);
            forget_stores(&schedule->outputs);
            guess_schedule(arena, schedule);
        }
        int64_t depth = schedule->node->hardware.facts.output_depth;
        EACH (output, schedule->outputs)
            if (depth > 0)
                add_output_depth(arena, output, depth);
    }
    schedule->fewest_cycles = schedule->cycles;
    count_cycles(schedule, &schedule->inputs);
    count_cycles(schedule, &schedule->outputs);
    if (schedule->is_nominal)
        schedule->cycles = schedule->fewest_cycles = 0;
}
