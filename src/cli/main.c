#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static const struct command commands[] = {
    {"check", run_check, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_RTL | FLAGS_GATE, SOME_OPERANDS,
     "file", "[OPTION]... FILE...", "the gate: metadata, flow and RTL"},
    {"fix", run_fix, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_RTL | FLAGS_OUTPUT | FLAGS_IN_PLACE,
     ONE_OPERAND, "file", "FILE [-o X]", "repair it; with no -o or --in-place, print a diff"},
    {"fold", run_fold, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_OUTPUT | FLAGS_BUDGET, ONE_OPERAND,
     "model", "MODEL -o X.json", "choose FINN's PE and SIMD for a rate or a budget"},
    {"fifo", run_fifo, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_RTL, ONE_OPERAND, "file", "FILE",
     "throughput, the bottleneck and FIFO depths"},
    {"sim", run_sim, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_RTL | FLAGS_SIMULATION, ONE_OPERAND,
     "file", "FILE", "run your top level, or else stubs of the graph"},
    {"report", run_report, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_RTL | FLAGS_OUTPUT, ONE_OPERAND,
     "file", "FILE -o X", "check, and draw the result: .html, .svg or .dot"},
    {"convert", run_convert, FLAGS_FOLDING | FLAGS_OUTPUT, ONE_OPERAND, "file", "FILE -o X.yaml",
     "write any input as native YAML"},
    {"draft", run_draft, FLAGS_RTL | FLAGS_OUTPUT, NO_OPERANDS, NULL, "--top T -o X.yaml",
     "write a graph from an existing top level"},
    {"session", run_session, FLAGS_GRAPH | FLAGS_REPORTING | FLAGS_RTL, ONE_OPERAND, "file", "FILE",
     "edit and check again, on requests from a program"},
    {"rules", run_rules, FLAGS_MANUAL, NO_OPERANDS, NULL, "[--manual]",
     "list the rules, or print their manual"},
    {"explain", run_explain, FLAGS_COLOR, SOME_OPERANDS, "rule", "RULE...",
     "what a rule means, with an example"},
    {NULL},
};

