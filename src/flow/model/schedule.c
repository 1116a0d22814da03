#include "flow/model/schedule.h"

#include "dialects/finn/neighbours.h"
#include "dialects/mase/naming.h"
#include "flow/model/motions.h"

/* Where a node's stores lie. */
enum layout {
    WIRES,        /* it has none */
    SINGLE,       /* one stream in, through a store */
    FIFO,         /* the same, and the store is there only to buffer */
    JOINED,       /* the inputs move together, into a store on each output */
    ELEMENTWISE,  /* the same, but it may have no registers at all */
    CONCATENATED, /* the inputs take turns */
    SPLIT         /* the outputs do */
};

enum key {
    BY_MODULE,
    BY_MODULE_OF_2024,
    BY_LAYER,
    BY_RTL_LAYER,
    BY_HLS_LAYER,
    BY_OPERATOR,
    BY_BEING_ELEMENTWISE
};

struct amount {
    int64_t beats, units;
};

static const struct row {
    struct {
        enum key key;
        enum op_id op;
        const char *modules;
    } nodes;
    enum layout layout;
    mover *move;
    struct amount least, most;
    int64_t hidden;
} rows[] = {
/* clang-format off */
#define MODULES(names) {BY_MODULE, .modules = (names)}
#define MODULES_OF_2024(names) {BY_MODULE_OF_2024, .modules = (names)}
#define LAYER(id) {BY_LAYER, OP_##id}
#define RTL_LAYER(id) {BY_RTL_LAYER, OP_##id}
#define HLS_LAYER(id) {BY_HLS_LAYER, OP_##id}
#define OPERATOR(id) {BY_OPERATOR, OP_##id}
#define ANY_ELEMENTWISE {BY_BEING_ELEMENTWISE}
#define SCHEDULE(...) {__VA_ARGS__},
#include "flow/model/schedules.def"
    /* clang-format on */
};

static bool is_vendors(const struct node *node)
{
    return str_in_words(layer_word(node, "impl_style", ""), "vivado hls");
}

static bool fits(const struct row *row, const struct node *node)
{
    const struct hardware *hardware = &node->hardware;
    switch (row->nodes.key) {
    case BY_MODULE:
    case BY_MODULE_OF_2024:
        return hardware->library && str_in_words(hardware->library->name, row->nodes.modules) &&
               (row->nodes.key == BY_MODULE || hardware->naming != &naming_2023);
    case BY_LAYER:
        return hardware->layer && node_is(node, row->nodes.op);
    case BY_RTL_LAYER:
        return hardware->layer && node_is(node, row->nodes.op) && layer_form(node) == FORM_RTL &&
               !is_vendors(node);
    case BY_HLS_LAYER:
        return hardware->layer && node_is(node, row->nodes.op) &&
               (layer_form(node) == FORM_HLS || layer_form(node) == FORM_OLD_HLS);
    case BY_OPERATOR:
        return node_is(node, row->nodes.op);
    default:
        return node_has(node, OP_ELEMENTWISE);
    }
}

static const struct row *row_for(const struct node *node)
{
    static const struct row bare = {{0}, WIRES, move_evenly};
    if (fifo_will_be_removed(node))
        return &bare;
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++)
        if (fits(row, node))
            return row;
    return NULL;
}

int64_t port_beats(const struct port *port)
{
    if (module_has(port->node, MODULE_TAKES_BITS))
        return 1;
    int64_t elements = shape_count_from(&port->shape, 0), lanes = stream_lanes(&port->stream);
    if (elements < 1 || lanes < 1 || elements % lanes || elements / lanes > MAX_BEATS)
        return UNKNOWN;
    return elements / lanes;
}

static int64_t amount_of(struct amount amount, int64_t unit)
{
    return larger_of(amount.beats + amount.units * unit, 0);
}

/* A block that must stop giving while it takes in the next row is that much slower. */
static int64_t cycles_with_stalls(const struct pace *pace, int64_t holds)
{
    int64_t stall = pace->loop_count == 2 ? larger_of(pace->loops[0].stride - 1 - holds, 0) : 0;
    return larger_of(pace->in, pace->out + stall * pace->loops[0].count);
}

