/* The Verilator that is installed. */
#ifndef HWGATE_RTL_VERILATOR_PROGRAM_H
#define HWGATE_RTL_VERILATOR_PROGRAM_H

#include "base/process.h"
#include "rtl/verilator/cache.h"

/* Releases, as 5006 for 5.006. */
enum {
    VERILATOR_OLDEST = 5006,
    VERILATOR_SOUND_JSON = 5036, /* before it, the JSON lacks structures' members and loops */
    VERILATOR_UNROLL_LIMIT = 5044,
    VERILATOR_RECENT = 5050 /* from here on, an upgrade is not what the user is missing */
};

struct verilator {
    struct arena *arena;
    const char *command;
    const char *cache_folder; /* NULL for no cache */
    int seconds_allowed;
    const volatile sig_atomic_t *cancelled;
    struct progress progress;

    /* Set by verilator_find. */
    const char *path;
    int release;
    const char *identity; /* changes whenever the program does */
};

/* Finds it and asks its version, unless that is done. Fails the check if it is missing or too old;
 * the advice then ends the message. */
void verilator_find(struct verilator *verilator, const char *advice);

/* The path in the cache for what this Verilator makes of the key; NULL if there is no cache. */
const char *cache_entry(const struct verilator *verilator, struct arena *arena, struct bytes key);

/* "Verilator 5.006" */
const char *verilator_name(const struct verilator *verilator);

/* What to add to a complaint about a source that Verilator cannot read. Empty if it is recent. */
const char *verilator_upgrade_advice(const struct verilator *verilator);

/* Runs it, or a program of its making, within the time allowed. */
struct process_result verilator_run_program(const struct verilator *verilator, struct arena *arena,
                                            const char *const *argv, const char *folder,
                                            const char *activity);

/* Fails the check with the first thing that the process complained of. */
_Noreturn void verilator_fail(const struct verilator *verilator, struct process_result result);

#endif
