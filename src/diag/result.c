#include "diag/result.h"

#include <assert.h>
#include <stdlib.h>

#include "diag/unchecked.h"

static_assert((int)HWGATE_NOTE == (int)SEVERITY_NOTE &&
                  (int)HWGATE_WARNING == (int)SEVERITY_WARNING &&
                  (int)HWGATE_ERROR == (int)SEVERITY_ERROR,
              "severities are converted by casting");

hwgate_result *result_new(void)
{
    hwgate_result *result = calloc(1, sizeof *result);
    if (result) {
        result->arena.guard = &result->guard;
        result->inputs.paths.arena = &result->arena;
        result->summary.file = "";
    }
    return result;
}

struct refusal {
    hwgate_result *result;
    const char *graph, *cause;
};

static void refuse(void *context)
{
    const struct refusal *refusal = context;
    hwgate_result *result = refusal->result;
    result->summary.file = str_format(&result->arena, "%s", refusal->graph);
    guard_fail(&result->guard, "%s", refusal->cause);
}

hwgate_result *hwgate_result_of_trouble(const char *graph, const char *cause)
{
    hwgate_result *result = result_new();
    if (result)
        result->in_trouble =
            !guard_try(&result->guard, refuse, &(struct refusal){result, graph, cause});
    return result;
}

static const struct hwgate_place *publish_place(struct sources *sources, struct loc loc)
{
    struct bytes line = sources_line(sources, loc);
    struct hwgate_place place = {sources_file(sources, loc.file)->name,
                                 loc.line,
                                 loc.line ? loc.column : 0,
                                 loc.width,
                                 line.data,
                                 line.size};
    return arena_copy(sources->arena, &place, 1, sizeof place);
}

const struct hwgate_edit *publish_edit(struct sources *sources, const struct edit *edit)
{
    static const char *const kinds[] = {[EDIT_TEXT] = "text",
                                        [EDIT_PARAMETER] = "parameter",
                                        [EDIT_ATTRIBUTE] = "attribute",
                                        [EDIT_INTERFACE] = "interface",
                                        [EDIT_ARG] = "arg",
                                        [EDIT_RESULT] = "result"};
    struct hwgate_edit published = {kinds[edit->kind],
                                    edit->node.name,
                                    edit->node.id,
                                    edit->port,
                                    edit->key,
                                    edit->value,
                                    publish_place(sources, edit->loc)};
    return arena_copy(sources->arena, &published, 1, sizeof published);
}

static struct hwgate_finding publish_finding(struct sources *sources, const struct finding *finding)
{
    struct arena *arena = sources->arena;
    const char **names = NEW_ARRAY(arena, const char *, finding->subjects.count);
    size_t *ids = NEW_ARRAY(arena, size_t, finding->subjects.count);
    for (size_t i = 0; i < finding->subjects.count; i++) {
        names[i] = finding->subjects.items[i].name;
        ids[i] = finding->subjects.items[i].id;
    }
    const struct hwgate_note **notes =
        NEW_ARRAY(arena, const struct hwgate_note *, finding->notes.count);
    for (size_t i = 0; i < finding->notes.count; i++) {
        struct hwgate_note note = {publish_place(sources, finding->notes.items[i].loc),
                                   finding->notes.items[i].message};
        notes[i] = arena_copy(arena, &note, 1, sizeof note);
    }
    const struct hwgate_edit **edits =
        NEW_ARRAY(arena, const struct hwgate_edit *, finding->edits.count);
    for (size_t i = 0; i < finding->edits.count; i++)
        edits[i] = publish_edit(sources, &finding->edits.items[i]);
    return (struct hwgate_finding){.rule = rule_info(finding->rule)->name,
                                   .severity = (enum hwgate_severity)finding->severity,
                                   .message = finding->message,
                                   .help = finding->help,
                                   .place = publish_place(sources, finding->loc),
                                   .node_count = finding->subjects.count,
                                   .nodes = names,
                                   .node_ids = ids,
                                   .note_count = finding->notes.count,
                                   .notes = notes,
                                   .edit_count = finding->edits.count,
                                   .edits = edits};
}

void result_publish(hwgate_result *result, struct findings *findings)
{
    findings_sort(findings);
    result->sources = findings->sources;
    result->ties = findings->ties;
    result->findings.items = NEW_ARRAY(&result->arena, struct hwgate_finding, findings->list.count);
    result->findings.originals =
        NEW_ARRAY(&result->arena, const struct finding *, findings->list.count);
    EACH (finding, findings->list) {
        result->findings.originals[result->findings.count] = *finding;
        result->findings.items[result->findings.count] =
            publish_finding(&findings->sources, *finding);
        result->findings.count++;
        result->summary.errors += (*finding)->severity == SEVERITY_ERROR;
        result->summary.warnings += (*finding)->severity == SEVERITY_WARNING;
    }
    EACH (entry, findings->unchecked) {
        struct hwgate_finding like = publish_finding(&findings->sources, *entry);
        PUSH(&result->arena, result->unchecked,
             (struct hwgate_unchecked){check_kind_names[(*entry)->check], like.message, like.place,
                                       like.node_count, like.nodes, like.node_ids});
    }
}

void hwgate_result_free(hwgate_result *result)
{
    if (result && result->owned.release)
        result->owned.release(result->owned.resource);
    if (result)
        arena_free(&result->arena);
    free(result);
}

enum hwgate_status hwgate_result_status(const hwgate_result *result)
{
    if (!result || result->in_trouble)
        return HWGATE_UNCHECKED;
    return result->summary.errors ? HWGATE_FAILED : HWGATE_PASSED;
}

const char *hwgate_result_trouble(const hwgate_result *result)
{
    if (!result)
        return "out of memory";
    return result->in_trouble ? result->guard.message : NULL;
}

bool hwgate_result_has_read(const hwgate_result *result, const char *path)
{
    struct stat sought, status;
    if (!result || stat(path, &sought) != 0)
        return false;
    EACH (input, result->inputs.list)
        if (stat(input->path, &status) == 0 && status.st_dev == sought.st_dev &&
            status.st_ino == sought.st_ino)
            return true;
    return false;
}

const struct hwgate_finding *hwgate_result_finding(const hwgate_result *result, size_t index)
{
    return result && index < result->findings.count ? &result->findings.items[index] : NULL;
}

const struct hwgate_unchecked *hwgate_result_unchecked(const hwgate_result *result, size_t index)
{
    return result && index < result->unchecked.count ? &result->unchecked.items[index] : NULL;
}

const struct hwgate_summary *hwgate_result_summary(const hwgate_result *result)
{
    static const struct hwgate_summary nothing = {.file = ""};
    return result ? &result->summary : &nothing;
}
