#include "crosscheck/top/handshake.h"

#include "rtl/netlist/blocks.h"
#include "rtl/netlist/formula.h"
#include "rtl/netlist/links.h"

/* One of the two wires: the pin that reads it, and the pin that should drive it. */
struct wire {
    struct slice reader, driver;
    bool reader_is_low, driver_is_low;
    enum wire_role role;
    struct source_bit source;
};

static struct operand first_bit(struct slice pin)
{
    return net_bit(pin.net, pin.low);
}

static struct wire wire_of(struct top_context *top, const struct stream_end *from,
                           const struct stream_end *to, enum wire_role role)
{
    struct wire wire = {to->wires[role], from->wires[role], to->is_active_low[role],
                        from->is_active_low[role], role};
    if (wire.reader.net)
        wire.source = trace(top->hierarchy, first_bit(wire.reader));
    return wire;
}

static bool is_joined(const struct wire *wire)
{
    return wire->source.kind == SOURCE_PIN && same_bit(wire->source.at, first_bit(wire->driver));
}

static bool is_plain(const struct wire *wire)
{
    return is_joined(wire) &&
           wire->source.is_inverted == (wire->reader_is_low != wire->driver_is_low);
}

static bool is_logic(const struct wire *wire)
{
    return source_is_logic(wire->source) && wire->source.kind != SOURCE_UNREADABLE;
}

static bool is_held_active(struct source_bit source, bool is_active_low)
{
    return source.kind == SOURCE_CONSTANT && source.value == !is_active_low;
}

/* It has no ready, or that is held high, in its module or after it. */
static bool never_stalls(struct top_context *top, const struct stream_end *reader)
{
    struct slice ready = reader->wires[WIRE_READY];
    return !ready.net || is_held_active(trace_deep(top->hierarchy, first_bit(ready)),
                                        reader->is_active_low[WIRE_READY]);
}

/* The reader only hands a ready on, and the writer is given that same one. */
static bool shares_source(struct top_context *top, const struct wire *ready)
{
    if (!ready->driver.net || ready->driver.net->is_used)
        return false;
    struct source_bit given = trace_deep(top->hierarchy, first_bit(ready->reader));
    struct source_bit own = trace_deep(top->hierarchy, first_bit(ready->driver));
    return given.kind == own.kind && (own.kind == SOURCE_PIN || source_is_logic(own)) &&
           own.kind != SOURCE_UNREADABLE && same_bit(given.at, own.at) &&
           (given.is_inverted != own.is_inverted) == (ready->reader_is_low != ready->driver_is_low);
}

static struct finding *report_wire(struct top_context *top, struct hop hop, const struct wire *wire)
{
    if (wire->source.kind == SOURCE_UNREADABLE)
        return link_unfollowed(top, hop.link, wire->source.place,
                               "%s comes from a statement that cannot be read",
                               pin_text(top->arena, wire->reader));
    if (is_joined(wire))
        return link_report(top, hop.link, RULE_TOP_MISWIRED,
                           wire->source.place ? wire->source.place : wire->reader.net->connection,
                           "%s is %s %s, so it is active when that is not",
                           pin_text(top->arena, wire->reader),
                           wire->source.is_inverted ? "the inverse of" : "wired straight to",
                           pin_text(top->arena, wire->driver));
    return report_source(
        top, hop.link, wire->reader, wire->source, wire->driver.net,
        wire->driver.net
            ? pin_text(top->arena, wire->driver)
            : str_format(top->arena, "a port of %s", instance_text(top->arena, hop.reader->owner)));
}

/* Whether the pin that should drive the wire could have any effect on it. */
static bool may_depend_on_driver(struct top_context *top, const struct wire *wire)
{
    struct cone cone = cone_of(top->hierarchy, first_bit(wire->reader), 1, CONE_THROUGH_REGISTERS);
    return (cone.is_incomplete && wire->driver.net->is_used) || cone_has(&cone, wire->driver);
}

/* True where no reset among the variables is active. */
static struct truth out_of_reset(struct top_context *top, struct formulas *formulas, size_t *resets)
{
    struct truth running = truth_of_constant(true);
    for (size_t i = 0; i < formulas->count; i++) {
        struct operand at = formulas->variables[i].at;
        struct source_bit root = trace_deep(top->hierarchy, at);
        size_t level = root.at.net ? entry_for(&top->resets, root.at.net, root.at.bit)->mark : 0;
        struct truth truth = truth_of_pin(formulas, at);
        if (level)
            running =
                truth_and(running, (level == 2) != root.is_inverted ? truth_not(truth) : truth);
        *resets += level != 0;
    }
    return running;
}

