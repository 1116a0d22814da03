/* New waivers are put into the file's own text, so that its reasons and comments stay as they are.
 */
#include "base/characters.h"
#include "base/file.h"
#include "base/file_replace.h"
#include "policy/waivers.h"
#include "report/formats.h"

/* Both ends of an edge. A longer list would stop matching when any of its nodes went. */
enum {
    NODES_WRITTEN = 2
};

static const char new_file[] = "# Findings that hwgate is to accept. Give each its reason.\n"
                               "version: 1\n"
                               "waivers:\n";

struct writer {
    struct arena *arena;
    struct waivers known;
    struct text added;
    size_t count;

    bool is_flow; /* the list is in brackets, and may be JSON */
    int indent;
    const char *line_end;
};

/* The text is printable already, and the result is both YAML and JSON. */
static void add_quoted(struct text *out, const char *text)
{
    const char *end = text + strlen(text);
    text_add(out, "\"");
    for (const char *at = text; at < end;) {
        struct character character = character_at(at, end);
        if (character.code == 0xFEFF || character.code == 0xFFFE || character.code == 0xFFFF) {
            text_addf(out, "\\u%04x", (unsigned)character.code);
        } else {
            text_add(out, *at == '"' || *at == '\\' ? "\\" : "");
            text_add_bytes(out, at, character.size);
        }
        at += character.size;
    }
    text_add(out, "\"");
}

static void add_key(struct writer *w, const char *key)
{
    if (w->is_flow)
        text_addf(&w->added, ", \"%s\": ", key);
    else
        text_addf(&w->added, "%s%*s  %s: ", w->line_end, w->indent, "", key);
}

static void add_field(struct writer *w, const char *key, const char *text)
{
    if (!text)
        return;
    add_key(w, key);
    add_quoted(&w->added, text);
}

static void add_entry(struct writer *w, const struct waiver *waiver, const char *reason)
{
    struct text *out = &w->added;
    const char *rule = rule_info(waiver->rule)->name;
    if (w->is_flow)
        text_addf(out, "%s%s%*s{\"rule\": \"%s\"", w->count ? "," : "", w->line_end, w->indent, "",
                  rule);
    else
        text_addf(out, "%*s- rule: %s", w->indent, "", rule);
    if (waiver->nodes.count == 1) {
        add_field(w, "node", waiver->nodes.items[0]);
    } else if (waiver->nodes.count) {
        add_key(w, "nodes");
        EACH (node, waiver->nodes) {
            text_add(out, node == waiver->nodes.items ? "[" : ", ");
            add_quoted(out, *node);
        }
        text_add(out, "]");
    }
    add_field(w, "message", waiver->message);
    add_field(w, "graph", waiver->graph);
    add_field(w, "reason", reason);
    text_add(out, w->is_flow ? "}" : w->line_end);
    w->count++;
}

static void waive(struct writer *w, const struct hwgate_finding *finding, const char *graph)
{
    const char *message = str_printable(w->arena, finding->message);
    struct waiver waiver = {.rule = rule_named(finding->rule), .graph = graph};
    for (size_t i = 0; i < finding->node_count && i < NODES_WRITTEN && *finding->nodes[i]; i++)
        PUSH(w->arena, waiver.nodes, str_printable(w->arena, finding->nodes[i]));
    if (!waiver.nodes.count)
        waiver.message = message;
    add_entry(w, &waiver,
              waiver.message ? "Not reviewed yet"
                             : str_format(w->arena, "Not reviewed yet: %s", message));
    waivers_add(&w->known, w->arena, waiver);
}

/* With several graphs, a waiver names its own: by file name, if that tells it from the others. */
static void waive_all(struct writer *w, struct results results)
{
    struct map names = {.arena = w->arena}, shared = {.arena = w->arena};
    EACH (result, results) {
        const char *name = path_name(hwgate_result_summary(*result)->file);
        if (map_add(&names, name, result))
            map_add(&shared, name, result);
    }
    EACH (result, results) {
        const char *path = path_without_dot(hwgate_result_summary(*result)->file);
        const char *graph_path = waivers_graph_path(w->arena, path);
        const char *graph =
            str_printable(w->arena, map_get(&shared, path_name(path)) ? path : path_name(path));
        EACH_FINDING (finding, *result)
            if (finding->severity != HWGATE_NOTE &&
                rule_named(finding->rule) != RULE_STALE_WAIVER &&
                !waivers_match(&w->known, w->arena, graph_path, finding, NULL))
                waive(w, finding, results.count > 1 ? graph : NULL);
    }
}

