#include "dialects/finn/derive.h"

#include "dialects/finn/arithmetic.h"
#include "dialects/finn/constants.h"
#include "dialects/finn/layers/ports.h"

static layer_describer *const describers[LAYER_COUNT] = {
    [LAYER_MVAU] = describe_mvau,
    [LAYER_VVAU] = describe_vvau,
    [LAYER_THRESHOLDING] = describe_thresholding,
    [LAYER_CHANNELWISE] = describe_channelwise,
    [LAYER_REQUANT] = describe_channelwise,
    [LAYER_DUPLICATE] = describe_duplicate,
    [LAYER_ADD] = describe_add,
    [LAYER_ELTWISE] = describe_eltwise,
    [LAYER_ELEMENTWISE] = describe_elementwise,
    [LAYER_CONCAT] = describe_concat,
    [LAYER_SPLIT] = describe_split,
    [LAYER_WINDOW] = describe_window,
    [LAYER_PADDING] = describe_padding,
    [LAYER_PIXEL_PADDING] = describe_pixel_padding,
    [LAYER_POOL] = describe_pool,
    [LAYER_MAX_POOL] = describe_max_pool,
    [LAYER_GLOBAL_POOL] = describe_global_pool,
    [LAYER_DOWNSAMPLER] = describe_downsampler,
    [LAYER_UPSAMPLER] = describe_upsampler,
    [LAYER_CROP] = describe_crop,
    [LAYER_LABEL_SELECT] = describe_label_select,
    [LAYER_LOOKUP] = describe_lookup,
    [LAYER_SOFTMAX] = describe_row_norm,
    [LAYER_LAYER_NORM] = describe_row_norm,
    [LAYER_SHUFFLE] = describe_shuffle,
    [LAYER_INNER_SHUFFLE] = describe_shuffle,
    [LAYER_ATTENTION] = describe_attention,
    [LAYER_SPLIT_HEADS] = describe_heads,
    [LAYER_MERGE_HEADS] = describe_heads,
    [LAYER_REPLICATE] = describe_replicate,
    [LAYER_RESHAPE] = describe_reshape,
    [LAYER_SQUEEZE] = describe_reshape,
    [LAYER_CONVERTER] = describe_converter,
    [LAYER_FIFO] = describe_fifo,
    [LAYER_DMA] = describe_dma,
    [LAYER_LAST_MARKER] = describe_last_marker,
    [LAYER_CHECKSUM] = describe_checksum,
    [LAYER_LOOP] = describe_loop,
};

static const struct finn_layer *layer_named_by(const struct node *node)
{
    return !node->implicit && node->op_name.text && !node->hardware.module.text
               ? finn_layer_named(node->op_name.text)
               : NULL;
}

static void find_layers(struct arena *arena, struct graph *graph, const struct map *ops)
{
    LIST(struct layer_record *) undecided = {0};
    bool is_old = false;
    EACH_NODE (node, graph) {
        const struct finn_layer *layer = layer_named_by(node);
        node->software = node->implicit && !node_has(node, OP_BOUNDARY);

        if (!layer)
            continue;
        struct layer_record *record = NEW(arena, struct layer_record);
        *record = (struct layer_record){layer, finn_form_named(layer, node->op_name.text)};
        node->hardware.layer = record;
        node->op = map_get(ops, layer->op);
        is_old |= record->form == FORM_OLD_HLS;
        if (record->form == FORM_UNDECIDED)
            PUSH(arena, undecided, record);
    }
    /* Some names are those of every release. Such a layer is as old as the others. */
    EACH (record, undecided)
        (*record)->form = is_old ? FORM_OLD_HLS : FORM_UNDECIDED;
}

void finn_find_layers(struct arena *arena, struct model *model)
{
    struct map ops = {.arena = arena};
    ops_index(&ops);
    EACH (graph, model->graphs)
        find_layers(arena, *graph, &ops);
}

/* From here on the port stands on its own, as the file describes its tensor. */
static void take_producers_tensor(struct port *input)
{
    const struct port *producer = input->producer;
    if (producer && input->bare) {
        const struct derivation *derivation = producer->derivation;
        input->format = derivation ? derivation->stated_format : producer->format;
        input->shape = derivation ? derivation->stated_shape : producer->shape;
    }
    input->bare = false;
}

/* As the generated code has them. Up to v0.10 a lone output has no number. */
static void name_streams(struct arena *arena, const struct graph *graph, struct node *node)
{
    bool is_unnumbered = node->outputs.count == 1 &&
                         (finn_release(graph) == RELEASE_0_10 || layer_form(node) == FORM_OLD_HLS);
    EACH_PORT (port, node) {
        const struct ports *side = port->is_output ? &node->outputs : &node->inputs;
        if (port->derivation)
            port->name = port->is_output && is_unnumbered
                             ? "out_V"
                             : str_format(arena, "%s%td_V", port->is_output ? "out" : "in",
                                          port - side->items);
    }
}

void finn_describe_layer(const struct run *run, const struct graph *graph, struct node *node)
{
    describers[layer_of(node)->kind](
        &(struct layer_reader){run->arena, run->findings, run->doubts, graph, node});
    finn_derive_schedule(run->arena, node);
}

static void describe_nodes(const struct run *run, struct graph *graph)
{
    EACH_NODE (node, graph) {
        EACH_INPUT (input, node)
            if (node_is_hardware(node) || (input->producer && input->producer->derivation))
                take_producers_tensor(input);
        node->hardware.is_generated =
            layer_of(node) || settings_find(&node->hardware.parameters, "backend");
        if (!layer_of(node))
            continue;
        finn_migrate_statistics(run->arena, node);
        struct layer_reader reader = {run->arena, run->findings, run->doubts, graph, node};
        attributes_check_choices(&reader);
        attributes_check_presence(&reader);
        finn_describe_layer(run, graph, node);
        name_streams(run->arena, graph, node);
        finn_derive_arithmetic(run->arena, node);
    }
}

/* FINN forks streams while it makes layers, then specialises and folds them, then inserts
 * converters and last FIFOs. So the latest kind of node that is present tells the stage. */
static enum stage infer_stage(const struct graph *graph)
{
    bool has_layers = false, has_converters = false, is_converting = false;
    EACH_NODE (node, graph) {
        const struct finn_layer *layer = layer_of(node);
        if (layer_is(node, LAYER_FIFO))
            return STAGE_FINISHED;
        has_layers |= layer != NULL;
        has_converters |= layer_is(node, LAYER_CONVERTER);
        is_converting |= node->software || (layer && layer_form(node) == FORM_UNDECIDED);
    }
    if (!has_layers || graph->model->is_stitched)
        return STAGE_FINISHED;
    if (has_converters)
        return STAGE_BEFORE_FIFOS;
    return is_converting ? STAGE_BEFORE_FORKS : STAGE_BEFORE_CONVERTERS;
}

/* Folding ends by estimating each layer's cycles. */
static bool awaits_folding(const struct graph *graph)
{
    EACH_NODE (node, graph)
        if (layer_integer(node, "cycles_estimate", 0) || layer_has_code(node))
            return false;
    return graph->stage >= STAGE_BEFORE_CONVERTERS && slowest_unfolded_unit(graph);
}

void finn_derive(const struct run *run, struct model *model)
{
    finn_check_target(run->arena->guard, model);
    /* A loop takes its ports from its body, which comes later in the model. */
    for (size_t i = model->graphs.count; i-- > 0;) {
        struct graph *graph = model->graphs.items[i];
        describe_nodes(run, graph);
        graph->stage = infer_stage(graph);
        graph->is_unfolded = awaits_folding(graph);
    }
}
