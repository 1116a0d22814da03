/* Finding a node's args and results by the names that a native file calls them. */
#ifndef HWGATE_READ_NATIVE_PORT_NAMES_H
#define HWGATE_READ_NATIVE_PORT_NAMES_H

#include "ir/report.h"

/* The arg or result that another section refers to, under either spelling. May be NULL. */
const struct port *native_find_port(const struct ports *ports, const char *name);

/* Offers the names of the first few. */
void native_offer_ports(struct nearest *nearest, const struct ports *ports);

#endif
