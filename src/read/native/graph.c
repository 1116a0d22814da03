#include "read/native/graph.h"

static const char *const terminal_keys[] = {"from", "from_result", NULL};
static const char *const defect_keys[] = {"rule", "message", "help", "with", NULL};

static struct terminal read_terminal(struct native_reader *r, const struct tree_pair *list,
                                     const struct tree *entry)
{
    if (entry->kind == TREE_SCALAR)
        return (struct terminal){.from = {entry->text, entry->loc}};
    if (entry->kind != TREE_MAPPING || !field_find(r, entry, "from", NULL)) {
        field_report_invalid(r, &(struct tree_pair){list->key, *entry},
                             "a list of node names, or of mappings with 'from'");
        return (struct terminal){0};
    }
    fields_check_keys(r, entry, terminal_keys);
    struct word from = field_word(r, field_find(r, entry, "from", NULL));
    return (struct terminal){from, field_word(r, field_find(r, entry, "from_result", NULL))};
}

static void read_terminals(struct native_reader *r, const struct tree_pair *field,
                           struct terminals *terminals)
{
    const struct tree *list = field_list(r, field);
    if (!list)
        return;
    terminals->declared = true;
    terminals->loc = list->loc;
    for (uint32_t i = 0; i < list->count; i++) {
        struct terminal terminal = read_terminal(r, field, &list->items[i]);
        PUSH(r->arena, *terminals, terminal);
    }
}

static void read_output_names(struct native_reader *r, const struct tree_pair *field)
{
    const struct tree *list = field_list(r, field);
    if (!list)
        return;
    struct word *names = NEW_ARRAY(r->arena, struct word, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        names[i] = field_word(r, &(struct tree_pair){field->key, list->items[i]});
    r->graph->output_names.items = names;
    r->graph->output_names.count = list->count;
    r->graph->output_names.loc = list->loc;
}

void native_read_terminals(struct native_reader *r, const struct tree *graph)
{
    r->graph->inputs.loc = r->graph->outputs.loc = graph->loc;
    read_terminals(r, field_find(r, graph, "inputs", NULL), &r->graph->inputs);
    read_terminals(r, field_find(r, graph, "outputs", NULL), &r->graph->outputs);
    read_output_names(r, field_find(r, graph, "output_names", NULL));
}

void native_read_limits(struct native_reader *r, const struct tree *root)
{
    const struct tree *limits = field_mapping(r, field_find(r, root, "limits", NULL));
    if (!limits)
        return;
    fields_check_keys(r, limits, limit_names);
    for (size_t i = 0; i < LIMIT_COUNT; i++) {
        const struct tree_pair *field = field_find(r, limits, limit_names[i], NULL);
        int64_t most = field_count(r, field, 1, "an integer from 1 up");
        if (!field || most == UNKNOWN)
            continue;
        r->graph->model->limits[i].most = most;
        r->graph->model->limits[i].loc = field->value.loc;
    }
}

static void read_defect(struct native_reader *r, const struct tree_pair *list,
                        const struct tree *entry)
{
    struct word name = {0}, message = {0};
    if (entry->kind == TREE_MAPPING) {
        fields_check_keys(r, entry, defect_keys);
        name = field_word(r, field_find(r, entry, "rule", NULL));
        message = field_word(r, field_find(r, entry, "message", NULL));
    }
    enum rule rule = rule_named(name.text);
    if (rule == RULE_COUNT || !message.text) {
        field_report_invalid(r, &(struct tree_pair){list->key, *entry},
                             "a list of mappings with the name of a 'rule' and a 'message'");
        return;
    }
    struct finding *finding =
        node_report(r->findings, rule, r->node, entry->loc, "%s", message.text);
    r->has_error_defect |= finding->severity == SEVERITY_ERROR;
    const char *help = field_word(r, field_find(r, entry, "help", NULL)).text;
    finding_help(finding,
                 "%s%sthis was found in the file that the graph was converted from; once it is "
                 "put right, remove the entry",
                 help ? help : "", help ? "; " : "");

    const struct tree *others = field_list(r, field_find(r, entry, "with", NULL));
    for (uint32_t i = 0; others && i < others->count; i++)
        if (others->items[i].kind == TREE_SCALAR)
            PUSH(r->arena, r->subjects, (struct pending_subject){finding, others->items[i].text});
}

bool native_read_defects(struct native_reader *r, const struct tree *owner)
{
    const struct tree_pair *field = field_find(r, owner, "defects", NULL);
    const struct tree *list = field_list(r, field);
    for (uint32_t i = 0; list && i < list->count; i++)
        read_defect(r, field, &list->items[i]);

    const struct tree_pair *incomplete = field_find(r, owner, "incomplete", NULL);
    if (!incomplete || !field_bool(r, incomplete, false))
        return false;
    r->incomplete_loc = incomplete->key.loc;
    return true;
}

void native_check_incomplete(struct native_reader *r)
{
    if (r->incomplete_loc.line && !r->has_error_defect)
        finding_help(findings_add(r->findings, RULE_INVALID_FIELD, r->incomplete_loc,
                                  "'incomplete' turns checks off, but no error is listed under "
                                  "'defects' to account for it"),
                     "remove it");
}
