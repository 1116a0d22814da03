/* The changes of fix, and the choices of fold, as text and as JSON. */
#include <inttypes.h>

#include "base/characters.h"
#include "hwgate/fix.h"
#include "report/json_writer.h"

static const char *const resource_names[] = {"lut", "bram18", "dsp", "uram"};

static void add_change(struct text *out, const struct hwgate_change *change)
{
    const struct hwgate_edit *edit = change->edit;
    struct text line = {.arena = out->arena};
    text_add(&line, edit->place->file);
    if (edit->place->line)
        text_addf(&line, ":%u:%u", edit->place->line, edit->place->column);
    text_add(&line, ": changed: ");
    if (edit->node)
        text_addf(&line, "%s%s%s of '%s' ", edit->port ? edit->port : "", edit->port ? "." : "",
                  edit->key, edit->node);
    if (change->old_value)
        text_addf(&line, "%s%s ", edit->node ? "from " : "", change->old_value);
    text_addf(&line, "to %s [%s]", edit->value, change->rule);
    text_add_escaped(out, text_string(&line));
    text_add(out, "\n");
}

static void add_figure(struct text *out, int width, int64_t figure)
{
    if (figure < 0)
        text_addf(out, " %*s", width, "-");
    else
        text_addf(out, " %*" PRId64, width, figure);
}

static void add_row(struct text *out, size_t width, const struct hwgate_folded_layer *row)
{
    size_t start = out->size;
    text_add_escaped(out, row->node);
    text_addf(out, "%*s", (int)(out->size - start < width ? width - (out->size - start) : 0), "");
    add_figure(out, 5, row->pe);
    add_figure(out, 5, row->simd);
    add_figure(out, 8, row->parallel_window);
    add_figure(out, 10, row->cycles);
    for (size_t i = 0; i < HWGATE_RESOURCE_COUNT; i++)
        add_figure(out, i == HWGATE_LUT ? 8 : 6, row->estimate[i]);
    add_figure(out, 10, row->fifo_bits);
    text_add(out, "\n");
}

static void add_folding(struct text *out, const struct hwgate_folding *folding)
{
    enum {
        WIDEST_NAME = 48
    };
    struct hwgate_folded_layer converters = {str_format(out->arena, "%" PRId64 " converter%s",
                                                        folding->converter_count,
                                                        plural(folding->converter_count)),
                                             -1,
                                             -1,
                                             -1,
                                             -1,
                                             {folding->converter_luts}};
    struct hwgate_folded_layer total = {
        "total", -1, -1, -1, folding->cycles_per_frame, .fifo_bits = folding->fifo_bits};
    memcpy(total.estimate, folding->estimate, sizeof total.estimate);
    size_t width = strlen(converters.node);
    for (size_t i = 0; i < folding->layer_count; i++) {
        size_t size = strlen(folding->layers[i]->node);
        width = size > width && size <= WIDEST_NAME ? size : width;
    }
    text_addf(out,
              "%-*s    PE  SIMD parallel     cycles      LUT BRAM18    DSP   URAM  FIFO bits\n",
              (int)width, "layer");
    for (size_t i = 0; i < folding->layer_count; i++)
        add_row(out, width, folding->layers[i]);
    add_row(out, width, &converters);
    add_row(out, width, &total);
    text_addf(
        out,
        "\n%" PRId64 " cycles per frame at a cost of %" PRId64
        ". These are FINN's estimates, which leave out the FIFOs.\n"
        "Built designs take 2 to 5 times the LUTs, so only synthesis shows whether it fits.\n",
        folding->cycles_per_frame, folding->cost);
}

bool render_repairs_text(struct text *out, const hwgate_result *result)
{
    const struct hwgate_repair *repair = hwgate_result_repair(result);
    const struct hwgate_folding *folding = hwgate_result_folding(result);
    for (size_t i = 0; repair && i < repair->change_count; i++)
        add_change(out, repair->changes[i]);
    if (repair)
        text_addf(out, "%zu change%s\n", repair->change_count,
                  plural((int64_t)repair->change_count));
    if (folding && folding->refusal) {
        text_add_escaped(out, str_format(out->arena, "%s: error: %s",
                                         hwgate_result_summary(result)->file, folding->refusal));
        text_add(out, "\n");
    } else if (folding) {
        add_folding(out, folding);
    }
    return !folding || !folding->refusal;
}

static void put_figure(yajl_gen json, const char *key, int64_t figure)
{
    if (figure < 0)
        put_text(json, key, NULL);
    else
        put_count(json, key, (size_t)figure);
}

static void put_estimate(yajl_gen json, const int64_t *estimate)
{
    open_mapping(json, "estimate");
    for (size_t i = 0; i < HWGATE_RESOURCE_COUNT; i++)
        put_figure(json, resource_names[i], estimate[i]);
    yajl_gen_map_close(json);
}

static void put_folding(yajl_gen json, const struct hwgate_folding *folding)
{
    put_text(json, "refusal", folding->refusal);
    if (folding->refusal)
        return;
    put_figure(json, "cycles_per_frame", folding->cycles_per_frame);
    put_figure(json, "cost", folding->cost);
    put_estimate(json, folding->estimate);
    put_figure(json, "fifo_bits", folding->fifo_bits);
    put_figure(json, "converters", folding->converter_count);
    open_list(json, "layers");
    for (size_t i = 0; i < folding->layer_count; i++) {
        const struct hwgate_folded_layer *layer = folding->layers[i];
        yajl_gen_map_open(json);
        put_text(json, "node", layer->node);
        put_figure(json, "PE", layer->pe);
        put_figure(json, "SIMD", layer->simd);
        put_figure(json, "parallel_window", layer->parallel_window);
        put_figure(json, "cycles", layer->cycles);
        put_estimate(json, layer->estimate);
        put_figure(json, "fifo_bits", layer->fifo_bits);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

void put_repairs(yajl_gen json, const hwgate_result *result)
{
    const struct hwgate_repair *repair = hwgate_result_repair(result);
    if (hwgate_result_folding(result))
        put_folding(json, hwgate_result_folding(result));
    if (!repair)
        return;
    open_list(json, "changes");
    for (size_t i = 0; i < repair->change_count; i++) {
        yajl_gen_map_open(json);
        put_text(json, "rule", repair->changes[i]->rule);
        put_edit(json, repair->changes[i]->edit);
        put_text(json, "old_value", repair->changes[i]->old_value);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    put_text(json, "diff", repair->diff);
}
