/* Carries an interval for each channel from the graph's inputs through its hardware. */
#include "infer/bounds.h"
#include "infer/deriver.h"
#include "infer/recall.h"

enum {
    STATED_FRACTION = 40,    /* of a stated range, until it meets a type */
    CHANNEL_BUDGET = 1 << 22 /* for a graph; once it is spent, each tensor has one interval */
};

static transfer_function *const transfers[] = {
#define TRANSFER(id, function) [TRANSFER_##id] = (function),
#include "ir/transfers.def"
#undef TRANSFER
};

struct walk {
    struct deriver *d;
    struct arena scratch; /* for one node at a time */
    size_t channels_kept;
};

static struct number_type type_at(const struct walk *w, const struct port *port)
{
    struct number_type type = number_type_of(&port->format);
    const struct emitter *emitter = emitter_of(w->d->graph);
    if (emitter->values_of) {
        type.held = emitter->values_of(&port->format);
        type.fraction = 0;
    }
    return type;
}

/* A stated range narrows what the type holds. Only a type that is known to round takes in a value
 * that lies between its steps. */
static struct bounds entering(struct walk *w, const struct bounds *stated,
                              const struct number_type *type, const struct port *source)
{
    struct range range = type->held;
    if (stated->channels && range.is_known) {
        enum rounding rounding = type->rounding;
        struct range up = range_rounded(stated->hull, stated->fraction, type->fraction,
                                        rounding ? rounding : ROUND_UP);
        struct range down = range_rounded(stated->hull, stated->fraction, type->fraction,
                                          rounding ? rounding : ROUND_DOWN);
        struct range inside = range_of(up.low > range.low ? up.low : range.low,
                                       down.high < range.high ? down.high : range.high);
        /* Between two steps, an input is rounded to one of them. */
        struct range around = range_of(down.low, up.high);
        if (!inside.is_known && range_within(around, range))
            inside = around;
        range = up.is_known && down.is_known && inside.is_known ? inside : range;
    }
    struct bounds bounds = bounds_uniform(&w->scratch, range, type->fraction);
    if (!bounds.channels)
        return bounds;
    bounds.reach = REACH_ANY;
    bounds.source = source;
    bounds.is_informed = stated->channels != NULL;
    return bounds;
}

static struct bounds input_bounds(struct walk *w, const struct node *node,
                                  struct node_ranges *ranges)
{
    const struct port *output = node_output(node);
    const struct number_type *type = &ranges->arithmetic->result;
    const struct stated_range *range = port_details(output)->range;
    struct bounds stated = {0};
    if (range)
        stated = bounds_uniform(&w->scratch,
                                range_of(real_rounded(range->low, STATED_FRACTION, ROUND_DOWN),
                                         real_rounded(range->high, STATED_FRACTION, ROUND_UP)),
                                STATED_FRACTION);
    stated.is_untyped = stated.channels != NULL;
    if (!type->held.is_known || output->format.element)
        return stated; /* its reader gives it a type */
    if (range)
        bounds_cast(&w->scratch, stated, type, &ranges->result);
    struct bounds bounds = entering(w, &stated, type, output);
    if (ranges->result.overflows && type->rounding && type->overflow == OVERFLOW_WRAPS)
        bounds = bounds_uniform(&w->scratch, type->held, type->fraction);
    if (!range && ranges->arithmetic->is_nominal)
        bounds.reach = REACH_UNKNOWN;
    return bounds;
}

static struct bounds constant_bounds(struct walk *w, const struct port *input,
                                     struct number_type type)
{
    const struct data *data = port_details(input)->data;
    const struct arithmetic *described = input->node->hardware.arithmetic;
    struct stored_tensor stored = {data, shape_count_from(&input->shape, 0), type};
    if (described && data && described->weights.data == data)
        stored = described->weights;
    struct bounds values =
        stored.count <= MOST_CHANNELS ? bounds_of_stored(&w->scratch, &stored) : (struct bounds){0};
    if (values.channels)
        return values;
    bool is_measured = data && data->statistics.range.is_known && !data->statistics.has_fraction;
    return is_measured ? bounds_uniform(&w->scratch, data->statistics.range, 0)
                       : bounds_uniform(&w->scratch, type.held, type.fraction);
}

static struct bounds operand_bounds(struct walk *w, const struct port *input)
{
    static const struct bounds nothing;
    struct number_type type = type_at(w, input);
    const struct node *producer = input->producer ? input->producer->node : NULL;
    const struct port *origin = input->origin;
    if (!producer || node_is(producer, OP_CONSTANT))
        return constant_bounds(w, input, type);
    bool is_fetched = origin && node_is(origin->node, OP_DMA);
    const struct bounds *given =
        producer->ranges && !is_fetched ? &producer->ranges->output : &nothing;
    bool is_from_outside =
        origin && (is_fetched || node_is(origin->node, OP_PLACEHOLDER) || origin->node->software);
    if (is_from_outside && !node_is_hardware(input->node) && given->is_untyped)
        return *given;
    if (is_from_outside && (!given->channels || given->is_untyped))
        return node_is_hardware(input->node) ? entering(w, given, &type, origin) : nothing;

