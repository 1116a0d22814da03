#ifndef HWGATE_READ_NATIVE_SCHEDULE_H
#define HWGATE_READ_NATIVE_SCHEDULE_H

#include "read/native/fields.h"

/* Reads the mapping under 'stream' into the node. */
void native_read_schedule(struct native_reader *r, const struct tree *fields);

#endif
