/* How a tensor crosses a port: so many elements per beat, in some order. */
#ifndef HWGATE_IR_STREAM_H
#define HWGATE_IR_STREAM_H

#include "ir/tensor.h"

enum {
    MAX_RANK = 32
};

struct lanes {
    int64_t count;
    const struct setting *source; /* where the user set it; NULL if it is a default */
};

/* A beat is a tile of axes[0] columns by axes[1] rows and so on, and tiles advance along the last
 * axis of the tensor first. A flat stream has one entry: that many elements, taken in order. */
struct stream {
    struct lanes *axes; /* NULL if the lanes are unknown */
    uint32_t axis_count;
    bool flat;
    bool order_is_assumed; /* only a count of lanes is stated */
};

/* Whether it can be a count of lanes, or any other size that is a Verilog parameter. */
static inline bool value_is_count(const struct value *value)
{
    return value->kind == VALUE_INTEGER && value->integer >= 1 && value->integer <= INT32_MAX;
}

/* Elements per beat, or UNKNOWN. */
int64_t stream_lanes(const struct stream *stream);
int64_t stream_lanes_on(const struct stream *stream, size_t axis);

/* The setting that a message about this stream points at; NULL only if the lanes are unknown. */
const struct setting *stream_source(const struct stream *stream);

/* The setting on the first axis where the two differ. */
const struct setting *stream_differing_source(const struct stream *stream,
                                              const struct stream *other);

/* "4 lanes", or "4 lanes (2x2)" with rows before columns. */
const char *stream_text(struct arena *arena, const struct stream *stream);
const char *stream_tile_text(struct arena *arena, const struct stream *stream);

/* The order in which a stream carries elements: nested loops over the flat index, outermost
 * first, merged where they run on from each other. Equal orders have equal loops. */
struct order {
    struct {
        int64_t count, stride;
    } loops[2 * MAX_RANK];
    size_t count;
};

/* Returns false if the order is not known. */
bool stream_order(const struct stream *stream, const struct shape *shape, struct order *order);
bool orders_equal(const struct order *a, const struct order *b);

#endif
