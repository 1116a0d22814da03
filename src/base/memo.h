/* Results that one check of a loaded graph keeps for the next, each under all that it follows from.
 */
#ifndef HWGATE_BASE_MEMO_H
#define HWGATE_BASE_MEMO_H

#include <stdatomic.h>

#include "base/map.h"
#include "base/text.h"

/* Zeroed, it is empty. */
struct memo {
    atomic_bool is_taken;
    struct arena arena;
    struct map entries;
    size_t bytes;
};

/* Returns the memo, or NULL if another thread has it. Failures then go to this guard. */
struct memo *memo_take(struct memo *memo, struct guard *guard);
void memo_give_back(struct memo *memo); /* which may be NULL */

/* NULL if there is none. It lasts until the next memo_store. */
const void *memo_find(const struct memo *memo, struct bytes key);

/* It starts afresh when it is full. */
void memo_store(struct memo *memo, struct bytes key, const void *value, size_t size);

#endif
