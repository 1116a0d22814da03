/* Which entries a waiver file gains, and which of its own become narrower. */
#include "base/characters.h"
#include "base/file.h"
#include "base/file_replace.h"
#include "policy/waivers_edit.h"
#include "syntax/project_file.h"

#define UNREVIEWED "Not reviewed yet"

static const char new_file[] = "# Findings that hwgate is to accept. Give each its reason.\n"
                               "version: 1\n"
                               "waivers:\n";

struct candidate {
    const struct finding *finding;
    struct graph_location graph;
    const char *exact_graph;
    const struct waiver *wide; /* one that matched it before any were narrowed; may be NULL */
};

struct writer {
    struct arena *arena;
    const char *path;
    const struct waiver_file *file; /* as it stands so far */
    LIST(struct candidate) candidates;
    struct bytes text;
};

/* What this file waived is among them, since another run may have narrowed it since it was read. */
static void gather_candidates(struct writer *w, const hwgate_result *result)
{
    struct candidate candidate = {NULL, result->location,
                                  waivers_exact_graph(w->arena, w->file, result->location)};
    for (size_t i = 0; i < result->findings.count; i++) {
        candidate.finding = result->findings.originals[i];
        if (candidate.finding->rule != RULE_STALE_WAIVER)
            PUSH(w->arena, w->candidates, candidate);
    }
    EACH (waived, result->waived) {
        candidate.finding = waived->finding;
        if (str_equal(waived->waiver_file, w->file->path))
            PUSH(w->arena, w->candidates, candidate);
    }
}

static struct matching_waivers waivers_of(const struct writer *w, const struct candidate *candidate)
{
    struct graph_waivers waivers = waivers_for_graph(w->arena, w->file, candidate->graph);
    return waivers_matching(w->arena, &waivers, candidate->finding);
}

static void parse_text(void *context)
{
    struct writer *w = context;
    w->file = waivers_parse(w->arena, w->path, w->text);
}

/* YAML has more forms than can be edited as text, so each edit is read back. */
static void adopt(struct writer *w, struct bytes text, size_t added)
{
    struct guard *guard = w->arena->guard;
    size_t expected = w->file->list.count + added;
    w->text = text;
    bool is_read = guard_try(guard, parse_text, w);
    if (!is_read && guard_ran_out_of_memory(guard))
        guard_rethrow(guard);
    if (!is_read || w->file->list.count != expected)
        guard_fail(guard, "%s: cannot be added to; give it the key 'waivers' with a plain list",
                   w->path);
}

static bool is_wide(const struct waiver *waiver)
{
    return !waiver->states_exact && (!waiver->message || !waiver->graph);
}

/* The keys that the waiver lacks. It can be exact only if its own keys allow that. */
static const struct waiver *narrowing(struct arena *arena, const struct waiver *waiver,
                                      const struct candidate *candidate)
{
    struct waiver keys = waiver_for_finding(arena, candidate->finding);
    keys.is_exact = keys.nodes.count == waiver->nodes.count &&
                    (!waiver->graph || str_equal(waiver->graph, candidate->exact_graph));
    keys.graph = candidate->exact_graph;
    while (!keys.is_exact && str_after(keys.graph, "../"))
        keys.graph += strlen("../");
    keys.graph = waiver->graph ? NULL : keys.graph;
    keys.message = waiver->message ? NULL : keys.message;
    return arena_copy(arena, &keys, 1, sizeof keys);
}

/* An entry goes to the finding that its reason quotes, or else to the first that it matches. */
static size_t narrow_entries(struct writer *w)
{
    const struct waiver **narrower =
        NEW_ARRAY(w->arena, const struct waiver *, w->file->list.count);
    size_t count = 0;
    EACH (candidate, w->candidates) {
        struct matching_waivers matching = waivers_of(w, candidate);
        EACH (each, matching) {
            const struct waiver *waiver = *each, **keys = &narrower[waiver->index];
            if (!is_wide(waiver) || !waiver->first_key.line)
                continue;
            candidate->wide = waiver;
            count += !*keys;
            if (!*keys ||
                strstr(waiver->reason, str_printable(w->arena, candidate->finding->message)))
                *keys = narrowing(w->arena, waiver, candidate);
        }
    }
    if (count)
        adopt(w, waivers_text_narrowed(w->arena, w->file, narrower), 0);
    return count;
}

static const char *reason_for(struct arena *arena, const struct candidate *candidate)
{
    if (!candidate->wide || str_after(candidate->wide->reason, UNREVIEWED))
        return UNREVIEWED;
    return str_format(arena, UNREVIEWED ". A wider waiver said: %s",
                      str_printable(arena, candidate->wide->reason));
}

static size_t add_entries(struct writer *w)
{
    LIST(struct waiver) added = {0};
    struct waiver_file fresh = {.folder = w->file->folder, .scopes = {.arena = w->arena}};
    EACH (candidate, w->candidates) {
        struct graph_waivers so_far = waivers_for_graph(w->arena, &fresh, candidate->graph);
        if ((candidate->finding->severity == SEVERITY_NOTE && !candidate->wide) ||
            waivers_of(w, candidate).count ||
            waivers_matching(w->arena, &so_far, candidate->finding).count)
            continue;
        struct waiver waiver = waiver_for_finding(w->arena, candidate->finding);
        waiver.graph = candidate->exact_graph;
        waiver.reason = reason_for(w->arena, candidate);
        waivers_add(&fresh, w->arena, waiver);
        PUSH(w->arena, added, waiver);
    }
    if (added.count)
        adopt(w, waivers_text_extended(w->arena, w->file, added.items, added.count), added.count);
    return added.count;
}

struct waivers_written waivers_write(struct arena *arena, const char *path,
                                     const hwgate_result *const *results, size_t count,
                                     bool narrows)
{
    struct writer w = {arena, path};
    bool needs_lock = str_equal(path, "-") || !file_is_stream(path);
    if (needs_lock)
        file_lock(arena, path);
    if (file_is_regular(path))
        w.text = project_load(arena, path);
    bool is_new = w.text.size == 0;
    if (is_new)
        w.text = (struct bytes){new_file, strlen(new_file)};
    parse_text(&w);
    for (size_t i = 0; i < count; i++)
        gather_candidates(&w, results[i]);

    struct waivers_written written = {.narrowed = narrows ? narrow_entries(&w) : 0};
    written.added = add_entries(&w);
    if (written.added || written.narrowed || is_new)
        file_replace(arena, path, w.text);
    if (needs_lock)
        guard_release(arena->guard);
    return written;
}
