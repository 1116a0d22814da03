/* Findings, and entries of the unchecked list, that name nodes. */
#ifndef HWGATE_IR_REPORT_H
#define HWGATE_IR_REPORT_H

#include "ir/graph.h"

/* The node may be NULL. */
struct finding *node_report(struct findings *findings, enum rule rule, const struct node *node,
                            struct loc loc, const char *format, ...) PRINTF_LIKE(5, 6);

/* Lists a check as one that could not run on a node, which may be NULL. The text is the reason. */
struct finding *node_unchecked(struct findings *findings, enum check_kind check,
                               const struct node *node, struct loc loc, const char *format, ...)
    PRINTF_LIKE(5, 6);

/* For any context that has `findings`. */
#define REPORT(c, rule, node, loc, ...) node_report((c)->findings, rule, node, loc, __VA_ARGS__)
#define UNCHECKED(c, check, node, loc, ...)                                                        \
    node_unchecked((c)->findings, check, node, loc, __VA_ARGS__)

void finding_add_node(struct finding *finding, const struct node *node);

/* Where to point for something that a port states at loc, or only takes from its producer. */
struct loc port_place(const struct port *port, struct loc loc);
void note_port(struct finding *finding, const struct port *port, struct loc loc);

/* "4 lanes", or for a layer "4 x INT8 = 32 bits (SIMD)". The lanes must be known. */
const char *port_lanes_text(struct arena *arena, const struct port *port);

/* The rule that a profile for software models reports under, and the help that goes with it. */
enum rule restriction_of(unsigned profile);
void help_with_restriction(struct finding *finding, unsigned profile);

#endif
