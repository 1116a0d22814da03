#include "dialects/finn/constants.h"

#include <math.h>
#include <stdlib.h>

#include "dialects/finn/datatype.h"
#include "dialects/finn/layer.h"
#include "read/onnx/numbers.h"

/* Sums of up to 2^31 values this large stay within a range. */
#define LARGEST_MEASURED 0x1p80

/* The weights that add up to one output. */
struct column {
    wide_integer positive, negative;
};

struct measures {
    double least, greatest;
    bool has_zero, has_fraction;
    struct column *columns;
    int64_t column_count;
    int64_t run; /* weights in a row that belong to one column */
};

static wide_integer whole(double value)
{
    if (fabs(value) < 0x1p62)
        return (int64_t)value;
    return (wide_integer)(value > 0 ? fmin(value, LARGEST_MEASURED)
                                    : fmax(value, -LARGEST_MEASURED));
}

/* Returns how many values there were. */
static int64_t measure(const struct onnx_tensor *tensor, struct measures *m)
{
    struct onnx_numbers numbers = onnx_numbers_of(tensor);
    int64_t count = 0, column = 0, in_run = 0;
    for (struct onnx_number number; onnx_next_number(&numbers, &number); count++) {
        double value = isnan(number.real) ? INFINITY : number.real;
        wide_integer integer = whole(value);
        m->least = value < m->least ? value : m->least;
        m->greatest = value > m->greatest ? value : m->greatest;
        m->has_zero |= value == 0;
        m->has_fraction |= fabs(value) < 0x1p52 && value != (double)(int64_t)value;
        if (!m->columns)
            continue;
        *(value > 0 ? &m->columns[column].positive : &m->columns[column].negative) += integer;
        if (++in_run == m->run) {
            in_run = 0;
            column = column + 1 == m->column_count ? 0 : column + 1;
        }
    }
    return count;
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
static struct value extreme_columns(struct arena *arena, struct arena *scratch, struct measures *m)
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
    return ranges_value(arena, kept, count);
}

static void record(struct arena *arena, struct node *node, const char *name, struct value value)
{
    layer_set(arena, node, (struct setting){name, value, node->name.loc, node->name.loc});
}

void finn_measure_constant(struct arena *arena, struct node *node, size_t input,
                           const struct onnx_tensor *tensor)
{
    int64_t size = 1;
    EACH (dim, tensor->dims)
        size = count_mul(size, *dim);
    /* A value takes a byte or more, which bounds what a false shape can make us allocate. */
    if (input >= MEASURED_INPUTS || size <= 0 || (uint64_t)size > tensor->message.size)
        return;

    struct arena scratch;
    arena_begin_scratch(&scratch, arena->guard);
    struct measures m = {.least = INFINITY, .greatest = -INFINITY};
    bool is_mvau = layer_is(node, LAYER_MVAU);
    if (input == 1 && layer_has_weights(node) && tensor->dims.count == (is_mvau ? 2 : 4)) {
        m.column_count = tensor->dims.items[is_mvau];
        m.run = is_mvau ? 1 : size / m.column_count;
        m.columns = NEW_ARRAY(&scratch, struct column, (size_t)m.column_count);
    }
    if (measure(tensor, &m) == size) {
        static const struct value yes = {.kind = VALUE_INTEGER, .text = "1", .integer = 1};
        const struct measure_names *names = layer_measure_names(input);
        record(arena, node, names->range,
               range_value(arena, range_of(whole(ceil(m.least)), whole(ceil(m.greatest)))));
        if (m.has_zero)
            record(arena, node, names->has_zero, yes);
        if (m.has_fraction)
            record(arena, node, names->has_fraction, yes);
        if (m.columns && !m.has_fraction)
            record(arena, node, WEIGHT_SUMS, extreme_columns(arena, &scratch, &m));
    }
    guard_release(arena->guard);
}
