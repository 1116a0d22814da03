#include "dialects/hls4ml/dialect.h"

static struct format format_for(const struct port *output)
{
    const struct value *stated = hls_value_for(output, "result_t");
    if (!stated || stated->kind != VALUE_STRING)
        return (struct format){0};
    struct number_type type = hls_type_named(stated->text);
    struct format format = {FORMAT_FIXED,
                            .is_signed = type.is_signed,
                            type.width,
                            type.fraction,
                            .loc = hls_loc(output->node, "result_t"),
                            .name = stated->text};
    if (!type.held.is_known) {
        int width = 0;
        str_read_index(str_after(strchr(stated->text, '<'), "<"), &width);
        format.kind = width ? FORMAT_CODED : FORMAT_UNKNOWN;
        format.width = width;
    }
    return format;
}

/* An array is a stream of one beat. */
static struct stream stream_for(struct arena *arena, const struct port *output, bool has_streams)
{
    const struct value *stated = hls_value_for(output, "lanes");
    int64_t count = !has_streams             ? shape_count_from(&output->shape, 0)
                    : !stated                ? shape_axis(&output->shape, 0)
                    : value_is_count(stated) ? stated->integer
                                             : UNKNOWN;
    if (count < 1)
        return (struct stream){0};
    struct setting source = {"n_elem", .loc = hls_loc(output->node, "lanes")};
    struct lanes lanes = {count, arena_copy(arena, &source, 1, sizeof source)};
    return (struct stream){arena_copy(arena, &lanes, 1, sizeof lanes), 1, .flat = true};
}

/* An array waits in as many registers as the layers beside it may need. */
static int64_t depth_before(const struct port *input, bool has_streams)
{
    const struct port *output = input->producer;
    const struct value *stated = hls_value_for(output, "fifo_depth");
    if (!has_streams)
        return larger_of((int64_t)input->node->id - output->node->id, 1);
    return stated && value_is_count(stated) ? stated->integer
                                            : larger_of(shape_count_from(&output->shape, 1), 1);
}

/* A layer is a template over its operands' types, so the two ends of an edge cannot differ. */
static void derive_ports(struct arena *arena, struct node *node, bool has_streams)
{
    EACH_INPUT (input, node) {
        const struct port *producer = input->producer;
        if (!producer || input->role != PORT_DATA)
            continue;
        input->format = producer->format;
        input->shape = producer->shape;
        input->stream = producer->stream;
        input->derivation = NEW(arena, struct derivation);
        struct interface *interface = NEW(arena, struct interface);
        *interface = input->interface ? *input->interface : usual_interface;
        const struct port *aliased =
            hls_kind_of(producer->node) == HLS_ALIAS ? node_input(producer->node) : NULL;
        if (!interface->fifo_depth &&
            (node_is_hardware(producer->node) || (aliased && !has_streams)))
            interface->fifo_depth = depth_before(input, has_streams);
        else if (!interface->fifo_depth && aliased && aliased->interface)
            interface->fifo_depth = aliased->interface->fifo_depth;
        input->interface = interface;
    }
    const struct port *aliased = hls_kind_of(node) == HLS_ALIAS ? node_input(node) : NULL;
    EACH_OUTPUT (output, node) {
        output->format = aliased ? aliased->format : format_for(output);
        output->stream = aliased ? aliased->stream : stream_for(arena, output, has_streams);
        output->derivation = NEW(arena, struct derivation);
    }
}

bool hls_is_checkable(const struct graph *graph, const struct node *node)
{
    return hls_kind_of(node) != HLS_UNKNOWN && hls_project_of(graph).is_known &&
           node_output(node) && (hls_kind_of(node) == HLS_INPUT || node_input(node)) &&
           !node->incomplete &&
           !hls_word_is(node, "data_format",
                        hls_multiplies(node) && hls_kind_of(node) != HLS_DENSE ? "CHANNELS_FIRST"
                                                                               : "");
}

static void list_unknown(const struct run *run, const struct hls_project *project,
                         const struct node *node)
{
    static const enum check_kind checks[] = {CHECK_SHAPES, CHECK_RANGES, CHECK_SCHEDULE};
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (!project->is_known)
            UNCHECKED(run, checks[i], node, node->name.loc,
                      "hwgate knows the Vitis and Vivado backends with io_parallel or io_stream, "
                      "and this model is for '%s'",
                      project->backend);
        else if (checks[i] != CHECK_SCHEDULE || project->has_streams)
            UNCHECKED(run, checks[i], node, node->name.loc, "hwgate has no rules for this %s layer",
                      node->op_name.text);
    }
}

static void derive(const struct run *run, struct model *model)
{
    struct graph *graph = model->graphs.items[0];
    struct hls_project project = hls_project_of(graph);
    graph->shares_results = !project.has_streams;
    EACH_NODE (node, graph) {
        if (!node->hardware.layer ||
            (hls_kind_of(node) == HLS_INPUT && !hls_setting(node, "result_t")))
            continue;
        derive_ports(run->arena, node, project.has_streams);
        bool is_known = hls_is_checkable(graph, node);
        struct arithmetic arithmetic =
            is_known ? hls_arithmetic(run->arena, graph, node)
                     : (struct arithmetic){.is_opaque = true,
                                           .has_own_rule = true,
                                           .is_nominal = true,
                                           .result = hls_type(node, "result_t")};
        node->hardware.arithmetic = arena_copy(run->arena, &arithmetic, 1, sizeof arithmetic);
        if (is_known || !project.has_streams)
            node->hardware.schedule = hls_schedule(run->arena, node, project.has_streams);
        if (!is_known)
            list_unknown(run, &project, node);
    }
}

static const char *depth_advice(struct arena *arena, const struct port *input, int64_t depth)
{
    const struct value *name = input->origin ? hls_value_for(input->origin, "variable") : NULL;
    return str_format(
        arena, ", to a depth of %" PRId64 "%s%s; hwgate.hls4ml.set_fifo_depths(model) does that",
        depth, name ? " for " : "",
        !name                        ? ""
        : name->kind == VALUE_STRING ? name->text
                                     : "its stream");
}

static const struct family rules[] = {
    {check_hls4ml_names, PHASE_STRUCTURE, PASS_HARDWARE},
    {check_hls4ml_structure, PHASE_LANES, PASS_HARDWARE},
    {check_hls4ml_numbers, PHASE_LANES, PASS_HARDWARE},
    {check_hls4ml_settings, PHASE_ORDER, PASS_HARDWARE},
    {check_hls4ml_limits, PHASE_ORDER, PASS_HARDWARE},
    {NULL},
};

const struct dialect hls4ml_dialect = {
    .name = "hls4ml",
    .emitter = {.generates_modules = true,
                .names_nothing_after_nodes = true,
                .leaves_ready_open = true,
                .fork_advice = "put a Clone after it",
                .type_text = hls_type_text,
                .advise_type = hls_advise_type,
                .depth_advice = depth_advice},
    .identify = hls_identify_layers,
    .derive = derive,
    .rules = rules,
};
