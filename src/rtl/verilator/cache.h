/* Remembers what Verilator made. Trouble with the cache only means another run. Past 1 GiB or
 * 4,096 entries, those that were used longest ago are deleted. */
#ifndef HWGATE_RTL_VERILATOR_CACHE_H
#define HWGATE_RTL_VERILATOR_CACHE_H

#include "base/text.h"

const char *cache_digest(struct arena *arena, struct bytes bytes);

/* The path of the key's entry. With no folder it is NULL, which the others take for no cache. */
const char *cache_path(struct arena *arena, const char *folder, const char *key);

/* Returns false if the entry is absent or damaged. */
bool cache_load(struct arena *arena, const char *entry, struct bytes *content);
void cache_store(struct arena *arena, const char *entry, struct bytes content);

#endif
