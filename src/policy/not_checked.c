/* Which entries of the unchecked list are errors. */
#include "diag/unchecked.h"
#include "policy/policy.h"

static const char *const ways_out[CHECK_COUNT] = {
    [CHECK_SHAPES] = "state the shape and the type",
    [CHECK_LANES] = "give the RTL with --rtl, state the lanes",
    [CHECK_RANGES] = "give the weights, state the types",
    [CHECK_SCHEDULE] = "give the RTL with --rtl, state the schedule under 'stream'",
    [CHECK_RTL] = "give the RTL with --rtl",
    [CHECK_WIRING] = "give the top level with --top and its RTL with --rtl",
    [CHECK_DEPTH] = "give the RTL with --rtl, state the depth",
    [CHECK_CLOCKS] = "give the top level with --top and its RTL with --rtl",
    [CHECK_HANDSHAKE] = "give the RTL with --rtl",
    [CHECK_GENERATED] = "give the generated code"};

/* The ids of the nodes that an error which stands has named. */
static struct map faulty_nodes(const struct findings *findings)
{
    struct map faulty = {.arena = findings->arena};
    EACH (finding, findings->list)
        if (finding_stands(findings, *finding))
            EACH (subject, (*finding)->subjects)
                map_entry(&faulty, (const char *)&subject->id, sizeof subject->id);
    return faulty;
}

static bool names_any(const struct finding *entry, const struct map *nodes)
{
    EACH (subject, entry->subjects)
        if (map_find(nodes, (const char *)&subject->id, sizeof subject->id))
            return true;
    return false;
}

static void report_entry(struct findings *findings, const struct finding *entry)
{
    struct finding *error =
        findings_add(findings, RULE_NOT_CHECKED, entry->loc, "%s not checked: %s",
                     check_kind_names[entry->check], entry->message);
    error->check = entry->check;
    error->subjects = entry->subjects;
    error->notes = entry->notes;
    error->edges = entry->edges;
    error->edits = entry->edits;
    error->help = entry->help;
    if (!entry->help)
        finding_help(error, "%s, or waive this error", ways_out[entry->check]);
}

void judge_unchecked(const struct judge *judge, struct findings *findings)
{
    const struct policy *policy = judge->policy;
    struct map faulty = faulty_nodes(findings);
    findings->section = PASS_ALL;
    EACH (each, findings->unchecked) {
        const struct finding *entry = *each;
        bool is_required =
            policy->requires_all || policy->required_checks & CHECK_BIT(entry->check);
        /* One mistake gets one message, but no mistake explains a check that never started. */
        bool is_explained =
            findings->checks_run & CHECK_BIT(entry->check) && names_any(entry, &faulty);
        if ((is_required || entry->severity == SEVERITY_ERROR) && !is_explained)
            report_entry(findings, entry);
    }
}
