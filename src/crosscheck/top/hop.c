#include "crosscheck/top/hop.h"

#include "crosscheck/top/handshake.h"

/* What a pin reads, where that is not what the graph says. */
struct fault {
    const struct placed *reader;
    const char *name;
    int64_t bit;
    struct pin *wanted; /* NULL if more than one pin would do */
    const char *wanted_text;
};

struct stream_end end_of_port(struct top_design *top, const struct port *port)
{
    const struct placed *placed = top->by_node[port->node->id];
    return (struct stream_end){placed, stream_names_of(top->arena, port, placed_has_pin, placed),
                               0};
}

struct stream_end end_at_pin(struct top_design *top, const struct pin *data, int64_t bit)
{
    return (struct stream_end){data->owner,
                               {data->name, handshake_pin_beside(top->arena, data, "valid"),
                                handshake_pin_beside(top->arena, data, "ready")},
                               bit};
}

const char *pin_text(struct arena *arena, const struct placed *placed, const char *name)
{
    if (!name)
        return str_format(arena, "a port of %s", placed->name ? placed->name : "the top level");
    return placed->name ? str_format(arena, "%s.%s", placed->name, name)
                        : str_format(arena, "the top level's '%s'", name);
}

static void involve_ends(const struct edge *edge, struct finding *finding)
{
    const struct node *const ends[] = {edge->input->node, edge->producer};
    finding_mark_edge(finding, edge->input);
    for (size_t i = 0; i < COUNT_OF(ends) && ends[i]; i++) {
        finding_add_node(finding, ends[i]);
        edge->top->reported[ends[i]->id] |= finding->severity == SEVERITY_ERROR;
    }
}

struct finding *edge_report(const struct edge *edge, enum rule rule, const struct element *place,
                            const char *message)
{
    struct finding *finding = top_report(edge->top, rule, NULL, place, "%s", message);
    involve_ends(edge, finding);
    if (edge->input->from.text)
        finding_note(finding, edge->input->from.loc, "the graph has this edge here");
    finding_help(finding, rule == RULE_TOP_UNFOLLOWED_WIRE
                              ? "the edge is unchecked; make that logic a module with its own node"
                              : EMIT_AGAIN);
    return finding;
}

/* Whether the pin could have any effect on the reader. */
static bool may_depend_on(struct top_design *top, const struct pin *reader, struct driver logic,
                          const struct pin *pin)
{
    struct pins inputs = {0};
    if (!pin || pin->direction == PIN_UNDECLARED || !top_logic_inputs(top, reader, logic, &inputs))
        return true;
    EACH (input, inputs)
        if (*input == pin || placed_is_stranger((*input)->owner))
            return true;
    return false;
}

static const char *diagnose(struct top_design *top, const struct fault *fault, struct driver driver,
                            enum rule *rule)
{
    const struct pin *pin = placed_pin(fault->reader, fault->name);
    *rule = RULE_TOP_MISWIRED;
    switch (driver.kind) {
    case DRIVER_PIN:
        return str_format(top->arena, "is wired to %s",
                          pin_text(top->arena, driver.pin->owner, driver.pin->name));
    case DRIVER_SEVERAL:
        return "has several drivers";
    case DRIVER_MISFIT:
        return "comes by way of an array of another shape";
    case DRIVER_CONSTANT:
        *rule = RULE_TOP_TIED_OFF;
        return "is tied to a constant";
    case DRIVER_LOGIC:
        if (!may_depend_on(top, pin, driver, fault->wanted))
            return "is computed from other signals";
        *rule = RULE_TOP_UNFOLLOWED_WIRE;
        return "comes through logic that hwgate does not follow";
    default:
        *rule = RULE_TOP_UNDRIVEN_INPUT;
        return "is not driven";
    }
}

