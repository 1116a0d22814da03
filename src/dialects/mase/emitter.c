/* Graphs that are sound, but that MASE's emit_verilog_top pass turns into wrong hardware. */
#include "dialects/mase/dialect.h"
#include "dialects/mase/library.h"
#include "dialects/mase/naming.h"
#include "ir/edits.h"

/* MASE takes a node beside an input for one of these if its name starts with one and '_'. */
static const char implicit_functions[] =
    "size view to bool int flatten squeeze unsqueeze transpose permute reshape contiguous dropout "
    "eq ne gemm ge where getattr long clamp abs stack cast shape gather slice cat split tile "
    "expand full ones dim finfo detach tensor cumsum flip repeat";

static bool is_2024_instance(const struct node *node)
{
    return node_is_hardware(node) && node->hardware.naming == &naming_2024;
}

static bool reads_graph_input(const struct port *input)
{
    return input->origin && node_is(input->origin->node, OP_PLACEHOLDER);
}

static void check_scalar_streams(struct checker *c, const struct node *node)
{
    EACH_INPUT (input, node) {
        /* The tutorial's relabelling hides the Python class, but not the name. */
        bool is_scalar =
            input->role == PORT_OPTION ||
            (input->role == PORT_PARAMETER && node->hardware.library &&
             shape_count_from(&input->shape, 0) == 1 && !str_ends_with(input->name, "weight") &&
             !str_ends_with(input->name, "bias"));
        const struct setting *first = NULL;
        EACH_PARAMETER (parameter, node)
            if (!first && is_scalar && input->index < 0 && parameter->port == input)
                first = parameter;

        if (!first)
            continue;
        struct finding *finding =
            REPORT_PARAMETER(c, RULE_MASE_SCALAR_STREAM, node, input->loc,
                             "'%s' of '%s' is a scalar option, but MASE emits it as a stream",
                             input->name, node->label);
        finding_note(finding, first->key, "with parameters such as %s", first->name);
        finding_help(finding, "replace the mapping with the option's value");
        /* A module of the user's own may have the port, for all one knows. */
        if (!node->hardware.library)
            finding->severity = SEVERITY_WARNING;
        doubt_port(c->doubts, finding, DOUBT_PINS, input);
        EACH_PARAMETER (parameter, node)
            if (parameter->port == input)
                doubt_add(c->doubts, finding, DOUBT_SETTING, node, parameter);
    }
}

static bool sets(const struct port *port, enum meaning meaning, size_t index)
{
    EACH_PARAMETER (parameter, port->node)
        if (parameter->port == port && parameter->meaning == meaning && parameter->index == index)
            return true;
    return false;
}

/* Returns the finding, if there is a new one. */
static struct finding *require(struct checker *c, const struct port *port, enum meaning meaning,
                               size_t index, const char *what)
{
    static const char *const stems[] = {[MEANS_PRECISION] = "PRECISION",
                                        [MEANS_SIZE] = "TENSOR_SIZE_DIM",
                                        [MEANS_LANES] = "PARALLELISM_DIM"};
    if (doubt_on(c->doubts, DOUBT_PINS, port) || sets(port, meaning, index))
        return NULL;
    struct finding *finding = report_missing_parameter(
        c, port->node, port->loc,
        str_format(c->arena, "%s_%s_%zu", str_upper(c->arena, port->name), stems[meaning], index),
        str_format(c->arena, "set it: MASE sizes the %s for '%s' with it", what, port->name));
    return doubt_port(c->doubts, finding, DOUBT_PINS, port);
}

/* Wires and memories know nothing of the defaults that the node's module takes. */
static void check_wire_parameters(struct checker *c, const struct port *port)
{
    static const int64_t memory_defaults[] = {32, 1};
    require(c, port, MEANS_PRECISION, 0, "wire");
    bool has_lanes = false;
    for (size_t axis = 0; axis < port->stream.axis_count; axis++) {
        has_lanes |= sets(port, MEANS_LANES, axis);
        if (stream_lanes_on(&port->stream, axis) > 1)
            require(c, port, MEANS_LANES, axis, "wire");
    }
    if (!has_lanes)
        require(c, port, MEANS_LANES, 0, "wire");

    if (port->role == PORT_PARAMETER && !port->from.text)
        for (size_t axis = 0; axis < COUNT_OF(memory_defaults); axis++)
            if (counts_differ(shape_axis(&port->shape, axis), memory_defaults[axis]))
                require(c, port, MEANS_SIZE, axis, "memory");
}

