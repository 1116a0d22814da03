/* The flow rules. */
#include "flow/flow.h"
#include "flow/solve/verdict.h"

/* The FIFO node that feeds the channel, or NULL. */
static const struct node *fifo_before(const struct network *network, const struct channel *channel)
{
    const struct node *producer = hub_node(network, channel->source);
    return producer && node_is(producer, OP_FIFO) && !channel->depth ? producer : NULL;
}

static const char *edge_text(struct arena *arena, const struct channel *channel)
{
    return str_format(arena, "the edge from '%s' to '%s' of '%s'", channel->from->node->label,
                      channel->to->name, channel->to->node->label);
}

static void add_remedy(struct finding *finding, const struct graph *graph,
                       const struct network *network, const struct shortfall *shortfall)
{
    struct arena *arena = finding->arena;
    const struct channel *channel = shortfall->channel;
    const struct node *fifo = fifo_before(network, channel);
    int64_t more = shortfall->depth - channel->depth;
    struct text help = {.arena = arena};
    text_addf(&help, "%sdeepen %s by %" PRId64 " beat%s",
              shortfall->is_certain ? "" : "to be sure, ", edge_text(arena, channel), more,
              plural(more));
    if (fifo)
        text_addf(&help, ", by adding that to the depth of '%s'", fifo->label);
    else if (emitter_of(graph)->generates_modules)
        text_add(&help, ", with a FIFO");
    else
        text_addf(&help, ", to 'fifo_depth: %" PRId64 "'", shortfall->depth);
    if (shortfall->is_bound)
        text_add(&help, "; that is enough, but less may do");
    else if (!shortfall->is_certain && !emitter_of(graph)->generates_modules)
        text_add(&help, "; or state what the blocks hold, in 'hardware.stream'");
    finding_help(finding, "%s", text_string(&help));
}

static void report_shortfall(struct findings *findings, const struct graph *graph,
                             const struct network *network, const struct shortfall *shortfall)
{
    const struct channel *channel = shortfall->channel;
    const struct node *fork = hub_node(network, shortfall->fork), *join = channel->to->node;
    struct loc loc = channel_loc(channel);
    int64_t more = shortfall->depth - channel->depth;
    struct finding *finding;
    if (graph->stage != STAGE_FINISHED) {
        finding = node_report(findings, RULE_FIFO_NEEDED, fork, loc,
                              "the arm from '%s' to '%s' will need a FIFO of %" PRId64 " beat%s",
                              fork->label, join->label, shortfall->depth, plural(shortfall->depth));
        finding_help(finding, "it can go on %s", edge_text(findings->arena, channel));
    } else {
        finding = node_report(
            findings, shortfall->is_certain ? RULE_DEADLOCK : RULE_POSSIBLE_DEADLOCK, fork, loc,
            "'%s' %s wait for ever: an arm from '%s' %s up, %s%" PRId64
            " beat%s short, before the other delivers",
            join->label, shortfall->is_certain ? "will" : "may", fork->label,
            shortfall->is_certain ? "fills" : "may fill",
            shortfall->is_certain && !shortfall->is_bound ? "" : "at most ", more, plural(more));
        add_remedy(finding, graph, network, shortfall);
    }
    finding_add_node(finding, join);
    finding_mark_edge(finding, channel->to);
    finding_note(finding, fork->name.loc, "the stream forks at '%s'", fork->label);
}

static void report_unknown(struct findings *findings, const struct graph *graph,
                           const struct schedule *schedule)
{
    const struct node *node = schedule->node;
    struct finding *finding = node_report(findings, RULE_UNKNOWN_SCHEDULE, node, node->name.loc,
                                          "the arms through '%s' are unchecked for deadlock: %s",
                                          node->label, schedule->unknown);
    if (!schedule->beats && !schedule->cycles)
        finding_help(finding, "give its ports shapes and lanes");
    else if (node_is_hardware(node) && !emitter_of(graph)->generates_modules)
        finding_help(finding,
                     "state it, as in 'stream: {lookahead: 1, holds: 0}' under 'hardware'");
}

bool flow_is_spared_by(enum rule rule)
{
    static const enum rule rules[] = {
        RULE_TYPE_MISMATCH,        RULE_PRECISION_MISMATCH,    RULE_SIGN_MISMATCH,
        RULE_ACCUMULATOR_OVERFLOW, RULE_CONSTANT_OUT_OF_RANGE, RULE_NARROW_THRESHOLD_TYPE,
        RULE_ILLEGAL_NAME,         RULE_KEYWORD_NAME,          RULE_NAME_COLLISION,
        RULE_MASE_NAME_SUFFIX,     RULE_MISSING_MODULE,        RULE_UNKNOWN_TOOLCHAIN,
        RULE_UNKNOWN_STORAGE};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i] == rule)
            return true;
    return false;
}

static const bool *find_faulty(struct arena *arena, const struct findings *findings,
                               const struct model *model)
{
    bool *is_faulty = NEW_ARRAY(arena, bool, model->node_count);
    EACH (finding, findings->list)
        if ((*finding)->severity == SEVERITY_ERROR && !flow_is_spared_by((*finding)->rule))
            EACH (subject, (*finding)->subjects)
                if (subject->id < model->node_count)
                    is_faulty[subject->id] = true;
    return is_faulty;
}

static size_t check_graph(struct findings *findings, const struct graph *graph,
                          const bool *is_faulty)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, findings->arena->guard);
    const struct network *network = network_build(&scratch, graph, is_faulty);
    struct verdict verdict = network ? flow_judge(&scratch, network) : (struct verdict){0};
    EACH (shortfall, verdict.shortfalls)
        report_shortfall(findings, graph, network, shortfall);
    EACH (unknown, verdict.unknowns)
        if (!(*unknown)->is_faulty)
            report_unknown(findings, graph, *unknown);
    guard_release(scratch.guard);
    return verdict.unknowns.count;
}

size_t flow_check(struct findings *findings, const struct model *model)
{
    const bool *is_faulty = NULL;
    size_t unchecked = 0;
    EACH (graph, model->graphs) {
        if (!(*graph)->has_hardware || !graph_has_fork(*graph))
            continue;
        is_faulty = is_faulty ? is_faulty : find_faulty(findings->arena, findings, model);
        unchecked += check_graph(findings, *graph, is_faulty);
    }
    return unchecked;
}
