/* Stores that behave as a module's RTL was seen to. */
#include "flow/model/sources.h"

struct fit {
    struct arena *arena;
    struct schedule *schedule;
    const struct measured_node *measured;
};

static struct dependence needs_of(const struct measured_path *path)
{
    return (struct dependence){path->input_beats, path->output_beats, .table = path->needs};
}

/* NULL unless it was measured with the frames that the graph has. */
static const struct measured_path *path_between(const struct fit *fit, const struct endpoint *input,
                                                const struct endpoint *output)
{
    EACH (path, fit->measured->paths)
        if (path->input == input->port && path->output == output->port &&
            path->input_beats == input->beats && path->output_beats == output->beats)
            return path;
    return NULL;
}

static bool has_all_paths(const struct fit *fit)
{
    EACH (input, fit->schedule->inputs) {
        EACH (output, fit->schedule->outputs) {
            const struct measured_path *path = path_between(fit, input, output);
            struct dependence need = path ? needs_of(path) : (struct dependence){0};
            if (!dependence_is_sound(&need))
                return false;
        }
    }
    return fit->schedule->inputs.count && fit->schedule->outputs.count;
}

/* The room starts at the first output's need, so that `holds` means what a stated one does. */
static void set_room(struct arena *arena, struct store *store, enum storage storage,
                     const int64_t *accepts, int64_t elsewhere)
{
    const struct dependence *need = store->needs[storage];
    int64_t *table = NEW_ARRAY(arena, int64_t, (size_t)need->out);
    table[0] = need->table[0];
    for (int64_t k = 1; k < need->out; k++)
        table[k] =
            larger_of(table[0] + smaller_of(accepts[k] - accepts[0], need->in), table[k - 1]);
    struct dependence room = {need->in, need->out, .table = table};
    store->rooms[storage] = arena_copy(arena, &room, 1, sizeof room);
    store->holds[storage] = accepts[0] - elsewhere - table[0];
}

static bool holds_nothing(const struct measured_path *path, int64_t elsewhere)
{
    for (int64_t k = 0; k < path->output_beats; k++)
        if (path->needs[k] != k + 1 || path->accepts[k] - elsewhere != k)
            return false;
    return path->input_beats == path->output_beats;
}

/* The path as a store, less the beats that one before it holds. NULL if that leaves only wires. */
static struct store *path_store(const struct fit *fit, const struct measured_path *path,
                                int64_t elsewhere)
{
    int64_t latency = path->latency - (elsewhere > 0);
    if (latency <= 0 && holds_nothing(path, elsewhere))
        return NULL;
    struct store *store = store_new(fit->arena, needs_of(path), 0);
    for (enum storage storage = LEAST_STORAGE; storage <= MOST_STORAGE; storage++) {
        set_room(fit->arena, store, storage, path->accepts, elsewhere);
        store->is_combinational[storage] = latency <= 0;
    }
    store->cycles = larger_of(store->cycles, fit->measured->cycles);
    /* By Little's law, no more than lets it keep its measured rate: a first beat may be slower. */
    real in_flight = (real)larger_of(store->holds[LEAST_STORAGE], 0) + 1;
    real most = in_flight * store->cycles / path->input_beats;
    store->latency = latency < most ? latency : (int64_t)most;
    return store;
}

/* How far an input can run ahead of the node's others. UNKNOWN unless that is always the same. */
static int64_t lead_of(const struct measured_path *path, const struct measured_path *first)
{
    const int64_t *starved = path->accepts_starved;
    for (int64_t k = 0; k < path->output_beats; k++)
        if (path->input_beats != first->input_beats || path->needs[k] != first->needs[k] ||
            (starved && k && starved[k] - path->needs[k - 1] != starved[0]))
            return UNKNOWN;
    return starved ? starved[0] : 0;
}

/* The beats that a fork takes beyond those which have reached the point where its outputs part. It
 * is -1 if a ready reader gets a beat that the fork has not taken yet. */
