/* Which wires of a module belong to which of a node's ports. */
#ifndef HWGATE_CROSSCHECK_MODULES_PORT_NAMES_H
#define HWGATE_CROSSCHECK_MODULES_PORT_NAMES_H

#include "ir/report.h"

typedef bool port_test(const void *module, const char *name);

/* A port_test for a module of the netlist. */
bool module_has_port(const void *module, const char *name);

struct stream_names {
    const char *data, *valid, *ready;
    const char *exponent; /* NULL but for a block format */
};

/* Of the names that a port may go by, those that the module has; else the usual ones. */
struct stream_names stream_names_of(struct arena *arena, const struct port *port, port_test *has,
                                    const void *module);

bool is_clock_name(const char *name);
bool is_clock_or_reset(const char *name);

/* Whether a port belongs to a stream that the module always has, and the node does not use. */
bool is_switched_off(const struct node *node, const char *name);

#endif
