/* Deadlocks, and the arms for which they cannot be ruled out. */
#include "diag/unchecked.h"
#include "flow/rules.h"
#include "flow/solve/verdict.h"
#include "ir/edits.h"

/* The FIFO node that feeds the channel, or NULL. */
static const struct node *fifo_before(const struct network *network, const struct channel *channel)
{
    const struct node *producer = actor_node(network, channel->source);
    return producer && fifo_node_depth(producer) != UNKNOWN && !channel->depth ? producer : NULL;
}

static const char *edge_text(struct arena *arena, const struct channel *channel)
{
    return str_format(arena, "the edge from '%s' to '%s' of '%s'", channel->from->node->label,
                      channel->to->name, channel->to->node->label);
}

static const char *remedy(struct arena *arena, const struct graph *graph,
                          const struct network *network, const struct shortfall *shortfall)
{
    const struct channel *channel = shortfall->channel;
    const struct node *fifo = channel->has_initial ? NULL : fifo_before(network, channel);
    int64_t more = shortfall->depth - channel->depth;
    if (channel->is_tie)
        return str_format(arena, "start it with 'initial_beats: %" PRId64 "'",
                          channel->to->interface->initial_beats + more);
    if (depends_on_length(channel, shortfall->depth))
        return "give the longest frame as the shape, since an arm must hold that";
    if (channel->unread)
        return str_format(arena, "%s needs a buffer of %" PRId64 " beat%s",
                          edge_text(arena, channel), shortfall->depth, plural(shortfall->depth));
    struct text help = {.arena = arena};
    text_addf(&help, "%sdeepen %s by %" PRId64 " beat%s",
              shortfall->is_certain ? "" : "to be sure, ", edge_text(arena, channel), more,
              plural(more));
    if (fifo)
        text_addf(&help, ", by adding that to the depth of '%s'", fifo->label);
    else if (emitter_of(graph)->depth_advice)
        text_add(&help, emitter_of(graph)->depth_advice(arena, channel->to, shortfall->depth));
    else if (emitter_of(graph)->generates_modules)
        text_add(&help, ", with a FIFO");
    else
        text_addf(&help, ", to 'fifo_depth: %" PRId64 "'", shortfall->depth);
    if (shortfall->is_bound)
        text_add(&help, "; that is enough, but less may do");
    return text_string(&help);
}

/* No depth makes up for beats that a loop lacks. */
static void offer_depth(struct finding *finding, const struct shortfall *shortfall)
{
    const struct channel *channel = shortfall->channel;
    if (!channel->unread && !channel->is_tie)
        edit_depth(finding, channel->to, shortfall->depth - channel->depth);
}

static void report_loop(const struct flow_checker *c, const struct shortfall *shortfall)
{
    const struct channel *channel = shortfall->channel;
    const struct node *node = channel->to->node;
    int64_t initial = channel->to->interface->initial_beats;
    struct finding *finding = REPORT(
        c, shortfall->is_certain ? RULE_DEADLOCK : RULE_POSSIBLE_DEADLOCK, node,
        channel_loc(channel),
        "'%s' %s wait for ever: the %s into '%s' starts with %" PRId64 " beat%s, and %s",
        node->label, shortfall->is_certain ? "will" : "may",
        channel->from->node->id < node->id ? "edge" : "loop", channel->to->name, initial,
        plural(initial),
        !channel->is_tie ? "has no room for its beats to move"
                         : str_format(c->scratch, "needs %" PRId64, initial + shortfall->depth));
    finding_add_node(finding, channel->from->node);
    finding_mark_edge(finding, channel->to);
    finding_help(finding, "%s", remedy(c->scratch, c->graph, c->network, shortfall));
    offer_depth(finding, shortfall);
}