static void report_fault(const struct edge *edge, struct fault fault)
{
    struct top_design *top = edge->top;
    struct pin *pin = placed_pin(fault.reader, fault.name);
    struct driver driver = top_driver_of(top, pin, fault.bit);
    if (driver.kind == DRIVER_EXCUSED || (driving_stranger(driver) && driver.pin->owner->finding))
        return;
    if (driver.kind == DRIVER_MISFIT &&
        (fault.reader->finding || (fault.wanted && fault.wanted->owner->finding)))
        return;

    enum rule rule;
    const char *message =
        str_format(top->arena, "%s%s %s, but should come from %s",
                   fault.bit ? str_format(top->arena, "bit %" PRId64 " of ", fault.bit) : "",
                   pin_text(top->arena, fault.reader, fault.name),
                   diagnose(top, &fault, driver, &rule), fault.wanted_text);
    const struct element *place = driver.place ? driver.place
                                  : pin        ? pin->place
                                               : fault.reader->element;

    /* Crossed wires are one mistake: each takes the pin that another should have. */
    struct pin *const crossed[] = {pin, fault.wanted,
                                   driver.kind == DRIVER_PIN ? driver.pin : NULL};
    size_t crossed_count = rule == RULE_TOP_MISWIRED ? COUNT_OF(crossed) : 0;
    struct finding *finding = NULL;
    for (size_t i = 0; i < crossed_count && !finding; i++)
        finding = crossed[i] ? crossed[i]->finding : NULL;
    if (finding) {
        finding_note(finding, top_loc(top, place), "also, %s", message);
        involve_ends(edge, finding);
    } else {
        finding = edge_report(edge, rule, place, message);
    }
    for (size_t i = 0; i < crossed_count; i++)
        if (crossed[i])
            crossed[i]->finding = finding;
    if (driver.kind == DRIVER_PIN && driver.pin->owner->node)
        finding_add_node(finding, driver.pin->owner->node);
}

void report_driver(const struct edge *edge, const struct placed *reader, const char *name,
                   int64_t bit, const char *wanted)
{
    report_fault(edge, (struct fault){reader, name, bit, NULL, wanted});
}

/* Of two pins with no known direction on one wire, either may have been taken for its driver. */
static bool is_driven_by(struct top_design *top, struct driver driver, const struct pin *wanted)
{
    return driver.kind == DRIVER_PIN && wanted &&
           (driver.pin == wanted ||
            (wanted->direction == PIN_UNDECLARED && driver.pin->direction == PIN_UNDECLARED &&
             top_driver_of(top, wanted, 0).pin == driver.pin));
}

static bool check_wide_enough(const struct edge *edge, const struct pin *pin, int64_t bits)
{
    struct arena *arena = edge->top->arena;
    if (!pin || !pin->wires || pin->bits == UNKNOWN || pin->bits >= bits)
        return true;
    edge_report(edge, RULE_TOP_MISWIRED, pin->place,
                str_format(arena, "%s has %" PRId64 " bit%s, but a beat has %" PRId64,
                           pin_text(arena, pin->owner, pin->name), pin->bits, plural(pin->bits),
                           bits));
    return false;
}

/* A port of the top level may hold more than a beat: padding, flags, or other streams. */
static int64_t spare_bits(const struct edge *edge, const struct pin *pin, int64_t bits)
{
    return pin && pin->owner == &edge->top->outside && pin->bits <= WIRE_BIT_LIMIT
               ? larger_of(pin->bits - bits, 0)
               : 0;
}

/* So many bits, and where they start in the pin that is read into and in the written one. */
struct span {
    int64_t bits, read_from, written_from;
};

