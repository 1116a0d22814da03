/* The wrapper assigns to the pins by their hierarchical names, so it needs none of their types. */
#include "sim/bench/wrapper.h"

#include <inttypes.h>

enum {
    LEAST_WORDS = 3, /* so that Verilator makes each vector an array of words */
    MOST_PARTS = 1 << 16,
    LONG_FRAME = 2000
};

struct typed_name {
    const char *name;
    const struct element *type;
};

/* An unpacked array cannot be assigned from bits, and a rising range has lane 0 at the top. */
static bool is_taken_apart(const struct netlist *netlist, const struct element *type)
{
    struct layout layout = type ? type_layout(netlist, type) : (struct layout){0};
    return layout.is_unpacked || (layout.is_array && layout.lanes_ascend);
}

void wires_add(struct arena *arena, struct wires *wires, const struct netlist *netlist,
               const char *name, const struct element *type, int64_t bits)
{
    LIST(struct typed_name) stack = {0};
    PUSH(arena, stack, (struct typed_name){name, type});
    while (stack.count) {
        struct typed_name part = stack.items[--stack.count];
        int64_t left, right;
        if (!is_taken_apart(netlist, part.type) || !type_bounds(part.type, &left, &right) ||
            wires->count + stack.count > MOST_PARTS) {
            PUSH(arena, *wires,
                 (struct wire){part.name,
                               part.type ? layout_bits(type_layout(netlist, part.type)) : bits});
            continue;
        }
        for (int64_t index = larger_of(left, right); index >= smaller_of(left, right); index--)
            PUSH(arena, stack,
                 (struct typed_name){str_format(arena, "%s[%" PRId64 "]", part.name, index),
                                     array_item_type(netlist, part.type)});
    }
}

static int64_t bits_of(struct wires wires)
{
    int64_t bits = 0;
    EACH (wire, wires)
        bits += larger_of(wire->bits, 0);
    return bits;
}

static void drive(struct text *text, struct wire wire, const char *level)
{
    if (wire.name)
        text_addf(text, "  assign %s = {%" PRId64 "{%s%s}};\n", wire.name, larger_of(wire.bits, 1),
                  wire.is_active_low ? "!" : "", level);
}

static void connect_side_pin(struct text *text, const struct side_pin *pin)
{
    struct arena *arena = text->arena;
    EACH (wire, pin->wires) {
        if (pin->kind == SIDE_TIED)
            text_addf(text, "  assign %s = 64'sh%" PRIx64 ";\n", wire->name, (uint64_t)pin->value);
        else if (pin->kind == SIDE_CLOCK)
            drive(text, *wire, str_format(arena, "clocks[%" PRId64 "]", pin->value));
        else
            drive(text, *wire,
                  str_format(arena, "driven[%d]",
                             pin->kind == SIDE_RESET ? DRIVEN_RESET : DRIVEN_CONTROL));
    }
}

static void connect_flag(struct text *text, const struct bench_stream *stream, enum pin_role role,
                         enum stream_flag flag)
{
    struct wire wire = stream->pins[role];
    int64_t bit = (stream->planned.word * WORD_BITS) + flag, kind = stream->planned.kind;
    if (kind != STREAM_WATCHED && (kind == STREAM_OUTPUT) == (role == PIN_READY))
        drive(text, wire, str_format(text->arena, "driven[%" PRId64 "]", bit));
    text_addf(text, "  assign seen[%" PRId64 "] = ", bit);
    if (wire.name)
        text_addf(text, "%s|%s;\n", wire.is_active_low ? "~" : "", wire.name);
    else
        text_addf(text, "1'b%d;\n", role == PIN_READY);
}

