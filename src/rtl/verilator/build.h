/* Elaborates a top module against the user's sources, over as many runs as it takes.
 *
 * Verilator stops at a module that is missing or that it rejects. Such a module becomes a black
 * box, so that the next run shows which instances need it and still checks all the others.
 */
#ifndef HWGATE_RTL_VERILATOR_BUILD_H
#define HWGATE_RTL_VERILATOR_BUILD_H

#include "diag/source.h"
#include "rtl/verilator/repair.h"

struct rtl_build {
    struct arena *arena;
    struct verilator *verilator;
    struct rtl_sources *sources;
    struct inputs *inputs; /* gets what the results rest on */

    struct repairs repairs;
    struct rtl_files files_read; /* that Verilator found for itself */
    struct map files_read_by_path;

    struct map shown; /* the number of each file among the findings' sources, by path */
};

struct rtl_build *rtl_build_new(struct verilator *verilator, struct rtl_sources *sources,
                                struct inputs *inputs);

struct rtl_target {
    const char *top;
    struct rtl_file *file;    /* in memory; it takes the place of any source with its path */
    const struct map *chosen; /* among rival definitions, as rtl_choices_merge fills it; or NULL */
    bool is_users_top;        /* so that a list's -G applies */
    bool is_simulation;       /* SYNTHESIS is defined unless this is set */
    enum netlist_extent extent;
};

/* Errors that remain are about the target's own statements, or about one of its instances. A module
 * that the target's file itself instantiates, and that is nowhere, is such an error. */
struct elaboration rtl_elaborate(struct rtl_build *build, const struct rtl_target *target);

/* What Verilator was given last for the target, for a caller that runs it in another way. */
struct design rtl_build_design(struct rtl_build *build, const struct rtl_target *target);

/* The black box that stands for a module, or NULL. */
const struct black_box *rtl_build_box(const struct rtl_build *build, const char *module);

/* The black box that is instantiated at a place, or NULL. */
const struct black_box *rtl_build_box_at(const struct rtl_build *build, struct rtl_place place);

/* Why Verilator rejects a module that this file defines, or NULL. file may be NULL. */
const struct message *rtl_build_fault(const struct rtl_build *build, const char *module,
                                      const struct rtl_file *file);

/* The user's file at a place, or NULL if it is in none that they can open. */
const struct rtl_file *rtl_build_file(const struct rtl_build *build, struct rtl_place place);

/* A place in the file, as findings show it. The findings get their own copy of the text. */
struct loc rtl_file_loc(struct rtl_build *build, struct sources *shown, const struct rtl_file *file,
                        uint32_t line, uint32_t column);

#endif
