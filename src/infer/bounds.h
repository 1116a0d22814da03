/* What the transfer functions share. */
#ifndef HWGATE_INFER_BOUNDS_H
#define HWGATE_INFER_BOUNDS_H

#include "ir/arithmetic.h"
#include "ir/graph.h"

enum {
    MOST_CHANNELS = 1 << 16 /* that are made by repeating others; beyond it they are merged */
};

/* One node's turn. */
struct transfer_step {
    struct arena *scratch;
    const struct node *node;
    const struct arithmetic *arithmetic;
    const struct bounds *operands; /* of its data inputs; at least one */
    const struct port *const *ports;
    size_t operand_count;
    struct node_ranges *ranges;
    struct bounds unwrapped; /* set if the accumulator wraps: the results if it did not */
};

/* Gives the results before they are cast to the result's type. They may be unknown. */
typedef struct bounds transfer_function(struct transfer_step *step);

#define TRANSFER(id, function) transfer_function function;
#include "ir/transfers.def"
#undef TRANSFER

/* The same but for its channels, which are borrowed. Unknown if any of them is. */
struct bounds bounds_with(struct bounds like, const struct range *channels, size_t count);

struct bounds bounds_uniform(struct arena *arena, struct range range, int fraction);

static inline struct range bounds_channel(const struct bounds *bounds, size_t channel)
{
    return bounds->channels[bounds->count > 1 ? channel % bounds->count : 0];
}

/* With a count of channels that divides this one, and this run. Channels are merged if need be. */
struct bounds bounds_by_channel(struct arena *arena, struct bounds bounds, int64_t channels,
                                int64_t run);

/* Rounded, and then wrapped or saturated. The fit may be NULL. */
struct bounds bounds_cast(struct arena *arena, struct bounds bounds, const struct number_type *type,
                          struct fit *fit);

/* With the border that the node adds, as its window sees them. */
struct bounds bounds_in_footprint(struct arena *arena, struct bounds bounds,
                                  const struct footprint *footprint);

/* A channel for each value. Unknown if the values are. */
struct bounds bounds_of_stored(struct arena *arena, const struct stored_tensor *stored);

/* plain_arithmetic.c: of a node that no dialect describes. */
struct arithmetic plain_arithmetic(const struct node *node);

#endif
