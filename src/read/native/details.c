#include "read/native/details.h"

static const char *const data_keys[] = {"count",        "bytes",    "values", "range", "has_zero",
                                        "has_fraction", "unsorted", "sums",   NULL};
static const char *const quantisation_keys[] = {"scale", "zero_point", "axis", NULL};
static const char *const view_keys[] = {"of", "offset", NULL};

/* A lone value stands for a list of one. */
static struct value listed(struct native_reader *r, const struct tree_pair *field)
{
    struct value value = tree_value(r->arena, &field->value);
    if (value.kind == VALUE_LIST)
        return value;
    return (struct value){
        .kind = VALUE_LIST, .count = 1, .items = arena_copy(r->arena, &value, 1, sizeof value)};
}

static bool to_integers(struct arena *arena, const struct value *list, int64_t least,
                        struct integers *integers)
{
    int64_t *items = NEW_ARRAY(arena, int64_t, list->count);
    for (uint32_t i = 0; i < list->count; i++) {
        if (!value_is_number(&list->items[i]) || list->items[i].integer < least)
            return false;
        items[i] = larger_of(list->items[i].integer, UNKNOWN_VALUE + 1);
    }
    *integers = (struct integers){items, list->count};
    return true;
}

static bool to_reals(struct arena *arena, const struct value *list, struct reals *reals)
{
    double *items = NEW_ARRAY(arena, double, list->count);
    for (uint32_t i = 0; i < list->count; i++)
        if (!value_real(&list->items[i], &items[i]))
            return false;
    *reals = (struct reals){items, list->count};
    return true;
}

static struct integers read_integers(struct native_reader *r, const struct tree_pair *field,
                                     bool may_be_negative)
{
    struct integers integers = {0};
    if (!field || field_is_unknown(field))
        return integers;
    struct value list = listed(r, field);
    if (!to_integers(r->arena, &list, may_be_negative ? INT64_MIN : 0, &integers))
        field_report_invalid(r, field,
                             may_be_negative ? "an integer or a list of them"
                                             : "an integer from 0 up, or a list of them");
    return integers;
}

static void read_values(struct native_reader *r, struct data *data, const struct tree_pair *field)
{
    struct value list = listed(r, field);
    if (data->count == UNKNOWN && data->bytes == UNKNOWN)
        data->count = list.count;
    if (list.count > VALUES_KEPT)
        to_reals(r->arena, &list, &data->many);
    else if (!to_integers(r->arena, &list, INT64_MIN, &data->integers))
        to_reals(r->arena, &list, &data->reals);
}

static void read_statistics(struct native_reader *r, struct statistics *statistics,
                            const struct tree *fields)
{
    const struct tree_pair *range = field_find(r, fields, "range", NULL),
                           *sums = field_find(r, fields, "sums", NULL);
    if (range) {
        struct value pair = tree_value(r->arena, &range->value);
        statistics->range = range_of_value(&pair);
        if (!statistics->range.is_known)
            field_report_invalid(r, range, "two integers, [least, greatest]");
    }
    if (sums) {
        struct value pairs = tree_value(r->arena, &sums->value);
        statistics->sums = ranges_of_value(r->arena, &pairs);
        if (!statistics->sums.items)
            field_report_invalid(r, sums, "a list of pairs of integers, [negative, positive]");
    }
    statistics->has_zero = field_bool(r, field_find(r, fields, "has_zero", NULL), false);
    statistics->has_fraction = field_bool(r, field_find(r, fields, "has_fraction", NULL), false);
    statistics->is_unsorted = field_bool(r, field_find(r, fields, "unsorted", NULL), false);
}

static struct data *read_data(struct native_reader *r, const struct tree_pair *field)
{
    struct data *data = NEW(r->arena, struct data);
    *data = (struct data){.loc = field->value.loc, .count = UNKNOWN, .bytes = UNKNOWN};
    if (field->value.kind != TREE_MAPPING) {
        if (!field_is_unknown(field))
            read_values(r, data, field);
        return data;
    }
    fields_check_keys(r, &field->value, data_keys);
    const char *expected = "an integer from 0 up";
    data->count = field_count(r, field_find(r, &field->value, "count", NULL), 0, expected);
    data->bytes = field_count(r, field_find(r, &field->value, "bytes", NULL), 0, expected);
    const struct tree_pair *values = field_find(r, &field->value, "values", NULL);
    if (values)
        read_values(r, data, values);
    read_statistics(r, &data->statistics, &field->value);
    return data;
}

