/* Each candidate is described and held to the same limits as in a check, so that what is legal is
 * written down once. */
#include "dialects/finn/fold/choices.h"

#include "dialects/finn/derive.h"
#include "dialects/finn/neighbours.h"
#include "dialects/finn/rules/limits.h"
#include "dialects/finn/window.h"
#include "flow/model/schedule.h"
#include "ir/copy.h"

enum {
    MOST_CHOICES = 1 << 14, /* of one layer */
    MOST_PAIRS = 1 << 26    /* of choices, over all edges */
};

const char *const knob_names[KNOB_COUNT] = {"PE", "SIMD", "parallel_window"};

struct values {
    int64_t *items;
    size_t count, capacity;
};

static struct values divisors_of(struct arena *arena, int64_t size)
{
    struct values divisors = {0};
    for (int64_t divisor = 1; divisor * divisor <= size; divisor++)
        if (size % divisor == 0)
            PUSH(arena, divisors, divisor);
    for (size_t i = divisors.count; i-- > 0;)
        if (divisors.items[i] * divisors.items[i] != size)
            PUSH(arena, divisors, size / divisors.items[i]);
    return divisors;
}

static int64_t row_of(const struct port *port)
{
    return port && port->shape.dims ? shape_axis(&port->shape, 0) : UNKNOWN;
}

/* What the knob must divide; the layer's describer may ask for more. */
static int64_t size_for(const struct node *node, enum knob knob)
{
    if (knob == KNOB_PE)
        return row_of(layer_is(node, LAYER_LABEL_SELECT) ? node_input(node) : node_output(node));
    return layer_is(node, LAYER_VVAU) ? layer_product(node, "Kernel") : row_of(node_input(node));
}

static bool has_knob(const struct node *node, enum knob knob)
{
    bool is_stated = settings_find(&node->hardware.parameters, knob_names[knob]);
    if (!str_in_words(knob_names[knob], layer_of(node)->attributes))
        return false;
    return is_stated || (knob == KNOB_PARALLEL_WINDOW && layer_form(node) == FORM_RTL);
}

static struct values values_for(struct arena *arena, const struct node *node, enum knob knob)
{
    struct values values = {0};
    int64_t size = size_for(node, knob);
    if (!has_knob(node, knob)) {
        PUSH(arena, values, UNKNOWN);
    } else if (knob == KNOB_PARALLEL_WINDOW) {
        PUSH(arena, values, 0);
        PUSH(arena, values, 1);
    } else if (size < 1 || size > INT32_MAX) {
        PUSH(arena, values, layer_integer(node, knob_names[knob], 1));
    } else {
        values = divisors_of(arena, size);
    }
    return values;
}

void layer_set_count(struct arena *arena, struct node *node, const char *name, int64_t count)
{
    struct value value = {VALUE_INTEGER, .text = str_format(arena, "%" PRId64, count),
                          .integer = count};
    node_set_parameter(arena, node, (struct setting){name, value});
}

/* The RTL generator reads ahead while it gives a window. The analysis that sizes the FIFOs does not
 * count on that, so they are only sure to keep this rate. */
static int64_t cycles_without_reading_ahead(const struct node *node)
{
    struct window_geometry w;
    if (!layer_is(node, LAYER_WINDOW) || layer_form(node) != FORM_RTL ||
        !window_geometry_of(node, &w) || w.is_parallel)
        return 0;
    int64_t waits = w.rows.positions * w.columns.positions * (w.by_channel ? w.folds : 1);
    return count_add(w.beats, port_beats(node_output(node))) - waits;
}

/* As the flow analysis counts them. */
static int64_t cycles_of(struct arena *arena, const struct node *node)
{
    struct schedule schedule = {node};
    EACH_PORT (port, node) {
        struct endpoints *side = port->is_output ? &schedule.outputs : &schedule.inputs;
        if (port->derivation && port_is_tensor(port))
            PUSH(arena, *side, (struct endpoint){port, port_beats(port)});
    }
    if (layer_is_plumbing(node) || !schedule.inputs.count || !schedule.outputs.count)
        return 0;
    schedule_complete(arena, &schedule, NULL);
    return larger_of(larger_of(schedule.cycles, cycles_without_reading_ahead(node)), 0);
}

