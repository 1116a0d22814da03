/* Ranges of integers, such as the values that a sum can reach. */
#ifndef HWGATE_IR_RANGE_H
#define HWGATE_IR_RANGE_H

#include "syntax/value.h"

enum {
    WIDEST_RANGE = 120 /* in bits; a range that needs more is unknown */
};

/* Wide enough for the sums that 64-bit types reach. An arena aligns to 8 bytes only. */
__extension__ typedef __int128 wide_integer __attribute__((aligned(8)));

struct range {
    wide_integer low, high;
    bool is_known;
};

struct ranges {
    const struct range *items; /* NULL if they are not known */
    size_t count;
};

/* The arithmetic gives an unknown range if it is given one, and on overflow. */
struct range range_of(wide_integer low, wide_integer high);
struct range range_sum(struct range a, struct range b);
struct range range_product(struct range a, struct range b);
struct range range_union(struct range a, struct range b);

/* Of a sum of count terms. */
struct range range_times(struct range range, int64_t count);

/* "-8 to 7" */
const char *range_text(struct arena *arena, struct range range);

/* To and from a list of two integers. */
struct value range_value(struct arena *arena, struct range range);
struct range range_of_value(const struct value *pair);

/* To and from a list of such lists. */
struct value ranges_value(struct arena *arena, struct ranges ranges);
struct ranges ranges_of_value(struct arena *arena, const struct value *pairs);

#endif
