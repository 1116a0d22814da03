#include "base/guard.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

bool guard_try(struct guard *guard, void (*body)(void *), void *argument)
{
    jmp_buf trap;
    jmp_buf *outer_trap = guard->trap;
    int outer_floor = guard->cleanup_floor;
    volatile bool completed = false;

    guard->trap = &trap;
    guard->cleanup_floor = guard->cleanup_count;
    if (setjmp(trap) == 0) {
        body(argument);
        completed = true;
    }
    guard->trap = outer_trap;
    guard->cleanup_floor = outer_floor;
    return completed;
}

void guard_fail(struct guard *guard, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(guard->message, sizeof guard->message, format, args);
    va_end(args);
    guard->is_out_of_memory = false;
    guard_rethrow(guard);
}

void guard_out_of_memory(struct guard *guard)
{
    snprintf(guard->message, sizeof guard->message, "out of memory");
    guard->is_out_of_memory = true;
    guard_rethrow(guard);
}

bool guard_ran_out_of_memory(const struct guard *guard)
{
    return guard->is_out_of_memory;
}

void guard_rethrow(struct guard *guard)
{
    assert(guard->trap);
    /* Before the jump, while resources on the stack are still alive. */
    while (guard->cleanup_count > guard->cleanup_floor)
        guard_release(guard);
    longjmp(*guard->trap, 1);
}

void guard_defer(struct guard *guard, void (*release)(void *), void *resource)
{
    assert(guard->cleanup_count < GUARD_MAX_CLEANUPS);
    guard->cleanups[guard->cleanup_count].release = release;
    guard->cleanups[guard->cleanup_count].resource = resource;
    guard->cleanup_count++;
}

void guard_release(struct guard *guard)
{
    assert(guard->cleanup_count > 0);
    int top = --guard->cleanup_count;
    guard->cleanups[top].release(guard->cleanups[top].resource);
}
