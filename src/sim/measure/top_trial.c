/* Which of the top level's ports get which frames, and which streams inside it are watched. */
#include "base/inputs.h"
#include "flow/model/schedule.h"
#include "rtl/netlist/trace.h"
#include "sim/measure/top_run.h"

enum {
    CHECK_FRAMES = 2,
    CHECK_SECONDS = 20
};

struct builder {
    struct instance_builder wrapper;
    struct top_run *run;
    const struct top_level *top;
    struct map outer; /* the valid pins of the ports that have a stream, with their lowest bit */
    bool *is_fed;     /* by node id: one of the graph's inputs leads to it */
};

/* The number of the top level's clock that an end runs on, or UNKNOWN. */
static int64_t clock_of(const struct top_level *top, const struct stream_end *end)
{
    const struct net *source = NULL;
    if (end && end->domain_clock) {
        struct source_bit bit = trace_deep(top->hierarchy, net_bit(end->domain_clock, 0));
        source = bit.kind == SOURCE_PIN ? bit.at.net : end->domain_clock;
    }
    int64_t clocks = 0;
    EACH (known, top->clocking) {
        if (known->pin == source)
            return clocks % MOST_CLOCKS;
        clocks += !known->is_reset;
    }
    return !source && clocks <= 1 ? 0 : UNKNOWN;
}

static bool is_outer(const struct builder *b, const struct stream_end *end)
{
    return end && end->owner == b->top->hierarchy->top && end->wires[WIRE_VALID].net;
}

static const char *key_of(const struct builder *b, const struct stream_end *end)
{
    struct slice valid = end->wires[WIRE_VALID];
    return str_format(b->outer.arena, "%s %" PRId64, valid.net->name, valid.low);
}

static bool *nodes_fed_by_inputs(const struct comparison *c)
{
    bool *is_fed = NEW_ARRAY(c->arena, bool, c->graph->nodes.count);
    for (bool has_grown = true; has_grown;) { /* again for the edges that close loops */
        has_grown = false;
        EACH_NODE (node, c->graph) {
            bool is_reached = node_is(node, OP_PLACEHOLDER);
            EACH_INPUT (input, node)
                is_reached |= input->origin && is_fed[input->origin->node->id];
            has_grown |= is_reached && !is_fed[node->id];
            is_fed[node->id] = is_reached;
        }
    }
    return is_fed;
}

static void add_port(struct builder *b, const struct top_link *link, const struct stream_end *end)
{
    if (map_add(&b->outer, key_of(b, end), end))
        return;
    const struct port *origin = link->input->origin;
    bool is_stored = !origin || node_is(origin->node, OP_CONSTANT);
    /* Only a hardware node's port has lanes. */
    const struct port *port = end->writes || !origin ? link->input : origin;
    size_t number = instance_add_stream(&b->wrapper, end,
                                        !end->writes ? STREAM_OUTPUT
                                        : is_stored  ? STREAM_WEIGHTS
                                                     : STREAM_INPUT,
                                        port);
    struct bench_stream *stream = &b->run->trial->design.streams.items[number];
    stream->planned.clock = clock_of(b->top, end);
    stream->planned.is_endless = !b->is_fed[link->input->node->id];
    stream->terminal = end->writes ? (origin ? origin->node : NULL) : link->input->node;
    if (!end->wires[WIRE_EXPONENT].net)
        stream->planned.bits = port_width(port);
    if (stream->planned.clock == UNKNOWN)
        b->run->obstacle =
            str_format(b->outer.arena, "has no one clock input for %s", stream->name);
    if (!is_stored && port_beats(port) == UNKNOWN)
        b->run->obstacle = str_format(
            b->outer.arena,
            "has frames of unknown length on %s; state the shape and the lanes of '%s' of '%s'",
            stream->name, port->name, port->node->label);
    if (port_width(port) != UNKNOWN && end->wires[WIRE_DATA].bits / 8 != port_width(port) / 8 &&
        end->wires[WIRE_DATA].bits / 8 != count_ceil_div(port_width(port), 8))
        b->run->obstacle =
            str_format(b->outer.arena, "has another width on %s than the graph", stream->name);
}

