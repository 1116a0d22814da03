/* The text of a top level, with stand-ins for the statements that Verilator cannot elaborate. Their
 * form is in rtl/netlist/stand_in.h. Lines keep their numbers. */
#ifndef HWGATE_CROSSCHECK_TOP_STAND_INS_H
#define HWGATE_CROSSCHECK_TOP_STAND_INS_H

#include "ir/report.h"
#include "rtl/verilator/messages.h"

struct statement {
    const char *within;                         /* the module that it is in */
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
    const char *module; /* the top one; NULL if the file has none */
    LIST(struct statement) statements;
    LIST(const char *) implicit_nets; /* that only a connection declared */
    struct map names;                 /* all in the text; filled on first use */
};

/* nodes maps the names of instances to nodes. The top module is one that no other instantiates, a
 * test bench apart, and of several such the one with most of the graph's instances. */
struct top_source top_source_scan(struct arena *arena, struct bytes text, const struct map *nodes);

/* The statement that an error is about, or NULL. */
struct statement *top_source_blame(const struct top_source *source, const struct message *error,
                                   bool is_in_top_file);

struct bytes top_source_rewrite(struct top_source *source);

#endif
