/* The part of the API that is in hwgate/flow.h. */
#include "api/flow.h"

#include <stdlib.h>

#include "diag/result.h"
#include "diag/unchecked.h"
#include "flow/flow.h"
#include "sim/sim.h"

#define MOST_OF_RATE 1e15

enum {
    DEFAULT_FRAMES = 3
};

void hwgate_options_flow(hwgate_options *options, unsigned tasks)
{
    options->skips_deadlocks = !(tasks & HWGATE_FIND_DEADLOCKS);
    options->sizes_fifos = tasks & HWGATE_SIZE_FIFOS;
    options->simulates = tasks & HWGATE_SIMULATE;
}

void hwgate_options_frames(hwgate_options *options, uint32_t frames)
{
    options->frames = frames;
}

void options_set_rate(hwgate_options *options, enum hwgate_option option, const char *text)
{
    char *end;
    double value = strtod(text, &end);
    bool is_count = option == HWGATE_TARGET_CYCLES;
    if (*end || !(value > 0 && value <= MOST_OF_RATE) ||
        (is_count && value != (double)(int64_t)value))
        guard_fail(&options->guard, "'%s' is not a %snumber above 0 and up to %g", text,
                   is_count ? "whole " : "", MOST_OF_RATE);
    options->target.has_rate |= option != HWGATE_CLOCK_NS;
    if (is_count)
        options->rate.cycles = (int64_t)value;
    else
        *(option == HWGATE_FPS ? &options->rate.fps : &options->rate.clock_ns) = value;
}

int64_t options_target_cycles(struct guard *guard, const hwgate_options *options)
{
    if (options->rate.fps == 0)
        return options->rate.cycles;
    if (options->rate.cycles)
        guard_fail(guard, "give either --target-cycles or --fps, not both");
    if (options->rate.clock_ns == 0)
        guard_fail(guard, "--fps needs --clock-ns");
    /* A period such as 3.2 ns is not exact in binary, and must not cost a cycle. */
    double cycles = 1e9 / (options->rate.fps * options->rate.clock_ns) * (1 + 1e-14);
    if (cycles < 1)
        guard_fail(guard, "%g frames per second leave less than one cycle of %g ns for each",
                   options->rate.fps, options->rate.clock_ns);
    return (int64_t)(cycles < MOST_OF_RATE ? cycles : MOST_OF_RATE);
}

/* NULL if there is none. */
static const struct flow_target *target_of(struct arena *arena, const hwgate_options *options)
{
    struct flow_target target = {options_target_cycles(arena->guard, options)};
    if (!target.cycles)
        return NULL;
    target.text = options->rate.fps > 0
                      ? str_format(arena, "%" PRId64 " (%g frames per second at %g ns)",
                                   target.cycles, options->rate.fps, options->rate.clock_ns)
                      : str_format(arena, "%" PRId64, target.cycles);
    return arena_copy(arena, &target, 1, sizeof target);
}

static bool is_held_off(const struct findings *findings)
{
    EACH (finding, findings->list)
        if (flow_is_held_off_by(findings, *finding))
            return true;
    return false;
}

static uint32_t frames_to_simulate(const hwgate_options *options)
{
    return options->frames < 2 ? DEFAULT_FRAMES : options->frames;
}

static void analyse_flow(hwgate_result *result, const struct run *run, const struct graph *graph,
                         const hwgate_options *options)
{
    struct findings *findings = run->findings;
    const struct flow_target *target = target_of(run->arena, options);
    bool is_sound = !is_held_off(findings);
    bool covers_hardware = findings->passes & PASS_HARDWARE;
    result->allows_flow = covers_hardware && is_sound;
    result->measurements = run->measurements;
    if (covers_hardware && !options->skips_deadlocks) {
        flow_check(run, graph->model, target);
        if (result->summary.has_hardware)
            findings->checks_run |= CHECK_BIT(CHECK_SCHEDULE) | CHECK_BIT(CHECK_DEPTH);
    }
    if (target && !(covers_hardware && graph->has_hardware))
        unchecked_add_skipped(findings, CHECK_SCHEDULE,
                              "the target rate needs the hardware pass, and a graph with hardware");
    bool simulates_stubs = options->simulates && !options->top_file;
    if (!is_sound || !(options->sizes_fifos || simulates_stubs))
        return;
    if (!covers_hardware || !graph->has_hardware)
        guard_fail(&result->guard, "%s: has no hardware to %s", result->summary.file,
                   options->simulates ? "simulate" : "size");
    if (options->sizes_fifos)
        result->sizing = flow_size(&result->arena, graph, run->measurements, FLOW_FULL_BUDGET);
    if (simulates_stubs)
        result->simulation = simulate(findings, graph, run->measurements,
                                      options_verilator(options), frames_to_simulate(options));
    if (!result->sizing && !result->simulation)
        guard_fail(&result->guard, "%s: its streams run in a loop", result->summary.file);
}

/* Returns the run of the top level, or NULL. */
static struct top_run *run_rtl(hwgate_result *result, const hwgate_options *options,
                               struct comparison *rtl)
{
    bool measures = options_measure(options), simulates = options->simulates && options->top_file;
    if (!simulates && (options->input_frames.count || options->expected_frames.count))
        guard_fail(&result->guard, "%s: --input and --expect are for sim with --top",
                   result->summary.file);
    if (!measures && !simulates && options->traces.count)
        guard_fail(&result->guard, "%s: there is no waveform, since no RTL is run",
                   options->traces.items->path);
    if (!rtl || (!measures && !simulates))
        return NULL;
    rtl->findings->checks_run |= measures ? CHECK_BIT(CHECK_HANDSHAKE) : 0U;
    return measure_design(
        rtl, &(struct measure_request){measures, simulates ? frames_to_simulate(options) : 0,
                                       options->input_frames, options->expected_frames,
                                       options->traces});
}

void run_flow_tasks(hwgate_result *result, const struct run *run, const struct graph *graph,
                    const hwgate_options *options, struct comparison *rtl)
{
    struct top_run *top_run = run_rtl(result, options, rtl);
    analyse_flow(result, run, graph, options);
    const struct hwgate_simulation *figures = top_run ? conclude_top_run(rtl, top_run) : NULL;
    if (figures && options->simulates) {
        result->simulation = figures;
        run->findings->checks_run |= CHECK_BIT(CHECK_SCHEDULE) | CHECK_BIT(CHECK_DEPTH);
    }
    const struct flow_target *target = target_of(run->arena, options);
    if (target && options->skips_deadlocks && result->simulation &&
        result->simulation->cycles_per_frame > target->cycles)
        node_report(run->findings, RULE_MISSED_TARGET, NULL, graph->name.loc,
                    "the simulation takes %" PRId64 " cycles per frame, but the target is %s",
                    result->simulation->cycles_per_frame, target->text);
}

const struct hwgate_sizing *hwgate_result_sizing(const hwgate_result *result)
{
    return result ? result->sizing : NULL;
}

const struct hwgate_simulation *hwgate_result_simulation(const hwgate_result *result)
{
    return result ? result->simulation : NULL;
}
