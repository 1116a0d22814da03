/* The keys that describe a tensor, and an operator's attributes. */
#include "write/writer.h"

#include <math.h>

#include "ir/number_type.h"

enum {
    MOST_VALUES_WRITTEN = 1 << 22 /* of one of the hardware's constants */
};

static void write_integers(struct yaml_out *out, const char *key, struct integers integers)
{
    out_text(out, key);
    if (!integers.items) {
        out_text(out, "?");
        return;
    }
    out_begin_list(out, ON_ONE_LINE);
    EACH (integer, integers)
        out_integer(out, *integer);
    out_end_list(out);
}

static void write_reals(struct yaml_out *out, const char *key, struct reals reals)
{
    out_text(out, key);
    if (!reals.items) {
        out_text(out, "?");
        return;
    }
    out_begin_list(out, ON_ONE_LINE);
    EACH (real, reals)
        out_real(out, *real);
    out_end_list(out);
}

static void write_count(struct yaml_out *out, const char *key, int64_t count)
{
    if (count == UNKNOWN)
        return;
    out_text(out, key);
    out_integer(out, count);
}

static void write_shape(struct yaml_out *out, const struct shape *shape)
{
    out_text(out, "shape");
    if (!shape->dims) {
        out_text(out, "?");
        return;
    }
    out_begin_list(out, ON_ONE_LINE);
    for (uint32_t axis = 0; axis < shape->rank; axis++) {
        if (shape->dims[axis] == UNKNOWN)
            out_text(out, "?");
        else
            out_integer(out, shape->dims[axis]);
    }
    out_end_list(out);
}

static void write_values(struct yaml_out *out, const char *key, const struct data *data)
{
    if (data->integers.items)
        write_integers(out, key, data->integers);
    else if (data->reals.items)
        write_reals(out, key, data->reals);
}

static void write_numbers(void *out, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (fabs(values[i]) < 0x1p53 && values[i] == floor(values[i]))
            out_integer(out, (int64_t)values[i]);
        else
            out_real(out, values[i]);
    }
}

/* The value ranges need all of them. */
static void write_all_values(struct yaml_out *out, const struct data *data)
{
    out_text(out, "values");
    out_begin_list(out, ON_ONE_LINE);
    data_read(data, write_numbers, out);
    out_end_list(out);
}

static void write_statistics(struct yaml_out *out, const struct statistics *statistics)
{
    if (!statistics->range.is_known)
        return;
    struct value range = range_value(out->arena, statistics->range);
    out_text(out, "range");
    out_value(out, &range);
    out_flag_entry(out, "has_zero", statistics->has_zero);
    out_flag_entry(out, "has_fraction", statistics->has_fraction);
    out_flag_entry(out, "unsorted", statistics->is_unsorted);
    if (statistics->sums.items) {
        struct value sums = ranges_value(out->arena, statistics->sums);
        out_text(out, "sums");
        out_value(out, &sums);
    }
}

/* Values are kept only where they are all there, so they tell the size too. */
static void write_data(struct yaml_out *out, const struct data *data, bool is_in_hardware)
{
    bool has_values = data->integers.items || data->reals.items,
         is_measured = data->statistics.range.is_known;
    if (has_values && !is_measured) {
        write_values(out, "data", data);
    } else if (data->count == UNKNOWN && data->bytes == UNKNOWN && !is_measured) {
        out_text_entry(out, "data", "?");
    } else {
        out_text(out, "data");
        out_begin_mapping(out, ON_ONE_LINE);
        write_count(out, "count", data->count);
        write_count(out, "bytes", data->bytes);
        if (!has_values && data->source.read && (is_measured || is_in_hardware) &&
            larger_of(data->count, data->bytes / 4) <= MOST_VALUES_WRITTEN)
            write_all_values(out, data);
        write_values(out, "values", data);
        write_statistics(out, &data->statistics);
        out_end_mapping(out);
    }
}

static void write_quantisation(struct yaml_out *out, const struct quantisation *quantisation)
{
    out_text(out, "quantisation");
    out_begin_mapping(out, ON_ONE_LINE);
    write_reals(out, "scale", quantisation->scales);
    write_integers(out, "zero_point", quantisation->zero_points);
    if (quantisation->axis) {
        out_text(out, "axis");
        out_integer(out, quantisation->axis);
    }
    out_end_mapping(out);
}

static void write_view(struct yaml_out *out, const struct view *view)
{
    out_text(out, "view");
    out_begin_mapping(out, ON_ONE_LINE);
    out_text_entry(out, "of", view->buffer.text);
    write_integers(out, "offset", view->offset);
    out_end_mapping(out);
}

bool tensor_is_unknown(const struct port *port)
{
    return !port->format.element && !port->shape.dims && !port->details;
}

void write_tensor(struct yaml_out *out, const struct port *port)
{
    const struct details *details = port->details;
    out_text_entry(out, "name", details ? details->name.text : NULL);
    out_text_entry(out, "type",
                   port->format.element ? element_type_name(port->format.element) : "?");
    write_shape(out, &port->shape);
    if (!details)
        return;
    out_text_entry(out, "datatype", details->datatype.text);
    if (details->strides.items)
        write_integers(out, "strides", details->strides);
    if (details->view)
        write_view(out, details->view);
    if (details->quantisation)
        write_quantisation(out, details->quantisation);
    if (details->data)
        write_data(out, details->data, node_is_hardware(port->node));
}

void write_settings(struct yaml_out *out, const struct settings *settings, struct map *keys)
{
    EACH (setting, *settings) {
        if (map_add(keys, out_spelling(out->arena, setting->name), setting))
            continue;
        out_text(out, setting->name);
        out_value(out, &setting->value);
    }
}
