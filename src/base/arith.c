#include "base/arith.h"

/* Bounds the search on absurd sizes. Every size up to its square is searched in full. */
enum {
    LARGEST_TRIAL_DIVISOR = 1 << 16
};

int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

int ceil_log2(int64_t count)
{
    return count <= 1 ? 0 : 64 - __builtin_clzll((unsigned long long)count - 1);
}

static void consider(struct divisors *nearest, int64_t divisor, int64_t wanted)
{
    if (divisor < wanted && divisor > nearest->below)
        nearest->below = divisor;
    if (divisor > wanted && (nearest->above == 0 || divisor < nearest->above))
        nearest->above = divisor;
}

struct divisors nearest_divisors(int64_t size, int64_t wanted)
{
    struct divisors nearest = {0, 0};
    for (int64_t trial = 1; trial <= LARGEST_TRIAL_DIVISOR && trial * trial <= size; trial++) {
        if (size % trial == 0) {
            consider(&nearest, trial, wanted);
            consider(&nearest, size / trial, wanted);
        }
    }
    return nearest;
}
