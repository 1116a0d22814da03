/* The help, from the tables of commands and flags. The manual page is made from it too. */
#include "cli/flags.h"

#include <string.h>

enum {
    SYNOPSIS_WIDTH = 25,
    USAGE_WIDTH = 22
};

static const char environment[] =
    "\n"
    "Environment:\n"
    "  VERILATOR               the executable\n"
    "  HWGATE_CACHE            the cache folder; empty for none (default: ~/.cache/hwgate)\n"
    "  HWGATE_TIMEOUT          seconds allowed for one run of Verilator or dot (default: 600)\n"
    "  NO_COLOR                if not empty, no colour unless --color=always\n"
    "\n"
    "Exit status: 0 no errors, 1 the graph has errors, 2 it could not be checked.\n";

static void print_flag(FILE *stream, const struct flag *flag)
{
    const char *usage = flag->help.usage;
    if (strlen(usage) > USAGE_WIDTH) {
        fprintf(stream, "  %s\n", usage);
        usage = "";
    }
    for (const char *rest = flag->help.meaning; *rest; usage = "") {
        size_t size = strcspn(rest, "\n");
        fprintf(stream, "  %-*s  %.*s\n", USAGE_WIDTH, usage, (int)size, rest);
        rest += size + (rest[size] != '\0');
    }
}

/* With no command, those of all. */
static void print_flags(FILE *stream, const struct command *command)
{
    const char *heading = NULL;
    for (const struct flag *flag = flags; flag->name; flag++) {
        if (flag->heading)
            heading = flag->heading;
        if (!flag->help.usage || (command && !is_flag_of(command, flag)))
            continue;
        if (heading)
            fprintf(stream, "\n%s:\n", heading);
        heading = NULL;
        print_flag(stream, flag);
    }
}

void print_overview(FILE *stream, const struct command *commands, bool with_options)
{
    for (const struct command *command = commands; command->name; command++)
        fprintf(stream, "%s hwgate %s %-*s %s\n", command == commands ? "Usage:" : "      ",
                command->name, SYNOPSIS_WIDTH - (int)strlen(command->name), command->synopsis,
                command->summary);
    fputs("\nChecks a dataflow graph before Verilog is emitted from it.\n"
          "'hwgate COMMAND --help' gives a command's options and an example, 'hwgate help all'\n"
          "every option, and 'hwgate --version' the release.\n",
          stream);
    if (with_options)
        print_flags(stream, NULL);
    fputs(environment, stream);
}

void print_command_help(const struct command *command)
{
    printf("Usage: hwgate %s [OPTION]...%s%s\n\n%s", command->name, *command->synopsis ? " " : "",
           command->synopsis, command->description);
    bool has_several = strchr(command->examples, '\n') != strrchr(command->examples, '\n');
    printf("\nExample%s:\n%s", has_several ? "s" : "", command->examples);
    print_flags(stdout, command);
}
