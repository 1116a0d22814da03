/* The test bench's report, as data. */
#ifndef HWGATE_SIM_BENCH_REPORT_H
#define HWGATE_SIM_BENCH_REPORT_H

#include "base/text.h"
#include "testbench/protocol.h"

struct reported {
    enum fact kind;
    size_t stream;
    int64_t cycle;
    enum disturbance disturbance;
    LIST(int64_t) figures;
    const char *text;
};

struct facts {
    struct reported *items;
    size_t count, capacity;
};

struct facts facts_read(struct arena *arena, struct bytes report);

/* The first of a kind, or NULL. */
const struct reported *facts_find(struct facts facts, enum fact kind);

/* 0 for one that it lacks. */
static inline int64_t figure_of(const struct reported *fact, size_t index)
{
    return index < fact->figures.count ? fact->figures.items[index] : 0;
}

#endif
