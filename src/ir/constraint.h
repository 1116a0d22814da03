/* What a row of the operator table requires of a node, apart from its shape rule. */
#ifndef HWGATE_IR_CONSTRAINT_H
#define HWGATE_IR_CONSTRAINT_H

#include "diag/profile.h"
#include "ir/element.h"

/* A port of the node: an operand's position, or one of these. */
enum {
    FIRST_RESULT = 32, /* and on from there */
    EVERY_OPERAND = 64,
    EVERY_RESULT,
    NO_PORT
};

enum constraint_kind {
    CONSTRAINT_END,
    /* On the subject port */
    CONSTRAINT_TYPE,         /* is among the types */
    CONSTRAINT_SAME_TYPE,    /* as the other port, or the two make one of the exceptions */
    CONSTRAINT_SAME_WIDTH,   /* in bits, as the other port */
    CONSTRAINT_NAMED_TYPE,   /* is what the attribute (dtype) names, or else the other port's */
    CONSTRAINT_FLOAT_KEPT,   /* is the float type that all operands have, barring a dtype */
    CONSTRAINT_QUANTISATION, /* is that of the other port, if both have one of the types */
    CONSTRAINT_SYMMETRIC,    /* has zero points of 0, if it is a constant of one of the types */
    CONSTRAINT_CONSTANT,
    CONSTRAINT_NOT_CONSTANT,
    CONSTRAINT_RANK,   /* is from low to high */
    CONSTRAINT_SHAPED, /* has the sizes in the text, with _ for any */
    CONSTRAINT_ONE_ELEMENT,
    CONSTRAINT_AXIS, /* has the axes that the attribute names; with a high of 1, or ends there */
    /* On the attribute */
    CONSTRAINT_STATED,
    CONSTRAINT_RANGE,    /* each of its numbers is from low to high */
    CONSTRAINT_WORD,     /* is one of the words in a text such as "SAME or VALID" */
    CONSTRAINT_NOT_BOTH, /* is false if the attribute in the text is true */
    CONSTRAINT_COUNTS_OPERANDS,
    CONSTRAINT_COUNTS_RESULTS,
    /* On the node */
    CONSTRAINT_FEWEST_OPERANDS,
    CONSTRAINT_FEWEST_RESULTS,
    CONSTRAINT_RESULT_PER_OPERAND
};

struct constraint {
    uint8_t kind;
    uint8_t subject, other;
    uint8_t profile; /* under which it applies; 0 for always */
    element_set types;
    struct {
        element_set subject, other;
    } exceptions[2];
    const char *attribute, *text;
    int64_t low, high;
};

#endif
