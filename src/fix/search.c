/* Keys are corrected first, since a misspelt one hides whatever it states. Lanes are then chosen a
 * group at a time. The rest follows from the findings' own edits, and FIFO depths come last.
 *
 * All of that is tried without RTL. The whole check runs once on the outcome, and again only if it
 * brings an edit of its own, or shows that lanes were changed on the wrong side. */
#include "fix/search.h"

#include "fix/lane_groups.h"
#include "flow/flow.h"
#include "flow/model/network.h"
#include "ir/edits.h"
#include "ir/folding.h"

enum {
    MOST_ROUNDS = 8, /* of whole checks, of corrected keys, and of lane groups that come to light */
    LEAST_TRIALS = 64,
    MOST_TRIALS = 4000,
    MOST_BYTES_TRIED = 1 << 28
};

struct search {
    struct draft *draft;
    struct arena *arena, scratch;
    struct examiner examiner;
    const hwgate_result *result; /* of the last check */
    struct bytes checked;        /* its text, in the scratch arena */
    bool was_trial;
    int64_t trials_left;
    bool *is_pinned; /* by position: the RTL has shown that the node's lanes were right */
};

/* Lower is better, the first figure before the second. */
struct score {
    size_t errors;
    int64_t cycles;
    size_t edits;
};

/* A folding file is to have every depth and width that the design may need. */
static bool needs_repair(const struct search *s, const struct finding *finding)
{
    return finding->severity == SEVERITY_ERROR ||
           (s->draft->is_folding && (finding->rule == RULE_POSSIBLE_DEADLOCK ||
                                     finding->rule == RULE_ACCUMULATOR_OVERFLOW));
}

/* Of the last check. */
#define EACH_ERROR(error, s)                                                                       \
    for (const struct finding *const *(error) = (s)->result->findings.originals;                   \
         (error) && (error) < (s)->result->findings.originals + (s)->result->findings.count;       \
         (error)++)                                                                                \
        if (needs_repair(s, *(error)))

/* Returns how many of the plan's edits change the text. */
static size_t check(struct search *s, const struct plan *plan, bool is_trial)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, s->arena->guard);
    size_t count;
    struct bytes text = draft_text(&scratch, s->draft, plan, &count);
    if (!s->result || is_trial != s->was_trial || text.size != s->checked.size ||
        memcmp(text.data, s->checked.data, text.size) != 0) {
        arena_reset(&s->scratch);
        s->checked = (struct bytes){str_copy(&s->scratch, text.data, text.size), text.size};
        s->was_trial = is_trial;
        s->trials_left--;
        s->result = s->examiner.check(s->examiner.context, s->checked, is_trial);
    }
    guard_release(scratch.guard);
    return count;
}

/* What a trial leaves unchecked may be settled by the RTL. */
static bool counts(const struct search *s, const struct finding *error)
{
    return !s->was_trial || error->rule != RULE_NOT_CHECKED;
}

static size_t count_errors(const struct search *s)
{
    size_t errors = 0;
    EACH_ERROR (error, s)
        errors += counts(s, *error);
    return s->result->in_trouble ? SIZE_MAX : errors;
}

static int64_t slowest_cycles(struct search *s)
{
    const struct network *network =
        s->result->in_trouble ? NULL : network_build(&s->scratch, s->result->graph, NULL, NULL);
    const struct schedule *slowest = network ? network_slowest(network) : NULL;
    return slowest ? slowest->cycles : 0;
}

static bool is_about_depth(enum rule rule)
{
    return rule == RULE_DEADLOCK || rule == RULE_POSSIBLE_DEADLOCK || rule == RULE_NOT_CHECKED ||
           rule == RULE_MISSED_TARGET;
}

static const char *edge_key(struct arena *arena, size_t node, const char *port)
{
    return str_format(arena, "%zu %s", node, port);
}

/* The sized edges that are too shallow for the full rate, by their ends. */
static struct map shallow_edges(struct search *s)
{
    const struct hwgate_sizing *sizing =
        flow_size(&s->scratch, s->result->graph, s->result->measurements, FLOW_QUICK_BUDGET);
    struct map shallow = {.arena = &s->scratch};
    for (size_t i = 0; sizing && i < sizing->edge_count; i++) {
        const struct hwgate_sized_edge *sized = sizing->edges[i];
        if (sized->full_rate_depth > sized->edge->depth)
            map_add(&shallow, edge_key(&s->scratch, sized->edge->to_id, sized->edge->to_port),
                    sized);
    }
    return shallow;
}

