/* What the parts of the cross-check share. */
#ifndef HWGATE_CROSSCHECK_MODULES_COMPARISON_H
#define HWGATE_CROSSCHECK_MODULES_COMPARISON_H

#include "crosscheck/modules/parameter_values.h"
#include "crosscheck/modules/probe.h"
#include "rtl/verilator/build.h"

struct comparison {
    struct arena *arena;
    struct findings *findings;
    struct doubts *doubts;
    struct measurements *measurements;
    const struct graph *graph;
    struct rtl_build *build;
    struct probe_instance **instances; /* by node; NULL where it has no RTL */
    bool *is_sized;              /* by node: its parameters arrived, so widths mean something */
    bool has_top;                /* a top level is checked too */
    const struct top_level *top; /* once it is, unless it does not elaborate */
    size_t nodes_checked;
};

/* Adds a note at a place in the RTL, if that is in a file that the user can open. */
void note_rtl(struct comparison *c, struct finding *finding, struct rtl_place place,
              const char *message);

/* Verilator takes such a character for the end of the file. NULL if the place's line has none. */
const char *stray_character_help(const struct comparison *c, struct rtl_place place);

/* Returns false if the instance's parameters are too wrong for its ports to mean anything. */
bool compare_parameters(struct comparison *c, const struct node *node);
void compare_ports(struct comparison *c, const struct node *node, bool compare_sizes);

/* Returns whether the node's module failed to elaborate for want of an interface, and says so. */
bool report_open_interface(struct comparison *c, const struct node *node);

/* The pins at the two ends of each edge, against each other. */
void compare_edges(struct comparison *c);

#endif
