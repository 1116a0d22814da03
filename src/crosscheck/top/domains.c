#include "crosscheck/top/domains.h"

#include "crosscheck/top/clocks.h"
#include "rtl/netlist/links.h"

/* Ends that must share a clock. A block with none, and a port of the top level, joins the domain of
 * its neighbours. */
struct domain {
    struct domain *joined;
    struct net *pin; /* a clock pin in it; NULL until it has one */
    struct source_bit clock;
};

/* What lies behind the one handshake wire that the end drives, within its block. */
static struct cone handshake_cone(struct top_context *top, const struct stream_end *end)
{
    struct slice wire = end->wires[end->writes ? WIRE_VALID : WIRE_READY];
    return wire.net ? cone_of(top->hierarchy, net_bit(wire.net, wire.low), 1, 0) : (struct cone){0};
}

/* Whether each valid that the block drives follows at once from one that it reads, and no ready
 * from a register. Its clock is then only for its settings. */
static bool is_combinational(struct top_context *top, const struct stream_end *end)
{
    const struct stream_ends ends = block_of(top, end->owner)->ends;
    bool passes_valid = false;
    if (end->owner->is_opaque)
        return false;
    EACH (each, ends) {
        struct cone cone = handshake_cone(top, *each);
        if (!entry_for(&top->checked_ends, *each, 0)->mark)
            continue;
        if (cone.registers.count || cone.is_incomplete)
            return false;
        passes_valid |= (*each)->writes && cone.pins.count;
    }
    return passes_valid;
}

/* The clock of the registers in the cone, if they agree. */
static struct net *common_clock(struct top_context *top, const struct cone *cone)
{
    struct net *found = NULL;
    EACH (stored, cone->registers) {
        struct net *clock = clock_of_register(top->hierarchy, stored->assignment);
        if (!clock || (found && clock != found))
            return NULL;
        found = clock;
    }
    return found;
}

/* By the registers behind its handshake, or else behind that of an end which it waits for. */
static struct net *clock_by_registers(struct top_context *top, const struct stream_end *end)
{
    struct cone cone = end->owner->is_opaque ? (struct cone){0} : handshake_cone(top, end);
    if (cone.registers.count)
        return common_clock(top, &cone);
    EACH (pin, cone.pins) {
        const struct stream_end *other =
            stream_with(pin->net, pin->low, end->writes ? WIRE_VALID : WIRE_READY);
        struct cone beyond = other ? handshake_cone(top, other) : (struct cone){0};
        if (beyond.registers.count)
            return common_clock(top, &beyond);
    }
    return NULL;
}

/* The one whose name starts as the valid's does, or else as that side's do: s_clk or wr_clk for an
 * input, and m_clk or rd_clk for an output. */
static struct net *clock_by_name(struct arena *arena, const struct block *block,
                                 const struct stream_end *end)
{
    const char *valid = end->wires[WIRE_VALID].net->name;
    struct net *found = NULL;
    size_t best = 0;
    EACH (clock, block->clocking) {
        const char *name = clock->pin->name;
        const char *word = strcasestr(name, "clk") ? strcasestr(name, "clk") : name;
        const char *side =
            str_copy(arena, name, (size_t)smaller_of((int64_t)strcspn(name, "_"), word - name));
        size_t score =
            str_in_words(side, end->writes ? "m r rd read o out dst" : "s w wr write i in src");
        for (size_t i = 0; name[i] && name[i] == valid[i]; i++)
            score += name[i] == '_' ? 2 : 0;
        if (clock->is_reset || score < best ||
            (strcasestr(name, "axi_") && !strcasestr(valid, "axi_")) || strcasestr(name, "lite"))
            continue;
        found = score > best ? clock->pin : NULL;
        best = score;
    }
    return found;
}

/* Returns false if the block has several clocks, and which is the end's is not known. */
static bool find_clock(struct top_context *top, const struct stream_end *end, struct net **pin)
{
    const struct block *block = block_of(top, end->owner);
    bool has_several = false;
    *pin = NULL;
    EACH (clock, block->clocking) {
        if (clock->is_reset)
            continue;
        has_several |=
            *pin && !same_bit(clock_source(top, *pin).at, clock_source(top, clock->pin).at);
        *pin = clock->pin;
    }
    if (end->clock || has_several)
        *pin = end->clock ? end->clock : clock_by_registers(top, end);
    if (!*pin && has_several)
        *pin = clock_by_name(top->arena, block, end);
    return *pin || !has_several;
}

