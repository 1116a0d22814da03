/* Abandoning a check: out of memory, unreadable input, a failed child process.
 *
 * Such trouble ends the whole check, so it unwinds straight to the API call, releasing on the way
 * whatever was registered with guard_defer. Faults of the graph are findings and never come here.
 */
#ifndef HWGATE_BASE_GUARD_H
#define HWGATE_BASE_GUARD_H

#include <setjmp.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_at, args_at) __attribute__((format(printf, format_at, args_at)))

enum {
    GUARD_MAX_CLEANUPS = 32,
    GUARD_MESSAGE_SIZE = 2048
};

struct guard {
    jmp_buf *trap;
    struct {
        void (*release)(void *);
        void *resource;
    } cleanups[GUARD_MAX_CLEANUPS];
    int cleanup_count;
    int cleanup_floor;     /* cleanups below this belong to an outer guard_try */
    bool is_out_of_memory; /* the cause of the last failure */
    char message[GUARD_MESSAGE_SIZE];
};

/* Runs body(argument). Returns false, with guard->message set, if it called guard_fail. */
bool guard_try(struct guard *guard, void (*body)(void *), void *argument);

_Noreturn void guard_fail(struct guard *guard, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void guard_out_of_memory(struct guard *guard);

/* A caller that carries on after other failures passes this one on. */
bool guard_ran_out_of_memory(const struct guard *guard);

/* Passes on a failure that an inner guard_try caught. */
_Noreturn void guard_rethrow(struct guard *guard);

/* The resource is released by the matching guard_release, or on failure. */
void guard_defer(struct guard *guard, void (*release)(void *), void *resource);
void guard_release(struct guard *guard);

#endif
