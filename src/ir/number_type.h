/* Fixed-point types, with what they do to a value that they cannot hold. A value is counted in
 * steps of 2^-fraction, so all arithmetic on it is exact. */
#ifndef HWGATE_IR_NUMBER_TYPE_H
#define HWGATE_IR_NUMBER_TYPE_H

#include "ir/details.h"
#include "ir/tensor.h"

enum rounding {
    ROUND_UNKNOWN, /* to either neighbour */
    ROUND_DOWN,
    ROUND_UP,
    ROUND_TO_ZERO,
    ROUND_HALF_UP,
    ROUND_HALF_TO_ZERO,
    ROUND_HALF_FROM_ZERO,
    ROUND_HALF_DOWN,
    ROUND_HALF_EVEN
};

enum overflow {
    OVERFLOW_WRAPS,
    OVERFLOW_SATURATES,
    OVERFLOW_SYMMETRIC, /* saturates, and never gives the most negative value */
    OVERFLOW_TO_ZERO
};

struct number_type {
    struct range held; /* unknown if this is no fixed-point type, or too wide a one */
    int32_t width, fraction;
    bool is_signed;
    enum rounding rounding;
    enum overflow overflow;
    const char *key; /* the parameter that sets it; may be NULL */
    struct loc loc;
};

struct number_type number_type_fixed(int64_t width, int64_t fraction, bool is_signed);
struct number_type number_type_of(const struct format *format);

/* The same but for its width, which is the least for the range, and its sign if that needs one. */
struct number_type number_type_holding(const struct number_type *type, struct range range);

/* Of the narrowest integer type. */
int range_bits(struct range range, bool is_signed);

static inline bool range_within(struct range inner, struct range outer)
{
    return inner.is_known && outer.is_known && outer.low <= inner.low && inner.high <= outer.high;
}

/* From steps of one fraction to steps of another. An unknown rounding widens the range. */
struct range range_rounded(struct range range, int from, int to, enum rounding rounding);

/* What is left of a range, in the type's steps, once the type has dealt with overflow. */
struct range range_overflowed(struct range range, const struct number_type *type);

/* "-0.5 to 3.25" */
const char *range_real_text(struct arena *arena, struct range range, int fraction);

/* In steps of the fraction. An unknown rounding is to the nearest. What is too large, or no number,
 * comes out larger than any type. */
wide_integer real_rounded(double value, int fraction, enum rounding rounding);

/* A constant tensor, as the hardware holds it. */
struct stored_tensor {
    const struct data *data; /* NULL if there is none */
    int64_t count;
    struct number_type type;
    bool is_printed; /* on its way it is written with as many decimals as the type has bits */
};

/* Gives every value that is kept, in order. */
void data_read(const struct data *data, values_taker *take, void *context);

/* Its values in steps of its type, rounded but not yet wrapped or saturated. NULL if they are not
 * all known. If there is a `nonzero`, it gets the count of those that were not zero at first. */
wide_integer *stored_steps(struct arena *arena, const struct stored_tensor *stored,
                           int64_t *nonzero);

/* One value, in the type's steps, after it has wrapped or saturated. */
wide_integer step_overflowed(wide_integer value, const struct number_type *type);

#endif