    /* Where the ends disagree, which a rule reports, the reader may see anything. */
    const struct port *writer = origin && node_is_hardware(origin->node) ? origin : input->producer;
    bool agrees = !node_is_hardware(input->node) ||
                  (given->fraction == type.fraction && range_within(given->hull, type.held) &&
                   (writer->format.element ||
                    format_compare(&writer->format, &input->format) == FORMATS_AGREE));
    if (!given->channels || !agrees)
        return bounds_uniform(&w->scratch, type.held, type.fraction);
    if (w->channels_kept < CHANNEL_BUDGET || given->count == 1)
        return *given;
    struct bounds merged = bounds_uniform(&w->scratch, given->hull, given->fraction);
    merged.is_informed = given->is_informed;
    return merged;
}

static struct bounds result_bounds(struct walk *w, const struct node *node,
                                   struct node_ranges *ranges)
{
    const struct arithmetic *a = ranges->arithmetic;
    struct bounds *operands = NEW_ARRAY(&w->scratch, struct bounds, node->inputs.count);
    const struct port **ports = NEW_ARRAY(&w->scratch, const struct port *, node->inputs.count);
    struct transfer_step step = {&w->scratch, node, a, operands, ports, .ranges = ranges};
    bool is_join = ranges->transfer >= TRANSFER_CONCATENATE && ranges->transfer <= TRANSFER_MAXIMUM;
    EACH_INPUT (input, node) {
        if (is_join ? input->role != PORT_DATA && input->role != PORT_LISTED
                    : input != node_input(node))
            continue;
        ports[step.operand_count] = input;
        operands[step.operand_count++] =
            bounds_in_footprint(&w->scratch, operand_bounds(w, input), &a->footprint);
        ranges->has_informed_operand |= operands[step.operand_count - 1].is_informed;
    }
    /* The file may list a pair in either order. */
    if (step.operand_count == 2 && ports[0]->index > ports[1]->index) {
        struct bounds first = operands[1];
        const struct port *first_port = ports[1];
        operands[1] = operands[0];
        ports[1] = ports[0];
        operands[0] = first;
        ports[0] = first_port;
    }
    struct bounds exact = {0};
    if (step.operand_count) {
        ranges->input = operands[0];
        ranges->input.channels = NULL;
        if (ranges->transfer)
            exact = transfer_or_recall(w->d->memo, transfers[ranges->transfer], &step);
    }
    if (!node_is_hardware(node))
        return exact;
    ranges->unknown = exact.channels     ? NULL
                      : ranges->transfer ? "the values or the types of its operands are not known"
                      : a->is_opaque     ? "hwgate has no range rule for its operator in this form"
                                         : "hwgate has no range rule for its operator";
    if (!a->result.held.is_known && !ranges->unknown)
        ranges->unknown = "its result has no fixed-point type of up to 118 bits";
    bool wraps = ranges->accumulator.overflows && a->accumulator.overflow == OVERFLOW_WRAPS;
    struct bounds cast = bounds_cast(&w->scratch, exact, &a->result, &ranges->result);
    if (wraps && step.unwrapped.channels)
        bounds_cast(&w->scratch, step.unwrapped, &a->result, &ranges->result);
    return cast;
}

static enum transfer transfer_of(const struct node *node, const struct arithmetic *a)
{
    enum transfer transfer = a->transfer || !node->op ? a->transfer : node->op->transfer;
    bool only_moves = transfer == TRANSFER_COPY || transfer == TRANSFER_REORDER;
    bool has_other_results =
        node->outputs.count > 1 && transfer != TRANSFER_COPY && transfer != TRANSFER_PICK;
    return a->is_opaque || has_other_results || node->incomplete ||
                   !(node_is_hardware(node) || only_moves)
               ? TRANSFER_UNKNOWN
               : transfer;
}

static void visit(struct walk *w, struct node *node)
{
    struct arena *arena = w->d->arena;
    struct arithmetic a =
        node->hardware.arithmetic ? *node->hardware.arithmetic : plain_arithmetic(node);
    if (!a.channels && node_input(node))
        a.channels = shape_axis(&node_input(node)->shape, 0);
    struct node_ranges *ranges = NEW(arena, struct node_ranges);
    ranges->arithmetic = arena_copy(arena, &a, 1, sizeof a);
    ranges->transfer = transfer_of(node, &a);
    arena_reset(&w->scratch);
    struct bounds output = node_is(node, OP_PLACEHOLDER) ? input_bounds(w, node, ranges)
                                                         : result_bounds(w, node, ranges);
    if (output.channels)
        output.channels = arena_copy(arena, output.channels, output.count, sizeof *output.channels);
    w->channels_kept += output.count;
    ranges->output = output;
    node->ranges = ranges;
}

/* By types alone, nearly every sum could overflow, which tells nothing. */
static bool has_ranges_or_weights(const struct graph *graph)
{
    EACH_NODE (node, graph) {
        if (node->hardware.arithmetic)
            return true;
        EACH_PORT (port, node)
            if (port->details && (port->details->range || port->details->data))
                return true;
    }
    return false;
}

void derive_ranges(struct deriver *d)
{
    if (!d->graph->has_hardware || !has_ranges_or_weights(d->graph))
        return;
    struct walk w = {d};
    arena_begin_scratch(&w.scratch, d->arena->guard);
    EACH_NODE (node, d->graph)
        if (node_output(node) && !node_is(node, OP_CONSTANT))
            visit(&w, node);
    guard_release(d->arena->guard);
}
