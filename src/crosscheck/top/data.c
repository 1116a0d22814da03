#include "crosscheck/top/data.h"

#include "crosscheck/top/arrival.h"
#include "rtl/netlist/blocks.h"
#include "rtl/netlist/links.h"

static struct finding *check_wide_enough(struct top_context *top, const struct top_link *link,
                                         struct slice pin, int64_t bits)
{
    if (pin.bits >= bits || (pin.net->owner->is_black_box && !pin.net->wires))
        return NULL;
    return link_report(top, link, RULE_TOP_MISWIRED, pin.net->connection,
                       "%s has %" PRId64 " bit%s, but a beat has %" PRId64,
                       pin_text(top->arena, pin), pin.bits, plural(pin.bits), bits);
}

static bool works_lane_by_lane(const struct node *node)
{
    return node && module_has(node, MODULE_LANE_BY_LANE);
}

static struct finding *report_order(struct top_context *top, const struct top_link *link,
                                    const struct arrival *arrival, struct slice from)
{
    /* A block that treats all lanes alike may be given them backwards, and give them back so. */
    bool may_be_meant =
        !link_is_stated(top, link) ||
        (arrival->is_reversed && (works_lane_by_lane(block_of(top, link->reader->owner)->node) ||
                                  works_lane_by_lane(block_of(top, link->writer->owner)->node)));
    struct finding *finding = link_report(
        top, link, may_be_meant ? RULE_TOP_UNFOLLOWED_WIRE : RULE_TOP_MISWIRED,
        arrival_place(arrival),
        "%s takes the bits of %s in another order: its bit %" PRId64 " is bit %" PRId64 " there",
        net_text(top->arena, arrival->pin.net), net_text(top->arena, from.net), arrival->pin.low,
        arrival->source.at.bit);
    if (arrival->is_reversed)
        finding_help(finding, "an array [0:N] meets one [N:0] on the way; declare them alike");
    return finding;
}

/* What may lie between the bits of a beat. */
struct slack {
    int64_t in_reader; /* so many bits that come from elsewhere */
    bool in_writer;    /* bits that nothing reads */
};

/* With no graph to say otherwise, the top level may drop some fields and add others. This says
 * whether such a field might stand for bits of the writer's. */
static bool is_suspect(const struct arrival *arrival)
{
    struct source_bit source = arrival->source;
    return source_is_logic(source) ||
           (source.kind == SOURCE_PIN && source.at.net->owner != arrival->expected->owner &&
            stream_with(source.at.net, source.at.bit, WIRE_DATA));
}

static struct finding *check_bits(struct top_context *top, const struct top_link *link,
                                  enum wire_role role, struct slice from, int64_t bits,
                                  struct slack slack)
{
    struct arrival first = {0}, suspect = {0}; /* of those that come from elsewhere */
    int64_t next = from.low, left = bits;
    bool is_stated = link_is_stated(top, link);
    int64_t padding = is_stated ? 0 : link->reader->wires[role].bits - from.bits;
    for (int64_t offset = 0; left > 0 && offset < link->reader->wires[role].bits;) {
        struct arrival arrival = follow_bits(top, link, role, offset);
        struct source_bit source = arrival.source;
        if (arrives(link, &arrival, from) && padding > 0 && source.at.bit == next - 1) {
            /* A lane is widened with copies of its sign. */
            arrival.length = 1;
            padding--;
        } else if (arrives(link, &arrival, from)) {
            if (slack.in_writer ? source.at.bit < next : source.at.bit != next)
                return report_order(top, link, &arrival, from);
            arrival.length = smaller_of(arrival.length, bits_left(from, source.at.bit));
            next = source.at.bit + arrival.length;
            left -= arrival.length;
        } else if (slack.in_reader > 0 &&
                   (source.kind == SOURCE_PIN || source.kind == SOURCE_CONSTANT ||
                    (!is_stated && source_is_logic(source)))) {
            arrival.length = smaller_of(arrival.length, slack.in_reader);
            slack.in_reader -= arrival.length;
            first = first.length ? first : arrival;
            suspect = suspect.length || !is_suspect(&arrival) ? suspect : arrival;
        } else {
            return report_arrival(top, link, left == bits && first.length ? &first : &arrival, role,
                                  from);
        }
        offset += arrival.length;
    }
    if (left <= 0 || !first.length || (left < bits && !suspect.length))
        return NULL;
    struct finding *finding =
        report_arrival(top, link, suspect.length ? &suspect : &first, role, from);
    if (left < bits && finding->rule != RULE_NOT_CHECKED)
        finding->severity = SEVERITY_WARNING;
    return finding;
}