/* Logic may hide which port a stream comes from. If only one is left, that is it. */
static const struct stream_end *only_spare_port(const struct builder *b, bool writes)
{
    struct stream_ends ends = streams_of(b->top->hierarchy, b->top->hierarchy->top);
    const struct stream_end *only = NULL;
    EACH (end, ends) {
        if ((*end)->writes != writes || map_get(&b->outer, key_of(b, *end)))
            continue;
        if (only)
            return NULL;
        only = *end;
    }
    return only;
}

static void add_ports(struct builder *b)
{
    EACH (link, b->top->links) {
        if ((*link)->input && is_outer(b, (*link)->writer))
            add_port(b, *link, (*link)->writer);
        if ((*link)->input && is_outer(b, (*link)->reader))
            add_port(b, *link, (*link)->reader);
    }
    EACH (each, b->top->links) {
        const struct top_link *link = *each;
        const struct port *origin = link->input ? link->input->origin : NULL;
        bool lacks_writer =
            origin && node_is(origin->node, OP_PLACEHOLDER) && !is_outer(b, link->writer);
        if (!lacks_writer &&
            !(origin && !node_is_hardware(link->input->node) && !is_outer(b, link->reader)))
            continue;
        const struct stream_end *spare = only_spare_port(b, lacks_writer);
        if (spare)
            add_port(b, link, spare);
        else
            b->run->obstacle = str_format(b->outer.arena, "has no port that is known to carry '%s'",
                                          (lacks_writer ? origin : link->input)->node->label);
    }
}

/* Logic that could not be followed may change the data, which no count of beats would show. */
static bool can_compare_data(const struct top_link *link)
{
    if (!link->is_unfollowed || !link->writer || !link->reader || port_closes_loop(link->input))
        return false;
    struct slice from = link->writer->wires[WIRE_DATA], to = link->reader->wires[WIRE_DATA];
    return from.net && to.net && from.bits == to.bits &&
           (from.net->layout.lanes_ascend && !from.net->layout.is_unpacked) ==
               (to.net->layout.lanes_ascend && !to.net->layout.is_unpacked);
}

static int64_t watch(struct builder *b, const struct top_link *link, const struct stream_end *end)
{
    int64_t clock = clock_of(b->top, end);
    if (!end || !end->wires[WIRE_VALID].net || end->owner->is_opaque || clock == UNKNOWN)
        return -1;
    size_t number = instance_add_stream(&b->wrapper, end, STREAM_WATCHED,
                                        can_compare_data(link) ? link_port(link) : NULL);
    struct planned_stream *planned = &b->run->trial->design.streams.items[number].planned;
    planned->clock = clock;
    planned->bits = port_width(link_port(link));
    return (int64_t)number;
}

static void watch_links(struct builder *b, bool watches)
{
    struct arena *arena = b->outer.arena;
    const struct graph *graph = b->wrapper.c->graph;
    int64_t *fifo_inputs =
        NEW_ARRAY(arena, int64_t, graph->nodes.count); /* one more than the number */
    EACH (each, b->top->links) {
        const struct top_link *link = *each;
        if (!link->input || !link->input->origin)
            continue;
        if (port_lacks(link->input, PIN_READY) || port_lacks(link->input->origin, PIN_READY))
            b->run->trial->caveat =
                "has a stream with no ready, which may need gaps between its beats";
        struct watched_link watched = {link, -1, -1};
        if (watches)
            watched = (struct watched_link){link, watch(b, link, link->writer),
                                            watch(b, link, link->reader)};
        struct bench_stream *streams = b->run->trial->design.streams.items;
        if (watched.reader >= 0 && link->buffers.count)
            streams[watched.reader].planned.buffer_input = watched.writer;
        if (watched.writer >= 0)
            streams[watched.writer].planned.buffer_input =
                fifo_inputs[link->input->origin->node->id] - 1;
        if (node_is_fifo(link->input->node))
            fifo_inputs[link->input->node->id] = watched.reader + 1;
        PUSH(arena, b->run->links, watched);
    }
}