/* Returns the number of errors that the layer has with these knobs. */
static size_t try_choice(struct arena *arena, struct arena *scratch, const struct graph *graph,
                         const struct node *original, struct choice *choice)
{
    struct node node;
    node_copy(scratch, &node, original);
    for (enum knob knob = 0; knob < KNOB_COUNT; knob++)
        if (choice->knobs[knob] != UNKNOWN)
            layer_set_count(scratch, &node, knob_names[knob], choice->knobs[knob]);
    struct findings findings;
    findings_init(&findings, scratch, PASS_ALL);
    struct run run = {scratch, &findings, doubts_new(&findings, NULL)};
    finn_describe_layer(&run, graph, &node);
    check_layer_limits(&(struct checker){scratch, &findings, run.doubts, .graph = graph}, &node);

    int64_t *lanes = NEW_ARRAY(arena, int64_t, node.inputs.count + node.outputs.count);
    choice->lanes = lanes;
    EACH_PORT (port, &node)
        *lanes++ = stream_lanes(&port->stream);
    choice->cycles = cycles_of(scratch, &node);
    choice->estimate = layer_estimate(scratch, graph, &node);
    size_t errors = 0;
    EACH (finding, findings.list)
        errors += (*finding)->severity == SEVERITY_ERROR;
    return errors;
}

/* An error that every candidate has is not the folding's, so those with the fewest are kept. */
static struct unit unit_of(struct arena *arena, struct arena *scratch, const struct graph *graph,
                           const struct node *node)
{
    struct unit unit = {node};
    struct values values[KNOB_COUNT];
    size_t count = 1, fewest = SIZE_MAX;
    for (enum knob knob = 0; knob < KNOB_COUNT; knob++) {
        const struct setting *stated = settings_find(&node->hardware.parameters, knob_names[knob]);
        unit.stated[knob] = !stated                           ? 0
                            : value_is_number(&stated->value) ? stated->value.integer
                                                              : UNKNOWN;
        values[knob] = values_for(arena, node, knob);
        count *= values[knob].count;
    }
    if (count > MOST_CHOICES)
        guard_fail(arena->guard, "'%s' has %zu foldings, over the limit of %d", node->label, count,
                   MOST_CHOICES);
    for (size_t i = 0; i < count; i++) {
        struct choice choice;
        for (size_t knob = 0, rest = i; knob < KNOB_COUNT; rest /= values[knob++].count)
            choice.knobs[knob] = values[knob].items[rest % values[knob].count];
        size_t errors = try_choice(arena, scratch, graph, node, &choice);
        arena_reset(scratch);
        if (errors < fewest) {
            fewest = errors;
            unit.choices.count = 0;
        }
        if (errors == fewest)
            PUSH(arena, unit.choices, choice);
    }
    return unit;
}

static int64_t bytes_of(const struct port *port, int64_t lanes)
{
    return count_ceil_div(port->derivation->raw ? port->derivation->raw->bits
                                                : count_mul(lanes, port->format.width),
                          8);
}

static int64_t edge_luts(const struct graph *graph, const struct port *to, int64_t given,
                         int64_t taken)
{
    const struct port *from = to->producer;
    if (from->derivation->raw || to->derivation->raw)
        return counts_differ(bytes_of(from, given), bytes_of(to, taken)) ? NO_LINK : 0;
    if (!counts_differ(given, taken) || from->format.width < 1)
        return 0;
    int64_t in = count_mul(given, from->format.width), out = count_mul(taken, from->format.width);
    if (graph->stage < STAGE_BEFORE_CONVERTERS || in < 1 || out < 1 || row_of(from) % taken)
        return NO_LINK;
    if (in % out && out % in &&
        (out > WIDEST_HLS_INTEGER || in / common_divisor(in, out) > WIDEST_HLS_INTEGER / out))
        return NO_LINK;
    return smaller_of(converter_luts(in, out), INT32_MAX);
}

