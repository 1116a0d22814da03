/* The files that a module loads its memories from. */
#ifndef HWGATE_CROSSCHECK_MODULES_MEMORIES_H
#define HWGATE_CROSSCHECK_MODULES_MEMORIES_H

#include "crosscheck/modules/comparison.h"

/* For the effects of a node's module; or with no node, of an instance that is at loc. */
void check_memory_files(struct comparison *c, const struct node *node, struct loc loc,
                        const struct initial_effects *effects);

#endif