static struct bench_stream *stream_for(struct comparison *c, const struct top_run *run,
                                       struct node_file file, enum stream_kind kind)
{
    LIST(const char *) names = {0};
    struct bench_stream *found = NULL;
    EACH (stream, run->trial->design.streams) {
        /* A stored tensor goes by its node and its name: fc1.weight. */
        bool is_stored = stream->planned.kind == STREAM_WEIGHTS && kind == STREAM_INPUT;
        if (stream->planned.kind != kind && !is_stored)
            continue;
        const struct node *node = stream->terminal;
        const char *port =
            str_format(c->arena, "%s.%s", stream->port->node->label, stream->port->name);
        const char *name =
            node && (kind == STREAM_INPUT || node->inputs.count == 1) ? node->label : port;
        PUSH(c->arena, names, name);
        found =
            !file.node || str_equal(file.node, name) || str_equal(file.node, port) ? stream : found;
    }
    bool is_ambiguous = !file.node && names.count > 1;
    PUSH(c->arena, names, NULL);
    if (!found || is_ambiguous)
        guard_fail(c->arena->guard,
                   "%s: say which of the top level's %s it is for, as NODE=FILE: %s", file.path,
                   kind == STREAM_INPUT ? "inputs" : "outputs",
                   str_alternatives(c->arena, names.items));
    inputs_note(c->build->inputs, file.path);
    return found;
}

static void agree_on_frames(struct arena *arena, int64_t *count, const struct frames *frames)
{
    if (*count && *count != frames->count)
        guard_fail(arena->guard, "%s: has %" PRId64 " frame%s, but another file has %" PRId64,
                   frames->path, frames->count, plural(frames->count), *count);
    *count = frames->count;
}

static void take_users_frames(struct comparison *c, struct top_run *run,
                              const struct measure_request *request)
{
    struct arena *arena = c->arena;
    struct bench_design *design = &run->trial->design;
    int64_t count = 0;
    EACH (file, request->inputs) {
        struct bench_stream *stream = stream_for(c, run, *file, STREAM_INPUT);
        struct frames frames = frames_read(arena, file->path, stream->port);
        if (stream->planned.kind == STREAM_INPUT)
            agree_on_frames(arena, &count, &frames);
        stream->planned.given_frames = frames.count;
        PUSH(arena, design->job.frames,
             (struct bench_file){str_format(arena, "%td", stream - design->streams.items),
                                 frames_pack(arena, &frames, stream->planned.bits)});
    }
    EACH (file, request->expected) {
        struct bench_stream *stream = stream_for(c, run, *file, STREAM_OUTPUT);
        struct expectation expectation = {(size_t)(stream - design->streams.items),
                                          frames_read(arena, file->path, stream->port)};
        agree_on_frames(arena, &count, &expectation.frames);
        stream->planned.is_dumped = true;
        PUSH(arena, run->expectations, expectation);
    }
    EACH (stream, design->streams)
        if (request->expected.count && stream->planned.kind <= STREAM_WEIGHTS &&
            !stream->planned.given_frames)
            guard_fail(arena->guard,
                       "%s: cannot be expected of random data; give --input for %s too",
                       request->expected.items->path, stream->name);
    design->frames = count ? larger_of(count, CHECK_FRAMES) : design->frames;
}

struct top_run *top_run_prepare(struct comparison *c, const struct measure_request *request,
                                bool watches)
{
    struct top_run *run = NEW(c->arena, struct top_run);
    struct builder b = {instance_builder_begin(c, c->top->hierarchy->top),
                        run,
                        c->top,
                        {.arena = c->arena},
                        nodes_fed_by_inputs(c)};
    struct trial *trial = run->trial = b.wrapper.trial;
    run->is_asked_for = request->frames;
    trial->title = "the top level";
    trial->design.subject = SUBJECT_TOP_LEVEL;
    trial->design.knows_frames = true;
    trial->design.frames = request->frames ? request->frames : CHECK_FRAMES;
    trial->design.seconds = request->frames ? c->build->verilator->seconds_allowed : CHECK_SECONDS;
    EACH_NODE (node, c->graph) {
        if (node_routes_frames(node))
            run->obstacle = str_format(c->arena, "has frames whose way '%s' chooses", node->label);
        if (node->hardware.stream)
            trial->design.stated_cycles =
                larger_of(trial->design.stated_cycles, node->hardware.stream->cycles);
    }
    add_ports(&b);
    if (!trial->design.streams.count)
        run->obstacle = "has no stream among its ports";
    watch_links(&b, watches);
    instance_builder_end(&b.wrapper);
    if (!run->obstacle)
        take_users_frames(c, run, request);
    return run;
}
