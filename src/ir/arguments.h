/* What a node passes to its operator, by the names in the operator's row. */
#ifndef HWGATE_IR_ARGUMENTS_H
#define HWGATE_IR_ARGUMENTS_H

#include "ir/doubts.h"

/* An attribute, the values of an operand, or the row's default. */
struct argument {
    const char *name; /* as the node spells it */
    struct loc loc;
    bool present;
    bool is_default;
    const struct port *port; /* if it is an operand */
    const char *word;        /* if it is text */
    int64_t count;           /* of its numbers, or UNKNOWN */
    const int64_t *values;   /* that many, of which any may be UNKNOWN_VALUE */
    const double *reals;     /* that many, or NULL */
};

struct argument node_argument(struct arena *arena, const struct doubts *doubts,
                              const struct node *node, const char *name);

/* Whether the two are names for the same argument, as stride and strides are. */
bool are_spellings_of_one(const char *a, const char *b);

/* Its one number, or UNKNOWN_VALUE. */
int64_t argument_number(const struct argument *argument);

/* Whether all of its numbers are known. */
bool argument_is_known(const struct argument *argument);

/* "2", "[1, ?]" or "'SAME'". */
const char *argument_text(struct arena *arena, const struct argument *argument);

/* The tensor at that position or under its name in the row; NULL if there is none. */
const struct port *node_operand_at(const struct node *node, int position);
const struct port *node_operand_named(const struct node *node, const char *name);
const struct port *node_result_at(const struct node *node, size_t position);

/* What stands as data_in_<index> where that is no tensor, such as 2 or null. May be NULL. */
const struct setting *node_value_at(const struct node *node, int index);

/* Whether the input is one of the tensors that an operator takes any number of. */
bool port_is_operand(const struct port *input);
size_t node_operand_count(const struct node *node);

bool port_is_constant(const struct port *input);

/* The values of a small integer tensor, from its data or from inference. items may be NULL. */
struct integers port_values(const struct port *port);

#endif
