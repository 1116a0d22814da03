#include "sim/sim.h"

#include <stdlib.h>

#include "flow/model/listing.h"
#include "sim/hang.h"
#include "sim/run.h"

/* The stubs multiply two counts of beats, or beats and frames, in 64 bits. */
#define MOST_SIMULATED_BEATS INT32_MAX
#define MOST_SIMULATED_CYCLES (INT64_C(1) << 60)

/* Stubs times cycles, beyond which optimising saves more time than it takes. */
#define LONG_RUN INT64_C(10000000)

static const char *file_of(struct findings *findings)
{
    return sources_file(&findings->sources, 0)->name;
}

/* A guessed schedule is harmless on a plain chain, but on an arm it would decide the verdict. */
static void require_schedules(struct findings *findings, const struct network *network)
{
    struct arena *arena = findings->arena;
    bool *is_on_arm = NEW_ARRAY(arena, bool, network->actors.count);
    struct blocks blocks = network_blocks(arena, network, false);
    EACH (channel, network->channels)
        if (channel->depth && channel->initial > channel->depth)
            guard_fail(
                arena->guard,
                "%s: '%s' cannot be simulated: its 'fifo_depth' cannot hold its 'initial_beats'",
                file_of(findings), channel->to->node->label);
    EACH (block, blocks)
        EACH (channel, *block) {
            const struct channel *arm = *channel;
            is_on_arm[arm->source] |= arm->stores[AT_PRODUCER] || !arm->is_known;
            is_on_arm[arm->target] |= arm->stores[AT_CONSUMER] || !arm->is_known;
        }
    EACH (actor, network->actors) {
        const struct schedule *schedule = actor->schedule;
        if (!schedule)
            continue;
        const char *obstacle = schedule->unknown;
        if (actor->beats && !is_on_arm[actor - network->actors.items])
            obstacle = NULL;
        if (schedule->is_nominal)
            obstacle = "its shapes and lanes do not give the beats in a frame";
        bool is_long =
            actor->beats > MOST_SIMULATED_BEATS || schedule->cycles > MOST_SIMULATED_CYCLES;
        for (uint32_t i = 0; i < actor->input_count + actor->output_count; i++)
            is_long |= actor->inputs[i]->beats > MOST_SIMULATED_BEATS;
        if (obstacle || is_long)
            guard_fail(arena->guard, "%s: '%s' cannot be simulated: %s", file_of(findings),
                       schedule->node->label, obstacle ? obstacle : "its frames are too long");
    }
}

static bool is_long_run(const struct network *network, const struct circuit *circuit,
                        uint32_t frames)
{
    int64_t cycles = 0;
    EACH (schedule, network->schedules)
        cycles = larger_of(cycles, (*schedule)->cycles);
    int64_t work = count_mul(count_mul(cycles, frames), (int64_t)circuit->stubs.count);
    return work == UNKNOWN || work > LONG_RUN;
}

/* Sets each stub's state from its line. Returns the cycles that the run took. */
static int64_t read_states(struct guard *guard, struct circuit *circuit, struct bytes output)
{
    size_t states = 0;
    for (const char *line = output.data; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        const char *cycles = str_after(line, "cycles "), *rest = str_after(line, "stub ");
        if (cycles && states == circuit->stubs.count)
            return strtoll(cycles, NULL, 10);
        int64_t numbers[7] = {-1};
        for (size_t i = 0; rest && i < COUNT_OF(numbers); i++) {
            char *end;
            numbers[i] = strtoll(rest, &end, 10);
            rest = end;
        }
        if (numbers[0] < 0 || numbers[0] >= (int64_t)circuit->stubs.count)
            continue;
        circuit->stubs.items[numbers[0]].state = (struct stub_state){
            numbers[1], numbers[2], numbers[5], numbers[6], numbers[3] != 0, numbers[4] != 0};
        states++;
    }
    guard_fail(guard, "the simulation did not report on all of its stubs");
}

/* Takes in what one route's stubs saw. */
static void note_peaks(const struct circuit *circuit, const struct channel *channel,
                       struct hwgate_simulated_edge *edge, struct hwgate_simulated_fifo *fifo)
{
    struct stubs stubs = circuit_stubs_of(circuit, channel);
    EACH (stub, stubs) {
        if (stub->kind == STUB_FIFO)
            edge->peak = larger_of(edge->peak, stub->state.peak);
        if (stub->store && stub->store->is_fifo)
            *fifo = (struct hwgate_simulated_fifo){edge->edge->to, edge->edge->to_id,
                                                   stub->store->holds[LEAST_STORAGE] + 1,
                                                   larger_of(fifo->peak, stub->state.peak)};
    }
}

static void list_buffers(struct arena *arena, struct hwgate_simulation *simulation,
                         const struct listing *listing, const struct circuit *circuit,
                         const bool *is_full)
{
    LIST(const struct hwgate_simulated_edge *) edges = {0};
    LIST(const struct hwgate_simulated_fifo *) fifos = {0};
    EACH (listed, listing->edges) {
        struct hwgate_simulated_edge edge = {listed->edge};
        struct hwgate_simulated_fifo fifo = {0};
        EACH (channel, listed->channels) {
            edge.is_full |= is_full && is_full[(*channel)->id];
            note_peaks(circuit, *channel, &edge, &fifo);
        }
        PUSH(arena, edges, arena_copy(arena, &edge, 1, sizeof edge));
        if (fifo.node)
            PUSH(arena, fifos, arena_copy(arena, &fifo, 1, sizeof fifo));
    }
    simulation->edges = edges.items;
    simulation->edge_count = edges.count;
    simulation->fifos = fifos.items;
    simulation->fifo_count = fifos.count;
    simulation->unknowns = listing->unknowns.items;
    simulation->unknown_count = listing->unknowns.count;
}

const struct hwgate_simulation *simulate(struct findings *findings, const struct graph *graph,
                                         const struct measurements *measured,
                                         struct verilator verilator, uint32_t frames)
{
    struct arena *arena = findings->arena, scratch;
    const struct network *network = network_build(arena, graph, measured, NULL);
    if (!network)
        return NULL;
    if (!network->actors.count)
        guard_fail(arena->guard, "%s: has no hardware to simulate", file_of(findings));
    require_schedules(findings, network);

    arena_begin_scratch(&scratch, arena->guard);
    verilator.arena = &scratch;
    struct circuit circuit = circuit_build(&scratch, network);
    struct sim_job job = {circuit_verilog(&scratch, &circuit),
                          circuit_figures(&scratch, &circuit, frames),
                          is_long_run(network, &circuit, frames)};
    struct hwgate_simulation *simulation = NEW(arena, struct hwgate_simulation);
    *simulation = (struct hwgate_simulation){
        true, frames, read_states(arena->guard, &circuit, sim_run(&verilator, &job))};
    EACH (stub, circuit.stubs) {
        simulation->has_completed &= stub_has_finished(stub, frames);
        simulation->cycles_per_frame =
            larger_of(simulation->cycles_per_frame, stub->state.frame_cycles);
    }
    const bool *is_full = NULL;
    if (!simulation->has_completed) {
        simulation->cycles_per_frame = HWGATE_UNKNOWN;
        is_full = report_hangs(findings, &scratch, network, &circuit, frames);
    }
    struct listing listing = network_list(arena, graph, network);
    list_buffers(arena, simulation, &listing, &circuit, is_full);
    guard_release(arena->guard);
    return simulation;
}
