/* What a failed run tells of the files and modules that Verilator was given. */
#ifndef HWGATE_RTL_VERILATOR_REPAIR_H
#define HWGATE_RTL_VERILATOR_REPAIR_H

#include "rtl/sources/black_boxes.h"
#include "rtl/verilator/run.h"

/* The maps are by path. */
struct repairs {
    struct black_boxes boxes;
    struct map left_out;     /* the error in each file that Verilator is no longer given */
    struct map preludes;     /* the rtl_files of a folder that must come before each file */
    struct map verilog_2005; /* the error that each such file gave as SystemVerilog */
    struct rtl_files extra;  /* needed, though the scan does not show it */
};

struct repair {
    struct arena *arena;
    struct repairs *made;
    const struct rtl_sources *sources;
    const struct rtl_file *root; /* holds the top module, and is never set aside */
    const struct map *chosen;    /* may be NULL */
};

/* Learns from errors that are about files or modules, and not about an instance or the root's own
 * statements. Returns true if another run may go better. */
bool repair_design(const struct repair *repair, const struct elaboration *failed);

/* The error to show for this one: that in a package which it misses, or the one from the language
 * in which the file was read further. */
const struct message *repair_cause(const struct repair *repair, const struct message *error);

#endif
