/* One elaboration of a design: by Verilator, or from the cache. */
#ifndef HWGATE_RTL_VERILATOR_RUN_H
#define HWGATE_RTL_VERILATOR_RUN_H

#include "rtl/sources/sources.h"
#include "rtl/verilator/design.h"
#include "rtl/verilator/messages.h"
#include "rtl/verilator/program.h"

struct elaboration {
    struct netlist *netlist;  /* NULL if errors stopped it */
    struct messages errors;   /* not empty in that case */
    struct messages warnings; /* of its lint, UNDRIVEN and WIDTH among them */
    struct rtl_files files;   /* those that Verilator found for itself, and then the design's */
    const char *digest;       /* of the options and of all those files */
};

/* Notes in `inputs` what the result rests on. Fails the check if Verilator is missing, or fails
 * without naming a place in the design. */
struct elaboration verilator_elaborate(struct verilator *verilator, struct rtl_sources *sources,
                                       const struct design *design, enum netlist_extent extent,
                                       struct inputs *inputs);

/* Whether the files say SYNTHESIS anywhere, so that a simulation may see other checks. */
bool elaboration_depends_on_synthesis(const struct elaboration *elaboration);

#endif
