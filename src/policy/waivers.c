/* Matching. The waivers are indexed by all that they name, so a finding meets only its own. */
#include "policy/waivers.h"

#include "base/characters.h"
#include "base/file.h"

static const char *scope_key(struct arena *arena, const char *graph, bool is_exact)
{
    return graph ? str_format(arena, "%s %s", is_exact ? "at" : "ending in", graph) : "any";
}

static const char *text_key(struct arena *arena, enum rule rule, const char *message)
{
    return str_format(arena, "%s %s", rule_info(rule)->name, message ? message : "");
}

static struct map_entry *entry_for(struct map *map, const char *key)
{
    return map_entry(map, key, strlen(key));
}

void waivers_add(struct waiver_file *file, struct arena *arena, struct waiver waiver)
{
    struct map_entry *by_graph =
        entry_for(&file->scopes, scope_key(arena, waiver.graph, waiver.is_exact));
    if (!by_graph->value) {
        struct waiver_scope empty = {file->scopes.count - 1, {.arena = arena}};
        by_graph->value = arena_copy(arena, &empty, 1, sizeof empty);
    }
    struct waiver_scope *scope = by_graph->value;
    struct map_entry *by_text =
        entry_for(&scope->by_text, text_key(arena, waiver.rule, waiver.message));
    if (!by_text->value)
        by_text->value = arena_copy(arena, &(struct map){.arena = arena}, 1, sizeof(struct map));
    struct map_entry *by_node =
        entry_for(by_text->value, waiver.nodes.count ? waiver.nodes.items[0] : "");

    waiver.index = file->list.count;
    waiver.scope = scope;
    waiver.next = by_node->value;
    by_node->value = arena_copy(arena, &waiver, 1, sizeof waiver);
    PUSH(arena, file->list, by_node->value);
}

struct graph_location graph_location_of(struct arena *arena, const char *path)
{
    const char *name = str_equal(path, "-") ? "<stdin>" : path_without_dot(path);
    return (struct graph_location){path_absolute(arena, str_format(arena, "%s", name)),
                                   file_is_stream(path) ? NULL
                                                        : path_in_resolved_folder(arena, path)};
}

const char *waivers_exact_graph(struct arena *arena, const struct waiver_file *file,
                                struct graph_location graph)
{
    if (!graph.resolved)
        return "<stdin>";
    return str_printable(arena, path_relative(arena, file->folder, graph.resolved));
}

static void add_scope(struct arena *arena, struct graph_waivers *waivers, const char *graph,
                      bool is_exact)
{
    const struct waiver_scope *scope =
        map_get(&waivers->file->scopes, scope_key(arena, graph, is_exact));
    if (scope)
        PUSH(arena, waivers->scopes, scope);
}

static void add_endings(struct arena *arena, struct graph_waivers *waivers, const char *path)
{
    for (const char *ending = str_printable(arena, path); ending;) {
        add_scope(arena, waivers, ending, false);
        const char *slash = strchr(ending, '/');
        ending = slash ? slash + 1 : NULL;
    }
}

struct graph_waivers waivers_for_graph(struct arena *arena, const struct waiver_file *file,
                                       struct graph_location graph)
{
    struct graph_waivers waivers = {file};
    add_scope(arena, &waivers, NULL, false);
    add_scope(arena, &waivers, waivers_exact_graph(arena, file, graph), true);
    add_endings(arena, &waivers, graph.as_given);
    if (graph.resolved && !str_equal(graph.resolved, graph.as_given))
        add_endings(arena, &waivers, graph.resolved);
    return waivers;
}

/* Also puts the names of its nodes in the map. */
static struct waiver describe(struct map *names, const struct finding *finding)
{
    struct arena *arena = names->arena;
    struct waiver waiver = {
        .rule = finding->rule, .message = str_printable(arena, finding->message), .is_exact = true};
    EACH (subject, finding->subjects) {
        const char *name = str_printable(arena, subject->name ? subject->name : "");
        if (*name && !map_add(names, name, name))
            PUSH(arena, waiver.nodes, name);
    }
    return waiver;
}

struct waiver waiver_for_finding(struct arena *arena, const struct finding *finding)
{
    return describe(&(struct map){.arena = arena}, finding);
}

struct search {
    const struct finding *finding;
    struct map names; /* of its nodes */
    struct matching_waivers found;
};

static bool nodes_match(const struct waiver *waiver, const struct search *search)
{
    EACH (node, waiver->nodes)
        if (!map_get(&search->names, *node))
            return false;
    if (waiver->is_exact)
        return waiver->nodes.count == search->names.count;
    return waiver->nodes.count || waiver->message || !search->finding->subjects.count;
}

static void match_under(struct search *search, const struct map *by_node, const char *node)
{
    for (const struct waiver *waiver = map_get(by_node, node); waiver; waiver = waiver->next)
        if (nodes_match(waiver, search))
            PUSH(search->names.arena, search->found, waiver);
}

struct matching_waivers waivers_matching(struct arena *arena, const struct graph_waivers *waivers,
                                         const struct finding *finding)
{
    struct search search = {finding, {.arena = arena}};
    if (!waivers->scopes.count)
        return search.found;
    struct waiver sought = describe(&search.names, finding);
    const char *keys[] = {text_key(arena, sought.rule, sought.message),
                          text_key(arena, sought.rule, NULL)};
    EACH (scope, waivers->scopes) {
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            const struct map *by_node = map_get(&(*scope)->by_text, keys[i]);
            if (!by_node)
                continue;
            match_under(&search, by_node, "");
            EACH (node, sought.nodes)
                match_under(&search, by_node, *node);
        }
    }
    return search.found;
}
