/* The schedules of a flow's own blocks. */
#include "flow/model/access.h"
#include "flow/model/sources.h"

static int64_t amount_of(struct amount amount, int64_t unit)
{
    return larger_of(amount.beats + amount.units * unit, 0);
}

/* NULL if the access is unknown. */
static struct store *new_store(struct arena *arena, const struct library_schedule *known,
                               const struct access *access)
{
    struct store *store = store_new(arena, access->need, amount_of(known->least, access->unit));
    if (!store || (access->best.in && !dependence_is_sound(&access->best)))
        return NULL;
    store->holds[MOST_STORAGE] = amount_of(known->most, access->unit);
    if (access->best.in) {
        store->needs[MOST_STORAGE] = store->rooms[MOST_STORAGE] =
            arena_copy(arena, &access->best, 1, sizeof access->best);
        /* What it does not need yet in the best case, it may still have taken. */
        store->holds[MOST_STORAGE] += larger_of(access->need.first - access->best.first, 0);
    }
    store->cycles = larger_of(access->cycles, store->cycles);
    int64_t fewest = larger_of(
        access->cycles, cycles_with_stalls(store->needs[MOST_STORAGE], store->holds[MOST_STORAGE]));
    store->stalls = larger_of(store->cycles - fewest, 0);
    store->is_fifo = known->layout == FIFO;
    store->is_combinational[MOST_STORAGE] =
        known->layout == ELEMENTWISE && access->need.in == access->need.out;
    return store;
}

const struct store *converter_store(struct arena *arena, int64_t in, int64_t out, int64_t buffered)
{
    struct access access = access_converting(&(struct frame){.in = in, .out = out});
    return new_store(
        arena,
        &(struct library_schedule){.least = {smaller_of(buffered, MAX_BEATS), access.unit > 1},
                                   .most = {smaller_of(buffered, MAX_BEATS) + 4, 4}},
        &access);
}

/* How many times the parts of a concatenation or a split take their turns. */
static int64_t turns_of(const struct port *whole, int64_t axis)
{
    int64_t rank = whole->shape.rank;
    int64_t axes = axis < 0 ? rank + axis < 0 ? 0 : -axis : rank - axis;
    if (!whole->shape.dims || axes < 1)
        return UNKNOWN;
    int64_t turns = shape_count_from(&whole->shape, (size_t)axes);
    for (size_t outer = (size_t)axes; whole->stream.axes && outer < whole->stream.axis_count;
         outer++)
        turns /= stream_lanes_on(&whole->stream, outer);
    return turns;
}

static struct dependence part_dependence(const struct library_schedule *known, int64_t whole,
                                         int64_t part, int64_t earlier, int64_t turns)
{
    int64_t round = whole / turns, share = part / turns, start = earlier / turns;
    if (known->layout == SPLIT)
        return (struct dependence){whole, part, start + 1, 2, {{turns, round}, {share, 1}}};
    return (struct dependence){
        part, whole, 1, 2, {{turns, share}, {share, 1, start, round - start - share, share}}};
}

static const char *take_turns(struct arena *arena, struct schedule *schedule,
                              const struct library_schedule *known)
{
    static const char uneven[] = "its parts do not add up to its whole, beat for beat";
    bool splits = known->layout == SPLIT;
    const struct node *node = schedule->node;
    const struct endpoints *whole = splits ? &schedule->inputs : &schedule->outputs;
    struct endpoints *parts = splits ? &schedule->outputs : &schedule->inputs;
    int64_t turns = whole->count == 1 ? turns_of(whole->items->port, known->axis) : UNKNOWN;
    if (turns < 1)
        return "it does not state the axis that it works along";
    schedule->beats = whole->items->beats;

    /* A part that comes from outside, or that nothing reads, has no endpoint but still has its
     * turn. */
    int64_t earlier = 0;
    struct endpoint *endpoint = parts->items;
    EACH (port, splits ? node->outputs : node->inputs) {
        bool has_endpoint = endpoint < parts->items + parts->count && endpoint->port == port;
        int64_t beats = has_endpoint              ? endpoint->beats
                        : port->role == PORT_DATA ? port_beats(port)
                                                  : 0;
        if (beats == UNKNOWN || beats % turns || earlier + beats > schedule->beats)
            return uneven;
        if (has_endpoint) {
            struct access access = {part_dependence(known, schedule->beats, beats, earlier, turns)};
            struct store *store = new_store(arena, known, &access);
            if (!store)
                return uneven;
            store->cycles = schedule->beats;
            endpoint++->store = store;
        }
        earlier += beats;
    }
    return earlier == schedule->beats ? NULL : uneven;
}