/* The place in the file's text; its end if the line is not there. */
static const char *text_at(struct sources *sources, struct loc loc)
{
    struct bytes text = sources_file(sources, 0)->text, line = sources_line(sources, loc);
    if (!line.data)
        return text.data + text.size;
    const char *at = line.data, *end = line.data + line.size;
    for (uint32_t column = 1; column < loc.column && at < end; column++)
        at += character_at(at, end).size;
    return at;
}

/* Before the version, if that follows, or the mark that closes the document. */
static const char *end_of_block(struct sources *sources, const struct waivers_layout *layout)
{
    struct loc loc = {.line = layout->key.line ? layout->key.line : layout->version_line};
    for (loc.line++; loc.line != layout->version_line; loc.line++) {
        const char *line = sources_line(sources, loc).data;
        if (!line || str_after(line, "---") || str_after(line, "..."))
            break;
    }
    return text_at(sources, loc);
}

static struct bytes with_new_waivers(struct writer *w, const struct waivers_layout *layout,
                                     struct results results)
{
    struct sources sources = {.arena = w->arena};
    struct bytes old = layout->file->text;
    sources_file(&sources, sources_add(&sources, "", old))->unicode_breaks = true;
    const char *list = text_at(&sources, layout->list);
    struct loc start = layout->list.line ? layout->list : layout->key;
    w->line_end = memmem(old.data, old.size, "\r\n", 2) ? "\r\n" : "\n";
    w->is_flow = *list == '[';
    w->indent = w->is_flow ? 2 : start.line ? (int)start.column - 1 : 0;
    waive_all(w, results);

    const char *at = w->is_flow ? list + 1 : end_of_block(&sources, layout);
    struct text text = {.arena = w->arena};
    text_add_bytes(&text, old.data, (size_t)(at - old.data));
    if (!w->is_flow && at[-1] != '\n')
        text_add(&text, w->line_end);
    if (!layout->key.line)
        text_addf(&text, "waivers:%s", w->line_end);
    text_add_bytes(&text, w->added.data, w->added.size);
    text_add(&text, w->is_flow && layout->count ? "," : "");
    text_add_bytes(&text, at, old.size - (size_t)(at - old.data));
    return (struct bytes){text.data, text.size};
}

struct trial {
    struct arena *arena;
    struct bytes content;
    size_t count;
};

static void count_waivers(void *context)
{
    struct trial *trial = context;
    trial->count = waivers_parse(&(struct waivers){0}, trial->arena, "", trial->content).count;
}

size_t waivers_write(struct arena *arena, const char *path, const hwgate_result *const *results,
                     size_t count)
{
    struct bytes content = {0};
    if (file_is_regular(path))
        content = file_read(arena, path);
    bool is_new = content.size == 0;
    if (is_new)
        content = (struct bytes){new_file, strlen(new_file)};

    struct writer writer = {.arena = arena, .added = {.arena = arena}};
    struct waivers_layout layout = waivers_parse(&writer.known, arena, path, content);
    struct bytes grown = with_new_waivers(&writer, &layout, (struct results){results, count});
    if (writer.count) {
        struct trial trial = {arena, grown};
        bool is_read = guard_try(arena->guard, count_waivers, &trial);
        if (!is_read && guard_ran_out_of_memory(arena->guard))
            guard_rethrow(arena->guard);
        if (!is_read || trial.count != layout.count + writer.count)
            guard_fail(arena->guard,
                       "%s: cannot be added to; give it the key 'waivers' with a plain list", path);
    }
    if (writer.count || is_new)
        file_replace(arena, path, grown);
    return writer.count;
}
