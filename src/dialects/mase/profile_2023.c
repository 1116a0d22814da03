/* --profile mase-2023: MASE's own verifier to the letter, where that refuses designs that work. */
#include "dialects/mase/dialect.h"

static void restrict_by(struct finding *finding, const char *requirement)
{
    finding_help(finding, "MASE's 2023 verifier requires %s", requirement);
}

#define RESTRICT(c, node, loc, requirement, ...)                                                   \
    restrict_by(REPORT(c, RULE_MASE_2023_RESTRICTION, node, loc, __VA_ARGS__), requirement)

static void check_types(struct checker *c, const struct node *node)
{
    EACH_PORT (port, node) {
        const struct format *format = &port->format;
        if (format->kind == FORMAT_UNKNOWN || port->bare)
            continue;
        if (!str_in_words(format->name, "fixed float"))
            RESTRICT(c, node, format->name_loc, "the type fixed, float or NA", "'%s' of '%s' is %s",
                     port->name, node->label, format->name);
        else if (format->kind == FORMAT_FLOAT && format->width == 16)
            RESTRICT(c, node, format->loc, "floats of 32 or 64 bits", "'%s' of '%s' is float<16>",
                     port->name, node->label);
    }
    const struct port *input = node_input(node), *result = node_output(node);
    if (input && result && !node_is(node, OP_OUTPUT) &&
        format_compare(&input->format, &result->format) == FORMATS_DIFFER_IN_KIND &&
        formats_dispute(c->doubts, input, result) != FORMATS_AGREE)
        RESTRICT(c, node, result->format.name_loc, "a result of the same type as the first input",
                 "'%s' turns %s into %s", node->label, input->format.name, result->format.name);
}

static bool is_fixed(const struct checker *c, const struct port *port)
{
    return port && port->format.kind == FORMAT_FIXED && !format_rival(c->doubts, port);
}

static void check_lossless(struct checker *c, const struct node *node)
{
    const struct port *input = node_input(node), *result = node_output(node);
    const struct port *weight = node_operand(node, "weight", 1),
                      *bias = node_operand(node, "bias", 2);
    if (!is_fixed(c, input) || !is_fixed(c, weight) || !is_fixed(c, result) ||
        (bias && !is_fixed(c, bias)) || !input->shape.dims)
        return;
    int sum_width =
        input->format.width + weight->format.width + ceil_log2(shape_axis(&input->shape, 0));
    int64_t width = larger_of(bias ? bias->format.width : 0, sum_width) + 1;
    int64_t fraction = larger_of(bias ? bias->format.fraction : 0,
                                 input->format.fraction + weight->format.fraction);
    if (result->format.width != width || result->format.fraction != fraction)
        RESTRICT(c, node, result->format.loc, "a linear layer to be lossless",
                 "'%s' gives %s, but its exact sum is fixed<%" PRId64 ",%" PRId64 ">", node->label,
                 format_text(c->arena, &result->format), width, fraction);
}

void check_mase_2023_common(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        check_types(c, node);
        if (node->op_name.text &&
            !str_in_words(node->op_name.text, "placeholder constant output linear relu flatten"))
            RESTRICT(c, node, node->op_name.loc,
                     "placeholder, constant, output, linear, relu or flatten",
                     "'%s' has the operator '%s'", node->label, node->op_name.text);
        if (node->outputs.count > 1 && !node->incomplete)
            RESTRICT(c, node, node->outputs.items[1].loc, "at most one result",
                     "'%s' has %zu results", node->label, node->outputs.count);
        if (node_is(node, OP_LINEAR))
            check_lossless(c, node);
    }
}

static void check_hardware_node(struct checker *c, const struct node *node)
{
    const struct hardware *hardware = &node->hardware;
    struct word toolchain = hardware->toolchain;
    if (toolchain.text && !str_in_words(toolchain.text, "INTERNAL EXTERNAL HLS"))
        RESTRICT(c, node, toolchain.loc, "the toolchain INTERNAL, EXTERNAL or HLS",
                 "'%s' has the toolchain '%s'", node->label, toolchain.text);

    EACH_PORT (port, node) {
        struct word storage = port->interface ? port->interface->storage : (struct word){0};
        if (storage.text && !str_equal(storage.text, "BRAM"))
            RESTRICT(c, node, storage.loc, "the storage BRAM", "'%s' of '%s' is stored in %s",
                     port->name, node->label, storage.text);
    }
    EACH (parameter, hardware->parameters)
        if (!parameter->rejected && !value_is_number(&parameter->value))
            RESTRICT(c, node, parameter->loc, "every parameter to be an integer",
                     "%s of '%s' is %s", parameter->name, node->label,
                     value_text(c->arena, &parameter->value));

    const struct port *input = node_input(node);
    if ((node_is(node, OP_LINEAR) || node_is(node, OP_RELU)) && input &&
        !doubt_on(c->doubts, DOUBT_PINS, input) && input->format.kind != FORMAT_UNKNOWN &&
        input->format.kind != FORMAT_FIXED)
        RESTRICT(c, node, input->format.name_loc, "linear and relu to be fixed point",
                 "'%s' computes in %s", node->label, format_text(c->arena, &input->format));
}

void check_mase_2023_hardware(struct checker *c)
{
    EACH_NODE (node, c->graph)
        if (node_is_hardware(node))
            check_hardware_node(c, node);
}