/* NULL if the motion is unknown. */
static struct store *new_store(struct arena *arena, const struct row *row,
                               const struct motion *motion)
{
    if (!pace_is_sound(&motion->pace) || (motion->best.in && !pace_is_sound(&motion->best)))
        return NULL;
    struct store *store = NEW(arena, struct store);
    store->paces[LEAST_STORAGE] = arena_copy(arena, &motion->pace, 1, sizeof motion->pace);
    store->paces[MOST_STORAGE] = motion->best.in
                                     ? arena_copy(arena, &motion->best, 1, sizeof motion->best)
                                     : store->paces[LEAST_STORAGE];
    store->holds[LEAST_STORAGE] = amount_of(row->least, motion->unit);
    store->holds[MOST_STORAGE] = amount_of(row->most, motion->unit);
    /* What it does not need yet in the best case, it may still have taken. */
    if (motion->best.in)
        store->holds[MOST_STORAGE] += larger_of(motion->pace.first - motion->best.first, 0);
    store->cycles =
        larger_of(motion->cycles, cycles_with_stalls(&motion->pace, store->holds[LEAST_STORAGE]));
    store->is_fifo = row->layout == FIFO;
    store->may_be_wires = row->layout == ELEMENTWISE && motion->pace.in == motion->pace.out;
    return store;
}

const struct store *converter_store(struct arena *arena, int64_t in, int64_t out)
{
    struct motion motion = move_converting(&(struct frame){.in = in, .out = out});
    return new_store(arena, &(struct row){.most = {4, 4}}, &motion);
}

/* The beats that all of them have, or UNKNOWN. */
static int64_t common_beats(const struct taps *taps)
{
    EACH (tap, *taps)
        if (tap->beats != taps->items->beats)
            return UNKNOWN;
    return taps->count ? taps->items->beats : UNKNOWN;
}

static const struct store *stated_store(struct arena *arena, const struct stream_schedule *stated,
                                        int64_t in, int64_t out)
{
    struct motion motion = {pace_even(in, out), .cycles = stated->cycles};
    if (stated->lookahead != UNKNOWN)
        motion.pace.first = smaller_of(stated->lookahead, in);
    struct amount holds = {smaller_of(larger_of(stated->holds, 0), MAX_BEATS)};
    return new_store(arena, &(struct row){.layout = SINGLE, .least = holds, .most = holds},
                     &motion);
}

/* Each function below returns why the schedule is unknown, or NULL. */

static const char *follow_stated(struct arena *arena, struct schedule *schedule,
                                 const struct stream_schedule *stated)
{
    struct taps *inputs = &schedule->inputs, *outputs = &schedule->outputs;
    int64_t out = outputs->count ? common_beats(outputs) : inputs->items->beats;
    if (out != UNKNOWN && inputs->count) {
        schedule->beats = out;
        EACH (tap, *inputs)
            tap->store = stated_store(arena, stated, tap->beats, out);
        return NULL;
    }
    if (inputs->count > 1)
        return "it has several inputs, and outputs that differ in beats";
    schedule->beats = (inputs->count ? inputs : outputs)->items->beats;
    EACH (tap, *outputs)
        tap->store = stated_store(arena, stated, schedule->beats, tap->beats);
    return NULL;
}

/* How many times the parts of a concatenation or a split take their turns. */
static int64_t turns_of(const struct node *node, const struct port *whole)
{
    bool is_layer = node_is(node, OP_STREAM_CONCAT) || node_is(node, OP_STREAM_SPLIT);
    int64_t rank = whole->shape.rank, axis = stated_integer(node, "dim axis", is_layer ? -1 : rank);
    int64_t axes = axis < 0 ? rank + axis < 0 ? 0 : -axis : rank - axis;
    if (!whole->shape.dims || axes < 1)
        return UNKNOWN;
    int64_t turns = shape_count_from(&whole->shape, (size_t)axes);
    for (size_t outer = (size_t)axes; whole->stream.axes && outer < whole->stream.axis_count;
         outer++)
        turns /= stream_lanes_on(&whole->stream, outer);
    return turns;
}

static struct pace part_pace(const struct row *row, int64_t whole, int64_t part, int64_t earlier,
                             int64_t turns)
{
    int64_t round = whole / turns, share = part / turns, start = earlier / turns;
    if (row->layout == SPLIT)
        return (struct pace){whole, part, start + 1, 2, {{turns, round}, {share, 1}}};
    return (struct pace){
        part, whole, 1, 2, {{turns, share}, {share, 1, start, round - start - share, share}}};
}

static const char *take_turns(struct arena *arena, struct schedule *schedule, const struct row *row)
{
    static const char uneven[] = "its parts do not add up to its whole, beat for beat";
    bool splits = row->layout == SPLIT;
    const struct node *node = schedule->node;
    const struct taps *whole = splits ? &schedule->inputs : &schedule->outputs;
    struct taps *parts = splits ? &schedule->outputs : &schedule->inputs;
    int64_t turns = whole->count == 1 ? turns_of(node, whole->items->port) : UNKNOWN;
    if (turns < 1)
        return "it does not state the axis that it works along";
    schedule->beats = whole->items->beats;

    /* A part that comes from outside, or that nothing reads, has no tap but still has its turn. */
    int64_t earlier = 0;
    struct tap *tap = parts->items;
    EACH (port, splits ? node->outputs : node->inputs) {
        bool is_tapped = tap < parts->items + parts->count && tap->port == port;
        int64_t beats = is_tapped ? tap->beats : port->role == PORT_DATA ? port_beats(port) : 0;
        if (beats == UNKNOWN || beats % turns || earlier + beats > schedule->beats)
            return uneven;
        if (is_tapped) {
            struct motion motion = {part_pace(row, schedule->beats, beats, earlier, turns)};
            struct store *store = new_store(arena, row, &motion);
            if (!store)
                return uneven;
            store->cycles = schedule->beats;
            tap++->store = store;
        }
        earlier += beats;
    }
    return earlier == schedule->beats ? NULL : uneven;
}

