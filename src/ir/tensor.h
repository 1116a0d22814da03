/* What a tensor is: an element format and a shape. */
#ifndef HWGATE_IR_TENSOR_H
#define HWGATE_IR_TENSOR_H

#include "base/arith.h"
#include "ir/element.h"
#include "syntax/value.h"

enum format_kind {
    FORMAT_UNKNOWN, /* not stated, or rejected: rules pass over it */
    FORMAT_FIXED,   /* integers too, with no fraction */
    FORMAT_FLOAT,
    FORMAT_BLOCK, /* a mantissa per element and an exponent per beat */
    FORMAT_CODED  /* any other encoding: equal only to one of the same name and precision */
};

struct format {
    uint8_t kind;
    uint8_t element; /* an enum element_type */
    bool is_signed;
    int32_t width, fraction;
    struct loc name_loc, loc;
    const char *name;              /* the type, as the file spells it */
    const struct value *precision; /* the file's list; NULL where the name says it all */
};

struct shape {
    const int64_t *dims; /* NULL if even the rank is unknown; a size may be UNKNOWN */
    uint32_t rank;
    struct loc loc;
};

enum format_difference {
    FORMATS_AGREE, /* or one is unknown */
    FORMATS_DIFFER_IN_KIND,
    FORMATS_DIFFER_IN_PRECISION,
    FORMATS_DIFFER_IN_SIGN
};

struct format format_of_element(enum element_type element, struct loc loc);

/* Whether the value is in the range of the element type, and is whole if that holds integers. */
bool element_holds(const struct format *format, double value);

enum format_difference format_compare(const struct format *a, const struct format *b);

/* Entry index of the precision as a number, or UNKNOWN. */
int64_t format_precision(const struct format *format, unsigned index);

/* fixed<8,3>, float<32>, INT4. */
const char *format_text(struct arena *arena, const struct format *format);

/* False if either is unknown. */
bool shapes_differ(const struct shape *a, const struct shape *b);

bool shape_is_known(const struct shape *shape); /* on every axis */

/* The size on an axis counted from the last; 1 beyond the rank. */
int64_t shape_axis(const struct shape *shape, size_t axis);

/* The product of the sizes from this axis outwards. From axis 0, the element count. */
int64_t shape_count_from(const struct shape *shape, size_t axis);

/* Whether the product of its known sizes is too large to hold. */
bool shape_overflows(const struct shape *shape);

const char *shape_text(struct arena *arena, const struct shape *shape);

#endif