/* The one input of the writer's block, if it is as wide as the output and only padding lies above
 * its lowest bits. Otherwise NULL. */
static const struct stream_end *padded_input(struct top_context *top,
                                             const struct stream_end *writer, int64_t bits)
{
    const struct stream_end *in = NULL;
    EACH (end, block_of(top, writer->owner)->ends) {
        if (!(*end)->writes && in)
            return NULL;
        in = (*end)->writes ? in : *end;
    }
    struct slice data = in && !is_outer(in) ? in->wires[WIRE_DATA] : (struct slice){0};
    if (!data.net || data.bits != writer->wires[WIRE_DATA].bits)
        return NULL;
    while (bits < data.bits) {
        struct source_bit source = trace(top->hierarchy, net_bit(data.net, data.low + bits));
        if (source.kind != SOURCE_CONSTANT)
            return NULL;
        bits += source.length;
    }
    return in;
}

static bool comes_from_black_box(struct top_context *top, struct slice pin)
{
    struct source_bit source = trace_deep(top->hierarchy, net_bit(pin.net, pin.low));
    return source.kind == SOURCE_PIN && source.at.net->owner->is_opaque;
}

/* With no graph to say how wide a beat is, widths may differ where a selection or a cast says so.
 */
static struct finding *check_no_resize(struct top_context *top, const struct top_link *link,
                                       struct slice from)
{
    struct slice to = link->reader->wires[WIRE_DATA];
    struct arrival cut = {0};
    int64_t arrived = 0;
    bool is_resized = false;
    for (int64_t offset = 0; offset < to.bits;) {
        struct arrival arrival = follow_bits(top, link, WIRE_DATA, offset);
        bool is_cut = arrival.source.kind == SOURCE_CONSTANT || arrival.source.kind == SOURCE_NONE;
        cut = !cut.length && is_cut && arrival.is_resized ? arrival : cut;
        arrived += role_in(arrival.expected, arrival.source) == WIRE_DATA ? arrival.length : 0;
        is_resized |= arrival.is_resized;
        offset += arrival.length;
    }
    if (from.bits == to.bits || !is_resized)
        return cut.length ? report_arrival(top, link, &cut, WIRE_DATA, from) : NULL;
    /* A FIFO may be wider than what it is given. */
    const struct stream_end *in =
        to.bits < from.bits && arrived == to.bits ? padded_input(top, link->writer, to.bits) : NULL;
    if (in && comes_from_black_box(top, from))
        return link_unfollowed(top, link, to.net->connection,
                               "%s drops the upper bits of %s, which are padding only if a black "
                               "box passes its data on",
                               pin_text(top->arena, to), pin_text(top->arena, from));
    if (in && passes_data_on(top->hierarchy, in, link->writer))
        return NULL;
    struct finding *finding =
        link_report(top, link, RULE_TOP_MISWIRED, to.net->connection,
                    "%s has %" PRId64 " bit%s, but %s has %" PRId64, pin_text(top->arena, to),
                    to.bits, plural(to.bits), pin_text(top->arena, from), from.bits);
    /* Padding loses nothing, and a field that is picked out may be all that is wanted. */
    if (to.bits > from.bits || arrived != to.bits)
        finding->severity = SEVERITY_WARNING;
    return finding;
}