/* NULL if it cannot be told. */
static struct domain *domain_of(struct top_context *top, struct map *domains, struct hop hop,
                                const struct stream_end *end)
{
    const struct block *block = block_of(top, end->owner);
    struct domain model = {0};
    if (block->has_wrong_clock)
        return NULL;
    size_t *kind = &entry_for(domains, end->owner, 1)->mark; /* 1 if it is clocked, 2 if not */
    if (!*kind)
        *kind = is_outer(end) || is_combinational(top, end) ? 2 : 1;
    bool is_known = (*kind == 2 && !end->clock) || find_clock(top, end, &model.pin);
    if (!is_known || (!model.pin && end->owner->is_black_box)) {
        struct finding *entry =
            UNCHECKED(top->c, CHECK_CLOCKS, NULL, top_loc(top, end->owner->element),
                      is_known ? "no pin of '%s' is known to be its clock"
                               : "'%s' has several clocks, and the graph gives a stream no 'clock'",
                      end->owner->path);
        link_involve(top, hop.link, entry);
        if (!is_known)
            return NULL;
    }
    if (model.pin)
        model.clock = clock_source(top, model.pin);
    if (model.pin && model.clock.kind != SOURCE_PIN && !source_is_logic(model.clock))
        return NULL; /* tied off or undriven, and reported as that */

    struct map_entry *entry = entry_for(domains,
                                        model.pin       ? (const void *)model.pin
                                        : is_outer(end) ? (const void *)end
                                                        : end->owner,
                                        0);
    if (!entry->value)
        entry->value = arena_copy(top->arena, &model, 1, sizeof model);
    struct domain *domain = entry->value;
    while (domain->joined)
        domain = domain->joined;
    return entry->value = domain;
}

static const char *clock_text(struct arena *arena, const struct domain *domain)
{
    struct net *source = domain->clock.at.net;
    return str_format(arena, "%s runs on %s", instance_text(arena, domain->pin->owner),
                      source ? pin_text(arena, (struct slice){source, domain->clock.at.bit, 1})
                             : "a clock from logic");
}

static bool is_an_input(struct source_bit clock)
{
    return clock.kind == SOURCE_PIN && !clock.at.net->owner->parent;
}

/* The input that a clock is, or that a black box such as a PLL makes it from. Else no net. */
static struct operand input_behind(struct top_context *top, struct source_bit clock)
{
    if (is_an_input(clock))
        return clock.at;
    if (clock.kind == SOURCE_PIN) {
        EACH (pin, clock.at.net->owner->pins) {
            struct source_bit source = clock_source(top, *pin);
            if (is_an_input(source) && strcasestr(source.at.net->name, "clk"))
                return source.at;
        }
    }
    return (struct operand){0};
}

static void report_crossing(struct top_context *top, struct hop hop, const struct domain *from,
                            const struct domain *to)
{
    struct finding *finding =
        link_report(top, hop.link, RULE_TOP_CLOCK_CROSSING, to->pin->connection,
                    "%s, and %s, but the stream between them has no crossing block",
                    clock_text(top->arena, from), clock_text(top->arena, to));
    finding_note(finding, top_loc(top, from->pin->connection),
                 "the writer's clock is connected here");
    const struct instance *between = from->pin->owner != hop.writer->owner ? hop.writer->owner
                                     : to->pin->owner != hop.reader->owner ? hop.reader->owner
                                                                           : NULL;
    if (between)
        finding_note(finding, top_loc(top, between->element),
                     "their streams meet at %s, which has no clock of its own",
                     instance_text(top->arena, between));
    finding_help(finding, "give both one clock, or put an asynchronous FIFO between them");
    /* Two clocks that the design makes from one may be in step. */
    struct operand one = input_behind(top, from->clock), other = input_behind(top, to->clock);
    if (!one.net || !other.net || same_bit(one, other))
        finding->severity = SEVERITY_WARNING;
}

void check_clock_domains(struct top_context *top)
{
    struct map domains = {.arena = top->arena};
    LIST(struct domain *) of_ends = {0};
    EACH (hop, top->hops) {
        struct domain *from = domain_of(top, &domains, *hop, hop->writer);
        struct domain *to = domain_of(top, &domains, *hop, hop->reader);
        PUSH(top->arena, of_ends, from);
        PUSH(top->arena, of_ends, to);
        if (!from || !to || from == to)
            continue;
        if (!to->pin)
            to->joined = from;
        else if (!from->pin)
            from->joined = to;
        else if (!same_bit(from->clock.at, to->clock.at))
            report_crossing(top, *hop, from, to);
    }
    for (size_t i = 0; i < of_ends.count; i++) {
        const struct domain *domain = of_ends.items[i];
        while (domain && domain->joined)
            domain = domain->joined;
        struct hop hop = top->hops.items[i / 2];
        (i % 2 ? hop.reader : hop.writer)->domain_clock = domain ? domain->pin : NULL;
    }
}
