#include "fix/placing.h"

#include "read/native/order.h"

/* A path that is being followed. The span is NULL once it has left what the file holds. */
struct walk {
    struct arena *arena;
    struct change change;
    const struct span *span;
    struct loc loc;
};

static bool has_key(const struct walk *w, const char *key)
{
    return span_child(w->arena, w->span, key) != NULL;
}

static void step(struct walk *w, const char *key)
{
    w->change.path[w->change.length++] = key;
    w->span = span_child(w->arena, w->span, key);
    w->loc = w->span ? w->span->start : w->loc;
}

static void step_either(struct walk *w, const char *key, const char *other)
{
    step(w, !has_key(w, key) && has_key(w, other) ? other : key);
}

/* An interface may say data_in for data_in_0. */
static void step_to_port(struct walk *w, const char *name)
{
    struct spans keys =
        has_key(w, name) ? (struct spans){0} : span_keys(w->arena, span_value(w->span));
    EACH (key, keys) {
        const char *text = span_value(*key)->text;
        for (int is_output = 0; is_output <= 1; is_output++)
            if (data_index(name, is_output) >= 0 &&
                data_index(text, is_output) == data_index(name, is_output))
                name = text;
    }
    step(w, name);
}

/* A node is known by the place of its name. */
static bool walk_to_node(struct walk *w, const struct document *document, struct loc name_loc)
{
    enum {
        DEEPEST_NODE = 4 /* subgraphs, which, nodes, which */
    };
    const struct span *name = document_span_at(document, name_loc), *way[DEEPEST_NODE];
    size_t depth = 0;
    for (const struct span *at = name ? name->parent : NULL; at && at->parent; at = at->parent) {
        if (depth == DEEPEST_NODE)
            return false;
        way[depth++] = at;
    }
    for (size_t i = depth; i-- > 0;)
        step(w, way[i]->parent->kind == SPAN_SEQUENCE
                    ? str_format(w->arena, "%zu", way[i]->index)
                    : span_value(way[i]->parent->items.items[way[i]->index & ~(size_t)1])->text);
    return depth > 0;
}

/* From a node's 'hardware', or from an entry of 'modules'. */
static void walk_in_hardware(struct walk *w, const struct edit *edit)
{
    if (edit->kind == EDIT_PARAMETER) {
        step_either(w, "verilog_parameters", "verilog_param");
    } else {
        step_either(w, "interface", "interface_parameters");
        step_to_port(w, edit->port);
    }
    step(w, edit->key);
}

/* A value that the node inherits is changed where it stands, if no other node would feel that. */
static void walk_in_node(struct walk *w, const struct document *document, const struct edit *edit)
{
    if (edit->kind == EDIT_PARAMETER || edit->kind == EDIT_INTERFACE) {
        step(w, "hardware");
        walk_in_hardware(w, edit);
        if (w->span || !edit->module)
            return;
        struct walk inherited = {w->arena, .span = document->spans.items[0]};
        step(&inherited, "modules");
        step(&inherited, edit->module);
        walk_in_hardware(&inherited, edit);
        *w = inherited.span ? inherited : *w;
    } else {
        step(w, "common");
        step(w, edit->kind == EDIT_RESULT ? "results" : "args");
        if (edit->port)
            step(w, edit->port);
        step(w, edit->key);
    }
}

/* A list that keeps its length changes item by item, and so keeps its style and its comments. */
static bool change_items(const struct walk *w, const char *value, struct changes *changes)
{
    const struct span *list = span_value(w->span);
    size_t count = 1;
    for (const char *at = value; *at; at++)
        count += *at == ',';
    if (*value != '[' || strchr(value + 1, '[') || !list || list->kind != SPAN_SEQUENCE ||
        list->items.count != count)
        return false;
    for (size_t i = 0; i < count; i++) {
        value += strspn(value, "[, ");
        struct change change = w->change;
        change.path[change.length++] = str_format(w->arena, "%zu", i);
        change.value = str_copy(w->arena, value, strcspn(value, ",]"));
        value += strlen(change.value);
        if (!str_equal(span_value(list->items.items[i])->text, change.value))
            PUSH(w->arena, *changes, change);
    }
    return true;
}

bool place_edit(struct arena *arena, struct document *document, bool is_folding,
                const struct edit *edit, struct changes *changes, struct splices *splices,
                struct placed_edit *placed)
{
    if (edit->kind == EDIT_TEXT) {
        *placed = (struct placed_edit){document_span_at(document, edit->loc), edit->loc};
        if (placed->old)
            PUSH(arena, *splices, patch_span(arena, document, placed->old, edit->value));
        return placed->old != NULL;
    }
    struct walk w = {arena, .span = document->spans.items[0]};
    if (is_folding ? edit->kind != EDIT_PARAMETER || !*edit->node.name
                   : !walk_to_node(&w, document, edit->node_loc))
        return false;
    if (is_folding) {
        step(&w, edit->node.name);
        step(&w, edit->key);
    } else {
        walk_in_node(&w, document, edit);
    }

    *placed = (struct placed_edit){w.span, w.loc,
                                   w.span && str_equal(span_text(arena, w.span), edit->value)};
    w.change.value = edit->value;
    if (!placed->is_idle && !change_items(&w, edit->value, changes))
        PUSH(arena, *changes, w.change);
    return true;
}
