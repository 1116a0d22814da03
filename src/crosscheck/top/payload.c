#include "crosscheck/top/payload.h"

#include "crosscheck/top/ends.h"
#include "rtl/netlist/formula.h"
#include "rtl/netlist/links.h"

/* How far some bits of the reader could be followed. */
struct arrival {
    struct slice pin; /* the last that they were read at: the reader's, or a buffer's */
    struct source_bit source;
    const struct stream_end *expected; /* the end that should drive that pin */
    int64_t length;
    bool is_resized, is_reversed;
    bool is_dropped; /* by the buffer that is expected, whose output is a constant */
};

/* The role of the end's wire that has the source, other than the handshake; or WIRE_COUNT. */
static enum wire_role role_in(const struct stream_end *end, struct source_bit source)
{
    for (enum wire_role role = 0; source.kind == SOURCE_PIN && role < WIRE_COUNT; role++)
        if (role != WIRE_VALID && role != WIRE_READY &&
            slices_overlap(end->wires[role], (struct slice){source.at.net, source.at.bit, 1}))
            return role;
    return WIRE_COUNT;
}

static int64_t bits_left(struct slice wire, int64_t bit)
{
    return wire.low + wire.bits - bit;
}

static struct arrival follow(struct top_context *top, const struct top_link *link,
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

/* Whether the block has no output but handshakes and single flags. */
static bool has_no_payload(const struct stream_end *end)
{
    EACH (pin, end->owner->pins)
        if ((*pin)->direction != DIRECTION_IN && (*pin)->bits > 1 && !(*pin)->ends.count)
            return false;
    return !is_outer(end);
}

/* The ends whose data the link carries. A fork or a join with no data pins stands for those that
 * feed it. */
static struct stream_ends carriers_of(struct top_context *top, struct stream_end *writer)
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

enum dependence {
    DEPENDS_NOT,
    DEPENDS_AT_ONCE,
    DEPENDS_LATER, /* only by way of a register */
    DEPENDS_PERHAPS
};

static enum dependence dependence_on(struct top_context *top, const struct arrival *arrival,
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

static const struct element *place_of(const struct arrival *arrival)
{
    return arrival->source.place ? arrival->source.place : arrival->pin.net->connection;
}

static struct finding *report_arrival(struct top_context *top, const struct top_link *link,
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
        return link_report(top, link, RULE_TOP_MISWIRED, place_of(arrival),
                           "%s goes round %s, which its beat goes through",
                           pin_text(arena, link->writer->wires[role]), instance_text(arena, owner));

    enum dependence dependence =
        source_is_logic(arrival->source) ? dependence_on(top, arrival, wanted) : DEPENDS_NOT;
    if (dependence == DEPENDS_LATER) {
        struct finding *finding =
            link_report(top, link, RULE_TOP_MISWIRED, place_of(arrival),
                        "%s passes through a register on its way to %s, but its valid does not",
                        pin_text(arena, wanted), net_text(arena, arrival->pin.net));
        finding_help(finding, "use a register slice, which delays the valid and the ready too");
        return finding;
    }
    if (dependence != DEPENDS_NOT ||
        (source_is_logic(arrival->source) &&
         (role != WIRE_DATA ||
          (!link_is_stated(top, link) &&
           (!wanted.net || wanted.net->is_used || arrival->source.kind != SOURCE_PIN)))))
        return link_unfollowed(top, link, place_of(arrival), "%s comes through logic",
                               net_text(arena, arrival->pin.net));
    return report_source(top, link, arrival->pin, arrival->source, wanted.net,
                         wanted.net
                             ? pin_text(arena, wanted)
                             : str_format(arena, "a port of %s", instance_text(arena, owner)));
}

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
        top, link, may_be_meant ? RULE_TOP_UNFOLLOWED_WIRE : RULE_TOP_MISWIRED, place_of(arrival),
        "%s takes the bits of %s in another order: its bit %" PRId64 " is bit %" PRId64 " there",
        net_text(top->arena, arrival->pin.net), net_text(top->arena, from.net), arrival->pin.low,
        arrival->source.at.bit);
    if (arrival->is_reversed)
        finding_help(finding, "an array [0:N] meets one [N:0] on the way; declare them alike");
    return finding;
}

