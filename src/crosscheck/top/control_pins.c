#include "crosscheck/top/control_pins.h"

#include "crosscheck/modules/port_names.h"
#include "rtl/netlist/bit_runs.h"

/* It is checked with its link, or its stream is switched off by a valid that is tied low. */
static bool is_a_streams(struct top_context *top, const struct net *pin)
{
    EACH (end, pin->ends) {
        struct slice valid = (*end)->wires[WIRE_VALID];
        struct source_bit source = trace(top->hierarchy, net_bit(valid.net, valid.low));
        if (entry_for(&top->checked_ends, *end, 0)->mark ||
            (source.kind == SOURCE_CONSTANT && source.value == (*end)->is_active_low[WIRE_VALID]))
            return true;
    }
    return false;
}

static bool is_clocking(const struct block *block, const struct net *pin)
{
    EACH (each, block->clocking)
        if (each->pin == pin)
            return true;
    return false;
}

/* With a graph, a node's pins are held to what it is built for. Elsewhere, only those in use are.
 */
static bool is_strict(const struct top_context *top, const struct block *block)
{
    return block->node && !top->is_draft;
}

static void report_undriven(struct top_context *top, struct net *pin, int64_t bit,
                            struct source_bit source)
{
    const struct block *block = block_of(top, pin->owner);
    bool is_open = !pin->wires && source.kind == SOURCE_NONE;
    if (!pin->is_live && (is_open || pin->is_member || !is_strict(top, block)))
        return;
    const char *name = net_text(top->arena, pin);
    struct finding *finding = top_report(
        top, source.kind == SOURCE_NONE ? RULE_TOP_UNDRIVEN_INPUT : RULE_TOP_MISWIRED, block->node,
        source.kind == SOURCE_SEVERAL && source.place ? source.place : pin->connection, "%s %s",
        bit ? str_format(top->arena, "bit %" PRId64 " of %s", bit, name) : name,
        source.kind == SOURCE_NONE      ? "is not driven"
        : source.kind == SOURCE_SEVERAL ? "has several drivers"
                                        : "comes by way of an array of another shape");
    if (source.kind == SOURCE_NONE)
        finding_help(finding, "connect it in the top level, or tie it to a constant");
    /* It may be left open on purpose, where a mode that is not used is all that reads it. */
    if (!is_clocking(block, pin) && (top->is_draft || (is_open && pin->owner->is_opaque)))
        finding->severity = SEVERITY_WARNING;
}

static void report_narrow(struct top_context *top, struct net *pin, int64_t bits, bool loses_bits)
{
    const struct block *block = block_of(top, pin->owner);
    struct finding *finding = top_report(top, RULE_TOP_MISWIRED, block->node, pin->connection,
                                         "%s has %" PRId64 " bits, but its net has only %" PRId64,
                                         net_text(top->arena, pin), pin->bits, bits);
    finding_help(finding, "declare the net, as wide as the pin; a cast or a concatenation says "
                          "that another width is meant");
    if (!is_strict(top, block) && !loses_bits)
        finding->severity = SEVERITY_WARNING;
}

/* The module is checked and measured with the value that the graph gives. */
static void check_tied_value(struct top_context *top, struct net *pin, const struct setting *tied)
{
    for (int64_t bit = 0; bit < smaller_of(pin->bits, 63); bit++) {
        struct source_bit source = trace(top->hierarchy, net_bit(pin, bit));
        if (source.kind != SOURCE_CONSTANT || source.value == (tied->value.integer >> bit & 1))
            continue;
        struct finding *finding =
            top_report(top, RULE_TOP_TIED_OFF, block_of(top, pin->owner)->node, pin->connection,
                       "%s is tied to another value than the graph's %" PRId64,
                       net_text(top->arena, pin), tied->value.integer);
        finding_note(finding, tied->loc, "the graph ties it here");
        return;
    }
}

static void check_input(struct top_context *top, struct net *pin)
{
    const struct block *block = block_of(top, pin->owner);
    struct source_bit last = {.kind = SOURCE_CONSTANT};
    for (int64_t bit = 0; bit < pin->bits; bit += last.length) {
        struct source_bit source = trace(top->hierarchy, net_bit(pin, bit));
        if (source.kind == SOURCE_NONE || source.kind == SOURCE_SEVERAL ||
            source.kind == SOURCE_MISFIT) {
            report_undriven(top, pin, bit, source);
            return;
        }
        if (source.kind == SOURCE_CONSTANT && source.is_resized && last.kind != SOURCE_CONSTANT &&
            (pin->is_live || is_strict(top, block))) {
            report_narrow(
                top, pin, bit,
                last.at.net && last.at.net->direction == DIRECTION_OUT && last.at.net->wires &&
                    expression_bits(top->hierarchy, last.at.net->wires) < last.at.net->bits);
            return;
        }
        last = source;
    }
    struct finding *finding =
        pin->is_live ? check_logic_is_driven(top, (struct slice){pin, 0, pin->bits}) : NULL;
    if (finding && top->is_draft && !is_clocking(block, pin))
        finding->severity = SEVERITY_WARNING;
    const struct setting *tied =
        block->node ? settings_find(&block->node->hardware.facts.tied, pin->name) : NULL;
    if (tied && tied->value.kind == VALUE_INTEGER)
        check_tied_value(top, pin, tied);
}

/* Its connection is the first that the module hears of the name, as with a misspelt one. */
static bool declares_its_net(struct top_context *top, const struct net *pin)
{
    const struct net *net = is_reference(pin->wires)
                                ? hierarchy_resolve(top->hierarchy, pin->owner->parent, pin->wires)
                                : NULL;
    struct rtl_place declared =
        net ? netlist_place(top->hierarchy->netlist, net->declaration) : (struct rtl_place){0};
    return net &&
           declared.line >= netlist_place(top->hierarchy->netlist, pin->owner->element).line &&
           declared.line <= netlist_place(top->hierarchy->netlist, pin->wires).line &&
           !net->direction && net->drives.count == 1 && !strcasestr(pin->name, "out");
}

void check_control_pins(struct top_context *top, const struct instance *instance)
{
    const struct block *block = block_of(top, instance);
    EACH (each, instance->pins) {
        struct net *pin = *each;
        if (is_a_streams(top, pin) || pin->is_guess ||
            (block->node && is_switched_off(block->node, pin->name)))
            continue;
        int64_t net_bits = pin->wires && !pin->is_member && instance->copies == 1
                               ? expression_bits(top->hierarchy, pin->wires)
                               : UNKNOWN;
        if (pin->direction == DIRECTION_IN ||
            (is_clocking(block, pin) && (is_strict(top, block) || declares_its_net(top, pin))))
            check_input(top, pin);
        else if (pin->direction == DIRECTION_OUT && pin->is_used && net_bits != UNKNOWN &&
                 net_bits < pin->bits && is_strict(top, block))
            report_narrow(top, pin, net_bits, true);
    }
}
