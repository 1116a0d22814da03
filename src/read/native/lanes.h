/* Turns either generation of MASE's parameters, or an interface entry, into a port's stream. */
#ifndef HWGATE_READ_NATIVE_LANES_H
#define HWGATE_READ_NATIVE_LANES_H

#include "read/native/fields.h"

/* Binds each parameter to the port it describes, and rejects those with unusable values. */
void native_read_lanes(struct native_reader *r);

void native_state_lanes(struct native_reader *r, struct port *port, const struct tree_pair *field);

#endif
