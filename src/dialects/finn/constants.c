#include "dialects/finn/constants.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "dialects/finn/datatype.h"
#include "dialects/finn/layer.h"
#include "ir/number_type.h"

enum {
    MEASURED_INPUTS = 3 /* no layer stores more */
};

/* Sums of up to 2^31 values this large stay within a range. */
#define LARGEST_MEASURED 0x1p80

/* The weights that add up to one output. */
struct column {
    wide_integer positive, negative;
};

struct measures {
    double least, greatest;
    bool has_zero, has_fraction, is_unsorted;
    double previous;
    int64_t row_size; /* of thresholds; else 0 */
    struct column *columns;
    int64_t column_count, column, in_run, count;
    int64_t run; /* weights in a row that belong to one column */
};

static wide_integer whole(double value)
{
    if (fabs(value) < 0x1p62)
        return (int64_t)value;
    return (wide_integer)(value > 0 ? fmin(value, LARGEST_MEASURED)
                                    : fmax(value, -LARGEST_MEASURED));
}

static void measure(void *measures, const double *values, size_t count)
{
    struct measures m = *(struct measures *)measures;
    for (size_t i = 0; i < count; i++) {
        double value = isnan(values[i]) ? INFINITY : values[i];
        m.least = value < m.least ? value : m.least;
        m.greatest = value > m.greatest ? value : m.greatest;
        m.has_zero |= value == 0;
        m.has_fraction |= fabs(value) < 0x1p52 && value != (double)(int64_t)value;
        m.is_unsorted |= m.row_size && value < m.previous && (m.count + (int64_t)i) % m.row_size;
        m.previous = value;
        if (!m.columns)
            continue;
        *(value > 0 ? &m.columns[m.column].positive : &m.columns[m.column].negative) +=
            whole(value);
        if (++m.in_run == m.run) {
            m.in_run = 0;
            m.column = m.column + 1 == m.column_count ? 0 : m.column + 1;
        }
    }
    m.count += (int64_t)count;
    *(struct measures *)measures = m;
}

static int by_falling_weight(const void *first, const void *second)
{
    const struct column *a = first, *b = second;
    if (a->positive != b->positive)
        return a->positive > b->positive ? -1 : 1;
    return (a->negative > b->negative) - (a->negative < b->negative);
}

/* An input type runs to both sides of 0, or from it, so a column reaches no further than one that
 * outweighs it on both sides. The lightest is kept as well: it is an extreme in XNOR mode. */
static struct ranges extreme_columns(struct arena *arena, struct arena *scratch, struct measures *m)
{
    size_t total = (size_t)m->column_count, count = 0;
    qsort(m->columns, total, sizeof *m->columns, by_falling_weight);
    struct range *kept = NEW_ARRAY(scratch, struct range, total);
    for (size_t i = 0; i < total; i++) {
        const struct column *column = &m->columns[i];
        if (!count || column->negative < kept[count - 1].low ||
            (i + 1 == total && column->positive < kept[count - 1].high))
            kept[count++] = range_of(column->negative, column->positive);
    }
    return (struct ranges){arena_copy(arena, kept, count, sizeof *kept), count};
}

