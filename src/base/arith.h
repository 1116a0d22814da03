/* Arithmetic on sizes that come from the user's file. */
#ifndef HWGATE_BASE_ARITH_H
#define HWGATE_BASE_ARITH_H

#include <stdbool.h>
#include <stdint.h>

/* Stands for a count that is not stated, was rejected, or does not fit. */
#define UNKNOWN INT64_C(-1)

/* The product of two counts; UNKNOWN if either is, or on overflow. */
static inline int64_t count_mul(int64_t a, int64_t b)
{
    int64_t product;
    return a < 0 || b < 0 || __builtin_mul_overflow(a, b, &product) ? UNKNOWN : product;
}

static inline int64_t count_add(int64_t a, int64_t b)
{
    int64_t sum;
    return a < 0 || b < 0 || __builtin_add_overflow(a, b, &sum) ? UNKNOWN : sum;
}

/* Rounding up. UNKNOWN if either is, or the divisor is 0. */
static inline int64_t count_ceil_div(int64_t count, int64_t divisor)
{
    return count < 0 || divisor < 1 ? UNKNOWN : count / divisor + (count % divisor != 0);
}

/* True only if both are known. */
static inline bool counts_differ(int64_t a, int64_t b)
{
    return a != UNKNOWN && b != UNKNOWN && a != b;
}

static inline int64_t larger_of(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline int64_t smaller_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* The greatest, of two counts. */
int64_t common_divisor(int64_t a, int64_t b);

/* Verilog's $clog2. */
int ceil_log2(int64_t count);

/* The divisors of size next below and next above wanted; 0 where none was found. */
struct divisors {
    int64_t below, above;
};
struct divisors nearest_divisors(int64_t size, int64_t wanted);

#endif
