#include "dialects/finn/layers/ports.h"

static void set_shape(struct layer_reader *r, struct port *port, const struct dims *dims)
{
    struct node *node = r->node;
    port->shape = (struct shape){.loc = node->name.loc};
    if (dims->is_unknown)
        return;
    if (dims_count(dims) == UNKNOWN) {
        if (!doubt_on(r->doubts, DOUBT_SIZES, node))
            doubt_add(r->doubts,
                      LAYER_REPORT(r, RULE_SIZE_OVERFLOW, node->name.loc,
                                   "'%s' has more elements per frame than 64 bits can count",
                                   node->label),
                      DOUBT_SIZES, node, node)
                ->is_final = true;
        return;
    }
    static const int64_t scalar = 1;
    port->shape.rank = dims->rank ? dims->rank : 1;
    port->shape.dims =
        arena_copy(r->arena, dims->rank ? dims->at : &scalar, port->shape.rank, sizeof scalar);
}

static struct port *set_port(struct layer_reader *r, const struct ports *ports, size_t index,
                             const struct dims *dims, struct lanes lanes, const struct typed *type)
{
    if (index >= ports->count)
        return NULL;
    struct port *port = &ports->items[index];
    port->derivation = NEW(r->arena, struct derivation);
    *port->derivation = (struct derivation){port->format, port->shape, type->key};
    port->bare = false;
    port->format = type->format;
    set_shape(r, port, dims);

    port->stream = (struct stream){.flat = true};
    if (lanes.count != UNKNOWN && lanes.source) {
        port->stream.axes = arena_copy(r->arena, &lanes, 1, sizeof lanes);
        port->stream.axis_count = 1;
    }
    return port;
}

struct port *set_input(struct layer_reader *r, size_t index, struct dims dims, struct lanes lanes,
                       struct typed type)
{
    return set_port(r, &r->node->inputs, index, &dims, lanes, &type);
}

struct port *set_output(struct layer_reader *r, size_t index, struct dims dims, struct lanes lanes,
                        struct typed type)
{
    return set_port(r, &r->node->outputs, index, &dims, lanes, &type);
}

static void expect_count(struct layer_reader *r, enum rule rule, size_t count, int64_t expected,
                         const char *because)
{
    struct node *node = r->node;
    if (node->incomplete || !counts_differ((int64_t)count, expected))
        return;
    LAYER_REPORT(r, rule, node->name.loc, "'%s' has %zu %s%s, but %s calls for %" PRId64,
                 node->label, count, rule == RULE_OPERAND_COUNT ? "input" : "output",
                 plural((int64_t)count), because ? because : node->op_name.text, expected);
    node->incomplete = true;
}

void expect_ports(struct layer_reader *r, int64_t inputs, int64_t outputs, const char *because)
{
    expect_count(r, RULE_OPERAND_COUNT, r->node->inputs.count, inputs, because);
    expect_count(r, RULE_RESULT_COUNT, r->node->outputs.count, outputs, because);
}

static const char *stored_noun(const struct node *node, size_t input)
{
    if (input == 2 || layer_is(node, LAYER_THRESHOLDING))
        return "thresholds";
    return layer_has_weights(node) ? "weights" : "parameters";
}

static struct shape *stored_shape(const struct node *node, size_t input)
{
    struct shape *shape = input < node->inputs.count ? &node->inputs.items[input].shape : NULL;
    return shape && shape->dims ? shape : NULL;
}

int64_t size_as_stored(struct layer_reader *r, const char *name, int64_t size, size_t input,
                       uint32_t axis)
{
    const struct node *node = r->node;
    const struct shape *shape = stored_shape(node, input);
    if (!shape || axis >= shape->rank || !counts_differ(shape->dims[axis], size))
        return size;
    const struct setting *setting = layer_setting(node, name);
    if (!setting)
        return UNKNOWN;
    finding_help(LAYER_REPORT(r, RULE_PARAMETER_MISMATCH, setting->loc,
                              "'%s' sets %s to %s, but its %s are %s", node->label, name,
                              value_text(r->arena, &setting->value), stored_noun(node, input),
                              shape_text(r->arena, shape)),
                 "they call for %" PRId64 " where %s gives %" PRId64, shape->dims[axis], name,
                 size);
    attribute_reject(r, setting);
    return UNKNOWN;
}

bool expect_stored_rank(struct layer_reader *r, size_t input, uint32_t rank, const char *layout)
{
    const struct node *node = r->node;
    const struct shape *shape = stored_shape(node, input);
    if (!shape || shape->rank == rank)
        return true;
    finding_help(LAYER_REPORT(r, RULE_OPERAND_SHAPE, node->name.loc, "the %s of '%s' are %s",
                              stored_noun(node, input), node->label, shape_text(r->arena, shape)),
                 "FINN lays them out as %s", layout);
    return false;
}

struct typed computed_type(const struct layer_reader *r, struct format format)
{
    format.loc = format.name_loc = r->node->name.loc;
    return (struct typed){format, NULL};
}

struct dims image_dims(int64_t batch, struct plane plane, int64_t channels)
{
    struct dims rows = dims_with(dims_with((struct dims){0}, batch), plane.height);
    return dims_with(dims_with(rows, plane.width), channels);
}

struct format type_of_sum(const struct layer_reader *r, struct range sum)
{
    return sum.is_known ? finn_smallest_type(r->arena, sum.low < 0 ? sum.low : sum.high)
                        : (struct format){0};
}

static void report_types(struct layer_reader *r, struct typed *a, struct typed *b, const char *help)
{
    finding_help(LAYER_REPORT(r, RULE_PARAMETER_RELATION, (b->format.loc.line ? b : a)->format.loc,
                              "'%s' has %s = %s but %s = %s", r->node->label, a->key,
                              a->format.name, b->key, b->format.name),
                 "%s", help);
    a->format.kind = b->format.kind = FORMAT_UNKNOWN;
}

void expect_same_type(struct layer_reader *r, struct typed *a, struct typed *b)
{
    if (format_compare(&a->format, &b->format) != FORMATS_AGREE)
        report_types(r, a, b, "it passes elements on unchanged, so the two must be equal");
}

void expect_same_sign(struct layer_reader *r, struct typed *a, struct typed *b)
{
    if (a->format.kind != FORMAT_UNKNOWN && b->format.kind != FORMAT_UNKNOWN &&
        a->format.is_signed != b->format.is_signed)
        report_types(r, a, b, "both must be signed, or neither");
}

static struct lanes titled_lanes(const struct layer_reader *r, const char *title, struct loc loc,
                                 int64_t count)
{
    struct setting *source = NEW(r->arena, struct setting);
    *source = (struct setting){.name = title, .key = loc, .loc = loc};
    return (struct lanes){count, source};
}

struct lanes lanes_by(const struct layer_reader *r, const char *name, int64_t count)
{
    return titled_lanes(r, name, layer_loc(r->node, name), count);
}

struct lanes lanes_fixed(const struct layer_reader *r, int64_t count)
{
    return titled_lanes(r, "the operator", r->node->name.loc, count);
}

struct lanes lanes_jointly(const struct layer_reader *r, struct lanes lanes, const char *name,
                           int64_t factor, const char *title)
{
    if (factor == 1 || !lanes.source)
        return lanes;
    return titled_lanes(r, title,
                        lanes.source->loc.line ? lanes.source->loc : layer_loc(r->node, name),
                        count_mul(lanes.count, factor));
}
