#include "base/characters.h"
#include "base/file.h"
#include "policy/waivers.h"
#include "syntax/project_file.h"

static const char *const file_keys[] = {"version", "waivers", NULL};
static const char *const waiver_keys[] = {"rule",  "node",  "nodes",  "message",
                                          "graph", "exact", "reason", NULL};

/* A key with no value is refused: read as absent, it would make the waiver cover more. */
static const char *printed_text(struct project_file file, const struct tree *entry, const char *key)
{
    const struct tree_pair *pair = tree_find(entry, key);
    return pair ? str_printable(file.arena, project_text(file, &pair->value, key)) : NULL;
}

static void read_nodes(struct project_file file, const struct tree *entry, struct waiver *waiver)
{
    const struct tree_pair *one = tree_find(entry, "node"), *several = tree_find(entry, "nodes");
    if (one && several)
        project_refuse(file, several->key.loc, "a waiver has 'node' or 'nodes', not both");
    if (one)
        PUSH(file.arena, waiver->nodes, printed_text(file, entry, "node"));
    EACH (name, project_items(several ? &several->value : NULL))
        PUSH(file.arena, waiver->nodes,
             str_printable(file.arena, project_text(file, name, "nodes")));
}

/* Keys that come from an alias or a merge stand elsewhere, and before the entry. */
static void locate_keys(const struct tree *entry, struct waiver *waiver)
{
    waiver->start = entry->loc;
    EACH_PAIR (pair, entry) {
        struct loc key = pair->key.loc;
        if (key.line < entry->loc.line ||
            (key.line == entry->loc.line && key.column < entry->loc.column))
            continue;
        if (!waiver->first_key.line)
            waiver->first_key = key;
        if (str_equal(pair->key.text, "reason"))
            waiver->reason_key = key;
    }
}

static struct waiver read_waiver(struct project_file file, const struct tree *entry)
{
    project_check_keys(file, entry, "a waiver", waiver_keys);
    const struct tree *rule = project_find(entry, "rule");
    if (!rule)
        project_refuse(file, entry->loc, "the waiver has no 'rule'");
    struct waiver waiver = {.rule = project_rule(file, rule),
                            .message = printed_text(file, entry, "message"),
                            .graph = printed_text(file, entry, "graph"),
                            .loc = rule->loc};
    if (waiver.rule == RULE_STALE_WAIVER)
        project_refuse(file, rule->loc, "a stale waiver cannot be waived; delete it");
    if (waiver.graph)
        waiver.graph = path_without_dot(waiver.graph);
    read_nodes(file, entry, &waiver);
    const struct tree_pair *exact = tree_find(entry, "exact");
    waiver.states_exact = exact != NULL;
    waiver.is_exact = exact && project_truth(file, &exact->value, "exact");

    const char *reason = project_text(file, project_find(entry, "reason"), "reason");
    if (!reason || !reason[strspn(reason, " \t\n")])
        project_refuse(file, entry->loc,
                       "the waiver has no 'reason'; say why the finding can be accepted");
    waiver.reason = reason;
    locate_keys(entry, &waiver);
    return waiver;
}

static void take_root(void *context, struct project_file file, const struct tree *root)
{
    struct waiver_file *waivers = context;
    const struct tree_pair *field = tree_find(root, "waivers");
    const struct tree *list = project_find(root, "waivers");
    if (list && list->kind != TREE_SEQUENCE)
        project_refuse(file, list->loc, "'waivers' must be a list; start each waiver with '- '");
    EACH (entry, project_items(list))
        waivers_add(waivers, file.arena, read_waiver(file, entry));

    waivers->source = file.source;
    waivers->list_key = field ? field->key.loc : (struct loc){0};
    waivers->list_start = list ? list->loc : (struct loc){0};
    waivers->version_line = tree_find(root, "version")->key.loc.line;
}

struct waiver_file *waivers_parse(struct arena *arena, const char *path, struct bytes content)
{
    static const struct project_format format = {"a waiver file", WAIVERS_VERSION, file_keys};
    struct waiver_file *waivers = NEW(arena, struct waiver_file);
    waivers->scopes.arena = arena;
    waivers->path = path_resolved(arena, path);
    waivers->folder =
        file_is_stream(path) ? path_resolved(arena, ".") : path_folder(arena, waivers->path);
    project_parse(arena, path, content, &format, take_root, waivers);
    return waivers;
}
