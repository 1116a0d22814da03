/* The part of the API that is in hwgate/flow.h. */
#include "api/flow.h"

#include "diag/result.h"
#include "flow/flow.h"
#include "sim/sim.h"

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

static bool is_held_off(const struct findings *findings)
{
    EACH (finding, findings->list)
        if (flow_is_held_off_by(findings, *finding))
            return true;
    return false;
}

void run_flow_tasks(hwgate_result *result, const struct run *run, const struct graph *graph,
                    const hwgate_options *options)
{
    struct findings *findings = run->findings;
    bool is_sound = !is_held_off(findings);
    bool covers_hardware = findings->passes & PASS_HARDWARE;
    result->allows_flow = covers_hardware && is_sound;
    result->measurements = run->measurements;
    if (covers_hardware && !options->skips_deadlocks) {
        flow_check(run, graph->model);
        if (result->summary.has_hardware)
            findings->checks_run |= CHECK_BIT(CHECK_SCHEDULE) | CHECK_BIT(CHECK_DEPTH);
    }
    if (!is_sound || !(options->sizes_fifos || options->simulates))
        return;
    if (!covers_hardware || !graph->has_hardware)
        guard_fail(&result->guard, "%s: has no hardware to %s", result->summary.file,
                   options->simulates ? "simulate" : "size");
    if (options->sizes_fifos)
        result->sizing = flow_size(&result->arena, graph, run->measurements);
    if (options->simulates)
        result->simulation =
            simulate(findings, graph, run->measurements, options_verilator(options),
                     options->frames < 2 ? DEFAULT_FRAMES : options->frames);
    if (!result->sizing && !result->simulation)
        guard_fail(&result->guard, "%s: its streams run in a loop", result->summary.file);
}

const struct hwgate_sizing *hwgate_result_sizing(const hwgate_result *result)
{
    return result ? result->sizing : NULL;
}

const struct hwgate_simulation *hwgate_result_simulation(const hwgate_result *result)
{
    return result ? result->simulation : NULL;
}
