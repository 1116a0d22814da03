/* Which findings a project wants to see, and at what severity. The rules know nothing of it. */
#ifndef HWGATE_POLICY_POLICY_H
#define HWGATE_POLICY_POLICY_H

#include "diag/finding.h"
#include "diag/result.h"
#include "policy/waivers.h"

struct policy {
    enum hwgate_level levels[RULE_COUNT];
    bool warnings_are_errors;
    bool keeps_going;         /* no error holds off another check */
    unsigned required_checks; /* a set of CHECK_BIT, of those that were named */
    bool requires_all;        /* whatever is on the unchecked list */
    LIST(const struct waiver_file *) waiver_files;
};

/* What became of a file's waivers over all the graphs of a run. */
struct waiver_use {
    const struct waiver_file *file;
    const struct policy *policy; /* the last that named the file */
    bool *has_matched;           /* by waiver */
    bool (*has_run)[RULE_COUNT]; /* by scope: whether the rule has run on one of its graphs */
};

/* Start one as {.by_path = {.arena = arena}}. */
struct waiver_record {
    struct map by_path;
    LIST(struct waiver_use *) uses;
};

/* Call it before a judge with this policy uses the record. */
void waiver_record_include(struct waiver_record *record, const struct policy *policy);

/* A policy as it applies to one graph. */
struct judge {
    const struct policy *policy;
    const struct waiver_record *record;
    const char *graph_path; /* stands for the graph's own name, unless it is NULL */

    struct graph_location location;
    LIST(struct graph_waivers) waivers;
};

/* Says which graph the findings will be of. */
void judge_set_graph(struct judge *judge, struct arena *arena, const char *name);

/* Whether the finding is waived, turned off, or held down to a warning. */
bool judge_accepts(const struct judge *judge, const struct finding *finding);

/* not_checked.c. Adds the error not-checked for each entry of the unchecked list that is required,
 * or that would make a pass mislead. */
void judge_unchecked(const struct judge *judge, struct findings *findings);

/* Takes out and counts the findings that are waived or turned off, and grades the rest. */
void judge_findings(const struct judge *judge, struct findings *findings, hwgate_result *result);

/* Marks the waivers whose rules have run. `done` is a set of enum pass and enum need. */
void judge_note_rules_run(const struct judge *judge, unsigned done);

/* Adds a finding, already graded, for each waiver that was tried and never matched. */
void judge_report_stale(const struct judge *judge, struct findings *findings);

#endif