/* A DiffLogic wire is as wide as its tensor. */
static void check_bit_wire_parameters(struct checker *c, const struct port *port)
{
    bool has_rows = !port->is_output && node_module_is(port->node, MODULE_BIT_FLATTEN);
    struct finding *finding = require(c, port, MEANS_SIZE, 0, "wire");
    if (!finding && has_rows)
        finding = require(c, port, MEANS_SIZE, 1, "wire");
    /* Every port and table of the module follows from the sizes, so there is nothing to build. */
    if (finding)
        doubt_node(c->doubts, finding, DOUBT_MODULE, port->node);
}

static void check_storages(struct checker *c, const struct node *node)
{
    EACH_INPUT (port, node)
        if (port->role == PORT_PARAMETER && !port->from.text &&
            !(port->interface && port->interface->storage.text) &&
            module_is_trusted(c->doubts, node))
            finding_help(REPORT(c, RULE_MISSING_FIELD, node, port->loc,
                                "'%s' of '%s' has no 'storage' in the interface", port->name,
                                node->label),
                         "add '%s: {storage: BRAM}' to the node's interface", port->name);
}

static void check_wiring(struct checker *c, const struct node *node)
{
    const struct port *from_outside = NULL;
    EACH_INPUT (input, node)
        if (reads_graph_input(input))
            from_outside = input;

    EACH_INPUT (input, node) {
        if (!input->origin || !node_is_hardware(input->origin->node))
            continue;
        const struct node *producer = input->origin->node;
        struct finding *finding = NULL;
        if (from_outside) {
            finding = REPORT(c, RULE_MASE_UNWIRED_EDGE, node, input->from.loc,
                             "'%s' also reads the graph's input, so MASE does not wire '%s' to it",
                             node->label, producer->label);
            finding_help(finding, "put a df_split between '%s' and its consumers",
                         from_outside->origin->node->label);
        } else if (input->producer != input->origin) {
            finding = REPORT(c, RULE_MASE_UNWIRED_EDGE, node, input->from.loc,
                             "MASE wires '%s' to the implicit '%s', and not through it to '%s'",
                             node->label, input->producer->node->label, producer->label);
            finding_help(finding, "remove '%s' from the graph before emission",
                         input->producer->node->label);
            /* MASE never makes such a node implicit, so whoever did may have seen to the wires. */
            finding->severity = SEVERITY_WARNING;
        } else if (input->producer->index > 0 && node->op && !node_has(node, OP_SELECTS)) {
            finding = REPORT(c, RULE_MASE_UNWIRED_EDGE, node, input->from.loc,
                             "'%s' reads '%s' of '%s', but MASE wires it to the first result",
                             node->label, input->producer->name, producer->label);
            finding_help(finding, "select the result with a getitem node");
            finding->severity = SEVERITY_WARNING; /* likewise: a traced graph always has one */
        }
        if (finding) {
            finding_add_node(finding, producer);
            finding_mark_edge(finding, input);
        }
    }
}

static void check_name(struct checker *c, const struct node *node)
{
    const char *name = node->name.text;
    if (module_has(node, MODULE_TAKES_BITS) && strpbrk(name, "abcdefghijklmnopqrstuvwxyz"))
        finding_help(
            REPORT(c, RULE_MASE_MISREAD_NAME, node, node->name.loc,
                   "MASE sizes the wires of '%s' with parameters of '%s', which do not exist", name,
                   str_upper(c->arena, name)),
            "a DiffLogic node needs a name without lower-case letters");

    const struct port *input = node_input(node);
    if (!input || !reads_graph_input(input) || !node->op || node_has(node, OP_BOUNDARY))
        return;
    const char *start = str_copy(c->arena, name, strcspn(name, "_"));
    if (!*start || !str_in_words(start, implicit_functions) ||
        str_in_words(node->op_name.text, implicit_functions) ||
        str_after(node->op_name.text, start))
        return;
    struct finding *finding =
        REPORT(c, RULE_MASE_MISREAD_NAME, node, node->name.loc,
               "MASE takes '%s' for a call of '%s', which needs no hardware, though it is %s", name,
               start, node->op_name.text);
    finding_help(finding, "rename the first node, so that it does not start with '%s'", start);
    /* This graph has got past add_hardware_metadata somehow; the next one may not. */
    if (node_is_hardware(node))
        finding->severity = SEVERITY_WARNING;
}