static bool arrives(const struct top_link *link, const struct arrival *arrival, struct slice from)
{
    struct source_bit source = arrival->source;
    return source.kind == SOURCE_PIN && !source.is_inverted && !arrival->is_dropped &&
           arrival->expected == link->writer &&
           slices_overlap(from, (struct slice){source.at.net, source.at.bit, 1});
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
    for (int64_t offset = 0; left > 0 && offset < link->reader->wires[role].bits;) {
        struct arrival arrival = follow(top, link, role, offset);
        struct source_bit source = arrival.source;
        if (arrives(link, &arrival, from)) {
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
        struct arrival arrival = follow(top, link, WIRE_DATA, offset);
        bool is_cut = arrival.source.kind == SOURCE_CONSTANT || arrival.source.kind == SOURCE_NONE;
        cut = !cut.length && is_cut && arrival.is_resized ? arrival : cut;
        arrived += role_in(arrival.expected, arrival.source) == WIRE_DATA ? arrival.length : 0;
        is_resized |= arrival.is_resized;
        offset += arrival.length;
    }
    if (from.bits == to.bits || !is_resized)
        return cut.length ? report_arrival(top, link, &cut, WIRE_DATA, from) : NULL;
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
        struct arrival arrival = follow(top, link, WIRE_DATA, offset);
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

/* Whether the pin says anything. A constant does not, nor one that a block only hands on. */
static bool varies(struct top_context *top, struct slice pin)
{
    struct hierarchy *hierarchy = top->hierarchy;
    struct operand bits = net_bit(pin.net, pin.low);
    const unsigned values = CONE_THROUGH_REGISTERS | CONE_OF_VALUES;
    if (pin.net->owner->is_opaque || !pin.net->owner->parent)
        return true;
    struct cone all = cone_of(hierarchy, bits, pin.bits, CONE_THROUGH_REGISTERS);
    if (!all.pins.count && !all.registers.count)
        return false;
    struct cone deep = cone_of(hierarchy, bits, pin.bits, values | CONE_THROUGH_BLOCKS);
    return deep.pins.count || deep.has_arithmetic ||
           !cone_of(hierarchy, bits, pin.bits, values).pins.count;
}

/* The writer has no such sideband, so the top level may supply it, but not from another stream. */
static struct finding *check_supplied(struct top_context *top, const struct top_link *link,
                                      const struct arrival *arrival, enum wire_role role)
{
    struct source_bit source = arrival->source;
    struct slice to = link->reader->wires[role];
    if (source.kind == SOURCE_NONE || source.kind == SOURCE_SEVERAL) {
        struct finding *finding = report_source(top, link, arrival->pin, source, NULL,
                                                role == WIRE_KEEP ? "its writer, or be all ones"
                                                                  : "its writer, or be a constant");
        if (!link_is_stated(top, link) && source.kind == SOURCE_NONE)
            finding->severity =
                SEVERITY_WARNING; /* a mode that is not used may be all that reads it */
        return finding;
    }
    const struct stream_end *other =
        source.kind == SOURCE_PIN ? stream_with(source.at.net, source.at.bit, role) : NULL;
    if (!other || other == link->writer ||
        (other->owner == link->writer->owner && !is_outer(other)) || role > WIRE_USER ||
        (!arrival->expected->owner->has_state && !is_outer(arrival->expected)) ||
        !varies(top, other->wires[role]))
        return NULL;
    return link_report(top, link, RULE_TOP_MISWIRED, place_of(arrival),
                       "%s is wired to %s, and so goes round %s, which its beat comes from",
                       pin_text(top->arena, to), pin_text(top->arena, other->wires[role]),
                       instance_text(top->arena, arrival->expected->owner));
}

/* Gates that change a flag only while there is no beat, as last && valid does, change nothing. */
static bool is_masked_flag(struct top_context *top, const struct top_link *link,
                           const struct arrival *arrival, struct slice from)
{
    struct slice valid = link->writer->wires[WIRE_VALID];
    if (arrival->source.kind != SOURCE_LOGIC || arrival->expected != link->writer ||
        from.bits != 1 || arrival->length != 1 || link->writer->is_active_low[WIRE_VALID])
        return false;
    struct formulas formulas = {top->hierarchy};
    struct truth has_beat = truth_of_pin(&formulas, net_bit(valid.net, valid.low));
    struct truth given = truth_and(has_beat, truth_of_pin(&formulas, net_bit(from.net, from.low)));
    struct truth taken =
        truth_and(has_beat, truth_of(&formulas, net_bit(arrival->pin.net, arrival->pin.low)));
    return !formulas.is_too_large && truth_implies(given, taken) && truth_implies(taken, given);
}

struct finding *check_sideband(struct top_context *top, const struct top_link *link,
                               enum wire_role role)
{
    struct slice to = link->reader->wires[role];
    bool is_stated = wire_is_stated(top, link->reader, role);
    if (!to.net || !(to.net->is_live || is_stated))
        return NULL;
    struct stream_ends carriers = carriers_of(top, link->writer);
    const struct stream_end *giver =
        carriers.count == 1 && !link->writer->wires[role].net ? carriers.items[0] : link->writer;
    struct slice from = giver->wires[role];
    is_stated &= wire_is_stated(top, giver, role);

    for (int64_t offset = 0; offset < to.bits;) {
        struct arrival arrival = follow(top, link, role, offset);
        struct source_bit source = arrival.source;
        bool is_constant = source.kind == SOURCE_CONSTANT;
        bool is_given = from.net && offset < from.bits;
        bool is_there = arrives(link, &arrival, from);
        bool is_crossed = source.kind == SOURCE_PIN && source.at.net->ends.count;
        offset += arrival.length;
        if (role == WIRE_KEEP && is_constant && source.value == 0 &&
            (!is_given || !arrival.is_dropped) && (offset == arrival.length || source.is_resized))
            return link_report(top, link, RULE_TOP_TIED_OFF, place_of(&arrival),
                               "%s is tied to 0%s, which marks the bytes as absent",
                               net_text(top->arena, arrival.pin.net),
                               offset == arrival.length ? "" : " in its upper bits");
        /* All ones is a sound keep, and an id or a dest is often given here. */
        if (is_there || is_masked_flag(top, link, &arrival, from) ||
            (is_constant && role != WIRE_LAST && role != WIRE_USER))
            continue;
        if (!is_given || (!is_stated && !varies(top, from)) ||
            (role > WIRE_USER && !is_crossed && source.kind != SOURCE_NONE)) {
            struct finding *finding = check_supplied(top, link, &arrival, role);
            if (finding || source_is_logic(source))
                return finding;
            continue;
        }
        struct finding *finding = report_arrival(top, link, &arrival, role, from);
        /* What 'user' means is up to the blocks, and only a graph can say 'user: none'. */
        if (role == WIRE_USER && !link_is_stated(top, link) && finding->rule == RULE_TOP_TIED_OFF)
            finding->severity = SEVERITY_WARNING;
        return finding;
    }
    return NULL;
}
