/* The part of the API that is in hwgate/fix.h. */
#include <stdlib.h>

#include "api/check.h"

#include "base/file.h"
#include "fix/diff.h"
#include "fix/search.h"
#include "ir/folding.h"

static const char empty_folding[] = "{\n  \"Defaults\": {}\n}\n";

/* The last result borrows from it, and so comes to own it. */
struct session {
    struct guard guard;
    struct arena arena;
    const char *path;
    hwgate_options options; /* which borrow from the caller's */
    hwgate_graph *graph;
    bool edits_folding;
    hwgate_result *result;
    struct hwgate_repair repair;
    struct hwgate_folding folding;
};

static void free_session(void *context)
{
    struct session *s = context;
    hwgate_graph_free(s->graph);
    arena_free(&s->arena);
    free(s);
}

static const char *output_name(const struct session *s, const char *otherwise)
{
    return s->options.output_name ? s->options.output_name : otherwise;
}

static const char *new_folding_name(const struct session *s)
{
    return output_name(s, "folding.json");
}

/* The text is that of the graph or of its folding. With no data, the files are checked as given. */
static const hwgate_result *check_text(void *context, struct bytes text, bool is_trial)
{
    struct session *s = context;
    struct check_request request = {.name = s->path, .is_trial = is_trial};
    if (text.data && !s->edits_folding) {
        request.name = output_name(s, name_shown(s->path, NULL));
        request.content = &text;
    } else {
        request.loaded = s->graph;
        request.folding = text.data ? &text : NULL;
    }
    hwgate_result_free(s->result);
    s->result = check_one(request, &s->options);
    if (!s->result || (s->result->in_trouble && guard_ran_out_of_memory(&s->result->guard)))
        guard_out_of_memory(&s->guard);
    return s->result;
}

static const struct model *check_as_given(struct session *s, const struct bytes *content)
{
    char *trouble;
    s->graph = load_graph(s->path, content, &trouble);
    if (!s->graph && !trouble)
        guard_out_of_memory(&s->guard);
    if (!s->graph) {
        guard_defer(&s->guard, free, trouble);
        guard_fail(&s->guard, "%s", trouble);
    }
    if (check_text(s, (struct bytes){0}, true)->in_trouble)
        guard_fail(&s->guard, "%s", s->result->guard.message);
    return s->result->graph->model;
}

static bool can_fold(const struct model *model)
{
    EACH_NODE (node, model->graphs.items[0])
        if (node->hardware.layer && model->dialect->fold)
            return true;
    return false;
}

static struct bytes copy_of(struct arena *arena, struct bytes text)
{
    return (struct bytes){str_copy(arena, text.data, text.size), text.size};
}

static int compare_changes(const void *left, const void *right)
{
    const struct hwgate_edit *a = (*(const struct hwgate_change *const *)left)->edit;
    const struct hwgate_edit *b = (*(const struct hwgate_change *const *)right)->edit;
    if (a->place->line != b->place->line)
        return a->place->line < b->place->line ? -1 : 1;
    if (a->place->column != b->place->column)
        return a->place->column < b->place->column ? -1 : 1;
    if (a->node_id != b->node_id)
        return a->node_id < b->node_id ? -1 : 1;
    return a->key && b->key ? strcmp(a->key, b->key) : 0;
}

