#include "cli/cli.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: hwgate check [OPTION]... FILE...\n"
    "       hwgate fifo FILE      throughput, the bottleneck and FIFO depths\n"
    "       hwgate sim FILE       build the graph from stubs with Verilator, and run it\n"
    "       hwgate rules\n"
    "\n"
    "Checks a dataflow graph before Verilog is emitted from it. FILE '-' is standard input.\n"
    "\n"
    "  --no-rtl           skip the cross-check; Verilator is not needed\n"
    "  --pass NAME        only the common, software or hardware pass; repeatable\n"
    "  --rtl PATH         your RTL: a file, or a folder searched recursively; repeatable\n"
    "  -f FILE, -F FILE   a list of RTL, as for Verilator; so too +incdir+ and +define+\n"
    "  --top FILE         a generated top level to hold against the graph\n"
    "  --folding FILE     a FINN folding file to apply first\n"
    "  --profile NAME     add an upstream's literal rules: mase-2023\n"
    "  --format FORMAT    text or json\n"
    "  --frames N         for sim, the frames to run (default: 3)\n"
    "  --help, --version\n"
    "\n"
    "Environment:\n"
    "  VERILATOR          the executable\n"
    "  HWGATE_CACHE       the cache folder; empty for none (default: ~/.cache/hwgate)\n"
    "  HWGATE_TIMEOUT     seconds allowed for one run of Verilator (default: 600)\n"
    "\n"
    "Exit status: 0 no errors, 1 the graph has errors, 2 it could not be checked.\n";

static volatile sig_atomic_t caught_signal;

bool complain(const char *format, ...)
{
    char *message;
    va_list args;
    va_start(args, format);
    if (vasprintf(&message, format, args) < 0)
        message = NULL;
    va_end(args);
    char *printable = message ? hwgate_printable(message) : NULL;
    fprintf(stderr, "hwgate: %s\n", printable ? printable : "out of memory");
    free(printable);
    free(message);
    return false;
}

static void note_signal(int number)
{
    caught_signal = number;
}

/* Verilator and its temporary folder must go before the program does. */
static void handle_interrupts(void (*handler)(int))
{
    static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < sizeof interrupts / sizeof *interrupts; i++) {
        struct sigaction action = {.sa_handler = handler}, old;
        if (sigaction(interrupts[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(interrupts[i], &action, NULL);
    }
}

static enum hwgate_status print_results(hwgate_result **results, size_t count,
                                        enum hwgate_format format)
{
    enum hwgate_status worst = HWGATE_PASSED;
    char *output = hwgate_render((const hwgate_result *const *)results, count, format);
    if (output) {
        fputs(output, stdout);
        fflush(stdout);
    } else {
        complain("out of memory");
        worst = HWGATE_UNCHECKED;
    }
    free(output);
    for (size_t i = 0; i < count; i++) {
        if (hwgate_result_trouble(results[i]))
            complain("%s", hwgate_result_trouble(results[i]));
        if (hwgate_result_status(results[i]) > worst)
            worst = hwgate_result_status(results[i]);
    }
    return worst;
}

static enum hwgate_status check_files(const struct command_line *line)
{
    hwgate_result **results =
        line->file_count ? calloc(line->file_count, sizeof(hwgate_result *)) : NULL;
    if (!results) {
        complain(line->file_count ? "%s: out of memory" : "%s needs a file; see 'hwgate --help'",
                 line->command);
        return HWGATE_UNCHECKED;
    }
    hwgate_options_cancel_on(line->options, &caught_signal);
    handle_interrupts(note_signal);
    for (size_t i = 0; i < line->file_count && !caught_signal; i++)
        results[i] = hwgate_check_file(line->files[i], line->options);
    handle_interrupts(SIG_DFL);
    if (caught_signal)
        raise(caught_signal);

    enum hwgate_status status = print_results(results, line->file_count, line->format);
    for (size_t i = 0; i < line->file_count; i++)
        hwgate_result_free(results[i]);
    free(results);
    return status;
}

static enum hwgate_status run_check(int argc, char **argv)
{
    struct command_line line;
    enum hwgate_status status = HWGATE_UNCHECKED;
    if (command_line_parse(&line, argc, argv)) {
        if (line.wants_help)
            fputs(usage, stdout);
        status = line.wants_help ? HWGATE_PASSED : check_files(&line);
    }
    command_line_free(&line);
    return status;
}

static void list_rules(void)
{
    static const char *const severities[] = {"note", "warning", "error"};
    for (size_t i = 0; i < hwgate_rule_count(); i++)
        printf("%-24s %-8s %s\n", hwgate_rule_name(i), severities[hwgate_rule_severity(i)],
               hwgate_rule_summary(i));
}

static enum hwgate_status run(int argc, char **argv)
{
    const char *command = argc > 1 ? argv[1] : "";
    if (strcmp(command, "check") == 0 || strcmp(command, "fifo") == 0 ||
        strcmp(command, "sim") == 0)
        return run_check(argc - 1, argv + 1);

    if (strcmp(command, "rules") == 0) {
        if (argc > 2) {
            complain("rules takes no arguments, but was given '%s'", argv[2]);
            return HWGATE_UNCHECKED;
        }
        list_rules();
    } else if (strcmp(command, "--version") == 0) {
        printf("hwgate %s\n", hwgate_version());
    } else if (strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0 ||
               strcmp(command, "help") == 0) {
        fputs(usage, stdout);
    } else {
        if (argc > 1)
            complain("unknown command '%s'; see 'hwgate --help'", command);
        else
            fputs(usage, stderr);
        return HWGATE_UNCHECKED;
    }
    return HWGATE_PASSED;
}

int main(int argc, char **argv)
{
    enum hwgate_status status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the output: %s", strerror(errno));
        return HWGATE_UNCHECKED;
    }
    return (int)status;
}
