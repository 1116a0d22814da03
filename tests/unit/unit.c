#include "unit.h"

#include <stdlib.h>

struct guarded_arena {
    struct arena arena;
    struct guard guard;
};

int arena_setup(void **state)
{
    struct guarded_arena *guarded = calloc(1, sizeof *guarded);
    if (!guarded)
        return -1;
    guarded->arena.guard = &guarded->guard;
    *state = guarded;
    return 0;
}

int arena_teardown(void **state)
{
    arena_free(*state);
    free(*state);
    return 0;
}
