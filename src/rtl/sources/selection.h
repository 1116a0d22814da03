/* The files that Verilator is given. A list's go in as they are listed. A folder has no order and
 * may hold anything, so only what the design seems to need is picked from it, packages first. */
#ifndef HWGATE_RTL_SOURCES_SELECTION_H
#define HWGATE_RTL_SOURCES_SELECTION_H

#include "rtl/sources/sources.h"

/* Which definition is meant, of a name that has several. */
struct choice {
    const struct unit *unit;
    bool is_ambiguous;
};

struct choices {
    struct choice *items;
    size_t count, capacity;
};

/* Those for a module and for all that it uses. */
struct choices rtl_choices_for(struct arena *arena, struct rtl_sources *sources, const char *module,
                               struct strings preferred);

/* Adds them to a map of units by name. Returns false, and adds none, if it has chosen otherwise. */
bool rtl_choices_merge(struct map *chosen, struct choices choices);

struct selection_request {
    struct rtl_file *root;      /* holds the top module */
    const struct map *chosen;   /* as rtl_choices_merge fills it */
    const struct map *left_out; /* by path */
    const struct map *preludes; /* by path: the rtl_files that must come before that file */
    struct rtl_files extra;     /* needed, though the scan does not show it */
};

struct selection {
    struct rtl_files files;
    struct search_path search; /* the user's, and then where the files' other includes are */
    bool needs_relative_includes;
};

struct selection rtl_select(struct arena *arena, struct rtl_sources *sources,
                            const struct selection_request *request);

#endif
