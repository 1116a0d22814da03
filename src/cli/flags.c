#include "cli/flags.h"

#include <stdlib.h>
#include <string.h>

bool set_option(struct command_line *line, const char *source, enum hwgate_option option,
                const char *value)
{
    const char *refusal = hwgate_options_set(line->options, option, value);
    return !refusal || complain("%s: %s", source, refusal);
}

static bool take_option(struct parser *parser, char *value)
{
    return set_option(parser->line, parser->flag->name, parser->flag->option, value);
}

static bool take_rtl(struct parser *parser, char *value)
{
    parser->verilator_flag = parser->flag->name;
    return take_option(parser, value);
}

static bool take_top(struct parser *parser, char *path)
{
    parser->line->top = path;
    return take_rtl(parser, path);
}

static bool take_folding(struct parser *parser, char *path)
{
    parser->line->folding = path;
    return take_option(parser, path);
}

static bool take_graph_path(struct parser *parser, char *path)
{
    parser->has_graph_path = true;
    return take_option(parser, path);
}

/* +incdir+a+b */
static bool take_each(struct parser *parser, char *values)
{
    char *rest;
    for (char *item = strtok_r(values, "+", &rest); item; item = strtok_r(NULL, "+", &rest))
        if (!take_option(parser, item))
            return false;
    return true;
}

static bool take_no_rtl(struct parser *parser, char *value)
{
    (void)value;
    parser->skips_rtl = true;
    return true;
}

static bool take_help(struct parser *parser, char *value)
{
    (void)value;
    parser->line->wants_help = true;
    return true;
}

static bool take_verbose(struct parser *parser, char *value)
{
    (void)value;
    parser->line->is_verbose = true;
    return true;
}

static bool take_in_place(struct parser *parser, char *value)
{
    (void)value;
    parser->line->in_place = true;
    return true;
}

static bool take_manual(struct parser *parser, char *value)
{
    (void)value;
    parser->line->wants_manual = true;
    return true;
}

/* -1 if it is not there. */
static int position_of(const char *name, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return -1;
}

static bool take_format(struct parser *parser, char *name)
{
    static const char *const names[] = {
        [HWGATE_FORMAT_TEXT] = "text",     [HWGATE_FORMAT_JSON] = "json",
        [HWGATE_FORMAT_SARIF] = "sarif",   [HWGATE_FORMAT_JUNIT] = "junit",
        [HWGATE_FORMAT_GITHUB] = "github", NULL};
    int format = position_of(name, names);
    if (format < 0)
        return complain("--format: unknown format '%s'; use text, json, sarif, junit or github",
                        name);
    parser->line->format = (enum hwgate_format)format;
    return true;
}

static bool take_color(struct parser *parser, char *name)
{
    static const char *const names[] = {
        [COLOR_AUTO] = "auto", [COLOR_ALWAYS] = "always", [COLOR_NEVER] = "never", NULL};
    int choice = position_of(name, names);
    if (choice < 0)
        return complain("--color: unknown choice '%s'; use auto, always or never", name);
    parser->line->color = (enum color_choice)choice;
    return true;
}

static bool take_frames(struct parser *parser, char *text)
{
    enum {
        MOST_FRAMES = 1000000
    };
    char *end;
    long frames = strtol(text, &end, 10);
    if (frames < 2 || frames > MOST_FRAMES || *end)
        return complain("--frames needs a number from 2 to %d", MOST_FRAMES);
    hwgate_options_frames(parser->line->options, (uint32_t)frames);
    return true;
}

static bool take_path(const struct parser *parser, const char **kept, const char *path)
{
    *kept = *path ? path : NULL;
    return *path || complain("%s: the value is empty", parser->flag->name);
}

static bool take_output(struct parser *parser, char *path)
{
    return take_path(parser, &parser->line->output, path);
}

static bool take_new_waivers(struct parser *parser, char *path)
{
    hwgate_options_keep_going(parser->line->options, true);
    return take_path(parser, &parser->line->new_waivers, path);
}

static bool take_stamp(struct parser *parser, char *path)
{
    return take_path(parser, &parser->line->stamp, path);
}

static bool take_depfile(struct parser *parser, char *path)
{
    return take_path(parser, &parser->line->depfile, path);
}

static bool take_depfile_target(struct parser *parser, char *path)
{
    return take_path(parser, &parser->line->depfile_target, path);
}

static bool take_configuration(struct parser *parser, char *path)
{
    return take_path(parser, &parser->configuration, path);
}

static bool take_no_configuration(struct parser *parser, char *value)
{
    (void)value;
    parser->skips_configuration = true;
    return true;
}

static bool take_cross_check(struct parser *parser, char *value)
{
    (void)value;
    parser->verilator_flag = parser->flag->name;
    hwgate_options_cross_check(parser->line->options, true);
    return true;
}

static bool take_measuring(struct parser *parser, char *value)
{
    (void)value;
    hwgate_options_measure(parser->line->options, parser->flag->level != HWGATE_LEVEL_OFF);
    return true;
}

static bool take_strictness(struct parser *parser, char *value)
{
    (void)value;
    hwgate_options_warnings_as_errors(parser->line->options,
                                      parser->flag->level == HWGATE_LEVEL_ERROR);
    return true;
}

static bool take_rule(struct parser *parser, char *rule)
{
    const char *refusal = hwgate_options_rule(parser->line->options, rule, parser->flag->level);
    return !refusal || complain("%s%s: %s", parser->flag->name, rule, refusal);
}