static struct truth active(struct truth truth, bool is_active_low)
{
    return is_active_low ? truth_not(truth) : truth;
}

/* Gates that hold back both wires alike, as an enable or a fork made of logic does, are sound. */
static struct finding *check_gates(struct top_context *top, struct hop hop,
                                   const struct wire *valid, const struct wire *ready,
                                   bool cannot_stall)
{
    struct formulas formulas = {top->hierarchy};
    const struct truth always = truth_of_constant(true);
    bool has_ready = ready->reader.net && ready->driver.net;
    struct truth offered =
        active(truth_of_pin(&formulas, first_bit(valid->driver)), valid->driver_is_low);
    struct truth has_room =
        ready->driver.net
            ? active(truth_of_pin(&formulas, first_bit(ready->driver)), ready->driver_is_low)
            : always;
    size_t own = formulas.count, resets = 0;
    struct truth seen = active(truth_of(&formulas, first_bit(valid->reader)), valid->reader_is_low);
    struct truth granted = ready->reader.net ? active(truth_of(&formulas, first_bit(ready->reader)),
                                                      ready->reader_is_low)
                                             : always;
    /* A writer that cannot wait is the flow analysis's concern. */
    struct truth assumed = truth_and(out_of_reset(top, &formulas, &resets),
                                     has_ready && !cannot_stall ? always : has_room);
    struct truth leaves = truth_and(assumed, truth_and(offered, granted));
    struct truth arrives = truth_and(assumed, truth_and(seen, has_room));
    bool agree = truth_implies(leaves, arrives) && truth_implies(arrives, leaves);
    if (!formulas.is_too_large && agree && !truth_is_false(leaves))
        return NULL;

    const struct wire *wire = is_logic(valid) ? valid : ready;
    const struct element *place =
        wire->source.place || !wire->reader.net ? wire->source.place : wire->reader.net->connection;
    bool never_meet = truth_is_false(truth_and(leaves, arrives));
    if (!formulas.is_too_large && (never_meet || formulas.count == own + resets) &&
        (link_is_stated(top, hop.link) || hop.reader->votes >= VOTES_OF_TWO_WIRES))
        return link_report(top, hop.link, RULE_TOP_MISWIRED, place, "the logic before %s %s",
                           pin_text(top->arena, wire->reader),
                           never_meet ? "lets no beat across" : "loses or repeats beats");
    return link_unfollowed(top, hop.link, place,
                           "%s comes through logic that may lose or repeat beats",
                           pin_text(top->arena, wire->reader));
}

/* The writer is a port of the top level or a buffer, and has no ready. */
static struct finding *check_lost_ready(struct top_context *top, struct hop hop)
{
    struct slice ready = hop.reader->wires[WIRE_READY];
    if (ready.net->is_used && hop.writer->is_inferred)
        return link_unfollowed(top, hop.link, ready.net->connection,
                               "%s is not wired straight to %s", pin_text(top->arena, ready),
                               instance_text(top->arena, hop.writer->owner));
    struct finding *finding =
        link_report(top, hop.link, RULE_TOP_MISWIRED, ready.net->connection,
                    "%s does not reach a port of %s, so beats are lost while it is low",
                    pin_text(top->arena, ready), instance_text(top->arena, hop.writer->owner));
    if (!link_is_stated(top, hop.link) || !hop.writer->is_inferred)
        finding->severity = SEVERITY_WARNING; /* the source may be slow enough */
    return finding;
}

/* Whether the wire comes from another copy of its driver, in one generate loop. */
static bool comes_from_another_lane(const struct wire *wire)
{
    const struct instance *taken =
        wire->source.kind == SOURCE_PIN ? wire->source.at.net->owner : NULL;
    const struct instance *right = wire->driver.net ? wire->driver.net->owner : NULL;
    const struct stream_end *lane =
        taken ? stream_with(wire->source.at.net, wire->source.at.bit, wire->role) : NULL;
    return lane && right && taken != right && lane->votes > VOTES_OF_TWO_WIRES + 1 &&
           str_equal(taken->element->fields[FIELD_PLACE], right->element->fields[FIELD_PLACE]);
}

