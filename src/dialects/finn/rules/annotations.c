/* FINN builds a layer from its attributes, but simulates and transforms the model by its tensors'
 * annotations. Where an edge joins two layers, the edge rules have already compared their ends. */
#include "dialects/finn/rules/families.h"

#include "dialects/finn/datatype.h"
#include "dialects/finn/neighbours.h"

static const char *tensor_title(struct arena *arena, const struct port *port)
{
    const char *name = port_details(port)->name.text;
    const char *side = port->is_output ? "output" : "input";
    return name ? str_format(arena, "%s '%s'", side, name) : side;
}

static void check_type(struct checker *c, const struct port *port, const struct node *reader)
{
    struct word annotation = port_details(port)->datatype;
    if (format_rival(c->doubts, port) || !annotation.text)
        return;
    struct format *annotated = NEW(c->arena, struct format);
    *annotated = finn_type_named(c->arena, annotation.text);
    if (annotated->kind == FORMAT_UNKNOWN) {
        doubt_format(c->doubts,
                     REPORT(c, RULE_UNKNOWN_TYPE, port->node, annotation.loc,
                            "the %s of '%s' is annotated '%s', which is not a FINN datatype",
                            tensor_title(c->arena, port), port->node->label, annotation.text),
                     port, NULL);
        return;
    }
    bool is_relabelled = !port->is_output && port->derivation->format_key &&
                         unit_relabels(port->node, port->derivation->format_key) &&
                         str_equal(annotation.text, "BIPOLAR");
    if (is_relabelled || format_compare(&port->format, annotated) == FORMATS_AGREE)
        return;

    const char *key = port->derivation->format_key;
    struct finding *finding = REPORT(c, RULE_ANNOTATION_MISMATCH, port->node, port->format.loc,
                                     "'%s' %s %s but its %s is annotated %s", port->node->label,
                                     port->is_output ? "writes" : "reads", port->format.name,
                                     tensor_title(c->arena, port), annotation.text);
    if (reader)
        finding_add_node(finding, reader);
    if (annotation.loc.line)
        finding_note(finding, annotation.loc, "the annotation is here");
    finding_help(finding,
                 "the hardware is built from %s; correct whichever is stale, or run InferDataTypes",
                 key ? key : "its input types");
    /* FINN writes a result's annotation anew from its layer. Only the driver, which packs the
     * design's input, and the layer after a software node go by one. */
    if (port->is_output)
        finding->severity = SEVERITY_WARNING;
    doubt_format(c->doubts, finding, port, annotated);
}

/* The tensor of external weights is one copy of them, where their stream has many. */
static bool may_repeat_weights(const struct port *port)
{
    return layer_is(port->node, LAYER_FIFO) &&
           layer_product(port->node, "normal_shape") ==
               shape_count_from(&port->derivation->stated_shape, 0);
}

static void check_count(struct checker *c, const struct port *port)
{
    const struct node *node = port->node;
    const struct shape *stated = &port->derivation->stated_shape;
    int64_t built = shape_count_from(&port->shape, 0);
    int64_t described = shape_count_from(stated, 0);
    if (doubt_on(c->doubts, DOUBT_SIZES, node) || !counts_differ(built, described) ||
        (may_repeat_weights(port) && described > 0 && built % described == 0))
        return;
    struct finding *finding = REPORT(c, RULE_ELEMENT_COUNT, node, port->shape.loc,
                                     "'%s' %s %" PRId64 " elements per frame but its %s is %s",
                                     node->label, port->is_output ? "writes" : "reads", built,
                                     tensor_title(c->arena, port), shape_text(c->arena, stated));
    finding_help(finding, "its attributes give %s; correct them, or the tensor",
                 shape_text(c->arena, &port->shape));
    if (port->is_output) /* as for its type */
        finding->severity = SEVERITY_WARNING;
    doubt_node(c->doubts, finding, DOUBT_SIZES, node);
}

static bool has_own_tensor(const struct port *port)
{
    return port && port->derivation && !port->derivation->raw;
}

static void check_port(struct checker *c, const struct port *port, const struct node *reader)
{
    if (!has_own_tensor(port))
        return;
    check_type(c, port, reader);
    check_count(c, port);
}

/* FINN narrows weightDataType and leaves the annotation, so the two may differ. But in XNOR mode a
 * BINARY 0 stands for -1, and in any other type for itself. */
static void check_xnor_weights(struct checker *c, const struct node *node)
{
    if (!layer_has_weights(node) || node->incomplete || !layer_integer(node, "binaryXnorMode", 0))
        return;
    const struct port *weights = &node->inputs.items[1];
    const char *annotation =
        port_details(weights->producer ? weights->producer : weights)->datatype.text;
    struct format type = layer_type(c->arena, node, "weightDataType");
    if (!str_equal(annotation, "BINARY") || type.width <= 1)
        return;
    finding_help(REPORT(c, RULE_ANNOTATION_MISMATCH, node, type.loc,
                        "'%s' reads its weights as %s but they are annotated BINARY", node->label,
                        type.name),
                 "with binaryXnorMode a 0 stands for -1 only in that type; use BINARY");
}

/* Each tensor is held against its producer if that is a layer, and else against its reader. */
void check_finn_annotations(struct checker *c)
{
    struct map checked = {.arena = c->arena};
    EACH_NODE (node, c->graph) {
        EACH_INPUT (input, node) {
            const struct port *producer = input->producer;
            if (!producer || !producer->derivation)
                check_port(c, input, node);
            else if (map_entry(&checked, (const char *)&producer, sizeof(const void *))->mark++ ==
                     0)
                check_port(c, producer, node);
        }
        EACH_OUTPUT (output, node)
            if (output->readers == 0)
                check_port(c, output, NULL);
        check_xnor_weights(c, node);
    }
    EACH (output, c->graph->outputs)
        if (map_entry(&checked, (const char *)&output->port, sizeof(const void *))->mark++ == 0)
            check_port(c, output->port, NULL);
}
