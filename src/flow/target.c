/* The rate that the user asks for. */
#include "flow/rules.h"
#include "flow/solve/rate.h"

static void report_slow_nodes(const struct flow_checker *c, const struct flow_target *target)
{
    struct map reported = {.arena = c->scratch};
    EACH (each, c->network->schedules) {
        const struct schedule *schedule = *each;
        const struct node *node = schedule->node;
        if (schedule->cycles <= target->cycles || only_passes_on(node) ||
            !is_first_mention(&reported, node))
            continue;
        bool is_certain = schedule->fewest_cycles > target->cycles;
        struct finding *finding =
            REPORT(c, RULE_MISSED_TARGET, node, node->name.loc,
                   "'%s' %s %" PRId64 " cycles per frame, but the target is %s", node->label,
                   is_certain ? "takes" : "may take", schedule->cycles, target->text);
        if (!is_certain)
            finding->severity = SEVERITY_WARNING;
        finding_help(finding, "it must be %.3Lg times as fast; give it more lanes",
                     (real)schedule->cycles / target->cycles);
    }
}

static void list_unknown_nodes(const struct flow_checker *c)
{
    EACH (each, c->network->schedules) {
        const struct schedule *schedule = *each;
        if (schedule->unknown || schedule->is_nominal)
            UNCHECKED(c, CHECK_SCHEDULE, schedule->node, schedule->node->name.loc,
                      "it may be slower than the target: %s",
                      schedule->unknown ? schedule->unknown
                                        : "the beats in its frames are not known");
    }
}

static void report_slow_design(const struct flow_checker *c, const struct flow_target *target,
                               const struct schedule *slowest, int64_t cycles)
{
    int64_t at_best = rate_at_depths(c->scratch, c->network, slowest->fewest_cycles, MOST_STORAGE,
                                     FLOW_FULL_BUDGET);
    bool is_certain = larger_of(at_best, slowest->fewest_cycles) > target->cycles;
    struct finding *finding = REPORT(c, RULE_MISSED_TARGET, slowest->node, slowest->node->name.loc,
                                     "at its FIFO depths the design %s %" PRId64
                                     " cycles per frame, but the target is %s",
                                     is_certain ? "takes" : "may take", cycles, target->text);
    if (!is_certain)
        finding->severity = SEVERITY_WARNING;
    finding_help(finding,
                 "its slowest node, '%s', takes %" PRId64
                 "; 'hwgate fifo' names the edges or the loop that hold it back",
                 slowest->node->label, slowest->cycles);
}

void check_target(const struct flow_checker *c, const struct flow_target *target)
{
    const struct schedule *slowest = network_slowest(c->network);
    list_unknown_nodes(c);
    if (!slowest)
        return; /* every node is listed */
    if (slowest->cycles > target->cycles) {
        size_t before = c->findings->list.count;
        report_slow_nodes(c, target);
        if (c->findings->list.count == before)
            report_slow_design(c, target, slowest, slowest->cycles);
        return;
    }
    bool has_fifos = c->graph->stage == STAGE_FINISHED;
    int64_t cycles = has_fifos ? rate_at_depths(c->scratch, c->network, slowest->cycles,
                                                LEAST_STORAGE, FLOW_FULL_BUDGET)
                               : UNKNOWN;
    if (cycles > target->cycles)
        report_slow_design(c, target, slowest, cycles);
    else if (cycles == UNKNOWN)
        UNCHECKED(c, CHECK_DEPTH, NULL, c->graph->name.loc,
                  "whether the FIFOs keep the target rate %s",
                  has_fifos ? "could not be worked out" : "shows only once they are inserted");
}