/* One number changes either way, so an edge gets the depth that keeps the rate, not the least. */
static struct edits full_rate_edits(struct search *s, const struct map *shallow,
                                    const struct finding *error)
{
    struct finding holder = {.arena = &s->scratch};
    bool is_for_rate = error->rule == RULE_MISSED_TARGET;
    if (is_for_rate)
        EACH_NODE (node, s->result->graph)
            EACH_INPUT (input, node)
                finding_mark_edge(&holder, input);
    else
        holder.edges = error->edges;
    EACH (input, holder.edges) {
        const struct hwgate_sized_edge *sized =
            map_get(shallow, edge_key(&s->scratch, (*input)->node->position, (*input)->name));
        if (sized && (!is_for_rate || sized->holds_back_rate))
            edit_depth(&holder, *input, sized->full_rate_depth - sized->edge->depth);
    }
    return holder.edits.count ? holder.edits : error->edits;
}

/* Adds the edits of the last check's errors. Returns whether the plan changed. */
static bool follow_errors(struct search *s, struct plan *plan)
{
    bool has_changed = false;
    if (s->result->in_trouble)
        return false;
    EACH_ERROR (error, s)
        if (!is_about_depth((*error)->rule))
            has_changed |= plan_add(s->draft, plan, (*error)->edits, (*error)->rule);
    if (has_changed)
        return true;

    struct map shallow = {0};
    EACH_ERROR (each, s) {
        const struct finding *error = *each;
        if (!is_about_depth(error->rule) || !counts(s, error) ||
            !(error->edits.count || error->rule == RULE_MISSED_TARGET))
            continue;
        shallow = shallow.arena ? shallow : shallow_edges(s);
        has_changed |= plan_add(s->draft, plan, full_rate_edits(s, &shallow, error), error->rule);
    }
    return has_changed;
}

static struct score score_of(struct search *s, const struct plan *plan, int64_t cycles_before)
{
    size_t edits = check(s, plan, true);
    return (struct score){count_errors(s), larger_of(slowest_cycles(s), cycles_before), edits};
}

static bool is_better(struct score a, struct score b)
{
    if (a.errors != b.errors)
        return a.errors < b.errors;
    return a.cycles != b.cycles ? a.cycles < b.cycles : a.edits < b.edits;
}

static void settle(struct search *s, struct plan *plan)
{
    do
        check(s, plan, true);
    while (s->trials_left > 0 && follow_errors(s, plan));
}

/* A lane group's candidates, as plans, which outlive the check that they came from. */
struct choice {
    struct plan candidates[MOST_CANDIDATES];
    size_t count, chosen;
};

static struct plan plan_with(struct search *s, const struct plan *start,
                             const struct choice *choices, size_t count)
{
    struct plan plan = plan_copy(s->arena, start);
    for (const struct choice *choice = choices; choice < choices + count; choice++)
        EACH (planned, choice->candidates[choice->chosen])
            plan_add(s->draft, &plan, (struct edits){&planned->edit, 1}, planned->rule);
    settle(s, &plan);
    return plan;
}

/* Starts from each group's likeliest lanes, and tries the others a group at a time. */
static void choose_lanes(struct search *s, struct plan *plan)
{
    struct lane_groups groups = disputed_lane_groups(&s->scratch, s->result, s->is_pinned);
    struct choice *choices = NEW_ARRAY(s->arena, struct choice, groups.count);
    for (size_t i = 0; i < groups.count; i++)
        for (struct choice *c = &choices[i]; c->count < groups.items[i].count; c->count++)
            plan_add(s->draft, &c->candidates[c->count], groups.items[i].candidates[c->count],
                     groups.items[i].rule);

    int64_t cycles = slowest_cycles(s);
    struct plan best = plan_with(s, plan, choices, groups.count);
    struct score best_score = score_of(s, &best, cycles);
    for (struct choice *c = choices; c < choices + groups.count; c++) {
        size_t kept = 0;
        for (c->chosen = 1; c->chosen < c->count && s->trials_left > LEAST_TRIALS / 2;
             c->chosen++) {
            struct plan other = plan_with(s, plan, choices, groups.count);
            struct score score = score_of(s, &other, cycles);
            if (is_better(score, best_score)) {
                best = other;
                best_score = score;
                kept = c->chosen;
            }
        }
        c->chosen = kept;
    }
    *plan = best;
}

