#include "crosscheck/top/edges.h"

#include "crosscheck/top/buffers.h"
#include "crosscheck/top/data.h"
#include "crosscheck/top/ends.h"
#include "crosscheck/top/handshake.h"
#include "crosscheck/top/sidebands.h"
#include "ir/verilog_names.h"

/* What the graph states, as far as the module's port goes: a shortfall there is reported. */
static int64_t beat_bits(struct top_context *top, const struct port *port)
{
    const struct stream_end *end = port ? end_of_port(top, port) : NULL;
    if (!end || !end->wires[WIRE_DATA].net)
        return UNKNOWN;
    int64_t stated = count_mul(stream_lanes(&port->stream), port->format.width);
    int64_t pin = end->wires[WIRE_DATA].bits;
    if (!parameters_are_trusted(top->c->doubts, port->node))
        return 1;
    if (!format_is_trusted(top->c->doubts, port) || lanes_are_doubted(top->c->doubts, port) ||
        stated == UNKNOWN)
        return pin;
    return end->owner->is_black_box && !top->c->instances[port->node->id] ? stated
                                                                          : smaller_of(stated, pin);
}

static int64_t link_bits(struct top_context *top, const struct top_link *link)
{
    if (!link_is_stated(top, link))
        return UNKNOWN;
    int64_t read = beat_bits(top, link->input), written = beat_bits(top, link->input->origin);
    return read == UNKNOWN || written == UNKNOWN ? larger_of(read, written)
                                                 : smaller_of(read, written);
}

/* The end that is wired to the link's writer. */
static const struct stream_end *first_reader(const struct top_link *link)
{
    return link->buffers.count ? link->buffers.items[link->buffers.count - 1].in : link->reader;
}

/* No graph states it, and it may be no stream of that writer's: its handshake is in doubt, or only
 * wires or names say which end is which, or the reader is a second one that may run in step. */
static bool is_doubtful(const struct top_context *top, const struct top_link *link)
{
    const struct stream_end *writer = link->writer, *reader = first_reader(link);
    return !link_is_stated(top, link) && writer &&
           (link->may_be_astray || (writer->owner->is_black_box && reader->owner->is_black_box) ||
            writer->is_inferred || link->reader->is_inferred ||
            (reader->peer == writer && writer->peer != reader));
}

/* Notes that the link is not sound. Returns whether that holds off its other checks. */
static bool stops(struct top_context *top, struct top_link *link, struct finding *finding)
{
    if (finding && finding->rule != RULE_NOT_CHECKED && is_doubtful(top, link))
        finding->severity = SEVERITY_WARNING;
    const struct node *node = link->input ? link->input->node : NULL;
    link->is_sound &= !finding;
    link->is_unfollowed |= finding && finding->rule == RULE_NOT_CHECKED;
    return finding && (finding->rule == RULE_NOT_CHECKED ||
                       holds_off(top->c->doubts, finding, CHECK_WIRING, node));
}

/* An edge from one of the graph's inputs, whose wires lead to no stream of the top level's. */
static void report_no_input(struct top_context *top, const struct top_link *link)
{
    const struct stream_end *reader = first_reader(link);
    struct slice pin = {0};
    struct source_bit source = {0};
    for (enum wire_role role = WIRE_DATA; role <= WIRE_VALID; role++) {
        if (!reader->wires[role].net)
            continue;
        pin = reader->wires[role];
        source = trace(top->hierarchy, net_bit(pin.net, pin.low));
        if (source.kind != SOURCE_PIN || source.at.net->owner->parent)
            break;
    }
    if (pin.net && source_is_logic(source))
        link_unfollowed(top, link, pin.net->connection, "%s comes through logic",
                        pin_text(top->arena, pin));
    else if (pin.net && source.kind == SOURCE_PIN && source.at.net->owner->parent &&
             !block_of(top, source.at.net->owner)->node)
        link_unfollowed(top, link, pin.net->connection,
                        "%s comes from %s, which is neither a node nor a buffer",
                        pin_text(top->arena, pin), instance_text(top->arena, source.at.net->owner));
    else if (pin.net)
        report_source(top, link, pin, source, NULL, "a port of the top level that is its own");
}

/* The same for an edge to one of its outputs. */
static void report_no_output(struct top_context *top, const struct top_link *link)
{
    const struct stream_end *writer = link->buffers.count ? link->buffers.items->out : link->writer;
    const struct instance *taker = writer->peer ? writer->peer->owner : NULL;
    struct slice valid = writer->wires[WIRE_VALID], data = writer->wires[WIRE_DATA];
    struct slice lost = data.net && !data.net->is_used ? data : valid;
    if (taker && block_of(top, taker)->node)
        link_report(top, link, RULE_TOP_MISWIRED, valid.net->connection,
                    "%s goes to %s, and not to a port of the top level",
                    pin_text(top->arena, valid), instance_text(top->arena, taker));
    else if (!lost.net->is_used)
        link_report(top, link, RULE_TOP_MISWIRED, lost.net->connection,
                    "%s does not reach a port of the top level", pin_text(top->arena, lost));
    else
        link_unfollowed(top, link, valid.net->connection,
                        "%s and its data are not wired straight to ports of the top level",
                        pin_text(top->arena, valid));
}