static void run_fix(void *context)
{
    struct session *s = context;
    struct arena *arena = &s->arena;
    struct bytes original = file_read(arena, s->path);
    /* A file is loaded by its name, since its data may lie beside it. */
    const struct model *model =
        check_as_given(s, str_equal(s->path, "-") || file_is_stream(s->path) ? &original : NULL);
    const char *name = name_shown(s->path, NULL), *given = s->result->folding_file;
    given = given ? str_format(arena, "%s", given) : NULL;
    struct bytes text = sources_file(&s->result->sources, 0)->text;
    s->edits_folding = given || (can_fold(model) && !model->is_native);
    if (s->edits_folding) {
        name = given ? given : new_folding_name(s);
        s->options.folding_file = output_name(s, name);
        text = given ? sources_named(&s->result->sources, given)->text
                     : (struct bytes){empty_folding, strlen(empty_folding)};
        original = given ? copy_of(arena, text) : (struct bytes){0};
    } else if (!model->is_native) {
        guard_fail(&s->guard,
                   "%s: fix changes native graphs and FINN's folding files; 'hwgate convert' "
                   "writes this one as a native graph",
                   name);
    }

    struct draft draft = {arena, str_format(arena, "%s", name), s->edits_folding};
    draft.document = document_read(arena, draft.name, copy_of(arena, text));
    bool was_decoded = original.data && original.size != text.size;
    search_repair(&draft, (struct examiner){check_text, s});
    if (draft.changes.count && was_decoded)
        guard_fail(&s->guard, "%s: is in UTF-16, and fix changes only UTF-8", name);
    if (draft.changes.count)
        qsort((void *)draft.changes.items, draft.changes.count, sizeof(void *), compare_changes);
    text = was_decoded ? original : draft.document->text;
    s->repair = (struct hwgate_repair){
        original.data ? draft.name : NULL,         text.data,           text.size,
        unified_diff(arena, name, original, text), draft.changes.count, draft.changes.items};
    s->result->repair = s->result->in_trouble ? NULL : &s->repair;
}

static struct folding_request request_of(struct session *s)
{
    const hwgate_options *options = &s->options;
    struct folding_request request = {CHEAPEST_FOLDING, s->result->target_cycles, options->board,
                                      options->budget};
    if (request.board || request.budget)
        request.goal = FASTEST_FOLDING;
    else if (!request.cycles)
        guard_fail(&s->guard,
                   "fold needs --target-cycles, --fps with --clock-ns, --board or --budget");
    return request;
}

/* A misspelt entry would be lost from the new file. */
static bool has_faulty_folding(const hwgate_result *result)
{
    for (size_t i = 0; i < result->findings.count; i++) {
        const struct finding *finding = result->findings.originals[i];
        if (finding->severity == SEVERITY_ERROR && rule_info(finding->rule)->passes & NEEDS_FOLDING)
            return true;
    }
    return false;
}

static void run_fold(void *context)
{
    struct session *s = context;
    /* The rate is the chosen folding's to meet, so the first check only derives the model. */
    s->options.only_derives = true;
    const struct model *model = check_as_given(s, NULL);
    s->options.only_derives = false;
    if (!can_fold(model))
        guard_fail(&s->guard, "%s: has no FINN layers to fold", name_shown(s->path, NULL));
    struct folding_request request = request_of(s);
    if (has_faulty_folding(s->result))
        return;
    s->folding = model->dialect->fold(&s->arena, model, &request).summary;
    if (s->folding.refusal) {
        s->result->findings.count = s->result->unchecked.count = 0;
        s->result->summary.errors = 1;
        s->result->summary.warnings = 0;
    } else {
        s->options.folding_file = new_folding_name(s);
        s->edits_folding = true;
        check_text(s, (struct bytes){s->folding.text, strlen(s->folding.text)}, false);
    }
    s->result->folding = s->result->in_trouble ? NULL : &s->folding;
}

static hwgate_result *run_session(void (*body)(void *), const char *path,
                                  const hwgate_options *options)
{
    struct session *s = calloc(1, sizeof *s);
    if (!s)
        return NULL;
    s->arena.guard = &s->guard;
    s->path = path;
    if (options)
        s->options = *options;
    /* The configuration and the waivers are the input's, whatever the output is called. */
    if (!s->options.graph_path)
        s->options.graph_path = path;
    if (!guard_try(&s->guard, body, s)) {
        hwgate_result_free(s->result);
        s->result = hwgate_result_of_trouble(path, s->guard.message);
    }
    hwgate_result *result = s->result;
    if (result) {
        result->owned.release = free_session;
        result->owned.resource = s;
    } else {
        free_session(s);
    }
    return result;
}

hwgate_result *hwgate_fix_file(const char *path, const hwgate_options *options)
{
    return run_session(run_fix, path, options);
}

hwgate_result *hwgate_fold_file(const char *path, const hwgate_options *options)
{
    return run_session(run_fold, path, options);
}

const struct hwgate_repair *hwgate_result_repair(const hwgate_result *result)
{
    return result ? result->repair : NULL;
}

const struct hwgate_folding *hwgate_result_folding(const hwgate_result *result)
{
    return result ? result->folding : NULL;
}
