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
    return rule_info(rule)->passes & (NEEDS_FLOW | NEEDS_SIMULATION | NEEDS_RTL | NEEDS_TOP);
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

static void check_network(struct flow_checker c, const bool *is_faulty)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, c.findings->arena->guard);
    c.scratch = &scratch;
    c.network = network_build(&scratch, c.graph, c.measured, is_faulty);
    if (c.network)
        check_deadlocks(&c);
    else
        unchecked_misleads(
            UNCHECKED(&c, CHECK_SCHEDULE, NULL, c.graph->name.loc, "the streams run in a loop"));
    guard_release(scratch.guard);
}

void flow_check(const struct run *run, const struct model *model)
{
    const bool *is_faulty = NULL;
    EACH (graph, model->graphs) {
        struct flow_checker c = {NULL, run->findings, run->measurements, *graph};
        if (!c.graph->has_hardware)
            continue;
        check_stated_figures(&c);
        if (!graph_has_fork(c.graph))
            continue;
        if (c.graph->unlinked)
            UNCHECKED(&c, CHECK_SCHEDULE, NULL, c.graph->name.loc,
                      "an edge is missing, so no deadlock through it can be found");
        is_faulty = is_faulty ? is_faulty : find_faulty(run->findings, model);
        check_network(c, is_faulty);
    }
}