static const struct tree_pair *required(struct native_reader *r, const struct port *port,
                                        const struct tree_pair *section, const char *key)
{
    const struct tree_pair *field = field_find(r, &section->value, key, NULL);
    if (!field)
        field_report_missing(r, section->key.loc,
                             str_format(r->arena, "the %s of '%s' of '%s'", section->key.text,
                                        port->name, r->node->label),
                             key);
    return field;
}

static const struct quantisation *
read_quantisation(struct native_reader *r, const struct port *port, const struct tree_pair *section)
{
    if (!section || !field_mapping(r, section))
        return NULL;
    fields_check_keys(r, &section->value, quantisation_keys);
    struct quantisation *quantisation = NEW(r->arena, struct quantisation);
    quantisation->loc = section->value.loc;

    const struct tree_pair *scale = required(r, port, section, "scale");
    if (scale && !field_is_unknown(scale)) {
        struct value list = listed(r, scale);
        if (!to_reals(r->arena, &list, &quantisation->scales))
            field_report_invalid(r, scale, "a number or a list of them");
    }
    quantisation->zero_points = read_integers(r, required(r, port, section, "zero_point"), true);

    const struct tree_pair *axis = field_find(r, &section->value, "axis", NULL);
    struct value value = axis ? tree_value(r->arena, &axis->value) : (struct value){0};
    if (axis && value.kind != VALUE_INTEGER) {
        field_report_invalid(r, axis, "an integer");
        return NULL;
    }
    quantisation->axis = value.integer;
    return quantisation;
}

static const struct view *read_view(struct native_reader *r, const struct port *port,
                                    const struct tree_pair *section)
{
    struct view *view = NEW(r->arena, struct view);
    view->loc = section->value.loc;
    if (!field_mapping(r, section))
        return view;
    fields_check_keys(r, &section->value, view_keys);
    if (port->is_output)
        view->buffer = field_word(r, field_find(r, &section->value, "of", NULL));
    view->offset = read_integers(r,
                                 port->is_output ? field_find(r, &section->value, "offset", NULL)
                                                 : required(r, port, section, "offset"),
                                 false);
    return view;
}

static const struct stated_range *read_range(struct native_reader *r, const struct tree_pair *field)
{
    struct value pair = tree_value(r->arena, &field->value);
    struct stated_range range;
    if (!node_is(r->node, OP_PLACEHOLDER))
        field_report_invalid(r, field, "on a placeholder, since all other ranges are worked out");
    else if (!stated_range_of(&pair, &range))
        field_report_invalid(r, field, "two numbers, [least, greatest]");
    else
        return arena_copy(r->arena, &range, 1, sizeof range);
    return NULL;
}

void native_read_details(struct native_reader *r, struct port *port, const struct tree *fields)
{
    const struct tree_pair *name = field_find(r, fields, "name", NULL);
    const struct tree_pair *data = field_find(r, fields, "data", NULL);
    const struct tree_pair *quantisation = field_find(r, fields, "quantisation", "quantization");
    const struct tree_pair *strides = field_find(r, fields, "strides", NULL);
    const struct tree_pair *view = tree_find(fields, "view");
    const struct tree_pair *datatype = field_find(r, fields, "datatype", NULL);
    const struct tree_pair *range = field_stated(fields, "range");
    if (!range && !name && !datatype && !data && !quantisation && !strides && !view)
        return;

    struct details *details = port_add_details(r->arena, port);
    details->name = field_word(r, name);
    details->datatype = field_word(r, datatype);
    details->data = data ? read_data(r, data) : NULL;
    details->quantisation = read_quantisation(r, port, quantisation);
    details->range = range ? read_range(r, range) : NULL;
    details->view = view ? read_view(r, port, view) : NULL;
    details->strides = read_integers(r, strides, false);
    if (strides)
        details->strides_loc = strides->value.loc;
}
