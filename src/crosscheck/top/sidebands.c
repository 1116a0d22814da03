#include "crosscheck/top/sidebands.h"

#include "crosscheck/top/arrival.h"
#include "crosscheck/top/ends.h"
#include "rtl/netlist/formula.h"
#include "rtl/netlist/links.h"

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
    return link_report(top, link, RULE_TOP_MISWIRED, arrival_place(arrival),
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

/* Such as m_axis_tuser_size, beside m_axis_tuser. */
static bool is_further_field(const struct top_link *link, const struct arrival *arrival,
                             struct slice from)
{
    struct source_bit source = arrival->source;
    return from.net && source.kind == SOURCE_PIN && !source.is_inverted &&
           arrival->expected == link->writer && source.at.net->owner == from.net->owner &&
           !source.at.net->ends.count &&
           str_after(str_after(source.at.net->name, from.net->name), "_");
}

/* Where the writer's 'user' starts in a wider one that has further fields below it; or 0. */
static int64_t start_of_user(struct top_context *top, const struct top_link *link,
                             struct slice from)
{
    int64_t spare = from.net ? link->reader->wires[WIRE_USER].bits - from.bits : 0;
    for (int64_t offset = 0; spare > 0 && offset <= spare;) {
        struct arrival arrival = follow_bits(top, link, WIRE_USER, offset);
        if (arrives(link, &arrival, from))
            return offset;
        offset += arrival.length;
    }
    return 0;
}

static struct finding *check_at_reader(struct top_context *top, const struct top_link *link,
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
    int64_t start =
        role == WIRE_USER && !link_is_stated(top, link) ? start_of_user(top, link, from) : 0;

    for (int64_t offset = 0; offset < to.bits;) {
        struct arrival arrival = follow_bits(top, link, role, offset);
        struct source_bit source = arrival.source;
        bool is_constant = source.kind == SOURCE_CONSTANT;
        bool is_given = from.net && offset >= start && offset < start + from.bits;
        bool is_there = arrives(link, &arrival, from);
        bool is_crossed = source.kind == SOURCE_PIN && source.at.net->ends.count;
        offset += arrival.length;
        if (role == WIRE_KEEP && is_constant && source.value == 0 &&
            (!is_given || !arrival.is_dropped) && (offset == arrival.length || source.is_resized))
            return link_report(top, link, RULE_TOP_TIED_OFF, arrival_place(&arrival),
                               "%s is tied to 0%s, which marks the bytes as absent",
                               net_text(top->arena, arrival.pin.net),
                               offset == arrival.length ? "" : " in its upper bits");
        /* All ones is a sound keep, and an id or a dest is often given here. */
        if (is_there || is_masked_flag(top, link, &arrival, from) ||
            (role == WIRE_USER && !is_stated && is_further_field(link, &arrival, from)) ||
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

struct finding *check_sideband(struct top_context *top, const struct top_link *link,
                               enum wire_role role)
{
    struct finding *finding = check_at_reader(top, link, role);
    /* A FIFO that stores whole frames needs its 'last', whether or not the reader does. */
    for (struct top_link part = *link; !finding && part.buffers.count;) {
        part.reader = part.buffers.items++->in;
        part.buffers.count--;
        finding = check_at_reader(top, &part, role);
    }
    return finding;
}
