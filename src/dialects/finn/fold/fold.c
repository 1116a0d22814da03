/* From a request to a folding: the choices, the FIFO depths that they need, and the file. */
#include "dialects/finn/fold/fold.h"

#include <yajl/yajl_gen.h>

#include "base/yajl_arena.h"
#include "dialects/finn/derive.h"
#include "dialects/finn/fold/depths.h"
#include "dialects/finn/fold/optimum.h"
#include "dialects/finn/fold/plumbing.h"
#include "dialects/finn/fold/renaming.h"
#include "ir/copy.h"
#include "ir/edits.h"

enum {
    MOST_TRIES = 8
};

struct folder {
    struct arena *arena;
    struct graph *graph; /* a copy */
    const char *const *keys;
    struct finding holder; /* of the edits */
};

/* Its findings are the check's to report. */
static void derive_again(struct folder *f)
{
    struct findings *findings = NEW(f->arena, struct findings);
    findings_init(findings, f->arena, PASS_ALL);
    finn_derive(&(struct run){f->arena, findings, doubts_new(findings, NULL)}, f->graph->model);
    graph_trace_origins(f->graph);
}

static const struct choice *choice_of(const struct design *design, const struct solution *solution,
                                      const struct unit *unit)
{
    return &unit->choices.items[solution->chosen[unit - design->units.items]];
}

/* What a folding file has set and fold does not choose, such as ram_style, is passed on. */
static void pass_on_settings(struct folder *f, const struct node *node)
{
    EACH_PARAMETER (parameter, node) {
        const struct value *value = &parameter->value;
        if (parameter->loc.file &&
            !str_in_words(parameter->name, "PE SIMD parallel_window inFIFODepths outFIFODepths"))
            edit_parameter(&f->holder, node, parameter->name, "%s",
                           value->kind == VALUE_STRING ? value->text : value_text(f->arena, value));
    }
}

static void edit_layers(struct folder *f, const struct design *design,
                        const struct solution *solution, enum folding_goal goal)
{
    EACH (unit, design->units) {
        const struct choice *choice = choice_of(design, solution, unit);
        for (enum knob knob = 0; knob < KNOB_COUNT; knob++)
            if (choice->knobs[knob] != UNKNOWN &&
                (goal < NEAREST_FOLDING || choice->knobs[knob] != unit->stated[knob]))
                edit_count(&f->holder, unit->node, knob_names[knob], choice->knobs[knob]);
        if (goal != NEAREST_FOLDING)
            edit_depths(&f->holder, unit->node, true);
        if (goal < NEAREST_FOLDING)
            pass_on_settings(f, unit->node);
    }
}

static void add_to_text(void *text, const char *bytes, size_t size)
{
    text_add_bytes(text, bytes, size);
}

static void add_json_string(struct text *text, const char *string)
{
    yajl_alloc_funcs memory = yajl_in_arena(text->arena);
    yajl_gen json = yajl_gen_alloc(&memory);
    yajl_gen_config(json, yajl_gen_print_callback, add_to_text, text);
    yajl_gen_string(json, (const unsigned char *)string, strlen(string));
}

/* A line for each layer, whose edits lie together. */
static const char *file_text(const struct folder *f, const struct design *design)
{
    struct text text = {.arena = f->arena};
    const struct edit *edit = f->holder.edits.items, *end = edit + f->holder.edits.count;
    text_add(&text, "{\n  \"Defaults\": {}");
    EACH (unit, design->units) {
        text_add(&text, ",\n  ");
        add_json_string(&text, f->keys[unit->node->id]);
        text_add(&text, ": {");
        for (const char *gap = ""; edit < end && edit->node.id == unit->node->position;
             edit++, gap = ", ") {
            text_add(&text, gap);
            add_json_string(&text, edit->key);
            text_add(&text, ": ");
            if (*edit->value && !edit->value[strspn(edit->value, "[-0123456789, ]")])
                text_add(&text, edit->value);
            else
                add_json_string(&text, edit->value);
        }
        text_add(&text, "}");
    }
    text_add(&text, "\n}\n");
    return text_string(&text);
}

static struct hwgate_folded_layer *layer_row(const struct folder *f, const struct node *node,
                                             const struct choice *choice)
{
    struct hwgate_folded_layer row = {f->keys[node->id], choice->knobs[KNOB_PE],
                                      choice->knobs[KNOB_SIMD], choice->knobs[KNOB_PARALLEL_WINDOW],
                                      choice->cycles ? choice->cycles : UNKNOWN};
    memcpy(row.estimate, choice->estimate.of, sizeof row.estimate);
    EACH_PORT (port, node)
        if (port->derivation)
            row.fifo_bits +=
                larger_of(count_mul(port->derivation->planned_depth, port_width(port)), 0);
    return arena_copy(f->arena, &row, 1, sizeof row);
}

static struct hwgate_folding summary_of(const struct folder *f, const struct design *design,
                                        const struct solution *solution)
{
    const struct hwgate_folded_layer **rows =
        NEW_ARRAY(f->arena, const struct hwgate_folded_layer *, design->units.count);
    struct hwgate_folding summary = {
        .text = file_text(f, design), .cycles_per_frame = solution->cycles, .layers = rows};
    for (size_t r = 0; r < HWGATE_RESOURCE_COUNT; r++) {
        summary.estimate[r] = solution->estimate.of[r];
        summary.cost += summary.estimate[r] * resource_prices.of[r];
    }
    EACH (unit, design->units) {
        rows[summary.layer_count] = layer_row(f, unit->node, choice_of(design, solution, unit));
        summary.fifo_bits += rows[summary.layer_count++]->fifo_bits;
    }
    EACH (link, design->links) {
        summary.converter_count += link_luts(design, link, solution->chosen) > 0;
        summary.converter_luts += link_luts(design, link, solution->chosen);
    }
    return summary;
}