static void report_shortfall(struct findings *findings, const struct graph *graph,
                             const struct network *network, const struct shortfall *shortfall)
{
    const struct channel *channel = shortfall->channel;
    const struct node *fork = actor_node(network, shortfall->fork), *join = channel->to->node;
    struct loc loc = channel_loc(channel);
    int64_t more = shortfall->depth - channel->depth;
    struct finding *finding;
    if (graph->stage != STAGE_FINISHED) {
        finding = node_report(findings, RULE_FIFO_NEEDED, fork, loc,
                              "the arm from '%s' to '%s' will need a FIFO of %" PRId64 " beat%s",
                              fork->label, join->label, shortfall->depth, plural(shortfall->depth));
        finding_help(finding, "it can go on %s", edge_text(findings->arena, channel));
        if (channel->to->derivation && channel->to->derivation->depth_key)
            finding_help(finding, "%s, as its %s", finding->help,
                         channel->to->derivation->depth_key);
    } else {
        finding = node_report(
            findings, shortfall->is_certain ? RULE_DEADLOCK : RULE_POSSIBLE_DEADLOCK, fork, loc,
            "'%s' %s wait for ever: an arm from '%s' %s up, %s%" PRId64
            " beat%s short, before the other delivers",
            join->label, shortfall->is_certain ? "will" : "may", fork->label,
            shortfall->is_certain ? "fills" : "may fill",
            shortfall->is_certain && !shortfall->is_bound ? "" : "at most ", more, plural(more));
        finding_help(finding, "%s", remedy(findings->arena, graph, network, shortfall));
    }
    finding_add_node(finding, join);
    finding_mark_edge(finding, channel->to);
    if (graph->stage == STAGE_FINISHED)
        offer_depth(finding, shortfall);
    finding_note(finding, fork->name.loc, "the stream forks at '%s'", fork->label);
}

static const char *doubt_of(const struct schedule *schedule)
{
    return schedule->unknown ? schedule->unknown : schedule->assumption;
}

static const char *way_to_state(const struct graph *graph, const struct schedule *schedule)
{
    if (!schedule->beats)
        return "give its ports shapes and lanes";
    if (node_selects(schedule->node))
        return "run the top level, with --rtl and --top";
    if (!node_is_hardware(schedule->node) || emitter_of(graph)->generates_modules)
        return "check the arm by simulation";
    return "give the RTL with --rtl, or state 'stream: {lookahead: N, holds: N}' under 'hardware'";
}

/* Another rule reports that. */
static bool lacks_module(const struct node *node)
{
    return node_is_hardware(node) && !node->hardware.module.text && !node->hardware.is_generated;
}

/* The design runs whatever these blocks do within a frame, or its FIFOs are still to be sized. */
static void list_harmless(const struct flow_checker *c, const struct gap *gap, struct map *noted)
{
    EACH (unknown, gap->unknowns) {
        const struct node *node = (*unknown)->node;
        UNCHECKED(c, CHECK_SCHEDULE, node, node->name.loc, "it is on an arm or a loop, and %s",
                  doubt_of(*unknown));
        if (gap->is_on_arm && (*unknown)->unknown && !(*unknown)->is_faulty &&
            !lacks_module(node) && is_first_mention(noted, node))
            finding_help(REPORT(c, RULE_UNKNOWN_SCHEDULE, node, node->name.loc,
                                "the depths beside '%s' cannot be worked out: %s", node->label,
                                (*unknown)->unknown),
                         "%s", way_to_state(c->graph, *unknown));
    }
}

/* The unknown that the message names: one inside an arm, rather than the join that ends it. */
static const struct schedule *chief_unknown(const struct gap *gap, const struct node *join)
{
    EACH (unknown, gap->unknowns)
        if (!(*unknown)->beats)
            return *unknown;
    EACH (unknown, gap->unknowns)
        if ((*unknown)->unknown && (*unknown)->node != join)
            return *unknown;
    EACH (unknown, gap->unknowns)
        if ((*unknown)->unknown)
            return *unknown;
    return NULL;
}

static struct finding *list_cause(const struct flow_checker *c, const struct gap *gap,
                                  const struct channel *channel, const char **way_out)
{
    const struct node *join = channel->to->node;
    const struct schedule *unknown = chief_unknown(gap, join);
    if (gap->is_tangled) {
        *way_out = "run 'hwgate sim'";
        return UNCHECKED(c, CHECK_SCHEDULE, NULL, channel_loc(channel),
                         "the loops and arms that end at '%s' are too many to work out",
                         join->label);
    }
    if (!unknown && gap->shortfalls.items &&
        depends_on_length(channel, gap->shortfalls.items->depth)) {
        *way_out = "state a 'lookahead' that holds for frames of any length";
        return UNCHECKED(c, CHECK_DEPTH, NULL, channel_loc(channel),
                         "whether '%s' waits for ever turns on the length of a frame, which varies",
                         join->label);
    }
    if (gap->unread.count && !gap->is_on_arm) {
        *way_out = "let hwgate measure the RTL, or name the FIFO's depth parameter under 'modules'";
        return UNCHECKED(c, CHECK_DEPTH, NULL, channel_loc(gap->unread.items[0]),
                         "whether '%s' waits for ever turns on the buffer before '%s', whose depth "
                         "is not known",
                         join->label, gap->unread.items[0]->to->node->label);
    }
    if (unknown) {
        *way_out = way_to_state(c->graph, unknown);
        return UNCHECKED(c, CHECK_SCHEDULE, NULL, unknown->node->name.loc,
                         "whether '%s' waits for ever turns on '%s': %s", join->label,
                         unknown->node->label, unknown->unknown);
    }
    *way_out = "give the RTL with --rtl, or state each input's figures in 'stream.inputs'";
    return UNCHECKED(c, CHECK_SCHEDULE, NULL, channel_loc(channel),
                     "'%s' waits for ever unless a join takes beats on one input while it waits "
                     "for another, which many do not",
                     join->label);
}

