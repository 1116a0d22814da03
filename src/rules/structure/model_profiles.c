/* What the profiles oxfuse, onert, luci and glow require beyond the rows of the operator table. */
#include "rules/checker.h"

static const element_set glow_types =
    ELEMENT_BIT(FLOAT64) | ELEMENT_BIT(FLOAT32) | ELEMENT_BIT(FLOAT16) | ELEMENT_BIT(BFLOAT16) |
    ELEMENT_BIT(INT64) | ELEMENT_BIT(INT32) | ELEMENT_BIT(UINT8) | ELEMENT_BIT(QINT8) |
    ELEMENT_BIT(QUINT8) | ELEMENT_BIT(QINT32) | ELEMENT_BIT(UINT8_FUSED) |
    ELEMENT_BIT(UINT4_FUSED) | ELEMENT_BIT(BOOL);

#define RESTRICT(c, profile, node, loc, ...)                                                       \
    help_with_restriction(REPORT(c, restriction_of(profile), node, loc, __VA_ARGS__), profile)

static bool has_empty_axis(const struct shape *shape)
{
    for (uint32_t axis = 0; shape->dims && axis < shape->rank; axis++)
        if (shape->dims[axis] == 0)
            return true;
    return false;
}

static void check_tensor(struct checker *c, const struct port *port)
{
    const struct node *node = port->node;
    if (c->profiles & PROFILE_OXFUSE && !shape_rival(c->doubts, port) &&
        has_empty_axis(&port->shape))
        RESTRICT(c, PROFILE_OXFUSE, node, port->shape.loc, "'%s' of '%s' is %s, which is empty",
                 port->name, node->label, shape_text(c->arena, &port->shape));
    if (c->profiles & PROFILE_GLOW && port->format.element && !format_rival(c->doubts, port) &&
        !element_in(port->format.element, glow_types))
        RESTRICT(c, PROFILE_GLOW, node, port->format.name_loc,
                 "'%s' of '%s' is %s, which is not among Glow's types", port->name, node->label,
                 port->format.name);
}

static bool is_integers(const struct value *value)
{
    if (value->kind != VALUE_LIST)
        return value->kind == VALUE_INTEGER;
    for (uint32_t i = 0; i < value->count; i++)
        if (value->items[i].kind != VALUE_INTEGER)
            return false;
    return value->count > 0;
}

/* Torch also takes stride=[] and padding="same". */
static void check_integer_attributes(struct checker *c, const struct node *node)
{
    EACH (attribute, node->attributes)
        if (str_in_words(attribute->name, "stride padding kernel_size permutation") &&
            attribute->value.kind != VALUE_NULL && !is_integers(&attribute->value))
            RESTRICT(c, PROFILE_GLOW, node, attribute->loc,
                     "'%s' of '%s' is %s, not one or more integers", attribute->name, node->label,
                     value_text(c->arena, &attribute->value));
}

/* Once buffers are allocated, Glow writes a result without a view into its one reader's. */
static void check_destination(struct checker *c, const struct port *result)
{
    const struct node *node = result->node;
    if (!node_has(node, OP_BOUNDARY) && !port_details(result)->view && result->readers != 1)
        RESTRICT(c, PROFILE_GLOW, node, result->loc,
                 "'%s' of '%s' has no view and %u readers, so its buffer is not known",
                 result->name, node->label, result->readers);
}

void check_model_profiles(struct checker *c)
{
    if (!(c->profiles & (PROFILE_OXFUSE | PROFILE_GLOW)))
        return;
    bool is_allocated = false;
    EACH_NODE (node, c->graph)
        is_allocated |= node_is(node, OP_BUFFER);
    EACH_NODE (node, c->graph) {
        if (c->profiles & PROFILE_GLOW && !doubt_on(c->doubts, DOUBT_SIZES, node))
            check_integer_attributes(c, node);
        EACH_PORT (port, node) {
            if (!port->from.text)
                check_tensor(c, port);
            if (port->is_output && is_allocated && c->profiles & PROFILE_GLOW)
                check_destination(c, port);
        }
    }
}