const struct flag flags[] = {
    {"--help", FLAG_ALONE, 0, take_help},
    {"-h", FLAG_ALONE, 0, take_help},

    {"--no-rtl", FLAG_ALONE, FLAGS_RULES, take_no_rtl},
    {"--pass", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_PASS},
    {"--input-range", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_INPUT_RANGE},
    {"--profile", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_PROFILE},
    {"--folding", FLAG_WITH_VALUE, FLAGS_FOLDING, take_folding, HWGATE_FOLDING},
    {"--release", FLAG_WITH_VALUE, FLAGS_FOLDING, take_option, HWGATE_RELEASE},
    {"--part", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_PART},
    {"--generated", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_GENERATED},
    {"--target-cycles", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_TARGET_CYCLES},
    {"--fps", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_FPS},
    {"--clock-ns", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_CLOCK_NS},
    {"--config", FLAG_WITH_VALUE, FLAGS_RULES, take_configuration},
    {"--graph-path", FLAG_WITH_VALUE, FLAGS_RULES, take_graph_path, HWGATE_GRAPH_PATH},
    {"--no-config", FLAG_ALONE, FLAGS_RULES, take_no_configuration},

    {"--cross-check", FLAG_ALONE, FLAGS_RTL, take_cross_check},
    {"--measure", FLAG_ALONE, FLAGS_RTL, take_measuring},
    {"--no-measure", FLAG_ALONE, FLAGS_RTL, take_measuring, .level = HWGATE_LEVEL_OFF},
    {"--trace", FLAG_WITH_VALUE, FLAGS_RTL, take_option, HWGATE_TRACE},
    {"--rtl", FLAG_WITH_VALUE, FLAGS_RTL, take_rtl, HWGATE_RTL},
    {"-f", FLAG_WITH_VALUE, FLAGS_RTL, take_rtl, HWGATE_RTL_LIST},
    {"-F", FLAG_WITH_VALUE, FLAGS_RTL, take_rtl, HWGATE_RTL_LIST_RELATIVE},
    {"--top", FLAG_WITH_VALUE, FLAGS_RTL, take_top, HWGATE_TOP},
    {"+incdir+", FLAG_PREFIX, FLAGS_RTL, take_each, HWGATE_RTL_INCLUDE_FOLDER},
    {"+define+", FLAG_PREFIX, FLAGS_RTL, take_each, HWGATE_RTL_DEFINE},
    {"-I", FLAG_PREFIX, FLAGS_RTL, take_option, HWGATE_RTL_INCLUDE_FOLDER},
    {"-D", FLAG_PREFIX, FLAGS_RTL, take_option, HWGATE_RTL_DEFINE},

    {"--format", FLAG_WITH_VALUE, FLAGS_REPORTING, take_format},
    {"--color", FLAG_WITH_VALUE, FLAGS_COLOR, take_color},
    {"--verbose", FLAG_ALONE, FLAGS_REPORTING, take_verbose},
    {"--require", FLAG_WITH_VALUE, FLAGS_REPORTING, take_option, HWGATE_REQUIRE},
    {"--waivers", FLAG_WITH_VALUE, FLAGS_REPORTING, take_option, HWGATE_WAIVERS},
    {"-Werror", FLAG_ALONE, FLAGS_REPORTING, take_strictness, .level = HWGATE_LEVEL_ERROR},
    {"-Wno-error", FLAG_ALONE, FLAGS_REPORTING, take_strictness, .level = HWGATE_LEVEL_WARNING},
    {"-Werror=", FLAG_PREFIX, FLAGS_REPORTING, take_rule, .level = HWGATE_LEVEL_ERROR},
    {"-Wno-error=", FLAG_PREFIX, FLAGS_REPORTING, take_rule, .level = HWGATE_LEVEL_WARNING},
    {"-Wno-", FLAG_PREFIX, FLAGS_REPORTING, take_rule, .level = HWGATE_LEVEL_OFF},
    {"-W", FLAG_PREFIX, FLAGS_REPORTING, take_rule, .level = HWGATE_LEVEL_DEFAULT},

    {"--write-waivers", FLAG_WITH_VALUE, FLAGS_GATE, take_new_waivers},
    {"--stamp", FLAG_WITH_VALUE, FLAGS_GATE, take_stamp},
    {"--depfile", FLAG_WITH_VALUE, FLAGS_GATE, take_depfile},
    {"--depfile-target", FLAG_WITH_VALUE, FLAGS_GATE, take_depfile_target},

    {"--frames", FLAG_WITH_VALUE, FLAGS_SIMULATION, take_frames},
    {"--in-place", FLAG_ALONE, FLAGS_IN_PLACE, take_in_place},
    {"--board", FLAG_WITH_VALUE, FLAGS_BUDGET, take_option, HWGATE_BOARD},
    {"--budget", FLAG_WITH_VALUE, FLAGS_BUDGET, take_option, HWGATE_BUDGET},
    {"--input", FLAG_WITH_VALUE, FLAGS_SIMULATION, take_option, HWGATE_INPUT_FRAMES},
    {"--expect", FLAG_WITH_VALUE, FLAGS_SIMULATION, take_option, HWGATE_EXPECTED_FRAMES},
    {"--manual", FLAG_ALONE, FLAGS_MANUAL, take_manual},
    {"-o", FLAG_WITH_VALUE, FLAGS_OUTPUT, take_output},
    {NULL},
};