static void report_gap(const struct flow_checker *c, const struct gap *gap)
{
    const struct shortfall *shortfall = gap->shortfalls.count ? gap->shortfalls.items : NULL;
    const struct channel *channel = shortfall ? shortfall->channel : gap->closing.items[0];
    const char *way_out;
    struct finding *entry = unchecked_misleads(list_cause(c, gap, channel, &way_out));
    if (shortfall) {
        if (actor_node(c->network, shortfall->fork))
            finding_add_node(entry, actor_node(c->network, shortfall->fork));
        way_out = str_format(c->scratch, "%s; or %s", way_out,
                             remedy(c->scratch, c->graph, c->network, shortfall));
    }
    finding_help(entry, "%s; or waive this error", way_out);
    EACH (unknown, gap->unknowns)
        if ((*unknown)->unknown)
            finding_add_node(entry, (*unknown)->node);
    EACH (unread, gap->unread)
        finding_add_node(entry, (*unread)->to->node);
    finding_add_node(entry, channel->to->node);
    EACH (each, gap->shortfalls) {
        finding_add_node(entry, each->channel->to->node);
        finding_mark_edge(entry, each->channel->to);
        offer_depth(entry, each);
    }
}

static bool has_faulty_node(const struct gap *gap)
{
    EACH (unknown, gap->unknowns)
        if ((*unknown)->is_faulty)
            return true;
    return false;
}

static void list_routing(const struct flow_checker *c, const struct verdict *verdict)
{
    const struct routes *routes = &c->network->routes;
    if (routes->is_sample && verdict->blocks.count)
        UNCHECKED(c, CHECK_SCHEDULE, NULL, c->graph->name.loc,
                  "only %zu of the ways through the routers were checked for deadlock",
                  routes->list.count);
    EACH (starved, routes->starved) {
        const struct node *join = starved->fed->node;
        struct finding *entry = UNCHECKED(c, CHECK_SCHEDULE, join, join->name.loc,
                                          "a router can send a frame to '%s' of '%s' and none to "
                                          "another of its inputs, for which it then waits",
                                          starved->fed->name, join->label);
        if (starved->stalls_a_fork || !starved->is_ever_fed)
            finding_help(unchecked_misleads(entry),
                         "state 'inputs: one_of' in its 'stream' if it is a selector; or run the "
                         "top level, with --rtl and --top; or waive this error");
    }
}

/* An edge is short on each route that passes it, and the worst of those is reported. */
static void report_shortfalls(const struct flow_checker *c, const struct verdict *verdict)
{
    struct map worst = {.arena = c->scratch};
    LIST(struct map_entry *) edges = {0};
    EACH (shortfall, verdict->shortfalls) {
        struct map_entry *edge =
            map_entry(&worst, (const char *)&shortfall->channel->to, sizeof(void *));
        const struct shortfall *earlier = edge->value;
        if (!earlier)
            PUSH(c->scratch, edges, edge);
        if (!earlier || shortfall->is_certain > earlier->is_certain ||
            (shortfall->is_certain == earlier->is_certain && shortfall->depth > earlier->depth))
            edge->value = shortfall;
    }
    EACH (edge, edges) {
        const struct shortfall *shortfall = (*edge)->value;
        if (!shortfall->is_certain && c->measured->top_level_ran)
            continue;
        if (shortfall->channel->is_tie || shortfall->channel->has_initial)
            report_loop(c, shortfall);
        else
            report_shortfall(c->findings, c->graph, c->network, shortfall);
    }
}

void check_deadlocks(const struct flow_checker *c)
{
    struct verdict verdict = flow_judge(c->scratch, c->network);
    report_shortfalls(c, &verdict);
    if (c->measured->top_level_ran)
        return;
    struct map noted = {.arena = c->scratch};
    EACH (gap, verdict.gaps) {
        if (gap->decides && c->graph->stage == STAGE_FINISHED && !has_faulty_node(gap))
            report_gap(c, gap);
        else
            list_harmless(c, gap, &noted);
    }
    list_routing(c, &verdict);
}