/* The right ready would save no beats: the writer ignores it, or is a register slice whose own
 * ready goes nowhere. */
static bool cannot_wait(struct top_context *top, const struct stream_end *writer)
{
    struct stream_ends ends = block_of(top, writer->owner)->ends;
    if (is_outer(writer) || writer->owner->is_opaque)
        return false;
    if (!writer->wires[WIRE_READY].net->is_live)
        return true;
    const struct stream_end *in = ends.count == 2 ? ends.items[ends.items[0]->writes] : NULL;
    if (!in || in->writes || !in->wires[WIRE_READY].net || in->wires[WIRE_READY].net->is_used ||
        !passes_data_on(top->hierarchy, in, writer))
        return false;
    int64_t beats = buffer_depth_of(top->hierarchy, in, writer).most;
    return beats != UNKNOWN && beats <= 2;
}

/* A reader with no ready takes the writer's latest value, on a strobe that is no stream's valid. */
static bool is_sampled(struct hop hop, const struct wire *wire)
{
    return wire->role == WIRE_VALID && !hop.reader->wires[WIRE_READY].net &&
           wire->source.kind == SOURCE_PIN && !wire->source.at.net->ends.count &&
           wire->source.at.net->owner != hop.writer->owner;
}

/* With no graph to say otherwise, lanes may run in step and share one lane's handshake, a source
 * with no input may be a setting, whose valid is not needed, and a reader may be fast enough. */
static struct finding *soften(struct top_context *top, struct hop hop, const struct wire *wire,
                              struct finding *finding)
{
    bool is_a_setting =
        !is_outer(hop.writer) && wire->role == WIRE_VALID && !is_joined(wire) &&
        (wire->source.kind == SOURCE_PIN || is_held_active(wire->source, wire->reader_is_low));
    EACH (end, block_of(top, hop.writer->owner)->ends)
        is_a_setting &= (*end)->writes;
    bool is_open_and_ignored = wire->role == WIRE_READY && wire->source.kind == SOURCE_NONE &&
                               !is_outer(hop.writer) && !wire->reader.net->is_live;
    if (!link_is_stated(top, hop.link) && finding->rule != RULE_NOT_CHECKED &&
        (is_a_setting || is_open_and_ignored || comes_from_another_lane(wire) ||
         is_sampled(hop, wire) ||
         (wire->role == WIRE_READY && is_held_active(wire->source, wire->reader_is_low) &&
          cannot_wait(top, hop.writer))))
        finding->severity = SEVERITY_WARNING;
    return finding;
}

struct finding *check_handshake(struct top_context *top, struct hop hop)
{
    struct wire valid = wire_of(top, hop.writer, hop.reader, WIRE_VALID);
    struct wire ready = wire_of(top, hop.reader, hop.writer, WIRE_READY);
    bool cannot_stall =
        never_stalls(top, hop.reader) && !(hop.reader->is_inferred && !ready.driver.net);
    bool ready_is_right = !ready.reader.net || is_plain(&ready) ||
                          (!link_is_stated(top, hop.link) && shares_source(top, &ready)) ||
                          (cannot_stall && is_held_active(ready.source, ready.reader_is_low));
    const struct wire *const wires[] = {is_plain(&valid) ? NULL : &valid,
                                        ready_is_right ? NULL : &ready};
    for (size_t i = 0; i < COUNT_OF(wires); i++) {
        const struct wire *wire = wires[i];
        bool is_a_throttle =
            wire == &ready && cannot_stall && wire->source.kind == SOURCE_PIN && is_logic(&valid);
        if (!wire || is_a_throttle)
            continue;
        struct finding *undriven = is_logic(wire) ? check_logic_is_driven(top, wire->reader) : NULL;
        if (undriven) {
            link_involve(top, hop.link, undriven);
            return undriven;
        }
        if (!is_logic(wire) ||
            (wire->driver.net && !(wire == &ready && cannot_stall) &&
             !may_depend_on_driver(top, wire) &&
             (link_is_stated(top, hop.link) || hop.reader->votes >= VOTES_OF_TWO_WIRES)))
            return soften(top, hop, wire, report_wire(top, hop, wire));
    }
    if (wires[0] || wires[1])
        return check_gates(top, hop, &valid, &ready, cannot_stall);
    if (!ready.reader.net && !cannot_stall && ready.driver.net &&
        !block_of(top, hop.writer->owner)->node)
        return check_lost_ready(top, hop);
    return NULL;
}
