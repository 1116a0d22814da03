/* What the rule families share. Each family is one file. */
#ifndef HWGATE_RULES_CHECKER_H
#define HWGATE_RULES_CHECKER_H

#include "rules/rules.h"

struct checker {
    struct arena *arena;
    struct findings *findings;
    struct graph *graph;
    struct unchecked unchecked;
};

#define REPORT(c, rule, node, loc, ...) node_report((c)->findings, rule, node, loc, __VA_ARGS__)

/* As REPORT, for a fault that checks in the node's RTL may trip over too. */
#define REPORT_PARAMETER(c, rule, node, loc, ...)                                                  \
    ((node)->hardware.faulted = true, REPORT(c, rule, node, loc, __VA_ARGS__))

/* Points at a misspelling of the name if the node has one, and else at loc. */
void report_missing_parameter(struct checker *c, struct node *node, struct loc loc,
                              const char *name, const char *why_needed);

/* One parameter can set the format of several ports, so a dispute at one goes for them all. */
void share_format_dispute(const struct port *port);

void check_node_names(struct checker *c);
void check_identifiers(struct checker *c);
void check_derived_names(struct checker *c);
void check_cycles(struct checker *c);
void check_operands(struct checker *c);
void check_stream_readers(struct checker *c);
void check_modules(struct checker *c);
void check_parameters_against_tensors(struct checker *c);
void check_edge_tensors(struct checker *c);
void check_results(struct checker *c);
void check_divisibility(struct checker *c);
void check_edge_lanes(struct checker *c);
void check_relations(struct checker *c);
void check_library_modules(struct checker *c);
void check_tile_order(struct checker *c);
void check_finn_annotations(struct checker *c);
void check_finn_streams(struct checker *c);
void check_finn_ranges(struct checker *c);
void check_finn_limits(struct checker *c);
void check_finn_readiness(struct checker *c);
void check_mase_name_suffixes(struct checker *c);
void check_mase_emitter(struct checker *c);
void check_mase_2023_common(struct checker *c);
void check_mase_2023_hardware(struct checker *c);

#endif
