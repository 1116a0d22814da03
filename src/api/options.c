#include "api/options.h"

#include <stdlib.h>

#include "base/file.h"
#include "diag/unchecked.h"
#include "rules/rules.h"
#include "syntax/project_file.h"

/* In the order of their bits. */
static const char *const pass_names[] = {"common", "software", "hardware", NULL};
static const char *const profile_names[] = {"mase-2023", "oxfuse", "onert", "luci", "glow", NULL};

hwgate_options *hwgate_options_new(void)
{
    hwgate_options *options = calloc(1, sizeof *options);
    if (options) {
        options->arena.guard = &options->guard;
        options->waiver_files_read.arena = &options->arena;
        options->inputs.paths.arena = &options->arena;
    }
    return options;
}

void hwgate_options_free(hwgate_options *options)
{
    if (options)
        arena_free(&options->arena);
    free(options);
}

struct assignment {
    hwgate_options *options;
    enum hwgate_option option;
    const char *value;
};

static unsigned bit_named(hwgate_options *options, const char *what, const char *name,
                          const char *const *names)
{
    for (unsigned i = 0; names[i]; i++)
        if (str_equal(name, names[i]))
            return 1U << i;
    guard_fail(&options->guard, "unknown %s '%s'; use %s", what, name,
               str_alternatives(&options->arena, names));
}

static void require_checks(hwgate_options *options, const char *names)
{
    unsigned named = 0;
    bool has_all = false;
    for (const char *at = names; *at; at += strspn(at, ", ")) {
        size_t size = strcspn(at, ", ");
        const char *name = str_copy(&options->arena, at, size);
        if (str_equal(name, "all"))
            has_all = true;
        else
            named |= bit_named(options, "check", name, check_kind_names);
        at += size;
    }
    options->policy.required_checks |= named;
    options->policy.requires_all |= has_all;
}

static int seconds_in(hwgate_options *options, const char *text)
{
    char *end;
    long seconds = strtol(text, &end, 10);
    if (*end || seconds < 1 || seconds > INT32_MAX)
        guard_fail(&options->guard, "'%s' is not a number of seconds", text);
    return (int)seconds;
}

static void read_waivers(hwgate_options *options, const char *path)
{
    struct arena *arena = &options->arena;
    inputs_note(&options->inputs, path);
    const char *resolved = path_resolved(arena, path);
    const struct waiver_file *file = map_get(&options->waiver_files_read, resolved);
    if (!file) {
        file = waivers_parse(arena, path, project_load(arena, path));
        map_add(&options->waiver_files_read, resolved, file);
    }
    PUSH(arena, options->policy.waiver_files, file);
    options->has_waiver_file = true;
}

/* A file with '=' in its name can be given as ./a=b. */
static void add_node_file(hwgate_options *options, struct node_files *files, const char *value)
{
    size_t size = strcspn(value, "=");
    bool names_node = value[size] && value[0] != '/' && value[0] != '.';
    PUSH(&options->arena, *files,
         (struct node_file){names_node ? str_copy(&options->arena, value, size) : NULL,
                            names_node ? value + size + 1 : value});
}

static void assign(void *context)
{
    static const enum rtl_input_kind input_kinds[] = {
        [HWGATE_RTL] = RTL_PATH,
        [HWGATE_RTL_LIST] = RTL_FILE_LIST,
        [HWGATE_RTL_LIST_RELATIVE] = RTL_RELATIVE_FILE_LIST,
        [HWGATE_RTL_INCLUDE_FOLDER] = RTL_INCLUDE_FOLDER,
        [HWGATE_RTL_DEFINE] = RTL_DEFINE};
    const struct assignment *assignment = context;
    hwgate_options *options = assignment->options;
    if (!assignment->value || !*assignment->value)
        guard_fail(&options->guard, "the value is empty");
    const char *value = str_format(&options->arena, "%s", assignment->value);

    switch (assignment->option) {
    case HWGATE_PASS:
        options->passes |= bit_named(options, "pass", value, pass_names);
        return;
    case HWGATE_PROFILE:
        options->profiles |= bit_named(options, "profile", value, profile_names);
        return;
    case HWGATE_VERILATOR:
        options->verilator.command = value;
        return;
    case HWGATE_VERILATOR_SECONDS:
        options->verilator.seconds_allowed = seconds_in(options, value);
        return;
    case HWGATE_CACHE_FOLDER:
        options->verilator.cache_folder = value;
        return;
    case HWGATE_RTL:
    case HWGATE_RTL_LIST:
    case HWGATE_RTL_LIST_RELATIVE:
    case HWGATE_RTL_INCLUDE_FOLDER:
    case HWGATE_RTL_DEFINE:
        PUSH(&options->arena, options->rtl,
             (struct rtl_input){input_kinds[assignment->option], value});
        return;
    case HWGATE_INPUT_RANGE:
        PUSH(&options->arena, options->input_ranges, input_range_read(&options->arena, value));
        return;
    case HWGATE_FOLDING:
        options->folding_file = value;
        return;
    case HWGATE_PART:
        options->target.part = value;
        return;
    case HWGATE_RELEASE:
        options->target.release = value;
        return;
    case HWGATE_BOARD:
        options->board = value;
        return;
    case HWGATE_BUDGET:
        options->budget = value;
        return;
    case HWGATE_GENERATED:
        options->generated_folder = value;
        return;
    case HWGATE_WAIVERS:
        read_waivers(options, value);
        return;
    case HWGATE_REQUIRE:
        require_checks(options, value);
        return;
    case HWGATE_GRAPH_PATH:
        options->graph_path = value;
        return;
    case HWGATE_OUTPUT_NAME:
        options->output_name = value;
        return;
    case HWGATE_TARGET_CYCLES:
    case HWGATE_FPS:
    case HWGATE_CLOCK_NS:
        options_set_rate(options, assignment->option, value);
        return;
    case HWGATE_INPUT_FRAMES:
        add_node_file(options, &options->input_frames, value);
        return;
    case HWGATE_EXPECTED_FRAMES:
        add_node_file(options, &options->expected_frames, value);
        return;
    case HWGATE_TRACE:
        if (!str_ends_with(value, ".vcd"))
            guard_fail(&options->guard, "'%s' must end in .vcd", value);
        add_node_file(options, &options->traces, value);
        return;
    case HWGATE_TOP:
        options->top_file = value;
        return;
    }
    guard_fail(&options->guard, "unknown option %d", (int)assignment->option);
}