/* After a join with no data pins, the top level itself puts the inputs together. */
static struct finding *check_joined_data(struct top_context *top, const struct top_link *link,
                                         struct stream_ends carriers)
{
    for (int64_t offset = 0; offset < link->reader->wires[WIRE_DATA].bits;) {
        struct arrival arrival = follow_bits(top, link, WIRE_DATA, offset);
        bool is_right = arrival.source.kind == SOURCE_CONSTANT && offset > 0 && !arrival.is_resized;
        EACH (carrier, carriers) {
            struct slice data = (*carrier)->wires[WIRE_DATA];
            is_right = is_right || (arrival.expected == link->writer &&
                                    (source_is_logic(arrival.source)
                                         ? dependence_on(top, &arrival, data) == DEPENDS_AT_ONCE
                                         : role_in(*carrier, arrival.source) != WIRE_COUNT));
        }
        if (!is_right) {
            struct finding *finding =
                report_arrival(top, link, &arrival, WIRE_DATA, carriers.items[0]->wires[WIRE_DATA]);
            if (offset && !link_is_stated(top, link) && finding->rule == RULE_TOP_MISWIRED)
                finding->severity = SEVERITY_WARNING; /* it may be a further field */
            return finding;
        }
        offset += arrival.length;
    }
    return NULL;
}

struct finding *check_data(struct top_context *top, const struct top_link *link, int64_t bits)
{
    struct slice to = link->reader->wires[WIRE_DATA];
    struct stream_ends carriers = carriers_of(top, link->writer);
    /* Where a block has no data pins, the data is checked at whatever takes it. */
    if (!to.net && (link_is_stated(top, link) || (carriers.count && has_no_payload(link->reader))))
        return NULL;
    if (!to.net || !carriers.count)
        return link_unfollowed(
            top, link, link->reader->wires[WIRE_VALID].net->connection,
            "no pin is known to be the data beside %s",
            pin_text(top->arena, (to.net ? link->writer : link->reader)->wires[WIRE_VALID]));
    if (carriers.count > 1)
        return check_joined_data(top, link, carriers);

    struct slice from = carriers.items[0]->wires[WIRE_DATA];
    bool is_stated = link_is_stated(top, link);
    struct finding *finding = is_stated ? NULL : check_no_resize(top, link, from);
    if (bits == UNKNOWN) {
        bits = smaller_of(from.bits, to.bits);
        /* A buffer that is given only a field by a selection is narrow on purpose. */
        EACH (buffer, link->buffers) {
            struct slice in = buffer->in->wires[WIRE_DATA];
            if (!is_stated && !trace(top->hierarchy, net_bit(in.net, in.low)).is_resized)
                bits = smaller_of(bits, in.bits);
        }
    }
    finding = finding ? finding : check_wide_enough(top, link, to, bits);
    EACH (buffer, link->buffers)
        finding =
            finding ? finding : check_wide_enough(top, link, buffer->in->wires[WIRE_DATA], bits);
    finding = finding ? finding : check_wide_enough(top, link, from, bits);
    if (finding)
        return finding;

    /* A port of the top level may hold more than a beat: padding, flags, or other streams. */
    struct slack slack = {!is_stated               ? to.bits
                          : is_outer(link->reader) ? to.bits - bits
                                                   : 0,
                          !is_stated || (is_outer(carriers.items[0]) && from.bits > bits)};
    finding = check_bits(top, link, WIRE_DATA, from, bits, slack);
    /* Lanes with no ready often share one valid, and a sound handshake may carry other fields. */
    if (finding && !is_stated && finding->rule != RULE_NOT_CHECKED &&
        finding->rule != RULE_TOP_UNDRIVEN_INPUT && !link->reader->wires[WIRE_READY].net)
        finding->severity = SEVERITY_WARNING;
    return finding;
}

struct finding *check_exponent(struct top_context *top, const struct top_link *link)
{
    struct slice from = link->writer->wires[WIRE_EXPONENT], to = link->reader->wires[WIRE_EXPONENT];
    return from.net && to.net
               ? check_bits(top, link, WIRE_EXPONENT, from, to.bits, (struct slack){0})
               : NULL;
}
