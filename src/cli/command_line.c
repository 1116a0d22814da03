/* Reads the environment and the arguments. */
#include "cli/flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool set_from_environment(struct command_line *line, const char *variable,
                                 enum hwgate_option option)
{
    const char *value = getenv(variable);
    return !value || !*value || set_option(line, variable, option, value);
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
    bool accepted = set_option(line, "the cache folder", HWGATE_CACHE_FOLDER, folder);
    free(folder);
    return accepted;
}

static bool read_environment(struct command_line *line)
{
    return set_default_cache(line) &&
           set_from_environment(line, "HWGATE_CACHE", HWGATE_CACHE_FOLDER) &&
           set_from_environment(line, "VERILATOR", HWGATE_VERILATOR) &&
           set_from_environment(line, "HWGATE_TIMEOUT", HWGATE_VERILATOR_SECONDS);
}

static bool spells(const char *argument, const struct flag *flag)
{
    size_t size = strlen(flag->name);
    return strncmp(argument, flag->name, size) == 0 &&
           (!argument[size] || flag->form == FLAG_PREFIX ||
            (flag->form == FLAG_WITH_VALUE && argument[size] == '='));
}

/* Moves *next past the value, if that is an argument of its own. */
static bool parse_flag(struct parser *parser, char *argument, char ***next)
{
    const struct command *command = parser->line->command;
    const struct flag *flag = flags;
    while (flag->name && !spells(argument, flag))
        flag++;
    if (!flag->name)
        return complain("unknown option '%s'; see 'hwgate %s --help'", argument, command->name);

    char *value = argument + strlen(flag->name);
    if (flag->form == FLAG_WITH_VALUE) {
        if (!*value && !**next)
            return complain("%s needs a value", flag->name);
        value = *value ? value + 1 : *(*next)++;
    }
    if (!is_flag_of(command, flag))
        return complain("%s is not an option of %s", flag->name, command->name);
    parser->flag = flag;
    return flag->take(parser, value);
}

static bool has_right_operands(const struct command_line *line)
{
    const struct command *command = line->command;
    if (command->operands == NO_OPERANDS)
        return !line->operand_count || complain("%s takes no arguments, but was given '%s'",
                                                command->name, line->operands[0]);
    if (!line->operand_count && !(line->top && command->takes_top_alone))
        return complain("%s needs a %s; see 'hwgate %s --help'", command->name, command->operand,
                        command->name);
    if (command->operands == ONE_OPERAND && line->operand_count > 1)
        return complain("%s takes one %s, but was given %zu", command->name, command->operand,
                        line->operand_count);
    return true;
}

static bool is_read_from(const char *input, const struct stat *file)
{
    struct stat status;
    return input &&
           (strcmp(input, "-") == 0 ? fstat(STDIN_FILENO, &status) : stat(input, &status)) == 0 &&
           status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

/* Under any name, and through standard input too. */
static bool spares_inputs(const struct command_line *line, const char *output)
{
    struct stat file;
    if (!output || strcmp(output, "-") == 0 || stat(output, &file) != 0 || !S_ISREG(file.st_mode))
        return true;
    bool is_input = is_read_from(line->folding, &file) || is_read_from(line->top, &file);
    for (size_t i = 0; i < line->operand_count; i++)
        is_input |= is_read_from(line->operands[i], &file);
    return !is_input || complain("%s: is an input of the command; write to another file", output);
}

static bool settle_options(const struct parser *parser)
{
    const struct command_line *line = parser->line;
    if (parser->skips_rtl && parser->verilator_flag)
        return complain("%s needs the cross-check, which --no-rtl turns off",
                        parser->verilator_flag);
    if (parser->skips_rtl || !(line->command->flags & FLAGS_RTL))
        hwgate_options_cross_check(line->options, false);
    if (line->depfile && !line->stamp && !line->depfile_target)
        return complain("--depfile needs --stamp or --depfile-target, to name in its rule");
    if (line->depfile_target && !line->depfile)
        return complain("--depfile-target needs --depfile");
    if (!spares_inputs(line, line->output) || !spares_inputs(line, line->depfile))
        return false;
    if (parser->has_graph_path && line->operand_count > 1)
        return complain("--graph-path is for one graph, but %zu were given", line->operand_count);
    if (parser->skips_configuration && parser->configuration)
        return complain("--config and --no-config cannot both be given");
    if (parser->skips_configuration || !(line->command->flags & FLAGS_RULES))
        return true;
    const char *refusal = hwgate_options_configure(line->options, parser->configuration);
    return !refusal || complain("%s", refusal);
}

/* However the run ends from here on, the stamp of an earlier pass must not speak for it. */
static bool remove_stamp(const struct command_line *line)
{
    char *trouble;
    return !line->stamp || line->wants_help || hwgate_remove_stamp(line->stamp, &trouble) ||
           complain_of(trouble);
}

bool command_line_parse(struct command_line *line, const struct command *command, char **arguments)
{
    size_t count = 0;
    while (arguments[count])
        count++;
    *line = (struct command_line){.command = command,
                                  .options = hwgate_options_new(),
                                  .operands = calloc(count + 1, sizeof(char *))};
    if (!line->options || !line->operands)
        return complain("out of memory");

    struct parser parser = {.line = line};
    bool is_sound = read_environment(line), only_operands = false;
    for (char **next = arguments; *next;) {
        char *argument = *next++;
        if (only_operands || (argument[0] != '-' && argument[0] != '+') || !argument[1])
            line->operands[line->operand_count++] = argument;
        else if (strcmp(argument, "--") == 0)
            only_operands = true;
        else
            is_sound &= parse_flag(&parser, argument, &next);
    }
    is_sound &= remove_stamp(line);
    return is_sound && (line->wants_help || (has_right_operands(line) && settle_options(&parser)));
}

void command_line_free(struct command_line *line)
{
    hwgate_options_free(line->options);
    free((void *)line->operands);
}