const char *hwgate_options_set(hwgate_options *options, enum hwgate_option option,
                               const char *value)
{
    struct assignment assignment = {options, option, value};
    return guard_try(&options->guard, assign, &assignment) ? NULL : options->guard.message;
}

void hwgate_options_cross_check(hwgate_options *options, bool enabled)
{
    options->skips_cross_check = !enabled;
    options->has_chosen_cross_check = true;
}

void hwgate_options_stubs(hwgate_options *options, bool enabled)
{
    options->skips_stubs = !enabled;
}

void hwgate_options_measure(hwgate_options *options, bool enabled)
{
    options->skips_measuring = !enabled;
    options->has_chosen_measuring = true;
}

static void refuse_rule(void *context)
{
    const struct assignment *assignment = context;
    hwgate_options *options = assignment->options;
    guard_fail(&options->guard, "%s", rule_refusal(&options->arena, assignment->value));
}

const char *hwgate_options_rule(hwgate_options *options, const char *rule, enum hwgate_level level)
{
    enum rule found = rule_named(rule);
    if (found == RULE_COUNT) {
        guard_try(&options->guard, refuse_rule,
                  &(struct assignment){.options = options, .value = rule ? rule : ""});
        return options->guard.message;
    }
    options->policy.levels[found] = level;
    options->has_chosen_level[found] = true;
    return NULL;
}

void hwgate_options_warnings_as_errors(hwgate_options *options, bool enabled)
{
    options->policy.warnings_are_errors = enabled;
    options->has_chosen_strictness = true;
}

void hwgate_options_keep_going(hwgate_options *options, bool enabled)
{
    options->policy.keeps_going = enabled;
}

void hwgate_options_on_progress(hwgate_options *options,
                                void (*tell)(void *context, const char *activity), void *context)
{
    options->verilator.progress = (struct progress){tell, context};
}

void hwgate_options_cancel_on(hwgate_options *options, const volatile sig_atomic_t *flag)
{
    options->verilator.cancelled = flag;
}

unsigned options_passes(const hwgate_options *options)
{
    /* The hardware rules rest on the shapes and types that the common pass checks. */
    if (options->passes & PASS_HARDWARE)
        return options->passes | PASS_COMMON;
    return options->passes ? options->passes : PASS_ALL;
}

bool options_have_rtl(const hwgate_options *options)
{
    EACH (input, options->rtl)
        if (input->kind != RTL_DEFINE && input->kind != RTL_INCLUDE_FOLDER)
            return true;
    return options->top_file;
}

bool options_cross_check(const hwgate_options *options)
{
    return !options->skips_cross_check && options_passes(options) & PASS_HARDWARE &&
           (!options->skips_stubs || options_have_rtl(options));
}

bool options_measure(const hwgate_options *options)
{
    return options_cross_check(options) && options_have_rtl(options) && !options->skips_measuring;
}

struct verilator options_verilator(const hwgate_options *options)
{
    enum {
        DEFAULT_SECONDS = 600
    };
    struct verilator verilator = options->verilator;
    if (!verilator.command)
        verilator.command = "verilator";
    if (!verilator.seconds_allowed)
        verilator.seconds_allowed = DEFAULT_SECONDS;
    return verilator;
}