/* The first error that other PE and SIMD might settle, or NULL. */
static const struct finding *folding_error(const struct search *s)
{
    EACH_ERROR (each, s) {
        enum rule rule = (*each)->rule;
        if (rule_is_about_lanes(rule) || rule == RULE_WINDOW_ORDER ||
            rule == RULE_ILLEGAL_CONVERTER || rule == RULE_STREAM_TOO_WIDE ||
            rule == RULE_IMPLEMENTATION_LIMIT || rule == RULE_DEADLOCK ||
            rule == RULE_POSSIBLE_DEADLOCK)
            return *each;
    }
    return NULL;
}

static void refold(struct search *s, struct plan *plan, enum folding_goal goal, enum rule rule)
{
    const struct model *model = s->result->graph->model;
    struct folding_plan folding =
        model->dialect->fold(&s->scratch, model, &(struct folding_request){goal});
    plan_add(s->draft, plan, folding.edits, rule);
    settle(s, plan);
}

static bool has_finding(const hwgate_result *result, enum rule rule)
{
    for (size_t i = 0; i < result->findings.count; i++)
        if (result->findings.originals[i]->rule == rule)
            return true;
    return false;
}

/* The dialect chooses the lanes of layers, since its compiler puts converters between them. */
static void repair_layers(struct search *s, struct plan *plan)
{
    struct plan start = plan_copy(s->arena, plan);
    const struct finding *error = folding_error(s);
    enum rule rule = error ? error->rule : RULE_DEADLOCK;
    if (error)
        refold(s, plan, NEAREST_FOLDING, rule);
    settle(s, plan);
    if (!s->draft->is_folding || s->result->in_trouble)
        return;
    if (folding_error(s) && s->result->graph->stage < STAGE_BEFORE_CONVERTERS) {
        size_t errors = count_errors(s);
        check(s, &start, true);
        refold(s, &start, NEAREST_REBUILT, rule);
        *plan = count_errors(s) < errors ? start : *plan;
        check(s, plan, true);
    }
    /* Entries for FIFOs that are still to come would override any depths that are written. */
    if (!s->result->in_trouble && !folding_error(s) &&
        !has_finding(s->result, RULE_FOLDING_DEFERRED))
        refold(s, plan, FULL_RATE_DEPTHS, RULE_FIFO_NEEDED);
}

static bool has_layers(const struct graph *graph)
{
    EACH_NODE (node, graph)
        if (node->hardware.layer && graph->model->dialect->fold)
            return true;
    return false;
}

static bool *nodes_in_error(struct search *s, unsigned needs)
{
    bool *is_named = NEW_ARRAY(s->arena, bool, s->draft->node_count);
    EACH_ERROR (error, s)
        if (counts(s, *error) && (!needs || rule_info((*error)->rule)->passes & needs))
            EACH (subject, (*error)->subjects)
                if (subject->id < s->draft->node_count)
                    is_named[subject->id] = true;
    return is_named;
}

static struct plan plan_without(struct search *s, const struct plan *plan, uint32_t node)
{
    struct plan rest = {0};
    EACH (planned, *plan)
        if (planned->edit.node.id != node)
            plan_add(s->draft, &rest, (struct edits){&planned->edit, 1}, planned->rule);
    return rest;
}

static bool changes_lanes(const struct plan *plan, uint32_t node)
{
    EACH (planned, *plan)
        if (planned->edit.node.id == node && rule_is_about_lanes(planned->rule))
            return true;
    return false;
}

/* An edit that only moves an error elsewhere, or leaves it, is no repair. Lanes are kept on a tie,
 * or half of a chain would be left. */
static void take_back_useless(struct search *s, struct plan *plan)
{
    check(s, plan, true);
    size_t errors = count_errors(s);
    if (errors == SIZE_MAX)
        *plan = (struct plan){0};
    for (bool has_shrunk = errors > 0; has_shrunk && plan->count;) {
        check(s, plan, true);
        bool *is_named = nodes_in_error(s, 0);
        has_shrunk = false;
        for (uint32_t node = (uint32_t)s->draft->node_count;
             node-- > 0 && s->trials_left > -LEAST_TRIALS;) {
            struct plan rest = is_named[node] ? plan_without(s, plan, node) : *plan;
            if (rest.count == plan->count)
                continue;
            check(s, &rest, true);
            if (count_errors(s) < errors + !changes_lanes(plan, node)) {
                errors = count_errors(s);
                *plan = rest;
                has_shrunk = true;
            }
        }
    }
}

