/* Running another program. No shell reads its arguments. */
#ifndef HWGATE_BASE_PROCESS_H
#define HWGATE_BASE_PROCESS_H

#include <signal.h>

#include "base/text.h"

/* Who is told, many times a second, that a program is still running. Zeroed, nobody is. */
struct progress {
    void (*tell)(void *context, const char *activity);
    void *context;
};

struct process {
    const char *const *argv; /* argv[0] is an absolute path */
    const char *folder;      /* where it runs */
    int seconds_allowed;
    const volatile sig_atomic_t *cancelled; /* may be NULL */
    struct progress progress;
    const char *activity;
};

struct process_result {
    int status;          /* the exit status, if it exited */
    int signal;          /* else the signal that ended it */
    struct bytes output; /* standard output and error together */
    bool is_late;        /* it was killed for running too long */
};

/* The absolute path of a program, searching PATH as a shell would; NULL if there is none. */
const char *process_locate(struct arena *arena, const char *name);

/* Fails the check if the program cannot start, runs too long or is cancelled. None of its
 * descendants outlives the call. */
struct process_result process_run(struct arena *arena, const struct process *process);

/* The same for several, as many at once as there are processors. A late one fails nothing. */
void process_run_all(struct arena *arena, const struct process *processes, size_t count,
                     struct process_result *results);

size_t processor_count(void);

#endif
