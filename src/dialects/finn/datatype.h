/* FINN's datatypes: their spelling, and the integers that they hold. */
#ifndef HWGATE_DIALECTS_FINN_DATATYPE_H
#define HWGATE_DIALECTS_FINN_DATATYPE_H

#include "ir/range.h"
#include "ir/tensor.h"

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

#endif