static void measure_input(struct arena *arena, struct graph *graph, const struct node *node,
                          size_t index)
{
    const struct port *input = &node->inputs.items[index];
    const struct port *owner = input->details || !input->producer ? input : input->producer;
    const struct shape *shape =
        input->bare && input->producer ? &input->producer->shape : &input->shape;
    const struct data *data = port_details(owner)->data;
    int64_t size = shape_count_from(shape, 0);
    /* A value takes a byte or more, which bounds what a false shape can make us allocate. */
    if (!data || size <= 0 || size > larger_of(data->count, data->bytes) ||
        (!data->source.read && !data->many.items && size > VALUES_KEPT))
        return;
    bool is_mvau = layer_is(node, LAYER_MVAU);
    bool needs_sums = index == 1 && layer_has_weights(node) && shape->rank == (is_mvau ? 2 : 4);
    if (data->statistics.range.is_known && (data->statistics.sums.items || !needs_sums) &&
        !layer_is(node, LAYER_THRESHOLDING))
        return;

    struct arena scratch;
    arena_begin_scratch(&scratch, arena->guard);
    struct measures m = {.least = INFINITY, .greatest = -INFINITY};
    if (layer_is(node, LAYER_THRESHOLDING))
        m.row_size = shape_axis(shape, 0);
    if (needs_sums) {
        m.column_count = shape->dims[is_mvau];
        m.run = is_mvau ? 1 : size / m.column_count;
        m.columns = NEW_ARRAY(&scratch, struct column, (size_t)m.column_count);
    }
    data_read(data, measure, &m);
    if (m.count == size) {
        struct data *measured = arena_copy(arena, data, 1, sizeof *data);
        measured->statistics =
            (struct statistics){range_of(whole(ceil(m.least)), whole(ceil(m.greatest))), m.has_zero,
                                m.has_fraction, m.is_unsorted,
                                m.columns && !m.has_fraction ? extreme_columns(arena, &scratch, &m)
                                                             : (struct ranges){0}};
        graph_own_port(graph, owner)->details->data = measured;
    }
    guard_release(arena->guard);
}

static const struct setting *stated_measure(const struct node *node, size_t index,
                                            const char *measure_name)
{
    char name[sizeof "input0_has_fraction"];
    snprintf(name, sizeof name, "input%c_%s", (char)('0' + index), measure_name);
    return settings_find(&node->hardware.parameters, name);
}

static void migrate_input(struct arena *arena, struct node *node, size_t index)
{
    const struct setting *range = stated_measure(node, index, "range");
    const struct setting *sums =
        index == 1 ? settings_find(&node->hardware.parameters, "weight_sums") : NULL;
    if (!range && !sums)
        return;
    struct port *input = &node->inputs.items[index];
    input->details = arena_copy(arena, port_details(input), 1, sizeof *input->details);
    struct data data = {
        .count = UNKNOWN,
        .bytes = UNKNOWN,
        .statistics = {range ? range_of_value(&range->value) : (struct range){0},
                       setting_integer(stated_measure(node, index, "has_zero"), 0),
                       setting_integer(stated_measure(node, index, "has_fraction"), 0), false,
                       sums ? ranges_of_value(arena, &sums->value) : (struct ranges){0}}};
    input->details->data = arena_copy(arena, &data, 1, sizeof data);
}

void finn_measure_constants(struct arena *arena, struct graph *graph, const struct node *node)
{
    for (size_t index = 0; index < node->inputs.count && index < MEASURED_INPUTS; index++)
        measure_input(arena, graph, node, index);
}

void finn_migrate_statistics(struct arena *arena, struct node *node)
{
    for (size_t index = 0; index < node->inputs.count && index < MEASURED_INPUTS; index++)
        migrate_input(arena, node, index);
}

const struct statistics *stored_statistics(const struct node *node, size_t input)
{
    static const struct statistics none;
    const struct data *data =
        input < node->inputs.count ? port_details(&node->inputs.items[input])->data : NULL;
    return data ? &data->statistics : &none;
}

struct collection {
    double *items;
    size_t count, room;
};

static void collect(void *collection, const double *values, size_t count)
{
    struct collection *c = collection;
    for (size_t i = 0; i < count; i++, c->count++)
        if (c->count < c->room)
            c->items[c->count] = values[i];
}

struct reals stored_values(struct arena *arena, const struct node *node, size_t input)
{
    const struct port *port = input < node->inputs.count ? &node->inputs.items[input] : NULL;
    const struct data *data = port ? port_details(port)->data : NULL;
    int64_t size = !data ? 0 : port->shape.dims ? shape_count_from(&port->shape, 0) : 1;
    if (size <= 0 || size > larger_of(data->count, data->bytes) ||
        (!data->source.read && !data->many.items && size > VALUES_KEPT))
        return (struct reals){0};
    struct collection all = {NEW_ARRAY(arena, double, (size_t)size), 0, (size_t)size};
    data_read(data, collect, &all);
    return all.count == all.room ? (struct reals){all.items, all.count} : (struct reals){0};
}