/* Each bit of the span must come from its own bit of the written pin. */
static bool check_wire(const struct edge *edge, const struct placed *reader, const char *name,
                       const struct placed *writer, const char *written, struct span span)
{
    int64_t bits = span.bits;
    struct top_design *top = edge->top;
    struct pin *pin = placed_pin(reader, name), *wanted = placed_pin(writer, written);
    if (!check_wide_enough(edge, pin, bits) || !check_wide_enough(edge, wanted, bits))
        return false;

    if (wanted && wanted->bits > WIRE_BIT_LIMIT) {
        finding_help(edge_report(edge, RULE_TOP_UNFOLLOWED_WIRE, wanted->place,
                                 str_format(top->arena, "%s has too many bits to follow",
                                            pin_text(top->arena, writer, written))),
                     "the edge is unchecked");
        return false;
    }

    bool *taken = NEW_ARRAY(top->arena, bool, (size_t)(wanted ? larger_of(wanted->bits, 0) : 0));
    bool in_order = true;
    int64_t spare = spare_bits(edge, pin, bits), gaps = spare_bits(edge, wanted, bits);
    int64_t skipped = span.read_from, next = span.written_from;
    for (int64_t bit = skipped; bit < bits + skipped; bit++) {
        struct driver driver = top_driver_of(top, pin, bit);
        bool is_right = is_driven_by(top, driver, wanted) && driver.bit < wanted->bits;
        if (!is_right || taken[driver.bit]) {
            if (skipped < spare && (driver.kind == DRIVER_PIN || driver.kind == DRIVER_CONSTANT)) {
                skipped++;
                continue;
            }
            report_fault(edge, (struct fault){reader, name, bit, wanted,
                                              is_right ? "a bit of it that no other takes"
                                                       : pin_text(top->arena, writer, written)});
            return false;
        }
        taken[driver.bit] = true;
        in_order &= gaps ? driver.bit >= next : driver.bit == next;
        next = driver.bit + 1;
    }
    if (!in_order)
        finding_help(edge_report(edge, RULE_TOP_UNFOLLOWED_WIRE, pin->place,
                                 str_format(top->arena, "%s takes the bits of %s in another order",
                                            pin_text(top->arena, reader, name),
                                            pin_text(top->arena, writer, written))),
                     "that is right only if the two ends pack their lanes differently");
    return true;
}

/* No pin of the reader is wired to the written one, which is to serve in this role. */
static void report_loose_end(const struct edge *edge, const struct placed *reader,
                             const struct placed *writer, const char *written, const char *role)
{
    struct top_design *top = edge->top;
    const struct pin *wanted = placed_pin(writer, written), *through = NULL;
    EACH (pin, reader->pins) {
        struct driver driver = top_driver_of(top, pin, 0);
        if (driver.kind == DRIVER_EXCUSED)
            return;
        if (driver.kind == DRIVER_MISFIT && str_equal(role, "data")) {
            report_driver(edge, reader, pin->name, 0, pin_text(top->arena, writer, written));
            return;
        }
        if (driver.kind == DRIVER_LOGIC && may_depend_on(top, pin, driver, wanted))
            through = pin;
    }
    const char *source = written ? pin_text(top->arena, writer, written)
                                 : str_format(top->arena, "the %s of %s", role,
                                              writer->name ? writer->name : "the top level");
    edge_report(edge, through ? RULE_TOP_UNFOLLOWED_WIRE : RULE_TOP_MISWIRED,
                wanted ? wanted->place : writer->element,
                through ? str_format(top->arena, "%s reaches %s only through logic", source,
                                     pin_text(top->arena, reader, through->name))
                        : str_format(top->arena, "%s does not reach %s", source,
                                     pin_text(top->arena, reader, NULL)));
}

/* Where the top level's data port has an equal share for each bit of the handshake, the bit that
 * goes with the edge's share. Otherwise UNKNOWN. */
static int64_t channel_in(const struct edge *edge, const struct pin *handshake)
{
    if (!edge->outer || !spare_bits(edge, handshake, 1) || edge->outer->bits % handshake->bits ||
        handshake->layout.ascends != edge->outer->layout.ascends)
        return UNKNOWN;
    int64_t share = edge->outer->bits / handshake->bits;
    return edge->bits <= share && edge->bits > share / 2 && edge->outer_bit % share == 0
               ? edge->outer_bit / share
               : UNKNOWN;
}

/* Whether its name makes it the handshake of another port than the edge's. */
static bool serves_another_port(const struct edge *edge, const struct pin *pin, const char *role)
{
    EACH (data, pin->owner->pins)
        if (data != edge->outer &&
            str_equal(handshake_pin_beside(edge->top->arena, data, role), pin->name))
            return true;
    return false;
}

