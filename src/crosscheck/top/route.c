#include "crosscheck/top/route.h"
#include "ir/measurements.h"

/* The likeliest pin for the data that leaves by `out` to have come in by. */
static const struct pin *data_input_for(struct top_design *top, const struct pin *out, int64_t bit,
                                        const struct pin *wanted)
{
    const struct pin *best = NULL;
    int best_score = 0;
    EACH (pin, out->owner->pins) {
        if (pin == out || pin->direction == PIN_DRIVES || is_clock_or_reset(pin->name) ||
            strcasestr(pin->name, "valid") || strcasestr(pin->name, "ready"))
            continue;
        struct driver driver = top_driver_of(top, pin, bit < pin->bits ? bit : 0);
        bool is_fed = driver.kind == DRIVER_PIN && driver.pin != pin;
        int score = 8 * (is_fed && driver.pin == wanted) + 4 * (pin->bits == out->bits) +
                    2 * (pin->bits > 1) + is_fed;
        if (score > best_score) {
            best = pin;
            best_score = score;
        }
    }
    return best;
}

struct route route_back_from(const struct edge *edge, const struct pin *reader, int64_t bit,
                             const struct pin *wanted)
{
    struct top_design *top = edge->top;
    struct route route = {0};
    top->visit++;
    for (;;) {
        struct driver driver = top_driver_of(top, reader, bit);
        bit = driver.kind == DRIVER_PIN && driver.bit <= driver.pin->bits - edge->bits ? driver.bit
                                                                                       : 0;
        route.source_bit = bit;
        route.source = driver.kind == DRIVER_PIN ? driver.pin : NULL;
        if (!driving_stranger(driver) || driver.pin == reader || driver.pin->visit == top->visit)
            return route;
        driver.pin->visit = top->visit;
        reader = data_input_for(top, driver.pin, bit, wanted);
        if (!reader)
            return route;
        PUSH(top->arena, route.stations, (struct station){reader, driver.pin, bit});
    }
}

static bool is_named_like_buffer(const struct placed *placed)
{
    static const char *const words[] = {"fifo", "buf", "queue", "skid", "slice", "reg", "pipe"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasestr(placed->module_name, words[i]) || strcasestr(placed->name, words[i]))
            return true;
    return false;
}

static bool is_some_nodes_module(const struct graph *graph, const char *module)
{
    EACH_NODE (node, graph)
        if (str_equal(node->hardware.module.text, module) && !node_is(node, OP_IDENTITY))
            return true;
    return false;
}

static int64_t fifo_depth_of(const struct edge *edge)
{
    return edge->input->interface ? edge->input->interface->fifo_depth : 0;
}

/* The station that the graph has no place for, or NULL. */
static struct placed *intruder_on(const struct edge *edge, const struct route *route)
{
    EACH (station, route->stations) {
        struct placed *placed = station->in->owner;
        if (fifo_depth_of(edge) == 0)
            return placed;
        if (!is_named_like_buffer(placed) &&
            (route->stations.count > 1 ||
             is_some_nodes_module(edge->top->c->graph, placed->module_name)))
            return placed;
    }
    return NULL;
}

static void report_intruder(const struct edge *edge, struct placed *placed)
{
    if (placed->finding)
        return;
    placed->finding = edge_report(
        edge, RULE_TOP_EXTRA_INSTANCE, placed->element,
        str_format(edge->top->arena,
                   "the instance '%s' of '%s' is on the edge from '%s' to '%s', but belongs to no "
                   "node",
                   placed->name, placed->module_name, edge->producer->label,
                   edge->input->node->label));
    finding_help(placed->finding, "add it to the graph as a node%s",
                 node_is_hardware(edge->input->node) ? ", or as the edge's fifo_depth" : "");
}

/* What a buffer's parameters say that it holds, or UNKNOWN. */
static int64_t built_depth(struct top_design *top, const struct placed *placed)
{
    static const char *const names[] = {"DEPTH", "FIFO_DEPTH", "Depth", "depth"};
    int64_t depth = UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(names) && depth == UNKNOWN; i++)
        depth = placed_parameter(top, placed, names[i]);
    return depth;
}

static void check_depth(const struct edge *edge, const struct route *route, struct stream_end to)
{
    struct arena *arena = edge->top->arena;
    int64_t needed = fifo_depth_of(edge), built = 0;
    EACH (station, route->stations)
        built = count_add(built, built_depth(edge->top, station->in->owner));
    const struct placed *buffer = route->stations.count ? route->stations.items->in->owner : NULL;
    *measurements_add_buffer(edge->top->c->measurements, edge->input) =
        (struct built_buffer){built, UNKNOWN, .name = buffer ? buffer->name : NULL};
    if (built == UNKNOWN || built >= needed)
        return;
    const char *has = buffer
                          ? str_format(arena, "'%s' has a depth of %" PRId64, buffer->name, built)
                          : "the top level has none";
    edge_report(
        edge, buffer ? RULE_TOP_STALE_PARAMETER : RULE_TOP_MISSING_INSTANCE,
        (buffer ? buffer : to.placed)->element,
        str_format(arena, "the graph has a buffer of %" PRId64 " beat%s from '%s' to '%s', but %s",
                   needed, plural(needed), edge->producer->label, edge->input->node->label, has));
}

bool check_route(const struct edge *edge, const struct route *route, struct stream_end from,
                 struct stream_end to)
{
    struct top_design *top = edge->top;
    struct placed *intruder = intruder_on(edge, route);
    EACH (station, route->stations)
        station->in->owner->is_accounted_for = true;
    if (intruder) {
        if (route->source && route->source == placed_pin(from.placed, from.names.data))
            report_intruder(edge, intruder);
        else
            check_hop(edge, from, to);
        return false;
    }

    struct stream_end reader = to;
    EACH (station, route->stations) {
        if (!check_hop(edge, end_at_pin(top, station->out, station->bit), reader))
            return false;
        reader = end_at_pin(top, station->in, station->bit);
    }
    if (!check_hop(edge, from, reader))
        return false;
    check_depth(edge, route, to);
    return true;
}
