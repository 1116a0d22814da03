#include "policy/policy.h"

void waiver_record_include(struct waiver_record *record, const struct policy *policy)
{
    struct arena *arena = record->by_path.arena;
    EACH (each, policy->waiver_files) {
        const struct waiver_file *file = *each;
        struct waiver_use *use = map_get(&record->by_path, file->path);
        if (!use) {
            use = NEW(arena, struct waiver_use);
            use->file = file;
            use->has_matched = NEW_ARRAY(arena, bool, file->list.count);
            use->has_run = arena_alloc(arena, file->scopes.count, sizeof *use->has_run);
            map_add(&record->by_path, file->path, use);
            PUSH(arena, record->uses, use);
        }
        use->policy = policy;
    }
}

static struct waiver_use *use_of(const struct judge *judge, const struct graph_waivers *waivers)
{
    return map_get(&judge->record->by_path, waivers->file->path);
}

void judge_set_graph(struct judge *judge, struct arena *arena, const char *name)
{
    judge->location = graph_location_of(arena, judge->graph_path ? judge->graph_path : name);
    EACH (file, judge->policy->waiver_files)
        PUSH(arena, judge->waivers, waivers_for_graph(arena, *file, judge->location));
}

static bool is_waived(const struct judge *judge, const struct finding *finding)
{
    EACH (waivers, judge->waivers)
        if (waivers_matching(finding->arena, waivers, finding).count)
            return true;
    return false;
}

/* Returns whether any waiver matches. */
static bool record_waivers(const struct judge *judge, const struct finding *finding,
                           hwgate_result *result)
{
    struct arena *arena = &result->arena;
    size_t before = result->waived.count;
    EACH (waivers, judge->waivers) {
        struct matching_waivers matching = waivers_matching(arena, waivers, finding);
        EACH (waiver, matching)
            use_of(judge, waivers)->has_matched[(*waiver)->index] = true;
        if (matching.count)
            PUSH(arena, result->waived,
                 (struct waived_finding){finding, str_format(arena, "%s", waivers->file->path)});
    }
    return result->waived.count > before;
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
    result->location = judge->location;
    size_t kept = 0;
    EACH (finding, findings->list) {
        if (record_waivers(judge, *finding, result)) {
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

/* Without the cross-check the unchecked list differs, so its waivers cannot be called stale. */
static unsigned needs_of(enum rule rule)
{
    return rule_info(rule)->passes | (rule == RULE_NOT_CHECKED ? NEEDS_RTL : 0U);
}

void judge_note_rules_run(const struct judge *judge, unsigned done)
{
    EACH (waivers, judge->waivers) {
        struct waiver_use *use = use_of(judge, waivers);
        EACH (scope, waivers->scopes)
            for (enum rule rule = 0; rule < RULE_COUNT; rule++)
                use->has_run[(*scope)->index][rule] |= !(needs_of(rule) & ~done);
    }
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
                     ? "delete it if the fault is gone, or correct it if a name or the message has "
                       "changed"
                     : "a waiver with no 'node' matches only findings that name none");
    return finding;
}

static void report_stale_in(const struct waiver_use *use, struct findings *findings)
{
    uint16_t file = 0; /* the graph's, until the waiver file has been copied */
    EACH (entry, use->file->list) {
        const struct waiver *waiver = *entry;
        if (!use->has_run[waiver->scope->index][waiver->rule] || use->has_matched[waiver->index])
            continue;
        file = file ? file : copy_source(findings, use->file->source);
        grade(use->policy, report_stale(findings, waiver, file));
    }
}

void judge_report_stale(const struct judge *judge, struct findings *findings)
{
    findings->section = PASS_ALL;
    EACH (use, judge->record->uses)
        if ((*use)->policy->levels[RULE_STALE_WAIVER] != HWGATE_LEVEL_OFF)
            report_stale_in(*use, findings);
}
