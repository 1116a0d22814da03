/* How a node computes, and the bounds on its values that follow. docs/ranges.md has the terms. */
#ifndef HWGATE_IR_ARITHMETIC_H
#define HWGATE_IR_ARITHMETIC_H

#include "ir/number_type.h"
#include "ir/op.h"

/* Each pair is down and across. Zeroed, the node adds no border and has no window. */
struct footprint {
    bool pads;                  /* with zeros, before it works */
    int64_t before[2], size[2]; /* the border above and to the left, and the image inside it */
    int64_t span[2], stride[2]; /* of its window */
};

/* What an operator's transfer function needs besides its operands' bounds. A dialect derives it for
 * its layers. For any other node it follows from the tensors. */
struct arithmetic {
    enum transfer transfer; /* where the operator's row does not tell */
    bool is_opaque;         /* the row's does not apply */
    bool has_own_rule;      /* its dialect reports its overflows */
    bool is_nominal;        /* of an input: its type is a default, and not its real range */

    struct number_type accumulator; /* may be unknown, if it has none */
    struct number_type result;

    /* Each of `outputs` sums has `terms` weights, which go through the input's channels in turn. */
    struct stored_tensor weights, bias;
    int64_t outputs, terms;
    int64_t channels;   /* of the input; 0 for its last axis */
    int64_t run[2];     /* elements in a row that share a channel, in and out; 0 for 1 */
    bool outputs_first; /* among the weights */
    bool is_depthwise;  /* each output has the input channel of its own number */
    struct footprint footprint;
    int64_t axis; /* of a concatenation */

    /* A result is `first_level`, plus `level_step` for each threshold at or below the value. */
    struct stored_tensor thresholds;
    int64_t steps, first_level, level_step;

    double knee;      /* a rectifier passes what is above this, and scales the rest by `weights` */
    double low, high; /* of a bounded function; a rectifier's `low` bounds what it does not pass */
};

/* How sure it is that the bounds are met. */
enum reach {
    REACH_UNKNOWN,
    REACH_ENDS, /* each end of each channel, by some element for some input */
    REACH_ANY   /* every element reaches either end, whatever the others are */
};

/* Element i of a tensor, in order, lies in channels[i / run % count]. */
struct bounds {
    const struct range *channels; /* NULL if nothing is known */
    size_t count;
    int64_t run;
    int fraction;
    struct range hull;
    enum reach reach;
    bool is_untyped;           /* a stated range, which has yet to meet a type */
    bool is_informed;          /* by a stated range or by real weights, and not by types alone */
    const struct port *source; /* the one input that it follows from, or NULL */
    struct footprint border;   /* of zeros, which REACH_ANY does not apply to */
};

/* Values on their way into a type. */
struct fit {
    struct range needed; /* in the type's steps; unknown if they are, or there is no such type */
    bool overflows, is_sure;
};

struct node_ranges {
    const struct arithmetic *arithmetic;
    enum transfer transfer;
    struct bounds input, output; /* of its first operand, and of each result */
    struct fit accumulator;
    struct fit result;   /* as if the accumulator did not wrap */
    const char *unknown; /* why only its type bounds its results; or NULL */
    bool has_informed_operand;
    int64_t thresholds, thresholds_uncrossed;
};

#endif
