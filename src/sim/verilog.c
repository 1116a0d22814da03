/* The files that describe a circuit. No text of the user's goes into them. */
#include "sim/circuit.h"

/* The handshakes that meet at a junction. */
struct meeting {
    struct text terms;
    size_t givers, takers;
    size_t giver, taker; /* the last of each */
};

static void add_instance(struct text *out, const struct stub *stub, size_t id)
{
    static const char *const kinds[] = {"source", "sink", "fifo", "block"};
    text_addf(out, "  hwgate_sim_%s stub%zu (.clk, .rst, .id(%zu), .busy(busy%zu)",
              kinds[stub->kind], id, id, id);
    if (stub->from != NO_JUNCTION)
        text_addf(out, ", .in_valid(in_valid%zu), .in_ready(in_ready%zu)", id, id);
    if (stub->to != NO_JUNCTION)
        text_addf(out, ", .out_valid(out_valid%zu), .out_ready(out_ready%zu)", id, id);
    text_add(out, ");\n");
}

static bool is_one_to_one(const struct meeting *meeting)
{
    return meeting->givers == 1 && meeting->takers == 1;
}

/* At a fork or a join, a beat moves on every stream or on none. */
static void add_handshakes(struct text *out, const struct meeting *meetings,
                           const struct stub *stub, size_t id)
{
    if (stub->from != NO_JUNCTION && is_one_to_one(&meetings[stub->from]))
        text_addf(out, "  assign in_valid%zu = out_valid%zu;\n", id, meetings[stub->from].giver);
    else if (stub->from != NO_JUNCTION)
        text_addf(out, "  assign in_valid%zu = moves%" PRIu32 ";\n", id, stub->from);
    if (stub->to != NO_JUNCTION && is_one_to_one(&meetings[stub->to]))
        text_addf(out, "  assign out_ready%zu = in_ready%zu;\n", id, meetings[stub->to].taker);
    else if (stub->to != NO_JUNCTION)
        text_addf(out, "  assign out_ready%zu = moves%" PRIu32 ";\n", id, stub->to);
}

static struct meeting *gather_meetings(struct arena *arena, const struct circuit *circuit)
{
    struct meeting *meetings = NEW_ARRAY(arena, struct meeting, circuit->junction_count);
    for (uint32_t junction = 0; junction < circuit->junction_count; junction++)
        meetings[junction].terms.arena = arena;
    for (size_t id = 0; id < circuit->stubs.count; id++) {
        const struct stub *stub = &circuit->stubs.items[id];
        if (stub->from != NO_JUNCTION) {
            text_addf(&meetings[stub->from].terms, ",\n    in_ready%zu", id);
            meetings[stub->from].takers++;
            meetings[stub->from].taker = id;
        }
        if (stub->to != NO_JUNCTION) {
            text_addf(&meetings[stub->to].terms, ",\n    out_valid%zu", id);
            meetings[stub->to].givers++;
            meetings[stub->to].giver = id;
        }
    }
    return meetings;
}

struct bytes circuit_verilog(struct arena *arena, const struct circuit *circuit)
{
    size_t count = circuit->stubs.count;
    const struct meeting *meetings = gather_meetings(arena, circuit);
    struct text out = {.arena = arena};
    text_add(&out, "module top (input logic clk, input logic rst, output logic busy);\n");
    for (size_t id = 0; id < count; id++)
        text_addf(&out, "  wire in_valid%zu, in_ready%zu, out_valid%zu, out_ready%zu, busy%zu;\n",
                  id, id, id, id, id);
    for (uint32_t junction = 0; junction < circuit->junction_count; junction++)
        if (!is_one_to_one(&meetings[junction]))
            text_addf(&out, "  wire moves%" PRIu32 " = &{1'b1%s};\n", junction,
                      text_string(&meetings[junction].terms));
    for (size_t id = 0; id < count; id++) {
        add_instance(&out, &circuit->stubs.items[id], id);
        add_handshakes(&out, meetings, &circuit->stubs.items[id], id);
    }
    text_add(&out, "  assign busy = |{1'b0");
    for (size_t id = 0; id < count; id++)
        text_addf(&out, ",\n    busy%zu", id);
    text_add(&out, "};\nendmodule\n");
    return (struct bytes){out.data, out.size};
}

struct figures {
    struct text text;
    size_t count;
};

static void add_figures(struct figures *figures, const int64_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        text_addf(&figures->text, "%" PRId64 "\n", values[i]);
    figures->count += count;
}

#define ADD_FIGURES(figures, ...)                                                                  \
    add_figures(figures, (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))

static void add_dependence(struct figures *figures, const struct dependence *need)
{
    ADD_FIGURES(figures, need->first, need->table ? -1 : (int64_t)need->loop_count);
    int64_t step = need->out;
    for (const struct loop *loop = need->loops; loop < need->loops + need->loop_count; loop++) {
        step /= loop_steps(loop);
        ADD_FIGURES(figures, loop->count, loop->stride, loop->before, loop->end, step);
    }
    if (need->table)
        add_figures(figures, need->table, (size_t)need->out);
}

/* In the order of rtl/sim/hwgate_sim_pkg.sv. */
static void add_block(struct figures *figures, const struct store *store)
{
    const struct dependence *need = store_need(store);
    struct figures tables = {{.arena = figures->text.arena}};
    add_dependence(&tables, need);
    int64_t need_size = (int64_t)tables.count;
    add_dependence(&tables, store->rooms[LEAST_STORAGE]);
    /* The cycles that it spends on fetching an output's beats count towards its time. */
    int64_t catch_up = dependence_deviation(need).jump * need->out - 1;
    ADD_FIGURES(figures, need->in, need->out, store->holds[LEAST_STORAGE], store->cycles, catch_up,
                store->latency, need_size);
    text_add(&figures->text, text_string(&tables.text));
    figures->count += tables.count;
}

struct bytes circuit_figures(struct arena *arena, const struct circuit *circuit, uint32_t frames)
{
    /* The figures of a block take a varying room, so a table of where each starts comes first. */
    struct figures head = {{.arena = arena}}, body = {{.arena = arena}};
    ADD_FIGURES(&head, frames);
    EACH (stub, circuit->stubs) {
        ADD_FIGURES(&head, (int64_t)(1 + circuit->stubs.count + body.count));
        if (stub->kind == STUB_BLOCK)
            add_block(&body, stub->store);
        else
            ADD_FIGURES(&body, stub->in, stub->out, stub->depth, stub->initial);
    }
    text_add(&head.text, text_string(&body.text));
    return (struct bytes){head.text.data, head.text.size};
}
