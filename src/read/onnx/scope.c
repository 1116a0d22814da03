#include "read/onnx/scope.h"

struct onnx_name *onnx_name_in(struct onnx_scope *scope, const char *name)
{
    struct map_entry *entry = map_entry(&scope->names, name, strlen(name));
    return entry->value = entry->value ? entry->value : NEW(scope->names.arena, struct onnx_name);
}

static void index_names(struct onnx_scope *scope)
{
    const struct onnx_graph *source = scope->source;
    const onnx_value_infos *lists[] = {&source->value_infos, &source->outputs, &source->inputs};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        EACH (info, *lists[i])
            if (info->type != ONNX_NO_TYPE)
                onnx_name_in(scope, info->name)->info = info;
    EACH (annotation, source->annotations)
        EACH (entry, annotation->entries)
            if (str_equal(entry->key, "finn_datatype"))
                onnx_name_in(scope, annotation->tensor_name)->datatype = entry->value;

    EACH (initializer, source->initializers) {
        struct onnx_name *name = onnx_name_in(scope, initializer->name);
        name->initializer = initializer;
        name->is_defined = true;
    }
    EACH (input, source->inputs)
        onnx_name_in(scope, input->name)->is_defined = true;
    EACH (node, source->nodes)
        EACH (output, node->outputs)
            onnx_name_in(scope, *output)->is_defined = true;
}

static void find_callers(struct arena *arena, struct onnx_scope *scopes, struct onnx_scope *scope)
{
    const struct onnx_graph *source = scope->source;
    scope->callers = NEW_ARRAY(arena, struct onnx_caller *, source->nodes.count);
    for (size_t i = 0; i < source->nodes.count; i++) {
        EACH (attribute, source->nodes.items[i].attributes) {
            if (!attribute->graph)
                continue;
            if (!scope->callers[i]) {
                scope->callers[i] = NEW(arena, struct onnx_caller);
                *scope->callers[i] = (struct onnx_caller){scope, .indices = {.arena = arena}};
            }
            scopes[attribute->graph->index].caller = scope->callers[i];
        }
    }
}

static bool defines(const struct onnx_scope *scope, const char *name)
{
    const struct onnx_name *known = map_get(&scope->names, name);
    return known && known->is_defined;
}

/* Hands the tensor down through each level from the graph that defines it, if one does. */
static void capture(struct arena *arena, struct onnx_scope *scope, const char *name)
{
    const struct onnx_scope *owner = *name ? scope : NULL;
    while (owner && !defines(owner, name))
        owner = owner->caller ? owner->caller->scope : NULL;

    for (; owner && scope != owner; scope = scope->caller->scope) {
        struct onnx_caller *caller = scope->caller;
        struct map_entry *entry = map_entry(&caller->indices, name, strlen(name));
        if (!entry->value) {
            entry->value = arena_copy(arena, &caller->captures.count, 1, sizeof(size_t));
            PUSH(arena, caller->captures, name);
        }
        PUSH(arena, scope->captures, (struct onnx_capture){name, *(size_t *)entry->value});
        onnx_name_in(scope, name)->is_defined = true;
    }
}

struct onnx_scope *onnx_scopes(struct arena *arena, const struct onnx_model *model)
{
    struct onnx_scope *scopes = NEW_ARRAY(arena, struct onnx_scope, model->graphs.count);
    for (struct onnx_scope *scope = scopes; scope < scopes + model->graphs.count; scope++) {
        scope->source = model->graphs.items[scope - scopes];
        scope->names.arena = arena;
        index_names(scope);
        find_callers(arena, scopes, scope);
        if (!scope->caller)
            continue;
        EACH (node, scope->source->nodes)
            EACH (input, node->inputs)
                capture(arena, scope, *input);
        EACH (output, scope->source->outputs)
            capture(arena, scope, output->name);
    }
    return scopes;
}
