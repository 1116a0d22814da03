#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct flag {
    const char *name;
    enum hwgate_option option;
    bool needs_verilator;
} flags[] = {
    {"--pass", HWGATE_PASS, false},
    {"--profile", HWGATE_PROFILE, false},
    {"--rtl", HWGATE_RTL, true},
    {"-f", HWGATE_RTL_LIST, true},
    {"-F", HWGATE_RTL_LIST_RELATIVE, true},
    {"--top", HWGATE_TOP, true},
    {"--folding", HWGATE_FOLDING, false},
};

struct parser {
    struct command_line *line;
    char **next, **end;
    bool skips_rtl;
    const char *verilator_flag;
};

static bool set(struct command_line *line, const char *source, enum hwgate_option option,
                const char *value)
{
    const char *refusal = hwgate_options_set(line->options, option, value);
    return !refusal || complain("%s: %s", source, refusal);
}

static bool set_from_environment(struct command_line *line, const char *variable,
                                 enum hwgate_option option)
{
    const char *value = getenv(variable);
    return !value || !*value || set(line, variable, option, value);
}

static bool set_default_cache(struct command_line *line)
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool has_caches = caches && *caches;
    char *folder;
    if (getenv("HWGATE_CACHE") || (!has_caches && (!home || !*home)))
        return true;
    if (asprintf(&folder, "%s%s/hwgate", has_caches ? caches : home, has_caches ? "" : "/.cache") <
        0)
        return complain("out of memory");
    bool accepted = set(line, "the cache folder", HWGATE_CACHE_FOLDER, folder);
    free(folder);
    return accepted;
}

/* Matches "--name VALUE" and "--name=VALUE". *value is NULL if it is missing. */
static bool match(struct parser *parser, const char *argument, const char *name, const char **value)
{
    size_t size = strlen(name);
    if (strncmp(argument, name, size) != 0 || (argument[size] && argument[size] != '='))
        return false;
    *value = argument[size]               ? argument + size + 1
             : parser->next < parser->end ? *parser->next++
                                          : NULL;
    return true;
}

static bool set_format(struct command_line *line, const char *name)
{
    if (strcmp(name, "text") == 0)
        line->format = HWGATE_FORMAT_TEXT;
    else if (strcmp(name, "json") == 0)
        line->format = HWGATE_FORMAT_JSON;
    else
        return complain("--format: unknown format '%s'; use text or json", name);
    return true;
}

/* +incdir+a+b */
static bool set_each(struct command_line *line, char *argument, enum hwgate_option option)
{
    char *rest;
    const char *name = strtok_r(argument, "+", &rest);
    for (const char *item; (item = strtok_r(NULL, "+", &rest));)
        if (!set(line, name, option, item))
            return false;
    return true;
}

static bool set_frames(struct command_line *line, const char *text)
{
    enum {
        MOST_FRAMES = 1000000
    };
    char *end = NULL;
    long frames = text ? strtol(text, &end, 10) : 0;
    if (frames < 2 || frames > MOST_FRAMES || *end)
        return complain("--frames needs a number from 2 to %d", MOST_FRAMES);
    hwgate_options_frames(line->options, (uint32_t)frames);
    return true;
}

static bool parse_option(struct parser *parser, char *argument)
{
    struct command_line *line = parser->line;
    const char *value;
    for (const struct flag *flag = flags; flag < flags + sizeof flags / sizeof *flags; flag++) {
        if (!match(parser, argument, flag->name, &value))
            continue;
        if (flag->needs_verilator)
            parser->verilator_flag = flag->name;
        return value ? set(line, flag->name, flag->option, value)
                     : complain("%s needs a value", flag->name);
    }
    if (match(parser, argument, "--format", &value))
        return value ? set_format(line, value) : complain("--format needs a value");
    if (line->flow_tasks == HWGATE_SIMULATE && match(parser, argument, "--frames", &value))
        return set_frames(line, value);
    if (strncmp(argument, "+incdir+", strlen("+incdir+")) == 0)
        return set_each(line, argument, HWGATE_RTL_INCLUDE_FOLDER);
    if (strncmp(argument, "+define+", strlen("+define+")) == 0)
        return set_each(line, argument, HWGATE_RTL_DEFINE);
    if (argument[0] == '-' && (argument[1] == 'I' || argument[1] == 'D'))
        return set(line, argument,
                   argument[1] == 'I' ? HWGATE_RTL_INCLUDE_FOLDER : HWGATE_RTL_DEFINE,
                   argument + 2);

    if (strcmp(argument, "--no-rtl") == 0)
        parser->skips_rtl = true;
    else if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0)
        line->wants_help = true;
    else
        return complain("unknown option '%s'; see 'hwgate --help'", argument);
    return true;
}

/* fifo and sim take one file, and leave the cross-check to check. */
static bool settle_flow_command(const struct parser *parser)
{
    struct command_line *line = parser->line;
    if (parser->verilator_flag)
        return complain("%s is an option of check, not of %s", parser->verilator_flag,
                        line->command);
    if (line->file_count > 1)
        return complain("%s takes one file, but was given %zu", line->command, line->file_count);
    hwgate_options_flow(line->options, line->flow_tasks);
    hwgate_options_cross_check(line->options, false);
    return true;
}

bool command_line_parse(struct command_line *line, int argc, char **argv)
{
    *line = (struct command_line){.command = argv[0],
                                  .flow_tasks = strcmp(argv[0], "fifo") == 0  ? HWGATE_SIZE_FIFOS
                                                : strcmp(argv[0], "sim") == 0 ? HWGATE_SIMULATE
                                                                              : 0,
                                  .options = hwgate_options_new(),
                                  .files = calloc((size_t)argc + 1, sizeof(char *))};
    if (!line->options || !line->files)
        return complain("out of memory");
    if (!set_default_cache(line) ||
        !set_from_environment(line, "HWGATE_CACHE", HWGATE_CACHE_FOLDER) ||
        !set_from_environment(line, "VERILATOR", HWGATE_VERILATOR) ||
        !set_from_environment(line, "HWGATE_TIMEOUT", HWGATE_VERILATOR_SECONDS))
        return false;

    struct parser parser = {.line = line, .next = argv + 1, .end = argv + argc};
    for (bool only_files = false; parser.next < parser.end;) {
        char *argument = *parser.next++;
        if (only_files || (argument[0] != '-' && argument[0] != '+') || !argument[1])
            line->files[line->file_count++] = argument;
        else if (strcmp(argument, "--") == 0)
            only_files = true;
        else if (!parse_option(&parser, argument))
            return false;
    }
    if (line->flow_tasks)
        return settle_flow_command(&parser);
    if (parser.skips_rtl && parser.verilator_flag)
        return complain("%s needs the cross-check, which --no-rtl turns off",
                        parser.verilator_flag);
    hwgate_options_cross_check(line->options, !parser.skips_rtl);
    return true;
}

void command_line_free(struct command_line *line)
{
    hwgate_options_free(line->options);
    free((void *)line->files);
}
