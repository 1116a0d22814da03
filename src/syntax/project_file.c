#include "syntax/project_file.h"

#include "base/file.h"
#include "syntax/yaml_value.h"

struct reading {
    struct project_file file;
    const struct project_format *format;
    project_taker *take;
    void *context;
};

void project_refuse(struct project_file file, struct loc loc, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *cause = str_vformat(file.arena, format, args);
    va_end(args);
    source_refuse(file.arena->guard, file.source, loc, "%s", cause);
}

void project_check_keys(struct project_file file, const struct tree *mapping, const char *what,
                        const char *const *keys)
{
    if (mapping->kind != TREE_MAPPING)
        project_refuse(file, mapping->loc, "%s must be a mapping", what);
    EACH_PAIR (pair, mapping) {
        if (str_in(pair->key.text, keys))
            continue;
        const char *meant = str_typo_of(pair->key.text, keys);
        project_refuse(file, pair->key.loc, "%s has no key '%s'; %s", what, pair->key.text,
                       meant
                           ? str_format(file.arena, "did you mean '%s'?", meant)
                           : str_format(file.arena, "use %s", str_alternatives(file.arena, keys)));
    }
}

/* It comes first, since a newer file may well have other keys. */
static void check_version(const struct reading *reading, const struct tree *root)
{
    const struct project_format *format = reading->format;
    const struct tree *field = project_find(root, "version");
    if (!field)
        project_refuse(reading->file, root->loc, "%s must be a mapping with 'version: %d'",
                       format->name, format->version);
    struct value version = tree_value(reading->file.arena, field);
    if (version.kind == VALUE_HUGE_INTEGER ||
        (version.kind == VALUE_INTEGER && version.integer > format->version))
        project_refuse(reading->file, field->loc,
                       "%s of version %s is newer than this hwgate, which reads version %d",
                       format->name, version.text, format->version);
    if (version.kind != VALUE_INTEGER || version.integer < 1)
        project_refuse(reading->file, field->loc, "'version' must be the whole number %d",
                       format->version);
}

static void take_root(void *context, const struct tree *root)
{
    const struct reading *reading = context;
    check_version(reading, root);
    project_check_keys(reading->file, root, reading->format->name, reading->format->keys);
    reading->take(reading->context, reading->file, root);
}

struct bytes project_load(struct arena *arena, const char *path)
{
    return file_read(arena, str_equal(path, "-") ? "./-" : path);
}

void project_parse(struct arena *arena, const char *path, struct bytes content,
                   const struct project_format *format, project_taker *take, void *context)
{
    struct sources sources = {.arena = arena};
    uint16_t file = sources_add(&sources, path, content);
    struct reading reading = {{arena, sources_file(&sources, file)}, format, take, context};
    yaml_read(&(struct yaml_request){
        .sources = &sources, .file = file, .take_root = take_root, .context = &reading});
}

const struct tree *project_find(const struct tree *mapping, const char *key)
{
    const struct tree_pair *pair = tree_find(mapping, key);
    return pair && !tree_is_null(&pair->value) ? &pair->value : NULL;
}

const char *project_text(struct project_file file, const struct tree *value, const char *key)
{
    if (!value)
        return NULL;
    if (value->kind != TREE_SCALAR)
        project_refuse(file, value->loc, "'%s' takes text here, not a %s", key,
                       value->kind == TREE_MAPPING ? "mapping" : "list");
    if (tree_is_null(value) || !*value->text)
        project_refuse(file, value->loc, "'%s' has an empty value", key);
    return value->text;
}

struct trees project_items(const struct tree *value)
{
    if (value && value->kind == TREE_SEQUENCE)
        return (struct trees){value->items, value->count};
    return (struct trees){value, value != NULL};
}

bool project_truth(struct project_file file, const struct tree *value, const char *key)
{
    bool truth;
    if (!tree_read_bool(value, &truth))
        project_refuse(file, value->loc, "'%s' must be true or false", key);
    return truth;
}

enum rule project_rule(struct project_file file, const struct tree *name)
{
    enum rule rule = rule_named(project_text(file, name, "rule"));
    if (rule == RULE_COUNT)
        project_refuse(file, name->loc, "%s", rule_refusal(file.arena, name->text));
    return rule;
}
