#include "cli/cli.h"

#include <stdio.h>
#include <string.h>

static const struct command commands[] = {
    {"check", run_check, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_RTL | FLAGS_GATE, SOME_OPERANDS,
     "file", "FILE...", "check a graph, its RTL and its top level",
     .description =
         "Checks each FILE: a graph in YAML or JSON, an ONNX, TFLite or Circle model, or a saved\n"
         "hls4ml model. '-' is standard input. RTL that is given is elaborated and run.\n"
         "With --top and no FILE, it checks the wiring of the top level alone.\n",
     .examples = "  hwgate check graph.yaml --rtl rtl --top top.sv\n"
                 "  hwgate check --rtl rtl --top top.sv\n"
                 "  hwgate check model.onnx --folding folding.json\n",
     .takes_top_alone = true},
    {"fix", run_fix, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_RTL | FLAGS_OUTPUT | FLAGS_IN_PLACE,
     ONE_OPERAND, "file", "FILE [-o X]", "repair it; with no -o or --in-place, print a diff",
     .description =
         "Makes the smallest change that it can find after which the graph passes. For a FINN\n"
         "model it changes the folding file. With no -o or --in-place it only prints a diff.\n",
     .examples = "  hwgate fix graph.yaml\n"
                 "  hwgate fix model.onnx --folding folding.json --in-place\n"},
    {"fold", run_fold, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_OUTPUT | FLAGS_BUDGET, ONE_OPERAND,
     "model", "MODEL -o X.json", "choose FINN's PE and SIMD for a rate or a budget",
     .description =
         "Writes a FINN folding file, with FIFO depths: the cheapest that reaches a rate, or the\n"
         "fastest that fits a board or a budget.\n",
     .examples = "  hwgate fold model.onnx --fps 10000 --clock-ns 5 -o folding.json\n"
                 "  hwgate fold model.onnx --board ZCU104 -o folding.json\n"},
    {"fifo", run_fifo, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_RTL, ONE_OPERAND, "file", "FILE",
     "throughput, the bottleneck and FIFO depths",
     .description =
         "Prints the cycles per frame, the slowest node, and the depths that the FIFOs need so as\n"
         "not to hang and to run at the full rate. With --rtl, your modules are measured first.\n",
     .examples = "  hwgate fifo graph.yaml --rtl rtl\n", .takes_top_alone = true},
    {"sim", run_sim, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_RTL | FLAGS_SIMULATION, ONE_OPERAND,
     "file", "FILE", "run your top level, or else stubs of the graph",
     .description =
         "Simulates the design with Verilator, and prints its cycles per frame and each FIFO's\n"
         "peak. With no --top, each node is a stand-in that follows the node's schedule.\n",
     .examples = "  hwgate sim graph.yaml --frames 10\n"
                 "  hwgate sim graph.yaml --rtl rtl --top top.sv --input x.npy --expect y.npy\n"},
    {"report", run_report, FLAGS_GRAPH | FLAGS_FINDINGS | FLAGS_RTL | FLAGS_OUTPUT, ONE_OPERAND,
     "file", "FILE -o X", "check, and draw the result: .html, .svg or .dot",
     .description =
         "Checks the graph, and draws it with its findings. The name after -o ends in .html, .svg\n"
         "or .dot. The first two need Graphviz.\n",
     .examples = "  hwgate report graph.yaml -o graph.html\n", .takes_top_alone = true},
    {"convert", run_convert, FLAGS_FOLDING | FLAGS_OUTPUT, ONE_OPERAND, "file", "FILE -o X.yaml",
     "write any input as native YAML",
     .description = "Writes any file that hwgate reads as a graph in its own YAML format.\n",
     .examples = "  hwgate convert model.onnx --folding folding.json -o model.yaml\n"},
    {"draft", run_draft, FLAGS_RTL | FLAGS_OUTPUT, NO_OPERANDS, NULL, "--top T -o X.yaml",
     "write a graph from an existing top level",
     .description = "Writes a graph with a node for each block of the top level that has a stream. "
                    "Fill in its\n"
                    "types, shapes and lanes to have those checked too, and deadlocks.\n",
     .examples = "  hwgate draft --rtl rtl --top top.sv -o graph.yaml\n"},
    {"session", run_session, FLAGS_GRAPH | FLAGS_REPORTING | FLAGS_RTL, ONE_OPERAND, "file", "FILE",
     "edit and check again, on requests from a program",
     .description = "Loads the graph once, and answers requests on standard input: 'set NODE "
                    "PARAMETER VALUE'\n"
                    "and 'check'. Each word of a request, and each reply, ends with a NUL.\n",
     .examples = "  printf '%s\\0' set fc1 HAS_BIAS 1 check | hwgate session graph.yaml\n"},
    {"rules", run_rules, FLAGS_MANUAL, NO_OPERANDS, NULL, "",
     "list the rules, or print their manual",
     .description = "Lists each rule with its severity and what it finds.\n",
     .examples = "  hwgate rules | grep deadlock\n"},
    {"explain", run_explain, FLAGS_COLOR, SOME_OPERANDS, "rule", "RULE...",
     "what a rule means, with an example",
     .description =
         "Says what each RULE means, and shows a faulty and a corrected example. A finding ends\n"
         "with the name of its rule, in brackets.\n",
     .examples = "  hwgate explain precision-mismatch\n"},
    {NULL},
};

static enum hwgate_status run_command(const struct command *command, char **arguments)
{
    struct command_line line;
    enum hwgate_status status = HWGATE_UNCHECKED;
    if (command_line_parse(&line, command, arguments)) {
        if (line.wants_help)
            print_command_help(command);
        status = line.wants_help ? HWGATE_PASSED : command->run(&line);
    }
    if (status == HWGATE_UNCHECKED && command->flags & FLAGS_COLOR)
        print_refusal(&line);
    command_line_free(&line);
    return status;
}

/* NULL, after saying so, if there is none. */
static const struct command *command_named(const char *name)
{
    for (const struct command *command = commands; command->name; command++)
        if (strcmp(name, command->name) == 0)
            return command;
    complain("unknown command '%s'; see 'hwgate --help'", name);
    return NULL;
}

static enum hwgate_status run_help(const char *topic)
{
    if (!topic || strcmp(topic, "all") == 0) {
        print_overview(stdout, commands, topic != NULL);
        return HWGATE_PASSED;
    }
    const struct command *command = command_named(topic);
    if (command)
        print_command_help(command);
    return command ? HWGATE_PASSED : HWGATE_UNCHECKED;
}

static enum hwgate_status run(const char *name, char **arguments)
{
    if (strcmp(name, "--version") == 0) {
        printf("hwgate %s\n", hwgate_version());
        return HWGATE_PASSED;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        return run_help(arguments[0]);
    const struct command *command = command_named(name);
    return command ? run_command(command, arguments) : HWGATE_UNCHECKED;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr, commands, false);
        return HWGATE_UNCHECKED;
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a file over the limit is an error, and is removed */
    signal(SIGCHLD, SIG_DFL); /* a parent may have ignored it, which loses exit statuses */
    enum hwgate_status status = run(argv[1], argv + 2);
    return flush_output() ? (int)status : HWGATE_UNCHECKED;
}
