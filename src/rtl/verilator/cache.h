/* Remembers what Verilator made of a design. Trouble with the cache only means another run. */
#ifndef HWGATE_RTL_VERILATOR_CACHE_H
#define HWGATE_RTL_VERILATOR_CACHE_H

#include "rtl/verilator/run.h"

/* The path of the entry for this design, executable and options. */
const char *cache_entry_for(const struct verilator *verilator, const struct design *design,
                            const char *const *options, size_t option_count);

/* Sets the output and the netlist. Returns false if the entry is absent or damaged. */
bool cache_load(struct arena *arena, const char *entry, const char *top,
                struct elaboration *elaboration);
void cache_store(struct arena *arena, const char *entry, const struct elaboration *elaboration);

/* The same for a file that was built, such as a simulation. */
bool cache_load_bytes(struct arena *arena, const char *entry, struct bytes *content);
void cache_store_bytes(struct arena *arena, const char *entry, struct bytes content);

#endif