static bool may_serve_as(const struct edge *edge, const struct pin *pin, const char *name,
                         const char *role)
{
    if (name)
        return str_equal(pin->name, name);
    bool has_room = pin == edge->outer ? spare_bits(edge, pin, edge->bits) > 0
                                       : channel_in(edge, pin) != UNKNOWN;
    return (pin->bits == 1 || has_room) && !is_clock_or_reset(pin->name) &&
           !strcasestr(pin->name, str_equal(role, "valid") ? "ready" : "valid");
}

/* Whether any bit of the pin comes from the source. */
static bool takes_from(const struct edge *edge, const struct pin *pin, const struct pin *source)
{
    for (int64_t bit = 0; bit <= spare_bits(edge, pin, 1); bit++)
        if (is_driven_by(edge->top, top_driver_of(edge->top, pin, bit), source))
            return true;
    return false;
}

/* One of the two pins is a port of the top level, with a bit for each of several streams. */
static bool check_channel(const struct edge *edge, const struct placed *reader, const char *name,
                          struct pin *wanted)
{
    struct top_design *top = edge->top;
    const struct pin *pin = placed_pin(reader, name);
    int64_t read = channel_in(edge, pin), written = channel_in(edge, wanted);
    struct driver driver = top_driver_of(top, pin, larger_of(read, 0));
    if (read == UNKNOWN && written == UNKNOWN
            ? takes_from(edge, pin, wanted)
            : is_driven_by(top, driver, wanted) && driver.bit == larger_of(written, 0))
        return true;
    const char *source = pin_text(top->arena, wanted->owner, wanted->name);
    if (written != UNKNOWN)
        source = str_format(top->arena, "bit %" PRId64 " of %s", written, source);
    report_fault(edge, (struct fault){reader, name, larger_of(read, 0), wanted, source});
    return false;
}

bool check_handshake(const struct edge *edge, const struct placed *reader, const char *name,
                     const struct placed *writer, const char *written, const char *role)
{
    if (name && written) {
        struct pin *wanted = placed_pin(writer, written);
        return wanted && (spare_bits(edge, wanted, 1) ||
                          spare_bits(edge, placed_pin(reader, name), 1))
                   ? check_channel(edge, reader, name, wanted)
                   : check_wire(edge, reader, name, writer, written, (struct span){.bits = 1});
    }
    /* A bus for debugging carries the data too, and must not pass for the stream's port. */
    bool is_among_more =
        spare_bits(edge, edge->outer, edge->bits) && !(name ? writer : reader)->name;
    EACH (pin, reader->pins) {
        if (!may_serve_as(edge, pin, name, role))
            continue;
        EACH (source, writer->pins)
            if (may_serve_as(edge, source, written, role) && takes_from(edge, pin, source) &&
                !(is_among_more && serves_another_port(edge, name ? source : pin, role)))
                return true;
    }
    if (name)
        report_driver(edge, reader, name, 0, pin_text(edge->top->arena, writer, NULL));
    else
        report_loose_end(edge, reader, writer, written, role);
    return false;
}

bool check_hop(const struct edge *edge, struct stream_end from, struct stream_end to)
{
    const struct pin *exponent = placed_pin(to.placed, to.names.exponent);
    if (!from.names.data || !to.names.data) {
        if (to.names.data)
            report_driver(edge, to.placed, to.names.data, 0,
                          pin_text(edge->top->arena, from.placed, NULL));
        else
            report_loose_end(edge, to.placed, from.placed, from.names.data, "data");
        return false;
    }
    return check_wire(edge, to.placed, to.names.data, from.placed, from.names.data,
                      (struct span){edge->bits, to.bit, from.bit}) &&
           (!exponent || !from.names.exponent ||
            check_wire(edge, to.placed, exponent->name, from.placed, from.names.exponent,
                       (struct span){.bits = exponent->bits})) &&
           check_handshake(edge, to.placed, to.names.valid, from.placed, from.names.valid,
                           "valid") &&
           check_handshake(edge, from.placed, from.names.ready, to.placed, to.names.ready, "ready");
}
