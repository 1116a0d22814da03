#include "ir/doubts.h"

struct key {
    const void *subject;
    uintptr_t kind;
};

struct doubts *doubts_new(struct findings *findings, const struct doubts *outer)
{
    struct doubts doubts = {
        findings, outer, {.arena = findings->arena}, {.arena = findings->arena}};
    return arena_copy(findings->arena, &doubts, 1, sizeof doubts);
}

static bool holds(const struct doubts *doubts, struct doubt *doubt)
{
    if (doubt->state == UNDECIDED)
        doubt->state =
            doubt->is_final || !doubt->cause || finding_stands(doubts->findings, doubt->cause)
                ? HOLDS
                : LAPSED;
    return doubt->state == HOLDS;
}

struct doubt *doubt_add(struct doubts *doubts, const struct finding *cause, enum doubt_kind kind,
                        const struct node *node, const void *subject)
{
    struct arena *arena = doubts->findings->arena;
    struct doubt *doubt = NEW(arena, struct doubt);
    *doubt = (struct doubt){kind, node, subject, cause};
    struct map_entry *entry = map_entry(
        &doubts->by_subject, (const char *)&(struct key){subject, kind}, sizeof(struct key));
    struct doubt *earlier = entry->value;
    if (!earlier || (earlier->cause != cause && (!earlier->cause || !holds(doubts, earlier)))) {
        entry->value = doubt;
        PUSH(arena, doubts->list, doubt);
    }
    return doubt;
}

const struct doubt *doubt_on(const struct doubts *doubts, enum doubt_kind kind, const void *subject)
{
    for (; doubts; doubts = doubts->outer) {
        const struct map_entry *entry =
            doubts->list.count
                ? map_find(&doubts->by_subject, (const char *)&(struct key){subject, kind},
                           sizeof(struct key))
                : NULL;
        if (entry && holds(doubts, entry->value))
            return entry->value;
    }
    return NULL;
}

struct finding *doubt_node(struct doubts *doubts, struct finding *cause, enum doubt_kind kind,
                           const struct node *node)
{
    doubt_add(doubts, cause, kind, node, node);
    return cause;
}

struct finding *doubt_port(struct doubts *doubts, struct finding *cause, enum doubt_kind kind,
                           const struct port *port)
{
    doubt_add(doubts, cause, kind, port->node, port);
    return cause;
}

static void list_held_off(struct findings *findings, const struct finding *cause,
                          enum check_kind check, const struct node *node)
{
    node_unchecked(findings, check, node, cause->loc,
                   "further checks wait until the %s finding is mended",
                   rule_info(cause->rule)->name);
}

bool holds_off(struct doubts *doubts, const struct finding *finding, enum check_kind check,
               const struct node *node)
{
    bool stands = finding && finding_stands(doubts->findings, finding);
    if (stands)
        list_held_off(doubts->findings, finding, check, node);
    return stands;
}

void settle_edge(struct doubts *doubts, enum check_kind check, const struct port *input)
{
    map_entry(&doubts->settled_edges, (const char *)&(struct key){input, check},
              sizeof(struct key));
}

static bool is_settled(const struct doubts *doubts, const struct finding *entry)
{
    EACH (input, entry->edges)
        if (!map_find(&doubts->settled_edges, (const char *)&(struct key){*input, entry->check},
                      sizeof(struct key)))
            return false;
    return entry->edges.count > 0;
}

void doubts_close(struct doubts *doubts)
{
    static const enum check_kind held_off[] = {
        [DOUBT_FORMAT] = CHECK_SHAPES, [DOUBT_SHAPE] = CHECK_SHAPES,   [DOUBT_SIZES] = CHECK_SHAPES,
        [DOUBT_LANES] = CHECK_LANES,   [DOUBT_AXIS] = CHECK_LANES,     [DOUBT_PINS] = CHECK_RTL,
        [DOUBT_SETTING] = CHECK_RTL,   [DOUBT_PARAMETERS] = CHECK_RTL, [DOUBT_MODULE] = CHECK_RTL};
    struct findings *findings = doubts->findings;
    EACH (entry, doubts->list) {
        struct doubt *doubt = *entry;
        bool has_rtl = node_is_hardware(doubt->node) && !doubt->node->hardware.is_generated;
        if (doubt->cause && holds(doubts, doubt) && (has_rtl || held_off[doubt->kind] != CHECK_RTL))
            list_held_off(findings, doubt->cause, held_off[doubt->kind], doubt->node);
    }

    size_t kept = 0;
    EACH (entry, findings->unchecked)
        if (!is_settled(doubts, *entry))
            findings->unchecked.items[kept++] = *entry;
    findings->unchecked.count = kept;
}
