/* Elaborating a top level, over as many runs as it takes to set aside what Verilator refuses. */
#ifndef HWGATE_CROSSCHECK_TOP_ELABORATION_H
#define HWGATE_CROSSCHECK_TOP_ELABORATION_H

#include "crosscheck/modules/comparison.h"
#include "crosscheck/top/stand_ins.h"
#include "rtl/netlist/hierarchy.h"

struct top_elaboration {
    struct rtl_target target; /* the user's own text */
    struct top_source source;
    struct messages errors;
    bool depends_on_synthesis;
    const char *digest;          /* of all that Verilator read */
    struct hierarchy *hierarchy; /* NULL if the errors stopped it */
};

/* `path` is a file, or the name of a module among the RTL. With no graph, c->graph is NULL. */
struct top_elaboration elaborate_top(const struct comparison *c, const char *path);

/* The same text without SYNTHESIS, for its checks alone. */
struct top_elaboration elaborate_top_for_simulation(const struct comparison *c,
                                                    struct top_elaboration top);

/* Fails the check if the error is a limit of Verilator's, and no fault of the design. */
void fail_if_top_is_beyond_verilator(const struct comparison *c, const struct top_elaboration *top,
                                     const struct message *error);

/* The way out of an error that is not simply to correct the line; or NULL. */
const char *elaboration_help(const struct comparison *c, const struct message *error);

#endif
