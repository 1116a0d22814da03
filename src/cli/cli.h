/* The program: a thin client of the public API. A subcommand is a file, and a row in main.c. */
#ifndef HWGATE_CLI_CLI_H
#define HWGATE_CLI_CLI_H

#include <stdio.h>
#include <time.h>

#include "hwgate/flow.h"

/* The groups of flags that a subcommand may take. */
enum {
    FLAGS_RULES = 1 << 0,     /* which of them to run */
    FLAGS_REPORTING = 1 << 1, /* which findings to show, and how */
    FLAGS_RTL = 1 << 2,
    FLAGS_GATE = 1 << 3, /* the files that a check leaves for a build */
    FLAGS_SIMULATION = 1 << 4,
    FLAGS_OUTPUT = 1 << 5, /* -o */
    FLAGS_FOLDING = 1 << 6,
    FLAGS_COLOR = 1 << 7,
    FLAGS_MANUAL = 1 << 8,
    FLAGS_IN_PLACE = 1 << 12,
    FLAGS_BUDGET = 1 << 13,
    FLAGS_FINDINGS = FLAGS_REPORTING | FLAGS_COLOR,
    FLAGS_GRAPH = FLAGS_RULES | FLAGS_FOLDING
};

enum operands {
    NO_OPERANDS,
    ONE_OPERAND,
    SOME_OPERANDS
};

struct command_line;

struct command {
    const char *name;
    enum hwgate_status (*run)(const struct command_line *line);
    unsigned flags;
    enum operands operands;
    const char *operand; /* what one is */
    const char *synopsis, *summary;
    const char *description, *examples; /* whole lines */
    bool takes_top_alone;               /* with no operand, it drafts a graph from --top */
};

enum color_choice {
    COLOR_AUTO,
    COLOR_ALWAYS,
    COLOR_NEVER
};

struct command_line {
    const struct command *command;
    hwgate_options *options; /* the cross-check is off unless the command takes FLAGS_RTL */
    enum hwgate_format format;
    enum color_choice color;
    const char *output, *top, *folding, *new_waivers, *stamp, *depfile, *depfile_target;
    const char **operands;
    size_t operand_count;
    bool wants_help, wants_manual, is_verbose, in_place;
};

/* command_line.c */

/* Reads the environment, and the arguments that follow the subcommand. Returns false after saying
 * what is wrong. Either way the command line must be freed. */
bool command_line_parse(struct command_line *line, const struct command *command, char **arguments);
void command_line_free(struct command_line *line);

/* The subcommands */

enum hwgate_status run_check(const struct command_line *line);
enum hwgate_status run_fifo(const struct command_line *line);
enum hwgate_status run_sim(const struct command_line *line);
enum hwgate_status run_report(const struct command_line *line);
enum hwgate_status run_convert(const struct command_line *line);
enum hwgate_status run_draft(const struct command_line *line);
enum hwgate_status run_fix(const struct command_line *line);
enum hwgate_status run_fold(const struct command_line *line);
enum hwgate_status run_session(const struct command_line *line);
enum hwgate_status run_rules(const struct command_line *line);
enum hwgate_status run_explain(const struct command_line *line);

/* checking.c */

enum hwgate_format format_for(const struct command_line *line);

struct checked {
    const hwgate_result *const *results; /* one for each operand */
    size_t count;
    enum hwgate_status status; /* the worst of them */
};

/* Checks the operands and prints the findings. Then `finish`, if it is not NULL and the findings
 * got out, does the rest and gives the exit status. An interrupt waits for it. */
enum hwgate_status check_and_print(const struct command_line *line,
                                   enum hwgate_status (*finish)(const struct command_line *line,
                                                                const struct checked *checked));

/* help.c */

/* `commands` ends with a NULL name. */
void print_overview(FILE *stream, const struct command *commands, bool with_options);
void print_command_help(const struct command *command);

/* interrupts.c */

void cancel_on_interrupt(hwgate_options *options);
bool was_interrupted(void);

/* Between these an interrupt is only noted, so that child processes and temporary files go before
 * the program does. */
void hold_interrupts(void);
void release_interrupts(void);

/* progress.c */

struct progress_line {
    struct timespec start;
    long seconds_shown;
};

/* Between the two, checks with these options show their progress, if there is a terminal. */
void progress_begin(struct progress_line *progress, hwgate_options *options);
void progress_end(const struct progress_line *progress, hwgate_options *options);

/* terminal.c */

/* Prints on standard error, with control characters escaped. Returns false. */
bool complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Prints and frees what an API call gave as its trouble. Returns false. */
bool complain_of(char *trouble);

/* Prints and frees what an API call rendered. Returns false if it did not all get out. */
bool print_rendered(char *text);

/* A program that asked for JSON gets a document even if the command stopped before a check. */
void print_refusal(const struct command_line *line);

/* Says what went wrong, the first time that standard output has failed. */
bool flush_output(void);

bool takes_escapes(int descriptor);
bool wants_color(enum color_choice choice);

#endif