/* An operand with fewer beats than the result is read once, and kept for its other uses. */
static bool keep_broadcast_operands(struct arena *arena, struct schedule *schedule, int64_t out)
{
    EACH (tap, schedule->inputs) {
        if (tap->beats == out)
            continue;
        struct motion motion = move_broadcasting(&(struct frame){
            schedule->node, tap->port, schedule->outputs.items->port, tap->beats, out});
        tap->store = new_store(arena, &(struct row){.layout = SINGLE}, &motion);
        if (!tap->store)
            return false;
    }
    return true;
}

static const char *follow_row(struct arena *arena, struct schedule *schedule, const struct row *row)
{
    static const struct row side_by_side = {{0}, JOINED, move_evenly, {0}, {4}, 2};
    struct taps *inputs = &schedule->inputs, *outputs = &schedule->outputs;
    int64_t in = common_beats(inputs), out = common_beats(outputs);
    if (row->layout == CONCATENATED || row->layout == SPLIT) {
        if (in != out || in == UNKNOWN)
            return take_turns(arena, schedule, row);
        row = &side_by_side; /* each beat has a piece of every part */
    }
    if (!inputs->count || !outputs->count)
        return "it lacks an input or a result";
    if (layer_is(schedule->node, LAYER_ELEMENTWISE) && out != UNKNOWN)
        in = keep_broadcast_operands(arena, schedule, out) ? out : UNKNOWN;
    if (in == UNKNOWN || out == UNKNOWN)
        return "its streams differ in beats per frame";
    bool is_single = row->layout == SINGLE || row->layout == FIFO;
    if (is_single && inputs->count > 1)
        return "more than one of its operands is streamed";

    schedule->beats = is_single ? out : in;
    EACH (tap, *(inputs->count > 1 ? inputs : outputs))
        tap->hidden = inputs->count + outputs->count > 2 ? row->hidden : 0;
    if (row->layout == WIRES && in == out)
        return NULL;

    struct motion motion = row->move(
        &(struct frame){schedule->node, inputs->items->port, outputs->items->port, in, out});
    const struct store *store = new_store(arena, row, &motion);
    if (!store)
        return "its shapes and attributes do not say how it moves its data";
    EACH (tap, *(is_single ? inputs : outputs))
        tap->store = store;
    return NULL;
}

static bool has_all_beats(const struct schedule *schedule)
{
    EACH (tap, schedule->inputs)
        if (tap->beats == UNKNOWN)
            return false;
    EACH (tap, schedule->outputs)
        if (tap->beats == UNKNOWN)
            return false;
    return schedule->inputs.count + schedule->outputs.count > 0;
}

static const char *follow(struct arena *arena, struct schedule *schedule)
{
    const struct node *node = schedule->node;
    if (!node_is_hardware(node))
        return "it is implicit, yet it merges or splits streams";
    if (node->hardware.stream)
        return follow_stated(arena, schedule, node->hardware.stream);
    const struct row *row = row_for(node);
    return row ? follow_row(arena, schedule, row) : "it states no schedule";
}

static void forget_stores(struct taps *taps)
{
    EACH (tap, *taps)
        *tap = (struct tap){tap->port, tap->beats};
}

static void count_cycles(struct schedule *schedule, const struct taps *taps)
{
    EACH (tap, *taps)
        schedule->cycles =
            larger_of(schedule->cycles, tap->store ? tap->store->cycles : tap->beats);
}

void schedule_complete(struct arena *arena, struct schedule *schedule)
{
    static const struct stream_schedule defaults = {UNKNOWN, UNKNOWN, UNKNOWN};
    if (schedule->is_faulty || !has_all_beats(schedule)) {
        schedule->unknown = schedule->is_faulty
                                ? "it has an error"
                                : "its shapes and lanes do not give the beats in a frame";
        return;
    }
    schedule->unknown = follow(arena, schedule);
    if (schedule->unknown) {
        forget_stores(&schedule->inputs);
        forget_stores(&schedule->outputs);
        schedule->beats = 0;
        follow_stated(arena, schedule, &defaults);
    }
    count_cycles(schedule, &schedule->inputs);
    count_cycles(schedule, &schedule->outputs);
}
