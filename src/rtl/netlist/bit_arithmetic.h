/* The netlist's operators, on values of up to 64 bits. */
#ifndef HWGATE_RTL_NETLIST_BIT_ARITHMETIC_H
#define HWGATE_RTL_NETLIST_BIT_ARITHMETIC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bits {
    uint64_t value;
    int width; /* 0 if the value is not known */
};

/* Not known unless the width is from 1 to 64. */
struct bits bits_of(uint64_t value, int64_t width);

/* Whether elements of this kind do nothing but combine the values of their children. */
bool is_bit_operator(const char *kind);

/* Verilator has made every extension explicit, so the operands need none. */
struct bits bits_apply(const char *kind, const struct bits *operands, size_t count, int64_t width);

#endif
