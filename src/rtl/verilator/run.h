/* One run of Verilator, on copies of the sources in a private folder.
 *
 * Verilator sees nothing but those copies, under plain names. So no path or value of the user's
 * reaches a command line, and their content is an exact key for the cache.
 */
#ifndef HWGATE_RTL_VERILATOR_RUN_H
#define HWGATE_RTL_VERILATOR_RUN_H

#include <signal.h>

#include "base/process.h"
#include "rtl/verilator/messages.h"

#define VERILATOR_PROGRAM "verilator_bin" /* what the usual wrapper script runs */

struct verilator {
    struct arena *arena;
    const char *command;
    const char *cache_folder; /* NULL for no cache */
    int seconds_allowed;
    const volatile sig_atomic_t *cancelled;
    struct progress progress;

    const char *path; /* found on first use */
    bool has_run;
    bool dumps_xml; /* it has refused to dump JSON */
};

struct staged_file {
    const char *name;
    struct bytes text;
    bool is_header; /* reached by `include only */
};

struct design {
    const char *top;
    LIST(struct staged_file) files;
    LIST(const char *) options;
    LIST(const char *) open_folders; /* for an include whose name a macro computes: no cache then */
};

struct elaboration {
    struct bytes output;
    struct netlist *netlist; /* NULL if errors stopped it */
    struct messages errors;  /* not empty in that case */
};

/* Runs it, or a program of its making, within the time allowed. */
struct process_result verilator_run_program(const struct verilator *verilator, struct arena *arena,
                                            const char *const *argv, const char *folder,
                                            const char *activity);

/* Fails the check if Verilator is missing, or fails without naming a place in the design. */
struct elaboration verilator_elaborate(struct verilator *verilator, const struct design *design);

#endif