/* The top's ports are sized by parameters without a node's prefix. MASE copies those from the input
 * nodes and then from the output nodes, so of each name the last copy stands. */
struct top_port {
    const struct setting *width, *lanes[MAX_RANK];
};

static bool is_in_doubt(const struct checker *c, const struct port *port)
{
    return format_rival(c->doubts, port) || lanes_are_doubted(c->doubts, port) ||
           doubt_on(c->doubts, DOUBT_PINS, port) || !parameters_are_trusted(c->doubts, port->node);
}

static void copy_to_top(struct checker *c, struct map *top, const struct node *node)
{
    EACH_PARAMETER (parameter, node) {
        if (!parameter->port || parameter->port->index < 0)
            continue;
        struct top_port *port = map_get(top, parameter->port->name);
        if (!port) {
            port = NEW(c->arena, struct top_port);
            map_add(top, parameter->port->name, port);
        }
        if (parameter->meaning == MEANS_PRECISION && parameter->index == 0)
            port->width = parameter;
        else if (parameter->meaning == MEANS_LANES)
            port->lanes[parameter->index] = parameter;
    }
}

static void check_top_port(struct checker *c, const struct map *top, const struct port *port)
{
    const struct top_port *sized = map_get(top, port->name);
    for (uint32_t axis = 0; sized && port->stream.axes && axis < port->stream.axis_count; axis++)
        tie_settings(c->findings, sized->lanes[axis], port->stream.axes[axis].source);
    if (!sized || !sized->width || is_in_doubt(c, port))
        return;
    const struct setting *culprit = NULL;
    int64_t lanes = 1, width = setting_integer(sized->width, UNKNOWN);
    for (size_t axis = 0; axis < MAX_RANK; axis++) {
        int64_t count = setting_integer(sized->lanes[axis], 1);
        lanes = count_mul(lanes, count);
        if (sized->lanes[axis] && count != stream_lanes_on(&port->stream, axis))
            culprit = sized->lanes[axis];
    }
    if (!counts_differ(lanes, stream_lanes(&port->stream)))
        culprit = NULL;
    if (port->format.kind != FORMAT_UNKNOWN && counts_differ(width, port->format.width))
        culprit = sized->width;
    if (!culprit || culprit->port->node == port->node || is_in_doubt(c, culprit->port))
        return;

    const struct node *other = culprit->port->node;
    struct finding *finding =
        REPORT(c, RULE_MASE_TOP_PORT, port->node, port->loc,
               "'%s' of '%s' has %s of %d bits, but MASE gives the top's port %" PRId64
               " of %" PRId64 " bits",
               port->name, port->node->label, stream_text(c->arena, &port->stream),
               port->format.width, lanes, width);
    finding_add_node(finding, other);
    finding_note(finding, culprit->loc, "it takes %s from '%s'", culprit->name, other->label);
    finding_help(finding,
                 "give '%s' the same width and lanes on both nodes, or correct the top's "
                 "port after emission",
                 port->name);
}

static void check_top_ports(struct checker *c)
{
    struct map top = {.arena = c->arena};
    LIST(const struct port *) outer = {0};
    EACH_NODE (node, c->graph)
        EACH_INPUT (input, node)
            if (is_2024_instance(node) && reads_graph_input(input))
                PUSH(c->arena, outer, input);
    EACH_NODE (node, c->graph)
        EACH_INPUT (input, node)
            if (node_is(node, OP_OUTPUT) && input->origin && is_2024_instance(input->origin->node))
                PUSH(c->arena, outer, input->origin);

    EACH (port, outer)
        if (port == outer.items || port[-1]->node != (*port)->node)
            copy_to_top(c, &top, (*port)->node);
    EACH (port, outer)
        if ((*port)->stream.axes)
            check_top_port(c, &top, *port);
}

void check_mase_emitter(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        check_name(c, node);
        if (!is_2024_instance(node))
            continue;
        check_wiring(c, node);
        check_storages(c, node);
        if (!node->hardware.module.text || doubt_on(c->doubts, DOUBT_MODULE, node) ||
            node->incomplete)
            continue;
        check_scalar_streams(c, node);
        bool is_bits = module_has(node, MODULE_TAKES_BITS);
        EACH_PORT (port, node) {
            if (port_is_tensor(port) && is_bits)
                check_bit_wire_parameters(c, port);
            else if (port_is_tensor(port))
                check_wire_parameters(c, port);
        }
    }
    check_top_ports(c);
}
