/* The ports of a library's module that a node does without. */
#ifndef HWGATE_CROSSCHECK_MODULES_PORT_NAMES_H
#define HWGATE_CROSSCHECK_MODULES_PORT_NAMES_H

#include "ir/report.h"

/* Whether a port belongs to a stream that the module always has, and the node does not use. */
bool is_switched_off(const struct node *node, const char *name);

#endif
