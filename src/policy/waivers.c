#include "policy/waivers.h"

#include "base/characters.h"
#include "base/file.h"

void waivers_add(struct waivers *waivers, struct arena *arena, struct waiver waiver)
{
    const char *key = waiver.message       ? waiver.message
                      : waiver.nodes.count ? waiver.nodes.items[0]
                                           : "";
    waivers->by_key.arena = arena;
    struct map_entry *entry = map_entry(&waivers->by_key, key, strlen(key));
    waiver.index = waivers->list.count;
    waiver.next = entry->value;
    struct waiver *kept = arena_copy(arena, &waiver, 1, sizeof waiver);
    PUSH(arena, waivers->list, kept);
    entry->value = kept;
}

const char *waivers_graph_path(struct arena *arena, const char *path)
{
    return str_printable(arena, path_absolute(arena, path_without_dot(path)));
}

bool waiver_is_for_graph(const struct waiver *waiver, const char *graph_path)
{
    if (!waiver->graph || str_equal(graph_path, waiver->graph))
        return true;
    return str_ends_with(graph_path, waiver->graph) &&
           graph_path[strlen(graph_path) - strlen(waiver->graph) - 1] == '/';
}

struct search {
    const struct waivers *waivers;
    const char *graph_path, *rule, *message;
    const char **nodes; /* ends with NULL */
    bool *has_matched;
};

static bool matches(const struct waiver *waiver, const struct search *search)
{
    if (!str_equal(rule_info(waiver->rule)->name, search->rule) ||
        !waiver_is_for_graph(waiver, search->graph_path))
        return false;
    EACH (node, waiver->nodes)
        if (!str_in(*node, search->nodes))
            return false;
    return waiver->message ? str_equal(waiver->message, search->message)
                           : waiver->nodes.count || !search->nodes[0];
}

static bool match_under(const struct search *search, const char *key)
{
    bool is_waived = false;
    for (const struct waiver *waiver = map_get(&search->waivers->by_key, key); waiver;
         waiver = waiver->next) {
        if (!matches(waiver, search))
            continue;
        is_waived = true;
        if (search->has_matched)
            search->has_matched[waiver->index] = true;
    }
    return is_waived;
}

bool waivers_match(const struct waivers *waivers, struct arena *arena, const char *graph_path,
                   const struct hwgate_finding *finding, bool *has_matched)
{
    if (!waivers->list.count)
        return false;
    struct search search = {.waivers = waivers,
                            .graph_path = graph_path,
                            .rule = finding->rule,
                            .message = str_printable(arena, finding->message),
                            .nodes = NEW_ARRAY(arena, const char *, finding->node_count + 1)};
    search.has_matched = has_matched;
    for (size_t i = 0; i < finding->node_count; i++)
        search.nodes[i] = str_printable(arena, finding->nodes[i]);

    bool is_waived = match_under(&search, search.message);
    if (!finding->node_count)
        is_waived |= match_under(&search, "");
    for (size_t i = 0; i < finding->node_count; i++)
        is_waived |= match_under(&search, search.nodes[i]);
    return is_waived;
}
