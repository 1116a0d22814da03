/* hwgate.yaml. It names no program to run, since it comes with whatever was checked out. */
#include <strings.h>
#include <unistd.h>

#include "api/options.h"
#include "base/file.h"
#include "syntax/project_file.h"
#include "syntax/yaml_value.h"

#define FILE_NAME "hwgate.yaml"

static const char *const keys[] = {"version",
                                   "passes",
                                   "profiles",
                                   "folding",
                                   "no_rtl",
                                   "no_measure",
                                   "rtl",
                                   "file_lists",
                                   "relative_file_lists",
                                   "include_folders",
                                   "defines",
                                   "top",
                                   "warnings_as_errors",
                                   "rules",
                                   "waivers",
                                   "require",
                                   "part",
                                   "release",
                                   "generated",
                                   "target_cycles",
                                   "fps",
                                   "clock_ns",
                                   "input_ranges",
                                   NULL};

struct configuration {
    hwgate_options *options;
    const char *path;
    struct project_file file;
    const struct tree *root;
    struct map *macros;
};

/* Returns whether it is the first definition of its macro. */
static bool note_define(const struct configuration *c, const char *define)
{
    return map_entry(c->macros, define, strcspn(define, "="))->mark++ == 0;
}

/* A value that a flag overrides must still be of the right kind. */
static void take_value(const struct configuration *c, const struct tree *tree, const char *key,
                       enum hwgate_option option, bool applies)
{
    hwgate_options *options = c->options;
    struct arena *arena = &options->arena;
    const char *value = project_text(c->file, tree, key), *folder = path_folder(arena, c->path);
    if (!value || !applies || (option == HWGATE_RTL_DEFINE && !note_define(c, value)))
        return;
    bool is_rate =
        option == HWGATE_TARGET_CYCLES || option == HWGATE_FPS || option == HWGATE_CLOCK_NS;
    if (option != HWGATE_PASS && option != HWGATE_PROFILE && option != HWGATE_RTL_DEFINE &&
        option != HWGATE_PART && option != HWGATE_RELEASE && option != HWGATE_REQUIRE && !is_rate)
        value = path_join(arena, folder, value);
    const char *refusal = hwgate_options_set(options, option, value);
    if (refusal)
        project_refuse(c->file, tree->loc, "%s", refusal);
    if (option == HWGATE_RTL_LIST)
        options->rtl.items[options->rtl.count - 1].working_folder = folder;
}

static void take_one(const struct configuration *c, const char *key, enum hwgate_option option,
                     bool applies)
{
    take_value(c, project_find(c->root, key), key, option, applies);
}

static void take_each(const struct configuration *c, const char *key, enum hwgate_option option,
                      bool applies)
{
    EACH (item, project_items(project_find(c->root, key)))
        take_value(c, item, key, option, applies);
}

static bool has_rtl_sources(const hwgate_options *options)
{
    EACH (input, options->rtl)
        if (input->kind != RTL_DEFINE && input->kind != RTL_INCLUDE_FOLDER)
            return true;
    return false;
}

static void take_rtl(const struct configuration *c)
{
    hwgate_options *options = c->options;
    bool has_sources = has_rtl_sources(options);
    const struct tree *no_rtl = project_find(c->root, "no_rtl");
    if (no_rtl && project_truth(c->file, no_rtl, "no_rtl") && !options->has_chosen_cross_check &&
        !has_sources && !options->top_file)
        options->skips_cross_check = true;
    const struct tree *no_measure = project_find(c->root, "no_measure");
    if (no_measure && project_truth(c->file, no_measure, "no_measure") &&
        !options->has_chosen_measuring)
        options->skips_measuring = true;
    take_each(c, "rtl", HWGATE_RTL, !has_sources);
    take_each(c, "file_lists", HWGATE_RTL_LIST, !has_sources);
    take_each(c, "relative_file_lists", HWGATE_RTL_LIST_RELATIVE, !has_sources);
    take_each(c, "include_folders", HWGATE_RTL_INCLUDE_FOLDER, true);
    EACH (input, options->rtl)
        if (input->kind == RTL_DEFINE)
            note_define(c, input->text);
    take_each(c, "defines", HWGATE_RTL_DEFINE, true);
    take_one(c, "top", HWGATE_TOP,
             !options->top_file && !options->skips_cross_check &&
                 (!options->passes || options->passes & PASS_HARDWARE));
}

/* A YAML library that has loaded the file writes "on" and "off" back as true and false. */
static enum hwgate_level level_in(const struct configuration *c, const struct tree_pair *entry)
{
    bool is_on;
    if (tree_read_bool(&entry->value, &is_on))
        return is_on ? HWGATE_LEVEL_DEFAULT : HWGATE_LEVEL_OFF;
    const char *word = entry->value.kind == TREE_SCALAR ? entry->value.text : "";
    bool is_error = strcasecmp(word, "error") == 0;
    if (!is_error && strcasecmp(word, "warning") != 0)
        project_refuse(c->file, entry->value.loc, "'%s' must be off, on, warning or error",
                       entry->key.text);
    return is_error ? HWGATE_LEVEL_ERROR : HWGATE_LEVEL_WARNING;
}

