/* Lets yajl allocate from an arena, so that a failure can jump out of it and leak nothing. */
#ifndef HWGATE_BASE_YAJL_ARENA_H
#define HWGATE_BASE_YAJL_ARENA_H

#include <yajl/yajl_common.h>

#include "base/arena.h"

yajl_alloc_funcs yajl_in_arena(struct arena *arena);

#endif
