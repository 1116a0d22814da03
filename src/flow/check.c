#include "flow/rules.h"

/* Errors in what the beats mean, in what things are called or in what can be built leave their
 * timing as it is. */
static bool leaves_timing(enum rule rule)
{
    static const enum rule rules[] = {RULE_TYPE_MISMATCH,         RULE_PRECISION_MISMATCH,
                                      RULE_SIGN_MISMATCH,         RULE_ACCUMULATOR_OVERFLOW,
                                      RULE_CONSTANT_OUT_OF_RANGE, RULE_NARROW_THRESHOLD_TYPE,
                                      RULE_ILLEGAL_NAME,          RULE_KEYWORD_NAME,
                                      RULE_NAME_COLLISION,        RULE_MASE_NAME_SUFFIX,
                                      RULE_MISSING_MODULE,        RULE_UNKNOWN_TOOLCHAIN,
                                      RULE_UNKNOWN_STORAGE,       RULE_ANNOTATION_MISMATCH,
                                      RULE_STREAM_TOO_WIDE,       RULE_IMPLEMENTATION_LIMIT,
                                      RULE_MASE_TOP_PORT,         RULE_MASE_MISREAD_NAME,
                                      RULE_UNSUPPORTED_FORMAT,    RULE_TILE_ORDER,
                                      RULE_WINDOW_ORDER,          RULE_QUANTISATION_MISMATCH,
                                      RULE_INVALID_QUANTISATION,  RULE_RESULT_TYPE,
                                      RULE_OPERAND_TYPE,          RULE_UNKNOWN_SOFTWARE_ENTRY,
                                      RULE_OUTPUT_NAMES};
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i] == rule)
            return true;
    return rule_info(rule)->passes &
           (NEEDS_FLOW | NEEDS_SIMULATION | NEEDS_RTL | NEEDS_MEASUREMENT | NEEDS_TOP);
}

bool flow_is_held_off_by(const struct findings *findings, const struct finding *finding)
{
    return !leaves_timing(finding->rule) && finding_stands(findings, finding);
}

/* By position. */
static const bool *find_faulty(const struct findings *findings, const struct model *model)
{
    bool *is_faulty = NEW_ARRAY(findings->arena, bool, model->node_count);
    EACH (finding, findings->list)
        if (flow_is_held_off_by(findings, *finding))
            EACH (subject, (*finding)->subjects)
                if (subject->id < model->node_count)
                    is_faulty[subject->id] = true;
    return is_faulty;
}

/* The target is NULL unless it applies to this graph. */
static void check_graph(struct flow_checker c, const bool *is_faulty,
                        const struct flow_target *target)
{
    check_stated_figures(&c);
    bool has_fork = graph_has_fork(c.graph),
         cannot_wait = graph_has_stream_that_cannot_wait(c.graph);
    if (!has_fork && !cannot_wait && !target)
        return;
    if (c.graph->unlinked)
        UNCHECKED(&c, CHECK_SCHEDULE, NULL, c.graph->name.loc,
                  "an edge is missing, so nothing is known of the flow through it");

    struct arena scratch;
    arena_begin_scratch(&scratch, c.findings->arena->guard);
    c.scratch = &scratch;
    struct network *network = network_build(&scratch, c.graph, c.measured, is_faulty);
    if (network)
        network->memo = c.memo;
    c.network = network;
    if (!c.network)
        unchecked_misleads(
            UNCHECKED(&c, CHECK_SCHEDULE, NULL, c.graph->name.loc, "the streams run in a loop"));
    if (c.network && has_fork)
        check_deadlocks(&c);
    if (c.network && cannot_wait)
        check_streams_that_cannot_wait(&c);
    if (c.network && target)
        check_target(&c, target);
    guard_release(scratch.guard);
}

void flow_check(const struct run *run, const struct model *model, const struct flow_target *target)
{
    const bool *is_faulty = find_faulty(run->findings, model);
    EACH (graph, model->graphs)
        if ((*graph)->has_hardware)
            check_graph((struct flow_checker){NULL, run->findings, run->measurements, *graph,
                                              .memo = run->memo},
                        is_faulty, (*graph)->index == 0 ? target : NULL);
}
