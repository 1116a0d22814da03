#include "crosscheck/top/arrival.h"

#include "crosscheck/top/ends.h"

enum wire_role role_in(const struct stream_end *end, struct source_bit source)
{
    for (enum wire_role role = 0; source.kind == SOURCE_PIN && role < WIRE_COUNT; role++)
        if (role != WIRE_VALID && role != WIRE_READY &&
            slices_overlap(end->wires[role], (struct slice){source.at.net, source.at.bit, 1}))
            return role;
    return WIRE_COUNT;
}

struct arrival follow_bits(struct top_context *top, const struct top_link *link,
                           enum wire_role role, int64_t offset)
{
    struct slice wire = link->reader->wires[role];
    struct arrival arrival = {{wire.net, wire.low + offset, wire.bits},
                              .length = wire.bits - offset};
    for (size_t i = 0;; i++) {
        const struct top_buffer *buffer = i < link->buffers.count ? &link->buffers.items[i] : NULL;
        struct source_bit source = trace(top->hierarchy, net_bit(arrival.pin.net, arrival.pin.low));
        arrival.source = source;
        arrival.expected = buffer ? buffer->out : link->writer;
        arrival.length = smaller_of(arrival.length, source.length);
        arrival.is_resized |= source.is_resized;
        arrival.is_reversed |= source.is_reversed;
        enum wire_role carrier = role_in(arrival.expected, source);
        if (carrier != WIRE_COUNT)
            arrival.length = smaller_of(arrival.length,
                                        bits_left(arrival.expected->wires[carrier], source.at.bit));
        if (!buffer || carrier == WIRE_COUNT || source.is_inverted)
            return arrival;

        struct slice in = buffer->in->wires[carrier];
        int64_t bit = source.at.bit - buffer->out->wires[carrier].low;
        struct source_bit inside = trace(top->hierarchy, source.at);
        if (bit >= in.bits || inside.kind == SOURCE_CONSTANT) {
            arrival.is_dropped = true;
            arrival.source = inside;
            return arrival;
        }
        arrival.pin = (struct slice){in.net, in.low + bit, in.bits};
        arrival.length = smaller_of(arrival.length, in.bits - bit);
    }
}

bool has_no_payload(const struct stream_end *end)
{
    EACH (pin, end->owner->pins)
        if ((*pin)->direction != DIRECTION_IN && (*pin)->bits > 1 && !(*pin)->ends.count)
            return false;
    return !is_outer(end);
}

struct stream_ends carriers_of(struct top_context *top, struct stream_end *writer)
{
    enum {
        MOST_ENDS = 1024 /* also ends a walk round a loop */
    };
    struct stream_ends waiting = {0}, carriers = {0};
    PUSH(top->arena, waiting, writer);
    for (size_t i = 0; i < waiting.count && i < MOST_ENDS; i++) {
        struct stream_end *end = waiting.items[i];
        if (end->wires[WIRE_DATA].net)
            PUSH(top->arena, carriers, end);
        else if (wire_is_stated(top, end, WIRE_COUNT) || has_no_payload(end))
            EACH (input, block_of(top, end->owner)->ends)
                if (!(*input)->writes && (*input)->peer)
                    PUSH(top->arena, waiting, (*input)->peer);
    }
    return carriers;
}

enum dependence dependence_on(struct top_context *top, const struct arrival *arrival,
                              struct slice wanted)
{
    struct operand bits = net_bit(arrival->pin.net, arrival->pin.low);
    struct cone at_once = cone_of(top->hierarchy, bits, arrival->length, 0);
    if (cone_has(&at_once, wanted))
        return DEPENDS_AT_ONCE;
    struct cone later = cone_of(top->hierarchy, bits, arrival->length, CONE_THROUGH_REGISTERS);
    if (cone_has(&later, wanted))
        return DEPENDS_LATER;
    return later.is_incomplete && wanted.net && wanted.net->is_used ? DEPENDS_PERHAPS : DEPENDS_NOT;
}

const struct element *arrival_place(const struct arrival *arrival)
{
    return arrival->source.place ? arrival->source.place : arrival->pin.net->connection;
}

struct finding *report_arrival(struct top_context *top, const struct top_link *link,
                               const struct arrival *arrival, enum wire_role role,
                               struct slice from)
{
    struct arena *arena = top->arena;
    struct slice wanted = arrival->expected == link->writer ? from : arrival->expected->wires[role];
    const struct instance *owner = arrival->expected->owner;
    if (arrival->is_dropped)
        return link_report(top, link, RULE_TOP_TIED_OFF, owner->element,
                           "%s does not pass '%s' on to %s", instance_text(arena, owner),
                           wire_role_names[role], pin_text(arena, link->reader->wires[role]));
    if (arrival->expected != link->writer && role_in(link->writer, arrival->source) == role)
        return link_report(top, link, RULE_TOP_MISWIRED, arrival_place(arrival),
                           "%s goes round %s, which its beat goes through",
                           pin_text(arena, link->writer->wires[role]), instance_text(arena, owner));

    enum dependence dependence =
        source_is_logic(arrival->source) ? dependence_on(top, arrival, wanted) : DEPENDS_NOT;
    if (dependence == DEPENDS_LATER) {
        struct finding *finding =
            link_report(top, link, RULE_TOP_MISWIRED, arrival_place(arrival),
                        "%s passes through a register on its way to %s, but its valid does not",
                        pin_text(arena, wanted), net_text(arena, arrival->pin.net));
        finding_help(finding, "use a register slice, which delays the valid and the ready too");
        return finding;
    }
    /* The top level may make a flag anew, and with no graph even the data. But a black box on a net
     * that the writer does not reach is more likely a probe. */
    bool is_a_probe = arrival->source.kind == SOURCE_PIN && wanted.net && !wanted.net->is_used;
    bool may_be_made = role != WIRE_DATA || (!link_is_stated(top, link) && !is_a_probe);
    if (dependence != DEPENDS_NOT || (source_is_logic(arrival->source) && may_be_made))
        return link_unfollowed(top, link, arrival_place(arrival), "%s comes through logic",
                               net_text(arena, arrival->pin.net));
    return report_source(top, link, arrival->pin, arrival->source, wanted.net,
                         wanted.net
                             ? pin_text(arena, wanted)
                             : str_format(arena, "a port of %s", instance_text(arena, owner)));
}

bool arrives(const struct top_link *link, const struct arrival *arrival, struct slice from)
{
    struct source_bit source = arrival->source;
    return source.kind == SOURCE_PIN && !source.is_inverted && !arrival->is_dropped &&
           arrival->expected == link->writer &&
           slices_overlap(from, (struct slice){source.at.net, source.at.bit, 1});
}