static void connect_stream(struct text *text, const struct bench_stream *stream)
{
    int64_t bit = (stream->planned.word + 1) * WORD_BITS, kind = stream->planned.kind;
    connect_flag(text, stream, PIN_VALID, FLAG_VALID);
    connect_flag(text, stream, PIN_READY, FLAG_READY);
    connect_flag(text, stream, PIN_LAST, FLAG_LAST);
    connect_flag(text, stream, PIN_USER, FLAG_USER);
    if (kind == STREAM_OUTPUT && stream->pins[PIN_KEEP].name)
        text_addf(text, "  assign seen[%" PRId64 "] = ~&%s;\n", bit - WORD_BITS + FLAG_PARTIAL,
                  stream->pins[PIN_KEEP].name);
    EACH (wire, stream->data) {
        if (kind == STREAM_OUTPUT || kind == STREAM_WATCHED)
            text_addf(text, "  assign seen[%" PRId64 "+:%" PRId64 "] = %s;\n", bit, wire->bits,
                      wire->name);
        else
            text_addf(text, "  assign %s = driven[%" PRId64 "+:%" PRId64 "];\n", wire->name, bit,
                      wire->bits);
        bit += wire->bits;
    }
    if (kind == STREAM_INPUT || kind == STREAM_WEIGHTS) {
        drive(text, stream->pins[PIN_KEEP], "1'b1");
        drive(text, stream->pins[PIN_ID], "1'b0");
        drive(text, stream->pins[PIN_DEST], "1'b0");
    }
}

static struct bytes plan_of(struct arena *arena, const struct bench_design *design, bool is_traced)
{
    size_t size = sizeof(struct plan) + (design->streams.count * sizeof(struct planned_stream));
    struct plan *plan = arena_alloc(arena, 1, size);
    *plan = (struct plan){design->subject,
                          (int64_t)design->streams.count,
                          1,
                          .knows_frames = design->knows_frames,
                          .frames = design->frames,
                          .stated_cycles = design->stated_cycles,
                          .seconds = design->seconds,
                          .is_traced = is_traced};
    for (size_t i = 0; i < design->streams.count; i++)
        plan->streams[i] = design->streams.items[i].planned;
    EACH (pin, design->side_pins) {
        plan->has_reset |= pin->kind == SIDE_RESET;
        plan->has_control |= pin->kind == SIDE_CONTROL;
        if (pin->kind == SIDE_CLOCK)
            plan->clock_count = larger_of(plan->clock_count, pin->value + 1);
    }
    return (struct bytes){(const char *)plan, size};
}

void wrap_design(struct arena *arena, struct bench_design *design, bool is_traced)
{
    struct text body = {.arena = arena}, text = {.arena = arena};
    int64_t words = 1;
    EACH (stream, design->streams) {
        struct planned_stream *planned = &stream->planned;
        int64_t bits = bits_of(stream->data);
        planned->word = words;
        planned->bits = planned->bits > 0 ? smaller_of(planned->bits, bits) : bits;
        planned->has_ready = stream->pins[PIN_READY].name != NULL;
        planned->has_last = stream->pins[PIN_LAST].name != NULL;
        planned->has_user = stream->pins[PIN_USER].name != NULL;
        words += 1 + count_ceil_div(bits, WORD_BITS);
        design->job.is_long |= planned->beats >= LONG_FRAME;
        connect_stream(&body, stream);
    }
    EACH (pin, design->side_pins)
        connect_side_pin(&body, pin);
    int64_t top_bit = (larger_of(words, LEAST_WORDS) * WORD_BITS) - 1;
    const struct rtl_file *beside = design->beside;
    if (beside)
        text_add_bytes(&text, beside->text.data, beside->text.size);
    text_addf(&text,
              "\nmodule " WRAPPER_MODULE "(input wire [%d:0] clocks, input wire [%" PRId64
              ":0] driven, output wire [%" PRId64 ":0] seen);\n%s%sendmodule\n",
              MOST_CLOCKS - 1, top_bit, top_bit, design->instance, text_string(&body));
    design->job.target.top = WRAPPER_MODULE;
    design->job.target.file = rtl_file_in_memory(arena, beside ? beside->path : "<test bench>",
                                                 (struct bytes){text.data, text.size});
    design->job.plan = plan_of(arena, design, is_traced);
    design->job.report = (struct bytes){0};
    design->job.refusal = NULL;
}
