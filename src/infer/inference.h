/* What the shape rules share. A rule looks at one node and changes nothing: it gives the shapes of
 * the results as far as they follow, or the first reason why the operands make no sense. */
#ifndef HWGATE_INFER_INFERENCE_H
#define HWGATE_INFER_INFERENCE_H

#include "infer/deriver.h"
#include "ir/arguments.h"

enum {
    RIVALS_TRIED = 4
};

/* A port's shape, as a rule sees it. */
struct tensor {
    const struct port *port; /* NULL if the node has no such operand */
    const int64_t *dims;     /* NULL if the rank is unknown */
    int rank;
};

struct inference {
    struct arena *arena; /* lasts for this node only */
    const struct doubts *doubts;
    const struct graph *graph;
    const struct node *node;
    struct examined *examined;                /* of each input; tensor_of and argument mark them */
    const struct port *swapped[RIVALS_TRIED]; /* those that are taken to have their rival's shape */

    struct shape *results;  /* by position */
    int64_t count;          /* of the first result's elements if only that follows, else UNKNOWN */
    struct integers values; /* of the first result */

    const char *unchecked; /* why the operands could not be held to all of the rule, or NULL */
    const char *reason;    /* of the fault; NULL if there is none */
    const struct port *misfit, *other;
    struct argument argument; /* at fault, if there is no misfit */
};

#define SHAPE(id, function) void function(struct inference *in);
#include "ir/shape_rules.def"
#undef SHAPE

/* Works out in->values for the operators whose row says how. */
void fold_values(struct inference *in);

/* Whether the shape has the sizes of a pattern such as "_ 1 _". */
bool shape_fits_pattern(const struct shape *shape, const char *pattern);

struct tensor tensor_of(const struct inference *in, const struct port *port);
struct tensor operand(const struct inference *in, const char *name);
struct argument argument(const struct inference *in, const char *name);

/* An argument's one number: the fallback if it is absent, UNKNOWN_VALUE if it is not known. */
int64_t number(const struct inference *in, const char *name, int64_t fallback);

/* The opset of an ONNX operator in a model that is tied to one, or else 0. Such a node may use none
 * of the native format's short forms. */
int64_t opset_of(const struct inference *in);
bool has_word(const struct argument *argument, const char *word);

/* What the graph declares of the first result, for where formats allow more than one answer. */
struct tensor declared(const struct inference *in);

/* The product of the sizes on axes from first up to end, or UNKNOWN. */
int64_t product(struct tensor tensor, int first, int end);
int64_t element_count(struct tensor tensor);

/* Whether part can be repeated to fill whole, as far as their sizes are known. */
bool broadcasts_to(struct tensor part, struct tensor whole);

/* Gives a result this rank, or this tensor's shape, and returns its sizes to fill in. */
int64_t *give(struct inference *in, size_t result, int64_t rank);
int64_t *give_like(struct inference *in, size_t result, struct tensor tensor);
void give_rest_like_first(struct inference *in);

/* other.port may be NULL. The reason says what is required. */
void misfit(struct inference *in, struct tensor tensor, struct tensor other, const char *reason);
void bad_argument(struct inference *in, const struct argument *argument, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Each returns false, or -1, after noting the fault. */
bool has_rank(struct inference *in, struct tensor tensor, int least, int most);
bool has_count(struct inference *in, const struct argument *argument, int64_t count);

/* Entry index of the argument as an axis from 0. Also -1 if it is not known. */
int axis_in(struct inference *in, const struct argument *argument, int64_t index, int rank);

/* Marks the axes that the argument lists. Also false if they are not known. */
bool mark_axes(struct inference *in, const struct argument *argument, int rank, bool *marked);

/* Entry index of the argument as a size, or UNKNOWN. A negative one is a fault. */
int64_t size_in(struct inference *in, const struct argument *argument, int64_t index);

/* Makes *size the known one of two that must be equal. Returns false if they differ. */
bool unify(int64_t *size, int64_t other);

/* As unify, but either may be 1. */
bool broadcast_size(int64_t *size, int64_t other);

#endif