static int64_t shared_storage(const struct fit *fit, int64_t lead)
{
    const struct endpoints *outputs = &fit->schedule->outputs;
    if (outputs->count < 2)
        return 0;
    int64_t taken = INT64_MAX, shared = 0;
    EACH (output, *outputs)
        taken = smaller_of(
            taken, path_between(fit, fit->schedule->inputs.items, output)->accepts[0] - lead);
    EACH (output, *outputs) {
        const struct measured_path *path = path_between(fit, fit->schedule->inputs.items, output);
        struct dependence need = needs_of(path);
        int64_t least = path->gives_alone ? dependence_at(&need, path->gives_alone - 1, true) : 0;
        int64_t most = dependence_at(&need, path->gives_alone, true) - 1;
        int64_t beyond = taken - larger_of(least, smaller_of(taken, most));
        shared = output == outputs->items ? beyond : larger_of(shared, beyond);
    }
    return larger_of(shared, -1);
}

static bool fit_inputs_in_step(const struct fit *fit)
{
    struct endpoints *inputs = &fit->schedule->inputs, *outputs = &fit->schedule->outputs;
    const struct measured_path *first = path_between(fit, inputs->items, outputs->items);
    EACH (input, *inputs)
        if (lead_of(path_between(fit, input, outputs->items), first) == UNKNOWN)
            return false;

    int64_t shared = shared_storage(fit, lead_of(first, first));
    EACH (input, *inputs) {
        const struct measured_path *path = path_between(fit, input, outputs->items);
        int64_t capacity = shared + lead_of(path, first);
        struct store *store =
            capacity ? store_of_capacity(fit->arena, input->beats, capacity) : NULL;
        if (capacity < 0)
            store->is_combinational[LEAST_STORAGE] = store->is_combinational[MOST_STORAGE] = true;
        input->store = store;
        if (inputs->count > 1 && !path->accepts_starved)
            input->unstated = path->accepts[0];
    }
    EACH (output, *outputs)
        output->store = path_store(fit, path_between(fit, inputs->items, output),
                                   shared + lead_of(first, first));
    fit->schedule->beats = inputs->items->beats;
    return true;
}

/* While it waits for another input, a join may take less than it does while its output waits. */
static void starve(const struct fit *fit, struct store *store, const struct measured_path *path)
{
    int64_t *table = NEW_ARRAY(fit->arena, int64_t, (size_t)path->output_beats);
    for (int64_t k = 0; k < path->output_beats; k++)
        table[k] =
            smaller_of(path->accepts[k], path->accepts_starved ? path->accepts_starved[k]
                                                               : larger_of(path->needs[k] - 1, 0));
    set_room(fit->arena, store, LEAST_STORAGE, table, 0);
    store->starves_with_least = path->accepts_starved != NULL;
    store->is_guess = !path->accepts_starved;
}

static void fit_outputs_in_step(const struct fit *fit)
{
    struct schedule *schedule = fit->schedule;
    schedule->beats = schedule->outputs.items->beats;
    EACH (input, schedule->inputs) {
        const struct measured_path *path = path_between(fit, input, schedule->outputs.items);
        struct store *store = path_store(fit, path, 0);
        if (store && schedule->inputs.count > 1)
            starve(fit, store, path);
        if (store)
            store->is_fifo =
                node_is(schedule->node, OP_FIFO) || fifo_node_depth(schedule->node) > 0;
        input->store = store;
    }
}

bool schedule_as_measured(struct arena *arena, struct schedule *schedule,
                          const struct measured_node *measured)
{
    struct fit fit = {arena, schedule, measured};
    if (!has_all_paths(&fit))
        return false;
    if (schedule->inputs.count + schedule->outputs.count == 2 || !fit_inputs_in_step(&fit)) {
        if (common_beats(&schedule->outputs) == UNKNOWN)
            return false;
        fit_outputs_in_step(&fit);
    }
    schedule->cycles = larger_of(measured->cycles, 0);
    return true;
}