static const char *too_slow(struct arena *arena, const struct design *design,
                            const struct solution *fastest, const struct folding_request *request)
{
    const struct unit *slowest = design->units.items;
    EACH (unit, design->units)
        if (choice_of(design, fastest, unit)->cycles > choice_of(design, fastest, slowest)->cycles)
            slowest = unit;
    return str_format(arena,
                      "no folding%s takes %" PRId64
                      " cycles per frame or fewer; the fastest takes %" PRId64 ", in '%s'",
                      request->goal == FASTEST_FOLDING ? " within the budget" : "", request->cycles,
                      fastest->cycles, slowest->node->label);
}

static const char *refusal(struct arena *arena, const struct design *design,
                           const struct folding_request *request)
{
    static const struct resources unlimited = {{UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN}};
    struct solution cheapest = cheapest_folding(arena, design, INT64_MAX);
    if (!cheapest.chosen)
        return "no folding lets the layers be joined and keeps their names; 'hwgate check' may say "
               "why";
    struct solution fastest = fastest_folding(
        arena, design, request->goal == FASTEST_FOLDING ? budget_of(arena, request) : unlimited);
    if (fastest.chosen)
        return too_slow(arena, design, &fastest, request);
    struct text text = {.arena = arena};
    text_add(&text, "no folding was found within the budget; the cheapest needs");
    for (size_t r = 0; r < HWGATE_RESOURCE_COUNT; r++)
        text_addf(&text, "%s%s=%" PRId64, r ? "," : " ", resource_names[r],
                  cheapest.estimate.of[r]);
    return text_string(&text);
}

static struct solution solve_request(struct arena *arena, const struct design *design,
                                     const struct folding_request *request)
{
    if (request->goal == CHEAPEST_FOLDING)
        return cheapest_folding(arena, design, request->cycles);
    if (request->goal != FASTEST_FOLDING)
        return nearest_folding(arena, design);
    struct solution fastest = fastest_folding(arena, design, budget_of(arena, request));
    return request->cycles && fastest.cycles > request->cycles ? (struct solution){0} : fastest;
}

static void apply_solution(struct folder *f, const struct design *design,
                           const struct solution *solution)
{
    EACH (unit, design->units)
        for (enum knob knob = 0; knob < KNOB_COUNT; knob++)
            if (choice_of(design, solution, unit)->knobs[knob] != UNKNOWN)
                layer_set_count(f->arena, f->graph->nodes.items[unit->node->id], knob_names[knob],
                                choice_of(design, solution, unit)->knobs[knob]);
    derive_again(f);
}

/* Gives the layers their FIFOs, and the solution the rate that those keep. If that misses the
 * target, the next faster folding is tried. */
static struct solution with_fifos(struct folder *f, const struct design *design,
                                  struct solution solution, const struct folding_request *request)
{
    for (int tries = 1;; tries++) {
        apply_solution(f, design, &solution);
        forget_depths(f->graph);
        deepen_fifos(f->arena, f->graph);
        struct clashes taken = entries_taken(f->arena, design, NULL);
        EACH (pair, taken)
            cover_depths(design->units.items[pair->other].node,
                         design->units.items[pair->unit].node);
        int64_t cycles = larger_of(solution.cycles, cycles_at_depths(f->arena, f->graph));
        if (request->goal == CHEAPEST_FOLDING && cycles > request->cycles && tries < MOST_TRIES) {
            solution = cheapest_folding(f->arena, design, solution.cycles - 1);
            if (solution.chosen)
                continue;
        }
        solution.cycles = cycles;
        return solution;
    }
}

struct folding_plan finn_fold(struct arena *arena, const struct model *model,
                              const struct folding_request *request)
{
    enum folding_goal goal = request->goal;
    struct folder f = {arena, model_copy(arena, model)->graphs.items[0],
                       .holder = {.arena = arena}};
    if (goal != NEAREST_FOLDING && goal != FULL_RATE_DEPTHS)
        remove_plumbing(arena, f.graph);
    derive_again(&f);
    if (goal == FULL_RATE_DEPTHS) {
        if (f.graph->stage == STAGE_FINISHED)
            return (struct folding_plan){0};
        if (!depths_keep_rate(arena, f.graph))
            deepen_fifos(arena, f.graph);
        EACH_NODE (node, f.graph)
            edit_depths(&f.holder, node, false);
        return (struct folding_plan){.edits = f.holder.edits};
    }

    f.keys = finn_folding_keys(arena, f.graph);
    struct design design = design_of(arena, f.graph);
    if (!design.units.count)
        return (struct folding_plan){{"the model has only FIFOs and converters"}};
    struct solution solution = solve_request(arena, &design, request);
    if (!solution.chosen)
        return (struct folding_plan){
            {goal < NEAREST_FOLDING ? refusal(arena, &design, request) : NULL}};
    if (goal != NEAREST_FOLDING)
        solution = with_fifos(&f, &design, solution, request);
    if (request->cycles && solution.cycles > request->cycles)
        return (struct folding_plan){
            {str_format(arena,
                        "no folding was found whose FIFOs keep %" PRId64
                        " cycles per frame; the last that was tried takes %" PRId64,
                        request->cycles, solution.cycles)}};
    edit_layers(&f, &design, &solution, goal);
    if (goal >= NEAREST_FOLDING)
        return (struct folding_plan){.edits = f.holder.edits};
    return (struct folding_plan){summary_of(&f, &design, &solution), f.holder.edits};
}
