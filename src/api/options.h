#ifndef HWGATE_API_OPTIONS_H
#define HWGATE_API_OPTIONS_H

#include "crosscheck/cross_check.h"
#include "fix/settings.h"
#include "hwgate/hwgate.h"
#include "policy/policy.h"
#include "sim/measure/measure.h"

struct hwgate_options {
    struct guard guard;
    struct arena arena;
    unsigned passes; /* those that were named; see options_passes */
    unsigned profiles;
    bool skips_cross_check, skips_stubs, skips_measuring;
    struct node_files input_frames, expected_frames, traces;
    struct verilator verilator; /* zero where the default applies */
    LIST(struct rtl_input) rtl;
    struct build_target target;
    const char *generated_folder;
    const char *top_file, *folding_file;
    LIST(struct input_range) input_ranges;
    bool skips_deadlocks, sizes_fifos, simulates;
    uint32_t frames;
    const char *board, *budget;
    bool only_derives; /* for fold, which then chooses what to check */
    struct {
        int64_t cycles;
        double fps, clock_ns;
    } rate; /* each is 0 unless it is given */
    struct policy policy;
    struct map waiver_files_read; /* by resolved path */
    const char *graph_path, *output_name;
    bool finds_configuration;  /* for each graph, when it is checked */
    const char *configuration; /* the file that has been applied */
    struct inputs inputs;      /* the configuration and the waivers */

    /* What the caller has set, and a configuration file must leave alone. */
    bool has_chosen_cross_check, has_chosen_measuring, has_chosen_strictness,
        has_chosen_level[RULE_COUNT];
    bool has_waiver_file;
};

/* configuration.c. Each fails through the guard of the arena or the options. */

/* The hwgate.yaml that governs a graph, or NULL. */
const char *configuration_find(struct arena *arena, const char *graph_path);
void configuration_apply(hwgate_options *options, const char *path);

/* flow.c. Takes one of the three options that give a target rate. */
void options_set_rate(hwgate_options *options, enum hwgate_option option, const char *text);

/* The most cycles per frame that those allow, or 0 if they set no target. */
int64_t options_target_cycles(struct guard *guard, const hwgate_options *options);

/* The passes to run. */
unsigned options_passes(const hwgate_options *options);

bool options_have_rtl(const hwgate_options *options); /* sources or a top level */
bool options_cross_check(const hwgate_options *options);
bool options_measure(const hwgate_options *options);

/* How to run Verilator, with the defaults filled in. */
struct verilator options_verilator(const hwgate_options *options);

#endif
