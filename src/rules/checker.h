/* What the rule families share. Each family is one file. */
#ifndef HWGATE_RULES_CHECKER_H
#define HWGATE_RULES_CHECKER_H

#include "rules/rules.h"

struct checker {
    struct arena *arena;
    struct findings *findings;
    struct graph *graph;
    unsigned profiles;
    size_t *callers; /* of each graph of the model, once check_results has counted them */
    struct unchecked unchecked;
};

#define REPORT(c, rule, node, loc, ...) node_report((c)->findings, rule, node, loc, __VA_ARGS__)

/* As REPORT, for a fault that checks in the node's RTL may trip over too. */
#define REPORT_PARAMETER(c, rule, node, loc, ...)                                                  \
    ((node)->hardware.faulted = true, REPORT(c, rule, node, loc, __VA_ARGS__))

/* Points at a misspelling of the name if the node has one, and else at loc. */
void report_missing_parameter(struct checker *c, struct node *node, struct loc loc,
                              const char *name, const char *why_needed);

/* The size that the hardware sees on an axis. Its outermost parameter may fold the axes beyond. */
int64_t built_size(const struct port *port, size_t axis);

/* One parameter can set the format of several ports, so a dispute at one goes for them all. */
void share_format_dispute(const struct port *port);

/* Where to point for something that a port states at loc, or only takes from its producer. */
struct loc port_place(const struct port *port, struct loc loc);
void note_port(struct finding *finding, const struct port *port, struct loc loc);

/* NULL unless the two ends differ in elements per frame. */
struct finding *report_element_count(struct checker *c, const struct port *to,
                                     const struct port *from);

/* The rule that a profile reports under, and the help that goes with it. */
enum rule restriction_of(unsigned profile);
void help_with_restriction(struct finding *finding, unsigned profile);

/* How much of a node's results followed from its operands. */
enum coverage {
    COVERAGE_NONE,
    COVERAGE_NOT_NEEDED,
    COVERAGE_COUNTED, /* only the number of elements */
    COVERAGE_INFERRED
};

/* The steps of check_results. check_constraints returns false if shapes cannot be inferred. */
void check_software_edge(struct checker *c, struct port *to);
bool check_constraints(struct checker *c, struct arena *scratch, const struct node *node);
enum shape_rule shape_rule_of(const struct node *node);
enum coverage check_result_shapes(struct checker *c, struct arena *scratch, struct node *node);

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
void check_terminals(struct checker *c);
void check_tensor_details(struct checker *c);
void check_limits(struct checker *c);
void check_model_profiles(struct checker *c);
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
