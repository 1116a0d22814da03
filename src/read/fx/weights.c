/* The tables of weights. They give each one's type and shape, but no values. */
#include "read/fx/reader.h"

static const struct data unread_data = {.count = UNKNOWN, .bytes = UNKNOWN};

/* A weight is no node of the graph, but findings about a port need one to name. */
static struct port *read_weight(struct fx_reader *r, const struct tree_pair *entry)
{
    struct node *node = NEW(r->arena, struct node);
    *node = (struct node){.position = NO_POSITION,
                          .name = {entry->key.text, entry->key.loc},
                          .label = entry->key.text};
    node_make_data_ports(r->findings, node, 0, 1);
    struct port *port = node->outputs.items;
    struct fx_object object = {&entry->value, NULL,
                               str_format(r->arena, "the weight '%s'", node->label), port->loc};
    if (json_is(&entry->value, JSON_OBJECT))
        fx_describe(r, port, &object);
    else
        finding_help(node_report(r->findings, RULE_INVALID_FIELD, NULL, entry->value.loc,
                                 "%s must be an object", object.subject),
                     "a weight has 'dtype', 'shape' and 'stride'");
    port_add_details(r->arena, port)->data = &unread_data;
    return port;
}

/* The scales and zero points of a weight that is quantised per channel are weights themselves. */
static void check_channels(struct fx_reader *r, const struct tree_pair *entry)
{
    static const char *const keys[] = {"q_per_channel_scales", "q_per_channel_zero_points"};
    const struct port *weight = map_get(&r->weights, entry->key.text);
    struct fx_object object = {&entry->value, NULL,
                               str_format(r->arena, "the weight '%s'", entry->key.text),
                               entry->key.loc};
    const struct tree *axis = fx_optional(r, &object, "q_per_channel_axis", JSON_INTEGER);
    if (!axis || !weight->shape.dims)
        return;
    int64_t index = tree_scalar_value(axis).integer;
    if (index < 0 || index >= weight->shape.rank) {
        fx_report_invalid(r, &object, "q_per_channel_axis", axis, "one of its axes");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct tree *name = fx_required(r, &object, keys[i], JSON_STRING);
        const struct port *list = name ? map_get(&r->weights, name->text) : NULL;
        int64_t channels = weight->shape.dims[index];
        if (name && (!list || counts_differ(shape_count_from(&list->shape, 0), channels)))
            fx_report_invalid(r, &object, keys[i], name,
                              str_format(r->arena, "the name of a weight of %" PRId64 " element%s",
                                         channels, plural(channels)));
    }
}

void fx_read_weights(struct fx_reader *r, const struct tree *weights)
{
    EACH_PAIR (entry, weights)
        map_add(&r->weights, entry->key.text, read_weight(r, entry));
    EACH_PAIR (entry, weights)
        check_channels(r, entry);
}

const struct port *fx_weight(struct fx_reader *r, const char *name)
{
    const char *module = r->module->name;
    const struct port *own =
        module ? map_get(&r->weights, str_format(r->arena, "%.200s.%s", module, name)) : NULL;
    return own ? own : map_get(&r->weights, name);
}

static void point_at_weight(struct finding *finding, struct loc loc)
{
    finding_note(finding, loc, "the weight is described here");
    finding_help(finding, "a get_attr node repeats its weight's description; make the two agree");
}

void fx_check_weight(struct fx_reader *r, struct node *node, const struct tree *target)
{
    struct port *result = node->outputs.items;
    port_add_details(r->arena, result)->data = &unread_data;
    const struct port *weight = fx_weight(r, target->text);
    if (!weight) {
        /* Glow takes the weights from its caller, so a dump may do without the table. */
        if (r->weights.count)
            finding_help(node_report(r->findings, RULE_INVALID_FIELD, node, target->loc,
                                     "'%s' stands for the weight '%s', which is not listed",
                                     node->label, target->text),
                         "'target' takes a key of 'weights'");
        return;
    }
    if (shapes_differ(&result->shape, &weight->shape)) {
        point_at_weight(node_report(r->findings, RULE_RESULT_SHAPE, node, result->shape.loc,
                                    "'%s' has the shape %s, but the weight '%s' has %s",
                                    node->label, shape_text(r->arena, &result->shape), target->text,
                                    shape_text(r->arena, &weight->shape)),
                        weight->shape.loc);
        result->shape.dims = NULL;
    }
    if (format_compare(&result->format, &weight->format) != FORMATS_AGREE) {
        point_at_weight(node_report(r->findings, RULE_RESULT_TYPE, node, result->format.loc,
                                    "'%s' is %s, but the weight '%s' is %s", node->label,
                                    result->format.name, target->text, weight->format.name),
                        weight->format.loc);
        result->format = (struct format){0};
    }
}
