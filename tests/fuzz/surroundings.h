/* What the library sees of the system while it is fuzzed: a scratch folder, and programs that only
 * repeat what the input has them say. */
#ifndef HWGATE_FUZZ_SURROUNDINGS_H
#define HWGATE_FUZZ_SURROUNDINGS_H

#include "bundle.h"

/* Makes a scratch folder with the bundle's files the working folder, until the arena's guard ends.
 * Verilator's Nth run is answered from the parts run/N.output, run/N.netlist and run/N.metadata. */
void surroundings_enter(struct arena *arena, const struct bundle *bundle);
void surroundings_leave(struct arena *arena);

#endif
