#include "api/guarded.h"

#include <string.h>

struct call {
    void (*body)(struct arena *, void *);
    struct arena *arena;
    void *context;
};

static void make_call(void *context)
{
    const struct call *call = context;
    call->body(call->arena, call->context);
}

bool run_guarded(void (*body)(struct arena *, void *), void *context, char **trouble)
{
    struct guard guard = {0};
    struct arena arena = {.guard = &guard};
    bool is_done = guard_try(&guard, make_call, &(struct call){body, &arena, context});
    arena_free(&arena);
    if (trouble)
        *trouble = is_done ? NULL : strdup(guard.message);
    return is_done;
}
