#include "fix/draft.h"

#include "fix/placing.h"
#include "ir/graph.h"

enum {
    MOST_REVISIONS = 6 /* of one value, between two rules that each undo the other's edit */
};

static const char *copy_of(struct arena *arena, const char *text)
{
    return text ? str_copy(arena, text, strlen(text)) : NULL;
}

void draft_locate_nodes(struct draft *draft, const struct graph *graph)
{
    const struct model *model = graph->model;
    struct arena *arena = draft->arena;
    draft->node_count = model->node_count;
    draft->nodes = NEW_ARRAY(arena, struct subject, model->node_count);
    draft->node_locs = NEW_ARRAY(arena, struct loc, model->node_count);
    draft->own_modules = NEW_ARRAY(arena, const char *, model->node_count);
    struct map users = {.arena = arena};
    EACH (each, model->graphs)
        EACH_NODE (node, *each)
            if (node->hardware.module.text)
                map_entry(&users, node->hardware.module.text, strlen(node->hardware.module.text))
                    ->mark++;
    EACH (each, model->graphs) {
        const char *const *keys =
            draft->is_folding ? model->dialect->folding_keys(arena, *each) : NULL;
        EACH_NODE (node, *each) {
            if (node->position == NO_POSITION)
                continue;
            draft->nodes[node->position] = (struct subject){
                node->position, copy_of(arena, keys ? keys[node->id] : node->name.text)};
            draft->node_locs[node->position] = node->name.loc;
            const char *module = node->hardware.module.text;
            const struct map_entry *entry =
                module ? map_find(&users, module, strlen(module)) : NULL;
            draft->own_modules[node->position] = entry && entry->mark == 1 ? entry->key : NULL;
        }
    }
}

static size_t *slot_for(struct arena *arena, struct plan *plan, const char *identity)
{
    plan->by_value.arena = arena;
    return &map_entry(&plan->by_value, identity, strlen(identity))->mark;
}

static size_t *slot_of_edit(struct arena *arena, struct plan *plan, const struct edit *edit)
{
    return slot_for(arena, plan,
                    str_format(arena, "%u %d %s\n%s", edit->node.id, edit->kind,
                               edit->port ? edit->port : "", edit->key));
}

struct plan plan_copy(struct arena *arena, const struct plan *plan)
{
    struct plan copy = {0};
    EACH (planned, *plan) {
        PUSH(arena, copy, *planned);
        *slot_of_edit(arena, &copy, &planned->edit) = copy.count;
    }
    return copy;
}

bool plan_add(const struct draft *draft, struct plan *plan, struct edits edits, enum rule rule)
{
    struct arena *arena = draft->arena;
    bool has_changed = false;
    EACH (edit, edits) {
        if (edit->kind == EDIT_TEXT || edit->node.id >= draft->node_count ||
            !draft->nodes[edit->node.id].name)
            continue;
        size_t *slot = slot_of_edit(arena, plan, edit);
        if (!*slot) {
            struct edit own = {edit->kind,
                               draft->nodes[edit->node.id],
                               draft->node_locs[edit->node.id],
                               copy_of(arena, edit->port),
                               copy_of(arena, edit->key),
                               .module = draft->own_modules[edit->node.id]};
            PUSH(arena, *plan, (struct planned_edit){own, rule});
            *slot = plan->count;
        }
        struct planned_edit *planned = &plan->items[*slot - 1];
        if (str_equal(planned->edit.value, edit->value) || planned->revisions == MOST_REVISIONS)
            continue;
        planned->edit.value = copy_of(arena, edit->value);
        planned->revisions++;
        has_changed = true;
    }
    return has_changed;
}

void plan_add_text(const struct draft *draft, struct plan *plan, const struct finding *finding)
{
    struct arena *arena = draft->arena;
    EACH (edit, finding->edits) {
        bool is_here = edit->kind == EDIT_TEXT && (edit->loc.file != 0) == draft->is_folding;
        const struct span *span = is_here ? document_span_at(draft->document, edit->loc) : NULL;
        if (!span || !span->parent || str_equal(span_value(span)->text, edit->value))
            continue;
        bool is_key = span->parent->kind == SPAN_MAPPING && span->index % 2 == 0;
        if ((*slot_for(arena, plan, str_format(arena, "%zu", span->id)))++ ||
            (is_key && (span_child(arena, span->parent, edit->value) ||
                        (*slot_for(arena, plan,
                                   str_format(arena, "%zu %s", span->parent->id, edit->value)))++)))
            continue;
        struct edit own = {EDIT_TEXT, .value = copy_of(arena, edit->value), .loc = span->start};
        PUSH(arena, *plan, (struct planned_edit){own, finding->rule});
    }
}

static void record(struct draft *draft, const struct planned_edit *planned,
                   const struct placed_edit *placed)
{
    struct arena *arena = draft->arena;
    struct edit edit = planned->edit;
    edit.loc = placed->loc;
    struct hwgate_change change = {publish_edit(&draft->document->sources, &edit),
                                   placed->old ? span_text(arena, placed->old) : NULL,
                                   rule_info(planned->rule)->name};
    PUSH(arena, draft->changes, arena_copy(arena, &change, 1, sizeof change));
}

/* `recorder` is the draft itself, or NULL. */
static struct bytes apply(struct arena *arena, const struct draft *draft, const struct plan *plan,
                          size_t *count, struct draft *recorder)
{
    struct changes changes = {0};
    struct splices splices = {0};
    EACH (planned, *plan) {
        struct placed_edit placed;
        if (!place_edit(arena, draft->document, draft->is_folding, &planned->edit, &changes,
                        &splices, &placed) ||
            placed.is_idle)
            continue;
        if (count)
            ++*count;
        if (recorder)
            record(recorder, planned, &placed);
    }
    patch_changes(arena, draft->document, changes, &splices);
    return splices_apply(arena, draft->document, splices);
}

struct bytes draft_text(struct arena *arena, const struct draft *draft, const struct plan *plan,
                        size_t *count)
{
    if (count)
        *count = 0;
    return apply(arena, draft, plan, count, NULL);
}

void draft_commit(struct draft *draft, const struct plan *plan)
{
    size_t count = 0;
    struct bytes text = apply(draft->arena, draft, plan, &count, draft);
    if (count)
        draft->document = document_read(draft->arena, draft->name, text);
}
