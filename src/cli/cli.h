/* The program: a thin client of the public API. */
#ifndef HWGATE_CLI_CLI_H
#define HWGATE_CLI_CLI_H

#include "hwgate/flow.h"

struct command_line {
    const char *command;
    unsigned flow_tasks; /* of a command that does nothing else; 0 for check */
    hwgate_options *options;
    enum hwgate_format format;
    const char **files;
    size_t file_count;
    bool wants_help;
};

/* Reads the environment, and then the subcommand and its arguments. Returns false after saying
 * what is wrong. Either way the command line must be freed. */
bool command_line_parse(struct command_line *line, int argc, char **argv);
void command_line_free(struct command_line *line);

/* Prints on standard error, with control characters escaped. Returns false. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