static struct plan plan_values(struct search *s)
{
    struct plan plan = {0};
    check(s, &plan, true);
    if (has_layers(s->result->graph))
        repair_layers(s, &plan);
    for (size_t round = 0, before = SIZE_MAX;
         round < MOST_ROUNDS && !s->result->in_trouble && count_errors(s) && plan.count != before;
         round++) {
        before = plan.count;
        choose_lanes(s, &plan);
        check(s, &plan, true);
    }
    take_back_useless(s, &plan);
    return plan;
}

static struct plan text_edits(const struct search *s)
{
    struct plan plan = {0};
    for (size_t i = 0; i < s->result->findings.count; i++) {
        const struct finding *finding = s->result->findings.originals[i];
        if (finding->severity == SEVERITY_ERROR || finding->rule == RULE_MISSPELT_KEY)
            plan_add_text(s->draft, &plan, finding);
    }
    return plan;
}

/* Returns whether it changed the draft. The last check must be of the draft's own text. */
static bool correct_text(struct search *s)
{
    struct plan plan = text_edits(s), none = {0};
    bool has_changed = false;
    for (int round = 0; round < MOST_ROUNDS && plan.count; round++) {
        check(s, &plan, true);
        if (s->result->in_trouble)
            break;
        draft_commit(s->draft, &plan);
        has_changed = true;
        check(s, &none, true);
        plan = text_edits(s);
    }
    return has_changed;
}

/* Lanes that two nodes dispute can be changed on either, and only the RTL tells which is built. */
static void try_other_side(struct search *s, struct plan *plan)
{
    const bool *is_refused = nodes_in_error(s, NEEDS_RTL | NEEDS_TOP);
    size_t errors = count_errors(s), count;
    bool has_pinned = false;
    EACH (planned, *plan)
        if (rule_is_about_lanes(planned->rule) && is_refused[planned->edit.node.id])
            s->is_pinned[planned->edit.node.id] = has_pinned = true;
    if (!has_pinned)
        return;
    struct bytes refused = draft_text(s->arena, s->draft, plan, &count);
    struct plan other = plan_values(s);
    if (str_equal(refused.data, draft_text(s->arena, s->draft, &other, &count).data))
        return;
    check(s, &other, false);
    *plan = count_errors(s) < errors ? other : *plan;
}

/* Returns whether the whole check brought further changes. */
static bool repair_once(struct search *s)
{
    struct plan none = {0};
    check(s, &none, true);
    if (!s->result->in_trouble && correct_text(s))
        check(s, &none, true);
    if (s->result->in_trouble)
        return false;
    draft_locate_nodes(s->draft, s->result->graph);
    s->is_pinned = NEW_ARRAY(s->arena, bool, s->draft->node_count);
    struct plan plan = plan_values(s);
    check(s, &plan, false);
    if (!s->result->in_trouble)
        try_other_side(s, &plan);
    check(s, &plan, false);

    /* Only what a trial cannot know is left to follow. */
    struct plan further = plan_copy(s->arena, &plan);
    bool has_more = false;
    EACH_ERROR (error, s)
        has_more |=
            (*error)->edits.count && (is_about_depth((*error)->rule) ||
                                      rule_info((*error)->rule)->passes & (NEEDS_RTL | NEEDS_TOP));
    has_more = has_more && follow_errors(s, &further);
    if (has_more) {
        size_t errors = count_errors(s);
        check(s, &further, false);
        /* A design that may hang has no rate, so a missed target shows only now. */
        if (count_errors(s) >= errors && has_finding(s->result, RULE_MISSED_TARGET) &&
            follow_errors(s, &further))
            check(s, &further, false);
        has_more = count_errors(s) < errors;
        plan = has_more ? further : plan;
    }
    draft_commit(s->draft, &plan);
    check(s, &none, false);
    return !s->result->in_trouble && (correct_text(s) || (has_more && count_errors(s)));
}

void search_repair(struct draft *draft, struct examiner examiner)
{
    int64_t trials = MOST_BYTES_TRIED / ((int64_t)draft->document->text.size + 1);
    struct search s = {draft, draft->arena, .examiner = examiner,
                       .trials_left = smaller_of(larger_of(trials, LEAST_TRIALS), MOST_TRIALS)};
    arena_begin_scratch(&s.scratch, draft->arena->guard);
    for (int round = 0; round < MOST_ROUNDS && repair_once(&s);)
        round++;
    check(&s, &(struct plan){0}, false);
    guard_release(s.scratch.guard);
}