/* Whether an instance is named after another of the tensors that the node reads, or after another
 * node's, as MASE names its memories. */
static bool is_anothers_memory(struct top_context *top, const struct port *input,
                               const struct instance *memory)
{
    const char *suffix = emitter_of(top->c->graph)->memory_instance;
    return suffix && str_ends_with(memory->name, suffix) &&
           !str_equal(memory->name, str_format(top->arena, "%s_%s%s",
                                               mangled_name(top->arena, input->node->name.text),
                                               input->name, suffix));
}

static struct hop hop_of(const struct top_link *link, size_t index)
{
    return (struct hop){link,
                        index < link->buffers.count ? link->buffers.items[index].out : link->writer,
                        index ? link->buffers.items[index - 1].in : link->reader};
}

/* Returns false if a finding holds off the rest. */
static bool check_hops(struct top_context *top, struct top_link *link)
{
    for (size_t i = 0; i <= link->buffers.count; i++) {
        struct finding *finding = check_handshake(top, hop_of(link, i));
        if (stops(top, link, finding))
            return false;
        link->may_be_astray |= finding && finding->severity == SEVERITY_WARNING;
    }
    return true;
}

/* A weight, or a stream from software. The top level may supply it as it likes, but where the
 * supplier has a handshake, that must go with the data. */
static void check_supplied_input(struct top_context *top, struct top_link *link)
{
    for (enum wire_role role = WIRE_DATA; role <= WIRE_VALID; role++) {
        struct slice pin = link->reader->wires[role];
        int64_t bits =
            role == WIRE_DATA ? smaller_of(pin.bits, beat_bits(top, link->input)) : pin.bits;
        for (int64_t bit = 0; bit < bits;) {
            struct source_bit source = trace(top->hierarchy, net_bit(pin.net, pin.low + bit));
            const struct instance *from = source.kind == SOURCE_PIN ? source.at.net->owner : NULL;
            bool is_astray =
                from && role == WIRE_DATA &&
                (block_of(top, from)->node || is_anothers_memory(top, link->input, from) ||
                 (link->writer && from != link->writer->owner));
            if (is_astray || source.kind == SOURCE_NONE || source.kind == SOURCE_SEVERAL ||
                source.kind == SOURCE_MISFIT) {
                stops(top, link,
                      report_source(top, link, (struct slice){pin.net, pin.low + bit, pin.bits},
                                    source, NULL, "its own memory, or a port of the top level"));
                return;
            }
            bit += source.length;
        }
    }
    if (link->writer) {
        check_hops(top, link);
    }
}

/* An instance with the wrong parameters or ports will not fit its wires. */
static bool has_sizes_in_doubt(struct top_context *top, const struct stream_end *end)
{
    const struct block *block = block_of(top, end->owner);
    return holds_off(top->c->doubts, block->finding, CHECK_WIRING, block->node);
}

static void check_link(struct top_context *top, struct top_link *link)
{
    const struct port *origin = link->input ? link->input->origin : NULL;
    link->is_sound = true;
    if (link->input &&
        !(origin && (node_is_hardware(origin->node) || node_is(origin->node, OP_PLACEHOLDER)))) {
        check_supplied_input(top, link);
        return;
    }
    if (!link->writer || !link->reader) {
        link->is_sound = false;
        (link->writer ? report_no_output : report_no_input)(top, link);
        return;
    }

    if (has_sizes_in_doubt(top, link->writer) || has_sizes_in_doubt(top, link->reader)) {
        check_hops(top, link);
        link->is_sound = false;
        return;
    }

    /* A wrong stream shows best in its data, and wrong logic in its handshake. */
    int64_t bits = link_bits(top, link);
    const struct stream_end *last = first_reader(link);
    bool data_first = last->peer != link->writer &&
                      !source_is_logic(trace(top->hierarchy, net_bit(last->wires[WIRE_VALID].net,
                                                                     last->wires[WIRE_VALID].low)));
    if ((link->input && stops(top, link, check_only_buffers(top, link))) ||
        (data_first && stops(top, link, check_data(top, link, bits))) || !check_hops(top, link))
        return;
    struct finding *finding = data_first ? NULL : check_data(top, link, bits);
    if (stops(top, link, finding) && finding->rule != RULE_NOT_CHECKED)
        return;
    stops(top, link, check_exponent(top, link));
    for (enum wire_role role = WIRE_LAST; role < WIRE_COUNT; role++) {
        finding = check_sideband(top, link, role);
        if (stops(top, link, finding) && finding->rule != RULE_NOT_CHECKED)
            return;
    }
    if (link->input)
        stops(top, link, check_depth(top, link));
}

void check_links(struct top_context *top)
{
    EACH (link, top->level->links) {
        check_link(top, *link);
        for (size_t i = 0; i <= (*link)->buffers.count; i++) {
            struct hop hop = hop_of(*link, i);
            if (hop.reader && hop.writer && hop.reader->peer == hop.writer)
                PUSH(top->arena, top->hops, hop);
        }
    }
}