static void take_levels(const struct configuration *c)
{
    hwgate_options *options = c->options;
    const struct tree *strict = project_find(c->root, "warnings_as_errors");
    if (strict && project_truth(c->file, strict, "warnings_as_errors") &&
        !options->has_chosen_strictness)
        options->policy.warnings_are_errors = true;

    const struct tree *rules = project_find(c->root, "rules");
    if (!rules)
        return;
    if (rules->kind != TREE_MAPPING)
        project_refuse(c->file, rules->loc,
                       "'rules' must be a mapping, such as {unread-stream: error}");
    EACH_PAIR (entry, rules) {
        enum rule rule = project_rule(c->file, &entry->key);
        enum hwgate_level level = level_in(c, entry);
        if (!options->has_chosen_level[rule])
            options->policy.levels[rule] = level;
    }
}

static void take_input_ranges(const struct configuration *c)
{
    const struct tree *ranges = project_find(c->root, "input_ranges");
    if (!ranges)
        return;
    if (ranges->kind != TREE_MAPPING)
        project_refuse(c->file, ranges->loc,
                       "'input_ranges' must be a mapping, such as {x: [0, 1]}");
    struct arena *arena = &c->options->arena;
    EACH_PAIR (entry, ranges) {
        struct input_range stated = {str_format(arena, "%s", entry->key.text),
                                     .may_be_absent = true};
        struct value pair = tree_value(arena, &entry->value);
        if (!stated_range_of(&pair, &stated.range))
            project_refuse(c->file, entry->value.loc,
                           "the range of '%s' must be two numbers, [least, greatest]", stated.name);
        PUSH(arena, c->options->input_ranges, stated);
    }
}

static void take_root(void *context, struct project_file file, const struct tree *root)
{
    struct configuration *c = context;
    const hwgate_options *options = c->options;
    c->file = file;
    c->root = root;
    take_each(c, "passes", HWGATE_PASS, !options->passes);
    take_each(c, "profiles", HWGATE_PROFILE, !options->profiles);
    take_one(c, "folding", HWGATE_FOLDING, !options->folding_file);
    take_one(c, "part", HWGATE_PART, !options->target.part);
    take_one(c, "release", HWGATE_RELEASE, !options->target.release);
    take_one(c, "generated", HWGATE_GENERATED, !options->generated_folder);
    bool has_target = options->rate.cycles || options->rate.fps > 0;
    take_one(c, "target_cycles", HWGATE_TARGET_CYCLES, !has_target);
    take_one(c, "fps", HWGATE_FPS, !has_target);
    take_one(c, "clock_ns", HWGATE_CLOCK_NS, options->rate.clock_ns == 0);
    take_rtl(c);
    take_levels(c);
    take_input_ranges(c);
    take_each(c, "require", HWGATE_REQUIRE,
              !options->policy.required_checks && !options->policy.requires_all);
    take_each(c, "waivers", HWGATE_WAIVERS, !options->has_waiver_file);
}

/* Upward from the graph's folder, but not out of a repository. */
const char *configuration_find(struct arena *arena, const char *graph_path)
{
    bool is_stream = file_is_stream(graph_path);
    const char *start = path_resolved(arena, is_stream ? "." : path_folder(arena, graph_path));
    for (const char *folder = start;; folder = path_folder(arena, folder)) {
        const char *path = path_join(arena, folder, FILE_NAME);
        struct stat status;
        if (lstat(path, &status) == 0)
            return graph_path[0] == '/' ? path
                                        : path_relative(arena, path_resolved(arena, "."), path);
        if (access(path_join(arena, folder, ".git"), F_OK) == 0 || str_in_words(folder, ". /"))
            return NULL;
    }
}

void configuration_apply(hwgate_options *options, const char *path)
{
    static const struct project_format format = {"a configuration file", 1, keys};
    struct arena *arena = &options->arena;
    struct map macros = {.arena = arena};
    struct configuration c = {options, str_format(arena, "%s", path), .macros = &macros};
    options->configuration = c.path;
    inputs_note(&options->inputs, c.path);
    project_parse(arena, c.path, project_load(arena, c.path), &format, take_root, &c);
}

static void configure(void *context)
{
    const struct configuration *c = context;
    configuration_apply(c->options, c->path);
}

const char *hwgate_options_configure(hwgate_options *options, const char *path)
{
    options->finds_configuration = !path;
    struct configuration configuration = {options, path};
    return !path || guard_try(&options->guard, configure, &configuration) ? NULL
                                                                          : options->guard.message;
}
