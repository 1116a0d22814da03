/* What a tensor is: an element format and a shape.
 *
 * Both have a rival: once a rule has reported that this value disagrees with another, the rival is
 * that other value. A later disagreement that the rival would settle is the same mistake.
 */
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
    const struct format *rival;
};

struct shape {
    const int64_t *dims; /* NULL if even the rank is unknown; a size may be UNKNOWN */
    uint32_t rank;
    struct loc loc;
    const struct shape *rival;
};

enum format_difference {
    FORMATS_AGREE, /* or one is unknown */
    FORMATS_DIFFER_IN_KIND,
    FORMATS_DIFFER_IN_PRECISION,
    FORMATS_DIFFER_IN_SIGN
};

struct format format_of_element(enum element_type element, struct loc loc);

enum format_difference format_compare(const struct format *a, const struct format *b);

/* Compares, but passes over a difference that was already reported. Makes the two rivals. */
enum format_difference format_dispute(struct format *a, struct format *b);

/* The format, if it is known and not in dispute. */
static inline bool format_is_trusted(const struct format *format)
{
    return format->kind != FORMAT_UNKNOWN && !format->rival;
}

/* Entry index of the precision as a number, or UNKNOWN. */
int64_t format_precision(const struct format *format, unsigned index);

/* fixed<8,3>, float<32>, INT4. */
const char *format_text(struct arena *arena, const struct format *format);

/* False if either is unknown. */
bool shapes_differ(const struct shape *a, const struct shape *b);

/* As format_dispute. Returns true for a new difference. */
bool shape_dispute(struct shape *a, struct shape *b);

static inline bool shape_is_trusted(const struct shape *shape)
{
    return shape->dims && !shape->rival;
}

/* The size on an axis counted from the last; 1 beyond the rank. */
int64_t shape_axis(const struct shape *shape, size_t axis);

/* The product of the sizes from this axis outwards. From axis 0, the element count. */
int64_t shape_count_from(const struct shape *shape, size_t axis);

/* Whether the product of its known sizes is too large to hold. */
bool shape_overflows(const struct shape *shape);

const char *shape_text(struct arena *arena, const struct shape *shape);

#endif
