/* The text of a top level, with stand-ins for the statements that Verilator cannot elaborate.
 *
 * An instance whose module is missing, or does not fit its wires, would leave no netlist at all.
 * Its stand-in is a generate block of the same name that keeps its parameters and connections:
 *
 *     if (1) begin : fc1_inst
 *       localparam hwgate_module = "fixed_linear"; localparam hwgate_set_HAS_BIAS = (0);
 *       initial begin : hwgate_pin_data_in_0 $c(fc1_data_in_0); end
 *     end
 *
 * An assignment's stand-in keeps only its target. Lines keep their numbers.
 */
#ifndef HWGATE_CROSSCHECK_TOP_SOURCE_H
#define HWGATE_CROSSCHECK_TOP_SOURCE_H

#include "ir/report.h"
#include "rtl/verilator/messages.h"

#define STAND_IN_MODULE "hwgate_module"
#define STAND_IN_PARAMETER "hwgate_set_"
#define STAND_IN_ITEM "%zu_%s" /* after STAND_IN_PARAMETER: an index, and the list's name */
#define STAND_IN_PIN "hwgate_pin_"
#define POSITIONAL_PIN "__pinNumber" /* as Verilator names them, from 1 */
#define STAND_IN_TARGET "hwgate_target_"

struct statement {
    const char *module, *name;                  /* NULL for an assignment */
    const struct node *node;                    /* whose instance it is, if any's */
    struct bytes text, parameters, connections; /* for an assignment, connections is its target */
    uint32_t line, last_line;
    bool stands_in;
    const struct message *error; /* what Verilator had against it */
};

struct top_source {
    struct arena *arena;
    struct bytes text;
    const char *module; /* the one with most of the graph's instances; NULL if the file has none */
    LIST(struct statement) statements;
    LIST(const char *) implicit_nets; /* that only a connection declared */
    struct map names;                 /* all in the text; filled on first use */
};

/* nodes maps instance names to nodes. */
struct top_source top_source_scan(struct arena *arena, struct bytes text, const struct map *nodes);

/* The statement that an error is about, or NULL. */
struct statement *top_source_blame(const struct top_source *source, const struct message *error,
                                   bool is_in_top_file);

struct bytes top_source_rewrite(struct top_source *source);

#endif
