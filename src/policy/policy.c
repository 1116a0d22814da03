#include "policy/policy.h"

void judge_set_graph(struct judge *judge, struct arena *arena, const char *name)
{
    judge->graph_path = waivers_graph_path(arena, str_equal(name, "-") ? "<stdin>" : name);
}

static bool is_waived(const struct judge *judge, const struct finding *finding)
{
    if (!judge->policy->waivers.list.count)
        return false;
    const char **names = NEW_ARRAY(finding->arena, const char *, finding->subjects.count);
    for (size_t i = 0; i < finding->subjects.count; i++)
        names[i] = finding->subjects.items[i].name;
    struct hwgate_finding sought = {.rule = rule_info(finding->rule)->name,
                                    .message = finding->message,
                                    .node_count = finding->subjects.count,
                                    .nodes = names};
    return waivers_match(&judge->policy->waivers, finding->arena, judge->graph_path, &sought,
                         judge->record->has_matched);
}

static bool is_off(const struct judge *judge, enum rule rule)
{
    return judge->policy->levels[rule] == HWGATE_LEVEL_OFF;
}

bool judge_accepts(const struct judge *judge, const struct finding *finding)
{
    return judge->policy->keeps_going || is_off(judge, finding->rule) ||
           judge->policy->levels[finding->rule] == HWGATE_LEVEL_WARNING ||
           is_waived(judge, finding);
}

static void grade(const struct policy *policy, struct finding *finding)
{
    enum hwgate_level level = policy->levels[finding->rule];
    if (level == HWGATE_LEVEL_WARNING) {
        if (finding->severity == SEVERITY_ERROR)
            finding->severity = SEVERITY_WARNING;
    } else if (level == HWGATE_LEVEL_ERROR ||
               (policy->warnings_are_errors && finding->severity == SEVERITY_WARNING)) {
        finding->severity = SEVERITY_ERROR;
    }
}

void judge_findings(const struct judge *judge, struct findings *findings, hwgate_result *result)
{
    struct hwgate_summary *summary = &result->summary;
    size_t kept = 0;
    EACH (finding, findings->list) {
        if (is_waived(judge, *finding)) {
            summary->waived++;
        } else if (is_off(judge, (*finding)->rule)) {
            summary->ignored++;
        } else {
            grade(judge->policy, *finding);
            findings->list.items[kept++] = *finding;
        }
    }
    findings->list.count = kept;
}

void judge_note_rules_run(const struct judge *judge, unsigned done)
{
    EACH (waiver, judge->policy->waivers.list)
        if (!(rule_info((*waiver)->rule)->passes & ~done) &&
            waiver_is_for_graph(*waiver, judge->graph_path))
            judge->record->was_tried[(*waiver)->index] = true;
}

/* A result may outlive the options that hold the file. */
static uint16_t copy_source(struct findings *findings, const struct source *source)
{
    struct arena *arena = findings->arena;
    struct bytes text = {str_copy(arena, source->text.data, source->text.size), source->text.size};
    uint16_t file = sources_add(&findings->sources, str_format(arena, "%s", source->name), text);
    sources_file(&findings->sources, file)->unicode_breaks = true;
    return file;
}

static struct finding *report_stale(struct findings *findings, const struct waiver *waiver,
                                    uint16_t file)
{
    struct text nodes = {.arena = findings->arena};
    EACH (node, waiver->nodes)
        text_addf(&nodes, " %s '%s'", nodes.size ? "and" : "for", *node);
    struct loc loc = waiver->loc;
    loc.file = file;
    struct finding *finding =
        findings_add(findings, RULE_STALE_WAIVER, loc, "the waiver of %s%s matches no finding",
                     rule_info(waiver->rule)->name, text_string(&nodes));
    finding_help(finding,
                 waiver->nodes.count || waiver->message
                     ? "delete it if the fault is gone, or correct it if a name has changed"
                     : "a waiver with no 'node' matches only findings that name none");
    return finding;
}

void judge_report_stale(const struct judge *judge, struct findings *findings)
{
    const struct source *copied = NULL;
    uint16_t file = 0;
    if (is_off(judge, RULE_STALE_WAIVER))
        return;
    findings->section = PASS_ALL;
    EACH (entry, judge->policy->waivers.list) {
        const struct waiver *waiver = *entry;
        if (!judge->record->was_tried[waiver->index] || judge->record->has_matched[waiver->index])
            continue;
        if (waiver->file != copied)
            file = copy_source(findings, waiver->file);
        copied = waiver->file;
        grade(judge->policy, report_stale(findings, waiver, file));
    }
}
