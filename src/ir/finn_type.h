/* FINN's datatypes: their spelling, and the integers that they hold. */
#ifndef HWGATE_IR_FINN_TYPE_H
#define HWGATE_IR_FINN_TYPE_H

#include "ir/tensor.h"

/* Wide enough for the sums that 64-bit types reach. An arena aligns to 8 bytes only. */
__extension__ typedef __int128 wide_integer __attribute__((aligned(8)));

struct range {
    wide_integer low, high;
    bool is_known;
};

/* Of kind FORMAT_UNKNOWN if FINN has no such type. */
struct format finn_type_named(struct arena *arena, const char *name);

/* Unknown for a type that is not an integer one, or is wider than 120 bits. */
struct range finn_type_range(const struct format *format);

/* The first of BINARY, UINTn, BIPOLAR, TERNARY and INTn to hold the value, as FINN picks it. */
struct format finn_smallest_type(struct arena *arena, wide_integer value);

/* The narrowest UINTn or INTn that holds the range. */
struct format finn_type_holding(struct arena *arena, struct range range);

/* True unless both are known and the type lacks one of the range's ends. */
bool finn_type_holds(const struct format *format, struct range range);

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
struct range range_of_setting(const struct setting *setting);

/* To and from a list of such lists. */
struct value ranges_value(struct arena *arena, const struct range *ranges, size_t count);
struct range range_in_list(const struct value *list, size_t index);

#endif
