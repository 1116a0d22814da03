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
    return take_path(parser, &parser->line->output, path) &&
           (strcmp(path, "-") == 0 || take_option(parser, path));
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
    {"--top", FLAG_WITH_VALUE, FLAGS_RTL, take_top, HWGATE_TOP, .heading = "The design",
     .help = {"--top FILE|MODULE", "your top level"}},
    {"--rtl", FLAG_WITH_VALUE, FLAGS_RTL, take_rtl, HWGATE_RTL,
     .help = {"--rtl PATH", "your RTL: a file, or a folder searched recursively; repeatable"}},
    {"-f", FLAG_WITH_VALUE, FLAGS_RTL, take_rtl, HWGATE_RTL_LIST,
     .help = {"-f FILE", "a list of RTL, as for Verilator"}},
    {"-F", FLAG_WITH_VALUE, FLAGS_RTL, take_rtl, HWGATE_RTL_LIST_RELATIVE,
     .help = {"-F FILE", "the same, with paths that start from the list's folder"}},
    {"+incdir+", FLAG_PREFIX, FLAGS_RTL, take_each, HWGATE_RTL_INCLUDE_FOLDER,
     .help = {"+incdir+DIR, -IDIR", "a folder of include files"}},
    {"-I", FLAG_PREFIX, FLAGS_RTL, take_option, HWGATE_RTL_INCLUDE_FOLDER},
    {"+define+", FLAG_PREFIX, FLAGS_RTL, take_each, HWGATE_RTL_DEFINE,
     .help = {"+define+M=V, -DM=V", "a macro"}},
    {"-D", FLAG_PREFIX, FLAGS_RTL, take_option, HWGATE_RTL_DEFINE},
    {"--input-range", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_INPUT_RANGE,
     .help = {"--input-range NAME=LOW,HIGH",
              "the least and greatest value of an input; repeatable"}},

    {"--folding", FLAG_WITH_VALUE, FLAGS_FOLDING, take_folding, HWGATE_FOLDING,
     .heading = "For FINN", .help = {"--folding FILE", "a folding file to apply first"}},
    {"--release", FLAG_WITH_VALUE, FLAGS_FOLDING, take_option, HWGATE_RELEASE,
     .help = {"--release NAME", "the release that will build it: 0.10, dev or plus"}},
    {"--part", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_PART,
     .help = {"--part NAME", "the FPGA, such as xc7z020clg400-1"}},
    {"--generated", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_GENERATED,
     .help = {"--generated DIR", "the folder that the generated code has moved to"}},

    {"--target-cycles", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_TARGET_CYCLES,
     .heading = "Targets", .help = {"--target-cycles N", "the most cycles that a frame may take"}},
    {"--fps", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_FPS,
     .help = {"--fps F", "the fewest frames per second; needs --clock-ns"}},
    {"--clock-ns", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_CLOCK_NS,
     .help = {"--clock-ns T", "the clock's period"}},
    {"--board", FLAG_WITH_VALUE, FLAGS_BUDGET, take_option, HWGATE_BOARD,
     .help = {"--board NAME", "fold to fit the usable share of a board, such as ZCU104"}},
    {"--budget", FLAG_WITH_VALUE, FLAGS_BUDGET, take_option, HWGATE_BUDGET,
     .help = {"--budget LIST", "fold to fit lut=N,bram18=N,dsp=N,uram=N"}},

    {"--frames", FLAG_WITH_VALUE, FLAGS_SIMULATION, take_frames, .heading = "Simulation",
     .help = {"--frames N", "the frames to run (default: 3)"}},
    {"--input", FLAG_WITH_VALUE, FLAGS_SIMULATION, take_option, HWGATE_INPUT_FRAMES,
     .help = {"--input [NODE=]FILE.npy", "with --top, frames of your own"}},
    {"--expect", FLAG_WITH_VALUE, FLAGS_SIMULATION, take_option, HWGATE_EXPECTED_FRAMES,
     .help = {"--expect [NODE=]FILE.npy", "the results that they must give"}},

    {"--no-rtl", FLAG_ALONE, FLAGS_RULES, take_no_rtl, .heading = "What to check",
     .help = {"--no-rtl", "leave the RTL out; Verilator is not needed"}},
    {"--cross-check", FLAG_ALONE, FLAGS_RTL | FLAGS_RULES, take_cross_check,
     .help = {"--cross-check", "undo 'no_rtl' in hwgate.yaml"}},
    {"--no-measure", FLAG_ALONE, FLAGS_RTL | FLAGS_RULES, take_measuring, .level = HWGATE_LEVEL_OFF,
     .help = {"--no-measure", "elaborate your RTL, but do not run it"}},
    {"--measure", FLAG_ALONE, FLAGS_RTL | FLAGS_RULES, take_measuring,
     .help = {"--measure", "undo 'no_measure' in hwgate.yaml"}},
    {"--pass", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_PASS,
     .help = {"--pass NAME", "only the common, software or hardware pass; repeatable"}},
    {"--profile", FLAG_WITH_VALUE, FLAGS_RULES, take_option, HWGATE_PROFILE,
     .help = {"--profile NAME",
              "add another tool's rules: mase-2023, onert, luci, glow or oxfuse"}},
    {"--config", FLAG_WITH_VALUE, FLAGS_RULES, take_configuration,
     .help = {"--config FILE",
              "settings, which flags override (default: the nearest hwgate.yaml)"}},
    {"--no-config", FLAG_ALONE, FLAGS_RULES, take_no_configuration,
     .help = {"--no-config", "read no hwgate.yaml"}},
    {"--graph-path", FLAG_WITH_VALUE, FLAGS_RULES, take_graph_path, HWGATE_GRAPH_PATH,
     .help = {"--graph-path PATH", "where a piped graph belongs, for hwgate.yaml and waivers"}},

    {"-Werror", FLAG_ALONE, FLAGS_REPORTING, take_strictness, .level = HWGATE_LEVEL_ERROR,
     .heading = "What to report", .help = {"-Werror", "make all warnings errors"}},
    {"-Wno-error", FLAG_ALONE, FLAGS_REPORTING, take_strictness, .level = HWGATE_LEVEL_WARNING,
     .help = {"-Wno-error", "undo -Werror"}},
    {"-Werror=", FLAG_PREFIX, FLAGS_REPORTING, take_rule, .level = HWGATE_LEVEL_ERROR,
     .help = {"-Werror=RULE", "make a rule's findings errors"}},
    {"-Wno-error=", FLAG_PREFIX, FLAGS_REPORTING, take_rule, .level = HWGATE_LEVEL_WARNING,
     .help = {"-Wno-error=RULE", "make a rule's errors warnings"}},
    {"-Wno-", FLAG_PREFIX, FLAGS_REPORTING, take_rule, .level = HWGATE_LEVEL_OFF,
     .help = {"-Wno-RULE", "turn a rule off"}},
    {"-W", FLAG_PREFIX, FLAGS_REPORTING, take_rule, .level = HWGATE_LEVEL_DEFAULT,
     .help = {"-WRULE", "turn it on again"}},
    {"--require", FLAG_WITH_VALUE, FLAGS_REPORTING, take_option, HWGATE_REQUIRE,
     .help = {"--require LIST",
              "fail if one of these is left unchecked: shapes, lanes, ranges,\n"
              "schedule, rtl, wiring, depth, clocks, handshake, generated or all"}},
    {"--waivers", FLAG_WITH_VALUE, FLAGS_REPORTING, take_option, HWGATE_WAIVERS,
     .help = {"--waivers FILE", "accept the findings listed there; repeatable"}},
    {"--write-waivers", FLAG_WITH_VALUE, FLAGS_GATE, take_new_waivers,
     .help = {"--write-waivers FILE",
              "add this run's findings to a waiver file, and narrow its entries"}},

    {"-o", FLAG_WITH_VALUE, FLAGS_OUTPUT, take_output, HWGATE_OUTPUT_NAME, .heading = "Output",
     .help = {"-o FILE", "the file to write"}},
    {"--in-place", FLAG_ALONE, FLAGS_IN_PLACE, take_in_place,
     .help = {"--in-place", "replace the graph, or the folding file, with its repair"}},
    {"--format", FLAG_WITH_VALUE, FLAGS_REPORTING, take_format,
     .help = {"--format FORMAT", "text, json, sarif, junit or github"}},
    {"--verbose", FLAG_ALONE, FLAGS_REPORTING, take_verbose,
     .help = {"--verbose", "in text, list what was not checked, and why"}},
    {"--color", FLAG_WITH_VALUE, FLAGS_COLOR, take_color,
     .help = {"--color WHEN", "auto, always or never"}},
    {"--trace", FLAG_WITH_VALUE, FLAGS_RTL | FLAGS_RULES, take_option, HWGATE_TRACE,
     .help = {"--trace [NODE=]FILE.vcd",
              "write the waveform of a module's run, or of the top level's"}},
    {"--stamp", FLAG_WITH_VALUE, FLAGS_GATE, take_stamp,
     .help = {"--stamp FILE", "an empty file that exists only after a pass"}},
    {"--depfile", FLAG_WITH_VALUE, FLAGS_GATE, take_depfile,
     .help = {"--depfile FILE", "a make rule by which the stamp needs all that was read"}},
    {"--depfile-target", FLAG_WITH_VALUE, FLAGS_GATE, take_depfile_target,
     .help = {"--depfile-target NAME", "that rule's target, in place of the stamp"}},
    {"--manual", FLAG_ALONE, FLAGS_MANUAL, take_manual,
     .help = {"--manual", "print the manual of the rules, in Markdown"}},
    {"--help", FLAG_ALONE, 0, take_help, .help = {"-h, --help", "print this help"}},
    {"-h", FLAG_ALONE, 0, take_help},
    {NULL},
};
