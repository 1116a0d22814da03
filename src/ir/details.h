/* What only some tensors have. It hangs behind a pointer, to keep a port small. */
#ifndef HWGATE_IR_DETAILS_H
#define HWGATE_IR_DETAILS_H

#include "diag/source.h"
#include "ir/range.h"

enum {
    VALUES_KEPT = 64 /* a constant with more is no shape, list of axes or the like */
};

/* Among a tensor's values, one that is not known. Readers store the number itself as one more. */
#define UNKNOWN_VALUE INT64_MIN

/* A string from the file, and its place. */
struct word {
    const char *text; /* NULL if it is not stated */
    struct loc loc;
};

struct integers {
    const int64_t *items; /* NULL if they are not stated */
    size_t count;
};

struct reals {
    const double *items; /* NULL if they are not stated */
    size_t count;
};

/* What the range checks need to know of a constant's values. */
struct statistics {
    struct range range; /* of its values, each rounded up */
    bool has_zero, has_fraction;
    bool is_unsorted; /* of a matrix: somewhere a value is below the one before it in its row */
    /* Of weights: the sums of the negative and of the positive ones, for each output that can be
     * an extreme. They bound the results whatever the input's type. */
    struct ranges sums;
};

typedef void values_taker(void *context, const double *values, size_t count);

/* All of a constant's values, left where they lie in its file. */
struct value_source {
    void (*read)(const void *stored, values_taker *take,
                 void *context); /* NULL if there are none */
    const void *stored;
};

/* What a constant holds. */
struct data {
    struct loc loc;
    int64_t count, bytes; /* as the file tells it; UNKNOWN if it does not, as for sparse data */
    struct integers integers;
    struct reals reals; /* instead of the integers, if any is not one */
    struct reals many;  /* instead of either, if a native file lists more than VALUES_KEPT */
    struct value_source source;
    struct statistics statistics; /* zeroed where nothing has been measured or stated */
};

struct quantisation {
    struct loc loc;
    struct reals scales; /* more than one if it is per channel */
    struct integers zero_points;
    int64_t axis;
};

/* The tensor lies in another node's buffer, whatever that buffer's own type and shape. */
struct view {
    struct loc loc;
    struct word buffer; /* of a result; that of an arg is its producer */
    struct integers offset;
};

/* The real values that an input of the graph takes. */
struct stated_range {
    double low, high;
};

/* Returns false unless the value is a list of two finite numbers, in order. */
bool stated_range_of(const struct value *pair, struct stated_range *range);

struct details {
    struct word name;     /* of the tensor, apart from its node's */
    struct word datatype; /* an annotation of the values that it holds, whatever its type */
    const struct data *data;
    const struct quantisation *quantisation;
    const struct view *view;
    const struct stated_range *range;
    struct integers strides; /* in elements */
    struct loc strides_loc;
    struct integers folded; /* its values, where inference worked them out */
};

#endif
