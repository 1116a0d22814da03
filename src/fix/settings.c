#include "fix/settings.h"

#include "base/file.h"
#include "syntax/yaml_value.h"

void edit_by_folding(struct findings *findings, struct model *model, const char *path,
                     const struct bytes *text)
{
    if (!model->dialect->apply_folding)
        guard_fail(findings->arena->guard, "%s: has no layers to apply %s to",
                   sources_file(&findings->sources, 0)->name, path);
    struct arena *arena = findings->arena;
    model->dialect->apply_folding(
        findings, model, str_format(arena, "%s", path),
        text ? (struct bytes){str_copy(arena, text->data, text->size), text->size}
             : file_read(arena, path));
}

static struct node *hardware_node_named(struct guard *guard, const struct model *model,
                                        const char *name)
{
    struct node *found = NULL;
    EACH (graph, model->graphs) {
        EACH_NODE (node, *graph) {
            if (!node_is_hardware(node) || !str_equal(node->label, name))
                continue;
            if (found)
                guard_fail(guard, "several hardware nodes are named '%s'", name);
            found = node;
        }
    }
    if (!found)
        guard_fail(guard, "no hardware node is named '%s'", name);
    return found;
}

struct parsing {
    struct arena *arena;
    struct setting *setting;
};

static void take_value(void *context, const struct tree *root)
{
    const struct parsing *parsing = context;
    parsing->setting->value = tree_value(parsing->arena, root);
    parsing->setting->is_quoted = root->kind == TREE_SCALAR && root->quoted;
}

void set_parameter(struct arena *arena, struct model *model, const char *node_name,
                   const char *parameter, const char *value)
{
    struct node *node = hardware_node_named(arena->guard, model, node_name);
    const struct setting *stated = settings_find(&node->hardware.parameters, parameter);
    struct setting setting =
        stated ? *stated
               : (struct setting){str_format(arena, "%s", parameter), .key = node->hardware.loc,
                                  .loc = node->hardware.loc};

    struct sources sources = {arena};
    sources_add(&sources, setting.name,
                (struct bytes){str_format(arena, "%s", value), strlen(value)});
    yaml_read(&(struct yaml_request){.sources = &sources,
                                     .take_root = take_value,
                                     .context = &(struct parsing){arena, &setting}});
    node_set_parameter(arena, node, setting);
}

struct input_range input_range_read(struct arena *arena, const char *text)
{
    const char *equals = strrchr(text, '=');
    struct input_range stated = {0};
    if (equals && equals > text && !equals[1 + strspn(equals + 1, "0123456789+-.eE, ")]) {
        struct setting pair = {text};
        const char *list = str_format(arena, "[%s]", equals + 1);
        struct sources sources = {arena};
        sources_add(&sources, text, (struct bytes){list, strlen(list)});
        yaml_read(&(struct yaml_request){.sources = &sources,
                                         .take_root = take_value,
                                         .context = &(struct parsing){arena, &pair}});
        if (stated_range_of(&pair.value, &stated.range))
            stated.name = str_copy(arena, text, (size_t)(equals - text));
    }
    if (!stated.name)
        guard_fail(arena->guard,
                   "'%s' is not an input's name and its least and greatest value, as in x=0,1",
                   text);
    return stated;
}

void edit_input_range(struct findings *findings, struct model *model,
                      const struct input_range *stated)
{
    struct arena *arena = findings->arena;
    EACH_NODE (node, model->graphs.items[0]) {
        if (!node_is(node, OP_PLACEHOLDER) || !node->outputs.count ||
            !str_equal(node->label, stated->name))
            continue;
        port_add_details(arena, node->outputs.items)->range =
            arena_copy(arena, &stated->range, 1, sizeof stated->range);
        return;
    }
    if (!stated->may_be_absent)
        guard_fail(arena->guard, "%s: has no input named '%s'",
                   sources_file(&findings->sources, 0)->name, stated->name);
    node_unchecked(findings, CHECK_RANGES, NULL, (struct loc){0},
                   "'input_ranges' has '%s', which is no input of this graph", stated->name);
}
