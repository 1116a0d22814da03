/* The schedules of MASE's modules.
 *
 * "Measured" rows come from running the RTL of DeepWok/mase at ae4660b1 in Verilator: once a beat
 * at a time, for what each output needs; once with each output refused in turn, for what it holds;
 * and once freely, for the cycles. */
#include "dialects/mase/dialect.h"
#include "dialects/mase/naming.h"
#include "flow/model/access.h"

/* MASE builds a FIFO of depth 1 as a skid buffer, which holds as much as one of depth 0 would. */
static struct access through_fifo_of(const struct frame *frame, int64_t depth)
{
    return (struct access){dependence_even(frame->in, frame->out), .unit = depth == 1 ? 0 : depth};
}

static struct access through_row_fifo(const struct frame *frame)
{
    return through_fifo_of(frame, beats_across(frame, 1));
}

static struct access through_matrix_fifo(const struct frame *frame)
{
    return through_fifo_of(frame, beats_across(frame, 2));
}

/* The cycles that matrix_stream_transpose takes for a matrix of so many beats across and down. Its
 * FIFOs hold little more than one matrix, so it cannot read the next at full rate. Fitted to 56
 * sizes of up to 16 x 24 beats, within 4%. */
static int64_t transposing_cycles(int64_t across, int64_t down)
{
    if (across < 3 || down < 3)
        return across * down;
    return larger_of(2 * (across - 1) * (down - 2) + 3,
                     across * down + (across - 1) * (down - 1) / 6);
}

/* Unless they are pre-transposed, the weights go through that module once for each input matrix. */
static struct access multiplying(const struct frame *frame)
{
    struct access access = access_multiplying(frame);
    const struct setting *flag =
        settings_find(&frame->node->hardware.parameters, "WEIGHTS_PRE_TRANSPOSED");
    if (!access.cycles || access.cycles > MAX_BEATS || setting_integer(flag, 0))
        return access;
    int64_t matrices = frame->in / beats_across(frame, 2),
            rows = beats_across(frame, 2) / beats_across(frame, 1);
    int64_t busy = access.cycles / matrices + (rows > 1 ? 2 : 0);
    int64_t down = frame->out / larger_of(matrices * rows, 1);
    access.cycles = matrices * larger_of(busy, transposing_cycles(access.unit, down));
    return access;
}

/* A batch norm's statistics are stored. */
static struct access normalising(const struct frame *frame)
{
    return str_after(frame->node->op_name.text, "batch_norm") ? access_evenly(frame)
                                                              : access_normalising(frame);
}

/* The first row that names a module applies. */
static const struct row {
    const char *modules;
    struct library_schedule schedule;
    bool is_of_2024;
} rows[] = {
    /* Measured: no register anywhere, and a fork moves only when all of its readers are ready. */
    {"df_split fixed_relu fixed_leaky_relu fixed_hardshrink fixed_hardswish",
     {WIRES, access_evenly}},
    /* Read from source: pipelines of up to 4 stages. Measured between the library's fork and adder,
     * selu and tanh hang beside bare wires and run beside a FIFO. */
    {"fixed_selu fixed_tanh",
     {SINGLE, access_evenly, {0}, {3}, .if_stalled = "gives wrong values"}},
    {"fixed_softplus fixed_softsign",
     {SINGLE, access_evenly, {0}, {3}, .if_stalled = "loses beats"}},
    /* Measured, on rows of 1, 2 and 6 beats: a FIFO of one row, and a register. */
    {"fixed_sigmoid fixed_logsigmoid fixed_silu fixed_elu fixed_gelu fixed_softshrink",
     {SINGLE, through_row_fifo, {2, 1}, {2, 1}}},
    /* Measured, on matrices of 1, 2, 5, 6 and 16 beats. */
    {"buffer", {FIFO, through_matrix_fifo, {1, 1}, {1, 1}}},
    /* Measured: one register. That it takes both inputs at once is read from source. */
    {"fixed_adder", {JOINED, access_evenly}},
    /* Measured, in 11 sizes with rows of 1 to 24 beats in and out; it held from 2 rows + 1 to
     * 3 rows + 6. */
    {"fixed_linear", {SINGLE, multiplying, {2, 1}, {24, 3}}, true},
    /* The need is measured. Its RTL ignores a stall, so the storage is read from source. */
    {"fixed_softmax",
     {SINGLE, access_by_rows, {0, 1}, {8, 2}, .axis = -1, .if_stalled = "loses or changes beats"}},
    /* The rest are assumed. */
    {"fixed_linear mxint_linear", {SINGLE, access_multiplying, {0}, {32, 3}}},
    {"norm fixed_gqa_wrapper", {SINGLE, normalising, {0}, {32, 3}}},
    {"fixed_difflogic_flatten fixed_difflogic_logic fixed_difflogic_groupsum",
     {JOINED, access_evenly, {0}, {4}}},
};

void mase_derive_schedule(struct arena *arena, struct node *node)
{
    struct hardware *hardware = &node->hardware;
    for (const struct row *row = rows; hardware->library && row < rows + COUNT_OF(rows); row++) {
        if (!str_in_words(hardware->library->name, row->modules) ||
            (row->is_of_2024 && hardware->naming == &naming_2023))
            continue;
        hardware->schedule = &row->schedule;
        const struct setting *axis = settings_find(&node->attributes, "dim");
        if (axis && value_is_number(&axis->value)) {
            struct library_schedule along = row->schedule;
            along.axis = axis->value.integer;
            hardware->schedule = arena_copy(arena, &along, 1, sizeof along);
        }
        return;
    }
}
