/* The schedule that a user's block states under 'stream'. */
#include "flow/model/sources.h"

static struct store *stated_store(struct arena *arena, const struct stream_schedule *stated,
                                  int64_t in, int64_t out)
{
    struct dependence need = dependence_even(in, out);
    if (stated->lookahead != UNKNOWN)
        need.first = smaller_of(stated->lookahead, in);
    struct store *store =
        store_new(arena, need, smaller_of(larger_of(stated->holds, 0), MAX_BEATS));
    store->cycles = larger_of(store->cycles, stated->cycles);
    return store;
}

/* At worst, the beat that completes what an output needs stays at the port until that output goes.
 */
static const struct store *held_at_port(struct store *store)
{
    store->holds[LEAST_STORAGE] = -1;
    store->is_guess = true;
    return store;
}

/* A join is not assumed to take a beat on one input while it waits for another: at worst its
 * longest inputs move together. At best, each has all of the storage that the node states. */
static void join_in_step(struct arena *arena, struct schedule *schedule,
                         const struct stream_schedule *stated)
{
    EACH (input, schedule->inputs)
        schedule->beats = larger_of(schedule->beats, input->beats);
    int64_t out = schedule->outputs.count ? schedule->outputs.items->beats : schedule->beats;
    EACH (input, schedule->inputs) {
        const struct store *own = stated_store(arena, stated, input->beats, out);
        input->unstated = own->needs[LEAST_STORAGE]->first + own->holds[LEAST_STORAGE];
        if (input->beats == schedule->beats)
            continue;
        struct stream_schedule operand = {larger_of(stated->lookahead, 1), 0, UNKNOWN};
        input->store = held_at_port(stated_store(arena, &operand, input->beats, schedule->beats));
    }
    EACH (output, schedule->outputs)
        output->store = stated_store(arena, stated, schedule->beats, out);
    schedule->cycles = larger_of(stated->cycles, 0);
}

const char *schedule_as_stated(struct arena *arena, struct schedule *schedule,
                               const struct stream_schedule *stated)
{
    struct endpoints *inputs = &schedule->inputs, *outputs = &schedule->outputs;
    int64_t out = outputs->count ? common_beats(outputs) : inputs->items->beats;
    if (inputs->count > 1 && outputs->count < 2 && !stated->by_input) {
        join_in_step(arena, schedule, stated);
    } else if (inputs->count && out != UNKNOWN) {
        schedule->beats = out;
        EACH (input, *inputs) {
            const struct stream_schedule *own = stream_schedule_of(stated, input->port);
            struct store *store = stated_store(arena, own ? own : stated, input->beats, out);
            input->store = own || inputs->count == 1 ? store : held_at_port(store);
        }
    } else if (inputs->count < 2) {
        const struct stream_schedule *own =
            inputs->count ? stream_schedule_of(stated, inputs->items->port) : NULL;
        schedule->beats = (inputs->count ? inputs : outputs)->items->beats;
        EACH (output, *outputs)
            output->store = stated_store(arena, own ? own : stated, schedule->beats, output->beats);
    } else {
        return "it has several inputs, and outputs that differ in beats";
    }
    return NULL;
}