/* The order of a depthwise window's elements depends on its SIMD, and a converter keeps it. */
static bool suits_window(const struct node *window, const struct choice *given,
                         const struct node *reader, const struct choice *taken)
{
    int64_t channels = layer_integer(window, "IFMChannels", UNKNOWN);
    if (layer_is(reader, LAYER_VVAU) && taken->knobs[KNOB_SIMD] > 1 &&
        given->knobs[KNOB_PARALLEL_WINDOW] != 1)
        return false;
    return (layer_integer(window, "depthwise", 0) ? given->knobs[KNOB_SIMD] : channels) ==
           (layer_is(reader, LAYER_MVAU) ? channels : taken->knobs[KNOB_PE]);
}

static size_t port_number(const struct port *port)
{
    return (size_t)(port - port->node->inputs.items);
}

struct linker {
    struct arena *arena;
    struct design *design;
    uint32_t *unit_of; /* by node */
    size_t pairs;
};

static struct link *add_link(struct linker *l, const struct node *from, const struct node *to)
{
    struct link link = {l->unit_of[from->id], l->unit_of[to->id]};
    size_t pairs = l->design->units.items[link.from].choices.count *
                   l->design->units.items[link.to].choices.count;
    l->pairs += pairs;
    if (l->pairs > MOST_PAIRS)
        guard_fail(l->arena->guard, "the layers have more than the limit of %d pairs of foldings",
                   MOST_PAIRS);
    link.luts = NEW_ARRAY(l->arena, int32_t, pairs);
    PUSH(l->arena, l->design->links, link);
    return &l->design->links.items[l->design->links.count - 1];
}

static void link_edge(struct linker *l, const struct port *input)
{
    struct link *link = add_link(l, input->producer->node, input->node);
    const struct unit *units = l->design->units.items;
    int32_t *luts = link->luts;
    link->is_edge = true;
    EACH (given, units[link->from].choices)
        EACH (taken, units[link->to].choices)
            *luts++ = (int32_t)edge_luts(l->design->graph, input,
                                         given->lanes[port_number(input->producer)],
                                         taken->lanes[port_number(input)]);
}

static void link_window(struct linker *l, const struct node *reader)
{
    const struct port *source = layer_source(node_input(reader));
    if (!source || !layer_is(source->node, LAYER_WINDOW) || source->node->id >= reader->id ||
        layer_product(source->node, "ConvKernelDim") == 1 ||
        (layer_is(reader, LAYER_MVAU) && !layer_integer(source->node, "depthwise", 0)))
        return;
    struct link *link = add_link(l, source->node, reader);
    const struct unit *units = l->design->units.items;
    int32_t *luts = link->luts;
    EACH (given, units[link->from].choices)
        EACH (taken, units[link->to].choices)
            *luts++ = suits_window(source->node, given, reader, taken) ? 0 : NO_LINK;
}

struct design design_of(struct arena *arena, const struct graph *graph)
{
    struct design design = {graph};
    struct linker l = {arena, &design, NEW_ARRAY(arena, uint32_t, graph->nodes.count)};
    struct arena scratch;
    arena_begin_scratch(&scratch, arena->guard);
    EACH_NODE (node, graph) {
        if (!layer_of(node))
            continue;
        l.unit_of[node->id] = (uint32_t)design.units.count;
        PUSH(arena, design.units, unit_of(arena, &scratch, graph, node));
    }
    guard_release(arena->guard);
    EACH (unit, design.units) {
        EACH_INPUT (input, unit->node)
            if (input->derivation && input->producer && input->producer->derivation &&
                input->producer->node != unit->node)
                link_edge(&l, input);
        if (layer_has_weights(unit->node) || layer_is(unit->node, LAYER_POOL))
            link_window(&l, unit->node);
    }
    return design;
}
