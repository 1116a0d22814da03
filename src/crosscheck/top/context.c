#include "crosscheck/top/context.h"

struct map_entry *entry_for(struct map *map, const void *address, int64_t number)
{
    const int64_t key[] = {(int64_t)(intptr_t)address, number};
    return map_entry(map, (const char *)key, sizeof key);
}

struct loc loc_in_top(const struct comparison *c, const struct rtl_file *top,
                      struct rtl_place place)
{
    const struct rtl_file *file =
        str_equal(place.file, top->path) ? NULL : rtl_build_file(c->build, place);
    return rtl_file_loc(c->build, &c->findings->sources, file ? file : top, place.line,
                        place.column);
}

struct loc top_loc(const struct top_context *top, const struct element *place)
{
    return loc_in_top(top->c, top->level->target.file,
                      netlist_place(top->hierarchy->netlist, place));
}

struct finding *top_report(struct top_context *top, enum rule rule, const struct node *node,
                           const struct element *place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct finding *finding =
        findings_vadd(top->c->findings, rule, top_loc(top, place), format, args);
    va_end(args);
    if (node)
        finding_add_node(finding, node);
    finding_help(finding, CORRECT_THE_TOP);
    return finding;
}

void link_involve(struct top_context *top, const struct top_link *link, struct finding *finding)
{
    const struct port *input = link->input;
    const struct node *const nodes[] = {input          ? input->node
                                        : link->reader ? block_of(top, link->reader->owner)->node
                                                       : NULL,
                                        input          ? input->origin ? input->origin->node : NULL
                                        : link->writer ? block_of(top, link->writer->owner)->node
                                                       : NULL};
    if (input)
        finding_mark_edge(finding, input);
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        if (nodes[i]) {
            finding_add_node(finding, nodes[i]);
            top->is_reported[nodes[i]->id] |= finding->severity == SEVERITY_ERROR;
        }
    }
}

struct finding *link_report(struct top_context *top, const struct top_link *link, enum rule rule,
                            const struct element *place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct finding *finding =
        top_report(top, rule, NULL, place, "%s", str_vformat(top->arena, format, args));
    va_end(args);
    link_involve(top, link, finding);
    if (link_is_stated(top, link) && link->input->from.text)
        finding_note(finding, link->input->from.loc, "the graph has this edge here");
    return finding;
}

struct finding *link_unfollowed(struct top_context *top, const struct top_link *link,
                                const struct element *place, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    struct finding *entry =
        unchecked_vadd(top->c->findings, CHECK_WIRING, top_loc(top, place), format, args);
    va_end(args);
    link_involve(top, link, entry);
    if (link_is_stated(top, link))
        finding_help(unchecked_misleads(entry),
                     "make that logic a module with a node of its own, or waive this error");
    return entry;
}

const char *net_text(struct arena *arena, struct net *net)
{
    return net->owner->parent ? str_format(arena, "%s.%s", net->owner->path, net->name)
                              : str_format(arena, "the top level's '%s'", net->name);
}

const char *pin_text(struct arena *arena, struct slice pin)
{
    struct net part = *pin.net;
    part.name = str_format(arena, "%s%s", part.name, slice_select(arena, pin));
    return net_text(arena, &part);
}

const char *instance_text(struct arena *arena, const struct instance *instance)
{
    return instance->parent ? str_format(arena, "'%s'", instance->path) : "the top level";
}

static const char *describe(struct arena *arena, struct source_bit source, bool is_one_bit,
                            enum rule *rule)
{
    *rule = RULE_TOP_MISWIRED;
    switch (source.kind) {
    case SOURCE_PIN:
        return str_format(arena, "is wired to %s%s", source.is_inverted ? "the inverse of " : "",
                          is_one_bit
                              ? pin_text(arena, (struct slice){source.at.net, source.at.bit, 1})
                              : net_text(arena, source.at.net));
    case SOURCE_SEVERAL:
        return "has several drivers";
    case SOURCE_MISFIT:
        return "comes by way of an array of another shape";
    case SOURCE_CONSTANT:
        *rule = RULE_TOP_TIED_OFF;
        return source.is_resized         ? "is filled in because a net is too narrow"
               : source.value == UNKNOWN ? "is tied to a constant"
               : source.value            ? "is tied to 1"
                                         : "is tied to 0";
    case SOURCE_NONE:
        *rule = RULE_TOP_UNDRIVEN_INPUT;
        return "is not driven";
    default:
        return "is computed from other signals";
    }
}

struct finding *report_source(struct top_context *top, const struct top_link *link,
                              struct slice pin, struct source_bit source, const struct net *right,
                              const char *wanted)
{
    struct arena *arena = top->arena;
    enum rule rule;
    const char *subject =
        pin.bits == 1 || pin.low == 0
            ? pin_text(arena, pin)
            : str_format(arena, "bit %" PRId64 " of %s", pin.low, net_text(arena, pin.net));
    const char *message = str_format(arena, "%s %s, but should come from %s", subject,
                                     describe(arena, source, pin.bits == 1, &rule), wanted);
    const struct element *place = source.place ? source.place : pin.net->connection;

    const struct net *const crossed[] = {pin.net, right,
                                         source.kind == SOURCE_PIN ? source.at.net : NULL};
    size_t crossed_count = rule == RULE_TOP_MISWIRED ? COUNT_OF(crossed) : 0;
    struct finding *finding = NULL;
    for (size_t i = 0; i < crossed_count && !finding; i++)
        finding = crossed[i] ? entry_for(&top->miswired, crossed[i], 0)->value : NULL;
    if (finding && finding_stands(top->c->findings, finding)) {
        finding_note(finding, top_loc(top, place), "also, %s", message);
        link_involve(top, link, finding);
    } else {
        finding = link_report(top, link, rule, place, "%s", message);
    }
    for (size_t i = 0; i < crossed_count; i++)
        if (crossed[i])
            entry_for(&top->miswired, crossed[i], 0)->value = finding;
    const struct node *other = crossed[2] ? block_of(top, crossed[2]->owner)->node : NULL;
    if (other)
        finding_add_node(finding, other);
    return finding;
}

struct finding *check_logic_is_driven(struct top_context *top, struct slice pin)
{
    struct net *net = cone_of(top->hierarchy, net_bit(pin.net, pin.low), pin.bits, 0).undriven;
    return net ? top_report(top, RULE_TOP_UNDRIVEN_INPUT, block_of(top, pin.net->owner)->node,
                            net->declaration, "%s is not driven, and %s depends on it",
                            net_text(top->arena, net), pin_text(top->arena, pin))
               : NULL;
}
