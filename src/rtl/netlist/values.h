/* What the netlist's constants amount to. */
#ifndef HWGATE_RTL_NETLIST_VALUES_H
#define HWGATE_RTL_NETLIST_VALUES_H

#include "base/arith.h"
#include "rtl/netlist/netlist.h"

/* Reads a constant of up to 64 significant bits. */
bool constant_integer(const struct element *constant, int64_t *integer);

/* A constant such as 32'sh1f. */
struct literal {
    long width;
    bool is_signed;
    const char *digits; /* hexadecimal */
};

bool constant_literal(const struct element *constant, struct literal *literal);

/* The bits as they stand, and as a two's complement number. False beyond 64 bits. */
bool literal_readings(struct literal literal, int64_t *plain, int64_t *extended);

/* A string is either quoted, or packed into a number with its last character lowest. */
const char *constant_string(struct arena *arena, const struct element *constant);

/* Whether constant_string may give `shown` for this string. Verilator tidies one in quotes as if it
 * were a name, so that "a->b" and "a__02eb" are both dumped as "a.b". */
bool netlist_shows_string(struct arena *arena, const char *shown, const char *string);

#endif