static const char options_help[] =
    "\n"
    "Checks a dataflow graph before Verilog is emitted from it. FILE '-' is standard input.\n"
    "\n"
    "What to check:\n"
    "  --no-rtl           skip the cross-check; Verilator is not needed\n"
    "  --pass NAME        only the common, software or hardware (with common) pass; repeatable\n"
    "  --rtl PATH         your RTL: a file, or a folder searched recursively; repeatable\n"
    "  -f FILE, -F FILE   a list of RTL, as for Verilator; so too +incdir+ and +define+\n"
    "  --top FILE         a top level, by file or module name; with no graph, one is drafted\n"
    "  --input-range NAME=LOW,HIGH\n"
    "                     the real values of an input; repeatable\n"
    "  --no-measure       elaborate your RTL, but do not run it; --measure undoes 'no_measure'\n"
    "  --trace [NODE=]FILE.vcd\n"
    "                     write the waveform of a module's run, or of the top level's\n"
    "  --input [NODE=]FILE.npy, --expect [NODE=]FILE.npy\n"
    "                     for sim with --top, your frames and the results that they must give\n"
    "  --folding FILE     a FINN folding file to apply first\n"
    "  --release NAME     the release of FINN that will build it: 0.10, dev or plus\n"
    "  --part NAME        the FPGA that it is built for, such as xc7z020clg400-1\n"
    "  --generated DIR    the folder that FINN's generated code has moved to\n"
    "  --profile NAME     add an upstream's literal rules: mase-2023, onert, luci, glow, oxfuse\n"
    "  --target-cycles N  fail if a frame takes more cycles\n"
    "  --fps F            fail if fewer frames go through in a second; needs --clock-ns\n"
    "  --clock-ns T       the clock's period\n"
    "  --board NAME       for fold, the fastest within its usable share, such as of a ZCU104\n"
    "  --budget LIST      the same within lut=N,bram18=N,dsp=N,uram=N\n"
    "  --frames N         for sim, the frames to run (default: 3)\n"
    "  --config FILE      settings, which flags override (default: the hwgate.yaml nearest FILE)\n"
    "  --no-config        read no hwgate.yaml\n"
    "  --cross-check      undo its 'no_rtl'\n"
    "  --graph-path PATH  where a piped or temporary graph belongs, for hwgate.yaml and waivers\n"
    "\n"
    "What to report:\n"
    "  -Wno-RULE          turn a rule off; -WRULE turns it on again\n"
    "  -Werror[=RULE]     make all warnings, or a rule's findings, errors\n"
    "  -Wno-error[=RULE]  undo -Werror, or make a rule's errors warnings\n"
    "  --require CHECK    fail if it is left unchecked: shapes, lanes, ranges, schedule, rtl,\n"
    "                     wiring, depth, clocks, handshake, generated or all; takes a list\n"
    "  --waivers FILE     accept the findings listed there; repeatable\n"
    "  --write-waivers FILE\n"
    "                     add this run's findings to a waiver file, and narrow its entries\n"
    "\n"
    "Output:\n"
    "  --format FORMAT    text, json, sarif, junit or github\n"
    "  --verbose          in text, list what was not checked, and why\n"
    "  --in-place         for fix, replace the graph, or the folding file\n"
    "  --color WHEN       auto, always or never\n"
    "  --stamp FILE       an empty file that exists only after a pass\n"
    "  --depfile FILE     a make rule: the stamp, or --depfile-target NAME, needs all that was "
    "read\n"
    "  --help, --version\n"
    "\n"
    "Environment:\n"
    "  VERILATOR          the executable\n"
    "  HWGATE_CACHE       the cache folder; empty for none (default: ~/.cache/hwgate)\n"
    "  HWGATE_TIMEOUT     seconds allowed for one run of Verilator or dot (default: 600)\n"
    "  NO_COLOR           if not empty, no colour unless --color=always\n"
    "\n"
    "Exit status: 0 no errors, 1 the graph has errors, 2 it could not be checked.\n";

static void print_usage(FILE *stream)
{
    enum {
        SYNOPSIS_WIDTH = 25
    };
    for (const struct command *command = commands; command->name; command++)
        fprintf(stream, "%s hwgate %s %-*s %s\n", command == commands ? "Usage:" : "      ",
                command->name, SYNOPSIS_WIDTH - (int)strlen(command->name), command->synopsis,
                command->summary);
    fputs(options_help, stream);
}

static enum hwgate_status run_command(const struct command *command, char **arguments)
{
    struct command_line line;
    enum hwgate_status status = HWGATE_UNCHECKED;
    if (command_line_parse(&line, command, arguments)) {
        if (line.wants_help)
            print_usage(stdout);
        status = line.wants_help ? HWGATE_PASSED : command->run(&line);
    }
    command_line_free(&line);
    return status;
}

static enum hwgate_status run(const char *name, char **arguments)
{
    for (const struct command *command = commands; command->name; command++)
        if (strcmp(name, command->name) == 0)
            return run_command(command, arguments);

    if (strcmp(name, "--version") == 0) {
        printf("hwgate %s\n", hwgate_version());
    } else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 ||
               strcmp(name, "help") == 0) {
        print_usage(stdout);
    } else {
        complain("unknown command '%s'; see 'hwgate --help'", name);
        return HWGATE_UNCHECKED;
    }
    return HWGATE_PASSED;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return HWGATE_UNCHECKED;
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a file over the limit is an error, and is removed */
    signal(SIGCHLD, SIG_DFL); /* a parent may have ignored it, which loses exit statuses */
    enum hwgate_status status = run(argv[1], argv + 2);
    return flush_output() ? (int)status : HWGATE_UNCHECKED;
}
