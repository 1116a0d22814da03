/* What one run of Verilator is given, and how that is laid out for it.
 *
 * It runs in the working folder and reads the user's files where they are, as the user's own build
 * does. It misreads paths with spaces, quotes or a '$', so those go by links in its private folder,
 * beside the files that exist only in memory.
 */
#ifndef HWGATE_RTL_VERILATOR_DESIGN_H
#define HWGATE_RTL_VERILATOR_DESIGN_H

#include "rtl/sources/file.h"

struct design_file {
    struct rtl_file *file;
    const char *sought_as; /* if set, it is not read unless Verilator seeks this name */
    bool is_verilog_2005;
};

struct design {
    const char *top;
    LIST(struct design_file) files;
    struct strings options;
    struct search_path search;
};

struct staging {
    struct arena *arena;
    const char *folder;     /* the private one */
    const char *run_folder; /* where to start Verilator */
    const char *prefix;     /* of the private folder's files, seen from there */
    const char *arguments;  /* a file for -f, with the whole design */
    struct strings aliases, originals;
};

struct staging design_stage(struct arena *arena, const struct design *design, const char *folder);

/* What Verilator wrote, with the user's paths in place of their aliases. */
const char *stage_restore_paths(const struct staging *stage, struct arena *arena, const char *text);

#endif