/* An operand with fewer beats than the result is read once, and kept for its other uses. */
static bool keep_broadcast_operands(struct arena *arena, struct schedule *schedule, int64_t out)
{
    EACH (endpoint, schedule->inputs) {
        if (endpoint->beats == out)
            continue;
        struct access access = access_broadcasting(&(struct frame){
            schedule->node, endpoint->port, schedule->outputs.items->port, endpoint->beats, out});
        endpoint->store = new_store(arena, &(struct library_schedule){SINGLE}, &access);
        if (!endpoint->store)
            return false;
    }
    return true;
}

static const char *store_each_input(struct arena *arena, struct schedule *schedule,
                                    const struct library_schedule *known)
{
    const struct endpoint *output = schedule->outputs.items;
    schedule->beats = output->beats;
    EACH (input, schedule->inputs) {
        struct access access = known->access(&(struct frame){
            schedule->node, input->port, output->port, input->beats, output->beats, known});
        input->store = new_store(arena, known, &access);
        if (!input->store)
            return "its shapes and attributes do not say how it moves its data";
    }
    return NULL;
}

/* The actor moves with the last input, once it has all of the one before. */
static const char *gather(struct arena *arena, struct schedule *schedule,
                          const struct library_schedule *known)
{
    struct endpoint *first = schedule->inputs.items, *output = schedule->outputs.items;
    if (schedule->inputs.count > 2 || schedule->outputs.count > 1)
        return "it gathers more than two streams";
    schedule->beats = first[schedule->inputs.count - 1].beats;
    if (schedule->inputs.count == 2) {
        first->store = new_store(
            arena, known, &(struct access){dependence_in_rows(first->beats, schedule->beats, 1)});
        first[1].hidden = known->hidden;
    }
    output->store = new_store(
        arena, known, &(struct access){dependence_in_rows(schedule->beats, output->beats, 1)});
    return output->store && (first->store || schedule->inputs.count == 1)
               ? NULL
               : "its frames are too long";
}

const char *schedule_from_library(struct arena *arena, struct schedule *schedule,
                                  const struct library_schedule *known)
{
    static const struct library_schedule side_by_side = {JOINED, access_evenly, {0}, {4}, 2};
    struct endpoints *inputs = &schedule->inputs, *outputs = &schedule->outputs;
    int64_t in = common_beats(inputs), out = common_beats(outputs);
    if (known->layout == CONCATENATED || known->layout == SPLIT) {
        if (in != out || in == UNKNOWN)
            return take_turns(arena, schedule, known);
        known = &side_by_side; /* each beat has a piece of every part */
    }
    if (!inputs->count || !outputs->count)
        return "it lacks an input or a result";
    if (known->layout == GATHERED)
        return gather(arena, schedule, known);
    if (known->layout == SEPARATE)
        return store_each_input(arena, schedule, known);
    if (known->broadcasts && out != UNKNOWN)
        in = keep_broadcast_operands(arena, schedule, out) ? out : UNKNOWN;
    if (in == UNKNOWN || out == UNKNOWN)
        return "its streams differ in beats per frame";
    bool is_single = known->layout == SINGLE || known->layout == FIFO;
    if (is_single && inputs->count > 1)
        return "more than one of its operands is streamed";

    schedule->beats = is_single ? out : in;
    EACH (endpoint, *(inputs->count > 1 ? inputs : outputs))
        endpoint->hidden = inputs->count + outputs->count > 2 ? known->hidden : 0;
    if (known->layout == WIRES && in == out)
        return NULL;

    struct access access = known->access(
        &(struct frame){schedule->node, inputs->items->port, outputs->items->port, in, out, known});
    const struct store *store = new_store(arena, known, &access);
    if (!store)
        return "its shapes and attributes do not say how it moves its data";
    EACH (endpoint, *(is_single ? inputs : outputs))
        endpoint->store = store;
    return NULL;
}
